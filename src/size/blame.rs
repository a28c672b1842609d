//! The places that make the output grow: static suspects, ranked by what real runs did.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{Bound, Class, Measurement};
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::Action;
use crate::diagnostic::Diagnostic;
use crate::semantics::{Code, Instruction, Label};

const SHOWN: usize = 5;
/// An instruction is blamed if its count outgrows the input's size by this factor, between two runs.
const FASTER: f64 = 1.3;

/// The places to blame, likeliest first. There are none if the output is proved to be at most linear.
pub fn blame(code: &Code, bound: &Bound, measured: Option<&Measurement>) -> Vec<Diagnostic> {
    let measured = measured.filter(|measured| measured.class > Class::Linear);
    if measured.is_none() && bound.class.is_some_and(|class| class <= Class::Linear) {
        return Vec::new();
    }
    let mut forks = bound.forks.clone();
    let mut busy = Vec::new();
    if let Some(measured) = measured {
        let count = |run: usize, at: Label| measured.counts[run][at.index()];
        forks.retain(|fork| fork.uses.iter().all(|&at| count(1, at) > count(0, at)));
        busy = busiest(code, measured);
    }
    let forks = forks.into_iter().map(|fork| {
        let [first, second] = fork.uses.map(|at| code.spans[at.index()]);
        let note = Diagnostic::warning(first, fork.copied.description());
        *if first == second { note } else { note.label(second, "and here") }
    });
    // Copying is what makes an exponential. A polynomial more often comes of nested loops.
    let mut all: Vec<_> = match measured.is_some_and(|measured| measured.class < Class::Exponential)
    {
        true => busy.into_iter().take(SHOWN.div_ceil(2)).chain(forks).collect(),
        false => forks.chain(busy).collect(),
    };
    let mut seen = FxHashSet::default();
    all.retain(|note| seen.insert(note.labels[0].0));
    all.truncate(SHOWN);
    all
}

/// The user's instructions that run more often than the input's size accounts for: the outermost
/// of those that build, and then the calls.
fn busiest(code: &Code, measured: &Measurement) -> Vec<Diagnostic> {
    let ([before, after], [.., half, _, last]) = (&measured.counts, &measured.points[..]) else {
        return Vec::new();
    };
    let growth = last.input as f64 / half.input as f64;
    let builds =
        |primitive: Primitive| matches!(primitive.row().action, Action::Builds | Action::Copies);
    let mut busy = Vec::new();
    for (at, (&instruction, &span)) in code.instructions.iter().zip(&code.spans).enumerate() {
        let is_builder = match instruction {
            Instruction::Binary { primitive, .. } | Instruction::Primitive { primitive, .. }
                if builds(primitive) =>
            {
                true
            }
            Instruction::Call { .. } | Instruction::TailCall { .. } => false,
            _ => continue,
        };
        if span.is_known() && f64::from(after[at]) > FASTER * growth * f64::from(before[at].max(1))
        {
            busy.push((is_builder, after[at], span));
        }
    }
    busy.sort_by_key(|&(is_builder, count, span)| {
        (!is_builder, Reverse(count), span.start, Reverse(span.end))
    });
    let mut notes = Vec::<Diagnostic>::new();
    for (is_builder, count, span) in busy {
        let is_inside = |note: &Diagnostic| {
            let outer = note.labels[0].0;
            outer.file == span.file && outer.start <= span.start && span.end <= outer.end
        };
        if notes.len() < SHOWN && !notes.iter().any(is_inside) {
            let what = if is_builder { "this is built" } else { "this call is made" };
            let message = format!("{what} {count} times for an input of size {}", last.input);
            notes.push(*Diagnostic::warning(span, message));
        }
    }
    notes
}
