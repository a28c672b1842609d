//! Patterns and templates. `syntax-rules` matches and writes them here, and `syntax-case` has them
//! translated into the core language.
//!
//! Patterns and templates live in arenas, and what an ellipsis matched is a list of data, so
//! nothing here needs the native stack to be dropped.

mod compile;
mod instance;
mod syntax_case;
mod syntax_parse;
mod translate;

use std::ops::Range;

use super::scope::Scope;
use crate::syntax::{Datum, Span, Symbol};

pub struct Rules {
    scope: Scope,
    rules: Vec<Rule>,
    patterns: Vec<Pattern>,
    templates: Vec<Template>,
}

impl Rules {
    fn new(scope: Scope) -> Self {
        Self { scope, rules: Vec::new(), patterns: Vec::new(), templates: Vec::new() }
    }

    /// The place of the first pattern.
    pub fn span(&self) -> Span {
        self.rules.first().map_or(Span::NONE, |rule| rule.source.span)
    }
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
