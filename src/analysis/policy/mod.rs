//! What trades precision for time.

pub mod contexts;
mod partitioning;
pub mod procedures;
