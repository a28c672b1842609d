//! Text to data and back, with spans. Knows nothing of what forms mean.

mod balance;
mod datum;
mod lexer;
mod number;
mod numeral;
mod reader;
mod source;
mod spelling;
mod symbol;
mod writer;

pub use datum::{Atom, Datum, Items, Kind};
pub use lexer::{Lexer, Mode, Token};
pub use number::Number;
pub use reader::{bytevector, read_all, read_first, read_program};
pub use source::{FileId, SourceFile, Sources, Span};
pub use spelling::clipped;
pub use symbol::Symbol;
pub use writer::displayed;
