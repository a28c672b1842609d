//! What a comparison of an unknown with one atom says of its comparison with another.

use super::run::Run;
use super::terms::{Head, Name, TermId, Terms};
use crate::syntax::{Atom, Number};

/// The operator, the unknown and the atom, if the term is such a comparison.
pub fn comparison(terms: &Terms, term: TermId) -> Option<(Name, TermId, TermId)> {
    let (&Head::Result(name), &[a, b]) = (&terms[term].head, &terms[term].parts[..]) else {
        return None;
    };
    let is_atom = |term: TermId| match (name.text(), &terms[term].head) {
        ("char=?" | "eq?" | "eqv?" | "equal?", Head::Atom(Atom::Char(_))) => true,
        ("eq?" | "eqv?" | "equal?", Head::Atom(atom)) => {
            matches!(atom, Atom::Symbol(_) | Atom::Number(Number::Small(_)))
        }
        _ => false,
    };
    let (unknown, atom) = [(a, b), (b, a)].into_iter().find(|&(_, atom)| is_atom(atom))?;
    (!name.is_declared).then_some((name, unknown, atom))
}

impl Run {
    /// Whether a comparison is false, and cannot fail, since this run has found its unknown to be
    /// another atom.
    pub fn rules_out(&self, terms: &Terms, test: TermId) -> bool {
        let Some((name, unknown, atom)) = comparison(terms, test) else { return false };
        self.facts.iter().any(|(&fact, &holds)| {
            let is_own = name.text() != "char=?"
                || self.done.contains_key(&fact)
                || self.matched.contains(&fact);
            let differs = |other: (Name, TermId, TermId)| {
                (other.0, other.1) == (name, unknown) && other.2 != atom
            };
            holds && is_own && comparison(terms, fact).is_some_and(differs)
        })
    }
}
