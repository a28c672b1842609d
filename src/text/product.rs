//! The product of a grammar and an automaton: a short member that the automaton wants.
//!
//! For each rule, and each state in which it is entered, the search finds the states in which it
//! can end, shortest text first. It takes time in the size of the grammar times the cube of the
//! number of states at worst, and is exact unless the monitor gives up.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::network::{Label, Network, Node, NodeId};
use super::{Chars, Place, RuleId};
use crate::effort::spend;
use crate::syntax::Span;

/// A deterministic automaton that watches a text go by.
pub trait Monitor {
    type State: Copy + Eq + Hash;

    fn start(&mut self) -> Self::State;

    /// The state after a character, or `None` if no text that goes on from here is wanted.
    fn step(&mut self, state: Self::State, c: char, is_input: bool) -> Option<Self::State>;

    fn wants(&self, end: Self::State) -> bool;

    /// Enough members of a class to take each step that any member can.
    fn representatives(&self, _: Self::State, class: &Chars) -> Vec<char> {
        class.ascii().chain(class.first_from('\u{80}')).collect()
    }

    /// The part of a state that what follows depends on. A monitor with a stack leaves that out.
    fn enter(&mut self, state: Self::State) -> Self::State {
        state
    }

    /// The state after a rule that was entered in `outer` and ended in `inner`.
    fn resume(&mut self, _outer: Self::State, inner: Self::State) -> Self::State {
        inner
    }

    /// Stands for a state, where `count` others have been seen at the same point. A monitor with
    /// endlessly many states must in time give one that it wants, and never leaves.
    fn widen(&mut self, state: Self::State, _count: usize) -> Self::State {
        state
    }
}

/// A member, with what the grammar says of each of its characters.
#[derive(Clone, Debug, Default)]
pub struct Derivation {
    pub text: String,
    pub sources: Vec<Source>,
}

#[derive(Clone, Copy, Debug)]
pub struct Source {
    pub offset: usize,
    /// Whether a class matched it.
    pub is_input: bool,
    pub place: Span,
}

impl Derivation {
    pub fn source_at(&self, offset: usize) -> Option<Source> {
        let index = self.sources.binary_search_by_key(&offset, |source| source.offset).ok()?;
        Some(self.sources[index])
    }

    /// The longest stretches that come from input at one place.
    pub fn inputs(&self) -> Vec<String> {
        let all: Vec<_> = self.sources.iter().zip(self.text.chars()).collect();
        let runs = all.chunk_by(|a, b| (a.0.is_input, a.0.place) == (b.0.is_input, b.0.place));
        runs.filter(|run| run[0].0.is_input)
            .map(|run| run.iter().map(|it| it.1).collect())
            .collect()
    }
}

/// How a grammar derives this text. If `input` is an offset, a class must match there.
pub fn derivation(network: &Network, text: &str, input: Option<usize>) -> Option<Derivation> {
    search(network, &mut Exactly { text, input })
}

struct Exactly<'a> {
    text: &'a str,
    input: Option<usize>,
}

impl Monitor for Exactly<'_> {
    type State = usize;

    fn start(&mut self) -> usize {
        0
    }

    fn step(&mut self, offset: usize, c: char, is_input: bool) -> Option<usize> {
        let fits = self.text[offset..].starts_with(c) && (is_input || self.input != Some(offset));
        fits.then_some(offset + c.len_utf8())
    }

    fn wants(&self, end: usize) -> bool {
        end == self.text.len()
    }

    fn representatives(&self, offset: usize, class: &Chars) -> Vec<char> {
        self.text[offset..].chars().take(1).filter(|&c| class.contains(c)).collect()
    }
}

/// A node, the call that it is in, and the monitor's state there.
type Item<State> = (NodeId, usize, State);

/// How an item follows from earlier ones.
#[derive(Clone, Copy)]
enum Reason {
    Entered,
    Forked(usize),
    Read(usize, char),
    Returned { caller: usize, end: usize },
}

/// The items that wait for a rule that was entered in one state, and those at its end.
#[derive(Default)]
struct Call {
    callers: Vec<usize>,
    ends: Vec<usize>,
}

struct Search<'a, M: Monitor> {
    network: &'a Network,
    monitor: &'a mut M,
    /// Each with the cost of its text since its rule was entered.
    items: IndexMap<Item<M::State>, (u64, Reason), FxBuildHasher>,
    calls: IndexMap<(RuleId, M::State), Call, FxBuildHasher>,
    counts: FxHashMap<(NodeId, usize), usize>,
    pending: BinaryHeap<Reverse<(u64, usize)>>,
}

