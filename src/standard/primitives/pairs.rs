//! Pairs and lists.

use super::equality::{is_equal, is_eqv};
use super::operands::{self, list_length, pair, search};
use crate::standard::fault::{Outcome, expected};
use crate::standard::heap::Heap;
use crate::standard::value::Value;

#[inline(always)]
pub fn cons(heap: &mut Heap, car: Value, cdr: Value) -> Outcome {
    Ok(heap.cons(car, cdr))
}

#[inline(always)]
pub fn car(heap: &Heap, value: Value) -> Outcome {
    Ok(pair(heap, value)?[0])
}

#[inline(always)]
pub fn cdr(heap: &Heap, value: Value) -> Outcome {
    Ok(pair(heap, value)?[1])
}

pub fn set_car(heap: &mut Heap, target: Value, value: Value) -> Outcome {
    set(heap, target, 0, value)
}

pub fn set_cdr(heap: &mut Heap, target: Value, value: Value) -> Outcome {
    set(heap, target, 1, value)
}

fn set(heap: &mut Heap, target: Value, index: usize, value: Value) -> Outcome {
    pair(heap, target)?;
    heap.store(target, index, value);
    Ok(Value::UNSPECIFIED)
}

pub fn is_list(heap: &Heap, value: Value) -> Outcome {
    Ok(((value.is_pair() || value == Value::NULL) && list_length(heap, value).is_some()).into())
}

pub fn length(heap: &Heap, list: Value) -> Outcome {
    list_length(heap, list).map(Value::count).ok_or_else(|| expected("a proper list", list))
}

pub fn append(heap: &mut Heap, front: Value, back: Value) -> Outcome {
    let items = operands::list(heap, front)?;
    heap.reserve(items.len(), 2 * size_of::<Value>())?;
    Ok(heap.list(&items, back))
}

pub fn memq(heap: &Heap, key: Value, list: Value) -> Outcome {
    search(heap, list, |item| Ok(is_eqv(heap, key, item)))
}

pub fn member(heap: &Heap, key: Value, list: Value) -> Outcome {
    search(heap, list, |item| Ok(is_equal(heap, key, item)))
}

pub fn assq(heap: &Heap, key: Value, list: Value) -> Outcome {
    associated(heap, list, |candidate| is_eqv(heap, key, candidate))
}

pub fn assoc(heap: &Heap, key: Value, list: Value) -> Outcome {
    associated(heap, list, |candidate| is_equal(heap, key, candidate))
}

pub use {assq as assv, memq as memv};

fn associated(heap: &Heap, list: Value, is_key: impl Fn(Value) -> bool) -> Outcome {
    let found = search(heap, list, |entry| match heap.as_pair(entry) {
        Some([key, _]) => Ok(is_key(key)),
        None => Err(expected("a list of pairs", list)),
    })?;
    Ok(heap.as_pair(found).map_or(Value::FALSE, |[entry, _]| entry))
}
