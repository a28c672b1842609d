//! A grammar as it is written: named rules whose alternatives are S-expression patterns.
//!
//! [`read`] parses it and [`layout`] prints it, with the spellings in [`marks`]. [`lower`] turns it
//! into a grammar of pairs.

mod layout;
mod lower;
mod marks;
mod read;

pub use layout::{Piece, Style, WIDTH};
pub(super) use lower::Lowered;
pub(super) use marks::{GENERATED, is_predefined, is_writable_stem};
pub use read::parse;

use super::{Shape, Smallest, Sort};
use crate::support::{arenas, id};
use crate::syntax::{Atom, Datum, Span, Symbol};

id!(ProductionId);
id!(PatternId);

/// The first production is the start. A pattern's parts come before it in `patterns`.
#[derive(Clone, Debug, Default)]
pub struct Notation {
    pub productions: Vec<Production>,
    pub patterns: Vec<Pattern>,
}

/// `<name> ::= choice | choice`
#[derive(Clone, Debug)]
pub struct Production {
    /// Without its angle brackets.
    pub name: Symbol,
    pub choices: Vec<Choice>,
}

/// One printed alternative.
#[derive(Clone, Debug)]
pub struct Choice {
    pub pattern: PatternId,
    /// The places in the user's source that build it, in order.
    pub places: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Pattern {
    Atom(Atom),
    Sort(Sort),
    /// `ID-stem`, or with the empty stem `<generated>`
    Stem(Symbol),
    /// `C`
    Constant,
    /// `<none>`
    Nothing,
    /// `<name>`
    Production(ProductionId),
    /// Never without items: that is [`Atom::Null`].
    List(Sequence),
    Vector(Sequence),
    Bytes(Sequence),
    Record(Sequence),
}

/// What stands between a pattern's parentheses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Sequence {
    pub items: Vec<Item>,
    /// What follows the dot.
    pub tail: Option<PatternId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub pattern: PatternId,
    /// Whether `...` follows it.
    pub is_repeated: bool,
}

/// The sorts of `C`, which also matches `(quote <any>)`.
pub const CONSTANT_SORTS: [Sort; 4] = [Sort::Number, Sort::String, Sort::Char, Sort::Boolean];

/// An example with more parts than this shows nothing.
const LARGEST_EXAMPLE: u64 = 1000;

impl Notation {
    /// The smallest member of each production, unless it has none that is small enough to read.
    pub fn smallest_members(&self) -> Vec<Option<Datum>> {
        let grammar = Lowered::new(self).grammar;
        let smallest = Smallest::new(&grammar);
        let member = |rule: Shape| {
            smallest
                .size(&rule)
                .filter(|&size| size <= LARGEST_EXAMPLE)
                .and_then(|_| smallest.member(&rule))
        };
        (0..self.productions.len()).map(|index| member(Shape::Rule(index.into()))).collect()
    }

    pub fn symbol(&self, pattern: PatternId) -> Option<&'static str> {
        match self[pattern] {
            Pattern::Atom(Atom::Symbol(name)) => Some(name.as_str()),
            _ => None,
        }
    }

    /// The symbol that a list starts with.
    pub fn keyword(&self, pattern: &Pattern) -> Option<&'static str> {
        let Pattern::List(list) = pattern else { return None };
        self.symbol(list.items.first().filter(|head| !head.is_repeated)?.pattern)
    }

    /// The `X` of `(quote X)`.
    pub fn quoted(&self, list: &Sequence) -> Option<PatternId> {
        let ([head, datum], None) = (&list.items[..], list.tail) else { return None };
        let is_quote = self.symbol(head.pattern) == Some("quote");
        (is_quote && !head.is_repeated && !datum.is_repeated).then_some(datum.pattern)
    }

    /// The patterns of a production's choices.
    pub fn choices(&self, production: usize) -> impl Iterator<Item = &Pattern> + Clone {
        self.productions[production].choices.iter().map(|choice| &self[choice.pattern])
    }

    pub fn add(&mut self, pattern: Pattern) -> PatternId {
        self.patterns.push(pattern);
        PatternId::from(self.patterns.len() - 1)
    }
}

impl Pattern {
    pub fn sequence(&self) -> Option<&Sequence> {
        match self {
            Self::List(all) | Self::Vector(all) | Self::Bytes(all) | Self::Record(all) => Some(all),
            _ => None,
        }
    }
}

arenas!(Notation { productions[ProductionId]: Production, patterns[PatternId]: Pattern });
