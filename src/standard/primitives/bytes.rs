//! Bytevectors.

use super::operands::{index, size, string};
use super::strings;
use crate::standard::fault::{Outcome, expected};
use crate::standard::heap::{Heap, View};
use crate::standard::value::Value;

fn bytes(heap: &Heap, value: Value) -> Outcome<&[u8]> {
    match heap.view(value) {
        View::Bytes(bytes) => Ok(bytes),
        _ => Err(expected("a bytevector", value)),
    }
}

fn byte(value: Value) -> Outcome<u8> {
    let byte = value.as_fixnum().and_then(|small| small.try_into().ok());
    byte.ok_or_else(|| expected("a byte, from 0 to 255", value))
}

pub fn make(heap: &mut Heap, length: Value, fill: Value) -> Outcome {
    let (length, fill) = (size(heap, length)?, byte(fill)?);
    heap.reserve(length, 1)?;
    Ok(heap.bytevector(vec![fill; length]))
}

pub fn length(heap: &Heap, value: Value) -> Outcome {
    Ok(Value::count(bytes(heap, value)?.len()))
}

pub fn get(heap: &Heap, value: Value, position: Value) -> Outcome {
    let bytes = bytes(heap, value)?;
    Ok(Value::count(bytes[index(position, bytes.len())?].into()))
}

pub fn set(heap: &mut Heap, value: Value, position: Value, replacement: Value) -> Outcome {
    let position = index(position, bytes(heap, value)?.len())?;
    heap.set_byte(value, position, byte(replacement)?);
    Ok(Value::UNSPECIFIED)
}

pub fn to_string(heap: &mut Heap, value: Value) -> Outcome {
    let text = String::from_utf8(bytes(heap, value)?.to_vec());
    strings::checked(heap, &text.map_err(|_| expected("valid UTF-8", value))?)
}

pub fn from_string(heap: &mut Heap, value: Value) -> Outcome {
    let text = string(heap, value)?.to_utf8();
    heap.reserve(text.len(), 1)?;
    Ok(heap.bytevector(text.into_bytes()))
}
