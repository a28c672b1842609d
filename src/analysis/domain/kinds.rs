//! What a type predicate can tell apart, as bit masks. Each value has exactly one kind.

use crate::syntax::{Atom, Number};

pub type Kinds = u32;

pub const NOTHING: Kinds = 0;
pub const FALSE: Kinds = 1;
pub const TRUE: Kinds = 1 << 1;
pub const NULL: Kinds = 1 << 2;
pub const INTEGER: Kinds = 1 << 3;
pub const RATIO: Kinds = 1 << 4;
pub const FLOAT: Kinds = 1 << 5;
pub const CHAR: Kinds = 1 << 6;
pub const STRING: Kinds = 1 << 7;
pub const SYMBOL: Kinds = 1 << 8;
pub const BYTES: Kinds = 1 << 9;
pub const PAIR: Kinds = 1 << 10;
pub const VECTOR: Kinds = 1 << 11;
pub const PROCEDURE: Kinds = 1 << 12;
/// Records, and the boxes and continuations that only the library sees.
pub const RECORD: Kinds = 1 << 13;
pub const EOF: Kinds = 1 << 14;
pub const UNSPECIFIED: Kinds = 1 << 15;

pub const ANY: Kinds = (UNSPECIFIED << 1) - 1;
pub const BOOLEAN: Kinds = FALSE | TRUE;
pub const EXACT: Kinds = INTEGER | RATIO;
pub const NUMBER: Kinds = EXACT | FLOAT;
/// The data that hold no other data.
pub const SCALAR: Kinds = BOOLEAN | NULL | NUMBER | CHAR | STRING | SYMBOL | BYTES;

pub fn kind_of(atom: &Atom) -> Kinds {
    match atom {
        Atom::Null => NULL,
        Atom::Boolean(false) => FALSE,
        Atom::Boolean(true) => TRUE,
        Atom::Number(Number::Small(_) | Number::Big(_)) => INTEGER,
        Atom::Number(Number::Ratio(_)) => RATIO,
        Atom::Number(Number::Float(_)) => FLOAT,
        Atom::Char(_) => CHAR,
        Atom::String(_) => STRING,
        Atom::Symbol(_) => SYMBOL,
        Atom::Bytes(_) => BYTES,
        Atom::Procedure(_) => PROCEDURE,
        Atom::Opaque(_) => RECORD,
    }
}

/// Each single kind in a mask.
pub fn each(kinds: Kinds) -> impl Iterator<Item = Kinds> {
    (0..=UNSPECIFIED.ilog2()).map(|bit| 1 << bit).filter(move |kind| kinds & kind != 0)
}
