//! Tests of the module as a whole: from text or a raw grammar to what a user sees.

mod attributes;
mod errors;
mod fuzz;
mod inclusion;
mod membership;
mod presenting;
mod properties;
mod random;

use super::{Grammar, Notation, parse, present};
use crate::syntax::{Datum, FileId, read_all};

const FILE: FileId = FileId(0);

fn grammar(text: &str) -> Grammar {
    parse(text, FILE).unwrap_or_else(|error| panic!("{error} in\n{text}"))
}

fn notation(text: &str) -> Notation {
    present(&grammar(text))
}

fn datum(text: &str) -> Datum {
    read_all(text, FILE).unwrap().remove(0)
}
