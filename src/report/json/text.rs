//! The answers of `grammar --text` and `run --text`.

use serde::Serialize;

use super::{Place, answer, places};
use crate::report::listing::Listing;
use crate::syntax::Sources;
use crate::text::Grammar;

#[derive(Serialize)]
struct Rule<'a> {
    alternatives: Vec<Alternative<'a>>,
    name: String,
}

#[derive(Serialize)]
struct Alternative<'a> {
    pattern: String,
    places: Vec<Place<'a>>,
}

pub fn text_grammar(grammar: &Grammar, sources: &Sources) -> String {
    #[derive(Serialize)]
    struct Answer<'a> {
        rules: Vec<Rule<'a>>,
    }
    let rules = grammar.listing(usize::MAX).into_iter().map(|rule| Rule {
        alternatives: (rule.alternatives.into_iter())
            .map(|(pieces, spans)| Alternative {
                pattern: pieces.into_iter().map(|piece| piece.text).collect(),
                places: places(&spans, sources),
            })
            .collect(),
        name: rule.name[1..rule.name.len() - 1].into(),
    });
    answer(Answer { rules: rules.collect() })
}

pub fn text(text: &str) -> String {
    #[derive(Serialize)]
    struct Answer<'a> {
        text: &'a str,
    }
    answer(Answer { text })
}
