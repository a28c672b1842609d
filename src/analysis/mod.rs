//! The grammar-producing interpretation: from a program to a grammar of its entry's results.
//!
//! | Part | Job |
//! |---|---|
//! | [`domain`] | Abstract values, and the state that holds them |
//! | [`transfer`] | The combinators and primitives, on that state |
//! | [`policy`] | All that trades precision for time |
//! | [`engine`] | The fixed point, by a worklist |
//! | [`solution`] | The fixed point as a value, which [`verify`] checks |
//! | [`extract`] | The grammar that is read off it |
//! | [`text`] | The grammar of text that is read off it |
//!
//! This file chooses the policies that a problem is solved under.

pub mod domain;
mod engine;
mod extract;
mod observations;
pub mod policy;
mod solution;
#[cfg(test)]
pub mod tests;
mod text;
mod transfer;
mod verify;

use std::cell::OnceCell;

use engine::Solver;
pub use extract::grammar;
pub use observations::{Description, Observations, Observed};
use policy::coarsening::{self, Coarsening, Profile};
use policy::refinement::Refinement;
use policy::{Limits, Policy};
pub use solution::{Loss, Solution};
pub use text::{makes_text, may_make_text, text_grammar};
pub use transfer::Printing;
use transfer::Setting;
pub use verify::verify;

use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::Grammar;
use crate::ir::{GlobalId, Program};
use crate::semantics::Code;
use crate::standard::Sandbox;
use crate::syntax::{Span, Symbol};

/// The default of `--max-effort`.
pub const EFFORT: u64 = 200_000_000;

/// What is to be analysed: the entry's results, after the top-level forms have run.
pub struct Problem<'a> {
    pub program: &'a Program,
    /// The program, lowered.
    pub code: &'a Code,
    pub entry: GlobalId,
    /// Grammars for parameters of the entry. Any other parameter is any datum.
    pub given: Vec<(Symbol, &'a Grammar)>,
    /// Whether the program is a generating extension.
    pub is_extension: bool,
    /// Present if a grammar of text is wanted. Strings are then ropes, and tests narrow characters.
    pub text: Option<Printing>,
    /// The instructions and producers that may be visited.
    pub effort: u64,
    /// The program's pure part, once it is needed.
    pub sandbox: OnceCell<Sandbox>,
}

impl<'a> Problem<'a> {
    pub fn new(program: &'a Program, code: &'a Code, entry: GlobalId) -> Self {
        Self {
            program,
            code,
            entry,
            given: Vec::new(),
            is_extension: false,
            text: None,
            effort: EFFORT,
            sandbox: OnceCell::new(),
        }
    }

    fn place(&self) -> Span {
        self.code.globals[self.entry.index()].span
    }
}

pub struct Analysis {
    pub solution: Solution,
    pub warnings: Vec<Diagnostic>,
}

/// Solves under the usual policy, coarsened as far as the effort demands.
pub fn analyse(problem: &Problem) -> Result<Analysis> {
    analyse_from(problem, Policy::usual(problem, Limits::default()))
}

/// The grammar of a program's results on any input, from a solution that has been verified.
#[cfg(test)]
pub fn grammar_of(program: &Program, code: &Code, entry: GlobalId) -> Result<Grammar> {
    let problem = Problem::new(program, code, entry);
    let solution = analyse(&problem)?.solution;
    verify(&problem, &solution).expect("the solution is a fixed point");
    Ok(grammar(code, entry, &solution))
}

