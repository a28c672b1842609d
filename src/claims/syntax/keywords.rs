//! What a name means at the head of a form.
//!
//! Only the forms that are followed are listed here. Whether any other name is syntax is asked of
//! the expander, so a form that is added there leaves a doubt until it is added here too.

use super::Part;
use crate::claims::name::Name;
use crate::expand::{Meaning, meaning_in_any_dialect};
use crate::syntax::Symbol;

pub const UNQUOTES: &[&str] = &["unquote", "unquote-splicing"];

/// In a pattern, each is followed by a procedure and then by patterns.
pub const PATTERN_CALLS: &[&str] = &["?", "="];

/// Each runs code in the patterns of one Scheme, and is a variable in those of another.
pub const DOUBTFUL_PATTERNS: &[&str] = &["app", "==", "get!", "set!"];

#[derive(Clone, Copy, PartialEq)]
pub enum Head {
    /// A form that is followed, with what comes after its keyword.
    Followed(Part),
    /// An import, an export, or an operator's declaration.
    Declaration,
    RecordType,
    /// A form that binds, delays or jumps in a way that is not followed.
    Unread,
    Call,
}

/// `named` is the name that the form's value is bound to.
pub fn head(name: Name, named: Option<Name>) -> Head {
    let Name::Exactly(name) = name else { return Head::Call };
    match followed(name, named) {
        Some(part) => Head::Followed(part),
        // Common in other Schemes, though absint cannot run them.
        None if matches!(name.as_str(), "=>" | "eval" | "named-lambda" | "syntax-case") => {
            Head::Unread
        }
        None => match meaning_in_any_dialect(name, Some(&[])) {
            Some(Meaning::Declaration) => Head::Declaration,
            Some(Meaning::RecordType) => Head::RecordType,
            Some(Meaning::Syntax) => Head::Unread,
            Some(Meaning::Procedure(_)) | None => Head::Call,
        },
    }
}

/// What comes after the keyword, if this is a form that is followed.
fn followed(keyword: Symbol, named: Option<Name>) -> Option<Part> {
    Some(match keyword.as_str() {
        "quote" => Part::Data,
        "quasiquote" => Part::Template,
        "lambda" | "λ" => Part::Lambda(named),
        "case-lambda" => Part::Lambdas(named),
        "define" => Part::Definition,
        "set!" => Part::Binding,
        "let" | "let*" | "letrec" | "letrec*" => Part::Let,
        "let-values" | "let*-values" => Part::LetValues,
        "do" => Part::Do,
        "if" => Part::Test,
        "begin" | "and" | "or" => Part::Body,
        "when" | "unless" => Part::Clause { has_tests: true },
        "cond" => Part::Clauses { has_tests: true },
        "case" => Part::Key,
        "match" => Part::Match,
        _ => return None,
    })
}

/// Whether it is taken to keep its meaning where a program binds it. `match` is a likely name for
/// a procedure, and is not.
pub fn is_keyword(name: Symbol) -> bool {
    let is_followed = followed(name, None).is_some_and(|part| part != Part::Match);
    is_followed || UNQUOTES.contains(&name.as_str()) || matches!(name.as_str(), "=>" | "else")
}

/// Whether it is a macro or a declaration, rather than a procedure or such a keyword.
pub fn is_other_syntax(name: Symbol) -> bool {
    !is_keyword(name) && head(Name::Exactly(name), None) != Head::Call
}

pub fn is_lambda(name: Symbol) -> bool {
    matches!(followed(name, None), Some(Part::Lambda(_) | Part::Lambdas(_)))
}

/// Whether it is a word such as `#:key` or `#!optional`, which is read as a symbol but is no variable.
pub fn is_marker(name: Symbol) -> bool {
    name.as_str().starts_with("#:") || name.as_str().starts_with("#!")
}

/// Whether a list that starts with such a form is a program.
pub fn declares(name: Symbol) -> bool {
    let head = head(Name::Exactly(name), None);
    matches!(head, Head::Followed(Part::Definition) | Head::Declaration | Head::RecordType)
}

/// Whether this symbol, in the declaration of a record type, brings in code: a protocol, a guard
/// or a property.
pub fn adds_code_to_record(name: Symbol) -> bool {
    let is_plain_option = matches!(name.as_str(), "#:transparent" | "#:mutable" | "#:prefab");
    name.as_str() == "protocol" || name.as_str().starts_with("#:") && !is_plain_option
}
