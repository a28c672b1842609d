//! The primitives on characters, for a grammar of text: a test narrows an unknown one to a class.

use smallvec::smallvec;

use super::scalars::small_integer;
use super::usual;
use crate::analysis::domain::Set;
use crate::analysis::domain::kinds::CHAR;
use crate::analysis::transfer::evaluation::{Evaluation, Step};
use crate::analysis::transfer::facts::{Origin, Term};
use crate::builtins::primitives::Primitive;
use crate::syntax::Atom;
use crate::text::Chars;

pub fn apply(e: &mut Evaluation, primitive: Primitive, operands: &[Term]) -> Step<Term> {
    use Primitive::*;
    let is_true: fn(char) -> bool = match primitive {
        IsAlphabetic => char::is_alphabetic,
        IsNumeric => char::is_numeric,
        IsWhitespace => char::is_whitespace,
        IsUpperCase => char::is_uppercase,
        IsLowerCase => char::is_lowercase,
        CharUpcase | CharDowncase => {
            let set = e.require(operands[0], CHAR)?;
            let set = in_case(e, set, primitive == CharUpcase);
            return e.value(set);
        }
        CharToInteger => {
            let code = usual(e, primitive, operands)?;
            let set = e.current(code);
            return Ok(e.term(set, Origin::Code(operands[0])));
        }
        Less | Greater | AtMost | AtLeast | NumberEqual => {
            return compare(e, primitive, operands, false)
                .unwrap_or_else(|| usual(e, primitive, operands));
        }
        _ => return usual(e, primitive, operands),
    };
    // Schemes differ beyond ASCII, so there either answer is possible.
    let outcomes = [false, true].map(|truth| {
        let members = ('\0'..='\x7f').filter(|&c| is_true(c) == truth);
        Chars::of_text(&members.collect::<String>()).union(&beyond_ascii())
    });
    split(e, operands[0], outcomes)
}

fn beyond_ascii() -> Chars {
    Chars::range('\u{80}', char::MAX)
}

/// A test that can be false of the first characters, and true of the second.
fn split(e: &mut Evaluation, term: Term, outcomes: [Chars; 2]) -> Step<Term> {
    let set = e.require(term, CHAR)?;
    let implied = outcomes.map(|chars| smallvec![(term, e.values().with_chars_in(set, &chars))]);
    e.test(implied)
}

/// A chain of comparisons of characters or of numbers, if one operand is a character or its code
/// and the others are known.
pub fn compare(
    e: &mut Evaluation,
    test: Primitive,
    operands: &[Term],
    of_chars: bool,
) -> Option<Step<Term>> {
    let (subject, passing) = passing(e, test, operands, of_chars)?;
    Some(split(e, subject, [Chars::all().without(&passing), passing]))
}

/// The one character that is unknown in such a chain, and those that pass in its place.
pub fn passing(
    e: &mut Evaluation,
    test: Primitive,
    operands: &[Term],
    of_chars: bool,
) -> Option<(Term, Chars)> {
    let mut code_of = |&term: &Term| {
        let set = e.current(term);
        match e.values().only_atom(set) {
            Some(&Atom::Char(c)) => Some(c as i64),
            _ => small_integer(e, term),
        }
    };
    let codes: Vec<_> = operands.iter().map(&mut code_of).collect();
    let at = codes.iter().position(Option::is_none)?;
    let others_hold = codes.windows(2).filter_map(|pair| pair[0].zip(pair[1])).all(|(a, b)| {
        let (low, high) = bounds(test, a, false);
        (low..=high).contains(&b)
    });
    let subject = match e.origin(operands[at]) {
        _ if !others_hold || codes[at + 1..].contains(&None) => return None,
        Origin::Code(character) => character,
        _ if of_chars => operands[at],
        _ => return None,
    };
    let before = at.checked_sub(1).and_then(|at| codes[at]).map(|code| bounds(test, code, false));
    let after = codes.get(at + 1).copied().flatten().map(|code| bounds(test, code, true));
    let passing = before
        .into_iter()
        .chain(after)
        .fold(Chars::all(), |all, (low, high)| all.intersection(&with_codes(low, high)));
    Some((subject, passing))
}

/// The numbers that pass a comparison with `other`, as its first operand or its second.
fn bounds(test: Primitive, other: i64, is_first: bool) -> (i64, i64) {
    let is_strict = i64::from(matches!(test, Primitive::Less | Primitive::Greater));
    match test {
        Primitive::NumberEqual => (other, other),
        _ if matches!(test, Primitive::Less | Primitive::AtMost) == is_first => {
            (i64::MIN, other.saturating_sub(is_strict))
        }
        _ => (other.saturating_add(is_strict), i64::MAX),
    }
}

fn with_codes(low: i64, high: i64) -> Chars {
    let code = |code: i64| char::from_u32(code as u32);
    let (low, high) = (low.max(0), high.min(char::MAX as i64));
    let (first, last) = (code(low).unwrap_or('\u{e000}'), code(high).unwrap_or('\u{d7ff}'));
    if low <= high && first <= last { Chars::range(first, last) } else { Chars::default() }
}

/// The characters that these may become in upper case, or in lower.
pub fn in_case(e: &mut Evaluation, set: Set, is_upper: bool) -> Set {
    let change = |c: char| if is_upper { c.to_ascii_uppercase() } else { c.to_ascii_lowercase() };
    let values = e.values();
    let mut sets = Vec::new();
    for &id in values.members(set).iter() {
        let own = values.single(id);
        let own = values.chars(own);
        let mut changed = Chars::of_text(&own.ascii().map(change).collect::<String>());
        if own.first_from('\u{80}').is_some() {
            // The upper case of `ß` is `SS`.
            let letters = Chars::of_text(&('a'..='z').map(change).collect::<String>());
            changed = changed.union(&letters).union(&beyond_ascii());
        }
        sets.push(match values.as_atom(id) {
            Some(&Atom::Char(c)) if c.is_ascii() => values.atom(Atom::Char(change(c))),
            _ => values.class(changed),
        });
    }
    values.union_all(sets)
}