fn analyse_from(problem: &Problem, mut policy: Policy) -> Result<Analysis> {
    let mut coarsening = Coarsening::default();
    let mut fuel = problem.effort / 2;
    let mut outcome = solve(problem, &mut policy, &mut fuel, |policy, profile| {
        coarsening.review(problem, policy, profile)
    });
    // Pooling was meant for lists that are not in the result.
    if outcome.as_ref().is_some_and(Solution::has_pool_in_result) {
        let mut unpooled = Policy { pools: Default::default(), ..policy.clone() };
        let mut fuel = problem.effort / policy.limits.share_for_contexts;
        outcome = solve(problem, &mut unpooled, &mut fuel, |_, _| None).or(outcome);
    }
    for (pools_all, mut fuel) in [(false, problem.effort / 4), (true, problem.effort)] {
        if outcome.is_none() {
            policy = coarsening.last_resort(problem.code, &policy, pools_all);
            outcome = solve(problem, &mut policy, &mut fuel, |_, _| None);
        }
    }
    let solution = outcome.ok_or_else(|| {
        let message = "the analysis did not reach its fixed point";
        Diagnostic::limit(problem.place(), message, "--max-effort")
    })?;
    let mut warnings = solution.warnings(problem)?;
    warnings.extend(solution.blur_warning(problem, coarsening.blurred));
    Ok(Analysis { solution, warnings })
}

/// The fixed point, unless it takes more than `fuel`. Each time that its effort doubles, a solve is
/// shown to `review`, which may give a coarser policy to start again with.
fn solve(
    problem: &Problem,
    policy: &mut Policy,
    fuel: &mut u64,
    mut review: impl FnMut(&Policy, Profile) -> Option<Policy>,
) -> Option<Solution> {
    let (mut strings_change, mut may_tidy) = (false, true);
    loop {
        let mut solver = Solver::new(Setting { problem, policy }, strings_change);
        let mut until = coarsening::first_review(problem, policy);
        let mut coarser = None;
        while coarser.is_none() && !solver.run(until.min(*fuel)) {
            if solver.effort() > *fuel {
                *fuel = 0;
                return None;
            }
            coarser = review(policy, solver.profile());
            while until <= solver.effort() {
                until *= 2;
            }
        }
        *fuel = fuel.saturating_sub(solver.effort());
        let misjudged = solver.misjudged_strings();
        let Solver { state, roots, unbound_in_loading, .. } = solver;
        let is_done = coarser.is_none() && !misjudged;
        let mut next = coarser.unwrap_or_else(|| policy.clone());
        strings_change |= misjudged && !std::mem::take(&mut next.computes_strings);
        let is_cluttered = next.learn(problem.code, &state) && state.store.values.effort < *fuel;
        if is_done && !(std::mem::take(&mut may_tidy) && is_cluttered) {
            return Some(Solution::new(policy.clone(), state, roots, unbound_in_loading?));
        }
        *policy = next;
    }
}

/// Looks for a finer solution that leaves no suspects, within half of the effort. `suspects` gives
/// the places that build those of a solution, or `None` if it has none.
///
/// Gives that solution, or else the losses that the last suspects pass.
pub fn refine(
    problem: &Problem,
    coarse: &Solution,
    mut places: Vec<Span>,
    mut suspects: impl FnMut(&Solution) -> Option<Vec<Span>>,
) -> std::result::Result<Solution, Vec<Loss>> {
    let share = problem.effort / coarse.policy().limits.share_for_contexts;
    let (mut refinement, mut left, mut finest) = (Refinement::default(), problem.effort / 2, None);
    while left > 0
        && let latest = finest.as_ref().unwrap_or(coarse)
        && let Some(mut policy) = refinement.next(problem.code, latest, &places)
    {
        let allowed = share.min(left);
        let mut fuel = allowed;
        let finer = solve(problem, &mut policy, &mut fuel, |_, _| None);
        left -= allowed - fuel;
        let Some(finer) = finer else {
            refinement.skip();
            continue;
        };
        match suspects(&finer) {
            None => return Ok(finer),
            Some(remaining) => places = remaining,
        }
        if finer.activations().len() == latest.activations().len() {
            refinement.skip();
        }
        finest = Some(finer);
    }
    let latest = finest.as_ref().unwrap_or(coarse);
    Err(latest.losses(problem.code, &latest.suspects(problem.code, &places)))
}
