//! From values to data, at any depth and with datum labels.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::fault::{Limit, Outcome};
use super::heap::{Heap, View};
use super::primitives::World;
use super::value::Value;
use crate::builtins::record_types::type_name;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

/// Labels what lies on a cycle or, if `label_shared`, all that is met twice.
pub fn export(world: &World, value: Value, label_shared: bool) -> Outcome<Datum> {
    export_with(world, value, label_shared, &mut |_| None)
}

/// Likewise, but `special` may give the datum of any value that has no parts to write.
pub fn export_with(
    world: &World,
    value: Value,
    label_shared: bool,
    special: &mut dyn FnMut(Value) -> Option<Datum>,
) -> Outcome<Datum> {
    let mut labels = find_labels(world, value, label_shared)?;
    let mut label_count = 0;
    let mut open: Vec<Open> = Vec::new();
    let mut next = value;
    loop {
        let mut finished = match labels.get_mut(&next) {
            Some(&mut Some(label)) => {
                Some(Datum { kind: Kind::Reference(label), span: Span::NONE })
            }
            None if parts(world, next).is_none() => {
                special(next).or_else(|| Some(leaf(world, next)))
            }
            unnumbered => {
                let label = unnumbered.map(|label| *label.insert(label_count));
                label_count += u32::from(label.is_some());
                open.push(Open { label, items: Vec::new(), rest: Rest::Start(next) });
                None
            }
        };
        next = loop {
            let Some(innermost) = open.last_mut() else {
                return Ok(finished.unwrap_or_else(|| leaf(world, value)));
            };
            innermost.items.extend(finished.take());
            match innermost.advance(world, |pair| labels.contains_key(&pair)) {
                Some(part) => break part,
                None => finished = open.pop().map(Open::close),
            }
        };
    }
}

/// A list or a vector that is being written.
struct Open<'a> {
    label: Option<u32>,
    items: Vec<Datum>,
    rest: Rest<'a>,
}

enum Rest<'a> {
    Start(Value),
    Vector(&'a [Value]),
    Record(&'a [Value]),
    List(Value),
    /// The last item is the tail.
    Dotted,
}

impl<'a> Open<'a> {
    fn advance(&mut self, heap: &'a World, is_labelled: impl Fn(Value) -> bool) -> Option<Value> {
        let list = match self.rest {
            Rest::Dotted | Rest::List(Value::NULL) => return None,
            Rest::Vector(items) => {
                self.rest = Rest::Vector(items.get(1..)?);
                return Some(items[0]);
            }
            Rest::Record(fields) => {
                self.rest = Rest::Record(fields.get(1..)?);
                return Some(fields[0]);
            }
            Rest::List(tail) if !tail.is_pair() || is_labelled(tail) => {
                self.rest = Rest::Dotted;
                return Some(tail);
            }
            Rest::Start(vector) if !vector.is_pair() => {
                self.rest = Rest::Vector(parts(heap, vector)?);
                if let View::Record(tag, fields) = heap.view(vector) {
                    self.items.push(Datum::symbol(Symbol::new(type_name(tag)), Span::NONE));
                    self.rest = Rest::Record(fields);
                }
                return self.advance(heap, is_labelled);
            }
            Rest::Start(list) | Rest::List(list) => list,
        };
        let [item, tail] = heap.as_pair(list)?;
        self.rest = Rest::List(tail);
        Some(item)
    }

    fn close(self) -> Datum {
        let kind = match self.rest {
            Rest::Dotted => Kind::Dotted,
            Rest::List(_) => Kind::List,
            Rest::Record(_) => Kind::Record,
            Rest::Vector(_) | Rest::Start(_) => Kind::Vector,
        };
        let datum = Datum { kind: kind(self.items.into()), span: Span::NONE };
        match self.label {
            Some(label) => {
                Datum { kind: Kind::Labelled(label, vec![datum].into()), span: Span::NONE }
            }
            None => datum,
        }
    }
}

/// The objects that need a label, none numbered yet. Fails if the datum would not fit the heap.
fn find_labels(
    heap: &World,
    value: Value,
    label_shared: bool,
) -> Outcome<FxHashMap<Value, Option<u32>>> {
    let mut labels = FxHashMap::default();
    // The bytes that each object unfolds into; `None` while the search is inside it.
    let mut sizes: FxHashMap<Value, Option<usize>> = FxHashMap::default();
    let (mut path, mut total) = (Vec::new(), 0);
    let mut rest = std::slice::from_ref(&value);
    loop {
        let Some((&next, later)) = rest.split_first() else {
            let Some((object, before, siblings)) = path.pop() else { return Ok(labels) };
            sizes.insert(object, Some(total - before));
            rest = siblings;
            continue;
        };
        rest = later;
        match parts(heap, next).map(|inside| (inside, sizes.entry(next))) {
            None => total += text_bytes(heap, next),
            Some((inside, Entry::Vacant(entry))) => {
                entry.insert(None);
                path.push((next, total, std::mem::replace(&mut rest, inside)));
                total += size_of::<Datum>() * if next.is_pair() { 1 } else { inside.len() };
            }
            Some((_, Entry::Occupied(entry))) => match *entry.get() {
                Some(size) if !label_shared && !labels.contains_key(&next) => total += size,
                _ => _ = labels.insert(next, None),
            },
        }
        if total > heap.max_bytes().min(usize::MAX / 4) {
            return Err(Limit::Tree.into());
        }
    }
}

fn parts<'a>(heap: &'a World, value: Value) -> Option<&'a [Value]> {
    match heap.view(value) {
        View::Vector(items) => Some(items),
        View::Record(tag, fields) if heap.record_types.iter().any(|it| it.tag == tag) => {
            Some(fields)
        }
        _ => heap.pair_fields(value),
    }
}

