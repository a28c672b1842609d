//! Words for what a rule holds.

use super::roles::{Position, Roles};
use crate::grammar::{Notation, Pattern, ProductionId, Sort};
use crate::syntax::Atom;

/// The one production whose repetitions make up all of this one's lists.
pub fn element(notation: &Notation, index: usize) -> Option<ProductionId> {
    let lists = notation.choices(index).filter(|&pattern| *pattern != Pattern::Atom(Atom::Null));
    let mut elements = lists.flat_map(|pattern| match pattern {
        Pattern::List(list) => list.items.iter().map(|item| Some(item.pattern)).collect(),
        _ => vec![None],
    });
    let first = elements.next()??;
    match notation[first] {
        Pattern::Production(element) if elements.all(|other| other == Some(first)) => Some(element),
        _ => None,
    }
}

/// What all of a production's choices are.
pub fn kind(notation: &Notation, index: usize, roles: &Roles) -> Option<&'static str> {
    let patterns = notation.choices(index);
    let all = |test: &dyn Fn(&Pattern) -> bool| patterns.clone().all(test);
    let is_variable = |pattern: &Pattern| {
        matches!(
            pattern,
            Pattern::Stem(_) | Pattern::Sort(Sort::Symbol) | Pattern::Atom(Atom::Symbol(_))
        )
    };
    let is_constant = |pattern: &Pattern| match pattern {
        Pattern::Atom(_) | Pattern::Sort(_) | Pattern::Constant => !is_variable(pattern),
        _ => notation.keyword(pattern) == Some("quote"),
    };
    let is_definition = |pattern: &Pattern| match pattern {
        Pattern::Production(other) => notation
            .choices(other.index())
            .next()
            .is_some_and(|pattern| notation.keyword(pattern) == Some("define")),
        _ => notation.keyword(pattern) == Some("define"),
    };
    let is_operator = |pattern: &Pattern| {
        let is_telling = |c: char| "+*/<=>?".contains(c);
        matches!(pattern, Pattern::Atom(Atom::Symbol(name)) if name.as_str().ends_with(is_telling))
    };
    if all(&is_definition) {
        Some("definition")
    } else if all(&|pattern| matches!(pattern, Pattern::Atom(Atom::Symbol(_)))) {
        let operates = roles.0.contains_key(&Position::Head) || patterns.clone().any(is_operator);
        Some(if operates { "operator" } else { "name" })
    } else if all(&is_variable) {
        Some("variable")
    } else if all(&is_constant) {
        Some("constant")
    } else {
        all(&|pattern| is_variable(pattern) || is_constant(pattern)).then_some("atom")
    }
}

/// The stem of the one variable that a production has, if all else in it is a constant.
pub fn only_stem(notation: &Notation, index: usize) -> Option<String> {
    let mut stems = notation.choices(index).filter(|pattern| matches!(pattern, Pattern::Stem(_)));
    label(notation, stems.next().filter(|_| stems.next().is_none())?)
}

/// The keyword that all of a production's choices start with.
pub fn shared_keyword(notation: &Notation, index: usize) -> Option<&'static str> {
    let mut keywords = notation.choices(index).map(|pattern| notation.keyword(pattern));
    keywords.next()?.filter(|&first| keywords.all(|other| other == Some(first)))
}

/// A word for one alternative. Another rule has one only once it is named.
pub fn label(notation: &Notation, pattern: &Pattern) -> Option<String> {
    let word = match pattern {
        Pattern::Production(other) => notation[*other].name.to_string(),
        Pattern::Atom(Atom::Symbol(name)) | Pattern::Stem(name) => name.to_string(),
        Pattern::Atom(Atom::Null) => "nil".to_owned(),
        Pattern::Atom(Atom::Boolean(value)) => value.to_string(),
        Pattern::Atom(_) | Pattern::Constant => "constant".to_owned(),
        Pattern::Sort(sort) => format!("{sort:?}").to_lowercase(),
        Pattern::List(list) => match (notation.quoted(list), &notation[list.items[0].pattern]) {
            (Some(datum), _) if notation[datum].sequence().is_none() => {
                label(notation, &notation[datum])?
            }
            (_, Pattern::Atom(Atom::Symbol(name)) | Pattern::Stem(name)) => name.to_string(),
            _ => "list".to_owned(),
        },
        _ => "vector".to_owned(),
    };
    word.contains(char::is_alphabetic).then_some(word)
}

/// How many parts of a production are looked at for words that tell it from others.
const MOST_PARTS: usize = 60;

/// The names inside a production, the quoted ones first, since a clause tests for those.
pub fn inner_words(notation: &Notation, index: usize) -> Vec<String> {
    let mut pending: Vec<_> = notation.choices(index).take(MOST_PARTS).collect();
    pending.reverse();
    let mut words = Vec::new();
    for _ in 0..MOST_PARTS {
        let Some(pattern) = pending.pop() else { break };
        let quoted = pattern.sequence().and_then(|list| notation.symbol(notation.quoted(list)?));
        match (quoted, pattern) {
            (Some(name), _) => words.push((false, name.to_owned())),
            (_, Pattern::Atom(Atom::Symbol(_)) | Pattern::Stem(_) | Pattern::Production(_)) => {
                words.extend(label(notation, pattern).map(|word| (true, word)));
            }
            _ => {
                let items = pattern.sequence().into_iter().flat_map(|list| &list.items);
                pending.extend(items.rev().map(|item| &notation[item.pattern]));
            }
        }
    }
    words.sort_by_key(|word| word.0);
    words.into_iter().map(|word| word.1).collect()
}
