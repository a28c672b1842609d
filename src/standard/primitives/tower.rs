//! Arithmetic across integers, rationals and floats. Knows nothing of the heap.

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use crate::syntax::Number;

/// One operation in each representation. `small` may give up, and `integer` then takes over.
pub struct Operation {
    pub small: fn(i64, i64) -> Option<i64>,
    pub integer: fn(&BigInt, &BigInt) -> Number,
    pub ratio: fn(BigRational, BigRational) -> BigRational,
    pub float: fn(f64, f64) -> f64,
}

pub const ADD: Operation = Operation {
    small: i64::checked_add,
    integer: |a, b| (a + b).into(),
    ratio: |a, b| a + b,
    float: |a, b| a + b,
};

pub const SUBTRACT: Operation = Operation {
    small: i64::checked_sub,
    integer: |a, b| (a - b).into(),
    ratio: |a, b| a - b,
    float: |a, b| a - b,
};

pub const MULTIPLY: Operation = Operation {
    small: i64::checked_mul,
    integer: |a, b| (a * b).into(),
    ratio: |a, b| a * b,
    float: |a, b| a * b,
};

/// The divisor must not be an exact zero.
pub const DIVIDE: Operation = Operation {
    small: |a, b| (a.checked_rem(b)? == 0).then(|| a / b),
    integer: |a, b| BigRational::new(a.clone(), b.clone()).into(),
    ratio: |a, b| a / b,
    float: |a, b| a / b,
};

impl Operation {
    #[inline(always)]
    pub fn apply(&self, a: &Number, b: &Number) -> Number {
        if let (&Number::Small(a), &Number::Small(b)) = (a, b)
            && let Some(small) = (self.small)(a, b)
        {
            Number::Small(small)
        } else if is_float(a) || is_float(b) {
            Number::Float((self.float)(to_float(a), to_float(b)))
        } else if a.is_exact_integer() && b.is_exact_integer() {
            (self.integer)(&to_integer(a), &to_integer(b))
        } else {
            (self.ratio)(to_ratio(a), to_ratio(b)).into()
        }
    }
}

/// Exact and inexact numbers are compared exactly, so that the order is transitive.
pub fn compare(a: &Number, b: &Number) -> Option<Ordering> {
    const EXACTLY_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;
    let is_like_float = |number: &Number| match *number {
        Number::Small(small) => small.unsigned_abs() <= EXACTLY_FLOAT,
        _ => is_float(number),
    };
    if is_like_float(a) && is_like_float(b) {
        to_float(a).partial_cmp(&to_float(b))
    } else if !is_finite(a) {
        to_float(a).partial_cmp(&0.0)
    } else if !is_finite(b) {
        0.0.partial_cmp(&to_float(b))
    } else if a.is_exact_integer() && b.is_exact_integer() {
        Some(to_integer(a).cmp(&to_integer(b)))
    } else {
        // The library's own comparison recurses once for each term of a continued fraction.
        let (a, b) = (to_ratio(a), to_ratio(b));
        Some((a.numer() * b.denom()).cmp(&(b.numer() * a.denom())))
    }
}

pub fn is_float(number: &Number) -> bool {
    matches!(number, Number::Float(_))
}

pub fn is_finite(number: &Number) -> bool {
    !matches!(number, Number::Float(float) if !float.is_finite())
}

pub fn is_integer(number: &Number) -> bool {
    number.is_exact_integer() || matches!(number, Number::Float(float) if float.fract() == 0.0)
}

pub fn is_negative(number: &Number) -> bool {
    compare(number, &Number::Small(0)) == Some(Ordering::Less)
}

/// The size of an exact number.
pub fn bits(number: &Number) -> u64 {
    match number {
        Number::Small(small) => (u64::BITS - small.unsigned_abs().leading_zeros()).into(),
        Number::Big(big) => big.bits(),
        Number::Ratio(ratio) => ratio.numer().bits() + ratio.denom().bits(),
        Number::Float(_) => 0,
    }
}

pub fn to_float(number: &Number) -> f64 {
    match number {
        &Number::Small(small) => small as f64,
        Number::Big(big) => big.to_f64().unwrap_or(f64::NAN),
        Number::Ratio(ratio) => ratio.to_f64().unwrap_or(f64::NAN),
        &Number::Float(float) => float,
    }
}

/// The number must be finite.
pub fn to_ratio(number: &Number) -> BigRational {
    match number {
        Number::Ratio(ratio) => (**ratio).clone(),
        &Number::Float(float) => BigRational::from_float(float).unwrap_or_default(),
        _ => to_integer(number).into_owned().into(),
    }
}

/// The number must be an integer, exact or not.
pub fn to_integer(number: &Number) -> Cow<'_, BigInt> {
    match number {
        &Number::Small(small) => Cow::Owned(small.into()),
        Number::Big(big) => Cow::Borrowed(big),
        _ => Cow::Owned(to_ratio(number).to_integer()),
    }
}

/// Halves go to the even neighbour.
pub fn round(ratio: &BigRational) -> BigRational {
    let away = ratio.round();
    if *ratio.denom() == BigInt::from(2) && away.numer().bit(0) { ratio.trunc() } else { away }
}

/// Exact if the root of an exact number is. The number must not be negative.
pub fn sqrt(number: &Number) -> Number {
    if !is_float(number) {
        let ratio = to_ratio(number);
        let root = BigRational::new_raw(ratio.numer().sqrt(), ratio.denom().sqrt());
        if root.numer().pow(2) == *ratio.numer() && root.denom().pow(2) == *ratio.denom() {
            return root.into();
        } else if to_float(number).is_infinite() {
            return Number::Float(to_float(&root.into()));
        }
    }
    Number::Float(to_float(number).sqrt())
}

/// The natural logarithm, also of exact numbers beyond the range of floats.
pub fn log(number: &Number) -> f64 {
    let of_integer = |integer: &BigInt| {
        let excess = integer.bits().saturating_sub(1000);
        to_float(&(integer.abs() >> excess).into()).ln() + excess as f64 * std::f64::consts::LN_2
    };
    match number {
        Number::Big(big) => of_integer(big),
        Number::Ratio(ratio) if !to_float(number).is_normal() => {
            of_integer(ratio.numer()) - of_integer(ratio.denom())
        }
        _ => to_float(number).ln(),
    }
}
