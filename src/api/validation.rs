//! Holding a residual program to its source.

use super::datum::wrapped;
use super::session::Files;
use super::{Conditions, Datum, Diagnostic, Error, Program};
use crate::driver;

/// The answer of [`Program::validate`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Validation {
    /// Whether the two programs compute the same.
    pub verdict: Equivalence,
    /// Where the proof stopped, unless they are equivalent.
    pub obstacle: Option<Diagnostic>,
    /// What the verdict rests on.
    pub conditions: Conditions,
}

/// Whether a residual computes what its source does.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Equivalence {
    /// It does, for all dynamic arguments.
    Equivalent,
    /// Real runs of the two differ.
    #[non_exhaustive]
    Different {
        /// The dynamic arguments.
        input: Vec<Datum>,
        /// What the source does on them.
        source: Behaviour,
        /// What the residual does on them.
        residual: Behaviour,
    },
    /// No proof was found, and no input on which they differ.
    Undecided,
}

/// What a program did in one run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Behaviour {
    /// Its result, or the message of its error.
    pub result: Result<Datum, String>,
    /// What it printed.
    pub printed: String,
}

impl Program {
    /// Proves that a residual, whoever made it, computes what this source does on these static
    /// arguments. The residual may load the source's files as well as its own. Unless it names its
    /// entry, that is the source's with `-0` after it.
    ///
    /// ```
    /// use absint::{BindingTime::*, Equivalence, Program};
    ///
    /// let power = "(define (power n x) (if (zero? n) 1 (* x (power (- n 1) x))))";
    /// let source = Program::new(power).binding_times(&[Static, Dynamic]);
    /// let square = Program::new(source.specialize(&[2.into()])?.pretty());
    /// assert_eq!(source.validate(&square, &[2.into()])?.verdict, Equivalence::Equivalent);
    /// assert!(matches!(source.validate(&square, &[3.into()])?.verdict, Equivalence::Different { .. }));
    /// # Ok::<(), absint::Error>(())
    /// ```
    pub fn validate(&self, residual: &Self, statics: &[Datum]) -> Result<Validation, Error> {
        let files = Files::new(&self.files);
        self.settings.work(&files, |workspace| {
            let arguments = self.arguments(statics)?;
            let source = workspace.source(self.path(), &self.selection)?;
            files.prefer(&residual.files);
            let goal = residual.selection.entry.as_deref();
            let residual = workspace.residual_of(&source, residual.path(), goal)?;
            let steps = self.settings.limits.witness_steps;
            let (outcome, conditions) = workspace.validate(
                [&source, &residual],
                &arguments,
                steps.unwrap_or(driver::Validation::WITNESS_STEPS),
                driver::Validation::PATTERNS,
            )?;
            let (verdict, obstacle) = match outcome {
                driver::Validation::Equivalent { .. } => (Equivalence::Equivalent, None),
                driver::Validation::Different { input, behaviours, obstacle } => {
                    let [source, residual] = behaviours.map(Behaviour::new);
                    let input = wrapped(&input);
                    (Equivalence::Different { input, source, residual }, Some(obstacle))
                }
                driver::Validation::Undecided(obstacle)
                | driver::Validation::Withheld(obstacle) => {
                    (Equivalence::Undecided, Some(obstacle))
                }
            };
            Ok(Validation {
                verdict,
                obstacle: obstacle.map(|own| Diagnostic::note(&own, &workspace.sources)),
                conditions: Conditions::new(&conditions, &workspace.sources),
            })
        })
    }
}

impl Behaviour {
    fn new(driver::Behaviour { result, printed }: driver::Behaviour) -> Self {
        Self { result: result.map(Datum), printed }
    }
}
