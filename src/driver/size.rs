//! The size of a generator's output and its termination: proved on its solution, measured by runs.

use std::time::Instant;

use super::{Generator, Proof, Subject, WITNESS_STEPS, Workspace};
use crate::analysis::Observations;
use crate::builtins::library::TIDY_RESIDUAL;
use crate::claims::Verdict;
use crate::diagnostic::{Diagnostic, Doubt, Result};
use crate::size::{self, Bound, Class, Endless, Measurement};
use crate::standard::{Console, Runner};
use crate::syntax::{Atom, Datum, Span, Symbol, clipped};

/// A proof gets this fraction of `--max-effort`.
const SHARE: u64 = 8;

const SIZES: &str = "an atom has size 1, but in the input integers and strings count in full";
const RETURNS: &str = "the input is not circular, and the bound is on the runs that return";
const INTEGERS: &str = "an argument that is a number is an exact integer";
const ENDS: &str = "the input is not circular, memory is not limited, and an error ends a run";

const TIDYING: &str = "tidying a residual ends, and enlarges it by a constant factor at most";
const BOOKKEEPING: &str = "specializing this collects bindings, remembers procedures or recovers \
    from static errors, which a proof does not follow";

/// The answer of `absint size`.
pub struct Growth {
    pub proved: Option<Class>,
    /// Absent if no input was found for which the generator returns.
    pub measured: Option<Measurement>,
    /// What makes the output grow, likeliest first.
    pub blame: Vec<Diagnostic>,
    /// What else stands in the way, if nothing is proved.
    pub obstacles: Vec<Diagnostic>,
}

impl Subject {
    fn with_input(&self) -> Result<&Generator> {
        let Self::Generator(generator) = self else {
            return Err(Diagnostic::error(Span::NONE, "a grammar has no input, and does not run")
                .help("`absint summary` bounds the size of a grammar's members"));
        };
        Ok(generator)
    }
}

