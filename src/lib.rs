//! absint prints a grammar of everything that a Scheme code generator can generate.
#![allow(dead_code, unused_imports, unused_macros)]

mod analysis;
mod diagnostic;
mod expand;
mod grammar;
mod primitives;
mod report;
mod semantics;
mod standard;
mod support;
mod syntax;
