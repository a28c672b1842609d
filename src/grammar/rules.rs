//! The grammar itself: rules over pairs, vectors and atoms.
//!
//! A list is a chain of pairs here. The notation's `(a <b> ...)` is a way to write such chains.

use crate::support::id;
use crate::syntax::{Atom, Span, Symbol};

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
    /// `ID-stem`
    Stem(Symbol),
    Pair(RuleId, RuleId),
    /// A vector whose elements, as a list, match the rule.
    Vector(RuleId),
    /// A bytevector, likewise.
    Bytes(RuleId),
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

/// Whether `ID-stem` matches the symbol `name`.
pub fn has_stem(name: &str, stem: &str) -> bool {
    name.strip_prefix(stem).is_some_and(is_name_suffix)
}
