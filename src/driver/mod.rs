//! The pipeline: from a file's name to its code, its result on some input, and its grammar.
//!
//! Nothing here opens a file or prints. Both are asked of the [`Outside`].

mod analysis;
mod compiled;
mod conditions;
mod loader;
mod normal_form;
mod proof;
mod residual;
mod scope;
mod size;
mod source;
#[cfg(test)]
mod tests;
mod text;
mod trial;
mod validation;
mod witnesses;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use conditions::{Conditions, Entry};
pub use proof::{Proof, WITNESS_STEPS};
pub use residual::Residual;
pub use size::Growth;
pub use text::Texts;
pub use trial::Behaviour;
pub use validation::Validation;

use crate::analysis::{Analysis, EFFORT};
use crate::builtins::dialect::Dialect;
use crate::cogen::Chain;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand;
use crate::grammar::{self, Grammar};
use crate::ir::{GlobalId, Program};
use crate::semantics::Code;
use crate::similix::{self, Extension};
use crate::standard::{self, Console, Runner, Statistics};
use crate::syntax::{Datum, FileId, Lexer, Mode, Sources, Span, Symbol, Token};
use crate::tidying::Tidying;

/// The files that one command has read, and the limits that it works under.
pub struct Workspace<'a> {
    pub sources: Sources,
    pub limits: Limits,
    /// The dialect of each program that is opened, whatever its own file names.
    pub dialect: Option<Dialect>,
    /// Where imported libraries are looked for, after the program's own folder.
    pub library_folders: Vec<PathBuf>,
    /// The arguments for which a program's calls of `eval` are being compiled.
    rehearsed: Option<Vec<Datum>>,
    /// Whether verdicts ignore what absint could not run.
    pub trusts_skipped: bool,
    /// Those given so far, by place and message.
    warnings: RefCell<BTreeMap<(Option<Span>, String), Diagnostic>>,
    /// What the claims so far have assumed.
    assumed: RefCell<Vec<&'static str>>,
    outside: &'a dyn Outside,
}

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

/// What a question is asked about.
#[allow(clippy::large_enum_variant, reason = "a command has one or two")]
pub enum Subject {
    Generator(Generator),
    /// A `.bnf` file.
    Grammar(Grammar),
}

/// A program with its entry, ready for either interpretation.
pub struct Generator {
    pub file: FileId,
    pub program: Program,
    pub code: Code,
    pub entry: GlobalId,
    /// The same, or the source's if this is its generating extension.
    pub written_entry: Entry,
    /// The names of the entry's parameters, as far as its definition shows them.
    pub parameters: Vec<Symbol>,
    /// How many of them a call must supply.
    pub required: usize,
    /// For each of them, the grammar of its input, unless that is any datum.
    pub given: Vec<Option<Grammar>>,
    /// The parameters that the user has restricted, each with the name of its grammar.
    pub given_names: Vec<(Symbol, String)>,
    pub dialect: Dialect,
    /// Whether it was written for a Scheme that ignores case, as its inputs then are.
    pub folds_case: bool,
    /// If it was made from a source program: why each form that it leaves to the residual is left.
    pub reasons: BTreeMap<Span, Chain>,
    /// If it was made from a source program: the forms of the generating extension.
    pub extension: Option<Vec<Datum>>,
    /// Present if it is one of Similix's generating extensions.
    pub similix: Option<Extension>,
    /// Present if it ends by tidying a residual program.
    tidying: Option<Tidying>,
    /// Its fixed point, once that has been asked for.
    analysis: OnceLock<Result<Analysis>>,
}

impl Generator {
    /// Restricts a static input to a grammar.
    pub fn give(&mut self, parameter: &str, name: &str, grammar: Grammar) -> Result<()> {
        let wanted = if self.folds_case { parameter.to_lowercase() } else { parameter.into() };
        let Some(index) = self.parameters.iter().position(|name| name.as_str() == wanted) else {
            let names: Vec<_> = self.parameters.iter().map(|name| format!("`{name}`")).collect();
            let message = format!("the entry has no static parameter `{parameter}`");
            let note = if names.is_empty() {
                "it has none".into()
            } else {
                format!("it has {}", names.join(", "))
            };
            return Err(Diagnostic::error(self.place(), message).note(note));
        };
        self.given[index] = Some(grammar);
        self.analysis.take();
        self.given_names.retain(|given| given.0 != self.parameters[index]);
        self.given_names.push((self.parameters[index], name.into()));
        Ok(())
    }

    /// Where its entry is defined.
    pub fn place(&self) -> Span {
        self.code.globals[self.entry.index()].span
    }

    /// Binding times that might suit the entry, if it is a source program's, and what they say.
    pub fn suggested_times(&self) -> String {
        let names: Vec<_> =
            self.parameters[..self.required].iter().map(|name| format!("`{name}`")).collect();
        match &names[..] {
            [] => "`--bt ''` suits an entry with no parameters".into(),
            [only] => format!("`--bt d` makes {only} dynamic"),
            [first @ .., last] => format!(
                "`--bt {}d` makes {} static and {last} dynamic",
                "s,".repeat(first.len()),
                first.join(" and ")
            ),
        }
    }
}

impl Subject {
    /// Whether it has a [`Self::finished`] grammar beside its raw one.
    pub fn is_similix(&self) -> bool {
        matches!(self, Self::Generator(Generator { similix: Some(_), .. }))
    }

    /// The grammar of the programs that Similix would finish these raw ones into.
    pub fn finished(&self, raw: &Grammar) -> Option<Grammar> {
        let Self::Generator(Generator { similix: Some(extension), .. }) = self else { return None };
        Some(similix::finished(raw, extension))
    }
}

/// What to take from a program.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    pub entry: Option<String>,
    /// If given, the program is a source, and its generating extension is meant.
    /// Each parameter has a level: 0 is static, and the others are supplied one after another.
    pub levels: Option<Vec<u32>>,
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

    /// Loads the program and calls its entry under the standard interpretation.
    pub fn run(&self, generator: &Generator, arguments: &[Datum]) -> (Result<Datum>, Statistics) {
        self.run_on(&mut *self.outside.console(), generator, arguments, || ())
    }

    /// `loaded` is called between the top-level forms and the entry.
    fn run_on(
        &self,
        console: &mut dyn Console,
        generator: &Generator,
        arguments: &[Datum],
        loaded: impl FnOnce(),
    ) -> (Result<Datum>, Statistics) {
        if let Some(part) = arguments.iter().flat_map(Datum::parts).find(|part| part.is_opaque()) {
            let error = Diagnostic::error(part.span, "this is not data, so it cannot be input");
            return (Err(error), Statistics::default());
        }
        let mut runner = Runner::new(&generator.code, self.limits.run, console);
        let result = runner.load().and_then(|warnings| {
            self.warn(&warnings);
            loaded();
            runner.call(generator.entry, arguments)
        });
        self.warn(&runner.warnings);
        (result.map_err(|error| error.within(generator.file)), runner.statistics())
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
