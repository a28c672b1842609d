//! Strings and symbols.

use super::operands::{character, index, list, number, size, string, symbol};
use crate::standard::fault::{Outcome, refused};
use crate::standard::heap::{Heap, Text};
use crate::standard::value::Value;

pub fn make(heap: &mut Heap, length: Value, fill: Value) -> Outcome {
    let (length, fill) = (size(heap, length)?, character(fill)?);
    heap.reserve(length, Text::width_of(fill))?;
    Ok(heap.string(Text::filled(length, fill)))
}

pub fn length(heap: &Heap, value: Value) -> Outcome {
    Ok(Value::count(string(heap, value)?.len()))
}

pub fn get(heap: &Heap, value: Value, position: Value) -> Outcome {
    let text = string(heap, value)?;
    Ok(text.at(index(position, text.len())?).into())
}

pub fn set(heap: &mut Heap, value: Value, position: Value, replacement: Value) -> Outcome {
    let text = string(heap, value)?;
    let (position, replacement) = (index(position, text.len())?, character(replacement)?);
    if Text::width_of(replacement) > text.width() {
        heap.reserve(text.len(), Text::width_of(replacement))?;
    }
    heap.set_char(value, position, replacement);
    Ok(Value::UNSPECIFIED)
}

pub fn substring(heap: &mut Heap, value: Value, start: Value, end: Value) -> Outcome {
    let text = string(heap, value)?;
    let (start, end) = (index(start, text.len() + 1)?, index(end, text.len() + 1)?);
    if start > end {
        return Err(refused(format!("got the start {start}, which is after the end {end}")));
    }
    heap.reserve(end - start, text.width())?;
    Ok(heap.string(text.slice(start..end)))
}

pub fn append(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    let (a, b) = (string(heap, a)?, string(heap, b)?);
    heap.reserve(a.len() + b.len(), a.width().max(b.width()))?;
    Ok(heap.string(a.followed_by(b)))
}

pub fn equal(heap: &Heap, a: Value, b: Value) -> Outcome {
    Ok((string(heap, a)? == string(heap, b)?).into())
}

pub fn less(heap: &Heap, a: Value, b: Value) -> Outcome {
    Ok(string(heap, a)?.chars().lt(string(heap, b)?.chars()).into())
}

/// A new string, if there is room for it.
pub fn checked(heap: &mut Heap, text: &str) -> Outcome {
    heap.reserve(text.len(), if text.is_ascii() { 1 } else { size_of::<char>() })?;
    Ok(heap.string(text))
}

pub fn upcase(heap: &mut Heap, value: Value) -> Outcome {
    checked(heap, &string(heap, value)?.to_utf8().to_uppercase())
}

pub fn downcase(heap: &mut Heap, value: Value) -> Outcome {
    checked(heap, &string(heap, value)?.to_utf8().to_lowercase())
}

pub fn from_list(heap: &mut Heap, characters: Value) -> Outcome {
    let text: String =
        list(heap, characters)?.into_iter().map(character).collect::<Outcome<_>>()?;
    checked(heap, &text)
}

pub fn from_symbol(heap: &mut Heap, value: Value) -> Outcome {
    checked(heap, symbol(value)?.as_str())
}

pub fn to_symbol(heap: &mut Heap, value: Value) -> Outcome {
    let text = string(heap, value)?;
    heap.reserve(text.len(), text.width())?;
    Ok(heap.intern(&text.to_utf8()))
}

pub fn numbered(heap: &mut Heap, stem: Value, separator: Value, count: Value) -> Outcome {
    let (stem, separator) = (symbol(stem)?, string(heap, separator)?.to_utf8());
    Ok(heap.intern(&format!("{stem}{separator}{}", number(heap, count)?.to_text(10))))
}
