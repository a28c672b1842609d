//! Removes what matches nothing or is never reached, and opens rules that only name other rules.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::FxHashMap;

use crate::grammar::{Alternative, Grammar, Hint, Rule, RuleId, Shape, Sort};
use crate::syntax::Atom;

/// Opening a rule this small is not charged to the budget.
const FREELY_OPENED: usize = 5;

/// An equivalent grammar in which every rule is reachable and (the start aside) matches something,
/// and no rule leads back to itself through [`Shape::Rule`] alone. Linear.
pub fn trim(grammar: &Grammar) -> Grammar {
    let productive = productive(grammar);
    let grammar = reachable(grammar, |shape| shape.rules().all(|rule| productive[rule.index()]));
    let mut alternatives = grammar.rules.iter().flat_map(|rule| &rule.alternatives);
    if alternatives.any(is_unit) {
        reachable(&open_units(break_unit_cycles(grammar)), |_| true)
    } else {
        grammar
    }
}

fn is_unit(alternative: &Alternative) -> bool {
    matches!(alternative.shape, Shape::Rule(_))
}

/// Merges equal alternatives, and `#t | #f` into `<boolean>`.
pub fn tidy(alternatives: &mut Vec<Alternative>) {
    if alternatives.len() < 2 {
        return;
    }
    let is =
        |alternative: &Alternative, value| alternative.shape == Shape::Atom(Atom::Boolean(value));
    let both = [true, false].iter().all(|&value| alternatives.iter().any(|a| is(a, value)));
    let mut positions: FxHashMap<Shape, usize> = FxHashMap::default();
    for mut alternative in std::mem::take(alternatives) {
        if both && (is(&alternative, true) || is(&alternative, false)) {
            alternative.shape = Shape::Sort(Sort::Boolean);
        }
        let position = *positions.entry(alternative.shape.clone()).or_insert(alternatives.len());
        match alternatives.get_mut(position) {
            Some(earlier) => earlier.places.extend(alternative.places),
            None => alternatives.push(alternative),
        }
    }
    for Alternative { places, .. } in alternatives {
        places.sort();
        places.dedup();
    }
}

/// The grammar with one rule for each class, where `classes` numbers them below `count`.
pub fn quotient(grammar: Grammar, classes: &[RuleId], count: usize) -> Grammar {
    let mut rules = vec![Rule::default(); count];
    for (rule, &class) in grammar.rules.into_iter().zip(classes) {
        let merged = &mut rules[class.index()];
        merged.hint = Hint::better(merged.hint, rule.hint);
        for Alternative { shape, places } in rule.alternatives {
            let shape = shape.map(|rule| classes[rule.index()]);
            if shape != Shape::Rule(class) {
                merged.alternatives.push(Alternative { shape, places });
            }
        }
    }
    rules.iter_mut().for_each(|rule| tidy(&mut rule.alternatives));
    Grammar { start: classes[grammar.start.index()], rules }
}

/// Which rules match some finite datum.
fn productive(grammar: &Grammar) -> Vec<bool> {
    // Each alternative's rule, and how many of its parts are not yet known to be productive.
    let mut waiting: Vec<(usize, usize)> = Vec::new();
    let mut users = vec![Vec::new(); grammar.rules.len()];
    let mut found = Vec::new();
    for (index, rule) in grammar.rules.iter().enumerate() {
        for alternative in &rule.alternatives {
            alternative.shape.rules().for_each(|part| users[part.index()].push(waiting.len()));
            match alternative.shape.rules().count() {
                0 => found.push(index),
                parts => waiting.push((index, parts)),
            }
        }
    }
    let mut productive = vec![false; grammar.rules.len()];
    while let Some(index) = found.pop() {
        if !std::mem::replace(&mut productive[index], true) {
            for &user in &users[index] {
                waiting[user].1 -= 1;
                if waiting[user].1 == 0 {
                    found.push(waiting[user].0);
                }
            }
        }
    }
    productive
}

/// The rules that the start reaches through the shapes to `keep`, numbered breadth first.
fn reachable(grammar: &Grammar, keep: impl Fn(&Shape) -> bool) -> Grammar {
    let mut numbers = vec![None; grammar.rules.len()];
    numbers[grammar.start.index()] = Some(RuleId(0));
    let mut order = vec![grammar.start];
    let mut rules = Vec::new();
    while let Some(&next) = order.get(rules.len()) {
        let mut alternatives = Vec::with_capacity(grammar[next].alternatives.len());
        for alternative in grammar[next].alternatives.iter().filter(|a| keep(&a.shape)) {
            let shape = alternative.shape.map(|rule| {
                *numbers[rule.index()].get_or_insert_with(|| {
                    order.push(rule);
                    RuleId::from(order.len() - 1)
                })
            });
            let mut places = alternative.places.clone();
            places.sort_unstable();
            alternatives.push(Alternative { shape, places });
        }
        tidy(&mut alternatives);
        rules.push(Rule { hint: grammar[next].hint, alternatives });
    }
    Grammar { start: RuleId(0), rules }
}

/// Merges each cycle of unit alternatives into one rule. In the result, a unit alternative names
/// an earlier rule.
fn break_unit_cycles(grammar: Grammar) -> Grammar {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<_> = grammar.rules.iter().map(|_| graph.add_node(())).collect();
    for (rule, &node) in grammar.rules.iter().zip(&nodes) {
        for alternative in &rule.alternatives {
            if let Shape::Rule(other) = alternative.shape {
                graph.add_edge(node, nodes[other.index()], ());
            }
        }
    }
    let components = kosaraju_scc(&graph);
    let mut classes = vec![RuleId(0); nodes.len()];
    for (class, component) in components.iter().enumerate() {
        component.iter().for_each(|node| classes[node.index()] = class.into());
    }
    quotient(grammar, &classes, components.len())
}

/// Replaces each unit alternative by the alternatives of the rule that it names, unless the user
/// named that rule. A long chain of them would grow quadratically, so the copying has a budget.
fn open_units(mut grammar: Grammar) -> Grammar {
    let mut budget = 20_000 + grammar.size() / 2;
    let mut affords = |rule: &Rule| {
        let count = rule.alternatives.len();
        let is_free = count <= FREELY_OPENED && !rule.alternatives.iter().any(is_unit);
        is_free || budget.checked_sub(count).map(|left| budget = left).is_some()
    };
    for index in 0..grammar.rules.len() {
        if !grammar.rules[index].alternatives.iter().any(is_unit) {
            continue;
        }
        let mut opened = Vec::new();
        let is_alias = grammar.rules[index].alternatives.len() == 1;
        for alternative in std::mem::take(&mut grammar.rules[index].alternatives) {
            match alternative.shape {
                Shape::Rule(other) if !grammar[other].is_given() && affords(&grammar[other]) => {
                    opened.extend(grammar[other].alternatives.iter().cloned().map(|mut inner| {
                        if inner.places.is_empty() {
                            inner.places.clone_from(&alternative.places);
                        }
                        inner
                    }));
                    if is_alias {
                        grammar.rules[index].hint =
                            Hint::better(grammar.rules[index].hint, grammar[other].hint);
                    }
                }
                _ => opened.push(alternative),
            }
        }
        tidy(&mut opened);
        grammar.rules[index].alternatives = opened;
    }
    grammar
}