pub fn search<M: Monitor>(network: &Network, monitor: &mut M) -> Option<Derivation> {
    let (items, calls, counts, pending) = Default::default();
    let start = monitor.start();
    let mut search = Search { network, monitor, items, calls, counts, pending };
    search.call(RuleId(0), start);
    while let Some(Reverse((cost, index))) = search.pending.pop() {
        let ((node, call, state), least) = search.item(index);
        if cost > least {
            continue;
        }
        if node == Network::END && call == 0 && search.monitor.wants(state) {
            return Some(search.derivation(index));
        }
        search.follow(index);
    }
    None
}

impl<M: Monitor> Search<'_, M> {
    fn item(&self, index: usize) -> (Item<M::State>, u64) {
        let (&item, &(cost, _)) = self.items.get_index(index).expect("items are never removed");
        (item, cost)
    }

    fn follow(&mut self, index: usize) {
        let ((node, call, state), cost) = self.item(index);
        let network = self.network;
        match network[node] {
            Node::End => {
                self.calls[call].ends.push(index);
                self.calls[call].callers.clone().into_iter().for_each(|at| self.resume(at, index));
            }
            Node::Fork(ref starts) => starts
                .iter()
                .for_each(|&to| self.add((to, call, state), cost, Reason::Forked(index))),
            Node::Edge { label: Label::Call(rule), .. } => {
                let entered = self.monitor.enter(state);
                let callee = self.call(rule, entered);
                self.calls[callee].callers.push(index);
                self.calls[callee].ends.clone().into_iter().for_each(|end| self.resume(index, end));
            }
            Node::Edge { label: Label::Char(c), next, .. } => {
                if let Some(state) = self.monitor.step(state, c, false) {
                    self.add((next, call, state), cost.saturating_add(1), Reason::Read(index, c));
                }
            }
            Node::Edge { label: Label::Class(ref class), next, .. } => {
                let mut last = None;
                for c in self.monitor.representatives(state, class) {
                    spend(1);
                    let after = self.monitor.step(state, c, true);
                    if let Some(state) = after.filter(|_| after != last) {
                        self.add(
                            (next, call, state),
                            cost.saturating_add(1),
                            Reason::Read(index, c),
                        );
                    }
                    last = after;
                }
            }
        }
    }

    fn call(&mut self, rule: RuleId, state: M::State) -> usize {
        let entry = self.calls.entry((rule, state));
        let call = entry.index();
        entry.or_default();
        self.add((self.network.entry(rule), call, state), 0, Reason::Entered);
        call
    }

    fn resume(&mut self, caller: usize, end: usize) {
        let (((node, call, outer), before), ((.., inner), inside)) =
            (self.item(caller), self.item(end));
        if let Node::Edge { next, .. } = self.network[node] {
            let state = self.monitor.resume(outer, inner);
            self.add(
                (next, call, state),
                before.saturating_add(inside),
                Reason::Returned { caller, end },
            );
        }
    }

    fn add(&mut self, mut item: Item<M::State>, cost: u64, reason: Reason) {
        spend(4);
        if !self.items.contains_key(&item) {
            let count = self.counts.entry((item.0, item.1)).or_default();
            item.2 = self.monitor.widen(item.2, *count);
            *count += 1;
        }
        if self.items.get(&item).is_none_or(|known| cost < known.0) {
            let (index, _) = self.items.insert_full(item, (cost, reason));
            self.pending.push(Reverse((cost, index)));
        }
    }

    /// Each character has the innermost known place around it.
    fn derivation(&self, last: usize) -> Derivation {
        let edge = |index| match self.network[self.item(index).0.0] {
            Node::Edge { ref label, place, .. } => (matches!(label, Label::Class(_)), place),
            _ => (false, Place::NONE),
        };
        let (mut backwards, mut pending) = (Vec::new(), vec![(last, Place::NONE)]);
        while let Some((index, around)) = pending.pop() {
            spend(4);
            match self.items[index].1 {
                Reason::Entered => {}
                Reason::Forked(before) => pending.push((before, around)),
                Reason::Read(before, c) => {
                    let (is_input, place) = edge(before);
                    backwards.push((c, is_input, place.or(around).0));
                    pending.push((before, around));
                }
                Reason::Returned { caller, end } => {
                    pending.extend([(caller, around), (end, edge(caller).1.or(around))])
                }
            }
        }
        let mut derivation = Derivation::default();
        for (c, is_input, place) in backwards.into_iter().rev() {
            derivation.sources.push(Source { offset: derivation.text.len(), is_input, place });
            derivation.text.push(c);
        }
        derivation
    }
}
