//! The data that a file of generated code can stand for.

use super::Subject;
use crate::diagnostic::Result;
use crate::grammar::Rejection;
use crate::syntax::{self, Datum, FileId, Span};

/// A generator returns one form or a list of them, and both are saved form by form.
pub struct Residual {
    /// The only form, if there is just one, and the list of forms; then the same in lower case, if
    /// a Scheme that prints capitals wrote the file. Never empty.
    readings: Vec<Datum>,
}

impl Residual {
    pub fn read(text: &str, file: FileId) -> Result<Self> {
        let forms = syntax::read_all(text, file)?;
        let folds = syntax::has_capital_keywords(&forms);
        let folded = folds.then(|| syntax::read_folded(text, file)).transpose()?;
        let mut readings = Vec::new();
        for forms in std::iter::once(forms).chain(folded) {
            let span = match &forms[..] {
                [] => Span::whole(file),
                [only] => {
                    readings.push(only.clone());
                    only.span
                }
                [first, .., last] => Span { end: last.span.end, ..first.span },
            };
            readings.push(Datum::list(forms, span));
        }
        Ok(Self { readings })
    }

    /// For a Similix extension, gives the goal procedure the name that it has in the grammar.
    pub fn for_subject(mut self, subject: &Subject) -> Self {
        if let Some(extension) = subject.generator().and_then(|own| own.similix.as_ref()) {
            self.readings.iter_mut().for_each(|reading| extension.rename_goal(reading));
        }
        self
    }

    /// The outcome for the first reading that is accepted, or else for the first of those that go
    /// furthest.
    pub fn judge<'a, T>(
        &'a self,
        mut test: impl FnMut(&'a Datum) -> std::result::Result<T, Rejection>,
    ) -> std::result::Result<T, Rejection> {
        let mut best = test(&self.readings[0]);
        for reading in &self.readings[1..] {
            let Err(furthest) = &best else { break };
            match test(reading) {
                Err(rejection) if rejection.span.start <= furthest.span.start => {}
                better => best = better,
            }
        }
        best
    }
}
