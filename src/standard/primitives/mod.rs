//! The standard meaning of each row of the table of primitives.

mod bytes;
mod chars;
mod equality;
mod format;
mod numbers;
mod operands;
mod pairs;
mod ports;
mod records;
mod strings;
#[cfg(test)]
mod tests;
mod tower;
mod types;
mod vectors;

use std::ops::{Deref, DerefMut};

pub use numbers::NUMBER_SHARE;
pub use operands::{items, list_length};
pub use tower::bits;

use super::fault::Outcome;
use super::heap::Heap;
use super::value::Value;
use super::{Console, Options, Silent};
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::{Primitive, table};
use crate::builtins::record_types::Interned;
use crate::semantics::Procedure;

/// All that a primitive can touch. Most need only the heap, to which it dereferences.
pub struct World<'a> {
    pub heap: Heap,
    /// For their names.
    pub procedures: &'a [Procedure],
    pub console: &'a mut dyn Console,
    pub max_procedures: usize,
    pub dialect: Dialect,
    /// See [`crate::semantics::Code::record_types`].
    pub record_types: &'a [Interned],
}

impl World<'static> {
    /// An empty heap, with no program and no console.
    pub fn detached(options: Options, dialect: Dialect) -> Self {
        // `Silent` takes no memory, so nothing is leaked.
        let console = Box::leak(Box::new(Silent));
        Self {
            heap: Heap::new(options),
            procedures: &[],
            console,
            max_procedures: 0,
            dialect,
            record_types: &[],
        }
    }
}

impl Deref for World<'_> {
    type Target = Heap;

    #[inline(always)]
    fn deref(&self) -> &Heap {
        &self.heap
    }
}

impl DerefMut for World<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Heap {
        &mut self.heap
    }
}

/// Applies a meaning to operands that are as many as its arity says.
macro_rules! spread {
    ($meaning:expr, $world:ident, $operands:ident, ANY) => { $meaning($world, $operands) };
    ($meaning:expr, $world:ident, $operands:ident, 0) => { $meaning($world) };
    ($meaning:expr, $world:ident, $operands:ident, 1) => { spread!($meaning, $world, $operands: 0) };
    ($meaning:expr, $world:ident, $operands:ident, 2) => { spread!($meaning, $world, $operands: 0 1) };
    ($meaning:expr, $world:ident, $operands:ident, 3) => { spread!($meaning, $world, $operands: 0 1 2) };
    ($meaning:expr, $world:ident, $operands:ident, 4) => { spread!($meaning, $world, $operands: 0 1 2 3) };
    ($meaning:expr, $world:ident, $operands:ident: $($index:literal)*) => {
        $meaning($world, $($operands[$index]),*)
    };
}

macro_rules! dispatch {
    ($($variant:ident $name:literal $arity:tt => $standard:expr, $grammar:expr;)*) => {
        #[inline(always)]
        fn dispatch(world: &mut World, primitive: Primitive, operands: &[Value]) -> Outcome {
            match primitive {
                $(Primitive::$variant => spread!($standard, world, operands, $arity),)*
            }
        }
    };
}
table!(dispatch);

/// The commonest primitives are compiled into the machine's loop. With all of them there, it
/// would have no registers left for its own state.
#[inline(always)]
pub fn apply(world: &mut World, primitive: Primitive, operands: &[Value]) -> Outcome {
    macro_rules! inlining {
        ($($name:ident)*) => {
            match primitive {
                $(Primitive::$name => dispatch(world, Primitive::$name, operands),)*
                _ => apply_any(world, primitive, operands),
            }
        };
    }
    match operands.len() {
        1 => inlining!(Car Cdr IsPair IsNull IsSymbol IsZero),
        2 => inlining!(
            Cons Eq Eqv Equal Unbox Add Subtract Multiply NumberEqual Less Greater AtMost AtLeast
            Modulo VectorRef
        ),
        _ => apply_any(world, primitive, operands),
    }
}

#[inline(never)]
fn apply_any(world: &mut World, primitive: Primitive, operands: &[Value]) -> Outcome {
    dispatch(world, primitive, operands)
}
