//! The tests of a value's type.

use super::operands::number;
use super::{World, tower};
use crate::standard::fault::{Outcome, expected};
use crate::standard::heap::{Heap, View};
use crate::standard::value::Value;
use crate::syntax::Number;

macro_rules! tests {
    ($($name:ident($heap:pat, $value:ident) = $test:expr;)*) => {$(
        #[inline]
        pub fn $name($heap: &Heap, $value: Value) -> Outcome {
            Ok($test.into())
        }
    )*};
}

tests! {
    not(_, value) = value == Value::FALSE;
    is_pair(_, value) = value.is_pair();
    is_null(_, value) = value == Value::NULL;
    is_boolean(_, value) = matches!(value, Value::TRUE | Value::FALSE);
    is_symbol(_, value) = value.is_symbol();
    is_char(_, value) = value.as_char().is_some();
    is_procedure(_, value) = value.is_closure();
    is_eof(_, value) = value == Value::EOF;
    is_string(heap, value) = matches!(heap.view(value), View::String(_));
    is_vector(heap, value) = matches!(heap.view(value), View::Vector(_));
    is_bytevector(heap, value) = matches!(heap.view(value), View::Bytes(_));
    is_number(heap, value) =
        value.as_fixnum().is_some() || matches!(heap.view(value), View::Float(_) | View::Exact(_));
    is_rational(heap, value) = heap.as_number(value).is_some_and(|n| tower::is_finite(&n));
    is_integer(heap, value) = heap.as_number(value).is_some_and(|n| tower::is_integer(&n));
    is_exact_integer(heap, value) = heap.as_number(value).is_some_and(|n| n.is_exact_integer());
    is_exact(heap, value) = !matches!(number(heap, value)?, Number::Float(_));
    is_inexact(heap, value) = matches!(number(heap, value)?, Number::Float(_));
}

pub fn eof(_: &Heap) -> Outcome {
    Ok(Value::EOF)
}

#[inline]
pub fn unspecified(_: &Heap) -> Outcome {
    Ok(Value::UNSPECIFIED)
}

pub fn identity(_: &Heap, value: Value) -> Outcome {
    Ok(value)
}

pub fn concrete(_: &Heap) -> Outcome {
    Ok(Value::TRUE)
}

pub fn arity(world: &mut World, value: Value) -> Outcome {
    let procedure = world.as_procedure(value).and_then(|id| world.procedures.get(id.index()));
    let arity = procedure.ok_or_else(|| expected("a procedure", value))?.arity();
    Ok(world.number(Number::Small(arity)))
}
