//! A subject's grammar, and the solutions behind it: the usual one, and finer ones for a claim.

use super::{Generator, Subject, Workspace};
use crate::analysis::{self, Loss, Problem, Solution};
use crate::builtins::library;
use crate::claims::{Claim, Judgement, Verdict};
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::Grammar;
use crate::ir::Origin;
use crate::similix;
use crate::syntax::Span;

/// The most losses that an unknown verdict shows, and the most calls of each.
const SHOWN: usize = 3;

/// Whether it uses the staging library or Similix's builders, as a generating extension does.
pub(super) fn is_extension(code: &crate::semantics::Code) -> bool {
    code.globals.iter().any(|global| {
        let topic = library::topic(global.name.as_str());
        global.origin == Origin::Library
            && (topic == Some("staging") || similix::is_builder(global.name.as_str()))
    })
}

impl Generator {
    pub fn problem(&self, effort: u64) -> Problem<'_> {
        let given = self.parameters.iter().zip(&self.given);
        Problem {
            given: given.filter_map(|(&name, grammar)| Some((name, grammar.as_ref()?))).collect(),
            is_extension: is_extension(&self.code),
            effort,
            ..Problem::new(&self.program, &self.code, self.entry)
        }
    }

    fn grammar_of(&self, solution: &Solution) -> Grammar {
        let grammar = analysis::grammar(&self.code, self.entry, solution);
        match (&self.similix, &self.tidying) {
            (Some(extension), _) => similix::named(&grammar, extension),
            (_, Some(tidying)) => tidying.closure(&grammar),
            _ => grammar,
        }
    }

    /// The grammar before tidying, for a claim about control. Tidying makes no lambda, no cycle of
    /// calls and no call outside tail position, though the grammar that allows for it has some.
    pub(super) fn untidied(&self, claim: &Claim, solution: &Solution) -> Option<Grammar> {
        let is_kept =
            matches!(claim, Claim::FirstOrder(_) | Claim::TailCalls(_) | Claim::NoRecursion);
        (is_kept && self.tidying.is_some())
            .then(|| analysis::grammar(&self.code, self.entry, solution))
    }
}

impl Workspace<'_> {
    /// Everything that the subject stands for: a generator is run under the grammar interpretation.
    pub fn grammar(&self, subject: &Subject) -> Result<Grammar> {
        match subject {
            Subject::Generator(generator) => Ok(generator.grammar_of(self.solution(generator)?)),
            Subject::Grammar(grammar) => Ok(grammar.clone()),
        }
    }

    /// The fixed point under the usual policy. It is found once.
    pub fn solution<'g>(&self, generator: &'g Generator) -> Result<&'g Solution> {
        let analyse = || analysis::analyse(&generator.problem(self.limits.effort));
        let analysis = generator.analysis.get_or_init(analyse).as_ref();
        let analysis = analysis.map_err(|error| error.clone().within(generator.file))?;
        self.warn(&analysis.warnings);
        Ok(&analysis.solution)
    }

    /// Nothing is proved from a solution until this has found it to be a fixed point.
    pub fn verify(&self, generator: &Generator, solution: &Solution) -> Result<()> {
        self.verify_problem(&generator.problem(self.limits.effort), generator, solution)
    }

    pub(super) fn verify_problem(
        &self,
        problem: &Problem,
        generator: &Generator,
        solution: &Solution,
    ) -> Result<()> {
        analysis::verify(problem, solution).map_err(|violation| {
            Diagnostic::error(violation.place, "the analysis failed its own check")
                .note("this is a fault in absint, so no verdict is given")
                .within(generator.file)
        })
    }

    /// Verifies a proof, and tries finer solutions for a claim that is unknown. If it stays so,
    /// gives the places where its suspects were merged with other values.
    pub(super) fn settle(
        &self,
        subject: &Subject,
        claim: &Claim,
        judgement: &mut Judgement,
    ) -> Result<Vec<Diagnostic>> {
        let Subject::Generator(generator) = subject else { return Ok(Vec::new()) };
        let (coarse, effort) = (self.solution(generator)?, self.limits.effort);
        match judgement.verdict {
            Verdict::Proved => return self.verify(generator, coarse).map(|()| Vec::new()),
            Verdict::Refuted { .. } => return Ok(Vec::new()),
            Verdict::Unknown => {}
        }
        let places: Vec<Span> =
            judgement.suspects.iter().flat_map(|it| it.places.clone()).collect();
        let suspects = |finer: &Solution| {
            let grammar =
                generator.untidied(claim, finer).unwrap_or_else(|| generator.grammar_of(finer));
            let finished = subject.finished(&grammar);
            let mut found =
                [&grammar].into_iter().chain(&finished).map(|it| claim.suspects(it, effort));
            match found.find(|suspects| !suspects.as_ref().is_ok_and(Vec::is_empty))? {
                Ok(suspects) => Some(suspects.into_iter().flat_map(|it| it.places).collect()),
                Err(_) => Some(places.clone()),
            }
        };
        match analysis::refine(&generator.problem(effort), coarse, places.clone(), suspects) {
            Ok(finer) => {
                self.verify(generator, &finer)?;
                *judgement = Judgement {
                    verdict: Verdict::Proved,
                    suspects: Vec::new(),
                    is_of_later: false,
                };
                Ok(Vec::new())
            }
            Err(losses) => Ok(explain_losses(&losses)),
        }
    }
}

pub(super) fn explain_losses(losses: &[Loss]) -> Vec<Diagnostic> {
    losses.iter().take(SHOWN).map(explain).collect()
}

fn explain(loss: &Loss) -> Diagnostic {
    let message = format!("precision is lost here: {}", loss.kind.description());
    let calls = loss.calls.iter().take(SHOWN);
    *calls.fold(Diagnostic::warning(loss.place, message), |note, &call| {
        note.at(call, "one of the calls")
    })
}
