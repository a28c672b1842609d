//! Real runs of a generator, each freshly loaded, within one budget.

use std::time::Instant;

use crate::claims::Target;
use crate::grammar::{Matcher, Notation};
use crate::standard::{Options, Runner, Silent, Trace};
use crate::syntax::Datum;

/// What a run is charged besides its steps.
const COST_OF_RUN: u64 = 100;
const HEAP_PER_RUN: usize = 1 << 26;

pub struct Bench<'a> {
    target: &'a Target<'a>,
    allowed: Vec<Option<Matcher<'a>>>,
    /// What is left of the budget.
    pub steps: u64,
    deadline: Option<Instant>,
}

pub struct Outcome {
    /// The pairs and atoms of the result, unless the run failed or was stopped.
    pub size: Option<f64>,
    pub trace: Trace,
}

impl<'a> Bench<'a> {
    pub fn new(
        target: &'a Target<'a>,
        notations: &'a [Option<Notation>],
        steps: u64,
        deadline: Option<Instant>,
    ) -> Self {
        let allowed = notations.iter().map(|own| own.as_ref().map(Matcher::new)).collect();
        Self { target, allowed, steps, deadline }
    }

    pub fn is_spent(&self) -> bool {
        self.steps == 0 || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// `None` if the input is not among those that are given.
    pub fn run(&mut self, arguments: &[Datum], steps: u64) -> Option<Outcome> {
        let size = arguments.iter().flat_map(Datum::parts).count() as u64;
        self.steps = self.steps.saturating_sub(COST_OF_RUN + size);
        if !self.target.allows(&mut self.allowed, arguments) {
            return None;
        }
        let Target { code, entry, options, .. } = *self.target;
        let (max_heap, mut console) = (options.max_heap.min(HEAP_PER_RUN), Silent);
        let options = Options { max_heap, max_steps: Some(self.steps.max(steps)), ..options };
        let mut runner = Runner::new(code, options, &mut console);
        let outcome = runner.load().ok().map(|_| {
            runner.limit_steps(self.target.options.max_steps.map_or(steps, |own| own.min(steps)));
            let (size, trace) = runner.call_traced(entry, arguments);
            Outcome { size, trace }
        });
        self.steps = self.steps.saturating_sub(runner.statistics().steps);
        outcome
    }
}
