//! Records, and the boxes of assigned variables.

use super::operands::{index, list, symbol};
use crate::builtins::record_types::{Field, Interned, RecordType, Traits, is_a};
use crate::standard::fault::{Fault, Outcome, expected, refused};
use crate::standard::heap::{Heap, View};
use crate::standard::value::Value;

#[inline]
fn fields(heap: &Heap, value: Value, tag: Value) -> Option<&[Value]> {
    match heap.view(value) {
        View::Record(own, fields) if Value::from(own) == tag => Some(fields),
        View::Record(own, fields) if is_a(own, tag.as_symbol()?) => Some(fields),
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

pub fn from_list(heap: &mut Heap, tag: Value, fields: Value) -> Outcome {
    let (Interned { tag, size, own }, fields) = (record_type(tag)?, list(heap, fields)?);
    if fields.len() != size {
        let count = fields.len();
        return Err(refused(format!("got {count} fields, but `{}` has {size}", own.name)));
    }
    Ok(heap.record(tag, &fields))
}

pub fn tag(heap: &Heap, value: Value) -> Outcome {
    Ok(match heap.view(value) {
        View::Record(tag, _) if Interned::of(tag).is_some() => tag.into(),
        _ => Value::FALSE,
    })
}

fn record_type(tag: Value) -> Outcome<Interned> {
    tag.as_symbol().and_then(Interned::of).ok_or_else(|| expected("a record type", tag))
}

pub fn make_type(heap: &mut Heap, name: Value, parent: Value, uid: Value, rest: Value) -> Outcome {
    let parent = (parent != Value::FALSE).then(|| record_type(parent)).transpose()?;
    if parent.is_some_and(|parent| parent.own.traits.is_sealed) {
        return Err(refused("cannot extend a sealed type"));
    }
    let [sealed, opaque, fields @ ..] = &list(heap, rest)?[..] else {
        return Err(refused("needs its flags"));
    };
    let field = |&field: &Value| match list(heap, field)?[..] {
        [class, name] => {
            Ok(Field { name: symbol(name)?, is_mutable: symbol(class)?.as_str() == "mutable" })
        }
        _ => Err(expected("`(mutable name)` or `(immutable name)`", field)),
    };
    let fields = fields.iter().map(field).collect::<Outcome<_>>()?;
    let [is_sealed, is_opaque] = [sealed, opaque].map(|&flag| flag != Value::FALSE);
    let traits = Traits { is_sealed, is_opaque, ..Traits::default() };
    let made = RecordType { name: symbol(name)?, uid: symbol(uid)?, parent, fields, traits };
    Ok(heap.intern(made.intern().tag.as_str()))
}

pub fn type_ref(_: &Heap, tag: Value, key: Value, position: Value) -> Outcome {
    let key = symbol(key)?.as_str();
    if key == "type?" {
        return Ok(record_type(tag).is_ok().into());
    }
    let own = record_type(tag)?.own;
    let position = || index(position, own.fields.len());
    Ok(match key {
        "tag" => tag,
        "name" => own.name.into(),
        "uid" => own.uid.into(),
        "parent" => own.parent.map_or(Value::FALSE, |parent| parent.tag.into()),
        "sealed?" => own.traits.is_sealed.into(),
        "opaque?" => own.traits.is_opaque.into(),
        "count" => Value::count(own.fields.len()),
        "field" => own.fields[position()?].name.into(),
        "mutable?" => own.fields[position()?].is_mutable.into(),
        "place" => Value::count(own.inherited() + position()?),
        _ => return Err(refused(format!("does not know `{key}`"))),
    })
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
