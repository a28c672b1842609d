//! Answers as JSON. Each object is a type here, and `docs/json.md` describes their fields.

mod annotations;
mod comparison;
mod grammar;
mod growth;
mod membership;
mod proofs;
mod summary;
mod validation;

use std::fmt::Display;

pub use annotations::annotations;
pub use comparison::comparison;
pub use grammar::{grammar, text_grammar};
pub use growth::growth;
pub use membership::verdicts;
pub use proofs::proofs;
use serde::{Serialize, Serializer};
pub use summary::summary;
pub use validation::validation;

use crate::syntax::{Datum, Position, Sources, Span};

/// Changes when a field is removed or changes its meaning, but not when one is added.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Versioned<T> {
    #[serde(flatten)]
    fields: T,
    version: u32,
}

/// The text of an answer with these fields.
fn answer(fields: impl Serialize) -> String {
    document(&Versioned { fields, version: VERSION })
}

pub(super) fn document(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}

/// A string of what a value displays as. For a datum that is Scheme text.
struct Text<T>(T);

impl<T: Display> Serialize for Text<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

fn texts(data: &[Datum]) -> Vec<Text<&Datum>> {
    data.iter().map(Text).collect()
}

#[derive(Serialize)]
struct Place<'a> {
    column: usize,
    file: &'a str,
    line: usize,
}

fn place(span: Span, sources: &Sources) -> Option<Place<'_>> {
    let Position { file, line, column } = sources.position(span)?;
    Some(Place { column, file, line })
}

fn places<'a>(spans: &[Span], sources: &'a Sources) -> Vec<Place<'a>> {
    spans.iter().filter_map(|&span| place(span, sources)).collect()
}

/// Something that is said of a place.
#[derive(Serialize)]
struct Remark<'a> {
    place: Option<Place<'a>>,
    text: &'a str,
}

fn remark<'a>(span: Span, text: &'a str, sources: &'a Sources) -> Remark<'a> {
    Remark { place: place(span, sources), text }
}

pub fn result(result: &Datum) -> String {
    #[derive(Serialize)]
    struct Answer<'a> {
        result: Text<&'a Datum>,
    }
    answer(Answer { result: Text(result) })
}

pub fn text(text: &str) -> String {
    #[derive(Serialize)]
    struct Answer<'a> {
        text: &'a str,
    }
    answer(Answer { text })
}

pub fn samples(samples: &[String]) -> String {
    #[derive(Serialize)]
    struct Answer<'a> {
        samples: &'a [String],
    }
    answer(Answer { samples })
}
