//! The search for an input on which the generator never ends.

use super::bench::{self, Bench};
use crate::claims::{self, Goal, Target};
use crate::semantics::Label;
use crate::syntax::Datum;

/// The steps in which a run must repeat a call, or else be taken for slow.
const STEPS_PER_RUN: u64 = 100_000;

pub struct Endless {
    pub input: Vec<Datum>,
    /// Whether a call provably repeats. If not, the run was only stopped.
    pub repeats: bool,
    pub calls: u64,
    /// The user's call that repeats, or else the user's instruction that ran most often.
    pub at: Option<Label>,
}

/// An input that provably repeats a call, or else the first that ran out of steps.
pub fn endless_input(target: &Target, steps: u64) -> Option<Endless> {
    let notations = target.notations();
    let mut bench = Bench::new(target, &notations, steps / 2, None);
    let mut found = None::<Endless>;
    let is_users = |at: &Label| target.code.spans[at.index()].is_known();
    let is_endless = |input: &[Datum]| {
        let steps = if found.is_some() { STEPS_PER_RUN / 20 } else { STEPS_PER_RUN };
        if let Some(bench::Outcome { trace, .. }) = bench.run(input, steps)
            && (trace.repeated.is_some() || trace.calls >= steps && found.is_none())
        {
            let labels = (0..trace.counts.len()).map(Label::from).filter(is_users);
            let busiest = labels.max_by_key(|at| trace.counts[at.index()]);
            let (repeats, at) =
                (trace.repeated.is_some(), trace.repeated.filter(is_users).or(busiest));
            found = Some(Endless { input: input.to_vec(), repeats, calls: trace.calls, at });
        }
        bench.is_spent() || found.as_ref().is_some_and(|found| found.repeats)
    };
    let mut goal = Goal::new(Box::new(|_, _| false), Vec::new());
    goal.ends_at_slow = Some(Box::new(is_endless));
    claims::search(target, &mut goal, steps / 2);
    drop(goal);
    found
}
