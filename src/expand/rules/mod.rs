//! `syntax-rules`: compiling the rules, matching a use, and writing its expansion.
//!
//! Patterns and templates live in arenas, and what an ellipsis matched is a list of data, so
//! nothing here needs the native stack to be dropped.

mod compile;
mod instance;

use std::ops::Range;

use super::scope::Scope;
use crate::syntax::{Datum, Span, Symbol};

pub struct Rules {
    scope: Scope,
    rules: Vec<Rule>,
    patterns: Vec<Pattern>,
    templates: Vec<Template>,
}

struct Rule {
    /// As written, for errors.
    source: Datum,
    pattern: usize,
    template: usize,
    slots: usize,
}

enum Pattern {
    Any,
    Variable(Slot),
    Literal(Symbol),
    Constant(Datum),
    List(Sequence),
    Vector(Sequence),
}

struct Sequence {
    items: Vec<usize>,
    /// Which item an ellipsis follows, and the slots of the variables in it.
    repeated: Option<(usize, Range<Slot>)>,
    tail: Option<usize>,
}

enum Template {
    Variable(Slot),
    Name(Symbol, Span),
    Constant(Datum),
    List(Vec<Element>, Option<usize>, Span),
    Vector(Vec<Element>, Span),
}

struct Element {
    template: usize,
    /// One for each ellipsis after it, outermost first.
    loops: Vec<Loop>,
}

/// The slots whose lists an ellipsis runs through, each with the slot for the current element.
type Loop = Vec<(Slot, Slot)>;
type Slot = usize;
