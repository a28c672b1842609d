//! From data to values, at any depth and with datum labels.

use rustc_hash::FxHashMap;

use super::fault::{Outcome, refused};
use super::heap::Heap;
use super::value::Value;
use crate::builtins::record_types::{Interned, type_name};
use crate::syntax::{Atom, Datum, Kind};

pub fn import(heap: &mut Heap, datum: &Datum) -> Outcome {
    import_with(heap, datum, &|_, _| None)
}

/// Gives the value of a part of a datum that is not to be taken as it is written.
pub type Special<'a> = &'a dyn Fn(&mut Heap, &Datum) -> Option<Value>;

pub fn import_with(heap: &mut Heap, datum: &Datum, special: Special) -> Outcome {
    import_all(heap, datum, &[], special)
}

fn import_all(heap: &mut Heap, datum: &Datum, types: &[Interned], special: Special) -> Outcome {
    let mut import =
        Import { heap, types, special, labels: FxHashMap::default(), pending: Vec::new() };
    let value = import.shell(datum)?;
    while let Some((datum, object, index)) = import.pending.pop() {
        let part = import.shell(datum)?;
        import.heap.store(object, index, part);
    }
    Ok(value)
}

/// Like [`import`], where the datum may hold records of these types.
pub fn import_input(heap: &mut Heap, datum: &Datum, types: &[Interned]) -> Outcome {
    import_all(heap, datum, types, &|_, _| None)
}

pub fn import_atom(heap: &mut Heap, atom: &Atom) -> Value {
    match atom {
        Atom::Null => Value::NULL,
        &Atom::Boolean(truth) => truth.into(),
        Atom::Number(number) => heap.number(number.clone()),
        &Atom::Char(character) => character.into(),
        Atom::String(text) => heap.string(&**text),
        &Atom::Symbol(name) => name.into(),
        Atom::Bytes(bytes) => heap.bytevector(&**bytes),
        Atom::Opaque(name) if name.as_str() == Atom::EOF => Value::EOF,
        Atom::Opaque(_) | Atom::Procedure(_) => Value::UNSPECIFIED,
    }
}

struct Import<'a> {
    heap: &'a mut Heap,
    types: &'a [Interned],
    special: Special<'a>,
    labels: FxHashMap<u32, Value>,
    /// The fields that are still to be filled, the leftmost on top.
    pending: Vec<(&'a Datum, Value, usize)>,
}

impl<'a> Import<'a> {
    /// A datum's value with its fields empty, so that a label can be used inside what it names.
    fn shell(&mut self, mut datum: &'a Datum) -> Outcome {
        let mut labels = Vec::new();
        while let Kind::Labelled(label, inner) = &datum.kind {
            labels.push(*label);
            datum = &inner[0];
        }
        if let Some(value) = (self.special)(self.heap, datum) {
            self.labels.extend(labels.into_iter().map(|label| (label, value)));
            return Ok(value);
        }
        // Data share their parts, so a small one may unfold into a great many values.
        let items = datum.children();
        self.heap.reserve(items.len(), 2 * size_of::<Value>())?;
        let value = match &datum.kind {
            Kind::Atom(atom) => import_atom(self.heap, atom),
            Kind::Reference(label) => *(self.labels.get(label))
                .ok_or_else(|| refused(format!("uses `#{label}#` before any `#{label}=`")))?,
            Kind::Vector(_) => {
                let vector = self.heap.filled_vector(items.len(), Value::FALSE);
                let fields = items.iter().enumerate().rev();
                self.pending.extend(fields.map(|(index, item)| (item, vector, index)));
                vector
            }
            Kind::Record(_) => self.record(datum)?,
            Kind::Dotted(_) => self.spine(&items[..items.len() - 1], items.last()),
            Kind::List(_) | Kind::Labelled(..) => self.spine(items, None),
        };
        self.labels.extend(labels.into_iter().map(|label| (label, value)));
        Ok(value)
    }

    fn record(&mut self, datum: &'a Datum) -> Outcome {
        let (name, fields) = (datum.keyword(), datum.children().get(1..).unwrap_or_default());
        let fits = |it: &&Interned| it.size == fields.len() && type_name(it.tag) == name;
        let Some(found) = self.types.iter().find(fits) else {
            let count = fields.len();
            return Err(refused(format!(
                "has a record `{name}` of {count} fields, but no such type can be input"
            )));
        };
        let record = self.heap.record(found.tag, &vec![Value::FALSE; fields.len()]);
        self.pending.extend(fields.iter().enumerate().rev().map(|(at, item)| (item, record, at)));
        Ok(record)
    }

    fn spine(&mut self, items: &'a [Datum], mut tail: Option<&'a Datum>) -> Value {
        items.iter().rfold(Value::NULL, |rest, item| {
            let pair = self.heap.cons(Value::FALSE, rest);
            self.pending.extend(tail.take().map(|tail| (tail, pair, 1)));
            self.pending.push((item, pair, 0));
            pair
        })
    }
}
