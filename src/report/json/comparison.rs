//! The answer of `diff`.

use serde::Serialize;

use super::{Place, Text, answer, places, texts};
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
    /// Present only for a program.
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Option<Vec<Text<&'a Datum>>>>,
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

fn side<'a>(own: &'a report::Side, sources: &'a Sources) -> Side<'a> {
    let report::Side { file, surplus, inputs } = own;
    let examples = surplus.examples.iter().enumerate().map(|(index, example)| Example {
        datum: Text(&example.datum),
        input: inputs.as_ref().map(|_| own.input(index).map(texts)),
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
