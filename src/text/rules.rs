//! The grammar itself: each rule is a regular expression over characters and other rules.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Chars;
use crate::effort::spend;
use crate::grammar::Hint;
use crate::support::{arenas, deeper, id};
use crate::syntax::Span;

id!(RuleId);

/// The first rule is the start.
#[derive(Clone, Debug)]
pub struct Grammar {
    pub rules: Vec<Rule>,
}

arenas!(Grammar { rules[RuleId]: Rule });

#[derive(Clone, Debug)]
pub struct Rule {
    /// What to call it. In a grammar that has been read or presented, each has a name of its own.
    pub hint: Option<Hint>,
    pub body: Pattern,
}

/// A literal is the generator's own text. A class or a sort is text that it does not know, and
/// which may therefore come from its input.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pattern {
    Literal(Arc<str>, Place),
    Class(Chars, Place),
    Sort(Sort, Place),
    Rule(RuleId, Place),
    Sequence(Arc<[Pattern]>),
    Choice(Arc<[Pattern]>),
    /// Any number of times, or none.
    Repeat(Arc<Pattern>),
}

/// The predefined names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    Integer,
    Number,
    Char,
    /// These three are any text. The name says where it comes from.
    Symbol,
    String,
    Datum,
}

/// Where the generator makes a piece of text. Patterns that differ only in this are equal.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Place(pub Span);

impl Place {
    pub const NONE: Self = Self(Span::NONE);

    pub fn or(self, other: Self) -> Self {
        if self.0.is_known() { self } else { other }
    }
}

impl PartialEq for Place {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Ord for Place {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Place {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Place {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl Sort {
    pub const ALL: [Self; 6] =
        [Self::Integer, Self::Number, Self::Char, Self::Symbol, Self::String, Self::Datum];

    pub fn name(self) -> &'static str {
        ["integer", "number", "char", "symbol", "string", "datum"][self as usize]
    }

    /// What it stands for, in classes.
    pub fn definition(self, place: Place) -> Pattern {
        let one_of = |members| Pattern::Class(Chars::of_text(members), place);
        let word = |word: &str| {
            Pattern::sequence(word.chars().map(|c| Pattern::Class(Chars::range(c, c), place)))
        };
        let (minus, digit) = (one_of("-").optional(), one_of("0123456789"));
        let digits = digit.clone().then(digit.clone().repeated());
        let any = Pattern::Class(Chars::all(), place);
        match self {
            Self::Integer => Pattern::choice([
                Pattern::sequence([minus, one_of("123456789"), digit.repeated()]),
                one_of("0"),
            ]),
            Self::Number => {
                let fraction = one_of("./").then(digits.clone()).optional();
                let exponent = [one_of("e"), one_of("+-").optional(), digits.clone()];
                let exponent = Pattern::sequence(exponent).optional();
                let finite = Pattern::sequence([minus, digits, fraction, exponent]);
                Pattern::choice([finite, one_of("+-").then(word("inf.0")), word("+nan.0")])
            }
            Self::Char => any,
            Self::Symbol | Self::String | Self::Datum => any.repeated(),
        }
    }
}

impl Pattern {
    /// It matches no text.
    pub fn nothing() -> Self {
        Self::Choice([].into())
    }

    /// It matches the empty text.
    pub fn empty() -> Self {
        Self::Sequence([].into())
    }

    pub fn is_nothing(&self) -> bool {
        self.alternatives().is_empty()
    }

    pub fn is_empty(&self) -> bool {
        self.items().is_empty()
    }

    pub fn literal(text: &str, place: Place) -> Self {
        if text.is_empty() { Self::empty() } else { Self::Literal(text.into(), place) }
    }

    pub fn class(chars: Chars, place: Place) -> Self {
        match chars {
            _ if chars.is_empty() => Self::nothing(),
            _ if chars == Chars::all() => Self::Sort(Sort::Char, place),
            _ => Self::Class(chars, place),
        }
    }

