//! The factorized semantics: one core, and the combinators that it leaves open.
//!
//! [`machine`] is the paper's Figure 2 and [`Interpretation`] the signature of its Figure 3.
//! Neither knows an instance. The machine runs [`Code`], which `lower` makes from the core
//! language, `link` extends while macros run, and `fused` speeds up with superinstructions.

mod code;
mod fused;
mod interpretation;
mod link;
mod lower;
mod machine;

pub use code::*;
pub use fused::NEAR_SLOTS;
pub use interpretation::{Branch, Callee, Interpretation};
pub use lower::lower;
pub use machine::{Frame, Stack, run};
