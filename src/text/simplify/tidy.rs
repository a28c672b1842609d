//! The laws of regular expressions that make a pattern shorter.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use crate::effort::spend;
use crate::support::deeper;
use crate::text::{Chars, Pattern, RuleId, Sort};

/// Alternatives are compared in pairs only if there are at most this many.
const MOST_COMPARED: usize = 64;

pub struct Tidier {
    /// By rule. A rule that is not here counts as named.
    pub is_named: Vec<bool>,
    pub joins_literals: bool,
}

impl Tidier {
    pub fn tidy(&self, pattern: &Pattern) -> Pattern {
        let tidy = |part: &Pattern| deeper(|| self.tidy(part));
        match pattern {
            Pattern::Sequence(items) => self.sequence(Pattern::sequence(items.iter().map(tidy))),
            Pattern::Choice(choices) => self.choice(Pattern::choice(choices.iter().map(tidy))),
            Pattern::Repeat(item) => {
                // (x* | y?)* is (x | y)*.
                let item = tidy(item);
                let once = item.alternatives().iter().filter(|one| !one.is_empty()).map(|one| {
                    if let Pattern::Repeat(inner) = one { (**inner).clone() } else { one.clone() }
                });
                match self.choice(Pattern::choice(once)) {
                    any if is_any_text(&any) => any,
                    item => item.repeated(),
                }
            }
            _ => pattern.clone(),
        }
    }

    pub fn sequence(&self, pattern: Pattern) -> Pattern {
        let mut items: Vec<Pattern> = Vec::new();
        for item in pattern.items() {
            match (items.last_mut(), item) {
                (Some(Pattern::Literal(text, place)), Pattern::Literal(more, other))
                    if self.joins_literals =>
                {
                    spend(text.len() / 64);
                    *place =
                        if more.len() > text.len() { other.or(*place) } else { place.or(*other) };
                    *text = format!("{text}{more}").into();
                }
                (Some(last), _) if let Some(both) = as_one_loop(last, item) => {
                    *last = self.tidy(&both)
                }
                (Some(last), _) if absorbs(last, item) => {}
                (Some(last), _) if absorbs(item, last) => *last = item.clone(),
                _ => items.push(item.clone()),
            }
        }
        Pattern::sequence(items)
    }

    fn choice(&self, pattern: Pattern) -> Pattern {
        let distinct: IndexSet<_, FxBuildHasher> = pattern.alternatives().iter().collect();
        let mut choices = with_one_class(distinct.into_iter().cloned());
        // Equal choices are then equal patterns.
        choices.sort_unstable();
        if choices.len() <= MOST_COMPARED {
            while rolled_up(&mut choices).is_some() {}
            for index in (0..choices.len()).rev() {
                let one = choices.remove(index);
                if !choices.iter().any(|other| includes(other.items(), one.items())) {
                    choices.insert(index, one);
                }
            }
        }
        // The branches of a conditional go on with the same unnamed rule.
        let mut groups = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for (index, one) in choices.iter().enumerate() {
            let key = match one.items().last() {
                Some(&Pattern::Rule(rule, _))
                    if self.is_named.get(rule.index()) == Some(&false) =>
                {
                    Ok(rule)
                }
                _ => Err(index),
            };
            groups.entry(key).or_default().push(one.clone());
        }
        let groups: Vec<_> = groups.values().map(|group| self.factored(group)).collect();
        self.factored(Pattern::choice(groups).alternatives())
    }

    /// A choice, with what all its alternatives begin and end with written once.
    fn factored(&self, choices: &[Pattern]) -> Pattern {
        let [first, _, ..] = choices else { return Pattern::choice(choices.iter().cloned()) };
        let (first, all) = (first.items(), || choices.iter().map(Pattern::items));
        let shortest = all().map(<[_]>::len).min().unwrap_or(0);
        let end = (1..=shortest)
            .take_while(|&back| all().all(|own| own[own.len() - back] == first[first.len() - back]))
            .count();
        let start =
            (0..shortest - end).take_while(|&at| all().all(|own| own[at] == first[at])).count();
        if start + end == 0 {
            return Pattern::choice(choices.iter().cloned());
        }
        let part = |items: &[Pattern]| Pattern::sequence(items.iter().cloned());
        let middle = Pattern::choice(all().map(|own| part(&own[start..own.len() - end])));
        let middle = deeper(|| self.choice(middle));
        self.sequence(part(&first[..start]).then(middle).then(part(&first[first.len() - end..])))
    }
}

