//! The grammar-producing interpretation: from a program to a grammar of its entry's results.
//!
//! [`evaluation`] is the instance of the combinators, [`solver`] the fixed point around it, and
//! [`read_off`] turns the nonterminals into a grammar. Knows nothing of printing.

mod calls;
mod cells;
mod contexts;
mod evaluation;
mod facts;
mod inputs;
mod joins;
mod primitives;
mod program;
mod read_off;
mod solver;
mod store;
#[cfg(test)]
mod tests;
mod values;

use crate::diagnostic::{Diagnostic, Result};
use crate::expand::GlobalId;
use crate::grammar::Grammar;
use crate::semantics::Code;
use crate::syntax::Symbol;
use solver::{Exhausted, Lessons, Solver};

#[derive(Clone, Debug)]
pub struct Options {
    /// The instructions and producers that one attempt at the fixed point may visit.
    pub effort: u64,
    /// Grammars for parameters of the entry. Any other parameter is any datum.
    pub given: Vec<(Symbol, Grammar)>,
}

impl Default for Options {
    fn default() -> Self {
        Self { effort: 200_000_000, given: Vec::new() }
    }
}

pub struct Analysis {
    pub grammar: Grammar,
    pub warnings: Vec<Diagnostic>,
}

/// How many call sites a context remembers, in the order tried, each with its share of the effort.
const ATTEMPTS: [(usize, u64); 3] = [(3, 8), (1, 8), (0, 1)];

/// A grammar of everything that the entry can return, after the top-level forms have run.
pub fn analyse(code: &Code, entry: GlobalId, options: &Options) -> Result<Analysis> {
    let place = code.globals[entry.index()].span;
    let mut lessons = Lessons::default();
    for (depth, share) in ATTEMPTS {
        let Ok((mut solver, outcome)) =
            attempt(code, entry, options, depth, options.effort / share, &mut lessons)
        else {
            continue;
        };
        let (result, mut warnings) = solver.conclude(entry, outcome)?;
        if depth < ATTEMPTS[0].0 {
            let warning = Diagnostic::warning(place, "the analysis merged calling contexts")
                .note("the grammar holds every output, but is looser than it could be")
                .help("`--max-effort` allows more contexts");
            warnings.push(*warning);
        }
        return Ok(Analysis { grammar: read_off::grammar(&mut solver, entry, result), warnings });
    }
    Err(Diagnostic::limit(place, "the analysis did not reach its fixed point", "--max-effort"))
}

/// Solves at one depth, starting again while that teaches something.
fn attempt<'code>(
    code: &'code Code,
    entry: GlobalId,
    options: &Options,
    depth: usize,
    effort: u64,
    lessons: &mut Lessons,
) -> std::result::Result<(Solver<'code>, program::Outcome), Exhausted> {
    let mut is_first = true;
    loop {
        let mut solver = Solver::new(code, depth, effort, lessons.clone());
        let outcome = solver.run_program(entry, &options.given);
        let before = std::mem::replace(lessons, solver.lessons.clone());
        let outcome = outcome?;
        // Lists that were copied before their site was summarized are safe, but are clutter.
        let is_cluttered = std::mem::take(&mut is_first) && before != *lessons;
        if !is_cluttered && before.strings_change == lessons.strings_change {
            return Ok((solver, outcome));
        }
    }
}
