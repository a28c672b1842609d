//! The arguments that several commands share.

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::Terminal;
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::{self, Selection, Workspace};
use crate::grammar::{Grammar, Shape};
use crate::syntax::{self, Atom, Datum, FileId, Span};

/// A file, with the options that say what to analyse in it.
#[derive(Args)]
pub struct Subject {
    /// A generator, a source program with `--bt`, or a grammar in a `.bnf` file; `-` is standard input
    #[arg(value_name = "SUBJECT")]
    file: PathBuf,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    given: Given,
}

impl Subject {
    pub fn grammar(&self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Grammar> {
        Ok(self.analyse(workspace, terminal)?.1)
    }

    /// Without its grammar, which may take long to find.
    pub fn open(&self, workspace: &mut Workspace) -> Result<driver::Subject> {
        let mut subject = workspace.subject(&self.file, &self.choice.selection())?;
        self.given.restrict(&mut subject, workspace)?;
        Ok(subject)
    }

    /// With its grammar. Warns if that suggests that `--bt` or `--given` was forgotten.
    pub fn analyse(
        &self,
        workspace: &mut Workspace,
        terminal: &Terminal,
    ) -> Result<(driver::Subject, Grammar)> {
        let subject = self.open(workspace)?;
        terminal.working_on("analysing");
        let grammar = workspace.grammar(&subject)?;
        if let driver::Subject::Generator(generator) = &subject
            && self.choice.bt.is_none()
            && !builds_code(&grammar)
        {
            if let Some(warning) = workspace.solution(generator)?.rewriting_warning(&generator.code)
            {
                workspace.warn(&[warning]);
            } else if generator.required > 1 && !workspace.makes_text(&subject) {
                let warning = Diagnostic::warning(
                    generator.place(),
                    "what this returns does not look like code",
                );
                workspace.warn(&[*warning.help(format!(
                    "if it is a program to specialize, {}",
                    generator.suggested_times()
                ))]);
            }
        }
        Ok((subject, grammar))
    }

    /// The subject of `--text`.
    pub fn texts(&self, workspace: &mut Workspace, terminal: &Terminal) -> Result<driver::Texts> {
        workspace.texts(&self.file, &self.choice.selection(), |subject, workspace| {
            self.given.restrict(subject, workspace)?;
            terminal.working_on("analysing");
            Ok(())
        })
    }

    pub fn name(&self) -> String {
        driver::file_name(&self.file)
    }
}

/// Whether the program itself puts a symbol in a list that it returns. One that never returns has
/// a warning of its own, and so counts.
fn builds_code(grammar: &Grammar) -> bool {
    let shapes = || grammar.rules.iter().flat_map(|rule| &rule.alternatives).map(|own| &own.shape);
    let is_word = |shape: &Shape| matches!(shape, Shape::Atom(Atom::Symbol(_)) | Shape::Stem(_));
    let holds_word = |shape: &Shape| match *shape {
        Shape::Pair(first, _) => grammar.shapes(first).into_iter().any(is_word),
        _ => false,
    };
    shapes().next().is_none() || shapes().any(holds_word)
}

#[derive(Args)]
pub struct Given {
    /// Take only the input that is in this grammar, for this static parameter
    #[arg(long, value_name = "PARAM=FILE.bnf", value_parser = given)]
    given: Vec<(String, PathBuf)>,
}

impl Given {
    pub fn restrict(&self, subject: &mut driver::Subject, workspace: &mut Workspace) -> Result<()> {
        for (index, (name, path)) in self.given.iter().enumerate() {
            workspace.give(subject, name, path)?;
            if self.given[..index].iter().any(|earlier| earlier.0 == *name) {
                let message = format!("`--given` names `{name}` twice, and only the last counts");
                workspace.warn(&[*Diagnostic::warning(Span::NONE, message)]);
            }
        }
        Ok(())
    }
}

fn given(text: &str) -> std::result::Result<(String, PathBuf), &'static str> {
    let (name, path) =
        text.split_once('=').ok_or("expected a parameter and a file, as in `expr=input.bnf`")?;
    Ok((name.into(), path.into()))
}

/// A source program, with the binding times that it must have.
#[derive(Args)]
pub struct Source {
    /// A Scheme program; `-` is standard input
    #[arg(value_name = "SOURCE")]
    pub file: PathBuf,

