//! Drops each alternative that another of the same rule includes.
//!
//! Inclusion is approximated by downward simulation, decided on demand as in Amadio and Cardelli's
//! subtyping of recursive types: a question that comes back to itself is assumed, and a failure
//! retracts what was proved under its assumption. That is quadratic or worse, so the effort is
//! bounded by the grammar's size; past the bound the answer is no, which only keeps an alternative.

use rustc_hash::FxHashMap;

use crate::grammar::{Grammar, RuleId, Shape, Sort, unite};
use crate::support::deeper;
use crate::syntax::Atom;

/// Returns whether anything was dropped. The grammar must be trimmed.
///
/// All are dropped at once, which is sound by induction on the datum: the alternative that stays
/// matches its parts, which are smaller, as it did before.
pub fn drop_subsumed(grammar: &mut Grammar) -> bool {
    let mut simulation = Simulation::new(grammar);
    let mut rules: Vec<RuleId> = (0..grammar.rules.len()).map(RuleId::from).collect();
    rules.retain(|&rule| grammar[rule].alternatives.len() > 1);
    let mut drops = Vec::new();
    for rule in rules {
        drops.push((rule, simulation.subsumed(rule)));
    }
    drops.retain(|(_, dropped)| !dropped.is_empty());
    for (rule, dropped) in &drops {
        let alternatives = &mut grammar.rules[rule.index()].alternatives;
        let mut stays = vec![true; alternatives.len()];
        for &(narrow, wide) in dropped {
            let places = std::mem::take(&mut alternatives[narrow].places);
            unite(&mut alternatives[wide].places, &places);
            stays[narrow] = false;
        }
        let mut stays = stays.into_iter();
        alternatives.retain(|_| stays.next() == Some(true));
    }
    !drops.is_empty()
}

/// The steps that every alternative brings with it, and those that any grammar may take.
const EFFORT_PER_ALTERNATIVE: usize = 60;
const BASE_EFFORT: usize = 2_000_000;

/// What an alternative surely starts with. Alternatives with different keys are disjoint.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'g> {
    Atom(&'g Atom),
    Head(&'g Atom),
}

pub struct Simulation<'g> {
    grammar: &'g Grammar,
    /// A rule's alternatives by key, so that 2,000 keywords are not compared with each other.
    keyed: FxHashMap<(RuleId, Option<Key<'g>>), Vec<usize>>,
    answers: FxHashMap<(RuleId, RuleId), bool>,
    /// The questions answered yes, in order, for retraction.
    assumed: Vec<(RuleId, RuleId)>,
    effort: usize,
}

impl<'g> Simulation<'g> {
    pub fn new(grammar: &'g Grammar) -> Self {
        let mut keyed: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, rule) in grammar.rules.iter().enumerate() {
            if rule.alternatives.len() > 1 {
                for (position, alternative) in rule.alternatives.iter().enumerate() {
                    let key = key(grammar, &alternative.shape);
                    keyed.entry((index.into(), key)).or_default().push(position);
                }
            }
        }
        let answers = FxHashMap::default();
        Self { grammar, keyed, answers, assumed: Vec::new(), effort: BASE_EFFORT }
    }

    /// The alternatives of `rule` that might include `shape`.
    fn candidates(&self, rule: RuleId, shape: &'g Shape) -> smallvec::SmallVec<[usize; 8]> {
        let count = self.grammar[rule].alternatives.len();
        let key = key(self.grammar, shape);
        if count <= 1 || matches!(shape, Shape::Rule(_)) {
            return (0..count).collect();
        }
        let keys = key.map(Some).into_iter().chain([None]);
        keys.filter_map(|key| self.keyed.get(&(rule, key))).flatten().copied().collect()
    }

    /// Pairs of a dropped alternative and the one that includes it, in the order of dropping.
    fn subsumed(&mut self, rule: RuleId) -> Vec<(usize, usize)> {
        let alternatives = &self.grammar[rule].alternatives;
        let mut is_dropped = vec![false; alternatives.len()];
        let mut dropped = Vec::new();
        for (narrow, alternative) in alternatives.iter().enumerate().rev() {
            self.effort += EFFORT_PER_ALTERNATIVE;
            for wide in self.candidates(rule, &alternative.shape) {
                if self.effort == 0 {
                    break;
                }
                if wide != narrow
                    && !is_dropped[wide]
                    && self.shape_within(&alternative.shape, &alternatives[wide].shape)
                {
                    is_dropped[narrow] = true;
                    dropped.push((narrow, wide));
                    break;
                }
            }
        }
        dropped
    }

    fn shape_within(&mut self, narrow: &'g Shape, wide: &'g Shape) -> bool {
        if self.effort == 0 {
            return false;
        }
        self.effort -= 1;
        if wide.covers(narrow) {
            return true;
        }
        deeper(|| match (narrow, wide) {
            (&Shape::Pair(a, b), &Shape::Pair(c, d)) => self.within(a, c) && self.within(b, d),
            (&Shape::Vector(a), &Shape::Vector(b))
            | (&Shape::Bytes(a), &Shape::Bytes(b))
            | (&Shape::Rule(a), &Shape::Rule(b)) => self.within(a, b),
            (&Shape::Rule(rule), _) => {
                self.grammar[rule].alternatives.iter().all(|a| self.shape_within(&a.shape, wide))
            }
            (_, &Shape::Rule(rule)) => self.shape_in_rule(narrow, rule),
            _ => false,
        })
    }

    fn shape_in_rule(&mut self, shape: &'g Shape, rule: RuleId) -> bool {
        let alternatives = &self.grammar[rule].alternatives;
        let candidates = self.candidates(rule, shape);
        // Rules from different contexts share most alternatives, and equality needs no search.
        candidates.iter().any(|&wide| alternatives[wide].shape == *shape)
            || candidates.iter().any(|&wide| self.shape_within(shape, &alternatives[wide].shape))
    }

    /// Whether all that `narrow` matches is surely matched by `wide`.
    pub fn within(&mut self, narrow: RuleId, wide: RuleId) -> bool {
        if narrow == wide {
            return true;
        }
        match (self.grammar[narrow].only_shape(), self.grammar[wide].only_shape()) {
            (_, Some(Shape::Sort(Sort::Any))) => return true,
            (Some(Shape::Atom(a)), Some(Shape::Atom(b))) => return a == b,
            _ => {}
        }
        if let Some(&answer) = self.answers.get(&(narrow, wide)) {
            return answer;
        }
        let mark = self.assumed.len();
        self.answers.insert((narrow, wide), true);
        self.assumed.push((narrow, wide));
        let holds = self.grammar[narrow].alternatives.iter().all(|a| match a.shape {
            Shape::Rule(inner) => deeper(|| self.within(inner, wide)),
            _ => self.shape_in_rule(&a.shape, wide),
        });
        if !holds {
            for question in self.assumed.drain(mark..) {
                self.answers.remove(&question);
            }
            self.answers.insert((narrow, wide), false);
        }
        holds
    }
}

fn key<'g>(grammar: &'g Grammar, shape: &'g Shape) -> Option<Key<'g>> {
    match shape {
        Shape::Atom(atom) => Some(Key::Atom(atom)),
        &Shape::Pair(first, _) => match grammar[first].only_shape() {
            Some(Shape::Atom(atom)) => Some(Key::Head(atom)),
            _ => None,
        },
        _ => None,
    }
}
