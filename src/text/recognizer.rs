//! Membership, by Earley's algorithm, with three refinements that keep it linear in practice:
//!
//! - The items that share an origin are one state of an automaton that is built as it is needed,
//!   as in Aycock and Horspool's parser. So a character costs little, however large the grammar.
//! - A call at the end of a rule is a jump, so right recursion leaves nothing to complete.
//! - An origin is not a position, but the set of items that were waiting there. Equal sets are one
//!   origin, so a rule that could have begun at any of many places is followed once.
//!
//! A grammar such as `<a> ::= <a> <a> ")"? | "x"` still takes cubic time.

use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::network::{Label, Network, Node, NodeId};
use super::{Chars, RuleId, quoted};
use crate::effort::spend;
use crate::support::id;

id!(StateId);
id!(OriginId);

/// A node, with the rule that is complete when the end is reached from it.
type Position = (NodeId, RuleId);
type Item = (StateId, OriginId);

/// Stands for the call of the start rule by the text as a whole.
const WHOLE: RuleId = RuleId(u32::MAX);
const DEAD: StateId = StateId(0);
const UNKNOWN: StateId = StateId(u32::MAX);
/// Fewer items than this cost less to follow than to merge.
const MANY_ITEMS: usize = 64;
/// How much of a literal a rejection quotes.
const LONGEST_EXPECTED: usize = 24;

pub struct Recognizer<'a> {
    network: &'a Network,
    positions: IndexSet<Rc<[Position]>, FxBuildHasher>,
    states: Vec<State>,
    moves: FxHashMap<(StateId, Symbol), StateId>,
}

struct State {
    completes: Rc<[RuleId]>,
    /// The starts of the rules that it calls, and of those that these begin by calling.
    predicts: StateId,
    after_ascii: Box<[StateId; 128]>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Symbol {
    Char(char),
    Rule(RuleId),
}

/// Where a text stops being the start of a member.
#[derive(Debug)]
pub struct Rejection {
    pub offset: usize,
    /// What a member could have there, in the notation or in words.
    pub expected: Vec<String>,
}

impl<'a> Recognizer<'a> {
    pub fn new(network: &'a Network) -> Self {
        let (positions, states, moves) = Default::default();
        let mut recognizer = Self { network, positions, states, moves };
        recognizer.state(Vec::new(), false);
        recognizer
    }

    pub fn check(&mut self, text: &str) -> Result<(), Rejection> {
        let mut origins = IndexSet::<Box<[Item]>, FxBuildHasher>::default();
        origins.insert([].into());
        let start = self.state(vec![(self.network.entry(RuleId(0)), WHOLE)], false);
        let (mut items, mut waiting) = (vec![(start, OriginId(0))], Vec::new());
        let mut next = IndexSet::<Item, FxBuildHasher>::default();
        let mut completed = FxHashSet::default();
        // A predicted item has its origin to itself, so it is listed with the others there.
        let mut predicted = vec![DEAD];
        for (offset, c) in text.char_indices() {
            waiting.clear();
            waiting
                .extend(items.iter().filter(|item| self.states[item.0.index()].predicts != DEAD));
            if !waiting.is_empty() {
                waiting.sort_unstable();
                let origin = origins.get_index_of(&waiting[..]).unwrap_or_else(|| {
                    predicted.push(self.joint_prediction(&waiting));
                    origins.insert_full(waiting[..].into()).0
                });
                items.push((predicted[origin], origin.into()));
            }
            for &(state, origin) in &items {
                next.extend(self.after(state, Symbol::Char(c)).map(|state| (state, origin)));
            }
            let mut done = 0;
            completed.clear();
            while let Some(&(state, origin)) = next.get_index(done) {
                done += 1;
                for &rule in self.states[state.index()].completes.clone().iter() {
                    spend(1);
                    if !completed.insert((rule, origin)) {
                        continue;
                    }
                    let own = (predicted[origin.index()], origin);
                    for &(caller, from) in origins[origin.index()].iter().chain([&own]) {
                        next.extend(self.after(caller, Symbol::Rule(rule)).map(|to| (to, from)));
                    }
                }
            }
            if next.is_empty() {
                return Err(self.rejection(offset, &items));
            }
            items.clear();
            items.extend(next.drain(..));
            if items.len() > MANY_ITEMS {
                self.merge_by_origin(&mut items);
            }
        }
        if self.is_complete(&items) { Ok(()) } else { Err(self.rejection(text.len(), &items)) }
    }

    /// Leaves one item for each origin. An ambiguous grammar would otherwise have one for each way there.
    fn merge_by_origin(&mut self, items: &mut Vec<Item>) {
        items.sort_unstable_by_key(|&(state, origin)| (origin, state));
        let merge = |group: &[Item]| {
            if let [only] = *group {
                return only;
            }
            let positions = group.iter().flat_map(|item| self.positions[item.0.index()].iter());
            (self.state(positions.copied().collect(), false), group[0].1)
        };
        *items = items.chunk_by(|a, b| a.1 == b.1).map(merge).collect();
    }

