//! Rejections, derivations, and data that are cyclic or very deep.

use super::{datum, notation};
use crate::grammar::Matcher;

const RESIDUALS: &str = "
    <program> ::= (define (ID-main ID-z ...) <expr>)
    <expr> ::= ID-z | C | (cons <expr> <expr>) | (let ((ID-z <expr>)) <expr>) | #(<expr> 1)
             | (<op> <expr> <expr> ...)
    <op> ::= + | -";

fn accepts(grammar: &str, text: &str) -> bool {
    Matcher::new(&notation(grammar)).check(&datum(text)).is_ok()
}

#[test]
fn a_rejection_points_at_the_part_at_fault() {
    let notation = notation(RESIDUALS);
    let mut matcher = Matcher::new(&notation);
    let describe = |text: &str| {
        let rejection = matcher.check(&datum(text)).unwrap_err();
        let indent = " ".repeat(rejection.span.start as usize);
        let caret = "^".repeat((rejection.span.end - rejection.span.start) as usize);
        let notes: String = rejection.notes.iter().map(|note| format!("  = {note}\n")).collect();
        format!("{text}\n{indent}{caret} {}\n{notes}", rejection.to_diagnostic())
    };
    let texts = [
        "7",
        "(defun (main0) 1)",
        "(define (other-0 z0) z0)",
        "(define (main0 z0 y) z0)",
        "(define (main0 . z0) z0)",
        "(define (main0))",
        "(define (main0) 1 2)",
        "(define (main0) (cons 1 (car z0)))",
        "(define (main0) (let ((z0 1) (z1 2)) z0))",
        "(define (main0) (+ 1 2 (quote)))",
        "(define (main0) #(1 2))",
        "(define (main0) #0=(cons #0# y))",
    ];
    insta::assert_snapshot!(texts.map(describe).join("\n"));
}

#[test]
fn a_derivation_names_the_printed_choices() {
    let notation = notation(RESIDUALS);
    let datum = datum("(define (main-0 z_0) (cons 'a (- z_0)))");
    let mut text = String::new();
    for step in Matcher::new(&notation).derivation(&datum).unwrap() {
        let choice = notation.pattern_text(notation[step.production].choices[step.choice].pattern);
        let (indent, name) = ("  ".repeat(step.depth), notation.name_text(step.production));
        text += &format!("{indent}{name} ::= {choice} matches {}\n", step.part);
    }
    insta::assert_snapshot!(text);
}

#[test]
fn a_cyclic_datum_is_a_member_if_no_unfolding_goes_wrong() {
    assert!(accepts("<a> ::= (<integer> ...)", "#0=(1 2 . #0#)"));
    assert!(accepts("<a> ::= x | (f <a> <a>)", "#0=(f #1=(f #0# #1#) x)"));
    assert!(accepts("<a> ::= () | #(<a>)", "#0=#(#0#)"));
    assert!(accepts("<a> ::= () | (1 2 . <a>)", "#0=(1 2 . #0#)"));
    assert!(!accepts("<a> ::= () | (1 2 . <a>)", "#0=(1 2 1 . #0#)"));
    assert!(!accepts("<a> ::= (1 1 1 1 1 1 1)", "#0=(1 . #0#)"));
    assert!(!accepts("<a> ::= (<symbol> ...)", "#0=(a #0#)"));
}

#[test]
fn shared_data_match_as_their_copies_would() {
    assert!(accepts("<a> ::= ((x) (<symbol>))", "(#0=(x) #0#)"));
    assert!(!accepts("<a> ::= ((x) (y))", "(#0=(x) #0#)"));
}

#[test]
fn depth_is_no_limit() {
    let nested = |core: &str| format!("{}{core}{}", "(f ".repeat(200_000), ")".repeat(200_000));
    assert!(accepts("<a> ::= x | (f <a>)", &nested("x")));
    assert!(!accepts("<a> ::= x | (f <a>)", &nested("y")));
    let grammar = format!("<a> ::= {}x{}", "(".repeat(20_000), ")".repeat(20_000));
    assert!(accepts(&grammar, &grammar["<a> ::= ".len()..]));
}
