//! The grammar-producing interpretation: from a program to a grammar of its entry's results.
//!
//! [`transfer`] is the instance of the combinators, [`engine`] the fixed point around it, and
//! [`extract`] turns the nonterminals into a grammar. Knows nothing of printing.

mod domain;
mod engine;
mod extract;
mod policy;
#[cfg(test)]
mod tests;
mod transfer;

use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::Grammar;
use crate::ir::GlobalId;
use crate::semantics::Code;
use crate::syntax::Symbol;
use engine::solver::{Exhausted, Precision, Solver, Widenings};

#[derive(Clone, Debug)]
pub struct Options {
    /// The instructions and producers that one attempt at the fixed point may visit.
    pub effort: u64,
    /// Grammars for parameters of the entry. Any other parameter is any datum.
    pub given: Vec<(Symbol, Grammar)>,
    /// A generating extension walks its own environments and code, and gains only length from
    /// being analysed for each form of those.
    pub is_extension: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { effort: 200_000_000, given: Vec::new(), is_extension: false }
    }
}

pub struct Analysis {
    pub grammar: Grammar,
    pub warnings: Vec<Diagnostic>,
}

/// In the order tried, each with its share of the effort.
const ATTEMPTS: [(Precision, u64); 6] = [
    (Precision { splits_forms: true, ..Precision::of_depth(3) }, 128),
    (Precision::of_depth(3), 8),
    (Precision::of_depth(1), 8),
    (Precision { input_absorbs: true, ..Precision::of_depth(3) }, 16),
    (Precision { input_absorbs: true, ..Precision::of_depth(1) }, 8),
    (Precision { input_absorbs: true, ..Precision::of_depth(0) }, 1),
];

/// The least share of an attempt when input is given. Only then does a user count on each form being
/// analysed apart; otherwise a large compiler should give that up soon.
const SHARE_WHEN_GIVEN: u64 = 16;

/// A grammar of everything that the entry can return, after the top-level forms have run.
pub fn analyse(code: &Code, entry: GlobalId, options: &Options) -> Result<Analysis> {
    analyse_by(&ATTEMPTS, code, entry, options)
}

fn analyse_by(
    attempts: &[(Precision, u64)],
    code: &Code,
    entry: GlobalId,
    options: &Options,
) -> Result<Analysis> {
    let place = code.globals[entry.index()].span;
    let mut widenings = Widenings::default();
    let mut is_coarse = false;
    for &(precision, share) in attempts {
        if widenings.input_is_crowded && !precision.input_absorbs
            || precision.splits_forms && options.is_extension
        {
            continue;
        }
        let share = if options.given.is_empty() { share } else { share.min(SHARE_WHEN_GIVEN) };
        let Ok((mut solver, outcome)) =
            attempt(code, entry, options, precision, options.effort / share, &mut widenings)
        else {
            is_coarse |= !precision.splits_forms || !options.given.is_empty();
            continue;
        };
        let (result, mut warnings) = solver.conclude(entry, outcome)?;
        if is_coarse {
            let warning = Diagnostic::warning(place, "the analysis gave up some precision")
                .note("the grammar holds every output, but is looser than it could be")
                .help("`--max-effort` allows a finer analysis");
            warnings.push(*warning);
        }
        return Ok(Analysis { grammar: extract::grammar(&mut solver, entry, result), warnings });
    }
    Err(Diagnostic::limit(place, "the analysis did not reach its fixed point", "--max-effort"))
}

/// Solves at one precision, starting again while that teaches something.
fn attempt<'code>(
    code: &'code Code,
    entry: GlobalId,
    options: &Options,
    precision: Precision,
    effort: u64,
    widenings: &mut Widenings,
) -> std::result::Result<(Solver<'code>, engine::program::Outcome), Exhausted> {
    let mut is_first = true;
    loop {
        let mut solver = Solver::new(code, precision, effort, widenings.clone());
        let outcome = solver.run_program(entry, &options.given);
        let before = std::mem::replace(widenings, solver.widenings.clone());
        widenings.input_is_crowded |=
            outcome.is_err() && !precision.splits_forms && solver.store.is_input_crowded();
        let outcome = outcome?;
        // Lists that were copied before their site was summarized are safe, but are clutter.
        let is_cluttered = std::mem::take(&mut is_first) && before != *widenings;
        if !is_cluttered && before.strings_change == widenings.strings_change {
            return Ok((solver, outcome));
        }
    }
}
