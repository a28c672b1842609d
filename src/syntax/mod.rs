//! Text to data and back, with spans. Knows nothing of what forms mean.

mod datum;
mod number;
mod source;
mod symbol;

pub use datum::{Atom, Datum, Items, Kind};
pub use number::Number;
pub use source::{FileId, SourceFile, Sources, Span};
pub use symbol::Symbol;
