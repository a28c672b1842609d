//! Judging claims about a subject, and explaining the verdicts by places in the user's files.

use std::path::Path;
use std::rc::Rc;

use super::witnesses::builders;
use super::{Subject, Workspace, file_name};
use crate::claims::{Budget, Claim, Specification, Suspect, Verdict};
use crate::diagnostic::{Diagnostic, Doubt, Result};
use crate::grammar::{self, Grammar, Matcher};
use crate::similix;
use crate::syntax::{Datum, Span, pretty, read_all};

/// The steps for each search for an input, unless others are asked for.
pub const WITNESS_STEPS: u64 = 10_000_000;

/// Tidying makes the run of a small input about this many times as long, so the search gets more.
const COST_OF_TIDYING: u64 = 3;

pub struct Proof {
    pub claim: String,
    pub verdict: Verdict,
    /// What stands in the way, with where it is built and why.
    pub explanations: Vec<Diagnostic>,
    /// If the verdict is unknown, a member of the grammar that shows the doubt.
    pub example: Option<Datum>,
    /// Whether the verdict is unknown only because of what absint could not run.
    pub is_withheld: bool,
    /// What an unknown verdict means, for a claim that is not judged on the grammar.
    pub doubt: Option<&'static str>,
}

impl Proof {
    pub(super) fn new(claim: String, verdict: Verdict, explanations: Vec<Diagnostic>) -> Self {
        Self { claim, verdict, explanations, example: None, is_withheld: false, doubt: None }
    }
}

impl Workspace<'_> {
    pub fn within(&mut self, path: &Path) -> Result<Claim> {
        let (name, grammar) = (file_name(path), self.written_grammar(path)?);
        Ok(Claim::Within(Rc::new(Specification { name, grammar, notation: Default::default() })))
    }

    /// `grammar` is the subject's.
    pub fn prove(
        &mut self,
        subject: &Subject,
        grammar: &Grammar,
        claims: &[Claim],
        witness_steps: u64,
    ) -> Result<Vec<Proof>> {
        let finished = subject.finished(grammar);
        let generator = subject.generator();
        let target = generator.map(|generator| self.target(generator));
        if let Some(generator) = generator {
            self.try_loading(&generator.code);
        }
        let tidies = generator.is_some_and(|generator| generator.tidying.is_some());
        let witness_steps = witness_steps.saturating_mul(if tidies { COST_OF_TIDYING } else { 1 });
        let mut proofs = Vec::new();
        for claim in claims {
            let untidied = match generator {
                Some(generator) => generator.untidied(claim, self.solution(generator)?),
                None => None,
            };
            let grammars: Vec<_> =
                [untidied.as_ref().unwrap_or(grammar)].into_iter().chain(&finished).collect();
            let mut judgement = claim.judge(
                &grammars,
                target.as_ref(),
                Budget { effort: self.limits.effort, witness_steps },
            )?;
            for suspect in judgement.suspects.iter_mut().filter(|_| judgement.is_of_later) {
                suspect.reason.insert_str(0, similix::ONCE_FINISHED);
            }
            let losses = self.settle(subject, claim, &mut judgement)?;
            let mut explanations: Vec<_> =
                judgement.suspects.iter().map(|suspect| explain(subject, claim, suspect)).collect();
            if let (Claim::Within(specification), Verdict::Refuted { output, .. }) =
                (claim, &judgement.verdict)
            {
                explanations = self
                    .outside_of(specification, grammar, output)
                    .map_or(explanations, |own| vec![own]);
            }
            // The terminal shows only the first few places, and the losses must be among them.
            let after_first = explanations.len().min(1);
            explanations.splice(after_first..after_first, losses);
            let first = judgement
                .suspects
                .into_iter()
                .next()
                .filter(|_| matches!(judgement.verdict, Verdict::Unknown));
            let example = first.and_then(|suspect| suspect.example);
            if let (&Claim::Never(name), Verdict::Proved) = (claim, &judgement.verdict) {
                self.check_spelling(name, generator.is_some_and(|own| own.folds_case));
            }
            let (claim, verdict) = (claim.to_string(), judgement.verdict);
            let proof = Proof { example, ..Proof::new(claim, verdict, explanations) };
            proofs.push(self.with_doubts(proof));
        }
        Ok(proofs)
    }

    /// A proof is about every run, so any doubt spoils it. A refutation is about one run, which
    /// got to its end, so only a doubt about the whole program does.
    pub(super) fn with_doubts(&self, proof: Proof) -> Proof {
        let (mut doubts, example) = match &proof.verdict {
            Verdict::Proved => (self.doubts(Doubt::Path), None),
            Verdict::Refuted { output, .. } => (self.doubts(Doubt::Program), Some(output.clone())),
            Verdict::Unknown => {
                let explanations = [proof.explanations, self.doubts(Doubt::Path)].concat();
                return Proof { explanations, ..proof };
            }
        };
        if doubts.is_empty() {
            return proof;
        }
        doubts.extend(proof.explanations);
        Proof {
            verdict: Verdict::Unknown,
            explanations: doubts,
            example,
            is_withheld: true,
            ..proof
        }
    }

    /// The same output with a place for each part, in a file that messages can quote.
    pub(super) fn shown(&mut self, output: &Datum) -> Option<Datum> {
        let text = pretty(output, 80);
        read_all(&text, self.sources.add("<output>", text.as_str())).ok()?.pop()
    }

    /// Points at the part of an output that the specification rejects, and at what builds it.
    fn outside_of(
        &mut self,
        specification: &Specification,
        grammar: &Grammar,
        output: &Datum,
    ) -> Option<Diagnostic> {
        let output = self.shown(output)?;
        let rejection = Matcher::new(specification.notation()).check(&output).err()?;
        let notation = grammar::present(grammar);
        let places = builders(&notation, &mut Matcher::new(&notation), &output, rejection.span)?;
        let label = |note: Box<Diagnostic>, place| note.label(place, "it is built here");
        Some(*places.into_iter().fold(rejection.to_diagnostic(), label))
    }
}

/// For a source program, it goes on to say why an operator is left to the residual.
fn explain(subject: &Subject, claim: &Claim, suspect: &Suspect) -> Diagnostic {
    let (place, others) = suspect
        .places
        .split_first()
        .map_or((Span::NONE, &[][..]), |(first, others)| (*first, others));
    let mut note = others
        .iter()
        .fold(Diagnostic::warning(place, &suspect.reason), |note, &other| note.label(other, ""));
    let (Subject::Generator(generator), Claim::Never(_)) = (subject, claim) else { return *note };
    let mut chain: Vec<_> = generator.reasons.get(&place).iter().flat_map(|c| c.iter()).collect();
    // Of the calls that only hand a value on, the last one says enough.
    chain.dedup_by(|later, earlier| later.is_passing && earlier.is_passing);
    if let Some(root) = chain.iter().find(|step| step.is_decision && step.span != place) {
        note = note.label(root.span, &root.text);
    }
    *chain.into_iter().fold(note, |note, step| note.at(step.span, &step.text))
}
