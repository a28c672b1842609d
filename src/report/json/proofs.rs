//! The answer of `prove`.

use serde::Serialize;

use super::{Place, Remark, Text, answer, place, remark, texts};
use crate::claims::Verdict;
use crate::diagnostic::{Diagnostic, Doubt, Note};
use crate::driver::{self, Proof};
use crate::syntax::{Datum, Sources};

#[derive(Serialize)]
struct Answer<'a> {
    claims: Vec<Claim<'a>>,
    conditions: Conditions<'a>,
}

#[derive(Serialize)]
struct Claim<'a> {
    claim: &'a str,
    explanations: Vec<Explanation<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Vec<Text<&'a Datum>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<Text<&'a Datum>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    possible: Option<Text<&'a Datum>>,
    verdict: &'a str,
}

#[derive(Serialize)]
pub(super) struct Explanation<'a> {
    places: Vec<Place<'a>>,
    reasons: Vec<Remark<'a>>,
    text: &'a str,
}

#[derive(Serialize)]
pub(super) struct Conditions<'a> {
    assumed: &'a [&'static str],
    dialect: Option<&'a str>,
    given: Vec<Given<'a>>,
    trust_skipped: bool,
    warnings: Vec<Warning<'a>>,
}

#[derive(Serialize)]
struct Given<'a> {
    file: &'a str,
    parameter: &'a str,
}

#[derive(Serialize)]
struct Warning<'a> {
    place: Option<Place<'a>>,
    skipped: bool,
    text: &'a str,
}

pub fn proofs(proofs: &[Proof], under: &driver::Conditions, sources: &Sources) -> String {
    answer(Answer {
        claims: proofs.iter().map(|proof| claim(proof, sources)).collect(),
        conditions: conditions(under, sources),
    })
}

fn claim<'a>(proof: &'a Proof, sources: &'a Sources) -> Claim<'a> {
    let (input, output) = match &proof.verdict {
        Verdict::Refuted { input, output } => (input.as_deref(), Some(output)),
        _ => (None, None),
    };
    Claim {
        claim: &proof.claim,
        explanations: proof.explanations.iter().map(|own| explanation(own, sources)).collect(),
        input: input.map(texts),
        output: output.map(Text),
        possible: proof.example.as_ref().map(Text),
        verdict: proof.verdict.word(),
    }
}

pub(super) fn explanation<'a>(note: &'a Diagnostic, sources: &'a Sources) -> Explanation<'a> {
    let reasons = note.notes.iter().filter_map(|step| match step {
        Note::At(span, text) => Some(remark(*span, text, sources)),
        _ => None,
    });
    Explanation {
        places: note.labels.iter().filter_map(|label| place(label.0, sources)).collect(),
        reasons: reasons.collect(),
        text: &note.message,
    }
}

pub(super) fn conditions<'a>(
    under: &'a driver::Conditions,
    sources: &'a Sources,
) -> Conditions<'a> {
    let given = under.given.iter().map(|(name, file)| Given { file, parameter: name.as_str() });
    let warnings = under.warnings.iter().map(|warning| Warning {
        place: warning.labels.first().and_then(|label| place(label.0, sources)),
        skipped: warning.doubt != Doubt::None,
        text: &warning.message,
    });
    Conditions {
        assumed: &under.assumed,
        dialect: under.dialect.map(|dialect| dialect.name()),
        given: given.collect(),
        trust_skipped: under.trusts_skipped,
        warnings: warnings.collect(),
    }
}
