//! The answer of `summary`.

use serde::Serialize;

use super::{Place, answer, places};
use crate::claims::Summary;
use crate::grammar::{self, Extent};
use crate::syntax::Sources;

#[derive(Serialize)]
struct Answer<'a> {
    depth: Range,
    operators: Vec<Operator<'a>>,
    procedures: Vec<Procedure<'a>>,
    size: Range,
    unknown_operators: bool,
}

#[derive(Serialize)]
struct Operator<'a> {
    most: Bound,
    name: &'a str,
    places: Vec<Place<'a>>,
}

#[derive(Serialize)]
struct Procedure<'a> {
    calls: &'a [String],
    name: &'a str,
    parameters: Range,
    places: Vec<Place<'a>>,
}

#[derive(Serialize)]
struct Range {
    largest: Bound,
    smallest: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Bound {
    Unbounded,
    #[serde(untagged)]
    Finite(u64),
}

pub fn summary(summary: &Summary, sources: &Sources) -> String {
    let operators = summary.operators.iter().map(|operator| Operator {
        most: bound(operator.most),
        name: &operator.name,
        places: places(&operator.places, sources),
    });
    let procedures = summary.procedures.iter().map(|procedure| Procedure {
        calls: &procedure.calls,
        name: &procedure.name,
        parameters: range(procedure.parameters),
        places: places(&procedure.places, sources),
    });
    answer(Answer {
        depth: range(summary.depth),
        operators: operators.collect(),
        procedures: procedures.collect(),
        size: range(summary.size),
        unknown_operators: summary.unknown.is_some(),
    })
}

fn range(extent: Extent) -> Range {
    Range { largest: bound(extent.largest), smallest: extent.smallest }
}

fn bound(bound: grammar::Bound) -> Bound {
    match bound {
        grammar::Bound::Finite(most) => Bound::Finite(most),
        grammar::Bound::Unbounded => Bound::Unbounded,
    }
}
