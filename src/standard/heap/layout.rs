//! How objects lie in memory.
//!
//! A pair is one cell of two words. Any other object starts with a [`Header`], and its fields
//! fill as many cells as they need. What is large, or is not made of values, lives outside the
//! cells as a [`Blob`], with one cell standing for it.

use super::Text;
use crate::semantics::{Frame, ProcedureId};
use crate::standard::value::Value;
use crate::syntax::Number;

pub type Cell = [Value; 2];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// Its detail is its procedure, and its fields are what it has closed over.
    Closure,
    /// Its detail is its tag.
    Record,
    Vector,
    Box,
    /// It has no fields; the word after the header holds its bits.
    Float,
    /// It has no fields; the word after the header is the blob's index.
    Blob,
}

/// From the low bits up: 3 of shape, 29 of length, and 32 of detail.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Header(pub Value);

impl Header {
    #[inline]
    pub fn new(shape: Shape, length: usize, detail: u32) -> Self {
        Self(Value(shape as u64 | (length as u64) << 3 | u64::from(detail) << 32))
    }

    #[inline]
    pub fn is(self, shape: Shape) -> bool {
        self.0.0 & 7 == shape as u64
    }

    /// The number of fields.
    #[inline]
    pub fn length(self) -> usize {
        (self.0.0 as u32 >> 3) as usize
    }

    #[inline]
    pub fn detail(self) -> u32 {
        (self.0.0 >> 32) as u32
    }

    #[inline]
    pub fn cells(self) -> usize {
        self.length() / 2 + 1
    }
}

#[derive(Default)]
pub enum Blob {
    #[default]
    Free,
    /// One that has never held a handle is not scanned.
    Vector {
        items: Box<[Value]>,
        has_handles: bool,
    },
    String(Text),
    Bytes(Box<[u8]>),
    /// An exact number that is not a fixnum.
    Number(Number),
    Continuation(Box<Segment>),
}

/// The top of a stack that has been set aside. The rest is shared with an earlier continuation.
pub struct Segment {
    /// That continuation, which matters only if this one does not start at the bottom.
    pub below: Value,
    pub first_value: usize,
    pub first_frame: usize,
    pub values: Box<[Value]>,
    pub frames: Box<[Frame]>,
    /// The top-level form at the bottom of the stack, or `None` for a call of the entry.
    pub form: Option<ProcedureId>,
}

impl Blob {
    pub fn bytes(&self) -> usize {
        let contents = match self {
            Self::Free | Self::Number(Number::Small(_) | Number::Float(_)) => 0,
            Self::Vector { items, .. } => size_of_val(&**items),
            Self::String(text) => text.len() * text.width(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Number(Number::Big(big)) => size_of_val(&**big) + big.bits() as usize / 8,
            Self::Number(Number::Ratio(ratio)) => {
                size_of_val(&**ratio) + (ratio.numer().bits() + ratio.denom().bits()) as usize / 8
            }
            Self::Continuation(segment) => {
                size_of::<Segment>() + size_of_val(&*segment.values) + size_of_val(&*segment.frames)
            }
        };
        size_of::<Self>() + contents
    }
}
