//! Whether one grammar's language is within another's, and if not, a smallest datum that shows it.
//!
//! This is the upward antichain algorithm of Bouajjani, Habermehl, Holík, Touili and Vojnar (2008).
//! It builds members of the smaller grammar's rules, each with the set of the larger grammar's
//! rules that match it. A member is dropped if an earlier one of the same rule matches a subset:
//! wherever the later one leads to a rejection, so does the earlier. Members are taken in order of
//! size, so the first counterexample is a smallest.
//!
//! The problem is EXPTIME-complete. The bad inputs are larger grammars that are very ambiguous, in
//! which many incomparable sets of rules match the members of one rule.

mod alphabet;
mod fault;
mod search;

use super::Grammar;
use super::proper::proper;
use super::simplify::trim;
use crate::diagnostic::Diagnostic;
use crate::effort;
pub use crate::effort::Exhausted;
use crate::syntax::{Datum, Span};
use search::Search;

/// A member of one language that is not in another.
#[derive(Clone, Debug)]
pub struct Counterexample {
    pub datum: Datum,
    /// The places that build the part that the other grammar has no room for.
    pub places: Vec<Span>,
}

impl From<Exhausted> for Box<Diagnostic> {
    fn from(_: Exhausted) -> Self {
        Diagnostic::limit(Span::NONE, "comparing the grammars takes too long", "--max-effort")
    }
}

/// A smallest member of `smaller` that is not in `larger`, or `None` if there is none.
///
/// A unit of `effort` is one member built, or one comparison of two.
pub fn counterexample(
    smaller: &Grammar,
    larger: &Grammar,
    effort: u64,
) -> Result<Option<Counterexample>, Exhausted> {
    decide::<true>(smaller, larger, effort)
}

/// Without `PRUNES`, this is the plain subset construction, which the benchmark compares with.
pub fn decide<const PRUNES: bool>(
    smaller: &Grammar,
    larger: &Grammar,
    effort: u64,
) -> Result<Option<Counterexample>, Exhausted> {
    let (smaller, larger) = (proper(&alphabet::without_any(smaller)), trim(larger));
    let mut search = Search::new(&smaller, &larger, effort);
    // The search has its own budget, which the automaton's work is charged to.
    let found = effort::bounded(u64::MAX, || search.run::<PRUNES>())??;
    Ok(found.map(|root| Counterexample { datum: search.datum(root), places: search.blame(root) }))
}
