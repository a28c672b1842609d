//! Records, and the boxes of assigned variables.

use super::operands::{index, symbol};
use crate::standard::fault::{Fault, Outcome, refused};
use crate::standard::heap::{Heap, View};
use crate::standard::value::Value;

#[inline]
fn fields(heap: &Heap, value: Value, tag: Value) -> Option<&[Value]> {
    match heap.view(value) {
        View::Record(own, fields) if Value::from(own) == tag => Some(fields),
        _ => None,
    }
}

#[inline]
fn checked_fields(heap: &Heap, found: Value, tag: Value) -> Outcome<&[Value]> {
    fields(heap, found, tag).ok_or_else(|| Fault::ExpectedRecord { tag, found }.into())
}

pub fn record(heap: &mut Heap, operands: &[Value]) -> Outcome {
    let (&tag, fields) = operands.split_first().ok_or_else(|| refused("needs a tag"))?;
    Ok(heap.record(symbol(tag)?, fields))
}

pub fn is_record(heap: &Heap, value: Value, tag: Value) -> Outcome {
    Ok(fields(heap, value, tag).is_some().into())
}

pub fn get(heap: &Heap, record: Value, tag: Value, position: Value) -> Outcome {
    let fields = checked_fields(heap, record, tag)?;
    Ok(fields[index(position, fields.len())?])
}

pub fn set(heap: &mut Heap, record: Value, tag: Value, position: Value, value: Value) -> Outcome {
    let position = index(position, checked_fields(heap, record, tag)?.len())?;
    heap.store(record, position, value);
    Ok(Value::UNSPECIFIED)
}

pub fn new_box(heap: &mut Heap, contents: Value) -> Outcome {
    Ok(heap.new_box(contents))
}

pub fn empty_box(heap: &mut Heap) -> Outcome {
    Ok(heap.new_box(Value::ABSENT))
}

/// Only lowering writes this and `set_box`, so the operand is always a box.
#[inline(always)]
pub fn unbox(heap: &Heap, holder: Value, name: Value) -> Outcome {
    match heap.field(holder, 0) {
        Value::ABSENT => Err(Fault::Uninitialized(name.as_symbol()).into()),
        contents => Ok(contents),
    }
}

pub fn set_box(heap: &mut Heap, holder: Value, contents: Value) -> Outcome {
    heap.store(holder, 0, contents);
    Ok(Value::UNSPECIFIED)
}
