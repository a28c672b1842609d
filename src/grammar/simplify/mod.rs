//! Makes a grammar small without changing its language.
//!
//! | File | Job |
//! |---|---|
//! | `trim`, `bisimulation` | Drop what is useless; merge rules that are alike |
//! | `subsumption`, `vocabulary` | Drop an alternative that another includes, unless that hides a word |
//! | `open_rules`, `families` | Unite rules that have `<any>`; unite forms that differ in one operand |
//! | `loops` | Rolls up a list that repeats a group of elements |

mod bisimulation;
mod families;
mod loops;
mod open_rules;
mod subsumption;
mod trim;
mod vocabulary;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Alternative, Grammar, Rule, RuleId, Shape, unite};
use bisimulation::merge_bisimilar;
use families::unite_families;
use loops::determinise_loops;
use open_rules::unite_open_rules;
pub use subsumption::Simulation;
use subsumption::drop_subsumed;
use trim::tidy;
pub use trim::trim;
use vocabulary::{Leaves, Words};

/// Each round can expose work for the next, but real grammars settle in three or four.
const MOST_ROUNDS: usize = 8;
/// The steps that the search for subsumed alternatives may take in any grammar, however small.
const SUBSUMPTION_EFFORT: usize = 1_000_000;

/// An equivalent grammar with no useless, duplicate or subsumed parts, bar those that show a word.
///
/// Merged alternatives unite their places, and merged rules keep the best hint.
pub fn simplify(grammar: &Grammar) -> Grammar {
    let mut grammar = minimize(grammar);
    if let Some(united) = unite_open_rules(&grammar) {
        grammar = minimize(&united);
    }
    let simplest = simplify_showing(grammar.clone(), &Leaves::default());
    let lost = &Words::of(&grammar).all - &Words::of(&simplest).all;
    if lost.is_empty() { simplest } else { simplify_showing(grammar, &lost) }
}

fn simplify_showing(grammar: Grammar, shown: &Leaves) -> Grammar {
    let mut reserve = SUBSUMPTION_EFFORT;
    let mut grammar = settle(grammar, shown, &mut reserve);
    if unite_families(&mut grammar) {
        grammar = settle(minimize(&grammar), shown, &mut reserve);
    }
    let (is_element, _) = positions(&grammar);
    if determinise_loops(&mut grammar, &is_element) {
        grammar = settle(minimize(&grammar), shown, &mut reserve);
    }
    grammar
}

/// Drops what is useless and merges rules that are alike, but keeps every alternative's own form.
pub fn minimize(grammar: &Grammar) -> Grammar {
    merge_bisimilar(trim(grammar))
}

/// `grammar` is minimized.
fn settle(mut grammar: Grammar, shown: &Leaves, reserve: &mut usize) -> Grammar {
    for round in 0..MOST_ROUNDS {
        // The last rounds are kept for lists, which a grammar cannot be read without.
        let may_drop = round < MOST_ROUNDS - 2 && (round == 0 || *reserve > 0);
        let has_dropped = may_drop && drop_subsumed(&mut grammar, shown, reserve);
        if !has_dropped && !unite_elements(&mut grammar) {
            break;
        }
        grammar = minimize(&grammar);
    }
    grammar
}

/// Which rules stand as elements, and which as tails. A rule can do both.
fn positions(grammar: &Grammar) -> (Vec<bool>, Vec<bool>) {
    let count = grammar.rules.len();
    let (mut is_element, mut is_tail) = (vec![false; count], vec![false; count]);
    is_element[grammar.start.index()] = true;
    for alternative in grammar.rules.iter().flat_map(|rule| &rule.alternatives) {
        match alternative.shape {
            Shape::Pair(first, rest) => {
                is_element[first.index()] = true;
                is_tail[rest.index()] = true;
            }
            Shape::Vector(items) | Shape::Bytes(items) => is_tail[items.index()] = true,
            Shape::Record(items) => is_element[items.index()] = true,
            _ => {}
        }
    }
    (is_element, is_tail)
}

/// Rewrites `(a . <rest>) | (b . <rest>)` to `(<a-or-b> . <rest>)` in rules that continue a list,
/// which is what lets a list of several kinds of element be written with `...`.
fn unite_elements(grammar: &mut Grammar) -> bool {
    let (is_element, is_tail) = positions(grammar);
    let mut unions: FxHashMap<Vec<RuleId>, RuleId> = FxHashMap::default();
    for index in (0..is_tail.len()).filter(|&index| is_tail[index]) {
        if grammar.rules[index].alternatives.len() < 2 {
            continue;
        }
        let mut by_rest: IndexMap<RuleId, Vec<RuleId>, FxBuildHasher> = IndexMap::default();
        for alternative in &grammar.rules[index].alternatives {
            if let Shape::Pair(first, rest) = alternative.shape {
                by_rest.entry(rest).or_default().push(first);
            }
        }
        // In a rule that is also an element, `(+ a b) | (< a b)` are forms in their own right.
        by_rest.retain(|&rest, firsts| {
            firsts.len() > 1 && (!is_element[index] || grammar[rest].alternatives.len() > 1)
        });
        let mut united = FxHashMap::default();
        for (rest, mut firsts) in by_rest {
            firsts.sort_unstable();
            let union =
                unions.entry(firsts).or_insert_with_key(|firsts| add_union(grammar, firsts));
            united.insert(rest, *union);
        }
        for alternative in &mut grammar.rules[index].alternatives {
            if let Shape::Pair(first, rest) = &mut alternative.shape {
                *first = united.get(rest).copied().unwrap_or(*first);
            }
        }
        tidy(&mut grammar.rules[index].alternatives);
    }
    !unions.is_empty()
}

fn add_union(grammar: &mut Grammar, members: &[RuleId]) -> RuleId {
    let alternatives = members.iter().map(|&member| {
        let mut places = Vec::new();
        for alternative in &grammar[member].alternatives {
            unite(&mut places, &alternative.places);
        }
        Alternative { shape: Shape::Rule(member), places }
    });
    let rule = Rule { hint: None, alternatives: alternatives.collect() };
    grammar.add(rule)
}
