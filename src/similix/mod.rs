//! All that knows Similix: the forms of its source language, what the text of a generating
//! extension tells, and the programs that its post-processor makes of the raw output.

mod extension;
mod finished;
pub mod forms;
mod names;
mod raw;
mod readings;
mod scope;
mod vocabulary;

pub use extension::{Extension, implied_loads};
pub use finished::finished;
pub use names::named;
pub use readings::{FINISHED, ONCE_FINISHED, RAW, checked, is_builder};