    pub fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut items = Vec::new();
        for part in parts {
            if part.is_nothing() {
                return part;
            }
            items.extend_from_slice(part.items());
        }
        spend(items.len());
        if items.len() == 1 { items.remove(0) } else { Self::Sequence(items.into()) }
    }

    pub fn choice(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut alternatives = Vec::new();
        parts.into_iter().for_each(|part| alternatives.extend_from_slice(part.alternatives()));
        spend(alternatives.len());
        if alternatives.len() == 1 {
            alternatives.remove(0)
        } else {
            Self::Choice(alternatives.into())
        }
    }

    pub fn then(self, next: Self) -> Self {
        Self::sequence([self, next])
    }

    pub fn optional(self) -> Self {
        Self::choice([Self::empty(), self])
    }

    pub fn repeated(self) -> Self {
        match self {
            _ if self.is_empty() || self.is_nothing() => Self::empty(),
            Self::Repeat(_) => self,
            Self::Sort(Sort::Char, place) => Self::Sort(Sort::String, place),
            _ => Self::Repeat(Arc::new(self)),
        }
    }

    /// The parts of a sequence, or else itself.
    pub fn items(&self) -> &[Self] {
        if let Self::Sequence(items) = self { items } else { std::slice::from_ref(self) }
    }

    /// The parts of a choice, or else itself.
    pub fn alternatives(&self) -> &[Self] {
        if let Self::Choice(choices) = self { choices } else { std::slice::from_ref(self) }
    }

    /// Calls `visit` on each literal, class, sort and rule in it, from left to right.
    pub fn for_each_leaf(&self, visit: &mut dyn FnMut(&Self)) {
        spend(1);
        match self {
            Self::Sequence(parts) | Self::Choice(parts) => {
                deeper(|| parts.iter().for_each(|part| part.for_each_leaf(visit)))
            }
            Self::Repeat(part) => deeper(|| part.for_each_leaf(visit)),
            _ => visit(self),
        }
    }

    pub fn map_leaves(&self, replace: &mut dyn FnMut(&Self) -> Self) -> Self {
        let mut map = |part: &Self| deeper(|| part.map_leaves(replace));
        match self {
            Self::Sequence(parts) => Self::sequence(parts.iter().map(map)),
            Self::Choice(parts) => Self::choice(parts.iter().map(map)),
            Self::Repeat(part) => map(part).repeated(),
            _ => replace(self),
        }
    }

    /// Puts what `replace` gives in place of each use of a rule.
    pub fn map_rules(&self, replace: &mut dyn FnMut(RuleId, Place) -> Self) -> Self {
        self.map_leaves(&mut |leaf| match *leaf {
            Self::Rule(rule, place) => replace(rule, place),
            _ => leaf.clone(),
        })
    }

    /// The rules that it uses, once for each use.
    pub fn rules(&self) -> Vec<RuleId> {
        let mut rules = Vec::new();
        self.for_each_leaf(&mut |leaf| {
            if let Self::Rule(rule, _) = *leaf {
                rules.push(rule);
            }
        });
        rules
    }

    /// The known places of its own text, in order.
    pub fn places(&self) -> Vec<Span> {
        let mut places = Vec::new();
        self.for_each_leaf(&mut |leaf| {
            if let Self::Literal(_, place) | Self::Class(_, place) | Self::Sort(_, place) = leaf {
                places.extend(Some(place.0).filter(|span| span.is_known()));
            }
        });
        places.sort_unstable();
        places.dedup();
        places
    }

    /// Gives this place to the parts that have none.
    pub fn placed(&self, outer: Place) -> Self {
        if !outer.0.is_known() {
            return self.clone();
        }
        self.map_leaves(&mut |leaf| {
            let mut leaf = leaf.clone();
            if let Self::Literal(_, own)
            | Self::Class(_, own)
            | Self::Sort(_, own)
            | Self::Rule(_, own) = &mut leaf
            {
                *own = own.or(outer);
            }
            leaf
        })
    }
}
