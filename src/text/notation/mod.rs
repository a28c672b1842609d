//! The notation: BNF with quoted terminals, classes of characters, groups, `?`, `*` and `+`.

mod read;
mod write;

pub use read::parse;
pub use write::quoted;
