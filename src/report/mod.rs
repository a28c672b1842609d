//! Answers and diagnostics as text. Colour is always written; the streams drop it where it is
//! not wanted.

mod diagnostics;
pub mod json;
mod run;

pub use diagnostics::diagnostic;
pub use run::{result, statistics};