impl Workspace<'_> {
    /// The lowest class that is proved, and a measurement, before which `measuring` is called.
    /// The answer depends only on `steps`, unless the `deadline` passes, which is warned of.
    pub fn growth(
        &self,
        subject: &Subject,
        steps: u64,
        deadline: Option<Instant>,
        measuring: impl FnOnce(),
    ) -> Result<Growth> {
        let bound = self.bound(subject, Class::Exponential)?;
        measuring();
        let growth = self.measured(subject.with_input()?, bound, steps, deadline);
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            let message = "time ran out, so the search for a family may have been cut short";
            let help = "with `--witness-steps`, it takes that many steps, however long they take";
            self.warn(&[*Diagnostic::warning(Span::NONE, message).help(help)]);
        }
        Ok(growth)
    }

    /// The lowest class up to `wanted` that is proved.
    fn bound(&self, subject: &Subject, wanted: Class) -> Result<Bound> {
        let generator = subject.with_input()?;
        let (code, observations) = (&generator.code, self.observations(generator)?);
        let mut bound = size::bound(code, &observations, wanted, self.limits.effort / SHARE);
        bound.obstacles = placed(bound.obstacles, generator);
        let doubts = [self.doubts(Doubt::Path), self.doubts_of_loading(generator, false)].concat();
        if !doubts.is_empty() {
            bound.class = None;
            bound.obstacles.splice(..0, doubts);
        }
        if bound.class.is_some() {
            self.assume(RETURNS);
            self.assume_of_tidying(generator);
            bound.needs_integers.then(|| self.assume(INTEGERS));
        }
        self.assume(SIZES);
        if self.makes_text(subject) {
            let message = "this makes text, whose length is not counted as its size";
            self.warn(&[*Diagnostic::warning(generator.place(), message)]);
        }
        Ok(bound)
    }

    fn measured(
        &self,
        generator: &Generator,
        bound: Bound,
        steps: u64,
        deadline: Option<Instant>,
    ) -> Growth {
        let ceiling = bound.class.unwrap_or(Class::Exponential);
        let measured = size::measure(&self.target(generator), ceiling, steps, deadline);
        let blame = size::blame(&generator.code, &bound, measured.as_ref());
        Growth { proved: bound.class, measured, blame, obstacles: bound.obstacles }
    }

    /// A measurement is only evidence, so the claim is never refuted.
    pub fn prove_growth(&self, subject: &Subject, class: Class, steps: u64) -> Result<Proof> {
        let (claim, bound) = (format!("growth {class}"), self.bound(subject, class)?);
        if bound.class.is_some() {
            return Ok(Proof::new(claim, Verdict::Proved, Vec::new()));
        }
        let generator = subject.with_input()?;
        let place = generator.place();
        let Growth { measured, blame, obstacles, .. } =
            self.measured(generator, bound, steps, None);
        let faster = measured.filter(|measured| measured.class > class);
        let doubt = match faster {
            Some(_) => "No bound was proved, and a family of inputs was measured to grow faster.",
            None => "No bound was proved, though no input was found that grows faster.",
        };
        let mut explanations = Vec::from_iter(faster.map(|measured| evidence(&measured, place)));
        explanations.extend(blame.into_iter().chain(obstacles));
        if explanations.is_empty() {
            let message = "what this builds was not found to be paid for by its input";
            explanations.push(*Diagnostic::warning(place, message));
        }
        Ok(Proof { doubt: Some(doubt), ..Proof::new(claim, Verdict::Unknown, explanations) })
    }

    pub fn prove_termination(&self, subject: &Subject, steps: u64) -> Result<Proof> {
        let generator = subject.with_input()?;
        let (code, observations) = (&generator.code, self.observations(generator)?);
        let mut explanations = self.doubts_of_loading(generator, true);
        let effort = self.limits.effort / SHARE;
        let obstacles = size::obstacles_to_termination(code, &observations, effort);
        explanations.extend(placed(obstacles, generator));
        let endless = match explanations.is_empty() {
            true => None,
            false => size::endless_input(&self.target(generator), steps),
        };
        let mut verdict = if explanations.is_empty() { Verdict::Proved } else { Verdict::Unknown };
        if let Some(Endless { input, repeats, calls, at }) = endless {
            let place = at.map_or(generator.place(), |at| code.spans[at.index()]);
            if repeats {
                let message = "a call is made again before it returns, with the same operands and nothing changed";
                explanations = vec![*Diagnostic::warning(place, message)];
                let output = Datum::atom(Atom::Opaque(Symbol::new("none")), Span::NONE);
                verdict = Verdict::Refuted { input: Some(input), output };
            } else {
                let message = format!(
                    "on the input {}, the run had not ended after {calls} calls",
                    written(&input)
                );
                explanations.insert(0, *Diagnostic::warning(place, message));
            }
        }
        self.assume(ENDS);
        self.assume_of_tidying(generator);
        let doubt = Some("It was not proved, and no run was found that provably repeats itself.");
        Ok(self
            .with_doubts(Proof { doubt, ..Proof::new("terminates".into(), verdict, explanations) }))
    }

    /// What each instruction can see, from a solution that has been verified.
    pub(super) fn observations(&self, generator: &Generator) -> Result<Observations> {
        let solution = self.solution(generator)?;
        self.verify(generator, solution)?;
        self.try_loading(&generator.code);
        Ok(Observations::of(&generator.problem(self.limits.effort), solution))
    }

    fn assume_of_tidying(&self, generator: &Generator) {
        if generator.code.globals.iter().any(|global| global.name.as_str() == TIDY_RESIDUAL) {
            self.assume(TIDYING);
        }
    }

    /// Loading takes no input, so one run shows whether it ends, unless it reads the console.
    fn doubts_of_loading(&self, generator: &Generator, must_end: bool) -> Vec<Diagnostic> {
        struct Listener(bool);
        impl Console for Listener {
            fn write(&mut self, _: &str) {}

            fn read(&mut self) -> String {
                self.0 = true;
                String::new()
            }
        }
        let (options, mut console) = (self.limits.run.or_steps(WITNESS_STEPS), Listener(false));
        let stopped = Runner::new(&generator.code, options, &mut console).load().err();
        let stopped = stopped
            .filter(|_| must_end)
            .map(|limit| limit.note("loading did not end").into_warning());
        let message = "while it is loaded, the program reads input of unknown size";
        stopped
            .into_iter()
            .chain(console.0.then(|| *Diagnostic::warning(generator.place(), message)))
            .collect()
    }
}

/// Puts the obstacles that are in no file of the user's at the entry. In a generating extension
/// they lie in the specializer's own code, which would only puzzle the reader of the source.
fn placed(mut obstacles: Vec<Diagnostic>, generator: &Generator) -> Vec<Diagnostic> {
    for obstacle in &mut obstacles {
        if obstacle.labels.first().is_some_and(|label| label.0.is_known()) {
            continue;
        }
        obstacle.labels = vec![(generator.written_entry.span, String::new())];
        if generator.written_entry.levels.is_some() && obstacle.notes.is_empty() {
            obstacle.message = BOOKKEEPING.into();
        }
    }
    obstacles.dedup_by(|a, b| (&a.message, &a.labels) == (&b.message, &b.labels));
    obstacles
}

fn written(arguments: &[Datum]) -> String {
    arguments
        .iter()
        .map(|own| format!("`{}`", clipped(&own.to_string())))
        .collect::<Vec<_>>()
        .join(" ")
}

fn evidence(measured: &Measurement, place: Span) -> Diagnostic {
    let last = &measured.points[measured.points.len().saturating_sub(3)..];
    let list =
        |text: fn(&size::Point) -> String| last.iter().map(text).collect::<Vec<_>>().join(", ");
    let (inputs, outputs) =
        (list(|point| point.input.to_string()), list(size::Point::written_output));
    let message = format!("measured as {}: inputs of size {inputs} give {outputs}", measured.class);
    let members = measured.members.iter().take(3);
    *members.fold(Diagnostic::warning(place, message), |all, own| {
        all.at(place, format!("on {}", written(own)))
    })
}
