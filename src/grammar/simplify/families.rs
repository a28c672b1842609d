//! Writes once the forms of a rule that differ in a single operand.
//!
//! A wrapper that is analysed for each form of its input gives `(wrap X)` for each `X`, where its
//! author would write `(wrap <expression>)`.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::add_union;
use crate::grammar::{Grammar, Rule, RuleId, Shape, unite};
use crate::syntax::Atom;

/// Fewer forms than this read better as they are than with a rule for the operand.
const SMALLEST_FAMILY: usize = 4;
/// Only this many elements of a form are looked at.
const LONGEST_FORM: usize = 6;

/// Rewrites `(f a x) | (f b x) | ...` to `(f <a-or-b> x)`. Returns whether there were any such.
pub fn unite_families(grammar: &mut Grammar) -> bool {
    let count = grammar.rules.len();
    for rule in (0..count).map(RuleId::from) {
        if grammar[rule].alternatives.len() >= SMALLEST_FAMILY && !grammar.is_users(rule) {
            (1..LONGEST_FORM).for_each(|position| unite_at(grammar, rule, position));
        }
    }
    grammar.rules.len() > count
}

fn unite_at(grammar: &mut Grammar, rule: RuleId, position: usize) {
    let mut families = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for (index, alternative) in grammar[rule].alternatives.iter().enumerate() {
        if let Some((before, operand, after)) = around(grammar, &alternative.shape, position)
            // A message reads best in the call that it belongs to.
            && !matches!(grammar[operand].only_shape(), Some(Shape::Atom(Atom::String(_))))
        {
            families.entry((before, after)).or_default().push((index, operand));
        }
    }
    families.retain(|_, members| members.len() >= SMALLEST_FAMILY);
    let mut stays = vec![true; grammar[rule].alternatives.len()];
    for ((before, after), members) in families {
        let operands: Vec<_> = members.iter().map(|&(_, operand)| operand).collect();
        let mut shape = Shape::Pair(add_union(grammar, &operands), after);
        for &element in before.iter().rev() {
            shape = Shape::Pair(element, grammar.add(Rule::of(&[shape])));
        }
        let (alternatives, first) = (&mut grammar.rules[rule.index()].alternatives, members[0].0);
        alternatives[first].shape = shape;
        for &(index, _) in &members[1..] {
            let places = std::mem::take(&mut alternatives[index].places);
            unite(&mut alternatives[first].places, &places);
            stays[index] = false;
        }
    }
    let mut stays = stays.into_iter();
    grammar.rules[rule.index()].alternatives.retain(|_| stays.next() == Some(true));
}

/// The elements of a form before a position, the one there, and the rest.
fn around<'g>(
    grammar: &'g Grammar,
    mut shape: &'g Shape,
    position: usize,
) -> Option<(Vec<RuleId>, RuleId, RuleId)> {
    let mut before = Vec::new();
    loop {
        let &Shape::Pair(first, rest) = shape else { return None };
        if before.len() == position {
            return Some((before, first, rest));
        }
        before.push(first);
        shape = grammar[rest].only_shape()?;
    }
}
