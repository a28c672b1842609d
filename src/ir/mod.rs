//! The core language, and questions about a program in it. Knows neither macros nor meanings.

mod language;
mod variables;

pub use language::*;
pub use variables::VariableUses;
