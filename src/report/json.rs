//! Answers as JSON. Data are given as Scheme text.

use serde_json::{Value, json};

use super::validation::SIDES;
use super::{Comparison, Side, Verdict};
use crate::claims::{self, Summary};
use crate::cogen::{Annotation, Chain};
use crate::diagnostic::{Diagnostic, Doubt, Note};
use crate::driver::{Behaviour, Conditions, Proof, Validation};
use crate::grammar::{Bound, Choice, Counterexample, Coverage, Extent, Notation, Step};
use crate::syntax::{Datum, Position, Sources, Span};

/// Changes when a field is removed or changes its meaning, but not when one is added.
const VERSION: u32 = 1;

/// The text of an answer with these fields.
fn answer(mut fields: Value) -> String {
    fields["version"] = VERSION.into();
    format!("{fields:#}\n")
}

pub fn result(result: &Datum) -> String {
    answer(json!({ "result": result.to_string() }))
}

/// The first rule is the start.
pub fn grammar(notation: &Notation, sources: &Sources) -> String {
    let alternative = |choice: &Choice| {
        let places = places(&choice.places, sources);
        json!({ "pattern": notation.pattern_text(choice.pattern), "places": places })
    };
    let rules = notation.productions.iter().map(|rule| {
        let alternatives: Value = rule.choices.iter().map(alternative).collect();
        json!({ "name": rule.name.as_str(), "alternatives": alternatives })
    });
    answer(json!({ "rules": rules.collect::<Value>() }))
}

pub fn verdicts(
    verdicts: &[Verdict],
    coverages: &[(Option<&str>, Coverage)],
    sources: &Sources,
) -> String {
    let step = |step: &Step, notation: &Notation| {
        let rule = &notation[step.production];
        json!({
            "depth": step.depth,
            "rule": rule.name.as_str(),
            "pattern": notation.pattern_text(rule.choices[step.choice].pattern),
            "place": place(step.part.span(), sources),
        })
    };
    let residuals = verdicts.iter().map(|Verdict { file, reading, notation, outcome }| {
        let mut fields = json!({ "file": file, "member": outcome.is_ok() });
        if let Some(name) = reading {
            fields["reading"] = (*name).into();
        }
        match outcome {
            Ok(steps) if steps.is_empty() => {}
            Ok(steps) => {
                fields["derivation"] = steps.iter().map(|each| step(each, notation)).collect()
            }
            Err(rejection) => {
                let message = rejection.to_diagnostic().message;
                let place = place(rejection.span, sources);
                fields["rejection"] = json!({ "place": place, "message": message });
            }
        }
        fields
    });
    let mut fields = json!({ "residuals": residuals.collect::<Value>() });
    if !coverages.is_empty() {
        fields["coverage"] = coverages.iter().map(|each| coverage(each, sources)).collect();
    }
    answer(fields)
}

fn coverage((reading, coverage): &(Option<&str>, Coverage), sources: &Sources) -> Value {
    let Coverage { notation, total, unused } = coverage;
    let unused = unused.iter().map(|&(production, choice)| {
        json!({
            "rule": notation[production].name.as_str(),
            "pattern": notation.pattern_text(choice.pattern),
            "places": places(&choice.places, sources),
        })
    });
    let mut fields = json!({ "alternatives": total, "unused": unused.collect::<Value>() });
    if let Some(name) = reading {
        fields["reading"] = (*name).into();
    }
    fields
}

pub fn comparison(comparison: &Comparison, sources: &Sources) -> String {
    let side = |Side { file, surplus }: &Side| {
        let examples = surplus.examples.iter().map(|Counterexample { datum, places: spans }| {
            json!({ "datum": datum.to_string(), "places": places(spans, sources) })
        });
        let operators = surplus.operators.iter().map(|(operator, spans)| {
            json!({ "name": operator.to_string(), "places": places(spans, sources) })
        });
        json!({
            "file": file,
            "examples": examples.collect::<Value>(),
            "more": surplus.has_more,
            "operators": operators.collect::<Value>(),
        })
    };
    answer(json!({
        "same": comparison.is_same(),
        "exact": comparison.is_exact,
        "old": side(&comparison.old),
        "new": side(&comparison.new),
    }))
}

pub fn samples(samples: &[String]) -> String {
    answer(json!({ "samples": samples }))
}

pub fn annotations(annotations: &[Annotation], sources: &Sources) -> String {
    let forms = annotations.iter().map(|annotation| {
        let parameters = annotation.parameters.iter().map(|(procedure, name, reasons)| {
            json!({ "procedure": procedure.as_str(), "name": name.as_str(), "reasons": chain(reasons, sources) })
        });
        json!({
            "place": annotation.form.and_then(|span| place(span, sources)),
            "dynamic": places(&annotation.dynamic, sources),
            "memo_points": places(&annotation.memo_points, sources),
            "parameters": parameters.collect::<Value>(),
        })
    });
    answer(json!({ "forms": forms.collect::<Value>() }))
}

