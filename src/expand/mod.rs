//! Data to the core language: macros, derived forms and scope. Knows no interpretation.

mod advice;
mod bindings;
mod builtins;
mod conditionals;
mod declarations;
mod definitions;
mod emit;
mod entry;
mod expander;
mod expressions;
mod keywords;
mod macros;
mod matching;
mod meanings;
mod modules;
mod parameters;
mod procedures;
mod quasiquote;
mod records;
mod rules;
mod scope;
mod skipped;
mod top_level;

pub use advice::{built_in_names, closest};
pub use entry::choose_entry;
pub use meanings::{Meaning, meaning, meaning_in_any_dialect};

use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{GlobalId, Program};
use crate::syntax::{Datum, Span};

/// The program that the forms make, and a warning for each top-level form that was left out.
pub fn expand(
    forms: Vec<Datum>,
    host: &mut dyn Host,
    limits: &Limits,
) -> Result<(Program, Vec<Diagnostic>)> {
    expander::Expander::new(host, *limits).whole_program(&forms)
}

/// Likewise, for the partial evaluator: with the library's unfoldings of what the program uses.
pub fn expand_source(
    forms: Vec<Datum>,
    host: &mut dyn Host,
    limits: &Limits,
) -> Result<(Program, Vec<Diagnostic>)> {
    let mut expander = expander::Expander::new(host, *limits);
    expander.keeps_unfoldings = true;
    expander.whole_program(&forms)
}

/// Either of those two.
pub type Expand = fn(Vec<Datum>, &mut dyn Host, &Limits) -> Result<(Program, Vec<Diagnostic>)>;

/// What expansion needs from the layers above it.
pub trait Host {
    /// The forms of a file named by `load` or `include`, relative to the file of `at`.
    fn load(&mut self, path: &str, at: Span) -> Result<Vec<Datum>>;

    /// The dialect of the program's own file, unless that is left to its forms to name.
    fn dialect(&self) -> Option<Dialect> {
        None
    }

    /// Whether this place is in Similix's source language, where `if` and `cond` always have a value.
    fn is_similix(&self, _at: Span) -> bool {
        false
    }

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
