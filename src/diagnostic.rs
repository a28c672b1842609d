//! What goes wrong, as a value: the library makes these, and `report` draws them.

use crate::places::{FileId, Span};

/// An error or a warning about a place in the user's files.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Diagnostic {
    pub severity: Severity,
    /// The cause, in lower case and without a full stop.
    pub message: String,
    /// The first label is the place at fault; the others explain it.
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<Note>,
    pub doubt: Doubt,
}

/// How much of a program's behaviour is unknown, because absint could not follow what its own
/// Scheme may do here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    None,
    /// The runs that get here. Any other run is real.
    Path,
    /// Every run: a top-level form was left out, and may have defined or changed anything.
    Program,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    /// A bad file, or an error raised by the program being run.
    Error,
    /// A limit was reached; the help names the flag that raises it.
    Limit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    Fact(String),
    Help(String),
    /// A line of a call stack or of a chain of causes, shown with its `file:line:column`.
    At(Span, String),
}

/// Boxed, so that the results that carry one stay small.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

impl Diagnostic {
    fn new(severity: Severity, span: Span, message: String) -> Box<Self> {
        let labels = vec![(span, String::new())];
        Box::new(Self { severity, message, labels, notes: Vec::new(), doubt: Doubt::None })
    }

    pub fn error(span: Span, message: impl Into<String>) -> Box<Self> {
        Self::new(Severity::Error, span, message.into())
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Box<Self> {
        Self::new(Severity::Warning, span, message.into())
    }

    /// A limit that `flag`, such as `--max-heap`, raises.
    pub fn limit(span: Span, message: impl Into<String>, flag: &str) -> Box<Self> {
        Self::new(Severity::Limit, span, message.into()).help(format!("`{flag}` raises the limit"))
    }

    pub fn into_warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub fn doubting(mut self: Box<Self>, doubt: Doubt) -> Box<Self> {
        self.doubt = doubt;
        self
    }

    pub fn has_same_cause(&self, other: &Self) -> bool {
        self.message == other.message && self.labels.first() == other.labels.first()
    }

    pub fn label(mut self: Box<Self>, span: Span, text: impl Into<String>) -> Box<Self> {
        self.labels.push((span, text.into()));
        self
    }

    /// Names the file at fault, unless a place is known already.
    pub fn within(mut self: Box<Self>, file: FileId) -> Box<Self> {
        if !self.labels.iter().any(|(span, _)| span.is_known()) {
            self.labels = vec![(Span::whole(file), String::new())];
        }
        self
    }

    pub fn note(mut self: Box<Self>, text: impl Into<String>) -> Box<Self> {
        self.notes.push(Note::Fact(text.into()));
        self
    }

    pub fn help(mut self: Box<Self>, text: impl Into<String>) -> Box<Self> {
        self.notes.push(Note::Help(text.into()));
        self
    }

    pub fn at(mut self: Box<Self>, span: Span, text: impl Into<String>) -> Box<Self> {
        self.notes.push(Note::At(span, text.into()));
        self
    }
}
