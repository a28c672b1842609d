//! Drops each alternative that another of the same rule includes, unless that would hide a word.
//!
//! Inclusion is approximated by downward simulation, decided on demand as in Amadio and Cardelli's
//! subtyping of recursive types: a question that comes back to itself is assumed, and a failure
//! retracts what was proved under its assumption. That is quadratic or worse, so the effort is
//! bounded by the grammar's size; past the bound the answer is no, which only keeps an alternative.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::vocabulary::{Leaves, Vocabulary, is_symbol};
use crate::grammar::{Grammar, RuleId, Shape, Sort, unite};
use crate::support::deeper;
use crate::syntax::Atom;

/// Returns whether anything was dropped. The grammar must be trimmed. `reserve` is the effort that
/// may be spent beyond what the grammar's size allows; what is left of it is handed back. No
/// keyword goes out of sight, nor any of the words in `shown`.
///
/// All are dropped at once, which is sound by induction on the datum: the alternative that stays
/// matches its parts, which are smaller, as it did before.
pub fn drop_subsumed(grammar: &mut Grammar, shown: &Leaves, reserve: &mut usize) -> bool {
    let mut simulation = Simulation::new(grammar, shown, *reserve);
    let mut rules: Vec<RuleId> = (0..grammar.rules.len()).map(RuleId::from).collect();
    rules.retain(|&rule| grammar[rule].alternatives.len() > 1);
    let mut drops = Vec::new();
    for rule in rules {
        drops.push((rule, simulation.subsumed(rule)));
    }
    *reserve = simulation.reserve.min(*reserve);
    drops.retain(|(_, dropped)| !dropped.is_empty());
    for (rule, dropped) in &drops {
        let alternatives = &mut grammar.rules[rule.index()].alternatives;
        let mut stays = vec![true; alternatives.len()];
        for &(narrow, wide) in dropped {
            let places = std::mem::take(&mut alternatives[narrow].places);
            // Input is not built anywhere.
            if alternatives[wide].shape != Shape::Sort(Sort::Any) {
                unite(&mut alternatives[wide].places, &places);
            }
            stays[narrow] = false;
        }
        let mut stays = stays.into_iter();
        alternatives.retain(|_| stays.next() == Some(true));
    }
    !drops.is_empty()
}

/// The steps that every question brings with it, and the most that one may take.
const EFFORT_PER_QUESTION: usize = 4;
const MOST_EFFORT_PER_QUESTION: usize = 50_000;

/// What an alternative surely starts with. Alternatives with different keys are disjoint.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key<'g> {
    Atom(&'g Atom),
    Head(&'g Atom),
}

type Keyed<'g> = FxHashMap<(RuleId, Option<Key<'g>>), SmallVec<[usize; 2]>>;

/// Answers questions of inclusion between the rules of one trimmed grammar.
pub struct Simulation<'g> {
    grammar: &'g Grammar,
    vocabulary: Vocabulary,
    is_all_symbols: Vec<bool>,
    /// A rule's alternatives by key, so that 2,000 keywords are not compared with each other.
    keyed: Rc<Keyed<'g>>,
    /// The alternatives of the rules that have several.
    present: FxHashSet<(RuleId, &'g Shape)>,
    answers: FxHashMap<(RuleId, RuleId), bool>,
    /// The questions answered yes, in order, for retraction.
    assumed: Vec<(RuleId, RuleId)>,
    /// The steps left for this question, and for the later ones.
    effort: usize,
    reserve: usize,
}

impl<'g> Simulation<'g> {
    pub fn new(grammar: &'g Grammar, shown: &Leaves, reserve: usize) -> Self {
        let (mut keyed, mut present) = (Keyed::default(), FxHashSet::default());
        for (index, rule) in grammar.rules.iter().enumerate() {
            if rule.alternatives.len() > 1 {
                for (position, alternative) in rule.alternatives.iter().enumerate() {
                    let key = key(grammar, &alternative.shape);
                    keyed.entry((index.into(), key)).or_default().push(position);
                    present.insert((index.into(), &alternative.shape));
                }
            }
        }
        let answers = FxHashMap::default();
        Self {
            grammar,
            vocabulary: Vocabulary::new(grammar, shown),
            is_all_symbols: (grammar.rules.iter())
                .map(|rule| rule.alternatives.iter().all(|a| is_symbol(&a.shape)))
                .collect(),
            keyed: Rc::new(keyed),
            present,
            answers,
            assumed: Vec::new(),
            effort: 0,
            reserve,
        }
    }

    /// Whether all that `narrow` matches is surely matched by `wide`.
    pub fn includes(&mut self, wide: RuleId, narrow: RuleId) -> bool {
        self.ask(|this| this.within(narrow, wide))
    }

    fn ask<T>(&mut self, question: impl FnOnce(&mut Self) -> T) -> T {
        let granted = self.reserve.min(MOST_EFFORT_PER_QUESTION);
        self.effort = granted + EFFORT_PER_QUESTION;
        let answer = question(self);
        self.reserve = self.reserve - granted + self.effort;
        answer
    }

