//! The answer of `cogen --annotate`.

use serde::Serialize;

use super::{Place, Remark, answer, place, places, remark};
use crate::cogen::Annotation;
use crate::syntax::Sources;

#[derive(Serialize)]
struct Answer<'a> {
    forms: Vec<Form<'a>>,
}

#[derive(Serialize)]
struct Form<'a> {
    dynamic: Vec<Place<'a>>,
    memo_points: Vec<Place<'a>>,
    parameters: Vec<Parameter<'a>>,
    place: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Parameter<'a> {
    name: &'a str,
    procedure: &'a str,
    reasons: Vec<Remark<'a>>,
}

pub fn annotations(annotations: &[Annotation], sources: &Sources) -> String {
    answer(Answer { forms: annotations.iter().map(|own| form(own, sources)).collect() })
}

fn form<'a>(annotation: &'a Annotation, sources: &'a Sources) -> Form<'a> {
    let parameters = annotation.parameters.iter().map(|(procedure, name, chain)| Parameter {
        name: name.as_str(),
        procedure: procedure.as_str(),
        reasons: chain.iter().map(|step| remark(step.span, &step.text, sources)).collect(),
    });
    Form {
        dynamic: places(&annotation.dynamic, sources),
        memo_points: places(&annotation.memo_points, sources),
        parameters: parameters.collect(),
        place: annotation.form.and_then(|span| place(span, sources)),
    }
}
