//! The numeric primitives. The common ones try fixnums before they go to the [`tower`].

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Pow, Signed, ToPrimitive, Zero};

use super::World;
use super::operands::{number, string};
use super::tower::{self, Operation, bits, is_float, to_float, to_integer, to_ratio};
use crate::builtins::printing::number_text;
use crate::standard::fault::{Fault, Limit, Outcome, expected, refused};
use crate::standard::heap::Heap;
use crate::standard::value::Value;
use crate::syntax::Number;

/// One number may take this fraction of the heap. Multiplication is not linear, so a runaway
/// squaring would take hours to fill all of it.
pub const NUMBER_SHARE: usize = 512;

fn reserve_bits(heap: &Heap, bits: u64) -> Outcome<()> {
    let most = (heap.max_bytes() / NUMBER_SHARE).max(size_of::<u128>());
    if bits / 8 > most as u64 {
        Err(Limit::Number.into())
    } else {
        heap.reserve(bits as usize / 8, 1)
    }
}

fn division_by_zero() -> Box<Fault> {
    refused("cannot divide by zero")
}

fn complex(operand: Value) -> Box<Fault> {
    expected("a number that gives a real result (complex numbers are not supported)", operand)
}

#[inline(always)]
pub fn add(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    match a.scaled(b).and_then(|(a, b)| a.checked_add(b)) {
        Some(sum) => Ok(Value::from_scaled(sum)),
        None => combine(heap, a, b, &tower::ADD, false),
    }
}

#[inline(always)]
pub fn subtract(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    match a.scaled(b).and_then(|(a, b)| a.checked_sub(b)) {
        Some(difference) => Ok(Value::from_scaled(difference)),
        None => combine(heap, a, b, &tower::SUBTRACT, false),
    }
}

#[inline(always)]
pub fn multiply(world: &mut World, a: Value, b: Value) -> Outcome {
    match a.scaled(b).and_then(|(scaled, _)| scaled.checked_mul(b.as_fixnum()?)) {
        Some(product) => Ok(Value::from_scaled(product)),
        None if world.dialect.exact_zero_absorbs() && [a, b].contains(&Value::count(0)) => {
            number(world, a).and(number(world, b)).map(|_| Value::count(0))
        }
        None => combine(world, a, b, &tower::MULTIPLY, true),
    }
}

pub fn divide(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    if b == Value::count(0) {
        return Err(division_by_zero());
    }
    combine(heap, a, b, &tower::DIVIDE, true)
}

#[inline(never)]
fn combine(heap: &mut Heap, a: Value, b: Value, operation: &Operation, grows: bool) -> Outcome {
    let (a, b) = (number(heap, a)?, number(heap, b)?);
    // A sum of fractions multiplies their denominators.
    if grows || matches!(a, Number::Ratio(_)) || matches!(b, Number::Ratio(_)) {
        reserve_bits(heap, bits(&a) + bits(&b))?;
    }
    Ok(heap.number(operation.apply(&a, &b)))
}

macro_rules! comparisons {
    ($($name:ident = $holds:path;)*) => {$(
        #[inline(always)]
        pub fn $name(heap: &Heap, a: Value, b: Value) -> Outcome {
            match a.scaled(b) {
                Some((a, b)) => Ok($holds(a.cmp(&b)).into()),
                None => compare(heap, a, b, $holds),
            }
        }
    )*};
}

comparisons! {
    equal = Ordering::is_eq;
    less = Ordering::is_lt;
    greater = Ordering::is_gt;
    at_most = Ordering::is_le;
    at_least = Ordering::is_ge;
}

#[inline(never)]
fn compare(heap: &Heap, a: Value, b: Value, holds: fn(Ordering) -> bool) -> Outcome {
    Ok(tower::compare(&number(heap, a)?, &number(heap, b)?).is_some_and(holds).into())
}

#[inline(always)]
pub fn is_zero(heap: &Heap, value: Value) -> Outcome {
    equal(heap, value, Value::count(0))
}

pub fn is_even(heap: &Heap, value: Value) -> Outcome {
    match value.as_fixnum() {
        Some(small) => Ok(small.is_even().into()),
        None => Ok(to_integer(&integer(heap, value)?).is_even().into()),
    }
}

pub fn is_odd(heap: &Heap, value: Value) -> Outcome {
    Ok((is_even(heap, value)? == Value::FALSE).into())
}

pub fn is_nan(heap: &Heap, value: Value) -> Outcome {
    Ok(matches!(number(heap, value)?, Number::Float(float) if float.is_nan()).into())
}

pub fn is_infinite(heap: &Heap, value: Value) -> Outcome {
    Ok(matches!(number(heap, value)?, Number::Float(float) if float.is_infinite()).into())
}

fn integer(heap: &Heap, value: Value) -> Outcome<Number> {
    heap.as_number(value).filter(tower::is_integer).ok_or_else(|| expected("an integer", value))
}

