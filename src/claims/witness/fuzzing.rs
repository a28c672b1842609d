//! A search for a goal that takes several forms together, such as a loop inside a loop that uses
//! the outer variable. The concolic search takes turns with mutation of the inputs that it finds.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::mutation::{self, COST_OF_MUTANT, Mutator, TURN};
use super::{Goal, Judge, STEPS_TO_SHRINK, Search, Target, Witness, search_each, shrink};
use crate::grammar::root_of;
use crate::syntax::Datum;

pub fn search_widely(target: &Target, goal: &mut Goal, steps: u64) -> Option<Witness> {
    search_each(target, steps, |more, steps| {
        let seeds = RefCell::new(Seeds::default());
        let mut is_met = |input: &[Datum], output: &Datum| {
            seeds.borrow_mut().offer(input, output);
            (goal.is_met)(input, output)
        };
        let (space, notations) = (target.space(more), target.notations());
        let mut judge = Judge::new(target, &notations, &mut is_met, steps);
        let mut search = Search::new(&mut judge, &space, goal.fillers.clone());
        let (mut mutator, mut found) = (Mutator::new(target.code, &space.atoms), None);
        while found.is_none() && search.found.is_none() && search.judge.steps > 0 {
            let end = search.judge.steps.saturating_sub(TURN);
            while search.judge.steps > end && !search.is_over() && search.take_turn() {}
            let end = search.judge.steps.saturating_sub(TURN);
            while search.judge.steps > end && found.is_none() && search.found.is_none() {
                search.judge.steps = search.judge.steps.saturating_sub(COST_OF_MUTANT);
                let mutant = mutator.mutant(&seeds.borrow().inputs);
                found = mutant.and_then(|input| search.judge.confirm(input));
            }
        }
        let found = found.or_else(|| search.run())?;
        judge.steps = STEPS_TO_SHRINK;
        Some(shrink::shrink(found, &mut |input| judge.confirm(input)))
    })
}

/// The inputs whose outputs were the first to put one form in some place in another.
#[derive(Default)]
struct Seeds {
    inputs: Vec<Vec<Datum>>,
    nestings: FxHashSet<(&'static str, usize, &'static str)>,
}

/// Later places in a list are not told apart.
const PLACES: usize = 4;

impl Seeds {
    fn offer(&mut self, input: &[Datum], output: &Datum) {
        let kind = |part: &Datum| match part.children().first().unwrap_or(part).as_symbol() {
            Some(name) => root_of(name),
            None if part.children().is_empty() => "",
            None => "(",
        };
        let mut is_new = false;
        for outer in output.parts() {
            for (place, inner) in outer.children().iter().enumerate() {
                is_new |= self.nestings.insert((kind(outer), place.min(PLACES), kind(inner)));
            }
        }
        if is_new && mutation::size(input) <= mutation::MOST_PARTS {
            self.inputs.push(input.to_vec());
        }
    }
}
