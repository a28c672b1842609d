//! The standard interpretation: concrete values, the heap and the primitives. Knows no grammars.
//!
//! [`instance`] supplies the combinators, and [`Runner`] drives the core with them.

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
