//! Data to the core language: macros, derived forms and scope. Knows no interpretation.
//!
//! | `src/expand/` | Job |
//! |---|---|
//! | `expander`, `emit` | The state of one expansion, and shorthands for writing the core language |
//! | `identifiers`, `scope` | Hygiene by marks, and what each identifier means. An identifier with marks is a symbol that no text spells, so code stays plain data |
//! | `keywords`, `builtins`, `advice` | The names that a program starts with, and what to say of one that nothing defines |
//! | `top_level`, `definitions`, `skipped` | Bind every name first, then expand each form when it is needed, and again if a name in it changes its meaning |
//! | `expressions` | Names and calls. It hands each special form to `bindings`, `conditionals`, `procedures`, `parameters`, `quasiquote` or `matching` |
//! | `records`, `declarations`, `guest` | Record types and Similix's forms, as plain definitions with a role for the partial evaluator |
//! | `modules`, `imports`, `exports`, `features` | A top level for each library, and `cond-expand` |
//! | `macros` | Defines macros, and expands their uses |
//! | `rules` | One compiler of patterns and templates. `syntax-rules` interprets its output, and `syntax-case` has it translated into the core language |
//! | `phase`, `evaluations` | Load what a transformer or `eval` reaches onto one lasting machine, `standard/session.rs`, which lowers and links each piece on its own |
//! | `transformers`, `syntax_objects` | Call a transformer. When it needs the expander, as `free-identifier=?` does, it returns a question and is resumed with the answer; see `macros.scm` |
//! | `entry` | Chooses the procedure or macro that a command starts from |
//! | `meanings` | What a built-in name means outside any program |

mod advice;
mod bindings;
mod builtins;
mod conditionals;
mod declarations;
mod definitions;
mod emit;
mod entry;
mod evaluations;
mod expander;
mod exports;
mod expressions;
mod features;
mod guest;
mod identifiers;
mod imports;
mod keywords;
mod macros;
mod matching;
mod meanings;
mod modules;
mod parameters;
mod phase;
mod procedures;
mod quasiquote;
mod records;
mod rules;
mod scope;
mod skipped;
mod syntax_objects;
mod top_level;
mod transformers;

pub use advice::{built_in_names, closest};
pub use entry::choose_entry;
pub use meanings::{Meaning, meaning, meaning_in_any_dialect};

use std::path::{Path, PathBuf};

use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Evaluator, Program};
use crate::syntax::{Atom, Datum, Span, Symbol};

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

    /// The dialect that the user has chosen for the program's own file. With none, its forms decide.
    fn dialect(&self) -> Option<Dialect> {
        None
    }

    /// The value of this conditional when it takes no branch, if its file's language gives it one.
    fn missing_value(&self, _keyword: Symbol, _at: Span) -> Option<Atom> {
        None
    }

    /// The one name that such a file has, however it is reached. Fails if it is being loaded.
    fn identify(&self, path: &str, _at: Span) -> Result<String> {
        Ok(path.into())
    }

    /// The file of a library. If there is none, the error says where it was looked for.
    fn find(&self, search: Search) -> Result<PathBuf> {
        Err(Diagnostic::error(search.at, "there is nowhere to look for a library"))
    }

    /// The forms of a file that [`Host::find`] gave.
    fn load_found(&mut self, path: &Path, at: Span) -> Result<Vec<Datum>> {
        self.load(&path.to_string_lossy(), at)
    }

    /// The name that the user has given for the entry, which may be that of a macro.
    fn entry(&self) -> Option<Symbol> {
        None
    }

    /// The arguments that the entry is about to be run on.
    fn arguments(&self) -> Option<Vec<Datum>> {
        None
    }

    /// A machine for transformers to run on.
    fn evaluator(&self) -> Option<Box<dyn Evaluator>> {
        None
    }
}

/// What an import looks for.
#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// The words of the library's name: its folders, and then its file.
    pub path: &'a [String],
    pub extensions: &'a [&'a str],
    /// The words of the importing library's name.
    pub importer: &'a [String],
    pub at: Span,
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
