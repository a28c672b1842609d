//! The claims about scope: proved on a generator's solution, or refuted by a run.

use super::{Generator, Proof, Subject, Workspace};
use crate::claims::{Verdict, builders};
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::Grammar;
use crate::scope::{Breach, Claim, Fault, Inquiry, Refutation, Solved};
use crate::syntax::Span;

/// A proof gets this fraction of `--max-effort`.
const SHARE: u64 = 8;

const SCHEME: &str =
    "the output is well-formed Scheme, and uses no keyword, such as `let`, as a variable";
const FOREIGN: &str =
    "a form that Scheme lacks is a call, or a definition if its name starts with `define-`";
const LOCAL: &str =
    "code that is copied whole from the input defines no name for the code around it";
const FRESH: &str = "the input spells no name that the generator makes up";
const STAGING: &str = "the binding times are right, and the staging library binds what it says";
const DOUBT: &str = "It was not proved, and no input was found that breaks it.";

impl Workspace<'_> {
    /// `grammar` is the subject's.
    pub fn prove_scope(
        &mut self,
        subject: &Subject,
        grammar: &Grammar,
        claims: &[Claim],
        steps: u64,
    ) -> Result<Vec<Proof>> {
        let Some(first) = claims.first() else { return Ok(Vec::new()) };
        let Subject::Generator(generator) = subject else {
            let message = format!("a grammar has no scopes, so `--{first}` needs the generator");
            return Err(Diagnostic::error(Span::NONE, message));
        };
        let (target, observations) = (self.target(generator), self.observations(generator)?);
        let solved = Solved {
            program: &generator.program,
            code: &generator.code,
            target: &target,
            solution: self.solution(generator)?,
            observations: &observations,
            grammar,
            extension: generator.extension.as_deref(),
        };
        let inquiry = Inquiry::new(solved, self.limits.effort / SHARE);
        let mut proofs = Vec::new();
        for &claim in claims {
            self.assume(SCHEME);
            let mut explanations = inquiry.obstacles(claim);
            let is_renamed =
                matches!(claim, Claim::Hygienic { .. }) && generator.is_hygienic_macro();
            let mut verdict =
                if explanations.is_empty() { Verdict::Proved } else { Verdict::Unknown };
            match (claim, &verdict) {
                (_, Verdict::Unknown) if is_renamed => {
                    let message =
                        "the expander renames what this macro binds, which one step does not show";
                    explanations = vec![*Diagnostic::warning(generator.place(), message)];
                }
                (_, Verdict::Unknown) => {
                    if let Some(found) = inquiry.refutation(claim, steps) {
                        explanations = self.explained(&inquiry, claim, grammar, &found);
                        verdict =
                            Verdict::Refuted { input: Some(found.input), output: found.output };
                    }
                }
                (Claim::Hygienic { .. }, _) => self.assume(LOCAL),
                _ if generator.extension.is_some() => self.assume(STAGING),
                _ => {}
            }
            if !matches!(verdict, Verdict::Unknown) && inquiry.reads_foreign_forms(claim) {
                self.assume(FOREIGN);
            }
            if claim == (Claim::Hygienic { assumes_fresh: true }) {
                self.assume(FRESH);
            }
            let proof = Proof::new(claim.to_string(), verdict, explanations);
            proofs.push(self.with_doubts(Proof { doubt: Some(DOUBT), ..proof }));
        }
        Ok(proofs)
    }

    /// Points at the name in the output, at what builds that part, and at where the name is made.
    fn explained(
        &mut self,
        inquiry: &Inquiry,
        claim: Claim,
        grammar: &Grammar,
        found: &Refutation,
    ) -> Vec<Diagnostic> {
        let output = self.shown(&found.output).unwrap_or_else(|| found.output.clone());
        let Some(Breach { name, place, fault }) = inquiry.breach(claim, &found.input, &output)
        else {
            return Vec::new();
        };
        let message = match fault {
            Fault::Unbound => format!("`{name}` is not bound here"),
            Fault::Miscalled { given, taken } => {
                let plural = if given == 1 { "" } else { "s" };
                format!("`{name}` is called with {given} operand{plural}, but takes {taken}")
            }
            Fault::Captured { is_input: true } => {
                format!("the input's `{name}` is captured by the generator's")
            }
            Fault::Captured { .. } => {
                format!("the generator's `{name}` is captured by the input's")
            }
        };
        let mut note = Diagnostic::warning(place, message);
        let built = builders(grammar, &output, place).into_iter().take(1);
        let labels = (found.birth.map(|own| (own, "the name is made here")).into_iter())
            .chain(found.escape)
            .chain(built.map(|own| (own, "the code around it is built here")));
        for (place, text) in labels {
            note = note.label(place, text);
        }
        if found.birth.is_some() && matches!(fault, Fault::Captured { .. }) {
            note = note.help("`--assume-fresh` takes it that the input spells no generated name");
        }
        vec![*note]
    }
}

impl Generator {
    /// Whether the entry is one step of a macro whose names the expander keeps apart.
    fn is_hygienic_macro(&self) -> bool {
        let forms = self.program.forms.iter().filter(|form| form.defines == Some(self.entry));
        let mut called = forms.flat_map(|form| self.program.mentions(form.value));
        called.any(|own| {
            matches!(self.program[own].name.as_str(), "%expand-syntax" | "%expand-closures")
        })
    }
}
