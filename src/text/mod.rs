//! Context-free grammars of text. Knows nothing of Scheme programs.
//!
//! A [`Grammar`] has a regular expression for each rule. [`present`] makes one fit to read, and
//! [`parse`] reads it back. The algorithms work on its [`network`].
//!
//! Under `--text` the solver is the same, and the domain has two more producers: a *rope*, which is
//! a string by the site and the pieces that build it, and a class of characters. As in the Java
//! String Analyzer, the grammar of a string is the yield of its ropes.
//!
//! | In `src/analysis/` | Job |
//! |---|---|
//! | `domain/ropes`, `transfer/primitives/{ropes,chars}` | Ropes and classes, and the primitives on them |
//! | `transfer/models` | The library procedures that have a meaning of their own, such as `%put`, which is the only writer of ports. They are found by name |
//! | `transfer/trace` | The acyclic graph of an activation's paths, drawn by evaluating it once more against the solution |
//! | `text/strings`, `text/templates` | A rule for each set of values |
//! | `text/effects`, `text/ports`, `text/escapes` | A rule for each point of a graph, port, and way of ending: by a return, a throw, or a reading of the port |
//!
//! | `src/text/` | Job |
//! |---|---|
//! | `rules`, `chars` | Patterns; sets of characters |
//! | `notation` | Reads and writes a grammar |
//! | `simplify` | Merges bisimilar rules, turns loops into repetitions, and inlines what needs no name |
//! | `network` | A grammar as a recursive transition network, which the rest work on |
//! | `recognizer` | Earley's algorithm, over an automaton that is built as it is needed |
//! | `samples` | Random members |
//! | `product`, `claims` | A short member that a *monitor* wants; each claim is a monitor |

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
