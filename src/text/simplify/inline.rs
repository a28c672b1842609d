//! Writing out the rules that teach nothing by having a name, and loops as repetitions.

use petgraph::graphmap::DiGraphMap;
use petgraph::visit::DfsPostOrder;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::tidy::{Tidier, without_loops};
use crate::grammar::Hint;
use crate::support::deeper;
use crate::text::{Grammar, Pattern, RuleId};

/// A pattern that is written in at most this many columns is shorter than a rule for it.
pub const SHORT: usize = 24;
/// The columns that are counted for the name of a rule, or for a class.
const NAME_WIDTH: usize = 10;
/// A choice that is wider than this is easier to read as a rule.
const WIDEST_GROUP: usize = 160;

/// How far a round goes: it inlines unnamed rules, named ones too, or also joins literals.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Scope {
    Unnamed,
    Named,
    Literals,
}

/// A rule that has been written out is left in place, with no uses.
pub fn inlined(mut grammar: Grammar, scope: Scope) -> Grammar {
    let mut graph = DiGraphMap::<RuleId, (), FxBuildHasher>::new();
    let (mut uses, mut namesakes) = (vec![0usize; grammar.rules.len()], FxHashMap::default());
    graph.add_node(RuleId(0));
    for (index, rule) in grammar.rules.iter().enumerate() {
        *namesakes.entry(rule.hint.map(|hint| hint.name)).or_insert(0) += 1;
        for used in rule.body.rules() {
            uses[used.index()] += 1;
            graph.add_edge(index.into(), used, ());
        }
    }
    let is_named = grammar.rules.iter().map(|rule| rule.hint.is_some()).collect();
    let tidier = Tidier { is_named, joins_literals: scope == Scope::Literals };
    let mut is_inlined = vec![false; uses.len()];
    let (mut order, mut kept) = (DfsPostOrder::new(&graph, RuleId(0)), Vec::new());
    while let Some(id) = order.next(&graph) {
        let body = tidier.tidy(&substituted(&grammar[id].body, &grammar, &is_inlined));
        let own_uses = |body: &Pattern| body.rules().into_iter().filter(|&used| used == id).count();
        let (loops, hint) = (own_uses(&body), grammar[id].hint);
        let body = if loops > 0 { tidier.tidy(&without_loops(id, &body)) } else { body };
        let (count, width) = (uses[id.index()].saturating_sub(loops), width(&body));
        let is_choice = body.alternatives().len() > 1;
        is_inlined[id.index()] = match hint {
            _ if id == RuleId(0) || own_uses(&body) > 0 => false,
            _ if body.is_empty() || matches!(body, Pattern::Rule(..)) => true,
            None => {
                width <= SHORT
                    || count <= 1
                        && (!is_choice || scope == Scope::Unnamed || width <= WIDEST_GROUP)
            }
            Some(_) if scope == Scope::Unnamed => false,
            Some(hint) => {
                let is_literal = matches!(body, Pattern::Literal(..)) && width <= 2 * SHORT;
                let is_one_of_many = namesakes[&Some(hint.name)] > 1;
                width <= SHORT
                    || is_literal
                    || count <= 1 && is_one_of_many && (!is_choice || width <= WIDEST_GROUP)
            }
        };
        if let Pattern::Rule(same, _) = body {
            let other = &mut grammar.rules[same.index()].hint;
            let fallback = hint.filter(|_| id != RuleId(0));
            *other = Hint::better(*other, fallback);
        }
        if is_inlined[id.index()] {
            for used in body.rules() {
                uses[used.index()] = uses[used.index()].saturating_add(count.saturating_sub(1));
            }
        } else {
            kept.push(id);
        }
        grammar.rules[id.index()].body = body;
    }
    for id in kept {
        grammar.rules[id.index()].body =
            tidier.tidy(&substituted(&grammar[id].body, &grammar, &is_inlined));
    }
    grammar
}

/// A rule is inlined only if it does not use itself once those before it are, so this ends.
fn substituted(pattern: &Pattern, grammar: &Grammar, is_inlined: &[bool]) -> Pattern {
    pattern.map_rules(&mut |rule, place| match is_inlined[rule.index()] {
        true => deeper(|| substituted(&grammar[rule].body, grammar, is_inlined)).placed(place),
        false => Pattern::Rule(rule, place),
    })
}

/// About how many columns it takes.
pub fn width(pattern: &Pattern) -> usize {
    let mut width = 0;
    pattern.for_each_leaf(&mut |leaf| {
        width += if let Pattern::Literal(text, _) = leaf { text.len() + 3 } else { NAME_WIDTH }
    });
    width
}
