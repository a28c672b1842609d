//! Numbers as data.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

/// A real number in its narrowest representation. Equality is `eqv?`.
#[derive(Clone, Debug)]
pub enum Number {
    Small(i64),
    /// An integer that does not fit `Small`.
    Big(Arc<BigInt>),
    /// An exact number that is not an integer.
    Ratio(Arc<BigRational>),
    Float(f64),
}

impl Number {
    pub fn is_exact_integer(&self) -> bool {
        matches!(self, Self::Small(_) | Self::Big(_))
    }
}

impl From<BigInt> for Number {
    fn from(integer: BigInt) -> Self {
        integer.to_i64().map_or_else(|| Self::Big(Arc::new(integer)), Self::Small)
    }
}

impl From<BigRational> for Number {
    fn from(ratio: BigRational) -> Self {
        if ratio.is_integer() { ratio.to_integer().into() } else { Self::Ratio(Arc::new(ratio)) }
    }
}

/// All NaNs are written alike, so they are one datum.
fn bits(float: f64) -> u64 {
    if float.is_nan() { f64::NAN.to_bits() } else { float.to_bits() }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Small(a), Self::Small(b)) => a == b,
            (Self::Big(a), Self::Big(b)) => a == b,
            (Self::Ratio(a), Self::Ratio(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => bits(*a) == bits(*b),
            _ => false,
        }
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Small(n) => n.hash(state),
            Self::Big(n) => n.hash(state),
            Self::Ratio(n) => n.hash(state),
            Self::Float(n) => bits(*n).hash(state),
        }
    }
}
