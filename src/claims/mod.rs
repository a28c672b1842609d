//! Claims about every output of a generator: proved on its grammar, refuted by an input.

mod never;
mod paths;

use std::fmt;

use crate::grammar::Grammar;
use crate::syntax::{Datum, Span, Symbol};

#[derive(Clone)]
pub enum Claim {
    Never(Symbol),
}

/// Something in a grammar that stands in the way of a proof.
#[derive(Clone)]
pub struct Suspect {
    pub reason: String,
    pub places: Vec<Span>,
    /// A small member of the grammar that has it.
    pub example: Option<Datum>,
    /// Whether an output that has it breaks the claim, rather than leaving it in doubt.
    pub is_breach: bool,
}

impl Claim {
    /// With none, the claim holds of every member.
    pub fn suspects(&self, grammar: &Grammar) -> Vec<Suspect> {
        match self {
            &Self::Never(name) => never::suspects(grammar, name),
        }
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never(name) => write!(out, "never {name}"),
        }
    }
}
