//! Answers and diagnostics, as text here and in other formats in `json`, `sarif`, `dot` and `page`.
//! Text always has colour, which the streams drop where it is not wanted.
//!
//! Each kind of answer has a file here, and one of the same name in `json`. All formats share
//! `diagnostics`, `conditions`, `listing` and `visible`.

mod annotations;
mod comparison;
mod conditions;
mod diagnostics;
mod dot;
mod grammar;
mod growth;
pub mod json;
mod listing;
mod membership;
mod page;
mod proofs;
mod run;
pub mod sarif;
mod summary;
mod validation;
mod visible;

pub use annotations::annotations;
pub use comparison::{Comparison, Side, comparison};
pub use diagnostics::{diagnostic, note};
pub use dot::dot;
pub use grammar::{brief_grammar, grammar, text_grammar, witnessed_grammar};
pub use growth::growth;
pub use membership::{Verdict, coverage, verdicts};
pub use page::{Findings, Printed, Shown, page};
pub use proofs::proofs;
pub use run::{program, result, statistics};
pub use summary::summary;
pub use validation::validation;