fn text_bytes(heap: &Heap, value: Value) -> usize {
    match heap.view(value) {
        View::String(text) => text.len(),
        View::Bytes(bytes) => bytes.len(),
        View::Exact(number) => super::primitives::bits(number) as usize / 3,
        _ => 0,
    }
}

fn leaf(world: &World, value: Value) -> Datum {
    Datum::atom(export_atom(world, value), Span::NONE)
}

/// A value that is neither a pair nor a vector.
pub fn export_atom(world: &World, value: Value) -> Atom {
    let opaque = |name| Atom::Opaque(Symbol::new(name));
    if let Some(name) = value.as_symbol() {
        return Atom::Symbol(name);
    } else if let Some(number) = world.as_number(value) {
        return Atom::Number(number);
    } else if let Some(character) = value.as_char() {
        return Atom::Char(character);
    } else if let Some(procedure) = world.as_procedure(value) {
        return Atom::Procedure(world.procedures.get(procedure.index()).and_then(|p| p.name));
    }
    match (value, world.view(value)) {
        (Value::NULL, _) => Atom::Null,
        (Value::TRUE | Value::FALSE, _) => Atom::Boolean(value == Value::TRUE),
        (Value::EOF, _) => opaque(Atom::EOF),
        (_, View::String(text)) => Atom::String(text.to_utf8().into()),
        (_, View::Bytes(bytes)) => Atom::Bytes(bytes.into()),
        (_, View::Record(tag, _)) => opaque(type_name(tag)),
        _ => opaque("unspecified"),
    }
}

/// The start of a value, for a message: after `budget` parts, `...` stands for the rest.
pub fn sketch(world: &World, value: Value, mut budget: usize) -> Datum {
    sketch_within(world, value, &mut budget)
}

fn sketch_within(world: &World, value: Value, budget: &mut usize) -> Datum {
    if parts(world, value).is_none() {
        return leaf(world, value);
    }
    let mut open = Open { label: None, items: Vec::new(), rest: Rest::Start(value) };
    while let Some(part) = open.advance(world, |_| false) {
        if *budget == 0 {
            open.items.push(Datum::symbol(Symbol::new("..."), Span::NONE));
            break;
        }
        *budget -= 1;
        open.items.push(sketch_within(world, part, budget));
    }
    open.close()
}
