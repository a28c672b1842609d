//! The answer of `validate`.

use serde::Serialize;

use super::proofs::{Conditions, conditions};
use super::{Remark, Text, answer, remark, texts};
use crate::diagnostic::Diagnostic;
use crate::driver::{self, Validation};
use crate::syntax::{Datum, Sources};

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    verdict: Verdict<'a>,
    conditions: Conditions<'a>,
}

#[derive(Serialize)]
#[serde(tag = "verdict", rename_all = "lowercase")]
enum Verdict<'a> {
    Equivalent {
        pairs: usize,
    },
    Different {
        input: Vec<Text<&'a Datum>>,
        source: Behaviour<'a>,
        residual: Behaviour<'a>,
        obstacle: Obstacle<'a>,
    },
    Undecided {
        obstacle: Obstacle<'a>,
    },
}

#[derive(Serialize)]
struct Obstacle<'a> {
    text: &'a str,
    parts: Vec<Remark<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Behaviour<'a> {
    Returns { result: Text<&'a Datum>, printed: &'a str },
    Fails { error: &'a str, printed: &'a str },
}

pub fn validation(
    validation: &Validation,
    under: &driver::Conditions,
    sources: &Sources,
) -> String {
    let verdict = match validation {
        &Validation::Equivalent { pairs } => Verdict::Equivalent { pairs },
        Validation::Undecided(own) | Validation::Withheld(own) => {
            Verdict::Undecided { obstacle: obstacle(own, sources) }
        }
        Validation::Different { input, behaviours: [source, residual], obstacle: own } => {
            Verdict::Different {
                input: texts(input),
                source: behaviour(source),
                residual: behaviour(residual),
                obstacle: obstacle(own, sources),
            }
        }
    };
    answer(Answer { verdict, conditions: conditions(under, sources) })
}

fn obstacle<'a>(obstacle: &'a Diagnostic, sources: &'a Sources) -> Obstacle<'a> {
    let parts = obstacle.labels.iter().map(|(span, text)| remark(*span, text, sources));
    Obstacle { text: &obstacle.message, parts: parts.collect() }
}

fn behaviour(driver::Behaviour { result, printed }: &driver::Behaviour) -> Behaviour<'_> {
    match result {
        Ok(value) => Behaviour::Returns { result: Text(value), printed },
        Err(error) => Behaviour::Fails { error, printed },
    }
}
