//! Real inputs for what a grammar says: for each alternative, and for a difference from another.

use super::{Generator, WITNESS_STEPS, Workspace};
use crate::claims::{self, Goal, Target};
use crate::grammar::{self, Counterexample, Grammar, Matcher, Notation, Surplus};
use crate::syntax::{Datum, FileId, Span, pretty, read_all};

impl Workspace<'_> {
    /// The steps for the search for an input for every alternative, unless others are asked for.
    pub const COVERING_STEPS: u64 = 3 * WITNESS_STEPS;

    pub fn target<'g>(&self, generator: &'g Generator) -> Target<'g> {
        Target {
            code: &generator.code,
            entry: generator.entry,
            given: generator.given[..generator.required].iter().map(Option::as_ref).collect(),
            takes_more: generator.required == 0 || generator.required < generator.given.len(),
            more: generator.given.get(generator.required).and_then(Option::as_ref),
            options: self.limits.run,
        }
    }

    /// Puts real outputs first among the examples of what `own` has beyond `other`, and keeps
    /// `most` in all. Returns the input of each real one.
    pub fn prefer_real_outputs(
        &self,
        generator: &Generator,
        [own, other]: [&Grammar; 2],
        surplus: &mut Surplus,
        most: usize,
        steps: u64,
    ) -> Vec<Vec<Datum>> {
        if surplus.examples.is_empty() || steps == 0 {
            return Vec::new();
        }
        let (own, other) = (grammar::present(own), grammar::present(other));
        let mut blame = Blame { own: &own, matchers: [Matcher::new(&own), Matcher::new(&other)] };
        let (mut real, mut inputs) = (Vec::<Counterexample>::new(), Vec::new());
        let is_shown = |real: &[Counterexample], places: &[Span]| {
            let is_known = |place| real.iter().any(|example| example.places.contains(place));
            !real.is_empty() && places.iter().all(is_known)
        };
        while real.len() < most.min(surplus.examples.len()) {
            let is_met = Box::new(|_: &[Datum], output: &Datum| {
                blame.places(output).is_some_and(|places| !is_shown(&real, &places))
            });
            let fillers = read_all("0 (a) \"\" #t ()", FileId::NONE).unwrap_or_default();
            let found =
                claims::search(&self.target(generator), &mut Goal::new(is_met, fillers), steps);
            let Some(found) = found else { break };
            let places = blame.places(&found.output).unwrap_or_default();
            real.push(Counterexample { datum: found.output, places });
            inputs.push(found.input);
        }
        surplus.examples.retain(|example| !is_shown(&real, &example.places));
        surplus.examples.splice(..0, real);
        surplus.has_more |= surplus.examples.len() > most;
        surplus.examples.truncate(most);
        inputs
    }
}

struct Blame<'n> {
    own: &'n Notation,
    /// For the generator's own grammar, and for the other.
    matchers: [Matcher<'n>; 2],
}

impl Blame<'_> {
    /// What builds the part of an output that the other grammar rejects, if it does.
    fn places(&mut self, output: &Datum) -> Option<Vec<Span>> {
        self.matchers[1].check(output).err()?;
        Some(self.builders(output).unwrap_or_default())
    }

    fn builders(&mut self, output: &Datum) -> Option<Vec<Span>> {
        // Reading it back gives each part a span.
        let output = read_all(&pretty(output, 80), FileId(0)).ok()?.pop()?;
        let fault = self.matchers[1].check(&output).err()?.span;
        builders(self.own, &mut self.matchers[0], &output, fault)
    }
}

/// What builds the innermost part of an output that holds the span `fault`, and has a builder.
/// `matcher` is that of `notation`.
pub(super) fn builders(
    notation: &Notation,
    matcher: &mut Matcher,
    output: &Datum,
    fault: Span,
) -> Option<Vec<Span>> {
    let steps = matcher.derivation(output).ok()?;
    let holds = |span: Span| span.start <= fault.start && fault.end <= span.end;
    let around = steps.iter().rev().filter(|step| holds(step.part.span()));
    let mut places = around.map(|step| &notation[step.production].choices[step.choice].places);
    Some(places.find(|places| !places.is_empty()).cloned().unwrap_or_default())
}
