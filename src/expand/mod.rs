//! Data to the core language: macros, derived forms and scope. Knows no interpretation.

mod language;
mod library;

pub use language::*;

use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{Datum, Span};

/// The program that the forms make, and a warning for each top-level form that was left out.
pub fn expand(
    _forms: Vec<Datum>,
    _host: &mut dyn Host,
    _limits: &Limits,
) -> Result<(Program, Vec<Diagnostic>)> {
    Err(Diagnostic::error(Span::NONE, "the expander is not written yet"))
}

/// The procedure of that name, or else the one that the program is evidently about.
pub fn choose_entry(_program: &Program, _name: Option<&str>) -> Result<GlobalId> {
    Err(Diagnostic::error(Span::NONE, "the expander is not written yet"))
}

/// What expansion needs from the layers above it.
pub trait Host {
    /// The forms of a file named by `load` or `include`, relative to the file of `at`.
    fn load(&mut self, path: &str, at: Span) -> Result<Vec<Datum>>;

    /// Runs the program's forms under the standard interpretation, then calls `transformer` on the
    /// operands of the `define-macro` use at `at`.
    fn transform(
        &mut self,
        program: &Program,
        transformer: GlobalId,
        operands: &[Datum],
        at: Span,
    ) -> Result<Datum>;
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// How deeply code may be nested once its macros are expanded. Quoted data do not count.
    pub max_nesting: usize,
    /// How many macro uses may be expanded.
    pub max_expansions: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_nesting: 100_000, max_expansions: 500_000 }
    }
}
