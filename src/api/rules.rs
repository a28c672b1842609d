//! The parts of a grammar. Each borrows from it, so none is deeper than one layer.

use std::fmt;

use super::{Datum, Grammar, Place};
use crate::grammar::{self, Choice, PatternId, ProductionId, Sequence};

/// `<name> ::= alternative | ...`
#[derive(Clone, Copy)]
pub struct Rule<'g> {
    pub(super) grammar: &'g Grammar,
    pub(super) id: ProductionId,
}

/// One of a rule's alternatives.
#[derive(Clone, Copy)]
pub struct Alternative<'g> {
    grammar: &'g Grammar,
    choice: &'g Choice,
    input: Option<&'g [Datum]>,
}

/// An alternative's pattern, or a part of one. It displays in the notation.
#[derive(Clone, Copy)]
pub struct Pattern<'g> {
    grammar: &'g Grammar,
    id: PatternId,
}

/// The outermost layer of a [`Pattern`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum PatternKind<'g> {
    /// An atom, or `()`, that stands for itself.
    Literal(Datum),
    /// A class that the notation predefines, as it is written: `C`, `<symbol>` or `<any>`, say.
    Class(String),
    /// `ID-stem`: any name that is made from this stem.
    Stem(&'g str),
    /// Any member of this rule.
    Rule(Rule<'g>),
    /// A list's elements, and what follows its dot.
    List(Vec<Element<'g>>, Option<Pattern<'g>>),
    /// A vector's elements, and a pattern for the list of any others.
    Vector(Vec<Element<'g>>, Option<Pattern<'g>>),
    /// A record's type name and fields, and a pattern for the list of any others.
    Record(Vec<Element<'g>>, Option<Pattern<'g>>),
    /// A bytevector's elements, and a pattern for the list of any others.
    Bytes(Vec<Element<'g>>, Option<Pattern<'g>>),
}

/// A pattern between parentheses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Element<'g> {
    /// What stands there.
    pub pattern: Pattern<'g>,
    /// Whether `...` follows it, so that it stands for any number of elements.
    pub is_repeated: bool,
}

impl<'g> Rule<'g> {
    /// Without its angle brackets. No other rule of the grammar has it.
    pub fn name(self) -> &'g str {
        self.grammar.notation[self.id].name.as_str()
    }

    /// In the order in which they are printed.
    pub fn alternatives(self) -> impl ExactSizeIterator<Item = Alternative<'g>> {
        let grammar = self.grammar;
        let inputs = grammar.inputs.get(self.id.index());
        grammar.notation[self.id].choices.iter().enumerate().map(move |(index, choice)| {
            let input = inputs.and_then(|inputs| inputs[index].as_deref());
            Alternative { grammar, choice, input }
        })
    }
}

impl<'g> Alternative<'g> {
    /// What it matches.
    pub fn pattern(self) -> Pattern<'g> {
        Pattern { grammar: self.grammar, id: self.choice.pattern }
    }

    /// The forms of the program that build it; for a parsed grammar, where it is written.
    pub fn places(self) -> Vec<Place> {
        Place::all(&self.choice.places, &self.grammar.sources)
    }

    /// In a [witnessed grammar](super::Generator::witnessed_grammar), the arguments of a run whose
    /// output uses it, if any were found.
    pub fn input(self) -> Option<&'g [Datum]> {
        self.input
    }
}

impl<'g> Pattern<'g> {
    /// What it is, with its parts.
    pub fn kind(self) -> PatternKind<'g> {
        let grammar = self.grammar;
        let part = |id| Pattern { grammar, id };
        let elements = |sequence: &Sequence| {
            let items = sequence.items.iter();
            items
                .map(|item| Element { pattern: part(item.pattern), is_repeated: item.is_repeated })
                .collect()
        };
        match &grammar.notation[self.id] {
            grammar::Pattern::Atom(atom) => PatternKind::Literal(Datum::atom(atom.clone())),
            grammar::Pattern::Stem(stem) if !stem.as_str().is_empty() => {
                PatternKind::Stem(stem.as_str())
            }
            grammar::Pattern::Stem(_)
            | grammar::Pattern::Sort(_)
            | grammar::Pattern::Constant
            | grammar::Pattern::Nothing => PatternKind::Class(self.to_string()),
            &grammar::Pattern::Production(id) => PatternKind::Rule(Rule { grammar, id }),
            grammar::Pattern::List(own) => PatternKind::List(elements(own), own.tail.map(part)),
            grammar::Pattern::Vector(own) => PatternKind::Vector(elements(own), own.tail.map(part)),
            grammar::Pattern::Record(own) => PatternKind::Record(elements(own), own.tail.map(part)),
            grammar::Pattern::Bytes(own) => PatternKind::Bytes(elements(own), own.tail.map(part)),
        }
    }
}

impl fmt::Display for Pattern<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.grammar.notation.pattern_text(self.id))
    }
}

impl fmt::Debug for Pattern<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl fmt::Debug for Alternative<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.pattern(), out)
    }
}

impl fmt::Debug for Rule<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.grammar.notation.name_text(self.id))
    }
}
