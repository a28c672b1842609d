//! The answer of `grammar`.

use serde::Serialize;

use super::{Place, answer, places};
use crate::grammar::{Choice, Notation};
use crate::syntax::Sources;

#[derive(Serialize)]
struct Answer<'a> {
    /// The first is the start.
    rules: Vec<Rule<'a>>,
}

#[derive(Serialize)]
struct Rule<'a> {
    alternatives: Vec<Alternative<'a>>,
    name: &'a str,
}

#[derive(Serialize)]
struct Alternative<'a> {
    pattern: String,
    places: Vec<Place<'a>>,
}

pub fn grammar(notation: &Notation, sources: &Sources) -> String {
    let alternative = |choice: &Choice| Alternative {
        pattern: notation.pattern_text(choice.pattern),
        places: places(&choice.places, sources),
    };
    let rules = notation.productions.iter().map(|rule| Rule {
        alternatives: rule.choices.iter().map(alternative).collect(),
        name: rule.name.as_str(),
    });
    answer(Answer { rules: rules.collect() })
}
