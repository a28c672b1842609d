//! Makes deterministic the lists that repeat a group of elements.
//!
//! `append` leaves such a loop unrolled, with a first or last turn of its own. The subset
//! construction, followed by the merging of bisimilar rules, rolls it up again. Other lists are left
//! alone: `X ... Y ... X` reads well, and its deterministic automaton does not.

use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::trim::tidy;
use crate::grammar::{Grammar, Rule, RuleId, Shape};

/// The construction can be exponential, so it stops after copying this many alternatives.
const MOST_COPIED: usize = 5_000;

/// Rewrites `(a . <x>) | (a . <y>)` to `(a . <x-or-y>)` in the tails that lead to such a loop.
/// Returns whether there were any.
pub fn determinise_loops(grammar: &mut Grammar, is_element: &[bool]) -> bool {
    let mut pending = leading_to_loops(grammar);
    pending.retain(|&rule| !is_element[rule.index()] && !grammar[rule].is_given());
    let mut unions: FxHashMap<Vec<RuleId>, RuleId> = FxHashMap::default();
    let mut members: FxHashMap<RuleId, Vec<RuleId>> = FxHashMap::default();
    let mut copied = 0;
    while let Some(rule) = pending.pop() {
        let mut by_first: IndexMap<RuleId, Vec<RuleId>, FxBuildHasher> = IndexMap::default();
        for alternative in &grammar[rule].alternatives {
            if let Shape::Pair(first, rest) = alternative.shape {
                by_first.entry(first).or_default().push(rest);
            }
        }
        let mut united = FxHashMap::default();
        for (first, rests) in by_first {
            if rests.len() < 2
                || copied > MOST_COPIED
                || rests.iter().any(|&r| grammar[r].is_given())
            {
                continue;
            }
            let originals =
                |rest: RuleId| members.get(&rest).cloned().unwrap_or_else(|| vec![rest]);
            let mut rests: Vec<_> = rests.into_iter().flat_map(originals).collect();
            rests.sort_unstable();
            rests.dedup();
            let union = *unions.entry(rests).or_insert_with_key(|rests| {
                let parts = rests.iter().flat_map(|&rest| &grammar[rest].alternatives);
                let mut alternatives: Vec<_> = parts.cloned().collect();
                copied += alternatives.len();
                tidy(&mut alternatives);
                let union = grammar.add(Rule { hint: None, alternatives });
                members.insert(union, rests.clone());
                pending.push(union);
                union
            });
            united.insert(first, union);
        }
        let alternatives = &mut grammar.rules[rule.index()].alternatives;
        for alternative in alternatives.iter_mut() {
            if let Shape::Pair(first, rest) = &mut alternative.shape {
                *rest = united.get(first).copied().unwrap_or(*rest);
            }
        }
        tidy(alternatives);
    }
    !unions.is_empty()
}

/// The rules from which following tails leads to a cycle of several rules.
fn leading_to_loops(grammar: &Grammar) -> Vec<RuleId> {
    let mut tails = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = grammar.rules.iter().map(|_| tails.add_node(())).collect();
    for (rule, &node) in grammar.rules.iter().zip(&nodes) {
        for alternative in &rule.alternatives {
            if let Shape::Pair(_, rest) = alternative.shape {
                tails.add_edge(node, nodes[rest.index()], ());
            }
        }
    }
    let mut leads = vec![false; nodes.len()];
    // A component comes after all that it leads to.
    for component in kosaraju_scc(&tails) {
        let is_leading =
            component.len() > 1 || tails.neighbors(component[0]).any(|next| leads[next.index()]);
        component.iter().for_each(|node| leads[node.index()] = is_leading);
    }
    (0..nodes.len()).filter(|&index| leads[index]).map(RuleId::from).collect()
}
