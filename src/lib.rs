//! absint prints a grammar of everything that a Scheme code generator can generate.

mod analysis;
mod claims;
mod cli;
mod cogen;
mod diagnostic;
mod expand;
mod grammar;
mod normalize;
mod primitives;
mod report;
mod semantics;
mod similix;
mod standard;
mod subject;
mod support;
mod syntax;
#[cfg(test)]
mod testing;
mod validate;

pub use cli::main;

/// What the benchmarks measure in one process.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::grammar::{Grammar, inclusion::decide, parse};
    pub use crate::syntax::FileId;
}
