//! The answer of `size`.

use serde::Serialize;

use super::proofs::{Conditions, Explanation, conditions, explanation};
use super::{Place, Text, answer, place, texts};
use crate::driver::{self, Growth};
use crate::report::growth::explanations;
use crate::size::Class;
use crate::syntax::{Datum, Sources};

#[derive(Serialize)]
struct Answer<'a> {
    proved: Option<Text<Class>>,
    measured: Text<Class>,
    family: Vec<Vec<Text<&'a Datum>>>,
    sizes: Vec<Sizes>,
    places: Vec<Place<'a>>,
    explanations: Vec<Explanation<'a>>,
    conditions: Conditions<'a>,
}

#[derive(Serialize)]
struct Sizes {
    input: u64,
    output: f64,
}

pub fn growth(growth: &Growth, under: &driver::Conditions, sources: &Sources) -> String {
    let measured = growth.measured.as_ref();
    let points = measured.iter().flat_map(|measured| &measured.points);
    let labels = growth.blame.iter().flat_map(|note| &note.labels);
    answer(Answer {
        proved: growth.proved.map(Text),
        measured: Text(measured.map_or(Class::Constant, |measured| measured.class)),
        family: measured.iter().flat_map(|own| &own.members).map(|own| texts(own)).collect(),
        sizes: points.map(|point| Sizes { input: point.input, output: point.output }).collect(),
        places: labels.filter_map(|label| place(label.0, sources)).collect(),
        explanations: explanations(growth).map(|own| explanation(own, sources)).collect(),
        conditions: conditions(under, sources),
    })
}
