//! Whether a datum is in a grammar's language, and why or why not.
//!
//! One pass from the leaves up finds the rules that match each part of the datum. A [`rejection`] or a
//! [`derivation`] is then read off from the top down, on the datum as a [`tree`]. Each takes time
//! linear in the datum. [`coverage`] tallies derivations.

mod coverage;
mod derivation;
mod rejection;
mod tree;

pub use coverage::Coverage;
pub use derivation::Step;
pub use rejection::Rejection;
use tree::{Node, NodeId, Tree};

use super::automaton::{Automaton, StateId};
use super::{Lowered, Notation, RuleId};
use crate::syntax::{Atom, Datum, Kind};

/// Checks data against one grammar. It gets faster as it is used.
pub struct Matcher<'n> {
    notation: &'n Notation,
    lowered: Lowered,
    automaton: Automaton,
}

/// A datum, with the rules that match each of its parts.
struct Run<'m, 'd> {
    matcher: &'m Matcher<'m>,
    tree: Tree<'d>,
    states: Vec<StateId>,
}

impl<'n> Matcher<'n> {
    /// `notation` comes from [`present`](super::present).
    pub fn new(notation: &'n Notation) -> Self {
        let lowered = Lowered::new(notation);
        Self { notation, automaton: Automaton::new(&lowered.grammar), lowered }
    }

    pub fn check(&mut self, datum: &Datum) -> Result<(), Rejection> {
        let start = self.lowered.grammar.start;
        if self.plain_state(datum).is_some_and(|state| self.automaton.contains(state, start)) {
            return Ok(());
        }
        self.accepted(datum).map(|_| ())
    }

    /// The state of a datum with no labels and no bytevectors. It keeps no tree, which only an
    /// explanation needs.
    fn plain_state(&mut self, root: &Datum) -> Option<StateId> {
        let null = self.automaton.atom(&Atom::Null);
        // Each open list, with how many of its elements are left and the state of those after them.
        let (mut open, mut datum) = (Vec::new(), root);
        loop {
            let mut state = match &datum.kind {
                Kind::Atom(Atom::Bytes(_))
                | Kind::Record(_)
                | Kind::Labelled(..)
                | Kind::Reference(_) => {
                    return None;
                }
                Kind::Atom(atom) => Some(self.automaton.atom(atom)),
                Kind::List(items) | Kind::Dotted(items) | Kind::Vector(items) => {
                    let is_dotted = matches!(datum.kind, Kind::Dotted(_));
                    open.push((datum, items.len(), (!is_dotted).then_some(null)));
                    None
                }
            };
            datum = loop {
                let Some((list, left, rest)) = open.last_mut() else { return state };
                if let Some(first) = state {
                    *rest = Some(rest.map_or(first, |rest| self.automaton.pair(first, rest)));
                }
                if let Some(index) = left.checked_sub(1) {
                    *left = index;
                    break &list.children()[index];
                }
                let is_vector = matches!(list.kind, Kind::Vector(_));
                state =
                    rest.map(|items| if is_vector { self.automaton.vector(items) } else { items });
                open.pop();
            };
        }
    }

    /// The productions that make `datum` a member, outermost and leftmost first.
    pub fn derivation<'d>(&mut self, datum: &'d Datum) -> Result<Vec<Step<'d>>, Rejection> {
        self.accepted(datum).map(|run| run.derivation())
    }

    fn accepted<'d>(&mut self, datum: &'d Datum) -> Result<Run<'_, 'd>, Rejection> {
        let tree = Tree::new(datum);
        let mut states = vec![Automaton::EVERYTHING; tree.nodes.len()];
        for index in 0..states.len() {
            states[index] = self.state(&tree.nodes[index], &states);
        }
        let start = self.lowered.grammar.start;
        // A fault that shows before any cycle is followed is the clearer one to report.
        if self.automaton.contains(states[tree.root().index()], start) {
            self.close_cycles(&tree, &mut states);
        }
        let run = Run { matcher: self, tree, states };
        if run.matches(start, run.tree.root()) { Ok(run) } else { Err(run.rejection()) }
    }

    fn state(&mut self, node: &Node, states: &[StateId]) -> StateId {
        match *node {
            Node::Atom(atom) => self.automaton.atom(atom),
            Node::Byte(byte) => self.automaton.byte(byte),
            Node::Pair(first, rest) => {
                self.automaton.pair(states[first.index()], states[rest.index()])
            }
            Node::Vector(items) => self.automaton.vector(states[items.index()]),
            Node::Record(items) => self.automaton.record(states[items.index()]),
            Node::Bytes(items) => self.automaton.bytes(states[items.index()]),
            Node::Reference(target) => states[target.index()],
        }
    }

    /// A reference to a datum that encloses it was taken to match every rule. This withdraws what
    /// does not hold, down to the greatest fixed point. States only shrink, so each part is looked
    /// at again at most once for each rule.
    fn close_cycles(&mut self, tree: &Tree, states: &mut [StateId]) {
        let mut stale = tree.references.clone();
        if stale.is_empty() {
            return;
        }
        let users = tree.users();
        while let Some(node) = stale.pop() {
            let state = self.state(&tree.nodes[node.index()], states);
            if std::mem::replace(&mut states[node.index()], state) != state {
                stale.extend(&users[node.index()]);
            }
        }
    }
}

impl Run<'_, '_> {
    fn matches(&self, rule: RuleId, node: NodeId) -> bool {
        self.matcher.automaton.contains(self.states[node.index()], rule)
    }
}