    fn is_complete(&self, items: &[Item]) -> bool {
        items.iter().any(|item| self.states[item.0.index()].completes.contains(&WHOLE))
    }

    fn joint_prediction(&mut self, waiting: &[Item]) -> StateId {
        let mut all: Vec<_> =
            waiting.iter().map(|item| self.states[item.0.index()].predicts).collect();
        all.dedup();
        if let [only] = all[..] {
            return only;
        }
        let positions = all.iter().flat_map(|state| self.positions[state.index()].iter().copied());
        self.state(positions.collect(), false)
    }

    fn after(&mut self, state: StateId, symbol: Symbol) -> Option<StateId> {
        spend(1);
        let ascii = match symbol {
            Symbol::Char(c) if c.is_ascii() => Some(c as usize),
            _ => None,
        };
        let mut next = match ascii {
            Some(code) => self.states[state.index()].after_ascii[code],
            None => self.moves.get(&(state, symbol)).copied().unwrap_or(UNKNOWN),
        };
        if next == UNKNOWN {
            let moved = self.positions[state.index()].iter().filter_map(|&(node, owner)| {
                let Node::Edge { ref label, next, .. } = self.network[node] else { return None };
                let is_taken = match (label, symbol) {
                    (&Label::Char(own), Symbol::Char(c)) => own == c,
                    (Label::Class(chars), Symbol::Char(c)) => chars.contains(c),
                    (&Label::Call(own), Symbol::Rule(rule)) => own == rule,
                    _ => false,
                };
                is_taken.then_some((next, owner))
            });
            spend(self.positions[state.index()].len());
            next = self.state(moved.collect(), false);
            match ascii {
                Some(code) => self.states[state.index()].after_ascii[code] = next,
                None => _ = self.moves.insert((state, symbol), next),
            }
        }
        (next != DEAD).then_some(next)
    }

    /// The state of all that these positions lead to without a character. A prediction also
    /// enters the rules that it calls.
    fn state(&mut self, mut pending: Vec<Position>, is_prediction: bool) -> StateId {
        let network = self.network;
        let (mut seen, mut positions, mut called) = (FxHashSet::default(), Vec::new(), Vec::new());
        while let Some((node, owner)) = pending.pop() {
            spend(1);
            if network.shortest(node).is_none() || !seen.insert((node, owner)) {
                continue;
            }
            match network[node] {
                Node::Fork(ref starts) => pending.extend(starts.iter().map(|&next| (next, owner))),
                Node::Edge { label: Label::Call(rule), next: Network::END, .. } => {
                    pending.push((network.entry(rule), owner))
                }
                Node::Edge { label: Label::Call(rule), next, .. } => {
                    let entry = network.entry(rule);
                    pending.extend((network.shortest(entry) == Some(0)).then_some((next, owner)));
                    if is_prediction { &mut pending } else { &mut called }.push((entry, rule));
                    positions.push((node, owner));
                }
                _ => positions.push((node, owner)),
            }
        }
        positions.sort_unstable();
        let completes = positions.iter().filter(|at| at.0 == Network::END).map(|at| at.1).collect();
        let (index, is_new) = self.positions.insert_full(positions.into());
        if is_new {
            spend(128);
            let after_ascii = Box::new([UNKNOWN; 128]);
            self.states.push(State { completes, predicts: DEAD, after_ascii });
        }
        if !called.is_empty() && self.states[index].predicts == DEAD {
            self.states[index].predicts = self.state(called, true);
        }
        index.into()
    }

    fn rejection(&self, offset: usize, items: &[Item]) -> Rejection {
        let states = items.iter().flat_map(|item| [item.0, self.states[item.0.index()].predicts]);
        let (mut literals, mut class) = (Vec::new(), Chars::default());
        for &(mut node, _) in states.flat_map(|state| self.positions[state.index()].iter()) {
            if let Node::Edge { label: Label::Class(chars), .. } = &self.network[node] {
                class = class.union(chars);
            }
            let mut literal = String::new();
            while let Node::Edge { label: Label::Char(c), next, .. } = self.network[node]
                && literal.len() < LONGEST_EXPECTED
                && !literal.ends_with('\n')
            {
                literal.push(c);
                node = next;
            }
            literals.extend((!literal.is_empty()).then_some(literal));
        }
        literals.sort_unstable();
        literals.dedup_by(|longer, shorter| longer.starts_with(&**shorter));
        let mut expected =
            Vec::from_iter(self.is_complete(items).then(|| "the end of the text".into()));
        expected.extend((!class.is_empty()).then(|| format!("one of {class}")));
        expected.extend(literals.iter().map(|literal| quoted(literal)));
        Rejection { offset, expected }
    }
}
