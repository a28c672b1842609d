//! A subject as text: its grammar, and whether a file is in it. `proof` judges claims about it.

mod proof;

use std::path::Path;
use std::sync::Arc;

use super::{Conditions, Generator, Selection, Subject, Workspace, file_name};
use crate::analysis::{self, Printing, Problem, Solution};
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar;
use crate::syntax::{Datum, Span};
use crate::text::{self, Grammar, Recognizer};

/// How much of a line a rejection quotes.
const LONGEST_FOUND: usize = 16;

/// A subject with its grammar of text.
pub struct Texts {
    /// A `.bnf` file has no program.
    program: Option<(Arc<Subject>, Solution)>,
    /// As it was read off, with the place of each piece.
    pub grammar: Grammar,
}

impl Texts {
    fn generator(&self) -> Option<(&Generator, &Solution)> {
        let (subject, solution) = self.program.as_ref()?;
        Some((subject.generator()?, solution))
    }

    /// As it is printed. One from a file is left as it was written.
    pub fn presented(&self) -> Grammar {
        if self.program.is_some() { text::present(&self.grammar) } else { self.grammar.clone() }
    }
}

impl Generator {
    fn text_problem(&self, effort: u64) -> Problem<'_> {
        Problem { text: Some(Printing::of(&self.code)), ..self.problem(effort) }
    }
}

impl Workspace<'_> {
    /// The grammar of text in a file, or that of the program in it. `restrict` applies `--given`.
    pub fn texts(
        &mut self,
        path: &Path,
        selection: &Selection,
        restrict: impl FnOnce(&mut Subject, &mut Self) -> Result<()>,
    ) -> Result<Texts> {
        let file = self.open(path)?;
        if !self.is_grammar(file, path) {
            let generator =
                self.compile(file, path, selection).map_err(|error| error.within(file))?;
            let mut subject = Subject::Generator(generator);
            restrict(&mut subject, self)?;
            return self.texts_of(subject.into());
        }
        if selection.entry.is_some() {
            return Err(Diagnostic::error(Span::whole(file), "a grammar has no entry")
                .help("leave out `--entry`: the first rule is the start"));
        }
        // `--given` on a grammar is an error, which `restrict` reports of any grammar.
        let empty = Datum::list(Vec::new(), Span::NONE);
        restrict(&mut Subject::Grammar(grammar::Grammar::of_datum(&empty)), self)?;
        Ok(Texts { program: None, grammar: text::parse(self.text(file), file)? })
    }

    /// The subject must be a program.
    pub fn texts_of(&self, subject: Arc<Subject>) -> Result<Texts> {
        let generator = subject.generator().expect("the subject is a program");
        let problem = generator.text_problem(self.limits.effort);
        let analysis = analysis::analyse(&problem).map_err(|error| error.within(generator.file))?;
        self.warn(&analysis.warnings);
        let grammar = analysis::text_grammar(&problem, &analysis.solution);
        if !analysis::may_make_text(&generator.code, &analysis.solution) {
            let warning =
                Diagnostic::warning(generator.place(), "this prints nothing and returns no string");
            self.warn(&[
                *warning.help("leave out `--text` for a grammar of the data that it returns")
            ]);
        }
        Ok(Texts { program: Some((subject, analysis.solution)), grammar })
    }

    /// Whether `--text` would say more of a subject than its grammar of data does.
    pub fn makes_text(&self, subject: &Subject) -> bool {
        let Subject::Generator(generator) = subject else { return false };
        generator.written_entry.levels.is_none()
            && self.solution(generator).is_ok_and(|it| analysis::makes_text(&generator.code, it))
    }

    pub fn text_conditions(&self, texts: &Texts) -> Conditions {
        match &texts.program {
            Some((subject, _)) => self.conditions(subject),
            None => self.general_conditions(),
        }
    }

    /// Reads a file as it stands, and tells why it is not a member, if it is not.
    pub fn check_text(
        &mut self,
        path: &Path,
        recognizer: &mut Recognizer,
    ) -> Result<Option<grammar::Rejection>> {
        let (name, bytes) = (file_name(path), self.outside.read(path, Span::NONE)?);
        let text = String::from_utf8(bytes).map_err(|error| {
            let line = error.as_bytes()[..error.utf8_error().valid_up_to()]
                .split(|&it| it == b'\n')
                .count();
            Diagnostic::error(Span::NONE, format!("`{name}` is not in UTF-8, from line {line} on"))
                .help("a text is checked as it stands, so save it as UTF-8")
        })?;
        Ok(self.text_rejection(&name, &text, recognizer))
    }

    /// Why a text is not a member, if it is not. Messages call it `name`.
    pub fn text_rejection(
        &mut self,
        name: &str,
        text: &str,
        recognizer: &mut Recognizer,
    ) -> Option<grammar::Rejection> {
        let text::Rejection { offset, expected } = recognizer.check(text).err()?;
        let line = text[offset..].split_inclusive('\n').next().unwrap_or_default();
        let found = &line[..line.floor_char_boundary(LONGEST_FOUND)];
        let span = Span::new(
            self.sources.add(name, text),
            offset,
            text.ceil_char_boundary(text.len().min(offset + 1)),
        );
        let help = match found {
            "\n" if offset + 1 == text.len() => {
                Some("a text is checked as it stands, and this one ends in a newline")
            }
            "\r\n" => Some("a text is checked as it stands, and this one has Windows line ends"),
            _ if found.starts_with('\u{feff}') => {
                Some("a text is checked as it stands, and this one has a byte-order mark")
            }
            _ => None,
        };
        let found =
            if found.is_empty() { "the end of the text".into() } else { text::quoted(found) };
        let notes = help.into_iter().map(String::from).collect();
        Some(grammar::Rejection { span, found, expected, notes })
    }
}
