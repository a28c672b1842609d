//! The fixed point.

pub mod calls;
pub mod cells;
pub mod program;
pub mod solver;