fn is_any_text(pattern: &Pattern) -> bool {
    matches!(pattern, Pattern::Sort(Sort::Symbol | Sort::String | Sort::Datum, _))
}

/// Whether `loose` is a repetition that is no different for having `neighbour` beside it.
fn absorbs(loose: &Pattern, neighbour: &Pattern) -> bool {
    let is_optional =
        |one: &Pattern| one.is_empty() || matches!(one, Pattern::Repeat(_)) || is_any_text(one);
    (matches!(loose, Pattern::Repeat(_)) || is_any_text(loose))
        && neighbour.alternatives().iter().any(is_optional)
        && neighbour.alternatives().iter().all(|one| includes(loose.items(), one.items()))
}

/// A quick test that each text of `smaller` is one of `larger`. Unknown text is not taken to
/// include a literal, since the reader wants to see what the generator itself writes.
fn includes(larger: &[Pattern], smaller: &[Pattern]) -> bool {
    use Pattern::{Choice, Class, Repeat};
    spend(1);
    let (first, rest) = match larger {
        _ if larger == smaller => return true,
        [] => return false,
        [first, rest @ ..] => (first, rest),
    };
    let within = |larger: &[Pattern], smaller: &[Pattern]| deeper(|| includes(larger, smaller));
    let covers_first = |pattern: &Pattern| match (pattern, smaller.first()) {
        (_, None) => false,
        (_, Some(one)) if one == pattern => true,
        (Class(all, _), Some(Class(some, _))) => some.without(all).is_empty(),
        (Pattern::Sort(Sort::Char, _), Some(Class(..))) => true,
        (Pattern::Sort(Sort::Number, _), Some(Pattern::Sort(Sort::Integer, _))) => true,
        (_, Some(Class(..) | Pattern::Sort(..))) if is_any_text(pattern) => true,
        (_, Some(one @ Choice(_))) => {
            one.alternatives().iter().all(|one| within(pattern.items(), one.items()))
        }
        (Repeat(_), Some(Repeat(item))) => within(pattern.items(), item.items()),
        _ => false,
    };
    if covers_first(first) && within(rest, &smaller[1..]) {
        return true;
    }
    // Each case takes the first way that fits, so that the test stays linear.
    let after = |one: &Pattern| match one.items() {
        [only] if covers_first(only) => Some(&smaller[1..]),
        items => smaller.strip_prefix(items),
    };
    match first {
        Repeat(item) => {
            match [&**item]
                .into_iter()
                .chain(item.alternatives())
                .filter(|one| !one.is_empty())
                .find_map(after)
            {
                Some(left) => within(larger, left),
                None => within(rest, smaller),
            }
        }
        Choice(choices) => {
            let longest = choices.iter().filter_map(after).min_by_key(|left| left.len());
            longest.is_some_and(|left| within(rest, left))
        }
        _ => is_any_text(first) && within(rest, smaller),
    }
}

/// What a repetition repeats.
fn repeated(pattern: &Pattern) -> Option<Pattern> {
    match *pattern {
        Pattern::Repeat(ref item) => Some((**item).clone()),
        Pattern::Sort(_, place) if is_any_text(pattern) => Some(Pattern::Sort(Sort::Char, place)),
        _ => None,
    }
}

/// Takes one step back from a loop that was unrolled: `p | p x x*` is `p x*`.
fn rolled_up(choices: &mut Vec<Pattern>) -> Option<()> {
    let sequence = |parts: &[&[Pattern]]| Pattern::sequence(parts.concat());
    let rolled = choices.iter().enumerate().find_map(|(index, one)| {
        let items = one.items();
        items.iter().enumerate().find_map(|(at, all)| {
            let (once, before, after) = (repeated(all)?, &items[..at], &items[at + 1..]);
            let shorter = [
                before.strip_suffix(once.items()).map(|before| (before, after)),
                after.strip_prefix(once.items()).map(|after| (before, after)),
            ];
            shorter.into_iter().flatten().find_map(|(before, after)| {
                spend(choices.len());
                let none = sequence(&[before, after]);
                let is_there =
                    none.alternatives().iter().all(|it| choices.contains(it) && it != one);
                is_there.then(|| (index, none, sequence(&[before, &items[at..=at], after])))
            })
        })
    });
    let (index, none, rolled) = rolled?;
    choices[index] = rolled.clone();
    choices.retain(|one| *one == rolled || !none.alternatives().contains(one));
    Some(())
}

