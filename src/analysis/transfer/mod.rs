//! The transfer functions.

pub mod evaluation;
pub mod facts;
mod inlining;
mod joins;
pub mod primitives;
