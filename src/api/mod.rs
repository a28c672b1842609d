//! The library's interface. Programs, data and grammars go in and come out as text.

mod generator;
mod grammar;
mod program;

pub use generator::{Claim, Conditions, Generator, Verdict};
pub use grammar::Grammar;
pub use program::{BindingTime, Program};

use crate::diagnostic::{Diagnostic, Severity};
use crate::report;
use crate::syntax::Sources;

/// What went wrong. It displays as the command reports it, with the line at fault.
///
/// ```
/// let error = absint::Program::new("(define (f x)").load().unwrap_err();
/// assert!(error.to_string().contains("program.scm:1:1"));
/// assert!(!error.is_limit());
/// ```
#[derive(Clone, Debug, thiserror::Error)]
#[error("{report}")]
pub struct Error {
    report: String,
    is_limit: bool,
}

impl Error {
    fn new(error: &Diagnostic, sources: &Sources) -> Self {
        let report =
            anstream::adapter::strip_str(report::diagnostic(error, sources).trim_end()).to_string();
        Self { report, is_limit: error.severity == Severity::Limit }
    }

    /// Whether a limit was reached, rather than the input being at fault.
    pub fn is_limit(&self) -> bool {
        self.is_limit
    }
}
