//! The words that mean something in the notation: the spelling that reading and writing share.

use super::Pattern;
use crate::grammar::Sort;
use crate::syntax::{Atom, Symbol};

/// What a word means when it is written with no bars or backslash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `::=`
    Defines,
    /// `...`
    Repeat,
    /// `C`
    Constant,
    /// `ID-stem`
    Stem(&'static str),
    /// `<name>`
    Name(&'static str),
}

pub const PREDEFINED: [(&str, Pattern); 10] = [
    ("any", Pattern::Sort(Sort::Any)),
    ("symbol", Pattern::Sort(Sort::Symbol)),
    ("number", Pattern::Sort(Sort::Number)),
    ("integer", Pattern::Sort(Sort::Integer)),
    ("string", Pattern::Sort(Sort::String)),
    ("char", Pattern::Sort(Sort::Char)),
    ("boolean", Pattern::Sort(Sort::Boolean)),
    ("procedure", Pattern::Sort(Sort::Procedure)),
    ("opaque", Pattern::Sort(Sort::Opaque)),
    ("none", Pattern::Nothing),
];

/// This name is predefined only in a file that has no rule of that name.
pub const GENERATED: &str = "generated";

pub fn mark(word: Symbol) -> Option<Mark> {
    let is_filled = |text: &&str| !text.is_empty();
    match word.as_str() {
        "::=" => Some(Mark::Defines),
        "..." => Some(Mark::Repeat),
        "C" => Some(Mark::Constant),
        word => (word.strip_prefix("ID-").filter(is_filled).map(Mark::Stem)).or_else(|| {
            word.strip_prefix('<')?.strip_suffix('>').filter(is_filled).map(Mark::Name)
        }),
    }
}

pub fn predefined(name: &str) -> Option<Pattern> {
    PREDEFINED.into_iter().find(|row| row.0 == name).map(|row| row.1)
}

pub fn is_predefined(name: &str) -> bool {
    predefined(name).is_some()
}

/// The name of a sort, or of `<none>`.
pub fn predefined_name(pattern: &Pattern) -> &'static str {
    PREDEFINED.iter().find(|row| row.1 == *pattern).map_or("", |row| row.0)
}

/// The atom as a pattern that matches only itself.
pub fn literal(atom: &Atom) -> String {
    let text = atom.to_string();
    match *atom {
        Atom::Symbol(name) if mark(name).is_some() && text == name.as_str() => format!("\\{text}"),
        _ => text,
    }
}

/// Whether `ID-stem` reads back as one word. It does not if the stem needs bars.
pub fn is_writable_stem(stem: Symbol) -> bool {
    let word = format!("ID-{stem}");
    Atom::Symbol(Symbol::new(&word)).to_string() == word
}
