//! What a function's size is measured on: its inputs, the parts of them that its closures use,
//! and the distances between its integers.
//!
//! A continuation that closes over `e` and uses only `(caddr e)` must not be charged for the rest
//! of `e`, which its maker has handed to someone else. So each part that is used gets a slot.

use super::variants::{Pattern, Variant};
use super::{Event, Field, Form, Function, FunctionId, Functions, Path, Quantity, Role, TermId};
use crate::effort;
use crate::syntax::Span;

/// How far into a variable a slot can lie, and how many slots a function can have.
const DEEPEST: usize = 6;
const MOST_SLOTS: usize = 100;

/// How far one integer input is ahead of another: `max(0, ahead - behind + offset)`, or 0 if
/// either is not an exact integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance {
    pub ahead: Quantity<usize>,
    pub behind: Quantity<usize>,
    pub offset: i64,
}

pub fn function(variant: &Variant, place: Span, returns: Vec<Path>, edges: Vec<Path>) -> Function {
    let mut is_held = Vec::new();
    list_inputs(&variant.captured, true, &mut is_held);
    list_inputs(&variant.parameters, false, &mut is_held);
    let inputs = is_held.len();
    let mut distances = Vec::<Distance>::new();
    for edge in &edges {
        // Whoever calls an opaque closure cannot measure what it holds.
        let first = if variant.role == Role::Opaque { variant.captured.len() } else { 0 };
        let slot = |term| (first..inputs).find(|&index| edge.slots[index] == Some(term));
        for &(a, b, least) in &edge.terms.differences {
            let (Some(ahead), Some(behind)) = (a.map(slot), b.map(slot)) else { continue };
            match distances.iter_mut().find(|own| (own.ahead, own.behind) == (ahead, behind)) {
                Some(own) => own.offset = own.offset.max(1 - least),
                None if ahead == behind => {}
                None => distances.push(Distance { ahead, behind, offset: 1 - least }),
            }
        }
    }
    let slots = (0..inputs).map(|input| (input, Vec::new())).collect();
    let Variant { procedure, role, .. } = *variant;
    Function { procedure, role, place, is_held, slots, inputs, distances, returns, edges }
}

/// Adds, for each input of the patterns, whether a closure holds it.
fn list_inputs(patterns: &[Pattern], is_held: bool, inputs: &mut Vec<bool>) {
    for pattern in patterns {
        match pattern {
            Pattern::Value { .. } => inputs.push(is_held),
            Pattern::Closure(_, captured) => list_inputs(captured, true, inputs),
            Pattern::Pair(fields) => list_inputs(&**fields, is_held, inputs),
            Pattern::Atom(_) => {}
        }
    }
}

/// Adds the slots for parts, and gives every path a term for each slot that it fills.
pub fn complete(functions: &mut Functions) {
    let mut is_changed = true;
    while std::mem::take(&mut is_changed) {
        for id in functions.ids().collect::<Vec<_>>().into_iter().rev() {
            let own = &mut functions.all[id.index()];
            let mut paths = [std::mem::take(&mut own.returns), std::mem::take(&mut own.edges)];
            let mut slots = own.slots.clone();
            for path in paths.iter_mut().flatten() {
                fill(functions, id, path);
                add_used_parts(path, &functions[id].is_held, &mut slots);
            }
            let own = &mut functions.all[id.index()];
            is_changed |= slots.len() > own.slots.len();
            own.slots = slots;
            [own.returns, own.edges] = paths;
        }
    }
}

fn add_used_parts(path: &Path, is_held: &[bool], slots: &mut Vec<(usize, Vec<Field>)>) {
    for (input, &term) in
        path.slots[..is_held.len()].iter().enumerate().filter(|own| is_held[own.0])
    {
        let mut pending = Vec::from_iter(term.map(|term| (term, Vec::new())));
        while let Some((term, way)) = pending.pop() {
            for &(field, part) in path.terms[term].parts.iter().filter(|_| way.len() < DEEPEST) {
                pending.push((part, [&way[..], &[field]].concat()));
            }
            let slot = (input, way);
            if slots.len() < MOST_SLOTS && !slots.contains(&slot) {
                slots.push(slot);
            }
        }
    }
}

fn fill(functions: &Functions, id: FunctionId, path: &mut Path) {
    let Path { terms, slots, events, holdings, .. } = path;
    effort::spend(terms.count());
    let closures = terms.ids().filter_map(|term| match &terms[term].form {
        Form::Closure(procedure, held) => Some((term, *functions.opaque.get(procedure)?, held)),
        _ => None,
    });
    let mut held = Vec::new();
    for (closure, function, captured) in closures {
        let inputs = (0..functions[function].inputs).map(|index| captured.get(index).copied());
        holdings.entry(closure).or_insert_with(|| inputs.collect());
        held.push((closure, function));
    }
    let mut extend = |function: FunctionId, filled: &mut Vec<Option<TermId>>| {
        for (input, way) in &functions[function].slots[filled.len()..] {
            let part = |term, &field| terms.part(term, field);
            filled.push(filled[*input].and_then(|input| way.iter().try_fold(input, part)));
        }
    };
    extend(id, slots);
    for event in events {
        if let Event::Call(call) = event {
            extend(call.function, &mut call.slots);
        }
    }
    for (closure, function) in held {
        extend(function, holdings.entry(closure).or_default());
    }
}
