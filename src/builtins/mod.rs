//! The names that a program can use without defining them: native primitives, and a library that
//! is written in Scheme.
//!
//! | `src/builtins/` | Job |
//! |---|---|
//! | `primitives` | The table of native primitives |
//! | `library` | Finds a definition in the Scheme files of `library/` |
//! | `signature` | What a built-in can do |
//! | `dialect` | Which Scheme a file is in, and where the Schemes differ |
//! | `printing`, `template` | How each dialect prints a value, and the syntax of `format`'s templates |
//! | `record_types` | The record types that programs define |

pub mod dialect;
pub mod library;
pub mod primitives;
pub mod printing;
pub mod record_types;
pub mod signature;
pub mod template;
