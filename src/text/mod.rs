//! Context-free grammars of text. Knows nothing of Scheme programs.
//!
//! A [`Grammar`] has a regular expression for each rule. [`present`] makes one fit to read, and
//! [`parse`] reads it back. The algorithms work on its [`network`].

mod chars;
mod claims;
mod network;
mod notation;
mod product;
mod recognizer;
mod rules;
mod samples;
mod simplify;
#[cfg(test)]
mod tests;

pub use chars::Chars;
pub use claims::{Claim, Fault, Syntax};
pub use network::Network;
pub use notation::{parse, quoted};
pub use product::{Derivation, derivation};
pub use recognizer::{Recognizer, Rejection};
pub use rules::{Grammar, Pattern, Place, Rule, RuleId, Sort};
pub use samples::Samples;
pub use simplify::present;
