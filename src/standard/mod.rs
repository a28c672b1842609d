//! The standard interpretation: concrete values, the heap and the primitives. Knows no grammars.
//!
//! | Files | Job |
//! |---|---|
//! | `instance`, `continuation`, `primitives` | The standard meanings of the combinators |
//! | `value`, `heap`, `import`, `export` | Values, their collector, and conversion from and to data |
//! | `runner`, `options`, `transcript` | Loading a program and calling it, with its limits and console |
//! | `fault`, `explain`, `endless` | Failures, and their messages |
//! | `observer`, `concolic`, `trace` | Runs that are watched, for the searches for inputs |
//! | `session` | Runs macros for the expander |
//! | `folder`, `sandbox` | Run primitives and pure procedures for the analysis |
//! | `calculator` | Runs operators for the normalizer and the validator |

mod calculator;
mod concolic;
mod continuation;
mod endless;
mod explain;
mod export;
mod fault;
mod folder;
mod heap;
mod import;
mod instance;
mod observer;
mod options;
mod primitives;
mod runner;
mod sandbox;
mod session;
mod trace;
mod transcript;
mod value;

pub use calculator::{Calculated, Calculator};
pub use concolic::{Blanks, Question, Type};
pub use folder::{Folded, Folder};
pub use options::{Console, Options, Silent, Statistics};
pub use runner::{ConcolicRun, Runner};
pub use sandbox::Sandbox;
pub use session::Session;
pub use trace::Trace;
pub use transcript::Transcript;
