//! Unites the rules that have `<any>` beside the same kind of built form.
//!
//! All of them match everything, so the language stays as it is. A pass that copies some of its
//! input has such a rule for each stage of its work, and its reader wants just one.

use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::positions;
use super::trim::quotient;
use super::vocabulary::is_symbol;
use crate::grammar::{Grammar, RuleId, Shape, Sort};

/// `None` if there are none to unite.
pub fn unite_open_rules(grammar: &Grammar) -> Option<Grammar> {
    let (count, (is_element, _)) = (grammar.rules.len(), positions(grammar));
    let (mut classes, mut owners) = (UnionFind::new(count), FxHashMap::default());
    let mut has_united = false;
    for (index, rule) in grammar.rules.iter().enumerate() {
        let shapes = || rule.alternatives.iter().map(|alternative| &alternative.shape);
        let is_users = grammar.is_users(index.into());
        if is_users || !is_element[index] || !shapes().any(|it| *it == Shape::Sort(Sort::Any)) {
            continue;
        }
        let heads = shapes().filter_map(|shape| match *shape {
            Shape::Pair(first, _) => grammar[first].only_shape(),
            _ => None,
        });
        for keyword in heads.filter(|head| is_symbol(head)) {
            has_united |= classes.union(index, *owners.entry(keyword).or_insert(index));
        }
    }
    let classes: Vec<_> = classes.into_labeling().into_iter().map(RuleId::from).collect();
    has_united.then(|| quotient(grammar.clone(), &classes, count))
}