pub fn proofs(proofs: &[Proof], under: &Conditions, sources: &Sources) -> String {
    let explanation = |note: &Diagnostic| {
        let steps = note.notes.iter().filter_map(|step| match step {
            Note::At(span, text) => Some(json!({ "place": place(*span, sources), "text": text })),
            _ => None,
        });
        let spans: Vec<_> = note.labels.iter().map(|label| label.0).collect();
        json!({ "text": note.message, "places": places(&spans, sources), "reasons": steps.collect::<Value>() })
    };
    let claims = proofs.iter().map(|proof| {
        let explanations: Value = proof.explanations.iter().map(explanation).collect();
        let mut fields = json!({ "claim": proof.claim, "verdict": proof.verdict.word(), "explanations": explanations });
        if let claims::Verdict::Refuted { input, output } = &proof.verdict {
            fields["output"] = output.to_string().into();
            if let Some(input) = input {
                fields["input"] = input.iter().map(Datum::to_string).collect();
            }
        }
        if let Some(example) = &proof.example {
            fields["possible"] = example.to_string().into();
        }
        fields
    });
    answer(json!({ "claims": claims.collect::<Value>(), "conditions": conditions(under, sources) }))
}

fn conditions(conditions: &Conditions, sources: &Sources) -> Value {
    let given = conditions.given.iter();
    let given = given.map(|(name, file)| json!({ "parameter": name.as_str(), "file": file }));
    let warnings = conditions.warnings.iter().map(|warning| {
        json!({
            "text": warning.message,
            "place": warning.labels.first().and_then(|label| place(label.0, sources)),
            "skipped": warning.doubt != Doubt::None,
        })
    });
    json!({
        "dialect": conditions.dialect.map(|dialect| dialect.name()),
        "given": given.collect::<Value>(),
        "trust_skipped": conditions.trusts_skipped,
        "warnings": warnings.collect::<Value>(),
    })
}

pub fn summary(summary: &Summary, sources: &Sources) -> String {
    let bound =
        |bound| if let Bound::Finite(most) = bound { json!(most) } else { json!("unbounded") };
    let extent =
        |extent: Extent| json!({ "smallest": extent.smallest, "largest": bound(extent.largest) });
    let operators = summary.operators.iter().map(|operator| {
        json!({ "name": operator.name, "most": bound(operator.most), "places": places(&operator.places, sources) })
    });
    let procedures = summary.procedures.iter().map(|procedure| {
        json!({
            "name": procedure.name,
            "parameters": extent(procedure.parameters),
            "calls": procedure.calls,
            "places": places(&procedure.places, sources),
        })
    });
    answer(json!({
        "operators": operators.collect::<Value>(),
        "unknown_operators": summary.unknown.is_some(),
        "procedures": procedures.collect::<Value>(),
        "size": extent(summary.size),
        "depth": extent(summary.depth),
    }))
}

pub fn validation(validation: &Validation, under: &Conditions, sources: &Sources) -> String {
    let obstacle = |obstacle: &Diagnostic| {
        let parts = obstacle
            .labels
            .iter()
            .map(|(span, text)| json!({ "place": place(*span, sources), "text": text }));
        json!({ "text": obstacle.message, "parts": parts.collect::<Value>() })
    };
    let mut fields = match validation {
        Validation::Equivalent { pairs } => json!({ "verdict": "equivalent", "pairs": pairs }),
        Validation::Undecided(own) | Validation::Withheld(own) => {
            json!({ "verdict": "undecided", "obstacle": obstacle(own) })
        }
        Validation::Different { input, behaviours, obstacle: own } => {
            let input: Value = input.iter().map(Datum::to_string).collect();
            let mut fields =
                json!({ "verdict": "different", "input": input, "obstacle": obstacle(own) });
            for (side, Behaviour { result, printed }) in SIDES.iter().zip(behaviours) {
                fields[side] = match result {
                    Ok(value) => json!({ "result": value.to_string(), "printed": printed }),
                    Err(message) => json!({ "error": message, "printed": printed }),
                };
            }
            fields
        }
    };
    fields["conditions"] = conditions(under, sources);
    answer(fields)
}

fn chain(chain: &Chain, sources: &Sources) -> Value {
    chain
        .iter()
        .map(|step| json!({ "place": place(step.span, sources), "text": step.text }))
        .collect()
}

fn places(spans: &[Span], sources: &Sources) -> Value {
    spans.iter().filter_map(|&span| place(span, sources)).collect()
}

fn place(span: Span, sources: &Sources) -> Option<Value> {
    let Position { file, line, column } = sources.position(span)?;
    Some(json!({ "file": file, "line": line, "column": column }))
}
