//! Answers and diagnostics as text. Colour is always written; the streams drop it where it is
//! not wanted.

mod diagnostics;

pub use diagnostics::diagnostic;
