//! Which printed alternatives a set of derivations leaves unused.

use rustc_hash::FxHashSet;

use super::Step;
use crate::grammar::{Choice, Notation, ProductionId};

pub struct Coverage<'n> {
    pub notation: &'n Notation,
    /// How many alternatives there are.
    pub total: usize,
    /// In the order in which they are printed.
    pub unused: Vec<(ProductionId, &'n Choice)>,
}

impl<'n> Coverage<'n> {
    pub fn new<'s>(notation: &'n Notation, steps: impl Iterator<Item = &'s Step<'s>>) -> Self {
        let used: FxHashSet<_> = steps.map(|step| (step.production, step.choice)).collect();
        let mut coverage = Self { notation, total: 0, unused: Vec::new() };
        for (id, production) in (0..).map(ProductionId).zip(&notation.productions) {
            for (index, choice) in production.choices.iter().enumerate() {
                coverage.total += 1;
                coverage.unused.extend((!used.contains(&(id, index))).then_some((id, choice)));
            }
        }
        coverage
    }
}
