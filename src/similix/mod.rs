//! All that knows Similix: the forms of its source language, what the text of a generating
//! extension tells, and the programs that its post-processor makes of the raw output.
//!
//! Their primitives are library code, which both interpretations run. The analysis has no case for
//! them. The manual (`docs/similix.md`) describes the two readings.
//!
//! | `src/similix/` | Job |
//! |---|---|
//! | `forms` | Rewrites its source language's forms to Scheme, for the expander's one hook, `guest.rs` |
//! | `extension` | Reads stems, constructors and source procedures off the extension's text |
//! | `raw` | Reads the analysis's grammar as one of Similix's syntax trees |
//! | `names` | Names its rules after the source procedures |
//! | `finished` | Closes it under the post-processor's rewrites |
//! | `scope`, `vocabulary` | Find unbound names, wrong operand counts and foreign operators in a program |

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
