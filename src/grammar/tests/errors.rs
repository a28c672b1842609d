//! What is said about a bad `.bnf` file.

use super::FILE;
use crate::diagnostic::Note;
use crate::grammar::parse;

#[test]
fn errors_name_the_cause_and_the_place() {
    let texts = [
        "",
        "(define (f x) x)",
        "<a>",
        "<a> = x",
        "<a> ::=",
        "<a> ::= x |",
        "<a> ::= x | | y",
        "<a> ::= x y",
        "<a> ::= <b> y",
        "<a> ::= x <b> | y",
        "<a> ::= x | <b> ::= y",
        "<a> ::= x b ::= y",
        "<a> ::= x ...",
        "<a> ::= (... x)",
        "<a> ::= (x ... ...)",
        "<a> ::= (x | y)",
        "<a> ::= (x . y z)",
        "<a> ::= (x .)",
        "<a> ::= (. x)",
        "<a> ::= (x <b> ::= y",
        "<a> ::= x |y",
        "<a> ::= #0=(x . #0#)",
        "<a> ::= x <a> ::= y",
        "<symbol> ::= x",
        "<expr> ::= (f <epxr>)",
        "<expr> ::= <int>",
        "<expr> ::= <point>",
    ];
    let describe = |text: &str| {
        let error = parse(text, FILE).unwrap_err();
        let span = error.labels[0].0;
        let caret = "^".repeat((span.end - span.start).max(1) as usize);
        let indent = " ".repeat(span.start as usize);
        let mut lines = format!("{text}\n{indent}{caret} {error}\n");
        for note in &error.notes {
            let (Note::Fact(note) | Note::Help(note) | Note::At(_, note)) = note;
            lines += &format!("  = {note}\n");
        }
        lines
    };
    insta::assert_snapshot!(texts.map(describe).join("\n"));
}

#[test]
fn a_stem_that_cannot_be_printed_is_refused() {
    let error = parse("<a> ::= ID-x\u{90}", FILE).unwrap_err();
    assert_eq!(error.message, "this stem has a character that needs bars");
}
