//! Judging claims about every text, and pointing at what prints a fault.

use super::Texts;
use crate::analysis::{self, Solution};
use crate::claims::{Verdict, search_text};
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::analysis::explain_losses;
use crate::driver::{Generator, Proof, Workspace};
use crate::grammar::{self, Shape, Sort};
use crate::syntax::{Atom, Datum, Span};
use crate::text::{self, Claim, Derivation, Fault, Grammar, Network};

impl Workspace<'_> {
    pub fn prove_text(
        &mut self,
        texts: &Texts,
        claims: &[Claim],
        witness_steps: u64,
    ) -> Result<Vec<Proof>> {
        texts.generator().into_iter().for_each(|(generator, _)| self.try_loading(&generator.code));
        let mut proofs = Vec::new();
        for claim in claims {
            let proof = match texts.generator() {
                Some(program) => self.judge_text(program, &texts.grammar, claim, witness_steps)?,
                None => self.judge_members(&texts.grammar, claim),
            };
            proofs.push(self.with_doubts(proof));
        }
        Ok(proofs)
    }

    /// Of a grammar on its own, any member that breaks the claim refutes it.
    fn judge_members(&mut self, grammar: &Grammar, claim: &Claim) -> Proof {
        let Some(suspect) = claim.suspect(&Network::new(grammar)) else {
            return proof(claim, Verdict::Proved);
        };
        let output = string(&suspect.text);
        match fault_of(claim, &suspect) {
            Some(fault) => Proof {
                explanations: vec![self.explain_text(
                    "<example>",
                    &suspect.text,
                    &fault,
                    Some(&suspect),
                )],
                ..proof(claim, Verdict::Refuted { input: None, output })
            },
            None => Proof { explanations: vec![too_many_ways()], ..proof(claim, Verdict::Unknown) },
        }
    }

    fn judge_text(
        &mut self,
        (generator, solution): (&Generator, &Solution),
        grammar: &Grammar,
        claim: &Claim,
        witness_steps: u64,
    ) -> Result<Proof> {
        let mut problem = generator.text_problem(self.limits.effort);
        let given: Vec<_> =
            problem.given.iter().map(|(_, given)| with_unknown_text(given)).collect();
        let (mut solution, mut grammar, wider) = (solution, grammar, &mut None);
        if matches!(claim, Claim::Escaped(_)) && given.iter().any(Option::is_some) {
            for ((_, own), wider) in problem.given.iter_mut().zip(&given) {
                *own = wider.as_ref().unwrap_or(own);
            }
            let own = analysis::analyse(&problem)?.solution;
            let (own_grammar, own_solution) =
                &*wider.insert((analysis::text_grammar(&problem, &own), own));
            (grammar, solution) = (own_grammar, own_solution);
        }
        let network = Network::new(grammar);
        let Some(mut suspect) = claim.suspect(&network) else {
            return self
                .verify_problem(&problem, generator, solution)
                .map(|()| proof(claim, Verdict::Proved));
        };
        if let Some(witness) = search_text(&self.target(generator), claim, &suspect, witness_steps)
        {
            let copied = matches!(claim, Claim::Escaped(_)).then_some(witness.fault.range.start);
            let derivation = [copied, None]
                .into_iter()
                .find_map(|at| text::derivation(&network, &witness.text, at));
            let explanations = vec![self.explain_text(
                "<output>",
                &witness.text,
                &witness.fault,
                derivation.as_ref(),
            )];
            let verdict =
                Verdict::Refuted { input: Some(witness.input), output: string(&witness.text) };
            return Ok(Proof { explanations, ..proof(claim, verdict) });
        }
        let places = |suspect: &Derivation| {
            Vec::from_iter(fault_of(claim, suspect).map(|fault| place_of(&fault, suspect)))
        };
        let refined = analysis::refine(&problem, solution, places(&suspect), |finer| {
            suspect = claim.suspect(&Network::new(&analysis::text_grammar(&problem, finer)))?;
            Some(places(&suspect))
        });
        let losses = match refined {
            Ok(finer) => {
                self.verify_problem(&problem, generator, &finer)?;
                return Ok(proof(claim, Verdict::Proved));
            }
            Err(losses) => explain_losses(&losses),
        };
        let fault = fault_of(claim, &suspect);
        let doubt = fault.as_ref().map_or_else(too_many_ways, |fault| {
            self.explain_text("<possible>", &suspect.text, fault, Some(&suspect))
        });
        Ok(Proof {
            explanations: [doubt].into_iter().chain(losses).collect(),
            example: fault.map(|_| string(&suspect.text)),
            ..proof(claim, Verdict::Unknown)
        })
    }

    /// Points at what prints the fault, and at the fault in the text.
    fn explain_text(
        &mut self,
        name: &str,
        text: &str,
        fault: &Fault,
        derivation: Option<&Derivation>,
    ) -> Diagnostic {
        let file = self.sources.add(name, text);
        let place = derivation.map_or(Span::NONE, |derivation| place_of(fault, derivation));
        *Diagnostic::warning(place, &fault.reason)
            .label(Span::new(file, fault.range.start, fault.range.end), "here")
    }
}

fn proof(claim: &Claim, verdict: Verdict) -> Proof {
    Proof::new(claim.to_string(), verdict, Vec::new())
}

fn string(text: &str) -> Datum {
    Datum::atom(Atom::String(text.into()), Span::NONE)
}

fn too_many_ways() -> Diagnostic {
    *Diagnostic::warning(Span::NONE, "the grammar leaves brackets open in too many ways to follow")
}

fn fault_of(claim: &Claim, suspect: &Derivation) -> Option<Fault> {
    claim.fault(&suspect.text, &|offset| suspect.source_at(offset).is_some_and(|it| it.is_input))
}

/// Where the first character of a fault that comes from input is printed, or else its last.
fn place_of(fault: &Fault, derivation: &Derivation) -> Span {
    let sources = || {
        fault
            .range
            .clone()
            .filter_map(|at| derivation.source_at(at))
            .filter(|it| it.place.is_known())
    };
    sources()
        .find(|source| source.is_input)
        .or(sources().next_back())
        .map_or(Span::NONE, |it| it.place)
}

/// The grammar with any string or character in place of each that it names, if it names one. The
/// analysis would take those for the generator's own text.
fn with_unknown_text(given: &grammar::Grammar) -> Option<grammar::Grammar> {
    let (mut wider, mut is_wider) = (given.clone(), false);
    for alternative in wider.rules.iter_mut().flat_map(|rule| &mut rule.alternatives) {
        alternative.shape = Shape::Sort(match alternative.shape {
            Shape::Atom(Atom::String(_)) => Sort::String,
            Shape::Atom(Atom::Char(_)) => Sort::Char,
            _ => continue,
        });
        is_wider = true;
    }
    is_wider.then_some(wider)
}
