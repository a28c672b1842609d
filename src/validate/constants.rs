//! The identity of literals and static arguments.
//!
//! Equal constants are one term, though they may be several objects. That is exact for a constant
//! of which each program has only one. So where objects are compared by identity, the proof holds
//! only if that is true of each constant that may reach a comparison.

use rustc_hash::{FxHashMap, FxHashSet};

use super::privacy::Privacy;
use super::run::beyond;
use super::terms::{Side, TermId, Terms};
use crate::builtins::signature::Sorts;
use crate::diagnostic::Result;
use crate::effort;
use crate::syntax::Span;

#[derive(Default)]
pub struct Constants {
    seen: FxHashSet<(Side, TermId)>,
    /// Those of which one program has several, each with the place of the second.
    copies: FxHashMap<TermId, Span>,
    /// The values that are compared, or that have gone where the proof does not follow them.
    let_out: FxHashSet<TermId>,
}

impl Constants {
    /// Counts an object and its parts.
    pub fn add(&mut self, terms: &Terms, side: Side, constant: TermId, at: Span) {
        let mut pending = vec![constant];
        while let Some(term) = pending.pop() {
            effort::spend(1);
            if !terms.is_simple(term) {
                if !self.seen.insert((side, term)) {
                    self.copies.entry(term).or_insert(at);
                }
                pending.extend(&terms[term].parts);
            }
        }
    }

    pub fn let_out(&mut self, values: &[TermId]) {
        self.let_out.extend(values);
    }

    /// Whether a constant of one of these kinds has gone where it might be changed.
    pub fn may_be_changed(&self, terms: &Terms, privacy: &Privacy, kinds: Sorts) -> bool {
        let reached = privacy.reached(terms, &self.let_out);
        self.seen.iter().any(|&(_, term)| terms.sorts(term) & kinds != 0 && reached.contains(&term))
    }

    pub fn check(&self, terms: &Terms, privacy: &Privacy) -> Result<()> {
        let reached = privacy.reached(terms, &self.let_out);
        let copies = self.copies.iter().filter(|(term, _)| reached.contains(term));
        let Some((&term, &at)) = copies.max_by_key(|(term, _)| **term) else { return Ok(()) };
        let error = beyond(at, "equal constants that may be compared by identity");
        Err(error.note(format!("one program has more than one `{}`", terms.text(term))))
    }
}
