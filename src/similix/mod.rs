//! Similix's generating extensions: what their text tells, and the programs that its
//! post-processor makes of their raw output. Their primitives are in the library.

mod extension;
mod finished;
mod names;
mod raw;
mod scope;
mod vocabulary;

pub use extension::{Extension, implied_loads};
pub use finished::finished;
pub use names::named;
pub use scope::check_scope;
pub use vocabulary::explain;
