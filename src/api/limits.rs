//! The bounds on the library's work.

use crate::driver;

/// Bounds on time and memory. Each is the command's flag of the same name, with the same default.
///
/// Reaching one gives an [`Error`](super::Error) that [is a limit](super::Error::is_limit). Some
/// work is stopped by unwinding, so a program built with `panic = "abort"` ends there instead.
///
/// ```
/// let mut limits = absint::Limits::default();
/// limits.max_steps = Some(1000);
/// let generator = absint::Program::new("(define (main) (main))").limits(limits).load()?;
/// assert!(generator.call(&[]).unwrap_err().is_limit());
/// # Ok::<(), absint::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// How deeply code may be nested.
    pub max_nesting: usize,
    /// How many macro uses to expand.
    pub max_expansions: usize,
    /// The bytes that a run may hold, its stack included.
    pub max_heap: usize,
    /// The procedure calls of a run. With `None` a plain run has no limit, and specializing and
    /// validating have their own.
    pub max_steps: Option<u64>,
    /// The residual procedures that specializing may make.
    pub max_procedures: usize,
    /// The work that the analysis may do, and each later stage.
    pub max_effort: u64,
    /// The steps to spend on each search for an input; 0 turns it off. With `None`, each kind of
    /// search has its own.
    pub witness_steps: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        let driver::Limits { expansion, run, effort } = Default::default();
        Self {
            max_nesting: expansion.max_nesting,
            max_expansions: expansion.max_expansions,
            max_heap: run.max_heap,
            max_steps: run.max_steps,
            max_procedures: run.max_procedures,
            max_effort: effort,
            witness_steps: None,
        }
    }
}

impl Limits {
    pub(super) fn for_driver(&self) -> driver::Limits {
        let mut limits = driver::Limits { effort: self.max_effort, ..Default::default() };
        limits.expansion.max_nesting = self.max_nesting;
        limits.expansion.max_expansions = self.max_expansions;
        limits.run.max_heap = self.max_heap;
        limits.run.max_steps = self.max_steps;
        limits.run.max_procedures = self.max_procedures;
        limits
    }
}
