//! Checks that a solution is a fixed point, by evaluating each of its activations once more and
//! finding that nothing grows. It shares the transfer functions with the solver, and nothing of
//! the worklist or the order of evaluation. Its cost is one round of the solver's.

use super::domain::{ActivationId, Event, Flag, Snapshot, State};
use super::transfer::{self, Engine, Setting};
use super::{Problem, Solution};
use crate::syntax::Span;

/// A solution that is not a fixed point, which is a fault in absint.
#[derive(Debug)]
pub struct Violation {
    /// The procedure that does more than the solution allows, if it is one.
    pub place: Span,
}

/// Answers each call from the solution.
pub(super) struct Lookup;

impl Engine for Lookup {
    fn answer(&mut self, state: &mut State, callee: ActivationId) -> Snapshot {
        state.store.snapshot(state[callee].result)
    }
}

pub fn verify(problem: &Problem, solution: &Solution) -> Result<(), Violation> {
    let (code, roots) = (problem.code, solution.roots());
    let setting = Setting { problem, policy: solution.policy() };
    let state = &mut solution.state().clone();
    let check = |state: &mut State, holds: bool, place| {
        let is_stable = !state.store.cells.take_log().any(Event::is_growth);
        if holds && is_stable { Ok(()) } else { Err(Violation { place }) }
    };

    state.store.restore_initial_fields();
    let forms: Vec<_> = code.forms.iter().map(|&form| setting.start_form(state, form)).collect();
    let has_roots = forms == roots.forms
        && setting.start_signal(state) == roots.signals
        && setting.start_entry(state, &roots.given) == roots.entries;
    let knows_strings = state.store.strings_change || !state.is_raised(Flag::StringChanged);
    check(state, has_roots && knows_strings, Span::NONE)?;

    for id in (0..state.activations.len()).map(ActivationId::from) {
        transfer::evaluate(setting, state, &mut Lookup, id);
        let procedure = state[id].procedure();
        check(state, true, procedure.map_or(Span::NONE, |id| code.procedures[id.index()].span))?;
    }
    Ok(())
}
