//! Standard values: one word each, an immediate or a handle into the heap.

use crate::syntax::Symbol;

/// The low three bits are a tag. Equal words are `eqv?`, and so are boxed numbers of equal value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value(pub u64);

const TAG_BITS: u32 = 3;
const FIXNUM: u64 = 0;
const PAIR: u64 = 1;
const CLOSURE: u64 = 2;
/// Anything else in the heap; its header says what.
const OBJECT: u64 = 3;
const SYMBOL: u64 = 4;
const CHAR: u64 = 5;
const SPECIAL: u64 = 6;

impl Value {
    pub const FALSE: Self = Self::tagged(SPECIAL, 0);
    pub const TRUE: Self = Self::tagged(SPECIAL, 1);
    pub const NULL: Self = Self::tagged(SPECIAL, 2);
    pub const UNSPECIFIED: Self = Self::tagged(SPECIAL, 3);
    pub const EOF: Self = Self::tagged(SPECIAL, 4);
    /// What a global or a box holds before it is set. No program sees it.
    pub const ABSENT: Self = Self::tagged(SPECIAL, 5);

    const fn tagged(tag: u64, payload: u64) -> Self {
        Self(payload << TAG_BITS | tag)
    }

    #[inline]
    fn tag(self) -> u64 {
        self.0 & ((1 << TAG_BITS) - 1)
    }

    #[inline]
    fn payload(self, tag: u64) -> Option<usize> {
        (self.tag() == tag).then_some((self.0 >> TAG_BITS) as usize)
    }

    /// An integer, if it fits in 61 bits.
    #[inline]
    pub fn fixnum(integer: i64) -> Option<Self> {
        integer.checked_mul(1 << TAG_BITS).map(Self::from_scaled)
    }

    /// A length, an index or a code, which always fits.
    #[inline]
    pub fn count(count: usize) -> Self {
        Self::tagged(FIXNUM, count as u64)
    }

    #[inline]
    pub fn as_fixnum(self) -> Option<i64> {
        (self.tag() == FIXNUM).then_some(self.0 as i64 >> TAG_BITS)
    }

    /// Eight times each of two fixnums. Sums, remainders and comparisons need no unscaling, and
    /// the word overflows exactly when the fixnum does.
    #[inline]
    pub fn scaled(self, other: Self) -> Option<(i64, i64)> {
        (Self(self.0 | other.0).tag() == FIXNUM).then_some((self.0 as i64, other.0 as i64))
    }

    #[inline]
    pub fn from_scaled(scaled: i64) -> Self {
        Self(scaled as u64)
    }

    pub fn as_symbol(self) -> Option<Symbol> {
        self.payload(SYMBOL).map(|number| Symbol::from_number(number as u32))
    }

    #[inline]
    pub fn is_symbol(self) -> bool {
        self.tag() == SYMBOL
    }

    #[inline]
    pub fn as_char(self) -> Option<char> {
        char::from_u32(self.payload(CHAR)? as u32)
    }

    #[inline]
    pub fn pair(cell: usize) -> Self {
        Self::tagged(PAIR, cell as u64)
    }

    #[inline]
    pub fn closure(cell: usize) -> Self {
        Self::tagged(CLOSURE, cell as u64)
    }

    #[inline]
    pub fn object(cell: usize) -> Self {
        Self::tagged(OBJECT, cell as u64)
    }

    #[inline]
    pub fn is_pair(self) -> bool {
        self.tag() == PAIR
    }

    #[inline]
    pub fn is_closure(self) -> bool {
        self.tag() == CLOSURE
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self.tag() == OBJECT
    }

    #[inline]
    pub fn is_handle(self) -> bool {
        (PAIR..=OBJECT).contains(&self.tag())
    }

    /// The first cell of what a handle refers to.
    #[inline]
    pub fn cell(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }
}

impl From<bool> for Value {
    #[inline]
    fn from(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

impl From<char> for Value {
    #[inline]
    fn from(character: char) -> Self {
        Self::tagged(CHAR, character.into())
    }
}

impl From<Symbol> for Value {
    fn from(name: Symbol) -> Self {
        Self::tagged(SYMBOL, name.number().into())
    }
}
