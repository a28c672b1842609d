//! The names that a program can use without defining them: native primitives, and a library that
//! is written in Scheme.

pub mod dialect;
pub mod library;
pub mod primitives;
pub mod printing;
pub mod record_types;
pub mod signature;
pub mod template;
