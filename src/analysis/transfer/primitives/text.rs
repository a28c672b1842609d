//! Strings and made-up names. A string keeps its known prefix, so `"t"` and a counter give `ID-t`.

use super::scalars::{computed, fresh, small_integer};
use crate::analysis::domain::kinds::{INTEGER, Kinds, NUMBER, STRING, SYMBOL, UNSPECIFIED};
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{Flag, Leaf, Producer, Set};
use crate::analysis::transfer::evaluation::{Evaluation, Step};
use crate::analysis::transfer::facts::Term;
use crate::builtins::dialect::Dialect;
use crate::builtins::printing::{Style, atom_text, number_text};
use crate::grammar::is_name_separator;
use crate::syntax::{Atom, Symbol};

/// What is known of a string.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Text {
    Known(String),
    /// A prefix, then digits and separators, which end in a digit if `complete`.
    Numbered {
        prefix: String,
        complete: bool,
    },
    /// Anything that ends in a digit.
    Generated,
    Unknown,
}

impl Text {
    /// What `display` prints for the values of a producer.
    fn displayed(producer: &Producer, dialect: Dialect) -> Self {
        let numbered = |prefix: &str, complete| Self::Numbered { prefix: prefix.into(), complete };
        let Producer::Leaf(leaf) = producer else { return Self::Unknown };
        match leaf {
            Leaf::Atom(Atom::String(text)) => Self::Known(text.to_string()),
            Leaf::Atom(Atom::Symbol(name)) => Self::Known(name.to_string()),
            Leaf::Atom(Atom::Char(character)) => Self::Known(character.to_string()),
            Leaf::Atom(Atom::Number(number)) => Self::Known(number_text(number, 10, dialect)),
            Leaf::Sort(INTEGER) => numbered("", true),
            Leaf::Generated(_) => Self::Generated,
            Leaf::Stem(stem) => numbered(stem.as_str(), true),
            Leaf::Text { stem, complete } => numbered(stem.as_str(), *complete),
            _ => Self::Unknown,
        }
    }

    fn then(&self, next: &Self) -> Self {
        let is_suffix =
            |text: &str| text.chars().all(|c| c.is_ascii_digit() || is_name_separator(c));
        match (self, next) {
            (_, Self::Known(text)) if text.is_empty() => self.clone(),
            (Self::Known(first), Self::Known(second)) => Self::Known(format!("{first}{second}")),
            (Self::Known(first), &Self::Numbered { ref prefix, complete }) => {
                Self::Numbered { prefix: format!("{first}{prefix}"), complete }
            }
            (Self::Numbered { prefix, .. }, Self::Known(more)) if is_suffix(more) => {
                let complete = !more.ends_with(is_name_separator);
                Self::Numbered { prefix: prefix.clone(), complete }
            }
            (Self::Numbered { prefix, .. }, &Self::Numbered { prefix: ref more, complete })
                if is_suffix(more) =>
            {
                Self::Numbered { prefix: prefix.clone(), complete }
            }
            (_, Self::Numbered { complete: true, .. } | Self::Generated) => Self::Generated,
            (_, Self::Known(text)) if text.ends_with(|c: char| c.is_ascii_digit()) => {
                Self::Generated
            }
            _ => Self::Unknown,
        }
    }

    fn as_string(&self) -> Leaf {
        match *self {
            Self::Known(ref text) => Leaf::Atom(Atom::String(text.as_str().into())),
            Self::Numbered { ref prefix, complete } => {
                Leaf::Text { stem: Symbol::new(prefix), complete }
            }
            Self::Generated => Leaf::Generated(STRING),
            Self::Unknown => Leaf::Sort(STRING),
        }
    }

    fn as_symbol(&self) -> Leaf {
        match self {
            Self::Known(text) => Leaf::Atom(Atom::Symbol(Symbol::new(text))),
            Self::Numbered { prefix, complete: true } => Leaf::stem(prefix),
            Self::Generated => Leaf::Generated(SYMBOL),
            _ => Leaf::Sort(SYMBOL),
        }
    }
}

fn texts(e: &mut Evaluation, set: Set) -> Vec<Text> {
    let (dialect, values) = (e.code().dialect, e.values());
    values.members(set).iter().map(|&id| Text::displayed(values.producer(id), dialect)).collect()
}

fn required_texts(e: &mut Evaluation, term: Term, kinds: Kinds) -> Step<Vec<Text>> {
    let set = e.require(term, kinds)?;
    Ok(texts(e, set))
}

