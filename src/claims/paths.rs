//! A search of a grammar from the top down, which can show a smallest member around what it finds.

use std::cell::Cell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::effort;
use crate::grammar::{Alternative, Grammar, RuleId, Shape, Smallest};
use crate::support::id;
use crate::syntax::{Datum, Span};

id!(
    /// A way from the start to a place in a member.
    PathId
);

/// What stands beside the way, at one pair.
#[derive(Clone)]
pub enum Beside {
    /// The way goes on into the first element, and this is the rest.
    Rest(Shape),
    /// The way goes on into the rest, and this is the first element.
    First(Shape),
    /// The way goes on into the elements of a vector.
    Vector,
    /// The way goes on into a record's name and fields.
    Record,
}

struct Step {
    parent: PathId,
    beside: Beside,
    size: u64,
}

/// The parts that all examples together may have. Even a smallest member can be exponentially
/// large, and the smaller examples are asked for first.
const PARTS_OF_EXAMPLES: u64 = 1 << 20;

/// A step is stored, queued and looked up.
const EFFORT_OF_STEP: usize = 4;

/// Visits each rule once in each state, by the way that has the least beside it.
pub struct Paths<'g, State> {
    grammar: &'g Grammar,
    smallest: Smallest<'g>,
    /// The way to the start has no step.
    steps: Vec<Option<Step>>,
    visits: Vec<(PathId, RuleId, State)>,
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    seen: FxHashSet<(RuleId, State)>,
    parts_left: Cell<u64>,
}

impl<'g, State: Copy + Eq + Hash> Paths<'g, State> {
    pub const START: PathId = PathId(0);

    pub fn new(grammar: &'g Grammar, state: State) -> Self {
        let (visits, queue, seen) = Default::default();
        let mut paths = Self {
            grammar,
            smallest: Smallest::new(grammar),
            steps: vec![None],
            visits,
            queue,
            seen,
            parts_left: Cell::new(PARTS_OF_EXAMPLES),
        };
        paths.visit(Self::START, grammar.start, state);
        paths
    }

    /// The alternatives of a rule that match something.
    pub fn alternatives(&self, rule: RuleId) -> Vec<&'g Alternative> {
        let mut all = self.grammar.alternatives(rule);
        all.retain(|alternative| self.smallest.size(&alternative.shape).is_some());
        all
    }

    pub fn size(&self, path: PathId) -> u64 {
        self.steps[path.index()].as_ref().map_or(0, |step| step.size)
    }

    pub fn step(&mut self, parent: PathId, beside: Beside) -> PathId {
        effort::spend(EFFORT_OF_STEP);
        let own = match &beside {
            Beside::Rest(shape) | Beside::First(shape) => self.smallest.size(shape).unwrap_or(0),
            Beside::Vector | Beside::Record => 0,
        };
        let size = self.size(parent).saturating_add(1).saturating_add(own);
        self.steps.push(Some(Step { parent, beside, size }));
        PathId::from(self.steps.len() - 1)
    }

    pub fn visit(&mut self, path: PathId, rule: RuleId, state: State) {
        if !self.seen.contains(&(rule, state)) {
            self.queue.push(Reverse((self.size(path), self.visits.len())));
            self.visits.push((path, rule, state));
        }
    }

    pub fn next(&mut self) -> Option<(PathId, RuleId, State)> {
        loop {
            let (path, rule, state) = self.visits[self.queue.pop()?.0.1];
            if self.seen.insert((rule, state)) {
                return Some((path, rule, state));
            }
        }
    }

    /// A member that has `part` at the end of this way, unless it is too large.
    pub fn around(&self, mut path: PathId, mut part: Datum) -> Option<Datum> {
        self.spend(self.size(path))?;
        // The elements before `part`, last first.
        let mut before = Vec::new();
        let close = |before: &mut Vec<Datum>, rest| {
            Datum::dotted(before.drain(..).rev().collect(), rest, Span::NONE)
        };
        while let Some(Step { parent, beside, .. }) = &self.steps[path.index()] {
            match beside {
                Beside::First(first) => before.push(self.smallest.member(first)?),
                Beside::Vector => {
                    part = Datum::vector(close(&mut before, part).children().to_vec(), Span::NONE)
                }
                Beside::Record => part = Datum::record(&close(&mut before, part)),
                Beside::Rest(rest) => {
                    let element = close(&mut before, part);
                    before.push(element);
                    part = self.smallest.tail(rest)?;
                }
            }
            path = *parent;
        }
        Some(close(&mut before, part))
    }

    pub fn member(&self, shape: &Shape) -> Option<Datum> {
        self.spend(self.smallest.size(shape)?)?;
        self.smallest.member(shape)
    }

    fn spend(&self, parts: u64) -> Option<()> {
        self.parts_left.get().checked_sub(parts).map(|left| self.parts_left.set(left))
    }
}
