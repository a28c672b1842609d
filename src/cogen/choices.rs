//! Keeps static what a dynamic test chooses, where that makes other tests static, as it does for
//! the next instruction or expression of an interpreter.

use std::collections::{BTreeMap, BTreeSet};

use super::binding_times::{Action, BindingTimes, VariantId};
use super::source::{Kind, ProcedureId, Source, TermId};
use crate::effort;
use crate::ir::Program;

/// Fewer are not worth the copies of code.
const TESTS_TO_GAIN: usize = 2;

/// The source with the calls that wait for such choices moved into their branches, if it has any.
pub fn distributed(program: &Program, bta: &BindingTimes, is_dynamic: &[bool]) -> Option<Source> {
    let (mut best, mut fewest) = (None::<Source>, dynamic_tests(bta));
    for group in candidates(bta).into_values() {
        effort::spend(bta.source.terms.len());
        let mut source = best.as_ref().unwrap_or(bta.source).clone();
        // An inner context was made before one around it, which copies it as it then is.
        group.into_iter().for_each(|(context, choice)| source.distribute(context, choice));
        let mut trial = BindingTimes::new(program, &source, is_dynamic);
        let count = trial.solve().map_or(usize::MAX, |()| dynamic_tests(&trial));
        if count.saturating_add(TESTS_TO_GAIN) <= fewest {
            (best, fewest) = (Some(source), count);
        }
    }
    best
}

pub fn is_gain(before: &BindingTimes, after: &BindingTimes) -> bool {
    dynamic_tests(after) + TESTS_TO_GAIN <= dynamic_tests(before)
}

/// Each call or `let` with its choice, by the recursive procedure that it goes on to.
fn candidates(bta: &BindingTimes) -> BTreeMap<ProcedureId, BTreeSet<(TermId, TermId)>> {
    let (source, mut groups) = (bta.source, BTreeMap::<_, BTreeSet<_>>::new());
    for (id, variant) in bta.variants.iter().enumerate() {
        let recursion = |mut term: TermId| {
            while let Kind::Let(_) = source[term].kind {
                term = source[term].operands[1];
            }
            match variant.notes.get(&term)?.action {
                Action::Unfold(callee) if bta.recurs(VariantId::from(id), callee) => {
                    Some(bta.procedure(callee))
                }
                _ => None,
            }
        };
        let is_dynamic = |term| variant.notes.get(&term).is_some_and(|n| n.value.is_dynamic());
        for &context in variant.notes.keys() {
            if let Kind::Call(_) | Kind::Let(Some(_)) = source[context].kind
                && let Some(callee) = recursion(context)
                && let Some(choice) = source.choice(context)
                && source
                    .conditionals(choice)
                    .into_iter()
                    .any(|each| is_dynamic(source[each].operands[0]))
            {
                groups.entry(callee).or_default().insert((context, choice));
            }
        }
    }
    groups
}

/// How many of the source's conditionals are left to the residual. A copy shares its place.
fn dynamic_tests(bta: &BindingTimes) -> usize {
    let notes = bta.variants.iter().flat_map(|variant| &variant.notes);
    let residual = notes.filter(|&(&term, note)| {
        matches!(
            (&bta.source[term].kind, &note.action),
            (Kind::If, Action::Residual | Action::Join)
        )
    });
    let places = residual.map(|(&term, _)| bta.source[bta.source[term].operands[0]].span);
    places.collect::<BTreeSet<_>>().len()
}
