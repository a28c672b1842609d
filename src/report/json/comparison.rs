//! The answer of `diff`.

use serde::Serialize;

use super::{Place, Text, answer, places};
use crate::report::{self, Comparison};
use crate::syntax::{Datum, Sources};

#[derive(Serialize)]
struct Answer<'a> {
    exact: bool,
    new: Side<'a>,
    old: Side<'a>,
    same: bool,
}

#[derive(Serialize)]
struct Side<'a> {
    examples: Vec<Example<'a>>,
    file: &'a str,
    more: bool,
    operators: Vec<Operator<'a>>,
}

#[derive(Serialize)]
struct Example<'a> {
    datum: Text<&'a Datum>,
    places: Vec<Place<'a>>,
}

#[derive(Serialize)]
struct Operator<'a> {
    name: String,
    places: Vec<Place<'a>>,
}

pub fn comparison(comparison: &Comparison, sources: &Sources) -> String {
    answer(Answer {
        exact: comparison.is_exact,
        new: side(&comparison.new, sources),
        old: side(&comparison.old, sources),
        same: comparison.is_same(),
    })
}

fn side<'a>(report::Side { file, surplus }: &'a report::Side, sources: &'a Sources) -> Side<'a> {
    let examples = surplus.examples.iter().map(|example| Example {
        datum: Text(&example.datum),
        places: places(&example.places, sources),
    });
    let operators = surplus.operators.iter().map(|(operator, spans)| Operator {
        name: operator.to_string(),
        places: places(spans, sources),
    });
    Side {
        examples: examples.collect(),
        file,
        more: surplus.has_more,
        operators: operators.collect(),
    }
}
