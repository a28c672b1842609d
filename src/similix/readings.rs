//! An extension has two grammars: of its raw programs, and of what Similix finishes them into.

use super::scope::check_scope;
use super::vocabulary::explain;
use crate::builtins::library;
use crate::grammar::{Grammar, Rejection};
use crate::syntax::Datum;

pub const RAW: &str = "raw";
pub const FINISHED: &str = "finished";

/// Goes before a doubt that only the finished grammar leaves.
pub const ONCE_FINISHED: &str = "once Similix has finished the program, ";

/// Adds to a program's outcome against either grammar what no grammar can say.
pub fn checked<T>(
    outcome: Result<T, Rejection>,
    program: &Datum,
    grammar: &Grammar,
) -> Result<T, Rejection> {
    match outcome {
        Ok(member) => check_scope(program, grammar).map(|()| member),
        Err(rejection) => Err(explain(rejection, program, grammar)),
    }
}

/// Whether this library definition is one that extensions build their programs with.
pub fn is_builder(name: &str) -> bool {
    library::topic(name) == Some("similix")
}