fn exact_integer(heap: &Heap, value: Value) -> Outcome<BigInt> {
    let integer = heap.as_number(value).filter(Number::is_exact_integer);
    Ok(to_integer(&integer.ok_or_else(|| expected("an exact integer", value))?).into_owned())
}

fn finite(heap: &Heap, value: Value) -> Outcome<Number> {
    heap.as_number(value).filter(tower::is_finite).ok_or_else(|| expected("a finite number", value))
}

/// An exact result, made inexact if an operand was.
fn result(heap: &mut Heap, exact: impl Into<Number>, is_inexact: bool) -> Outcome {
    let exact = exact.into();
    Ok(if is_inexact { heap.float(to_float(&exact)) } else { heap.number(exact) })
}

#[inline]
pub fn quotient(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    match a.scaled(b).and_then(|(a, b)| Value::fixnum(a.checked_div(b)?)) {
        Some(quotient) => Ok(quotient),
        None => divide_integers(heap, a, b, |a, b| a / b),
    }
}

#[inline]
pub fn remainder(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    match a.scaled(b).and_then(|(a, b)| a.checked_rem(b)) {
        Some(remainder) => Ok(Value::from_scaled(remainder)),
        None => divide_integers(heap, a, b, |a, b| a % b),
    }
}

#[inline]
pub fn modulo(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    match a.scaled(b) {
        Some((a, b)) if b != 0 => Ok(Value::from_scaled(a.mod_floor(&b))),
        _ => divide_integers(heap, a, b, BigInt::mod_floor),
    }
}

#[inline(never)]
fn divide_integers(
    heap: &mut Heap,
    a: Value,
    b: Value,
    operation: fn(&BigInt, &BigInt) -> BigInt,
) -> Outcome {
    let (a, b) = (integer(heap, a)?, integer(heap, b)?);
    let divisor = to_integer(&b);
    if divisor.is_zero() {
        return Err(division_by_zero());
    }
    result(heap, operation(&to_integer(&a), &divisor), is_float(&a) || is_float(&b))
}

pub fn gcd(heap: &mut Heap, a: Value, b: Value) -> Outcome {
    if let (Some(a), Some(b)) = (a.as_fixnum(), b.as_fixnum()) {
        return Ok(heap.number(Number::Small(a.gcd(&b))));
    }
    let (a, b) = (integer(heap, a)?, integer(heap, b)?);
    result(heap, to_integer(&a).gcd(&to_integer(&b)), is_float(&a) || is_float(&b))
}

pub fn abs(heap: &mut Heap, value: Value) -> Outcome {
    if let Some(magnitude) = value.as_fixnum().and_then(|small| Value::fixnum(small.abs())) {
        return Ok(magnitude);
    }
    match number(heap, value)? {
        Number::Float(float) => Ok(heap.float(float.abs())),
        exact => result(heap, to_ratio(&exact).abs(), false),
    }
}

macro_rules! roundings {
    ($($name:ident = $exact:path, $float:path;)*) => {$(
        pub fn $name(heap: &mut Heap, value: Value) -> Outcome {
            match number(heap, value)? {
                Number::Ratio(ratio) => result(heap, $exact(&ratio), false),
                Number::Float(float) => Ok(heap.float($float(float))),
                Number::Small(_) | Number::Big(_) => Ok(value),
            }
        }
    )*};
}

roundings! {
    floor = BigRational::floor, f64::floor;
    ceiling = BigRational::ceil, f64::ceil;
    round = tower::round, f64::round_ties_even;
    truncate = BigRational::trunc, f64::trunc;
}

pub fn numerator(heap: &mut Heap, value: Value) -> Outcome {
    let number = finite(heap, value)?;
    result(heap, to_ratio(&number).into_raw().0, is_float(&number))
}

pub fn denominator(heap: &mut Heap, value: Value) -> Outcome {
    let number = finite(heap, value)?;
    result(heap, to_ratio(&number).into_raw().1, is_float(&number))
}

pub fn exact(heap: &mut Heap, value: Value) -> Outcome {
    let number = finite(heap, value)?;
    if is_float(&number) { result(heap, to_ratio(&number), false) } else { Ok(value) }
}

pub fn inexact(heap: &mut Heap, value: Value) -> Outcome {
    result(heap, number(heap, value)?, true)
}

