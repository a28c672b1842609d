//! Holding a residual program to its source.

use std::path::Path;

use super::trial::{Behaviour, Trial};
use super::{Conditions, Entry, Selection, Workspace};
use crate::diagnostic::{Diagnostic, Doubt, Result};
use crate::expand;
use crate::ir::{GlobalId, Program};
use crate::semantics;
use crate::standard::{Runner, Silent};
use crate::syntax::{Datum, FileId};
use crate::validate::{self, Party};

/// A program in the core language, with its entry.
pub struct Expanded {
    pub program: Program,
    pub entry: GlobalId,
    pub folds_case: bool,
}

impl Expanded {
    /// Fails if the entry's definition shows that it does not take this many arguments.
    fn check_arity(&self, count: usize) -> Result<()> {
        let lambda = self.program.lambda_of(self.entry).map(|id| &self.program[id]);
        let taken = lambda.filter(|own| own.rest.is_none()).map(|own| own.parameters.len());
        let Some(taken) = taken.filter(|&taken| taken != count) else { return Ok(()) };
        let (entry, plural) = (&self.program[self.entry], if taken == 1 { "" } else { "s" });
        let message =
            format!("`{}` takes {taken} argument{plural}, but `--bt` gives it {count}", entry.name);
        Err(Diagnostic::error(entry.span, message))
    }
}

pub enum Validation {
    /// With the number of pairs of conditionals and procedures that were checked.
    Equivalent {
        pairs: usize,
    },
    /// With the dynamic arguments, and what the source and the residual do on them.
    Different {
        input: Vec<Datum>,
        behaviours: [Behaviour; 2],
        obstacle: Diagnostic,
    },
    Undecided(Diagnostic),
    /// Undecided, because of this form that absint could not run.
    Withheld(Diagnostic),
}

impl Validation {
    /// The steps for the search for a difference, unless others are asked for.
    pub const WITNESS_STEPS: u64 = 4_000_000;
    /// Likewise, the ways to pass procedures that the proof keeps apart.
    pub const PATTERNS: usize = 8;
}

/// The steps that a program's top-level forms may take when no limit is given.
const STEPS_TO_LOAD: u64 = 100_000_000;

impl Workspace<'_> {
    pub fn source(&mut self, path: &Path, selection: &Selection) -> Result<Expanded> {
        let file = self.open(path)?;
        self.expanded(file, path, selection.entry.as_deref())
    }

    /// Its entry is the goal that is named after the source's, if it has one.
    pub fn residual_of(
        &mut self,
        source: &Expanded,
        path: &Path,
        entry: Option<&str>,
    ) -> Result<Expanded> {
        let (file, goal) = (self.open(path)?, format!("{}-0", source.program[source.entry].name));
        let forms = self.forms(file, path)?.forms;
        let defines_goal = |form: &Datum| {
            form.children()
                .get(1)
                .and_then(|header| header.children().first())
                .is_some_and(|name| name.to_string() == goal)
        };
        self.expanded(file, path, entry.or(forms.iter().any(defines_goal).then_some(&goal)))
    }

    fn expanded(&mut self, file: FileId, path: &Path, entry: Option<&str>) -> Result<Expanded> {
        let text = self.forms(file, path)?;
        let folds_case = text.folds_case;
        let (program, entry) =
            self.expand(text, entry, expand::expand).map_err(|error| error.within(file))?;
        Ok(Expanded { program, entry, folds_case })
    }

    /// `arguments` are the source's, with `None` for each dynamic one.
    pub fn validate(
        &self,
        both: [&Expanded; 2],
        arguments: &[Option<Datum>],
        witness_steps: u64,
        most_patterns: usize,
    ) -> Result<(Validation, Conditions)> {
        let validation = self.compare(both, arguments, witness_steps, most_patterns)?;
        let conditions = Conditions {
            dialect: Some(both[0].program.dialect),
            entry: Some(Entry::new(&both[0].program, both[0].entry, None)),
            ..self.general_conditions()
        };
        Ok((validation, conditions))
    }

    fn compare(
        &self,
        both: [&Expanded; 2],
        arguments: &[Option<Datum>],
        witness_steps: u64,
        most_patterns: usize,
    ) -> Result<Validation> {
        let dynamic = arguments.iter().filter(|argument| argument.is_none()).count();
        both[0].check_arity(arguments.len())?;
        both[1].check_arity(dynamic)?;
        let parties = both.map(|party| Party { program: &party.program, entry: party.entry });
        let codes = both.map(|party| semantics::lower(&party.program));
        // The proof runs only the top-level forms that the entry depends on, so all are tried here.
        let loading = self.limits.run.or_steps(STEPS_TO_LOAD);
        let [source, residual] =
            codes.each_ref().map(|code| Runner::new(code, loading, &mut Silent).load());
        let (doubts, failures): (Vec<_>, Vec<_>) =
            residual?.into_iter().partition(|failure| failure.doubt != Doubt::None);
        // A source's test call may fail, but a residual has none.
        self.warn(&[source?, doubts].concat());
        if let Some(doubt) = self.doubts(Doubt::Program).into_iter().next() {
            return Ok(Validation::Withheld(doubt));
        }
        let proof = match failures.into_iter().next() {
            Some(failure) => Err(Box::new(failure)),
            None => validate::prove(parties, arguments, self.limits.run.max_steps, most_patterns),
        };
        let obstacle = match proof {
            Ok(validate::Equivalence { pairs, assumes_constants }) => {
                if assumes_constants {
                    self.assume("no literal or static argument is changed");
                }
                return Ok(Validation::Equivalent { pairs });
            }
            Err(obstacle) => *obstacle,
        };
        let trial = Trial {
            codes: &codes,
            entries: both.map(|party| party.entry),
            arguments,
            options: self.limits.run,
            trusts_skipped: self.trusts_skipped,
        };
        Ok(match trial.difference(witness_steps) {
            Some((input, behaviours)) => Validation::Different { input, behaviours, obstacle },
            None => Validation::Undecided(obstacle),
        })
    }
}
