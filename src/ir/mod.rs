//! The core language, and questions about a program in it. Knows neither macros nor meanings.

mod closures;
mod definitions;
mod evaluator;
mod excerpt;
mod flow;
mod language;
mod needs;
mod signatures;
mod variables;

pub use closures::Closures;
pub use definitions::Definitions;
pub use evaluator::{Evaluator, Object};
pub use flow::{sort_of, sort_of_atom};
pub use language::*;
pub use needs::Needs;
pub use signatures::{Operator, Signatures};
pub use variables::VariableUses;
