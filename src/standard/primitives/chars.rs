//! Characters.

use super::operands::character;
use crate::standard::fault::{Outcome, expected};
use crate::standard::heap::Heap;
use crate::standard::value::Value;

macro_rules! functions {
    ($($name:ident($character:ident) = $result:expr;)*) => {$(
        pub fn $name(_: &Heap, value: Value) -> Outcome {
            let $character = character(value)?;
            Ok($result.into())
        }
    )*};
}

functions! {
    to_integer(c) = Value::count(c as usize);
    upcase(c) = only(c.to_uppercase()).unwrap_or(c);
    downcase(c) = only(c.to_lowercase()).unwrap_or(c);
    is_alphabetic(c) = c.is_alphabetic();
    is_numeric(c) = digit(c).is_some();
    is_whitespace(c) = c.is_whitespace();
    is_upper_case(c) = c.is_uppercase();
    is_lower_case(c) = c.is_lowercase();
    digit_value(c) = digit(c).map_or(Value::FALSE, Value::count);
}

/// A character such as `ß` changes case only as a string.
fn only(mut characters: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if characters.len() == 1 { characters.next() } else { None }
}

/// The zero of each script whose ten decimal digits are recognized.
const ZEROS: &str = "0٠۰߀०০੦૦୦௦౦೦൦෦๐໐༠၀០᠐０";

fn digit(character: char) -> Option<usize> {
    let mut values =
        ZEROS.chars().map_while(|zero| (character as usize).checked_sub(zero as usize));
    values.find(|&value| value < 10)
}

pub fn from_integer(_: &Heap, value: Value) -> Outcome {
    let character = value.as_fixnum().and_then(|code| char::from_u32(code.try_into().ok()?));
    character.map(Value::from).ok_or_else(|| expected("a Unicode scalar value", value))
}

#[inline]
pub fn equal(_: &Heap, a: Value, b: Value) -> Outcome {
    Ok((character(a)? == character(b)?).into())
}