fn appended(e: &Evaluation, firsts: &[Text], seconds: &[Text]) -> Vec<Text> {
    if firsts.len() * seconds.len() > e.limits().text_choices {
        return vec![Text::Unknown];
    }
    let mut all: Vec<_> =
        firsts.iter().flat_map(|first| seconds.iter().map(|second| first.then(second))).collect();
    all.sort_unstable();
    all.dedup();
    all
}

fn give(e: &mut Evaluation, texts: &[Text], leaf: fn(&Text) -> Leaf) -> Step<Term> {
    let sets = texts.iter().map(|text| computed(e, leaf(text))).collect();
    let set = e.values().union_all(sets);
    let place = e.state.store.contexts.place(e.code(), e.site());
    for &id in e.values().members(set).iter() {
        if !matches!(e.values().producer(id), Producer::Leaf(Leaf::Sort(_))) {
            e.state.store.note_place(id, place);
        }
    }
    e.value(set)
}

pub fn string_append(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let firsts = required_texts(e, operands[0], STRING)?;
    let seconds = required_texts(e, operands[1], STRING)?;
    give(e, &appended(e, &firsts, &seconds), Text::as_string)
}

pub fn number_to_string(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let texts = required_texts(e, operands[0], NUMBER)?;
    if small_integer(e, operands[1]) != Some(10) {
        return fresh(e, STRING);
    }
    give(e, &texts, Text::as_string)
}

pub fn symbol_to_string(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let texts = required_texts(e, operands[0], SYMBOL)?;
    give(e, &texts, Text::as_string)
}

pub fn string_to_symbol(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let texts = required_texts(e, operands[0], STRING)?;
    give(e, &texts, Text::as_symbol)
}

/// A name generator's name is its stem's class, even where the number happens to be known.
pub fn numbered(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let [stems, separators] = [0, 1].map(|index| {
        let set = e.current(operands[index]);
        texts(e, set)
    });
    let number = e.current(operands[2]);
    let kinds = e.values().kinds(number);
    let numbers = e.values().sort(kinds & NUMBER);
    let numbers = if kinds & !NUMBER == 0 { texts(e, numbers) } else { vec![Text::Unknown] };
    give(e, &appended(e, &appended(e, &stems, &separators), &numbers), Text::as_symbol)
}

pub fn show(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (set, mode) = (e.current(operands[0]), small_integer(e, operands[1]));
    let texts = shown(e, set, mode == Some(0));
    give(e, &texts, Text::as_string)
}

fn shown(e: &mut Evaluation, set: Set, is_display: bool) -> Vec<Text> {
    let (dialect, members) = (e.code().dialect, e.values().members(set));
    // Guile puts marks around some symbols, even to display them.
    let is_marked = |atom: &Atom| matches!(atom, Atom::Symbol(name) if atom_text(atom, Style::Display, dialect) != name.as_str());
    let is_plain = !members.iter().any(|&id| e.values().as_atom(id).is_some_and(is_marked));
    let is_known = is_display && is_plain || !e.values().may_be(set, !NUMBER);
    if is_known { texts(e, set) } else { vec![Text::Unknown] }
}

pub fn format(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let arguments = e.current(operands[1]);
    let mut all = Vec::new();
    for template in required_texts(e, operands[0], STRING)? {
        let filled = match template {
            Text::Known(template) => filled(e, &template, arguments),
            _ => None,
        };
        all.extend(filled.unwrap_or(vec![Text::Unknown]));
    }
    give(e, &all, Text::as_string)
}

fn filled(e: &mut Evaluation, template: &str, mut arguments: Set) -> Option<Vec<Text>> {
    let mut pieces = template.split('~');
    let mut so_far = vec![Text::Known(pieces.next()?.into())];
    for piece in pieces {
        let (directive, literal) = piece.split_at_checked(1)?;
        if !matches!(directive, "a" | "A" | "s" | "S" | "d" | "D") {
            return None;
        }
        let argument = e.state.store.of_pairs(arguments, CAR);
        arguments = e.state.store.of_pairs(arguments, CDR);
        let texts = shown(e, argument, directive.eq_ignore_ascii_case("a"));
        so_far = appended(e, &appended(e, &so_far, &texts), &[Text::Known(literal.into())]);
    }
    Some(so_far)
}

pub fn string_set(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let targets = e.require(operands[0], STRING)?;
    if targets != e.values().leaf(Leaf::Buffer) {
        e.state.raise(Flag::StringChanged);
    }
    fresh(e, UNSPECIFIED)
}