    /// The first alternative of `rule`, among those `allowed`, that includes `shape`.
    fn find_wider(
        &mut self,
        shape: &'g Shape,
        rule: RuleId,
        allowed: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let alternatives = &self.grammar[rule].alternatives;
        let search = |this: &mut Self, positions: &mut dyn Iterator<Item = usize>| {
            for wide in positions.filter(|&wide| allowed(wide)) {
                if this.shape_within(shape, &alternatives[wide].shape) {
                    return Some(wide);
                } else if this.effort == 0 {
                    break;
                }
            }
            None
        };
        if alternatives.len() <= 1 || matches!(shape, Shape::Rule(_)) {
            return search(self, &mut (0..alternatives.len()));
        }
        let keyed = Rc::clone(&self.keyed);
        let keys = key(self.grammar, shape).map(Some).into_iter().chain([None]);
        search(self, &mut keys.filter_map(|key| keyed.get(&(rule, key))).flatten().copied())
    }

    /// Pairs of a dropped alternative and the one that includes it, in the order of dropping.
    fn subsumed(&mut self, rule: RuleId) -> Vec<(usize, usize)> {
        let alternatives = &self.grammar[rule].alternatives;
        let mut is_dropped = vec![false; alternatives.len()];
        let mut dropped = Vec::new();
        for (narrow, alternative) in alternatives.iter().enumerate().rev() {
            let stays = |wide: usize| wide != narrow && !is_dropped[wide];
            if let Some(wide) = self.ask(|this| this.find_wider(&alternative.shape, rule, stays)) {
                is_dropped[narrow] = true;
                dropped.push((narrow, wide));
            }
        }
        dropped
    }

    /// Takes a step, if there is one left.
    fn spend(&mut self) -> bool {
        self.effort.checked_sub(1).map(|left| self.effort = left).is_some()
    }

    fn shape_within(&mut self, narrow: &'g Shape, wide: &'g Shape) -> bool {
        if !self.spend() {
            return false;
        }
        if wide.covers(narrow) {
            return !self.vocabulary.is_hidden_by(narrow, wide);
        }
        deeper(|| match (narrow, wide) {
            (&Shape::Pair(a, b), &Shape::Pair(c, d)) if a == c && self.quotes_anything(c, d) => {
                self.only_element(b).is_some() || self.within(b, d)
            }
            (&Shape::Pair(a, b), &Shape::Pair(c, d)) => {
                !self.buries_keyword(a, c) && self.within(a, c) && self.within(b, d)
            }
            (&Shape::Vector(a), &Shape::Vector(b))
            | (&Shape::Bytes(a), &Shape::Bytes(b))
            | (&Shape::Record(a), &Shape::Record(b))
            | (&Shape::Rule(a), &Shape::Rule(b)) => self.within(a, b),
            (&Shape::Rule(rule), _) => {
                self.grammar[rule].alternatives.iter().all(|a| self.shape_within(&a.shape, wide))
            }
            (_, &Shape::Rule(rule)) => self.shape_in_rule(narrow, rule),
            _ => false,
        })
    }

    /// Whether a pair of these is `(quote <any>)`, which may hide words, since they are only data.
    fn quotes_anything(&self, first: RuleId, rest: RuleId) -> bool {
        let only = |rule: RuleId| self.grammar[rule].only_shape();
        self.only_element(rest).and_then(only) == Some(&Shape::Sort(Sort::Any))
            && matches!(only(first), Some(Shape::Atom(Atom::Symbol(head))) if head.as_str() == "quote")
    }

    /// The `X` of a rule that is just `(X)`.
    fn only_element(&self, list: RuleId) -> Option<RuleId> {
        let &Shape::Pair(first, rest) = self.grammar[list].only_shape()? else { return None };
        (self.grammar[rest].only_shape() == Some(&Shape::Atom(Atom::Null))).then_some(first)
    }

    /// Whether `narrow` is a keyword, which would be only one of many things that `wide` can be.
    fn buries_keyword(&self, narrow: RuleId, wide: RuleId) -> bool {
        self.grammar[narrow].only_shape().is_some_and(|head| self.vocabulary.is_keyword(head))
            && !self.is_all_symbols[wide.index()]
    }

    fn shape_in_rule(&mut self, shape: &'g Shape, rule: RuleId) -> bool {
        // Rules from different contexts share most alternatives, and equality needs no search.
        self.present.contains(&(rule, shape)) || self.find_wider(shape, rule, |_| true).is_some()
    }

    fn within(&mut self, narrow: RuleId, wide: RuleId) -> bool {
        if narrow == wide {
            return true;
        }
        match (self.grammar[narrow].only_shape(), self.grammar[wide].only_shape()) {
            (_, Some(Shape::Sort(Sort::Any))) => return !self.vocabulary.has_word(narrow),
            (Some(Shape::Atom(a)), Some(Shape::Atom(b))) => return a == b,
            _ => {}
        }
        if let Some(&answer) = self.answers.get(&(narrow, wide)) {
            return answer;
        }
        let mark = self.assumed.len();
        self.answers.insert((narrow, wide), true);
        self.assumed.push((narrow, wide));
        let shapes = self.grammar[narrow].alternatives.iter().map(|a| &a.shape);
        // Leaves first: they settle most questions before anything is assumed.
        let is_leaf = |shape: &&Shape| shape.rules().next().is_none();
        let mut shapes = shapes.clone().filter(is_leaf).chain(shapes.filter(|s| !is_leaf(s)));
        let holds = shapes.all(|shape| match *shape {
            _ if !self.spend() => false,
            Shape::Rule(inner) => deeper(|| self.within(inner, wide)),
            _ => self.shape_in_rule(shape, wide),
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
