//! Regular tree grammars over Scheme data. Knows nothing of Scheme programs.
//!
//! A [`Grammar`] is what algorithms work on: binary pairs and unnamed rules. A [`Notation`] is what
//! people read: named rules of S-expressions with `...`. [`present`] and [`parse`] lead from one to
//! the other, and a [`Matcher`] answers for membership in the notation's terms.

mod membership;
mod notation;
mod present;
mod rules;
mod simplify;
mod smallest;
#[cfg(test)]
mod tests;

pub use membership::{Matcher, Rejection, Step};
pub use notation::*;
pub use present::present;
pub use rules::*;
pub use simplify::{minimize, simplify};
pub use smallest::Smallest;
