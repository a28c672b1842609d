//! From text to a loaded program.

use std::path::Path;

use super::datum::checked;
use super::session::{File, Files, Settings};
use super::{Datum, Error, Generator, Grammar, Limits};
use crate::builtins::dialect;
use crate::diagnostic::{self, Diagnostic};
use crate::driver::Selection;
use crate::standard::Options;
use crate::syntax::{self, Span};

/// A Scheme program, and what to take from it.
///
/// It can load only the files that are given to [`Program::file`], and what it prints is dropped.
///
/// ```
/// use absint::{BindingTime::*, Program};
///
/// let power = "(define (power n x) (if (zero? n) 1 (* x (power (- n 1) x))))";
/// let generator = Program::new(power).binding_times(&[Static, Dynamic]).load()?;
/// assert_eq!(generator.run(&["2"])?, "(define (power-0 x_0) (* x_0 (* x_0 1)))\n");
/// # Ok::<(), absint::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Program {
    /// The program's own text comes first.
    pub(super) files: Vec<File>,
    pub(super) selection: Selection,
    given: Vec<(String, Grammar)>,
    pub(super) settings: Settings,
}

/// When an argument of a source program is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingTime {
    /// When the program is specialized.
    Static,
    /// When the residual program is run.
    Dynamic,
}

/// A Scheme whose meanings absint knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Dialect {
    /// The seventh report's small language.
    R7rs,
    /// Chez Scheme, and R6RS.
    Chez,
    /// GNU Guile.
    Guile,
    /// Racket.
    Racket,
}

impl Dialect {
    pub(super) const ALL: [Self; 4] = [Self::R7rs, Self::Chez, Self::Guile, Self::Racket];

    pub(super) fn for_driver(self) -> dialect::Dialect {
        match self {
            Self::R7rs => dialect::Dialect::R7rs,
            Self::Chez => dialect::Dialect::Chez,
            Self::Guile => dialect::Dialect::Guile,
            Self::Racket => dialect::Dialect::Racket,
        }
    }
}

impl Program {
    /// A program with this text. Messages call it `program.scm`.
    pub fn new(text: impl Into<String>) -> Self {
        Self::named("program.scm", text)
    }

    /// A program with this name, which messages show and which `load` is relative to.
    pub fn named(name: impl AsRef<Path>, text: impl Into<String>) -> Self {
        let (files, selection, given, settings) = Default::default();
        Self { files, selection, given, settings }.file(name, text)
    }

    /// Adds a file that the program can `load`, `include`, `import` or `loadt`.
    pub fn file(mut self, name: impl AsRef<Path>, text: impl Into<String>) -> Self {
        self.files.push((name.as_ref().into(), text.into()));
        self
    }

    /// Adds a folder of the [files](Self::file) in which to look for imported libraries, after the
    /// program's own. It is the command's `-L`.
    pub fn library_folder(mut self, folder: impl AsRef<Path>) -> Self {
        self.settings.library_folders.push(folder.as_ref().into());
        self
    }

    /// Names the procedure to call. Otherwise it is `main`, or else the one that no other calls.
    pub fn entry(mut self, name: impl Into<String>) -> Self {
        self.selection.entry = Some(name.into());
        self
    }

    /// Makes this a source program, whose generating extension is meant.
    pub fn binding_times(mut self, times: &[BindingTime]) -> Self {
        let levels = times.iter().map(|&time| u32::from(time == BindingTime::Dynamic));
        self.selection.levels = Some(levels.collect());
        self
    }

    /// Says which Scheme it is in, whatever its own text names.
    pub fn dialect(mut self, dialect: Dialect) -> Self {
        self.settings.dialect = Some(dialect);
        self
    }

    /// Bounds loading it, and all that is then asked of it.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Restricts a static parameter of the entry to a grammar, for grammars and proofs.
    pub fn given(mut self, parameter: impl Into<String>, grammar: &Grammar) -> Self {
        self.given.push((parameter.into(), grammar.clone()));
        self
    }

    /// For proofs, takes it that the top-level forms which absint could not run change nothing,
    /// and that reaching an unknown name is an error.
    pub fn trust_skipped(mut self) -> Self {
        self.settings.trusts_skipped = true;
        self
    }

    /// Reads and expands the program.
    pub fn load(&self) -> Result<Generator, Error> {
        self.settings.work(&Files::new(&self.files), |workspace| {
            let mut generator = workspace.generator(self.path(), &self.selection)?;
            for (name, grammar) in &self.given {
                generator.give(name, "a grammar", grammar.rules.clone())?;
            }
            Ok(Generator::new(generator, workspace, self.settings.clone()))
        })
    }

    /// The residual of a source program for these static arguments, as the list of its forms.
    /// For many residuals, [`Self::load`] it once and [call](Generator::call) that.
    pub fn specialize(&self, statics: &[Datum]) -> Result<Datum, Error> {
        self.settings.work(&Files::default(), |_| self.arguments(statics))?;
        let mut extension = self.load()?;
        extension.settings.limits.max_steps.get_or_insert(Options::SPECIALIZING_STEPS);
        extension.call(statics)
    }

    pub(super) fn path(&self) -> &Path {
        &self.files[0].0
    }

    /// The source's arguments, with `None` for each dynamic one.
    pub(super) fn arguments(
        &self,
        statics: &[Datum],
    ) -> diagnostic::Result<Vec<Option<syntax::Datum>>> {
        let error = |message: String| Diagnostic::error(Span::NONE, message);
        if self.selection.levels.is_none() {
            return Err(error("a source program needs its `binding_times`".into()));
        }
        let (wanted, given) = (self.selection.static_count(), statics.len());
        if wanted != given {
            return Err(error(format!("expected {wanted} static arguments, not {given}")));
        }
        Ok(self.selection.arguments(checked(statics)?))
    }
}
