//! absint prints a grammar of everything that a Scheme code generator can generate.

mod analysis;
mod claims;
mod cli;
mod cogen;
mod diagnostic;
mod expand;
mod grammar;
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

pub use cli::main;
