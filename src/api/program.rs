//! From text to a loaded program.

use std::path::{Component, Path, PathBuf};

use super::{Error, Generator, Grammar};
use crate::diagnostic::{self, Diagnostic};
use crate::driver::{Limits, Outside, Selection, Subject, Workspace};
use crate::standard::{Console, Silent};
use crate::syntax::{Sources, Span};

/// A Scheme program, and what to take from it.
///
/// It can load only the files that are given to [`Program::file`]. What it prints is dropped, and
/// warnings come only with a verdict, from [`Generator::judge`]. The limits are the command's defaults.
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
    files: Vec<(PathBuf, String)>,
    entry: Option<String>,
    levels: Option<Vec<u32>>,
    given: Vec<(String, Grammar)>,
    trusts_skipped: bool,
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

impl Program {
    /// A program with this text. Messages call it `program.scm`.
    pub fn new(text: impl Into<String>) -> Self {
        Self::named("program.scm", text)
    }

    /// A program with this name, which messages show and which `load` is relative to.
    pub fn named(name: impl AsRef<Path>, text: impl Into<String>) -> Self {
        Self {
            files: Vec::new(),
            entry: None,
            levels: None,
            given: Vec::new(),
            trusts_skipped: false,
        }
        .file(name, text)
    }

    /// Adds a file that the program can `load`, `include` or `loadt`.
    pub fn file(mut self, name: impl AsRef<Path>, text: impl Into<String>) -> Self {
        self.files.push((name.as_ref().into(), text.into()));
        self
    }

    /// Names the procedure to call. Otherwise it is `main`, or else the one that no other calls.
    pub fn entry(self, name: impl Into<String>) -> Self {
        Self { entry: Some(name.into()), ..self }
    }

    /// Makes this a source program, whose generating extension is meant.
    pub fn binding_times(self, times: &[BindingTime]) -> Self {
        Self {
            levels: Some(
                times.iter().map(|&time| u32::from(time == BindingTime::Dynamic)).collect(),
            ),
            ..self
        }
    }

    /// Restricts a static parameter of the entry to a grammar, for grammars and proofs.
    pub fn given(mut self, parameter: impl Into<String>, grammar: &Grammar) -> Self {
        self.given.push((parameter.into(), grammar.clone()));
        self
    }

    /// For proofs, takes it that the top-level forms which absint could not run change nothing,
    /// and that reaching an unknown name is an error.
    pub fn trust_skipped(self) -> Self {
        Self { trusts_skipped: true, ..self }
    }

    /// Reads and expands the program.
    pub fn load(&self) -> Result<Generator, Error> {
        let files = Files(&self.files);
        let mut workspace = Workspace::new(&files, Limits::default());
        let selection = Selection { entry: self.entry.clone(), levels: self.levels.clone() };
        let generator =
            workspace.generator(&self.files[0].0, &selection).and_then(|mut generator| {
                self.given.iter().try_for_each(|(name, grammar)| {
                    generator.give(name, "a grammar", grammar.rules.clone())
                })?;
                Ok(generator)
            });
        let subject =
            Subject::Generator(generator.map_err(|error| Error::new(&error, &workspace.sources))?);
        let (warnings, trusts_skipped) = (workspace.warnings(), self.trusts_skipped);
        Ok(Generator { subject, sources: workspace.sources, warnings, trusts_skipped })
    }
}

/// The files of a [`Program`].
pub(super) struct Files<'a>(pub &'a [(PathBuf, String)]);

impl Files<'_> {
    fn find(&self, path: &Path) -> Option<&(PathBuf, String)> {
        let parts = |path: &'_ Path| {
            path.components().filter(|&part| part != Component::CurDir).collect::<PathBuf>()
        };
        self.0.iter().find(|(name, _)| parts(name) == parts(path))
    }
}

impl Outside for Files<'_> {
    fn read(&self, path: &Path, at: Span) -> diagnostic::Result<Vec<u8>> {
        let missing = || Diagnostic::error(at, format!("there is no file `{}`", path.display()));
        Ok(self.find(path).ok_or_else(missing)?.1.clone().into_bytes())
    }

    fn identify(&self, path: &Path) -> Option<PathBuf> {
        Some(self.find(path)?.0.clone())
    }

    fn console(&self) -> Box<dyn Console + '_> {
        Box::new(Silent)
    }

    fn warn(&self, _: &Diagnostic, _: &Sources) {}
}
