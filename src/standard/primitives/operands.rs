//! Checks on operands that several primitives share.

use crate::standard::fault::{Outcome, expected, refused};
use crate::standard::heap::{Heap, Text, View};
use crate::standard::value::Value;
use crate::syntax::{Number, Symbol};

#[inline(always)]
pub fn pair(heap: &Heap, value: Value) -> Outcome<[Value; 2]> {
    heap.as_pair(value).ok_or_else(|| expected("a pair", value))
}

#[inline]
pub fn number(heap: &Heap, value: Value) -> Outcome<Number> {
    heap.as_number(value).ok_or_else(|| expected("a number", value))
}

#[inline]
pub fn character(value: Value) -> Outcome<char> {
    value.as_char().ok_or_else(|| expected("a character", value))
}

pub fn symbol(value: Value) -> Outcome<Symbol> {
    value.as_symbol().ok_or_else(|| expected("a symbol", value))
}

#[inline]
pub fn string(heap: &Heap, value: Value) -> Outcome<&Text> {
    match heap.view(value) {
        View::String(text) => Ok(text),
        _ => Err(expected("a string", value)),
    }
}

/// A length to allocate. One that is too large for a word is given as the largest.
pub fn size(heap: &Heap, value: Value) -> Outcome<usize> {
    match heap.as_number(value) {
        Some(Number::Small(small @ 0..)) => Ok(usize::try_from(small).unwrap_or(usize::MAX)),
        Some(Number::Big(big)) if big.sign() == num_bigint::Sign::Plus => Ok(usize::MAX),
        _ => Err(expected("an exact non-negative integer as a length", value)),
    }
}

/// An index that is less than `end`.
#[inline]
pub fn index(value: Value, end: usize) -> Outcome<usize> {
    let index = value.as_fixnum().ok_or_else(|| expected("an exact integer as an index", value))?;
    usize::try_from(index).ok().filter(|&index| index < end).ok_or_else(|| out_of_range(index, end))
}

#[cold]
fn out_of_range(index: i64, end: usize) -> Box<crate::standard::fault::Fault> {
    match end.checked_sub(1) {
        Some(last) => refused(format!("expects an index from 0 to {last}, but got `{index}`")),
        None => refused(format!("got the index `{index}`, but there are no elements")),
    }
}

/// The elements of a list, which go on for ever if it is circular.
pub fn items(heap: &Heap, mut list: Value) -> impl Iterator<Item = Value> {
    std::iter::from_fn(move || {
        let [item, rest] = heap.as_pair(list)?;
        list = rest;
        Some(item)
    })
}

/// The elements of what must be a proper list.
pub fn list(heap: &Heap, list: Value) -> Outcome<Vec<Value>> {
    let mut elements = Vec::new();
    search(heap, list, |item| {
        elements.push(item);
        Ok(false)
    })?;
    Ok(elements)
}

/// `None` unless it is a proper list.
pub fn list_length(heap: &Heap, list: Value) -> Option<usize> {
    let mut length = 0;
    let count = |_| {
        length += 1;
        Ok(false)
    };
    search(heap, list, count).ok().map(|_| length)
}

/// The first pair of a list whose element is wanted, or `#f`. Cycles are found by Brent's method.
#[inline(always)]
pub fn search(
    heap: &Heap,
    list: Value,
    mut is_wanted: impl FnMut(Value) -> Outcome<bool>,
) -> Outcome {
    let (mut rest, mut landmark, mut steps) = (list, list, 0usize);
    while let Some([item, next]) = heap.as_pair(rest) {
        if is_wanted(item)? {
            return Ok(rest);
        }
        (rest, steps) = (next, steps + 1);
        if rest == landmark {
            break;
        } else if steps & (steps - 1) == 0 {
            landmark = rest;
        }
    }
    if rest == Value::NULL { Ok(Value::FALSE) } else { Err(expected("a proper list", list)) }
}
