//! The pipeline: from a file's name to its code, its result on some input, and its grammar.
//!
//! Nothing here opens a file or prints. Both are asked of the [`Outside`]. This file has the
//! [`Workspace`], which reads subjects, and most of the others add methods to it.
//!
//! | Files | Job |
//! |---|---|
//! | `subject`, `source`, `loader` | A program, its way from text to code, and the files that it loads |
//! | `run`, `analysis` | Its result on some input, and its grammar |
//! | `proof`, `scope`, `size`, `compiled` | The claims about its outputs |
//! | `conditions` | The warnings and assumptions that a verdict rests on |
//! | `witnesses` | Real inputs, for `--witnessed` and `diff` |
//! | `text` | The grammar and the claims of `--text` |
//! | `residual` | A file that is given to `check` |
//! | `validation`, `trial` | `validate`: its proof, and its search for a difference |
//! | `normal_form` | `normalize` |

mod analysis;
mod compiled;
mod conditions;
mod loader;
mod normal_form;
mod proof;
mod residual;
mod run;
mod scope;
mod size;
mod source;
mod subject;
#[cfg(test)]
mod tests;
mod text;
mod trial;
mod validation;
mod witnesses;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use conditions::{Conditions, Entry};
pub use proof::{Proof, WITNESS_STEPS};
pub use residual::Residual;
pub use size::Growth;
pub use subject::{Generator, Selection, Subject};
pub use text::Texts;
pub use trial::Behaviour;
pub use validation::Validation;

use crate::analysis::EFFORT;
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand;
use crate::grammar::{self, Grammar};
use crate::standard::{self, Console};
use crate::syntax::{Datum, FileId, Lexer, Mode, Sources, Span, Token};

/// The files that one command has read, and the limits that it works under.
pub struct Workspace<'a> {
    pub sources: Sources,
    pub limits: Limits,
    /// The dialect of each program that is opened, whatever its own file names.
    pub dialect: Option<Dialect>,
    /// Where imported libraries are looked for, after the program's own folder.
    pub library_folders: Vec<PathBuf>,
    /// The arguments of the run that [`Self::rehearsed`] is compiling a program for.
    rehearsed: Option<Vec<Datum>>,
    /// Whether verdicts ignore what absint could not run.
    pub trusts_skipped: bool,
    /// Those given so far, by place and message.
    warnings: RefCell<BTreeMap<(Option<Span>, String), Diagnostic>>,
    /// What the claims so far have assumed.
    assumed: RefCell<Vec<&'static str>>,
    outside: &'a dyn Outside,
}

/// The files and the console, which the command line and the library each supply.
pub trait Outside {
    /// The bytes of a file, which the user's code names at `at` or else the command line does.
    fn read(&self, path: &Path, at: Span) -> Result<Vec<u8>>;

    /// The one name that a regular file has, however it is reached.
    fn identify(&self, path: &Path) -> Option<PathBuf>;

    fn console(&self) -> Box<dyn Console + '_>;

    fn warn(&self, warning: &Diagnostic, sources: &Sources);
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub expansion: expand::Limits,
    pub run: standard::Options,
    pub effort: u64,
}

impl Default for Limits {
    fn default() -> Self {
        let (expansion, run) = Default::default();
        Self { expansion, run, effort: EFFORT }
    }
}

impl<'a> Workspace<'a> {
    pub fn new(outside: &'a dyn Outside, limits: Limits) -> Self {
        let (sources, library_folders, warnings, assumed) = Default::default();
        Self {
            sources,
            limits,
            dialect: None,
            library_folders,
            rehearsed: None,
            trusts_skipped: false,
            warnings,
            assumed,
            outside,
        }
    }

    /// Reads and decodes a file that the command line names.
    pub fn open(&mut self, path: &Path) -> Result<FileId> {
        self.open_at(path, Span::NONE)
    }

    fn open_at(&mut self, path: &Path, at: Span) -> Result<FileId> {
        let mode = if has_grammar_extension(path) { Mode::Notation } else { Mode::Data };
        self.sources.decode(&file_name(path), self.outside.read(path, at)?, mode)
    }

    pub fn text(&self, file: FileId) -> &str {
        self.sources.get(file).map_or("", |file| &file.text)
    }

    /// The program or the grammar in a file.
    pub fn subject(&mut self, path: &Path, selection: &Selection) -> Result<Subject> {
        let file = self.open(path)?;
        let subject = self.read_subject(file, path, selection)?;
        if matches!(subject, Subject::Grammar(_))
            && (selection.entry.is_some() || selection.levels.is_some())
        {
            return Err(Diagnostic::error(Span::whole(file), "a grammar has no entry")
                .help("leave out `--entry` and `--bt`: the first rule is the start"));
        }
        Ok(subject)
    }

    /// The same, where the selection is meant only for a program.
    pub fn subject_of_either_kind(
        &mut self,
        path: &Path,
        selection: &Selection,
    ) -> Result<Subject> {
        let file = self.open(path)?;
        self.read_subject(file, path, selection)
    }

    fn read_subject(
        &mut self,
        file: FileId,
        path: &Path,
        selection: &Selection,
    ) -> Result<Subject> {
        let subject = if !self.is_grammar(file, path) {
            self.compile(file, path, selection).map(Subject::Generator)
        } else {
            grammar::parse(self.text(file), file).map(Subject::Grammar).map_err(|error| {
                match crate::text::parse(self.text(file), file) {
                    Ok(_) => error.help("this is a grammar of text, which `--text` reads"),
                    Err(_) => error,
                }
            })
        };
        subject.map_err(|error| error.within(file))
    }

    fn is_grammar(&self, file: FileId, path: &Path) -> bool {
        has_grammar_extension(path) || starts_as_grammar(self.text(file))
    }

    /// The program in a file, where a grammar will not do.
    pub fn generator(&mut self, path: &Path, selection: &Selection) -> Result<Generator> {
        let Subject::Generator(generator) = self.subject(path, selection)? else {
            let message = format!("`{}` is a grammar, not a program", file_name(path));
            return Err(Diagnostic::error(Span::NONE, message));
        };
        Ok(generator)
    }

    /// The grammar in a file, whatever its name.
    pub fn written_grammar(&mut self, path: &Path) -> Result<Grammar> {
        let bytes = self.outside.read(path, Span::NONE)?;
        let file = self.sources.decode(&file_name(path), bytes, Mode::Notation)?;
        grammar::parse(self.text(file), file).map_err(|error| error.within(file))
    }

    /// Restricts a static input to the grammar in a file.
    pub fn give(&mut self, subject: &mut Subject, parameter: &str, path: &Path) -> Result<()> {
        let Subject::Generator(generator) = subject else {
            return Err(
                Diagnostic::error(Span::NONE, "a grammar has no input").help("leave out `--given`")
            );
        };
        generator.give(parameter, &file_name(path), self.written_grammar(path)?)
    }

    pub fn residual(&mut self, path: &Path) -> Result<Residual> {
        let file = self.open(path)?;
        Residual::read(self.text(file), file)
    }
}

/// What messages call a file.
pub fn file_name(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { path.display().to_string() }
}

fn has_grammar_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bnf"))
}

/// Whether the second word is `::=`. A grammar that comes through a pipe has no extension.
fn starts_as_grammar(text: &str) -> bool {
    let second = Lexer::new(text, FileId::NONE, Mode::Notation).nth(1);
    matches!(second, Some(Ok((_, Token::Word(word), _))) if word.as_str() == "::=")
}
