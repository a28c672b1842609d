//! absint prints a grammar of everything that a Scheme code generator can generate.
//!
//! A [`Program`] is loaded into a [`Generator`], which runs, gives its [`Grammar`], and judges a
//! [`Claim`] about all its outputs. A source program can also be [specialized](Program::specialize),
//! and a residual [validated](Program::validate). Nothing here opens a file or prints.
//!
//! ```
//! let source = "(define (power n) (if (zero? n) 1 `(* x ,(power (- n 1)))))";
//! let generator = absint::Program::new(source).load()?;
//! let (output, grammar) = (generator.run(&["2"])?, generator.grammar()?);
//! assert_eq!(output, "(* x (* x 1))\n");
//! assert!(grammar.contains(&output)?);
//! assert!(!grammar.contains("(+ x 1)")?);
//! # Ok::<(), absint::Error>(())
//! ```
#![cfg_attr(not(feature = "internals"), warn(missing_docs))]

mod analysis;
mod api;
mod builtins;
mod claims;
mod cli;
mod cogen;
mod diagnostic;
mod driver;
mod effort;
mod expand;
mod grammar;
mod ir;
mod normalize;
mod places;
mod report;
mod scope;
mod semantics;
mod similix;
mod size;
mod standard;
mod support;
mod syntax;
#[cfg(test)]
mod testing;
mod text;
mod tidying;
mod validate;

pub use api::*;
#[doc(hidden)]
pub use cli::main;

/// What the benchmarks measure in one process.
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    pub use crate::grammar::{Grammar, inclusion::decide, parse};
    pub use crate::syntax::{Datum, FileId, read_all};
}
