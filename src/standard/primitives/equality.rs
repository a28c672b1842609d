//! Equality and hashing, which end on cyclic data and do not recurse.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};
use smallvec::{SmallVec, smallvec};

use super::operands::items;
use crate::builtins::record_types::is_transparent;
use crate::standard::fault::Outcome;
use crate::standard::heap::{Heap, View};
use crate::standard::value::Value;
use crate::support::deeper;

/// How many objects `equal?` compares before it starts to watch for cycles and sharing.
const UNWATCHED: usize = 10_000;

/// How many parts of a value its hash depends on.
const HASHED: usize = 256;

#[inline(always)]
pub fn eqv(heap: &Heap, a: Value, b: Value) -> Outcome {
    Ok(is_eqv(heap, a, b).into())
}

#[inline(always)]
pub fn equal(heap: &Heap, a: Value, b: Value) -> Outcome {
    Ok(is_equal(heap, a, b).into())
}

#[inline(always)]
pub fn is_eqv(heap: &Heap, a: Value, b: Value) -> bool {
    a == b || (a.is_object() && b.is_object() && are_one_number(heap, a, b))
}

#[inline(never)]
fn are_one_number(heap: &Heap, a: Value, b: Value) -> bool {
    heap.as_number(a).is_some_and(|a| Some(a) == heap.as_number(b))
}

#[inline(always)]
pub fn is_equal(heap: &Heap, a: Value, b: Value) -> bool {
    a == b || (a.is_handle() && b.is_handle() && unfold_alike(heap, a, b))
}

/// Hopcroft and Karp's test: two objects that are being compared are taken to be equal if they
/// meet again. It takes time nearly linear in the number of objects.
#[inline(never)]
fn unfold_alike(heap: &Heap, a: Value, b: Value) -> bool {
    let mut classes = Classes { unwatched: UNWATCHED, parents: FxHashMap::default() };
    let mut pending: SmallVec<[(Value, Value); 16]> = smallvec![(a, b)];
    while let Some((a, b)) = pending.pop() {
        if a == b {
            continue;
        }
        let (left, right) = match (heap.pair_fields(a), heap.pair_fields(b)) {
            (Some(left), Some(right)) => (left, right),
            _ => match (heap.view(a), heap.view(b)) {
                (View::Vector(left), View::Vector(right)) if left.len() == right.len() => {
                    (left, right)
                }
                (View::Record(tag, left), View::Record(other, right))
                    if tag == other && is_transparent(tag) =>
                {
                    (left, right)
                }
                (View::Record(..), View::Record(..)) => {
                    let Some(values) = paired_values(heap, a, b) else { return false };
                    if classes.merge(a, b, values.len()) {
                        pending.extend(values);
                    }
                    continue;
                }
                (View::String(left), View::String(right)) if left == right => continue,
                (View::Bytes(left), View::Bytes(right)) if left == right => continue,
                _ if is_eqv(heap, a, b) => continue,
                _ => return false,
            },
        };
        if classes.merge(a, b, left.len()) {
            for (&a, &b) in left.iter().zip(right).rev().filter(|(a, b)| a != b) {
                pending.push((a, b));
            }
        }
    }
    true
}

/// The kind and the nodes of one of Racket's mutable tables, as `library/tables.scm` lays it out.
fn racket_table(heap: &Heap, table: Value) -> Option<(Value, impl Iterator<Item = &[Value]>)> {
    let fields = |value| match heap.view(value) {
        View::Record(tag, fields) => Some((tag, fields)),
        _ => None,
    };
    let (tag, &[.., kind, all]) = fields(table)? else { return None };
    if tag.as_str() != "hash-table" || kind == Value::FALSE {
        return None;
    }
    let nodes = items(heap, fields(all)?.1[0]).filter_map(move |node| Some(fields(node)?.1));
    Some((kind, nodes.filter(|node| node[3] == Value::TRUE)))
}

/// The values of two such tables, key by key, if they have the same kind and keys.
fn paired_values(heap: &Heap, a: Value, b: Value) -> Option<Vec<(Value, Value)>> {
    let ((kind, left), (other, right)) = (racket_table(heap, a)?, racket_table(heap, b)?);
    let (mut by_hash, mut count) = (FxHashMap::<Value, Vec<_>>::default(), 0);
    for node in right {
        by_hash.entry(node[2]).or_default().push(node);
        count += 1;
    }
    let same = if kind.as_symbol()?.as_str() == "eq" { is_eqv } else { is_equal };
    let partner = |node: &[Value]| {
        let found =
            by_hash.get(&node[2])?.iter().find(|it| deeper(|| same(heap, node[0], it[0])))?;
        Some((node[1], found[1]))
    };
    left.map(partner)
        .collect::<Option<Vec<_>>>()
        .filter(|pairs| kind == other && pairs.len() == count)
}

struct Classes {
    unwatched: usize,
    parents: FxHashMap<Value, Value>,
}

impl Classes {
    /// Says whether two objects of this many fields must still be compared.
    #[inline]
    fn merge(&mut self, a: Value, b: Value, fields: usize) -> bool {
        self.unwatched = self.unwatched.saturating_sub(fields.div_ceil(2));
        if self.unwatched > 0 {
            return true;
        }
        let (a, b) = (self.root(a), self.root(b));
        a != b && self.parents.insert(a, b).is_none()
    }

    fn root(&mut self, mut object: Value) -> Value {
        while let Some(&parent) = self.parents.get(&object) {
            let Some(&grandparent) = self.parents.get(&parent) else { return parent };
            self.parents.insert(object, grandparent);
            object = grandparent;
        }
        object
    }
}

pub fn hash(heap: &Heap, value: Value) -> Outcome {
    let mut hasher = FxHasher::default();
    let mut pending: SmallVec<[Value; 16]> = smallvec![value];
    for budget in (0..HASHED).rev() {
        let Some(value) = pending.pop() else { break };
        match (heap.as_pair(value), heap.view(value)) {
            (Some([car, cdr]), _) => {
                hasher.write_u8(1);
                pending.extend([cdr, car]);
            }
            (_, View::Vector(items)) => {
                hasher.write_usize(items.len());
                pending.extend(items[..items.len().min(budget)].iter().rev().copied());
            }
            (_, View::Record(tag, fields)) if is_transparent(tag) => {
                tag.as_str().hash(&mut hasher);
                pending.extend(fields[..fields.len().min(budget)].iter().rev().copied());
            }
            (_, View::Record(..)) if racket_table(heap, value).is_some() => hasher.write_u8(2),
            (_, View::String(text)) => text.chars().for_each(|c| c.hash(&mut hasher)),
            (_, View::Bytes(bytes)) => hasher.write(bytes),
            _ => add_identity(heap, value, &mut hasher),
        }
    }
    Ok(finish(&hasher))
}

pub fn hash_eqv(heap: &Heap, value: Value) -> Outcome {
    let mut hasher = FxHasher::default();
    add_identity(heap, value, &mut hasher);
    Ok(finish(&hasher))
}

/// Objects never move, so a handle will do. A symbol's number would differ from run to run.
fn add_identity(heap: &Heap, value: Value, hasher: &mut FxHasher) {
    match (value.as_symbol(), heap.as_number(value)) {
        (Some(name), _) => name.as_str().hash(hasher),
        (_, Some(number)) => number.hash(hasher),
        _ => value.hash(hasher),
    }
}

fn finish(hasher: &FxHasher) -> Value {
    Value::count(hasher.finish() as u32 as usize)
}
