//! The text of values: strings by their ropes, and other values as they are printed.

use super::{Reading, Source};
use crate::analysis::domain::kinds::{
    CHAR, FLOAT, INTEGER, NULL, NUMBER, PAIR, RATIO, STRING, SYMBOL,
};
use crate::analysis::domain::ropes::{CHANGED, Rope};
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{Leaf, Producer, ProducerId, Set};
use crate::builtins::dialect::Dialect;
use crate::builtins::printing::{Style, atom_text, number_text};
use crate::syntax::{Atom, Number};
use crate::text::{Chars, Pattern, Place, Sort};

/// More known characters than this, in any order, are written as a class.
const MOST_LISTED: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mode {
    /// The characters of a string, a symbol or a character.
    Spelling,
    Display,
    Write,
    /// Atoms as `write` has them, and symbols and lists in some way of its own.
    Other,
}

pub fn literal(text: &str) -> Pattern {
    Pattern::literal(text, Place::NONE)
}

pub fn sort(sort: Sort) -> Pattern {
    Pattern::Sort(sort, Place::NONE)
}

fn class(class: &str) -> Pattern {
    Pattern::class(Chars::parse(class).unwrap_or_else(|_| Chars::all()), Place::NONE)
}

impl Reading<'_> {
    pub(super) fn text(&mut self, set: Set, mode: Mode) -> Pattern {
        let is_plain =
            mode == Mode::Display && !self.state.store.values.may_be(set, !(STRING | CHAR));
        match set {
            Set::EMPTY => Pattern::nothing(),
            _ => self.rule(Source::Values(set, if is_plain { Mode::Spelling } else { mode })),
        }
    }

    pub(super) fn values(&mut self, mut set: Set, mode: Mode) -> Pattern {
        let (store, mut choices) = (&mut self.state.store, Vec::new());
        if mode == Mode::Spelling {
            set = store.values.select(set, STRING | CHAR | SYMBOL);
        } else if store.values.covers(set, store.unknown.vector) {
            // It is unknown input, of every sort that no test has ruled out.
            set = store.values.ropes(set);
            choices.push(sort(Sort::Datum));
        }
        let members = store.values.members(set);
        choices.extend(members.iter().map(|&id| self.value(id, mode)));
        Pattern::choice(choices)
    }

    fn value(&mut self, id: ProducerId, mode: Mode) -> Pattern {
        let values = &self.state.store.values;
        let is_bare = matches!(mode, Mode::Spelling | Mode::Display);
        match (values.producer(id), values.kind(id)) {
            (_, SYMBOL | NULL | PAIR) if mode == Mode::Other => sort(Sort::Datum),
            (Producer::Leaf(Leaf::Atom(atom)), _) => {
                let style = if is_bare { Style::Display } else { Style::Write };
                let text = match atom {
                    Atom::Symbol(name) if mode == Mode::Spelling => name.as_str().into(),
                    _ => atom_text(atom, style, self.code.dialect),
                };
                Pattern::literal(&text, self.place_of(id))
            }
            (_, INTEGER) => sort(Sort::Integer),
            (_, RATIO | FLOAT) => sort(Sort::Number),
            (_, CHAR) if is_bare => {
                Pattern::class(values.as_class(id).unwrap_or_default(), Place::NONE)
            }
            (_, CHAR) => Pattern::sequence([
                literal("#\\"),
                sort(Sort::Char),
                class("[0-9a-zA-Z]").repeated(),
            ]),
            (_, STRING) if !is_bare => {
                let inside = Pattern::choice([
                    literal("\\").then(class(r#"["\\a-zA-Z|]"#)),
                    class(r#"[^"\\\n]"#),
                ]);
                Pattern::sequence([literal("\""), inside.repeated(), literal("\"")])
            }
            (Producer::Object(_), STRING) => self.rule(Source::Rope(id)),
            (&Producer::Leaf(Leaf::Text { stem, complete }), _) => {
                numbered(stem.as_str(), complete)
            }
            // A Scheme may put marks around a name that begins in any other way.
            (Producer::Leaf(Leaf::Stem(stem)), _)
                if mode == Mode::Spelling || stem.as_str().starts_with(char::is_alphabetic) =>
            {
                numbered(stem.as_str(), true)
            }
            (_, STRING) => sort(Sort::String),
            (_, SYMBOL) => sort(Sort::Symbol),
            (_, PAIR) => self.list(id, mode),
            _ => sort(Sort::Datum),
        }
    }

    /// Where an atom is written, if that is in one place only.
    pub(super) fn place_of(&self, id: ProducerId) -> Place {
        if let [only] = self.solution.places(self.code, id)[..] { Place(only) } else { Place::NONE }
    }

    fn list(&mut self, id: ProducerId, mode: Mode) -> Pattern {
        let store = &mut self.state.store;
        let ((first, _), (rest, _)) = (store.field(id, CAR), store.field(id, CDR));
        // Chez displays `(quote x)` as `'x`.
        let is_prefix = |&id: &ProducerId| match store.values.as_atom(id) {
            Some(Atom::Symbol(name)) => {
                ["quot", "syntax"].iter().any(|part| name.as_str().contains(part))
            }
            _ => store.values.kind(id) == SYMBOL,
        };
        let is_abbreviated =
            self.code.dialect == Dialect::Chez && store.values.peek(first).iter().any(is_prefix);
        if is_abbreviated || self.flow.may_hold_cycle.contains(&id) {
            return sort(Sort::Datum);
        }
        Pattern::sequence([
            literal("("),
            self.text(first, mode),
            self.rule(Source::Tail(rest, mode)),
        ])
    }

    pub(super) fn tail(&mut self, set: Set, mode: Mode) -> Pattern {
        let values = &mut self.state.store.values;
        let (pairs, others) = (values.select(set, PAIR), values.select(set, !(PAIR | NULL)));
        let mut choices = Vec::from_iter(values.may_be(set, NULL).then(|| literal(")")));
        for &pair in values.members(pairs).iter() {
            let [first, rest] = [CAR, CDR].map(|field| self.state.store.field(pair, field).0);
            choices.push(Pattern::sequence([
                literal(" "),
                self.text(first, mode),
                self.rule(Source::Tail(rest, mode)),
            ]));
        }
        choices.push(Pattern::sequence([literal(" . "), self.text(others, mode), literal(")")]));
        Pattern::choice(choices)
    }

    pub(super) fn joined(&mut self, list: Set) -> Pattern {
        let values = &mut self.state.store.values;
        let mut choices = Vec::from_iter(values.may_be(list, NULL).then(Pattern::empty));
        let pairs = values.select(list, PAIR);
        for &pair in values.members(pairs).iter() {
            let [first, rest] = [CAR, CDR].map(|field| self.state.store.field(pair, field).0);
            let first = self.state.store.values.select(first, STRING | CHAR);
            choices.push(self.text(first, Mode::Spelling).then(self.rule(Source::Joined(rest))));
        }
        Pattern::choice(choices)
    }

    pub(super) fn rope(&mut self, id: ProducerId) -> Pattern {
        let [first, second, changed] =
            [0, 1, CHANGED].map(|field| self.state.store.field(id, field).0);
        let values = &mut self.state.store.values;
        let body = match values.as_rope(id) {
            _ if changed != Set::EMPTY => self.any_of(changed),
            Some(Rope::Append) => {
                self.text(first, Mode::Spelling).then(self.text(second, Mode::Spelling))
            }
            Some(Rope::Join) => self.rule(Source::Joined(first)),
            Some(Rope::Spelling) => self.text(first, Mode::Spelling),
            Some(Rope::Repeat) => self.any_of(first),
            Some(Rope::Numeral) => {
                let radixes = values.members(second);
                Pattern::choice(radixes.iter().map(|&radix| {
                    let radix = self.small_integer(radix);
                    self.numerals(first, radix)
                }))
            }
            Some(Rope::Show) => Pattern::choice(values.members(second).iter().map(|&mode| {
                let mode = match self.small_integer(mode) {
                    Some(0) => Mode::Display,
                    Some(1) => Mode::Write,
                    Some(2 | 3) => Mode::Other,
                    _ => return sort(Sort::Datum),
                };
                self.text(first, mode)
            })),
            Some(Rope::Format) => {
                Pattern::choice(values.members(first).iter().map(|&it| self.formatted(it, second)))
            }
            Some(Rope::Content) => {
                Pattern::choice(values.members(first).iter().map(|&port| self.content(port)))
            }
            None => sort(Sort::String),
        };
        body.placed(self.place_of(id))
    }

    fn small_integer(&self, id: ProducerId) -> Option<u32> {
        let &Atom::Number(Number::Small(value)) = self.state.store.values.as_atom(id)? else {
            return None;
        };
        value.try_into().ok()
    }

    /// Any number of these characters.
    fn any_of(&mut self, chars: Set) -> Pattern {
        match &self.state.store.values {
            values if values.len(chars) > MOST_LISTED => {
                Pattern::class(values.chars(chars), Place::NONE).repeated()
            }
            _ => self.text(chars, Mode::Spelling).repeated(),
        }
    }

    pub(super) fn numerals(&mut self, set: Set, radix: Option<u32>) -> Pattern {
        let numbers = self.state.store.values.select(set, NUMBER);
        if radix == Some(10) {
            return self.text(numbers, Mode::Display);
        }
        let values = &self.state.store.values;
        Pattern::choice(values.peek(numbers).iter().map(|&id| match (values.as_atom(id), radix) {
            (Some(Atom::Number(number)), Some(radix)) => {
                literal(&number_text(number, radix, self.code.dialect))
            }
            (_, Some(radix @ 2..=36)) if values.kind(id) == INTEGER => {
                let digits = (0..radix).map(|digit| {
                    number_text(&Number::Small(digit.into()), radix, self.code.dialect)
                });
                let digit =
                    Pattern::class(Chars::of_text(&digits.collect::<String>()), Place::NONE);
                Pattern::sequence([class("[-]").optional(), digit.clone(), digit.repeated()])
            }
            _ => class("[-+./#0-9a-zA-Z]").repeated(),
        }))
    }
}

/// A stem, then digits and separators, which end in a digit if it is `complete`.
fn numbered(stem: &str, complete: bool) -> Pattern {
    let last = if complete { class("[0-9]") } else { Pattern::empty() };
    Pattern::sequence([literal(stem), class("[-_.0-9]").repeated(), last])
}
