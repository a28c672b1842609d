//! Making and reading each kind of object.

use super::layout::{Blob, Header, Segment, Shape};
use super::{Heap, Text};
use crate::semantics::ProcedureId;
use crate::standard::value::Value;
use crate::syntax::{Number, Symbol};

/// A longer vector is a blob: the holes between old objects are seldom large.
const LONGEST_INLINE_VECTOR: usize = 15;

/// What an object is, for one that is neither a pair nor a closure.
pub enum View<'a> {
    Vector(&'a [Value]),
    String(&'a Text),
    Bytes(&'a [u8]),
    Float(f64),
    Exact(&'a Number),
    Record(Symbol, &'a [Value]),
    Continuation(&'a Segment),
    Other,
}

impl Heap {
    #[inline(always)]
    pub fn view(&self, value: Value) -> View<'_> {
        if !value.is_object() {
            return View::Other;
        }
        let [header, word] = self.cells[value.cell()];
        let header = Header(header);
        let fields = || &self.cells.as_flattened()[2 * value.cell() + 1..][..header.length()];
        if header.is(Shape::Vector) {
            View::Vector(fields())
        } else if header.is(Shape::Record) {
            View::Record(Symbol::from_number(header.detail()), fields())
        } else if header.is(Shape::Float) {
            View::Float(f64::from_bits(word.0))
        } else if header.is(Shape::Blob) {
            match &self.blobs[word.0 as usize] {
                Blob::Vector { items, .. } => View::Vector(items),
                Blob::String(text) => View::String(text),
                Blob::Bytes(bytes) => View::Bytes(bytes),
                Blob::Number(number) => View::Exact(number),
                Blob::Continuation(segment) => View::Continuation(segment),
                Blob::Free => View::Other,
            }
        } else {
            View::Other
        }
    }

    #[inline(always)]
    pub fn cons(&mut self, car: Value, cdr: Value) -> Value {
        let cell = self.allocate(1);
        self.cells[cell] = [car, cdr];
        Value::pair(cell)
    }

    #[inline(always)]
    pub fn as_pair(&self, value: Value) -> Option<[Value; 2]> {
        value.is_pair().then(|| self.cells[value.cell()])
    }

    pub fn pair_fields(&self, value: Value) -> Option<&[Value]> {
        value.is_pair().then(|| &self.cells[value.cell()][..])
    }

    /// `(items ... . tail)`
    pub fn list(&mut self, items: &[Value], tail: Value) -> Value {
        items.iter().rfold(tail, |rest, &item| self.cons(item, rest))
    }

    #[inline(always)]
    pub fn closure(&mut self, procedure: ProcedureId, captured: &[Value]) -> Value {
        Value::closure(self.allocate_object(Shape::Closure, procedure.0, captured))
    }

    #[inline(always)]
    pub fn as_procedure(&self, value: Value) -> Option<ProcedureId> {
        value.is_closure().then(|| ProcedureId(Header(self.cells[value.cell()][0]).detail()))
    }

    /// A field of a closure or a box.
    #[inline(always)]
    pub fn field(&self, object: Value, index: usize) -> Value {
        self.cells.as_flattened()[2 * object.cell() + 1 + index]
    }

    pub fn new_box(&mut self, contents: Value) -> Value {
        Value::object(self.allocate_object(Shape::Box, 0, &[contents]))
    }

    pub fn record(&mut self, tag: Symbol, fields: &[Value]) -> Value {
        Value::object(self.allocate_object(Shape::Record, tag.number(), fields))
    }

    pub fn vector(&mut self, items: &[Value]) -> Value {
        if items.len() <= LONGEST_INLINE_VECTOR {
            return Value::object(self.allocate_object(Shape::Vector, 0, items));
        }
        self.allocate_blob(Blob::Vector { items: items.into(), has_handles: true })
    }

    pub fn filled_vector(&mut self, length: usize, fill: Value) -> Value {
        if length <= LONGEST_INLINE_VECTOR {
            return self.vector(&[fill; LONGEST_INLINE_VECTOR][..length]);
        }
        let items = vec![fill; length].into();
        self.allocate_blob(Blob::Vector { items, has_handles: fill.is_handle() })
    }

    pub fn string(&mut self, text: impl Into<Text>) -> Value {
        self.allocate_blob(Blob::String(text.into()))
    }

    pub fn bytevector(&mut self, bytes: impl Into<Box<[u8]>>) -> Value {
        self.allocate_blob(Blob::Bytes(bytes.into()))
    }

    pub fn continuation(&mut self, segment: Segment) -> Value {
        self.allocate_blob(Blob::Continuation(Box::new(segment)))
    }

    pub fn float(&mut self, float: f64) -> Value {
        self.allocate_raw(Shape::Float, float.to_bits())
    }

    pub fn number(&mut self, number: Number) -> Value {
        match number {
            Number::Float(float) => self.float(float),
            Number::Small(small) => {
                Value::fixnum(small).unwrap_or_else(|| self.allocate_blob(Blob::Number(number)))
            }
            _ => self.allocate_blob(Blob::Number(number)),
        }
    }

    #[inline]
    pub fn as_number(&self, value: Value) -> Option<Number> {
        match self.view(value) {
            View::Float(float) => Some(Number::Float(float)),
            View::Exact(number) => Some(number.clone()),
            _ => value.as_fixnum().map(Number::Small),
        }
    }

    /// Changes a string, at an index that is in range.
    pub fn set_char(&mut self, string: Value, index: usize, character: char) {
        let blob = self.blob_mut(string);
        let before = blob.bytes();
        if let Blob::String(text) = blob {
            text.set(index, character);
        }
        let growth = blob.bytes() - before;
        self.charge(growth);
    }

    /// Changes a bytevector, at an index that is in range.
    pub fn set_byte(&mut self, bytevector: Value, index: usize, byte: u8) {
        if let Blob::Bytes(bytes) = self.blob_mut(bytevector) {
            bytes[index] = byte;
        }
    }

    fn blob_mut(&mut self, object: Value) -> &mut Blob {
        &mut self.blobs[self.cells[object.cell()][1].0 as usize]
    }
}
