//! Merges rules that have the same alternatives, up to that very merging.
//!
//! Partition refinement by signatures, with Hopcroft's trick: when a class splits, its largest part
//! keeps its number, and only the users of the other parts are looked at again. So a rule moves
//! O(log n) times, and a chain of n rules takes n rounds of constant work. The bad input is a pair
//! of alike rules with many alternatives that are told apart one per round.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::trim::quotient;
use crate::grammar::{Grammar, RuleId, Shape};

/// A rule's alternatives over classes, as a sorted set.
type Signature = SmallVec<[(u8, u32, u32); 2]>;

pub fn merge_bisimilar(grammar: Grammar) -> Grammar {
    let mut users = vec![Vec::new(); grammar.rules.len()];
    for (index, rule) in grammar.rules.iter().enumerate() {
        for part in rule.alternatives.iter().flat_map(|alternative| alternative.shape.rules()) {
            users[part.index()].push(index);
        }
    }
    let mut partition = Partition::by_leaves(&grammar);
    let mut stale: Vec<usize> = (0..grammar.rules.len()).collect();
    while !stale.is_empty() {
        stale.retain(|&rule| partition.members[partition.classes[rule].index()].len() > 1);
        stale.sort_unstable();
        stale.dedup();
        let mut signed: Vec<_> = (stale.drain(..))
            .map(|rule| (partition.classes[rule], partition.signature(&grammar, rule), rule))
            .collect();
        signed.sort_unstable();
        for class in signed.chunk_by(|a, b| a.0 == b.0) {
            let parts = class.chunk_by(|a, b| a.1 == b.1);
            let parts = parts.map(|part| part.iter().map(|signed| signed.2).collect()).collect();
            for moved in partition.split(class[0].0, parts) {
                stale.extend(&users[moved]);
            }
        }
    }
    quotient(grammar, &partition.classes, partition.members.len())
}

struct Partition {
    classes: Vec<RuleId>,
    members: Vec<Vec<usize>>,
    /// Where each rule stands among its class's members.
    positions: Vec<usize>,
}

impl Partition {
    /// Rules start apart if their atoms and sorts differ, or if the user gave them different names.
    fn by_leaves(grammar: &Grammar) -> Self {
        let count = grammar.rules.len();
        let mut numbers: FxHashMap<&Shape, usize> = FxHashMap::default();
        let mut groups: IndexMap<_, Vec<usize>, FxBuildHasher> = IndexMap::default();
        for (index, rule) in grammar.rules.iter().enumerate() {
            let shapes = rule.alternatives.iter().map(|alternative| &alternative.shape);
            let mut leaves = SmallVec::<[usize; 2]>::new();
            for leaf in shapes.filter(|shape| shape.rules().next().is_none()) {
                let fresh = numbers.len();
                leaves.push(*numbers.entry(leaf).or_insert(fresh));
            }
            leaves.sort_unstable();
            let name = rule.hint.filter(|_| grammar.is_users(index.into())).map(|hint| hint.name);
            groups.entry((name, leaves)).or_default().push(index);
        }
        let mut partition = Self {
            classes: vec![RuleId(0); count],
            members: Vec::new(),
            positions: vec![0; count],
        };
        groups.into_values().for_each(|group| partition.place(partition.members.len(), group));
        partition
    }

    fn signature(&self, grammar: &Grammar, rule: usize) -> Signature {
        let class = |rule: RuleId| self.classes[rule.index()].0;
        let mut signature: Signature = (grammar.rules[rule].alternatives.iter())
            .filter_map(|alternative| match alternative.shape {
                Shape::Pair(first, rest) => Some((0, class(first), class(rest))),
                Shape::Vector(items) => Some((1, class(items), 0)),
                Shape::Bytes(items) => Some((2, class(items), 0)),
                Shape::Rule(other) => Some((3, class(other), 0)),
                Shape::Record(items) => Some((4, class(items), 0)),
                Shape::Atom(_) | Shape::Sort(_) | Shape::Stem(_) => None,
            })
            .collect();
        signature.sort_unstable();
        signature.dedup();
        signature
    }

    /// Splits a class into `parts` and whatever they leave. Returns the rules that changed class.
    fn split(&mut self, class: RuleId, mut parts: Vec<Vec<usize>>) -> Vec<usize> {
        let members = &mut self.members[class.index()];
        for &rule in parts.iter().flatten() {
            let position = self.positions[rule];
            members.swap_remove(position);
            if let Some(&filler) = members.get(position) {
                self.positions[filler] = position;
            }
        }
        let largest = (0..parts.len()).max_by_key(|&part| parts[part].len());
        if let Some(largest) = largest.filter(|&part| parts[part].len() > members.len()) {
            let staying = std::mem::replace(&mut parts[largest], std::mem::take(members));
            self.place(class.index(), staying);
        }
        let moved = parts.concat();
        for part in parts.into_iter().filter(|part| !part.is_empty()) {
            self.place(self.members.len(), part);
        }
        moved
    }

    /// Makes `rules` the members of `class`, which may be the next new one.
    fn place(&mut self, class: usize, rules: Vec<usize>) {
        for (position, &rule) in rules.iter().enumerate() {
            self.classes[rule] = class.into();
            self.positions[rule] = position;
        }
        match self.members.get_mut(class) {
            Some(members) => *members = rules,
            None => self.members.push(rules),
        }
    }
}
