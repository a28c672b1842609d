//! Groups the productions of expressions by the kinds of alternative that they have.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::zones::{Zone, Zones, flattened, is_declaration};
use crate::effort;
use crate::grammar::{Notation, Pattern};

/// A production is compared with this many classes at most, the largest.
const MOST_COMPARED: usize = 64;

/// The kind of an alternative: a leaf, or a list with this leaf at its head.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind<'n> {
    Leaf(&'n Pattern),
    List(Option<&'n Pattern>),
}

impl<'n> Kind<'n> {
    pub fn of(notation: &'n Notation, pattern: &'n Pattern) -> Self {
        let Pattern::List(list) = pattern else { return Self::Leaf(pattern) };
        let head = &notation[list.items[0].pattern];
        Self::List(matches!(head, Pattern::Atom(_) | Pattern::Stem(_)).then_some(head))
    }
}

/// Productions that are to be one.
#[derive(Default)]
pub struct Class<'n> {
    pub members: Vec<usize>,
    pub kinds: FxHashSet<Kind<'n>>,
    /// Whether one of them can head a list, so that the class must not gain a name.
    pub is_head: bool,
    has_new_operator: bool,
}

/// Two are merged if they share at least `likeness` of their kinds. The largest come first.
pub fn classes<'n>(notation: &'n Notation, zones: &Zones, likeness: f64) -> Vec<Class<'n>> {
    let single = |index: usize| {
        let patterns: Vec<_> = flattened(notation, index).map(|it| &notation[it.pattern]).collect();
        let declares = patterns.iter().any(|it| notation.keyword(it).is_some_and(is_declaration));
        // The start is a class only if it is an expression elsewhere too.
        let is_mentioned = || {
            let mut items =
                notation.patterns.iter().flat_map(Pattern::sequence).flat_map(|it| &it.items);
            items.any(|item| notation[item.pattern] == Pattern::Production(0.into()))
        };
        let is_expression = zones.of(index) == Zone::Expression && (index > 0 || is_mentioned());
        (is_expression && !declares).then(|| Class {
            members: vec![index],
            kinds: patterns.iter().map(|pattern| Kind::of(notation, pattern)).collect(),
            is_head: zones.all[index].contains(&Zone::Head),
            has_new_operator: patterns.iter().any(|pattern| zones.is_new_operator(pattern)),
        })
    };
    let mut singles: Vec<_> = (0..notation.productions.len()).filter_map(single).collect();
    singles.sort_by_key(|single| Reverse(single.kinds.len()));
    let mut classes: Vec<Class> = Vec::new();
    for single in singles {
        let mut candidates = classes.iter_mut().take(MOST_COMPARED);
        match candidates
            .find(|class| class.may_take(&single) && class.likeness(&single) >= likeness)
        {
            Some(class) => class.take(single),
            None => classes.push(single),
        }
    }
    classes
}

impl Class<'_> {
    fn may_take(&self, other: &Self) -> bool {
        !((self.is_head || other.is_head) && (self.has_new_operator || other.has_new_operator))
    }

    /// The Jaccard index of their kinds.
    fn likeness(&self, other: &Self) -> f64 {
        effort::spend(other.kinds.len());
        let shared = self.kinds.intersection(&other.kinds).count();
        shared as f64 / (self.kinds.len() + other.kinds.len() - shared).max(1) as f64
    }

    fn take(&mut self, other: Self) {
        self.members.extend(other.members);
        self.kinds.extend(other.kinds);
        self.is_head |= other.is_head;
        self.has_new_operator |= other.has_new_operator;
    }
}
