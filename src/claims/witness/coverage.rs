//! The search for an input for each alternative of a grammar.
//!
//! One search serves them all: every output is parsed, and the alternatives in its derivation are
//! ticked off. Concolic search and mutation take turns, until neither finds anything new.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::mutation::{self, COST_OF_MUTANT, Mutator, TURN};
use super::{Judge, MORE_ARGUMENTS, Search, Target, Witness, shrink, within};
use crate::grammar::{Matcher, Notation, Step};
use crate::syntax::{Datum, Span, Symbol};

/// The search ends once this share of its steps has gone by with nothing new.
const PATIENCE: u64 = 3;
/// The steps for making each input smaller.
const STEPS_TO_SHRINK: u64 = 20_000;

/// A production, and one of its choices.
type Alternative = (usize, usize);

impl Target<'_> {
    /// For each choice of each production, the arguments of a run that uses it, if any are found.
    /// `progress` is told now and then how many are.
    pub fn inputs_for(
        &self,
        notation: &Notation,
        steps: u64,
        progress: &dyn Fn(usize),
    ) -> Vec<Vec<Option<Vec<Datum>>>> {
        let (tally, given) = (RefCell::new(Tally::new(notation)), self.notations());
        let most = if self.takes_more { MORE_ARGUMENTS } else { 0 };
        let share = steps / (most as u64 + 1);
        within(steps, || {
            (0..=most).for_each(|more| self.cover(&tally, &given, more, share, progress))
        });
        let mut found = tally.into_inner().inputs;
        within(steps, || self.shrink_all(&mut found, notation, &given));
        found
    }

    fn shrink_all(
        &self,
        found: &mut [Vec<Option<Vec<Datum>>>],
        notation: &Notation,
        given: &[Option<Notation>],
    ) {
        let mut tally = Tally::new(notation);
        for (production, inputs) in found.iter_mut().enumerate() {
            for (choice, slot) in inputs.iter_mut().enumerate() {
                let Some(input) = slot.clone() else { continue };
                let mut uses = |input: &[Datum], output: &Datum| {
                    tally.uses(input, output).iter().any(|used| used.0 == (production, choice))
                };
                let mut judge = Judge::new(self, given, &mut uses, STEPS_TO_SHRINK);
                let output = Datum::list(Vec::new(), Span::NONE);
                let first = Witness { input, output, is_clean: false };
                *slot = Some(shrink::shrink(first, &mut |input| judge.confirm(input)).input);
            }
        }
    }

    fn cover(
        &self,
        tally: &RefCell<Tally>,
        given: &[Option<Notation>],
        more: usize,
        steps: u64,
        progress: &dyn Fn(usize),
    ) {
        let mut record = |input: &[Datum], output: &Datum| {
            tally.borrow_mut().record(input, output);
            false
        };
        let (space, mut judge) = (self.space(more), Judge::new(self, given, &mut record, steps));
        let mut search = Search::new(&mut judge, &space, Vec::new());
        let mut mutator = Mutator::new(self.code, &space.atoms);
        // How many had been found, and the steps that were left then.
        let mut latest = (0, steps);
        while search.judge.steps > latest.1.saturating_sub(steps / PATIENCE) {
            let end = search.judge.steps.saturating_sub(TURN);
            while search.judge.steps > end && !tally.borrow().is_full() && search.take_turn() {}
            mutator.wanted = tally.borrow().missing_keywords();
            let end = search.judge.steps.saturating_sub(TURN);
            while search.judge.steps > end && !tally.borrow().is_full() {
                search.judge.steps = search.judge.steps.saturating_sub(COST_OF_MUTANT);
                let mutant = mutator.mutant(&tally.borrow().seeds);
                mutant.and_then(|input| search.judge.confirm(input));
            }
            let tally = tally.borrow();
            if tally.is_full() {
                break;
            } else if tally.found > latest.0 {
                latest = (tally.found, search.judge.steps);
            }
            progress(tally.found);
        }
    }
}

struct Tally<'n> {
    notation: &'n Notation,
    matcher: Matcher<'n>,
    /// The smallest so far for each alternative.
    inputs: Vec<Vec<Option<Vec<Datum>>>>,
    found: usize,
    total: usize,
    /// Each alternative that has been used, with each that it has been used inside.
    nestings: FxHashSet<(Alternative, Option<Alternative>)>,
    /// The inputs that were the first to give one of those.
    seeds: Vec<Vec<Datum>>,
}

impl<'n> Tally<'n> {
    fn new(notation: &'n Notation) -> Self {
        let rules = notation.productions.iter();
        let inputs: Vec<_> = rules.map(|rule| vec![None; rule.choices.len()]).collect();
        let (nestings, seeds, found) = Default::default();
        let total = inputs.iter().map(Vec::len).sum();
        Self { notation, matcher: Matcher::new(notation), inputs, found, total, nestings, seeds }
    }

    fn is_full(&self) -> bool {
        self.found == self.total
    }

    fn missing_keywords(&self) -> Vec<Datum> {
        let patterns = (0..self.inputs.len()).flat_map(|index| self.notation.choices(index));
        let missing = patterns.zip(self.inputs.iter().flatten()).filter(|(_, it)| it.is_none());
        let keywords = missing.filter_map(|(pattern, _)| self.notation.keyword(pattern));
        keywords.map(|keyword| Datum::symbol(Symbol::new(keyword), Span::NONE)).collect()
    }

    fn record(&mut self, input: &[Datum], output: &Datum) {
        let (size, mut is_new) = (mutation::size(input), false);
        for used @ ((production, choice), _) in self.uses(input, output) {
            is_new |= self.nestings.insert(used);
            let best = &mut self.inputs[production][choice];
            self.found += usize::from(best.is_none());
            if best.as_ref().is_none_or(|best| size < mutation::size(best)) {
                *best = Some(input.to_vec());
            }
        }
        if is_new && size <= mutation::MOST_PARTS {
            self.seeds.push(input.to_vec());
        }
    }

    /// The alternatives that a run has used, each with the one around it. A form that may only have
    /// been copied from the input is no evidence that the generator can build it.
    fn uses(&mut self, input: &[Datum], output: &Datum) -> Vec<(Alternative, Option<Alternative>)> {
        let is_copy = |step: &Step| {
            let mut parts = input.iter().flat_map(Datum::parts);
            step.has_rival && step.part.datum().is_some_and(|own| parts.any(|part| part == own))
        };
        let (mut uses, mut around) = (Vec::new(), Vec::new());
        for step in self.matcher.derivation(output).unwrap_or_default() {
            around.truncate(step.depth);
            if around.len() == step.depth && !is_copy(&step) {
                let alternative = (step.production.index(), step.choice);
                uses.push((alternative, around.last().copied()));
                around.push(alternative);
            }
        }
        uses
    }
}