/// `(a* b)* a*` and `a* (b a*)*` are `(a | b)*`.
fn as_one_loop(first: &Pattern, second: &Pattern) -> Option<Pattern> {
    let (outer, inner) = (repeated(first)?, repeated(second)?);
    let (a, b) = match (outer.items(), inner.items()) {
        ([all, b @ ..], _) if all == second => (&inner, b),
        (_, [b @ .., all]) if all == first => (&outer, b),
        _ => return None,
    };
    Some(Pattern::choice([a.clone(), Pattern::sequence(b.iter().cloned())]).repeated())
}

/// Joins the alternatives that differ only in a class at their end.
fn with_one_class(choices: impl Iterator<Item = Pattern>) -> Vec<Pattern> {
    let (mut kept, mut classes) = (Vec::new(), IndexMap::<_, (Chars, _), FxBuildHasher>::default());
    for one in choices {
        if let [before @ .., Pattern::Class(chars, place)] = one.items() {
            let (all, _) = classes.entry(before.to_vec()).or_insert((chars.clone(), *place));
            *all = all.union(chars);
        } else {
            kept.push(one);
        }
    }
    let joined = classes.into_iter().map(|(before, (chars, place))| {
        Pattern::sequence(before).then(Pattern::class(chars, place))
    });
    kept.into_iter().chain(joined).collect()
}

/// By Arden's rule, `a ::= x a | y` is `x* y`, and `a ::= a x | y` is `y x*`. A rule that would
/// still use itself is left alone, since it reads better as a list of forms.
pub fn without_loops(rule: RuleId, body: &Pattern) -> Pattern {
    let (before, rest) = split_off(rule, body, true);
    let (after, base) = split_off(rule, &rest, false);
    let solved = Pattern::sequence([before.repeated(), base, after.repeated()]);
    if !solved.rules().contains(&rule) {
        return solved;
    }
    let is_itself = |one: &&Pattern| matches!(one, Pattern::Rule(own, _) if *own == rule);
    Pattern::choice(body.alternatives().iter().filter(|one| !is_itself(one)).cloned())
}

/// The `x` and `y` for which the pattern is `x rule | y`, or else `rule x | y`.
fn split_off(rule: RuleId, pattern: &Pattern, is_at_end: bool) -> (Pattern, Pattern) {
    let split = |part| deeper(|| split_off(rule, part, is_at_end));
    let items = pattern.items();
    match (pattern, if is_at_end { items.split_last() } else { items.split_first() }) {
        (&Pattern::Rule(own, _), _) if own == rule => (Pattern::empty(), Pattern::nothing()),
        (Pattern::Choice(choices), _) => {
            let (beside, others): (Vec<_>, Vec<_>) = choices.iter().map(split).unzip();
            (Pattern::choice(beside), Pattern::choice(others))
        }
        (Pattern::Sequence(_), Some((outer, inner))) => {
            let inner = Pattern::sequence(inner.iter().cloned());
            let join = |part: Pattern| {
                if is_at_end { inner.clone().then(part) } else { part.then(inner.clone()) }
            };
            let (beside, others) = split(outer);
            (join(beside), join(others))
        }
        _ => (Pattern::nothing(), pattern.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Place;

    #[test]
    fn a_tidier_that_knows_no_rule_factors_a_choice_that_ends_in_one() {
        let rule = Pattern::Rule(RuleId(2), Place::NONE);
        let words = ["a", "b"].map(|word| Pattern::Literal(word.repeat(2).into(), Place::NONE));
        let either = Pattern::choice(words.clone().map(|word| word.then(rule.clone())));
        let tidier = Tidier { is_named: Vec::new(), joins_literals: true };
        assert!(tidier.tidy(&either) == Pattern::choice(words).then(rule));
    }
}
