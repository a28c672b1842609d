//! Merging the rules that are alike, such as those of one procedure in several contexts.

use rustc_hash::FxHashMap;

use crate::grammar::Hint;
use crate::support::deeper;
use crate::text::{Grammar, Pattern, RuleId};

/// Uses the first of each set of bisimilar rules for them all, under the best of their names.
///
/// This is partition refinement. A round looks only at the rules that use one whose block has
/// changed, and the largest part of a block keeps its number.
pub fn equal_rules(grammar: &Grammar) -> Grammar {
    let count = grammar.rules.len();
    let mut users = vec![Vec::new(); count];
    for (index, rule) in grammar.rules.iter().enumerate() {
        rule.body.rules().into_iter().for_each(|used| users[used.index()].push(index));
    }
    let (mut blocks, mut sizes) = (vec![0; count], vec![count]);
    let mut stale: Vec<_> = (0..count).collect();
    while !stale.is_empty() {
        let mut keyed: Vec<_> = (stale.drain(..))
            .map(|rule| (blocks[rule], signature(&grammar.rules[rule].body, &blocks), rule))
            .collect();
        keyed.sort_unstable();
        for block in keyed.chunk_by(|a, b| a.0 == b.0) {
            let mut parts: Vec<_> = block.chunk_by(|a, b| a.1 == b.1).collect();
            // The members that were not looked at differ from all of these, and stay.
            if block.len() == sizes[block[0].0] {
                parts.sort_by_key(|part| part.len());
                parts.pop();
            }
            for part in parts {
                sizes[block[0].0] -= part.len();
                for &(.., rule) in part {
                    blocks[rule] = sizes.len();
                    stale.extend(&users[rule]);
                }
                sizes.push(part.len());
            }
        }
        stale.sort_unstable();
        stale.dedup();
    }

    let (mut merged, mut firsts) = (grammar.clone(), FxHashMap::default());
    for (index, rule) in grammar.rules.iter().enumerate() {
        let first = &mut merged.rules[*firsts.entry(blocks[index]).or_insert(index)];
        first.hint = Hint::better(first.hint, rule.hint);
    }
    let mut first =
        |rule: RuleId, place| Pattern::Rule(firsts[&blocks[rule.index()]].into(), place);
    merged.rules.iter_mut().for_each(|rule| rule.body = rule.body.map_rules(&mut first));
    merged
}

/// A pattern with blocks in place of rules, and its alternatives in a fixed order.
fn signature(pattern: &Pattern, blocks: &[usize]) -> Pattern {
    let of = |part: &Pattern| deeper(|| signature(part, blocks));
    match pattern {
        &Pattern::Rule(rule, place) => Pattern::Rule(blocks[rule.index()].into(), place),
        Pattern::Sequence(items) => Pattern::sequence(items.iter().map(of)),
        Pattern::Repeat(item) => of(item).repeated(),
        Pattern::Choice(choices) => {
            let mut choices: Vec<_> = choices.iter().map(of).collect();
            choices.sort_unstable();
            choices.dedup();
            Pattern::choice(choices)
        }
        _ => pattern.clone(),
    }
}
