//! Says which static argument keeps a specialization from ending.

use indexmap::{IndexMap, IndexSet};

use super::export::sketch;
use super::primitives::{World, items};
use super::value::Value;
use crate::diagnostic::Diagnostic;
use crate::syntax::{Span, clipped};

/// How many of an argument's first values are shown, and how many parts of each are compared.
const SHOWN: usize = 4;
const PARTS: usize = 60;

/// Blames the argument that has taken the most values.
pub fn endless(world: &World, requests: Value, place: Span) -> Box<Diagnostic> {
    let text = |value| sketch(world, value, PARTS).to_string();
    let requests: Vec<_> = items(world, requests).collect();
    let mut seen = IndexMap::<_, IndexSet<_>>::new();
    for &request in requests.iter().rev() {
        let [stem, names, values] = items(world, request).collect::<Vec<_>>()[..] else { continue };
        for (name, value) in items(world, names).zip(items(world, values)) {
            seen.entry((text(stem), text(name))).or_default().insert(text(value));
        }
    }
    let Some(((procedure, name), values)) = seen.iter().rev().max_by_key(|(_, all)| all.len())
    else {
        return Diagnostic::limit(place, "too many residual procedures", "--max-procedures");
    };
    let message = format!(
        "specialization has not ended after {} residual procedures: in `{procedure}`, the static \
         argument `{name}` keeps changing",
        requests.len()
    );
    let first: Vec<_> = values.iter().take(SHOWN).map(|value| clipped(value).to_string()).collect();
    Diagnostic::limit(place, message, "--max-procedures")
        .note(format!("`{name}` was {}, ...", first.join(", ")))
        .help(format!("make `{name}` dynamic, by passing it as `(_sim-generalize ...)`"))
}
