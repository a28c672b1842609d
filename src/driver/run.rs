//! Calling a generator's entry under the standard interpretation.

use super::{Generator, Workspace};
use crate::diagnostic::{Diagnostic, Result};
use crate::standard::{Console, Runner, Statistics, Transcript};
use crate::syntax::{Datum, Span};

impl Workspace<'_> {
    /// Loads the program and calls its entry.
    pub fn run(&self, generator: &Generator, arguments: &[Datum]) -> (Result<Datum>, Statistics) {
        self.run_on(&mut *self.outside.console(), generator, arguments, || ())
    }

    /// The same, for the text of the run. What is printed while loading, or as an error, goes to the console.
    pub fn run_for_text(
        &self,
        generator: &Generator,
        arguments: &[Datum],
    ) -> (Result<String>, Statistics) {
        let (transcript, mut outer) = (Transcript::default(), self.outside.console());
        let (result, statistics) =
            self.run_on(&mut transcript.console(&mut *outer), generator, arguments, || {
                transcript.begin()
            });
        if result.is_err() {
            outer.write(&transcript.finish(&Datum::list(Vec::new(), Span::NONE)));
        }
        (result.map(|result| transcript.finish(&result)), statistics)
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
