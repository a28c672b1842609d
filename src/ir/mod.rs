//! The core language, and questions about a program in it. Knows neither macros nor meanings.
//!
//! | `src/ir/` | Job |
//! |---|---|
//! | `language` | The core language |
//! | `definitions` | What defines each global, and what can be reached from it |
//! | `variables`, `closures` | Free variables and the call graph; what closures hold after lambda lifting |
//! | `signatures`, `flow` | The effects of code. A built-in's are derived by a flow analysis of one call |
//! | `needs` | The top-level forms that an entry depends on |
//! | `evaluator`, `excerpt` | Running parts of a program while macros are still writing the rest |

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
