//! The grammar itself: rules over pairs, vectors and atoms.
//!
//! A list is a chain of pairs here. The notation's `(a <b> ...)` is a way to write such chains.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::effort;
use crate::support::{arenas, deeper, id};
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

id!(RuleId);

#[derive(Clone, Debug)]
pub struct Grammar {
    pub start: RuleId,
    pub rules: Vec<Rule>,
}

/// A nonterminal. With no alternatives it matches nothing.
#[derive(Clone, Debug, Default)]
pub struct Rule {
    /// What to call it, if it is printed as a rule. Hints need not be unique.
    pub hint: Option<Hint>,
    pub alternatives: Vec<Alternative>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hint {
    pub role: Role,
    pub name: Symbol,
}

/// Where a rule's name comes from. An earlier role is a better name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The rule has this name in a `.bnf` file, or is the result of the entry of this name.
    Given,
    /// It is copied from input.
    Input,
    /// It is a declaration, which every member has word for word.
    Declaration,
    /// It defines the residual procedures that have this stem.
    Defined,
    /// It is the result of this recursive procedure.
    Recursive,
    /// It is the result of this procedure.
    Result,
    /// It is what this parameter holds.
    Variable,
    /// This procedure builds most of its alternatives.
    Builder,
}

#[derive(Clone, Debug)]
pub struct Alternative {
    pub shape: Shape,
    /// The places in the user's source that build it, in order.
    pub places: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Itself. Never bytes, a procedure or an opaque value.
    Atom(Atom),
    Sort(Sort),
    /// `ID-stem`. With the empty stem it is `<generated>`, which allows any stem.
    Stem(Symbol),
    Pair(RuleId, RuleId),
    /// A vector whose elements, as a list, match the rule.
    Vector(RuleId),
    /// A bytevector, likewise.
    Bytes(RuleId),
    /// A record, as the list of its type's name and its fields.
    Record(RuleId),
    /// Whatever another rule matches.
    Rule(RuleId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sort {
    Any,
    Symbol,
    Number,
    /// Exact integers.
    Integer,
    String,
    Char,
    Boolean,
    Procedure,
    Opaque,
}

/// Whether `text` can follow the stem of a generated name: digits, which `-`, `_` or `.` may
/// precede or separate.
pub fn is_name_suffix(text: &str) -> bool {
    text.ends_with(|c: char| c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_digit() || is_name_separator(c))
}

pub fn is_name_separator(c: char) -> bool {
    matches!(c, '-' | '_' | '.')
}

/// Whether [`Shape::Stem`] matches the symbol `name`.
pub fn has_stem(name: &str, stem: &str) -> bool {
    match stem {
        "" => name.ends_with(|c: char| c.is_ascii_digit()),
        _ => name.strip_prefix(stem).is_some_and(is_name_suffix),
    }
}

/// How the notation writes [`Shape::Stem`].
pub fn stem_text(stem: Symbol) -> String {
    if stem.as_str().is_empty() { "<generated>".into() } else { format!("ID-{stem}") }
}

/// A name that [`Shape::Stem`] matches.
pub fn numbered_name(stem: Symbol, number: u8) -> Symbol {
    let stem = if stem.as_str().is_empty() { "g" } else { stem.as_str() };
    Symbol::new(&format!("{stem}-{number}"))
}

/// Adds `more` to `places`, which stay in order and without repeats.
pub fn unite(places: &mut Vec<Span>, more: &[Span]) {
    for place in more {
        if let Err(index) = places.binary_search(place) {
            places.insert(index, *place);
        }
    }
}

impl Grammar {
    /// The grammar of one datum. What a cycle leads back to is left opaque.
    pub fn of_datum(datum: &Datum) -> Self {
        let mut grammar = Self { start: RuleId(0), rules: Vec::new() };
        grammar.start = grammar.add_datum(datum);
        grammar
    }

    fn add_datum(&mut self, datum: &Datum) -> RuleId {
        let mut parts: Vec<_> =
            datum.children().iter().map(|part| deeper(|| self.add_datum(part))).collect();
        let leaf = match &datum.kind {
            Kind::Atom(Atom::Procedure(_)) => Shape::Sort(Sort::Procedure),
            Kind::Atom(Atom::Opaque(_) | Atom::Bytes(_)) | Kind::Reference(_) => {
                Shape::Sort(Sort::Opaque)
            }
            Kind::Atom(atom) => Shape::Atom(atom.clone()),
            _ => Shape::Atom(Atom::Null),
        };
        let tail =
            if let Kind::Dotted(_) | Kind::Labelled(..) = datum.kind { parts.pop() } else { None };
        let tail = tail.unwrap_or_else(|| self.add(Rule::of(&[leaf])));
        let list = parts
            .into_iter()
            .rfold(tail, |rest, first| self.add(Rule::of(&[Shape::Pair(first, rest)])));
        match datum.kind {
            Kind::Vector(_) => self.add(Rule::of(&[Shape::Vector(list)])),
            Kind::Record(_) => self.add(Rule::of(&[Shape::Record(list)])),
            _ => list,
        }
    }

    pub fn add(&mut self, rule: Rule) -> RuleId {
        self.rules.push(rule);
        RuleId::from(self.rules.len() - 1)
    }

    /// The alternatives of a rule, with those of the rules that are alternatives of it.
    pub fn alternatives(&self, rule: RuleId) -> Vec<&Alternative> {
        let (mut rules, mut next) = (IndexSet::<_, FxBuildHasher>::from_iter([rule]), 0);
        let mut alternatives = Vec::new();
        while let Some(&rule) = rules.get_index(next) {
            next += 1;
            effort::spend(1 + self[rule].alternatives.len());
            for alternative in &self[rule].alternatives {
                match alternative.shape {
                    Shape::Rule(other) => _ = rules.insert(other),
                    _ => alternatives.push(alternative),
                }
            }
        }
        alternatives
    }

    pub fn shapes(&self, rule: RuleId) -> Vec<&Shape> {
        self.alternatives(rule).into_iter().map(|alternative| &alternative.shape).collect()
    }

    /// Whether the user wrote and named this rule. The start is named whoever wrote it.
    pub fn is_users(&self, rule: RuleId) -> bool {
        rule != self.start && self[rule].is_given()
    }

    /// The number of rules and alternatives.
    pub fn size(&self) -> usize {
        self.rules.iter().map(|rule| 1 + rule.alternatives.len()).sum()
    }
}

arenas!(Grammar { rules[RuleId]: Rule });

impl Rule {
    /// A rule with no hint and no places.
    pub fn of(shapes: &[Shape]) -> Self {
        let placeless = |shape: &Shape| Alternative { shape: shape.clone(), places: Vec::new() };
        Self { hint: None, alternatives: shapes.iter().map(placeless).collect() }
    }

    /// Whether the user chose this rule's name.
    pub fn is_given(&self) -> bool {
        self.hint.is_some_and(|hint| hint.role == Role::Given)
    }

    /// The shape of the only alternative.
    pub fn only_shape(&self) -> Option<&Shape> {
        match &self.alternatives[..] {
            [only] => Some(&only.shape),
            _ => None,
        }
    }
}

impl Hint {
    /// The hint with the earlier role; on a tie, the first.
    pub fn better(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        first.into_iter().chain(second).min_by_key(|hint| hint.role)
    }
}

impl Shape {
    /// `<generated>`: any symbol that ends in a digit.
    pub fn generated() -> Self {
        Self::Stem(Symbol::new(""))
    }

    /// The rules that this refers to.
    pub fn rules(&self) -> impl Iterator<Item = RuleId> + use<> {
        let rules = match *self {
            Self::Atom(_) | Self::Sort(_) | Self::Stem(_) => [None, None],
            Self::Pair(first, rest) => [Some(first), Some(rest)],
            Self::Vector(rule) | Self::Bytes(rule) | Self::Record(rule) | Self::Rule(rule) => {
                [Some(rule), None]
            }
        };
        rules.into_iter().flatten()
    }

    /// The same shape over other rules.
    pub fn map(&self, mut rename: impl FnMut(RuleId) -> RuleId) -> Self {
        match *self {
            Self::Atom(_) | Self::Sort(_) | Self::Stem(_) => self.clone(),
            Self::Pair(first, rest) => Self::Pair(rename(first), rename(rest)),
            Self::Vector(items) => Self::Vector(rename(items)),
            Self::Bytes(items) => Self::Bytes(rename(items)),
            Self::Record(items) => Self::Record(rename(items)),
            Self::Rule(rule) => Self::Rule(rename(rule)),
        }
    }

    /// Whether all that `other` matches is matched by this, as far as their own sorts tell: the
    /// rules that they refer to are not consulted.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sort(Sort::Any), _)
            | (Self::Sort(Sort::Number), Self::Sort(Sort::Integer))
            | (Self::Sort(Sort::Opaque), Self::Record(_))
            | (Self::Sort(Sort::Symbol), Self::Stem(_)) => true,
            (Self::Sort(sort), Self::Atom(atom)) => sort.contains(atom),
            (Self::Stem(stem), Self::Atom(Atom::Symbol(name))) => {
                has_stem(name.as_str(), stem.as_str())
            }
            (Self::Stem(short), Self::Stem(long)) => {
                let more = long.as_str().strip_prefix(short.as_str());
                short.as_str().is_empty()
                    || more.is_some_and(|more| more.chars().all(is_suffix_char))
            }
            _ => self == other,
        }
    }
}

