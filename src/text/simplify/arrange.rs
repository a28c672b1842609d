//! The last touches to a rule: one form to an alternative, in the order of the source.

use super::inline::{SHORT, width};
use super::tidy::Tidier;
use crate::support::deeper;
use crate::text::Pattern;

/// A group that is wider than this does not fit on a line with what is around it.
const WIDE: usize = 70;

pub fn arranged(body: &Pattern) -> Pattern {
    in_order(&Pattern::choice(body.alternatives().iter().map(spread)))
}

/// `a (b | c) d` as `a b d | a c d`, if the group is wide and the rest is short.
fn spread(pattern: &Pattern) -> Pattern {
    let is_wide = |item: &Pattern| {
        item.alternatives().iter().filter(|it| !it.is_empty()).count() > 1 && width(item) > WIDE
    };
    let items = pattern.items();
    let Some(at) =
        items.iter().position(is_wide).filter(|&at| width(pattern) - width(&items[at]) <= SHORT)
    else {
        return pattern.clone();
    };
    let tidier = Tidier { is_named: Vec::new(), joins_literals: true };
    Pattern::choice(items[at].alternatives().iter().map(|one| {
        let whole = Pattern::sequence([&items[..at], one.items(), &items[at + 1..]].concat());
        deeper(|| spread(&tidier.sequence(whole)))
    }))
}

/// Text that the generator does not know comes last in its choice.
fn in_order(pattern: &Pattern) -> Pattern {
    let ordered = |part: &Pattern| deeper(|| in_order(part));
    match pattern {
        Pattern::Sequence(items) => Pattern::sequence(items.iter().map(ordered)),
        Pattern::Repeat(item) => ordered(item).repeated(),
        Pattern::Choice(choices) => {
            let mut choices: Vec<_> = choices.iter().map(ordered).collect();
            choices
                .sort_by_cached_key(|one| (matches!(one, Pattern::Class(..)), one.places().pop()));
            Pattern::choice(choices)
        }
        _ => pattern.clone(),
    }
}
