//! Data to the core language: macros, derived forms and scope. Knows no interpretation.

mod language;

pub use language::*;