impl Sort {
    pub fn contains(self, atom: &Atom) -> bool {
        match (self, atom) {
            (Self::Integer, Atom::Number(number)) => number.is_exact_integer(),
            (Self::Any, _)
            | (Self::Symbol, Atom::Symbol(_))
            | (Self::Number, Atom::Number(_))
            | (Self::String, Atom::String(_))
            | (Self::Char, Atom::Char(_))
            | (Self::Boolean, Atom::Boolean(_))
            | (Self::Procedure, Atom::Procedure(_))
            | (Self::Opaque, Atom::Opaque(_)) => true,
            _ => false,
        }
    }
}

/// A name or a stem without what could be a suffix. Two stems overlap only if their roots are equal.
pub fn root_of(name: Symbol) -> &'static str {
    name.as_str().trim_end_matches(is_suffix_char)
}

fn is_suffix_char(c: char) -> bool {
    c.is_ascii_digit() || is_name_separator(c)
}

/// Every stem whose [`Shape::Stem`] matches the symbol `name`.
pub fn stems_of(name: &str) -> impl Iterator<Item = &str> {
    let is_numbered = name.ends_with(|c: char| c.is_ascii_digit());
    let shortest =
        if is_numbered { name.trim_end_matches(is_suffix_char).len() } else { name.len() };
    (shortest.max(1)..name.len()).map(|length| &name[..length]).chain(is_numbered.then_some(""))
}
