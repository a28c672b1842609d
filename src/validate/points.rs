//! Two runs that have come to the same test, taken apart into what is fixed and a state that may be
//! generalized; and put together again.

use super::contexts::{Waiting, environment};
use super::patterns::State;
use super::proof::Proof;
use super::run::{Event, Next, Run, beyond};
use super::terms::TermId;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, VariableId};

/// Where one run is. Its state has the test, and then values for these fields in their order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Point {
    pub branches: Vec<ExpressionId>,
    variables: Vec<VariableId>,
    pub stack: Vec<Waiting>,
    /// The outcomes of earlier tests.
    pub facts: Vec<bool>,
    pub objects: Vec<TermId>,
}

impl Proof<'_, '_> {
    /// With only the conditionals themselves.
    pub fn points(&mut self, events: &[Event; 2], runs: &[Run; 2]) -> Result<([Point; 2], State)> {
        let (mut points, mut state) = <([Point; 2], State)>::default();
        for (side, event) in events.iter().enumerate() {
            let &Event::Tests { test, yes, no, ref environment } = event else { continue };
            let variables = self.machines[side].closures.of_branches(yes, no).to_vec();
            if !variables.iter().all(|name| environment.contains_key(name)) {
                return Err(beyond(runs[side].at, "a variable that is used before its definition"));
            }
            state[side] =
                [test].into_iter().chain(variables.iter().map(|it| environment[it])).collect();
            points[side] = Point { branches: vec![yes, no], variables, ..Point::default() };
        }
        Ok((points, state))
    }

    /// New runs at these points. Each is at the place of an old one.
    pub fn resumed(
        &self,
        points: &[Point; 2],
        state: &State,
        old: &[Run; 2],
    ) -> ([Event; 2], [Run; 2]) {
        let [(source_event, source), (residual_event, residual)] = [0, 1].map(|side| {
            let (point, test) = (&points[side], state[side][0]);
            let values = &mut state[side][1..].iter().copied();
            let environment = environment(&point.variables, values);
            let mut run = Run::new(Next::Return(test), old[side].at);
            run.matched.insert(test);
            run.stack = self.machines[side].stack_of(&point.stack, values);
            for (&holds, fact) in point.facts.iter().zip(&mut *values) {
                run.facts.insert(fact, holds);
                run.matched.insert(fact);
            }
            point
                .objects
                .iter()
                .zip(values)
                .for_each(|(&object, contents)| run.store.set(object, contents));
            (Event::Tests { test, yes: point.branches[0], no: point.branches[1], environment }, run)
        });
        ([source_event, residual_event], [source, residual])
    }
}