pub fn expt(heap: &mut Heap, base_value: Value, exponent: Value) -> Outcome {
    let (base, exponent) = (number(heap, base_value)?, number(heap, exponent)?);
    if exponent == Number::Small(0) {
        return Ok(Value::count(1));
    }
    if is_float(&base) || !exponent.is_exact_integer() {
        if tower::is_negative(&base) && tower::is_finite(&exponent) && !tower::is_integer(&exponent)
        {
            return Err(complex(base_value));
        }
        return Ok(heap.float(to_float(&base).powf(to_float(&exponent))));
    }
    let exponent = to_integer(&exponent);
    let times = match base {
        Number::Small(0) if exponent.is_negative() => return Err(division_by_zero()),
        Number::Small(-1..=1) => 1 + u64::from(exponent.is_even()),
        _ => exponent.magnitude().to_u64().unwrap_or(u64::MAX),
    };
    reserve_bits(heap, bits(&base).saturating_mul(times))?;
    let (above, below) = to_ratio(&base).into_raw();
    let power = BigRational::new_raw(Pow::pow(above, times), Pow::pow(below, times));
    result(heap, if exponent.is_negative() { power.recip() } else { power }, false)
}

fn non_negative(heap: &Heap, value: Value) -> Outcome<Number> {
    Some(number(heap, value)?).filter(|n| !tower::is_negative(n)).ok_or_else(|| complex(value))
}

pub fn sqrt(heap: &mut Heap, value: Value) -> Outcome {
    Ok(heap.number(tower::sqrt(&non_negative(heap, value)?)))
}

pub fn integer_sqrt(heap: &mut Heap, value: Value) -> Outcome {
    non_negative(heap, value)?;
    result(heap, exact_integer(heap, value)?.sqrt(), false)
}

pub fn log(heap: &mut Heap, value: Value) -> Outcome {
    Ok(heap.float(tower::log(&non_negative(heap, value)?)))
}

pub fn exp(heap: &mut Heap, value: Value) -> Outcome {
    Ok(heap.float(to_float(&number(heap, value)?).exp()))
}

/// Each function is exact at one exact point.
macro_rules! trigonometry {
    ($($name:ident($point:literal) = $image:literal;)*) => {$(
        pub fn $name(heap: &mut Heap, value: Value) -> Outcome {
            let operand = to_float(&number(heap, value)?);
            match operand.$name() {
                _ if value == Value::count($point) => Ok(Value::count($image)),
                image if image.is_nan() && operand.is_finite() => Err(complex(value)),
                image => Ok(heap.float(image)),
            }
        }
    )*};
}

trigonometry! {
    sin(0) = 0;
    cos(0) = 1;
    tan(0) = 0;
    asin(0) = 0;
    acos(1) = 0;
}

pub fn atan(heap: &mut Heap, y: Value, x: Value) -> Outcome {
    Ok(heap.float(to_float(&number(heap, y)?).atan2(to_float(&number(heap, x)?))))
}

macro_rules! bitwise {
    ($($name:ident = $operator:tt;)*) => {$(
        pub fn $name(heap: &mut Heap, a: Value, b: Value) -> Outcome {
            match a.scaled(b) {
                Some((a, b)) => Ok(Value::from_scaled(a $operator b)),
                None => result(heap, exact_integer(heap, a)? $operator exact_integer(heap, b)?, false),
            }
        }
    )*};
}

bitwise! {
    bit_and = &;
    bit_or = |;
    bit_xor = ^;
}

pub fn shift(heap: &mut Heap, value: Value, places: Value) -> Outcome {
    if let (Some(small), Some(places @ -63..=63)) = (value.as_fixnum(), places.as_fixnum()) {
        let wide = i128::from(small);
        if let Ok(small) = i64::try_from(if places < 0 { wide >> -places } else { wide << places })
        {
            return Ok(heap.number(Number::Small(small)));
        }
    }
    let (integer, places) = (exact_integer(heap, value)?, exact_integer(heap, places)?);
    let distance = places.magnitude().to_u64().unwrap_or(u64::MAX);
    if places.is_negative() || integer.is_zero() {
        let distance = distance.min(integer.bits());
        return result(heap, integer >> distance, false);
    }
    reserve_bits(heap, integer.bits().saturating_add(distance))?;
    result(heap, integer << distance, false)
}

fn radix(value: Value) -> Outcome<u32> {
    match value.as_fixnum() {
        Some(radix @ 2..=36) => Ok(radix as u32),
        _ => Err(expected("a radix from 2 to 36", value)),
    }
}

pub fn to_string(world: &mut World, value: Value, base: Value) -> Outcome {
    let text = number_text(&number(world, value)?, radix(base)?, world.dialect);
    Ok(world.string(&*text))
}

pub fn from_string(heap: &mut Heap, operand: Value, base: Value) -> Outcome {
    let text = string(heap, operand)?;
    let base = radix(base)?;
    if text.chars().take(64).all(|c| c.is_digit(base)) {
        reserve_bits(heap, text.len() as u64)?;
    }
    let text = text.to_utf8();
    match Number::parse(&text, base) {
        Some(number) => Ok(heap.number(number)),
        None if Number::spells_complex(&text, base) => {
            Err(expected("a real numeral (complex numbers are not supported)", operand))
        }
        None => Ok(Value::FALSE),
    }
}
