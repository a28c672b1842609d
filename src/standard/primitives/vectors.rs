//! Vectors.

use super::operands::{index, list, size};
use crate::standard::fault::{Outcome, expected};
use crate::standard::heap::{Heap, View};
use crate::standard::value::Value;

#[inline]
fn elements(heap: &Heap, value: Value) -> Outcome<&[Value]> {
    match heap.view(value) {
        View::Vector(items) => Ok(items),
        _ => Err(expected("a vector", value)),
    }
}

pub fn vector(heap: &mut Heap, items: &[Value]) -> Outcome {
    Ok(heap.vector(items))
}

pub fn make(heap: &mut Heap, length: Value, fill: Value) -> Outcome {
    let length = size(heap, length)?;
    heap.reserve(length, size_of::<Value>())?;
    Ok(heap.filled_vector(length, fill))
}

pub fn length(heap: &Heap, vector: Value) -> Outcome {
    Ok(Value::count(elements(heap, vector)?.len()))
}

#[inline]
pub fn get(heap: &Heap, vector: Value, position: Value) -> Outcome {
    let items = elements(heap, vector)?;
    Ok(items[index(position, items.len())?])
}

pub fn set(heap: &mut Heap, vector: Value, position: Value, value: Value) -> Outcome {
    let position = index(position, elements(heap, vector)?.len())?;
    heap.store(vector, position, value);
    Ok(Value::UNSPECIFIED)
}

pub fn from_list(heap: &mut Heap, items: Value) -> Outcome {
    let items = list(heap, items)?;
    heap.reserve(items.len(), size_of::<Value>())?;
    Ok(heap.vector(&items))
}

pub fn to_list(heap: &mut Heap, vector: Value) -> Outcome {
    let items = elements(heap, vector)?;
    heap.reserve(items.len(), 2 * size_of::<Value>())?;
    let items = items.to_vec();
    Ok(heap.list(&items, Value::NULL))
}