    #[command(flatten)]
    choice: Choice,
}

impl Source {
    /// Without `--bt`, it fails with a suggestion that suits the program.
    pub fn selection(&self, workspace: &mut Workspace) -> Result<Selection> {
        let selection = self.choice.selection();
        if selection.levels.is_some() {
            return Ok(selection);
        }
        let generator = workspace.generator(&self.file, &selection)?;
        let message = "this command needs `--bt`, to say which parameters are static";
        Err(Diagnostic::error(generator.place(), message).help(generator.suggested_times()))
    }

    /// Fails unless there is an argument for each static parameter.
    pub fn check_statics(&self, given: usize) -> Result<()> {
        let wanted = self.choice.selection().static_count();
        if given == wanted {
            return Ok(());
        }
        let message =
            format!("expected an argument for each `s` or `0` in `--bt`: {wanted}, not {given}");
        Err(Diagnostic::error(Span::NONE, message)
            .help("the dynamic arguments go to the residual program, when it is run"))
    }
}

#[derive(Args)]
pub struct Choice {
    /// The procedure to call [default: `main`, or else the one that no other calls]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,

    /// Specialize the program: `s` (static) or `d` (dynamic) for each parameter, as in `s,d`; or levels, as in `0,1,2`
    #[arg(long, value_name = "TIMES", value_parser = binding_times)]
    bt: Option<Times>,
}

impl Choice {
    pub fn selection(&self) -> Selection {
        Selection { entry: self.entry.clone(), levels: self.bt.clone().map(|times| times.0) }
    }
}

#[derive(Clone)]
struct Times(Vec<u32>);

fn binding_times(text: &str) -> std::result::Result<Times, &'static str> {
    let words = text.split([',', ' ']).filter(|word| !word.is_empty());
    let level = |word: &str| match word.to_lowercase().as_str() {
        "s" | "static" => Ok(0),
        "d" | "dynamic" => Ok(1),
        number => number
            .parse()
            .map_err(|_| "expected `s`, `d` or a level for each parameter, as in `s,d` or `0,1,2`"),
    };
    words.map(level).collect::<std::result::Result<_, _>>().map(Times)
}

#[derive(Args)]
pub struct Output {
    /// Write the answer to this file, whole or not at all
    #[arg(short = 'o', long = "output", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FormatWithPage {
    Text,
    Json,
    /// A page with the answer, the grammar and the source
    Html,
}

#[derive(Args)]
pub struct Trust {
    /// Take it that the top-level forms which absint could not run change nothing, and that reaching an unknown name is an error
    #[arg(long)]
    pub trust_skipped: bool,
}

/// The data that these words stand for as inputs of the generator: each is a datum, or `@FILE`.
pub fn data(workspace: &mut Workspace, words: &[String], folds_case: bool) -> Result<Vec<Datum>> {
    let read = if folds_case { syntax::read_folded } else { syntax::read_all };
    let mut data = Vec::new();
    for (word, number) in words.iter().zip(1..) {
        let path = word.strip_prefix('@').filter(|path| !path.is_empty());
        let file = match path {
            Some(path) => workspace.open(Path::new(path))?,
            None => workspace.sources.add(format!("<argument {number}>"), word.as_str()),
        };
        let mut forms = read(workspace.text(file), file)?;
        data.push(match (forms.len(), path) {
            (0, _) => return Err(no_datum(file)),
            (1, _) => forms.remove(0),
            (_, Some(_)) => Datum::list(forms, Span::whole(file)),
            (_, None) => {
                return Err(Diagnostic::error(forms[1].span, "an argument is a single datum")
                    .help("put parentheses around a list, and double quotes around a string"));
            }
        });
        if path.is_none() && word.contains('.') && Path::new(word).is_file() {
            let warning = Diagnostic::warning(Span::NONE, format!("`{word}` is taken as a symbol"));
            workspace.warn(&[*warning.help(format!("`@{word}` passes the data in that file"))]);
        }
    }
    Ok(data)
}

fn no_datum(file: FileId) -> Box<Diagnostic> {
    Diagnostic::error(Span::whole(file), "expected a datum, but this is empty")
        .help("the empty list is `()`, and the empty string is `\"\"`")
}
