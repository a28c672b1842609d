//! Whether an interpreter is compiled away: a warning about one residual, and a claim about all.

use rustc_hash::FxHashSet;

use super::{Generator, Proof, Subject, Workspace};
use crate::claims::Verdict;
use crate::cogen::Chain;
use crate::diagnostic::{Diagnostic, Doubt, Result};
use crate::semantics::Instruction;
use crate::standard::{Runner, Silent};
use crate::syntax::{Datum, Span};

impl Workspace<'_> {
    /// Warns if the residual program for these arguments still walks its static input.
    pub fn warn_if_uncompiled(&self, generator: &Generator, arguments: &[Datum], residual: &Datum) {
        let mut left: Vec<_> = walk(generator).filter(|step| !step.chain.is_last_resort).collect();
        if !left.is_empty() {
            let heads: FxHashSet<_> = residual.parts().map(Datum::keyword).collect();
            left.retain(|step| heads.contains(step.operator));
        }
        // The operator may be in the residual only because the interpreted program uses it. So a
        // step counts only if the extension really built code at its place.
        if !left.is_empty() {
            let places = self.places_that_call(generator, arguments);
            left.retain(|step| !step.place.is_known() || places.contains(&step.place));
        }
        let message = "the residual program still walks its static input";
        self.warn(self.first_cause(left.into_iter(), message).as_slice());
    }

    /// Runs the extension again, and gives the places at which it calls a procedure, such as a builder.
    fn places_that_call(&self, generator: &Generator, arguments: &[Datum]) -> FxHashSet<Span> {
        let (code, console) = (&generator.code, &mut Silent);
        let mut runner = Runner::new(code, self.limits.run, console);
        let counts = runner.load().map(|_| runner.call_traced(generator.entry, arguments).1.counts);
        let runs = counts.unwrap_or_default().into_iter().zip(&code.instructions).zip(&code.spans);
        let calls = runs.filter(|&((count, instruction), _)| {
            count > 0
                && matches!(instruction, Instruction::Call { .. } | Instruction::TailCall { .. })
        });
        calls.map(|(_, &place)| place).collect()
    }

    /// The claim that no residual program walks its static input.
    pub fn prove_compiled(&self, subject: &Subject) -> Result<Proof> {
        let Some(generator) = subject.generator().filter(|it| it.written_entry.levels.is_some())
        else {
            let message = "`--compiled` is a claim about a source program";
            let help = "give its binding times with `--bt`";
            return Err(Diagnostic::error(Span::NONE, message).help(help));
        };
        self.try_loading(&generator.code);
        let cause =
            self.first_cause(walk(generator), "a residual program may walk its static input");
        let is_left = cause.is_some();
        let explanations: Vec<_> = cause.into_iter().chain(self.doubts(Doubt::Path)).collect();
        let verdict = if explanations.is_empty() { Verdict::Proved } else { Verdict::Unknown };
        let doubt = is_left.then_some("The binding times leave some of the walk to the residual.");
        let is_withheld = !is_left && !explanations.is_empty();
        Ok(Proof {
            claim: "compiled".into(),
            verdict,
            explanations,
            example: None,
            is_withheld,
            doubt,
        })
    }

    /// Shows one of these operations, and the one place where its static data became dynamic.
    fn first_cause<'a>(
        &self,
        steps: impl Iterator<Item = Step<'a>>,
        message: &str,
    ) -> Option<Diagnostic> {
        let Step { place, operator, chain } = steps
            .min_by_key(|step| (!step.place.is_known(), step.chain.iter().take(64).count()))?;
        let loss = chain.iter().find(|step| step.advice.is_some());
        let cause = loss
            .or_else(|| chain.iter().find(|step| step.is_passing))
            .or_else(|| chain.iter().last())?;
        let advice = cause.advice.unwrap_or(
            "if input can become syntax, as with `eval`, give that case an interpreter of its own",
        );
        let mut warning = Diagnostic::warning(cause.span, message);
        warning.labels[0].1 = format!("static data become dynamic here: {}", cause.text);
        if place != cause.span {
            warning = warning.label(place, format!("so this `{operator}` is left to the residual"));
        }
        Some(*warning.help(advice))
    }
}

/// An operation on the interpreted program that is left to the residual.
struct Step<'a> {
    place: Span,
    operator: &'static str,
    /// Why it is left.
    chain: &'a Chain,
}

fn walk(generator: &Generator) -> impl Iterator<Item = Step<'_>> {
    let steps = generator.reasons.iter();
    steps.filter_map(|(&place, chain)| Some(Step { place, operator: chain.walk?.as_str(), chain }))
}
