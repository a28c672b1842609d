//! Text to data and back, with spans. Knows nothing of what forms mean.
//!
//! | `src/syntax/` | Job |
//! |---|---|
//! | `datum`, `symbol`, `number`, `lists` | The data |
//! | `encoding` | Bytes to text |
//! | `lexer`, `balance` | Text to tokens, and the messages about parentheses that do not pair up |
//! | `reader`, `labels` | Tokens to data, by `grammar/datum.lalrpop`; and `#0=` with `#0#` |
//! | `writer`, `layout` | Data to text: on one line, and indented |
//! | `spelling`, `numeral` | How atoms are spelt, for both reading and writing |

mod balance;
mod datum;
mod encoding;
mod labels;
mod layout;
mod lexer;
mod lists;
mod number;
mod numeral;
mod reader;
mod spelling;
mod symbol;
#[cfg(test)]
mod tests;
mod writer;

pub use datum::{Atom, Datum, Kind};
pub use labels::{check as check_labels, with_local_labels};
pub use layout::pretty;
pub use lexer::{Lexer, Mode, Token};
pub use lists::{elements, joined};
pub use number::Number;
#[cfg(test)]
pub use reader::bytevector;
pub use reader::{has_capital_keywords, read_all, read_first, read_folded, read_program};
pub use spelling::clipped;
pub use symbol::Symbol;
pub use writer::{is_active, written_with};

pub use crate::places::{FileId, Position, SourceFile, Sources, Span};
