//! `absint check`

use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::arguments::{Output, Subject};
use super::{Exit, Terminal};
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::{Conditions, Residual, Workspace, file_name};
use crate::grammar::{self, Coverage, Grammar, Matcher, Notation};
use crate::report::{self, Verdict};
use crate::similix;
use crate::syntax::{Sources, Span};
use crate::text::{Network, Recognizer};

/// Tell whether programs are in a generator's grammar
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint run samples/figure-6.scm '()' '()' -o residual.scm
  absint check samples/figure-6.scm residual.scm --coverage
  absint run samples/figure-6.scm '(a)' '()' | absint check samples/figure-6.bnf - --derivation")]
pub struct Check {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    text: super::text::Flag,

    /// A file whose only form, or whose list of forms, should be in the grammar
    #[arg(value_name = "RESIDUAL", required = true)]
    residuals: Vec<PathBuf>,

    /// Show the rules that make each member one
    #[arg(long, conflicts_with = "text")]
    derivation: bool,

    /// List the grammar's alternatives that no member used
    #[arg(long, conflicts_with = "text")]
    coverage: bool,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    /// SARIF 2.1.0, for code review and CI
    Sarif,
}

impl Check {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        if self.derivation && self.format == Format::Sarif {
            return Err(Diagnostic::error(Span::NONE, "SARIF has no place for a derivation")
                .help("leave out `--derivation`, or use `--format json`"));
        }
        if self.text.is_set {
            return self.of_text(workspace, terminal);
        }
        let (subject, raw) = self.subject.analyse(workspace, terminal)?;
        terminal.working_on("checking");
        let (residuals, errors) = self.each_file(workspace, terminal, |workspace, path| {
            Ok(workspace.residual(path)?.for_subject(&subject))
        });
        // The process is about to end, and freeing a large residual is slow.
        let residuals = &*residuals.leak();
        let notation = grammar::present(&raw);
        let mut readings =
            vec![Reading::new(subject.is_similix().then_some(similix::RAW), &raw, &notation)];
        let mut verdicts: Vec<_> = residuals
            .iter()
            .map(|(file, read)| self.verdict(file, read, &mut readings[0]))
            .collect();
        // The finished reading allows more, and takes longer to prepare.
        let is_needed = verdicts.iter().any(|verdict| verdict.outcome.is_err());
        let finished = is_needed.then(|| subject.finished(&raw)).flatten();
        let finished = finished.map(|grammar| (grammar::present(&grammar), grammar));
        if let Some((notation, grammar)) = &finished {
            let mut reading = Reading::new(Some(similix::FINISHED), grammar, notation);
            for (verdict, (file, read)) in verdicts.iter_mut().zip(residuals) {
                if verdict.outcome.is_err() {
                    *verdict = self.verdict(file, read, &mut reading);
                }
            }
            readings.push(reading);
        }
        let coverages = if self.coverage { coverages(&verdicts, &readings) } else { Vec::new() };
        if !self.derivation {
            verdicts.iter_mut().flat_map(|verdict| &mut verdict.outcome).for_each(Vec::clear);
        }
        let conditions = workspace.conditions(&subject);
        self.answer(&verdicts, &coverages, &errors, &conditions, &workspace.sources, terminal)
    }

    fn of_text(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let texts = self.subject.texts(workspace, terminal)?;
        terminal.working_on("checking");
        let network = Network::new(&texts.presented());
        let mut recognizer = Recognizer::new(&network);
        let (checked, errors) = self.each_file(workspace, terminal, |workspace, path| {
            workspace.check_text(path, &mut recognizer)
        });
        let (files, rejections): (Vec<_>, Vec<_>) = checked.into_iter().unzip();
        // Only a derivation speaks of a notation.
        let notation = &Notation::default();
        let verdicts = files.iter().zip(rejections).map(|(file, rejection)| {
            let outcome = rejection.map_or(Ok(Vec::new()), Err);
            Verdict { file, reading: None, notation, outcome }
        });
        let (verdicts, conditions) = (Vec::from_iter(verdicts), workspace.text_conditions(&texts));
        self.answer(&verdicts, &[], &errors, &conditions, &workspace.sources, terminal)
    }

    /// What `read` makes of each file, with its name. One that cannot be read is reported, and the
    /// others still get their verdicts.
    fn each_file<T>(
        &self,
        workspace: &mut Workspace,
        terminal: &Terminal,
        mut read: impl FnMut(&mut Workspace, &Path) -> Result<T>,
    ) -> (Vec<(String, T)>, Vec<Diagnostic>) {
        let (mut files, mut errors) = (Vec::new(), Vec::new());
        for path in &self.residuals {
            match read(workspace, path) {
                Ok(own) => files.push((file_name(path), own)),
                Err(error) => {
                    terminal.report(&error, &workspace.sources);
                    errors.push(*error);
                }
            }
        }
        (files, errors)
    }

    fn answer(
        &self,
        verdicts: &[Verdict],
        coverages: &[(Option<&'static str>, Coverage)],
        errors: &[Diagnostic],
        conditions: &Conditions,
        sources: &Sources,
        terminal: &Terminal,
    ) -> Result<Exit> {
        let rejections = || verdicts.iter().filter_map(|verdict| verdict.outcome.as_ref().err());
        let answer = match self.format {
            Format::Text => {
                rejections().for_each(|own| terminal.report(&own.to_diagnostic(), sources));
                report::verdicts(verdicts) + &report::coverage(coverages, sources)
            }
            Format::Json => report::json::verdicts(verdicts, coverages, sources),
            Format::Sarif => {
                let name = self.subject.name();
                report::sarif::verdicts(verdicts, coverages, errors, &name, conditions, sources)
            }
        };
        terminal.answer(&answer, &self.output)?;
        let exits = errors.iter().map(Exit::from).chain(rejections().map(|_| Exit::No));
        Ok(exits.max().unwrap_or(Exit::Yes))
    }

    fn verdict<'a>(
        &self,
        file: &'a str,
        residual: &'a Residual,
        reading: &mut Reading<'a>,
    ) -> Verdict<'a> {
        let outcome = residual.judge(|datum| {
            let outcome = match self.derivation || self.coverage {
                true => reading.matcher.derivation(datum),
                false => reading.matcher.check(datum).map(|()| Vec::new()),
            };
            match reading.name {
                Some(_) => similix::checked(outcome, datum, reading.grammar),
                None => outcome,
            }
        });
        Verdict { file, reading: reading.name, notation: reading.notation, outcome }
    }
}

/// The coverage of each reading that has a member; if none has, of the first.
fn coverages<'a>(
    verdicts: &[Verdict],
    readings: &[Reading<'a>],
) -> Vec<(Option<&'static str>, Coverage<'a>)> {
    let members = |reading: &Reading| {
        let name = reading.name;
        verdicts.iter().filter(move |verdict| verdict.reading == name).flat_map(|v| &v.outcome)
    };
    let mut used: Vec<_> = readings.iter().filter(|each| members(each).next().is_some()).collect();
    if used.is_empty() {
        used.push(&readings[0]);
    }
    (used.into_iter())
        .map(|reading| (reading.name, Coverage::new(reading.notation, members(reading).flatten())))
        .collect()
}

/// A grammar to check against. A Similix extension has two, `raw` and `finished`.
struct Reading<'a> {
    name: Option<&'static str>,
    grammar: &'a Grammar,
    notation: &'a Notation,
    matcher: Matcher<'a>,
}

impl<'a> Reading<'a> {
    fn new(name: Option<&'static str>, grammar: &'a Grammar, notation: &'a Notation) -> Self {
        Self { name, grammar, notation, matcher: Matcher::new(notation) }
    }
}
