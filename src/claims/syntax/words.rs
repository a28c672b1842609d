//! The words that mean something special at the head of a form.

use crate::expand::{Meaning, meaning_in_any_dialect};
use crate::support::is_among;
use crate::syntax::Symbol;

pub const UNQUOTES: &[&str] = &["unquote", "unquote-splicing"];

/// In a pattern, each is followed by a procedure and then by patterns.
pub const PATTERN_CALLS: &[&str] = &["?", "="];

const FOLLOWED: &str = "=> and begin case cond define do else if let let* let*-values let-values \
    letrec letrec* or quasiquote quote set! unless when";

const DECLARATIONS: &str =
    "define define-record-type defconstr loadt load import use-modules require struct";

const UNREAD: &str = "=> and-let* caseconstr casematch cond-expand cut cute defmacro delay \
    delay-force eval fluid-let guard include lambda* let-syntax letrec-syntax match-lambda \
    match-lambda* match-let match-let* named-lambda parameterize rec receive syntax-case \
    syntax-rules";

/// Whether it keeps its meaning even where a program binds it.
pub fn is_keyword(word: &str) -> bool {
    is_among(word, FOLLOWED) || is_lambda(word) || UNQUOTES.contains(&word)
}

pub fn is_lambda(word: &str) -> bool {
    matches!(word, "lambda" | "λ" | "case-lambda")
}

pub fn takes_continuation(word: &str) -> bool {
    matches!(word, "call/cc" | "call-with-current-continuation")
}

/// Whether a list that starts with such a form is a program.
pub fn declares(word: &str) -> bool {
    word.starts_with("defprim") || is_among(word, DECLARATIONS)
}

/// Whether it binds, delays or jumps in a way of its own.
pub fn is_unread(word: &str) -> bool {
    let defines =
        "define* define-macro define-record-type define-syntax define-syntax-rule define-values";
    is_among(word, UNREAD) || is_among(word, defines)
}

/// Whether it is an operator that calls a procedure which it is given.
pub fn calls_operand(word: &str) -> bool {
    matches!(meaning_in_any_dialect(Symbol::new(word), None),
 Some(Meaning::Procedure(signature)) if signature.calls.has(0))
}
