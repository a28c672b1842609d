//! Keeps off the first screen the declarations that every member has word for word.

use rustc_hash::FxHashMap;

use super::draft::{Draft, Form};
use crate::grammar::{Hint, Notation, Pattern, Role, RuleId};
use crate::support::{deeper, is_among};
use crate::syntax::{Atom, Symbol};

/// A declaration of at most this many atoms and lists stays where it is.
const SMALL: usize = 5;

/// Marks the long forms that every member starts or ends with, word for word, so that each gets a
/// rule of its own.
pub fn mark_declarations(draft: &mut Draft) {
    let lines = draft[draft.start].lines.iter();
    let parts = lines.flat_map(|line| draft.elements(line.form)).map(|(part, _)| part.rule);
    let declarations: Vec<_> = (parts.filter(|&rule| !draft.is_users(rule)))
        .filter_map(|rule| Some((rule, declared_name(draft, rule)?)))
        .collect();
    for (rule, name) in declarations {
        let words = literal_words(draft, rule, &mut FxHashMap::default());
        if words.is_some_and(|words| words > SMALL) {
            draft[rule].hint = Some(Hint { role: Role::Declaration, name });
        }
    }
}

/// What a definition defines, or `imports`.
fn declared_name(draft: &Draft, rule: RuleId) -> Option<Symbol> {
    let parts = |rule| draft.only_form(rule).into_iter().flat_map(|form| draft.mentions(form));
    let symbol = |rule| match draft.only_leaf(rule)? {
        Pattern::Atom(atom @ Atom::Symbol(_)) => Some(atom.to_string()),
        _ => None,
    };
    let keyword = symbol(parts(rule).next()?)?;
    if is_among(&keyword, "import use-modules require") {
        return Some(Symbol::new("imports"));
    }
    let target = parts(rule).nth(1).filter(|_| keyword.starts_with("def"))?;
    let name = symbol(target).or_else(|| symbol(parts(target).next()?))?;
    Some(Symbol::new(&format!("{}-declaration", name.trim_matches(['<', '>']))))
}

/// The number of atoms and lists in the rule's member, if it has only one.
fn literal_words(
    draft: &Draft,
    rule: RuleId,
    known: &mut FxHashMap<RuleId, Option<usize>>,
) -> Option<usize> {
    if let Some(&words) = known.get(&rule) {
        return words;
    }
    known.insert(rule, None);
    let (mut form, mut words) = (draft.only_form(rule)?, 1_usize);
    for (element, rest) in draft.elements(form) {
        let part = deeper(|| literal_words(draft, element.rule, known));
        (form, words) = (rest, words.saturating_add(part.filter(|_| !element.is_repeated)?));
    }
    let words = matches!(draft[form], Form::Leaf(Pattern::Atom(_))).then_some(words);
    known.insert(rule, words);
    words
}

pub fn put_declarations_last(
    mut notation: Notation,
    hints: Vec<Option<Hint>>,
) -> (Notation, Vec<Option<Hint>>) {
    let mut rules: Vec<_> = notation.productions.drain(..).zip(hints).enumerate().collect();
    rules.sort_by_key(|(_, (_, hint))| hint.is_some_and(|hint| hint.role == Role::Declaration));
    let mut moved = vec![0; rules.len()];
    rules.iter().enumerate().for_each(|(new, &(old, _))| moved[old] = new);
    for pattern in &mut notation.patterns {
        if let Pattern::Production(production) = pattern {
            *production = moved[production.index()].into();
        }
    }
    let hints;
    (notation.productions, hints) = rules.into_iter().map(|(_, rule)| rule).unzip();
    (notation, hints)
}
