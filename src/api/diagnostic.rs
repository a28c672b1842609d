//! Messages, and the places that they point at.

use std::fmt;

use crate::diagnostic::{self, Note};
use crate::report;
use crate::syntax::{Sources, Span};

/// A range of text in a file. Lines and columns count from 1, and columns count characters.
/// It displays as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The name that the file was given. Any other text has a name in angle brackets.
    pub file: String,
    /// The line on which it starts.
    pub line: usize,
    /// The column at which it starts.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column just after its end.
    pub end_column: usize,
}

/// Something that is said of a place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remark {
    /// Where it applies.
    pub place: Place,
    /// It is empty where the diagnostic's message says all.
    pub text: String,
}

/// An error, a warning, or an explanation of an answer. It displays as the command reports it,
/// with the lines of source. Its texts are for people, and their wording may change.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Which of those it is.
    pub severity: Severity,
    /// The cause, with code in backquotes.
    pub message: String,
    /// The first is the place at fault, and any others explain it.
    pub labels: Vec<Remark>,
    /// A chain of causes or of calls, which leads away from the place at fault.
    pub reasons: Vec<Remark>,
    /// Further facts.
    pub notes: Vec<String>,
    /// What to do about it.
    pub help: Vec<String>,
    report: String,
}

/// The kind of a [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It explains an answer.
    Note,
    /// There is an answer, but the reader should know this.
    Warning,
    /// The input is at fault, or the program raised an error.
    Error,
    /// One of the [`Limits`](super::Limits) was reached.
    Limit,
}

/// What went wrong. It displays as the command reports it, with the line at fault.
///
/// ```
/// let error = absint::Program::new("\n(define (f x)").load().unwrap_err();
/// assert!(error.to_string().contains("program.scm:2:1"));
/// assert_eq!(error.diagnostic().labels[0].place.line, 2);
/// assert!(!error.is_limit());
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<Diagnostic>);

impl Place {
    pub(super) fn new(span: Span, sources: &Sources) -> Option<Self> {
        let (start, end) = (sources.position(span)?, sources.position(span.at_end())?);
        Some(Self {
            file: start.file.into(),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        })
    }

    pub(super) fn all(spans: &[Span], sources: &Sources) -> Vec<Self> {
        spans.iter().filter_map(|&span| Self::new(span, sources)).collect()
    }
}

impl Diagnostic {
    pub(super) fn new(own: &diagnostic::Diagnostic, sources: &Sources) -> Self {
        let severity = match own.severity {
            diagnostic::Severity::Warning => Severity::Warning,
            diagnostic::Severity::Error => Severity::Error,
            diagnostic::Severity::Limit => Severity::Limit,
        };
        Self::with(severity, &report::diagnostic(own, sources), own, sources)
    }

    pub(super) fn all(all: &[diagnostic::Diagnostic], sources: &Sources) -> Vec<Self> {
        all.iter().map(|own| Self::new(own, sources)).collect()
    }

    pub(super) fn note(own: &diagnostic::Diagnostic, sources: &Sources) -> Self {
        Self::with(Severity::Note, &report::note(own, sources), own, sources)
    }

    pub(super) fn notes(all: &[diagnostic::Diagnostic], sources: &Sources) -> Vec<Self> {
        all.iter().map(|own| Self::note(own, sources)).collect()
    }

    fn with(
        severity: Severity,
        report: &str,
        own: &diagnostic::Diagnostic,
        sources: &Sources,
    ) -> Self {
        let remark = |span, text: &str| {
            Some(Remark { place: Place::new(span, sources)?, text: text.into() })
        };
        let (mut reasons, mut notes, mut help) = (Vec::new(), Vec::new(), Vec::new());
        for note in &own.notes {
            match note {
                Note::At(span, text) => reasons.extend(remark(*span, text)),
                Note::Fact(text) => notes.push(text.clone()),
                Note::Help(text) => help.push(text.clone()),
            }
        }
        Self {
            severity,
            message: own.message.clone(),
            labels: own.labels.iter().filter_map(|(span, text)| remark(*span, text)).collect(),
            reasons,
            notes,
            help,
            report: anstream::adapter::strip_str(report.trim_end()).to_string(),
        }
    }
}

impl Error {
    pub(super) fn new(error: &diagnostic::Diagnostic, sources: &Sources) -> Self {
        Self(Box::new(Diagnostic::new(error, sources)))
    }

    /// Its message and places.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0
    }

    /// Whether a limit was reached, rather than the input being at fault.
    pub fn is_limit(&self) -> bool {
        self.0.severity == Severity::Limit
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.report)
    }
}
