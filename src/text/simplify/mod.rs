//! From a rule for each activation and set to a few that a person can read. Each step keeps the
//! language, and which characters are marked as input.
//!
//! [`merge`] and [`inline`] take turns, and [`tidy`] shortens each pattern on the way. Then
//! [`arrange`] orders the alternatives, and [`names`] names the rules.

mod arrange;
mod inline;
mod merge;
mod names;
mod tidy;

use super::{Grammar, Network, Pattern, Rule, RuleId};
use inline::Scope;

/// The same language, in few rules that have names of their own.
pub fn present(grammar: &Grammar) -> Grammar {
    let mut grammar = reachable(&productive(grammar));
    // Literals are joined last, since equal pieces are what lets alternatives be factored.
    for scope in [Scope::Unnamed, Scope::Named, Scope::Literals] {
        loop {
            let before = size(&grammar);
            grammar = reachable(&merge::equal_rules(&grammar));
            grammar = reachable(&inline::inlined(grammar, scope));
            if size(&grammar) >= before {
                break;
            }
        }
    }
    // The entry's text is often just that of its own recursion.
    let name = |rule: RuleId| grammar[rule].hint.map(|hint| hint.name);
    if let Pattern::Rule(same, _) = grammar[RuleId(0)].body
        && (name(same).is_none() || name(same) == name(RuleId(0)))
    {
        grammar.rules[0].body = grammar[same].body.clone();
        let mut start =
            |rule, place| Pattern::Rule(if rule == same { RuleId(0) } else { rule }, place);
        grammar.rules.iter_mut().for_each(|rule| rule.body = rule.body.map_rules(&mut start));
    }
    grammar.rules.iter_mut().for_each(|rule| rule.body = arrange::arranged(&rule.body));
    names::named(reachable(&grammar))
}

fn size(grammar: &Grammar) -> (usize, usize) {
    let mut leaves = 0;
    grammar.rules.iter().for_each(|rule| rule.body.for_each_leaf(&mut |_| leaves += 1));
    (grammar.rules.len(), leaves)
}

/// Without the rules that match no text, or only the empty one.
fn productive(grammar: &Grammar) -> Grammar {
    let network = Network::new(grammar);
    let grammar = with_only(
        grammar,
        |rule| network.shortest(network.entry(rule)).is_some(),
        Pattern::nothing(),
    );
    let (mut users, mut pending) = (vec![Vec::new(); grammar.rules.len()], Vec::new());
    for (index, rule) in grammar.rules.iter().enumerate() {
        rule.body.for_each_leaf(&mut |leaf| match leaf {
            Pattern::Rule(used, _) => users[used.index()].push(index),
            _ => pending.push(index),
        });
    }
    let mut has_text = vec![false; users.len()];
    while let Some(rule) = pending.pop() {
        has_text[rule] = true;
        pending.append(&mut users[rule]);
    }
    with_only(&grammar, |rule| has_text[rule.index()], Pattern::empty())
}

fn with_only(grammar: &Grammar, is_kept: impl Fn(RuleId) -> bool, other: Pattern) -> Grammar {
    let mut keep =
        |rule, place| if is_kept(rule) { Pattern::Rule(rule, place) } else { other.clone() };
    let rules =
        grammar.rules.iter().map(|rule| Rule { body: rule.body.map_rules(&mut keep), ..*rule });
    Grammar { rules: rules.collect() }
}

/// The rules that the start leads to, in the order in which they are first mentioned.
fn reachable(grammar: &Grammar) -> Grammar {
    let (mut order, mut rules) = (indexmap::IndexSet::from([RuleId(0)]), Vec::new());
    while let Some(&old) = order.get_index(rules.len()) {
        let mut renumber = |rule, place| Pattern::Rule(order.insert_full(rule).0.into(), place);
        rules.push(Rule { body: grammar[old].body.map_rules(&mut renumber), ..grammar[old] });
    }
    Grammar { rules }
}
