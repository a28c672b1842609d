//! The answer of `grammar`.

use serde::Serialize;

use super::{Place, Text, answer, places, texts};
use crate::grammar::Notation;
use crate::report::grammar::Inputs;
use crate::report::listing::Listing;
use crate::syntax::{Datum, Sources};
use crate::text;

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
    /// Present only if inputs were searched for.
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Option<Vec<Text<&'a Datum>>>>,
    pattern: String,
    places: Vec<Place<'a>>,
}

pub fn grammar(notation: &Notation, inputs: Option<&Inputs>, sources: &Sources) -> String {
    let rules = notation.productions.iter().enumerate().map(|(index, rule)| {
        let alternatives = rule.choices.iter().enumerate().map(|(position, choice)| Alternative {
            input: inputs.map(|inputs| inputs[index][position].as_deref().map(texts)),
            pattern: notation.pattern_text(choice.pattern),
            places: places(&choice.places, sources),
        });
        Rule { alternatives: alternatives.collect(), name: rule.name.as_str() }
    });
    answer(Answer { rules: rules.collect() })
}

pub fn text_grammar(grammar: &text::Grammar, sources: &Sources) -> String {
    let listing = grammar.listing(usize::MAX);
    let rules = listing.iter().map(|rule| {
        let alternatives = rule.alternatives.iter().map(|(pieces, spans)| Alternative {
            input: None,
            pattern: pieces.iter().map(|piece| piece.text.as_str()).collect(),
            places: places(spans, sources),
        });
        Rule { alternatives: alternatives.collect(), name: &rule.name[1..rule.name.len() - 1] }
    });
    answer(Answer { rules: rules.collect() })
}
