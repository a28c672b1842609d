//! What one language has and another lacks.

use rustc_hash::FxHashSet;

use super::{Counterexample, Exhausted, Grammar, Operator, counterexample, operators, stems_of};
use crate::syntax::{Span, Symbol};

/// One direction of a comparison.
pub struct Surplus {
    /// The first is a smallest. Each later one is a smallest that does without the parts at fault
    /// in those before it. With none, the language is within the other.
    pub examples: Vec<Counterexample>,
    /// Whether there are further examples at other places.
    pub has_more: bool,
    /// The operators that the other does not have, with the places that build their lists.
    /// Generated names are left out, since most that head a list are being bound there.
    pub operators: Vec<(Operator, Vec<Span>)>,
}

/// What `grammar` has beyond `other`, with at most `most` examples, each of which may take `effort`.
pub fn surplus(
    grammar: &Grammar,
    other: &Grammar,
    most: usize,
    effort: u64,
) -> Result<Surplus, Exhausted> {
    let (mut rest, mut examples) = (grammar.clone(), Vec::new());
    let mut next = counterexample(&rest, other, effort)?;
    while let Some(example) = next.take_if(|_| examples.len() < most) {
        if remove(&mut rest, &example.places) {
            // The answer is known by now, so running short costs only an example.
            next = counterexample(&rest, other, effort).unwrap_or_default();
        }
        examples.push(example);
    }
    let mut own = if examples.is_empty() { Vec::new() } else { operators(grammar) };
    let others: FxHashSet<_> = operators(other).into_iter().map(|(other, _)| other).collect();
    own.retain(|(operator, _)| {
        let Operator::Symbol(name) = operator else { return false };
        let stems = stems_of(name.as_str()).map(|stem| Operator::Stem(Symbol::new(stem)));
        !stems.chain([*operator]).any(|covering| others.contains(&covering))
    });
    Ok(Surplus { examples, has_more: next.is_some(), operators: own })
}

/// Removes the alternatives that only these places build, and tells whether there were any.
fn remove(grammar: &mut Grammar, places: &[Span]) -> bool {
    let before = grammar.size();
    for rule in &mut grammar.rules {
        let is_elsewhere = |place: &Span| !places.contains(place);
        rule.alternatives.retain(|a| a.places.is_empty() || a.places.iter().any(is_elsewhere));
    }
    grammar.size() < before
}
