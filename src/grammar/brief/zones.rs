//! Where each production stands, which decides what it may be merged with.
//!
//! Merging only expressions keeps data out of code. Watching what stands at the head of a list
//! keeps a variable from becoming an operator.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::effort;
use crate::grammar::{Choice, Notation, Pattern, PatternId, Sort};
use crate::support::is_among;
use crate::syntax::Atom;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Zone {
    Expression,
    /// The first element of a list.
    Head,
    /// A binding or a clause: no expression, but made of them.
    Part,
    /// A list of those.
    Parts,
    /// What follows a dot.
    Rest,
    /// Data, parameters and declarations, which are left as they are.
    Fixed,
}

pub struct Zones<'n> {
    notation: &'n Notation,
    /// Of each production.
    pub all: Vec<Vec<Zone>>,
    /// The names that can head a list.
    operators: FxHashSet<&'n Pattern>,
}

impl<'n> Zones<'n> {
    pub fn new(notation: &'n Notation) -> Self {
        let all = vec![Vec::new(); notation.productions.len()];
        let mut zones = Self { notation, all, operators: FxHashSet::default() };
        let choices = |index: usize, zone| {
            notation.productions[index].choices.iter().map(move |choice| (choice.pattern, zone))
        };
        zones.all[0].push(Zone::Expression);
        let mut pending: Vec<_> = choices(0, Zone::Expression).collect();
        while let Some((id, zone)) = pending.pop() {
            match &notation[id] {
                Pattern::Production(inner) if !zones.all[inner.index()].contains(&zone) => {
                    zones.all[inner.index()].push(zone);
                    pending.extend(choices(inner.index(), zone));
                }
                name if zone == Zone::Head && is_name(name) => _ = zones.operators.insert(name),
                pattern => pending.extend(zones.parts(pattern, zone)),
            }
        }
        zones
    }

    /// The elements of a pattern that stands in `zone`, and then its tail, each with its own zone.
    pub fn parts(&self, pattern: &Pattern, zone: Zone) -> Vec<(PatternId, Zone)> {
        let Some(list) = pattern.sequence() else { return Vec::new() };
        let notation = self.notation;
        let may_quote = |head: PatternId| match notation[head] {
            Pattern::Production(rule) => flattened(notation, rule.index())
                .any(|choice| notation.symbol(choice.pattern).is_some_and(is_quoting)),
            _ => notation.symbol(head).is_some_and(is_quoting),
        };
        let heads = 1 + list.items.iter().take_while(|item| item.is_repeated).count();
        let keyword = notation.keyword(pattern).unwrap_or_default();
        let is_fixed = zone == Zone::Fixed
            || !matches!(pattern, Pattern::List(_))
            || is_declaration(keyword) && keyword != "define"
            || list.items.iter().take(heads).any(|head| may_quote(head.pattern));
        let is_named = list.items.get(1).is_some_and(|item| is_name(&notation[item.pattern]));
        let inner = |index: usize| match (keyword, index) {
            _ if is_fixed => Zone::Fixed,
            _ if zone == Zone::Parts => Zone::Part,
            _ if index < heads && zone != Zone::Rest => Zone::Head,
            ("lambda" | "define" | "set!", 1) => Zone::Fixed,
            ("let" | "let*" | "letrec" | "letrec*" | "do", 1) => Zone::Parts,
            ("let", 2) if is_named => Zone::Parts,
            ("cond", _) | ("case", 2..) => Zone::Part,
            _ => Zone::Expression,
        };
        // After nothing but repetitions, the tail may be the whole list.
        let is_plain = !is_fixed && zone != Zone::Parts && heads <= list.items.len();
        let tail = list.tail.map(|tail| (tail, if is_plain { Zone::Rest } else { Zone::Fixed }));
        let items = list.items.iter().enumerate().map(|(index, item)| (item.pattern, inner(index)));
        items.chain(tail).collect()
    }

    /// The zone in which a production's choices may be rewritten.
    pub fn of(&self, production: usize) -> Zone {
        match self.all[production][..] {
            [Zone::Expression | Zone::Head, Zone::Expression | Zone::Head] => Zone::Expression,
            [only] => only,
            _ => Zone::Fixed,
        }
    }

    /// Whether this would be a new operator, if it came to head a list.
    pub fn is_new_operator(&self, pattern: &Pattern) -> bool {
        is_name(pattern) && !self.operators.contains(pattern)
    }
}

/// A production's choices, with those of the productions that are choices of it.
pub fn flattened(notation: &Notation, production: usize) -> impl Iterator<Item = &Choice> {
    let (mut rules, mut choices) =
        (IndexSet::<_, FxBuildHasher>::from_iter([production]), Vec::new());
    let mut next = 0;
    while let Some(&rule) = rules.get_index(next) {
        next += 1;
        effort::spend(notation.productions[rule].choices.len());
        for choice in &notation.productions[rule].choices {
            match notation[choice.pattern] {
                Pattern::Production(inner) => _ = rules.insert(inner.index()),
                _ => choices.push(choice),
            }
        }
    }
    choices.into_iter()
}

fn is_name(pattern: &Pattern) -> bool {
    matches!(
        pattern,
        Pattern::Atom(Atom::Symbol(_)) | Pattern::Stem(_) | Pattern::Sort(Sort::Symbol | Sort::Any)
    )
}

pub fn is_quoting(keyword: &str) -> bool {
    is_among(keyword, "quote quasiquote")
}

pub fn is_declaration(keyword: &str) -> bool {
    keyword.starts_with("define") || is_among(keyword, "import use-modules require load loadt")
}
