//! Holding a residual program to its source.

use std::cell::{Cell, RefCell};
use std::mem::discriminant;
use std::path::Path;

use super::{Selection, Workspace};
use crate::claims::{self, Goal, Target};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::expand::{self, GlobalId, Program};
use crate::grammar::Grammar;
use crate::semantics::{self, Code};
use crate::standard::{Console, Options, Runner, Silent};
use crate::syntax::{Atom, Datum, FileId};
use crate::validate::{self, Party};

/// A program in the core language, with its entry.
pub struct Expanded {
    pub program: Program,
    pub entry: GlobalId,
    pub folds_case: bool,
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
}

pub struct Behaviour {
    /// Or the message of its error.
    pub result: std::result::Result<Datum, String>,
    pub printed: String,
}

/// The steps that either program may take on one input, in the search for a difference.
const STEPS_PER_TEST: u64 = 200_000;
/// Each input on which a program does not end halves them, down to this.
const FEWEST_STEPS_PER_TEST: u64 = 2_000;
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
    ) -> Result<Validation> {
        let dynamic = arguments.iter().filter(|argument| argument.is_none()).count();
        for (party, count) in both.into_iter().zip([arguments.len(), dynamic]) {
            let (global, lambda) = (
                &party.program[party.entry],
                party.program.lambda_of(party.entry).map(|id| &party.program[id]),
            );
            if let Some(own) = lambda
                .filter(|own| own.rest.is_none())
                .map(|own| own.parameters.len())
                .filter(|&own| own != count)
            {
                let noun = if own == 1 { "argument" } else { "arguments" };
                let message =
                    format!("`{}` takes {own} {noun}, but `--bt` gives it {count}", global.name);
                return Err(Diagnostic::error(global.span, message));
            }
        }
        let parties = both.map(|party| Party { program: &party.program, entry: party.entry });
        let codes = both.map(|party| semantics::lower(&party.program));
        // The proof runs only the top-level forms that the entry depends on.
        let loading = Options {
            max_steps: self.limits.run.max_steps.or(Some(STEPS_TO_LOAD)),
            ..self.limits.run
        };
        let [source, residual] =
            codes.each_ref().map(|code| Runner::new(code, loading, &mut Silent).load());
        // A source's test call may fail, but a residual has none.
        let (_, failures) = (source?, residual?);
        let proof = match failures.into_iter().next() {
            Some(failure) => Err(Box::new(failure)),
            None => validate::prove(parties, arguments, self.limits.run.max_steps),
        };
        let obstacle = match proof {
            Ok(pairs) => return Ok(Validation::Equivalent { pairs }),
            Err(obstacle) => *obstacle,
        };
        let patience = Cell::new(STEPS_PER_TEST);
        let behaviours = |input: &[Datum], steps| {
            let options = Options { max_steps: Some(steps), ..self.limits.run };
            let mut dynamic = input.iter();
            let all: Option<Vec<_>> = arguments
                .iter()
                .map(|given| given.as_ref().or_else(|| dynamic.next()).cloned())
                .collect();
            Some([
                behaviour(&codes[0], both[0].entry, &all?, options)?,
                behaviour(&codes[1], both[1].entry, input, options)?,
            ])
        };
        // Either program's tests may lead to the difference. The residual's are the fewer.
        let statics: Vec<_> =
            arguments.iter().map(|argument| argument.as_ref().map(Grammar::of_datum)).collect();
        let mut inputs =
            [(1, vec![None; dynamic]), (0, statics.iter().map(Option::as_ref).collect())]
                .into_iter()
                .filter_map(|(side, given)| {
                    let dynamic_part = |input: &[Datum]| -> Vec<Datum> {
                        input
                            .iter()
                            .zip(&given)
                            .filter(|(_, given)| given.is_none())
                            .map(|(datum, _)| datum.clone())
                            .collect()
                    };
                    let differs = |input: &[Datum], _: &Datum| {
                        let both = behaviours(&dynamic_part(input), patience.get());
                        if both.is_none() {
                            patience.set(FEWEST_STEPS_PER_TEST.max(patience.get() / 2));
                        }
                        both.is_some_and(|[a, b]| !a.agrees(&b))
                    };
                    let mut goal = Goal { is_met: Box::new(differs), fillers: Vec::new() };
                    let target = Target {
                        code: &codes[side],
                        entry: both[side].entry,
                        given: given.clone(),
                        takes_more: false,
                        more: None,
                        options: self.limits.run,
                    };
                    Some(dynamic_part(
                        &claims::search(&target, &mut goal, witness_steps / 2)?.input,
                    ))
                });
        Ok(
            match inputs.next().and_then(|input| Some((behaviours(&input, STEPS_PER_TEST)?, input)))
            {
                Some((behaviours, input)) => Validation::Different { input, behaviours, obstacle },
                None => Validation::Undecided(obstacle),
            },
        )
    }
}

impl Behaviour {
    /// Any two errors agree. Procedures in a result are alike, whatever they are called.
    fn agrees(&self, other: &Self) -> bool {
        self.printed == other.printed
            && match (&self.result, &other.result) {
                (Ok(a), Ok(b)) => is_alike(a, b),
                (a, b) => a.is_err() && b.is_err(),
            }
    }
}

/// `None` if it reaches a limit, which shows nothing.
fn behaviour(
    code: &Code,
    entry: GlobalId,
    arguments: &[Datum],
    options: Options,
) -> Option<Behaviour> {
    let printed = RefCell::new(String::new());
    let mut console = Recorder(&printed);
    let mut runner = Runner::new(code, options, &mut console);
    runner.load().ok()?;
    // A source's test calls are not in its residual.
    printed.take();
    let result = match runner.call(entry, arguments) {
        Err(error) if error.severity == Severity::Limit => return None,
        result => result.map_err(|error| error.message),
    };
    Some(Behaviour { result, printed: printed.take() })
}

struct Recorder<'a>(&'a RefCell<String>);

impl Console for Recorder<'_> {
    fn write(&mut self, text: &str) {
        self.0.borrow_mut().push_str(text);
    }

    fn read(&mut self) -> String {
        String::new()
    }
}

fn is_alike(a: &Datum, b: &Datum) -> bool {
    let mut pending = vec![(a, b)];
    while let Some((a, b)) = pending.pop() {
        let agree = match (a.as_atom(), b.as_atom()) {
            (Some(Atom::Procedure(_)), Some(Atom::Procedure(_))) => true,
            (None, None) => {
                discriminant(&a.kind) == discriminant(&b.kind)
                    && a.children().len() == b.children().len()
            }
            (a, b) => a == b,
        };
        if !agree {
            return false;
        }
        pending.extend(a.children().iter().zip(b.children()));
    }
    true
}
