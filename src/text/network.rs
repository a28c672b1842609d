//! A grammar as a recursive transition network: an automaton whose edges may call a rule.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Chars, Grammar, Pattern, Place, RuleId};
use crate::effort::spend;
use crate::support::{arenas, deeper, id};

id!(NodeId);

pub struct Network {
    nodes: Vec<Node>,
    entries: Vec<NodeId>,
    /// The length of the shortest text from each node to the end of its rule, and the node
    /// that it goes through.
    shortest: Vec<Option<(u64, NodeId)>>,
}

arenas!(Network { nodes[NodeId]: Node });

pub enum Node {
    End,
    /// Goes on at any of these.
    Fork(Vec<NodeId>),
    Edge {
        label: Label,
        place: Place,
        next: NodeId,
    },
}

pub enum Label {
    Char(char),
    Class(Chars),
    Call(RuleId),
}

impl Network {
    /// The one node at which every rule ends.
    pub(super) const END: NodeId = NodeId(0);

    pub fn new(grammar: &Grammar) -> Self {
        let mut network =
            Self { nodes: vec![Node::End], entries: Vec::new(), shortest: Vec::new() };
        network.entries =
            grammar.rules.iter().map(|rule| network.add(&rule.body, Self::END)).collect();
        network.measure();
        network
    }

    pub(super) fn entry(&self, rule: RuleId) -> NodeId {
        self.entries[rule.index()]
    }

    /// The length of the shortest text from a node to the end of its rule, if that can be reached.
    pub(super) fn shortest(&self, node: NodeId) -> Option<u64> {
        self.shortest[node.index()].map(|(length, _)| length)
    }

    /// Where a shortest text goes from a fork.
    pub(super) fn shortest_way(&self, fork: NodeId) -> NodeId {
        self.shortest[fork.index()].map_or(Self::END, |(_, way)| way)
    }

    pub fn shortest_member(&self) -> Option<u64> {
        self.shortest(self.entries[0])
    }

    fn push(&mut self, node: Node) -> NodeId {
        spend(1);
        self.nodes.push(node);
        NodeId::from(self.nodes.len() - 1)
    }

    /// The node from which the pattern leads to `next`.
    fn add(&mut self, pattern: &Pattern, next: NodeId) -> NodeId {
        let mut edge = |label, place, next| self.push(Node::Edge { label, place, next });
        match *pattern {
            Pattern::Literal(ref text, place) => {
                text.chars().rfold(next, |next, c| edge(Label::Char(c), place, next))
            }
            Pattern::Class(ref chars, place) => edge(Label::Class(chars.clone()), place, next),
            Pattern::Rule(rule, place) => edge(Label::Call(rule), place, next),
            Pattern::Sort(sort, place) => self.add(&sort.definition(place), next),
            Pattern::Sequence(ref items) => {
                items.iter().rfold(next, |next, item| deeper(|| self.add(item, next)))
            }
            Pattern::Choice(ref choices) => {
                let starts = choices.iter().map(|one| deeper(|| self.add(one, next))).collect();
                self.push(Node::Fork(starts))
            }
            Pattern::Repeat(ref item) => {
                let head = self.push(Node::End);
                self.nodes[head.index()] = Node::Fork(vec![next, deeper(|| self.add(item, head))]);
                head
            }
        }
    }

    /// Knuth's generalization of Dijkstra's algorithm, backwards from the end.
    fn measure(&mut self) {
        let mut users = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let used = match *node {
                Node::End => Vec::new(),
                Node::Fork(ref starts) => starts.clone(),
                Node::Edge { label: Label::Call(rule), next, .. } => vec![self.entry(rule), next],
                Node::Edge { next, .. } => vec![next],
            };
            used.into_iter().for_each(|other| users[other.index()].push(NodeId::from(index)));
        }
        self.shortest = vec![None; self.nodes.len()];
        let mut pending = BinaryHeap::from([Reverse((0u64, Self::END, Self::END))]);
        while let Some(Reverse((length, node, way))) = pending.pop() {
            if self.shortest(node).is_some() {
                continue;
            }
            self.shortest[node.index()] = Some((length, way));
            for &user in &users[node.index()] {
                let through = match self[user] {
                    Node::Edge { label: Label::Call(rule), next, .. } => (self.shortest(next))
                        .zip(self.shortest(self.entry(rule)))
                        .map(|(after, inside)| after.saturating_add(inside)),
                    Node::Edge { .. } => Some(length.saturating_add(1)),
                    _ => Some(length),
                };
                pending.extend(through.map(|length| Reverse((length, user, node))));
            }
        }
    }
}
