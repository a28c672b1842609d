//! Tests of how a symbol is spelled. Compilers know their own variables by a numbered suffix, as in
//! `x.1`, so a symbol whose last character is found to be a digit is narrowed to `<generated>`.
//! That keeps keywords out of the operator of a call.
//!
//! The terms on the way from the symbol to that character each remember what they are of it.

use smallvec::smallvec;

use super::chars;
use super::scalars::{self, small_integer};
use super::text;
use crate::analysis::domain::Leaf;
use crate::analysis::domain::kinds::{CHAR, INTEGER, STRING, SYMBOL};
use crate::analysis::transfer::evaluation::{Evaluation, Step};
use crate::analysis::transfer::facts::{Origin, Term};
use crate::builtins::primitives::Primitive;
use crate::syntax::Atom;
use crate::text::Chars;

/// What a term is of a symbol's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aspect {
    Spelling,
    Length,
    LastIndex,
    LastChar,
}

fn symbol_of(e: &Evaluation, term: Term, wanted: Aspect) -> Option<Term> {
    match e.origin(term) {
        Origin::Name(symbol, aspect) if aspect == wanted => Some(symbol),
        _ => None,
    }
}

fn marked(e: &mut Evaluation, result: Term, symbol: Option<Term>, aspect: Aspect) -> Step<Term> {
    let set = e.current(result);
    Ok(symbol.map_or(result, |symbol| e.term(set, Origin::Name(symbol, aspect))))
}

pub fn symbol_to_string(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let result = text::symbol_to_string(e, operands)?;
    let symbol = (!e.state.store.strings_change).then_some(operands[0]);
    marked(e, result, symbol, Aspect::Spelling)
}

pub fn string_length(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let result = scalars::scalar(e, Primitive::StringLength, operands, &[STRING], INTEGER)?;
    marked(e, result, symbol_of(e, operands[0], Aspect::Spelling), Aspect::Length)
}

pub fn subtract(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let result = scalars::arithmetic(e, Primitive::Subtract, operands)?;
    let symbol = symbol_of(e, operands[0], Aspect::Length);
    let symbol = symbol.filter(|_| small_integer(e, operands[1]) == Some(1));
    marked(e, result, symbol, Aspect::LastIndex)
}

/// At an unknown index, known strings give any of their own characters.
pub fn string_ref(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let mut result = scalars::scalar(e, Primitive::StringRef, operands, &[STRING, INTEGER], CHAR)?;
    let (strings, found, most) =
        (e.current(operands[0]), e.current(result), e.limits().tried_atoms);
    if let (None, Some(atoms)) =
        (e.values().only_atom(found).cloned(), e.values().atoms(strings, most))
    {
        let texts = atoms.iter().map(|it| if let Atom::String(text) = it { &**text } else { "" });
        let own = Chars::of_text(&texts.collect::<String>());
        let sets = own.iter().map(|c| scalars::computed(e, Leaf::Atom(Atom::Char(c)))).collect();
        let set = e.values().union_all(sets);
        result = e.value(set)?;
    }
    let symbol = symbol_of(e, operands[0], Aspect::Spelling);
    let symbol = symbol.filter(|&it| symbol_of(e, operands[1], Aspect::LastIndex) == Some(it));
    marked(e, result, symbol, Aspect::LastChar)
}

/// A chain of comparisons of characters, if only a digit at the end of a symbol can pass it.
pub fn compare(e: &mut Evaluation, test: Primitive, operands: &[Term]) -> Option<Step<Term>> {
    let symbol = operands.iter().find_map(|&term| symbol_of(e, term, Aspect::LastChar))?;
    let (subject, passing) = chars::passing(e, test, operands, true)?;
    if symbol_of(e, subject, Aspect::LastChar) != Some(symbol)
        || !passing.without(&Chars::range('0', '9')).is_empty()
    {
        return None;
    }
    let (all, numbered) = (e.current(symbol), e.values().leaf(Leaf::Generated(SYMBOL)));
    let numbered = e.values().meet(all, numbered);
    Some(e.test([smallvec![], smallvec![(symbol, numbered)]]))
}
