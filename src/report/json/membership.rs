//! The answer of `check`.

use serde::Serialize;

use super::{Place, answer, place, places};
use crate::grammar::{self, Notation};
use crate::report::Verdict;
use crate::syntax::Sources;

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    coverage: Vec<Coverage<'a>>,
    residuals: Vec<Residual<'a>>,
}

#[derive(Serialize)]
struct Residual<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    derivation: Vec<Step<'a>>,
    file: &'a str,
    member: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejection: Option<Rejection<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    depth: usize,
    pattern: String,
    place: Option<Place<'a>>,
    rule: &'a str,
}

#[derive(Serialize)]
struct Rejection<'a> {
    message: String,
    place: Option<Place<'a>>,
}

#[derive(Serialize)]
struct Coverage<'a> {
    alternatives: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    reading: Option<&'a str>,
    unused: Vec<Unused<'a>>,
}

#[derive(Serialize)]
struct Unused<'a> {
    pattern: String,
    places: Vec<Place<'a>>,
    rule: &'a str,
}

pub fn verdicts(
    verdicts: &[Verdict],
    coverages: &[(Option<&str>, grammar::Coverage)],
    sources: &Sources,
) -> String {
    answer(Answer {
        coverage: coverages.iter().map(|(reading, own)| coverage(*reading, own, sources)).collect(),
        residuals: verdicts.iter().map(|verdict| residual(verdict, sources)).collect(),
    })
}

fn residual<'a>(verdict: &Verdict<'a>, sources: &'a Sources) -> Residual<'a> {
    let &Verdict { file, reading, notation, ref outcome } = verdict;
    let rejection = outcome.as_ref().err().map(|rejection| Rejection {
        message: rejection.to_diagnostic().message,
        place: place(rejection.span, sources),
    });
    let derivation = outcome.iter().flatten().map(|own| step(own, notation, sources)).collect();
    Residual { derivation, file, member: outcome.is_ok(), reading, rejection }
}

fn step<'a>(step: &grammar::Step, notation: &Notation, sources: &'a Sources) -> Step<'a> {
    let rule = &notation[step.production];
    Step {
        depth: step.depth,
        pattern: notation.pattern_text(rule.choices[step.choice].pattern),
        place: place(step.part.span(), sources),
        rule: rule.name.as_str(),
    }
}

fn coverage<'a>(
    reading: Option<&'a str>,
    coverage: &grammar::Coverage,
    sources: &'a Sources,
) -> Coverage<'a> {
    let grammar::Coverage { notation, total, unused } = coverage;
    let unused = unused.iter().map(|&(production, choice)| Unused {
        pattern: notation.pattern_text(choice.pattern),
        places: places(&choice.places, sources),
        rule: notation[production].name.as_str(),
    });
    Coverage { alternatives: *total, reading, unused: unused.collect() }
}
