//! What raw grammars look like in print.

use super::{grammar, notation};
use crate::grammar::{Grammar, Hint, Role, Rule, RuleId, Shape, brief, counterexample, present};
use crate::syntax::Symbol;

/// Presents `text` as if the analysis had made it: the start aside, a rule has a name only if that
/// starts with `*`, which stands for a recursive procedure's.
fn raw(text: &str) -> String {
    let mut grammar = grammar(text);
    for rule in &mut grammar.rules[1..] {
        let name = rule.hint.and_then(|hint| hint.name.as_str().strip_prefix('*'));
        rule.hint = name.map(|name| Hint { role: Role::Recursive, name: Symbol::new(name) });
    }
    present(&grammar).to_text(100)
}

#[test]
fn raw_grammars() {
    let texts = [
        // The paper's Figure 6.
        "<specialize-0> ::= (define (ID-main ID-z) (cons <*process-expr-2> <b>))
         <*process-expr-2> ::= (cons <c> <*process-expr-2>) | ID-z
         <b> ::= ID-z | (cons <c> <b>)
         <c> ::= <number> | <string> | <char> | #t | #f | (quote <any>)",
        "<appended> ::= (f . <x>) | (g . <some>) | (h . <last>)
         <x> ::= (x . <x>) | (y . <y>) | (z . <z>) | ()
         <y> ::= (y . <y>) | (z . <z>) | ()
         <z> ::= (z . <z>) | ()
         <some> ::= (x) | (x . <some>)
         <last> ::= (x . <last>) | (y . <last>) | (end)",
        "<optional> ::= (f) | (f x x ...) | #(. <any>) | #u8(1 <integer> ...) | (g . <plist>)
         <plist> ::= () | (<symbol> <any> . <plist>)",
        "<subsumed> ::= 1 | <integer> | x1 | ID-x | (f 2) | (f <number>) | (g <none>) | <loop>
         <loop> ::= (h <loop>)",
        "<contained> ::= (f <a> <b>)
         <a> ::= ID-x | 1 | (lambda (ID-x) <b>)
         <b> ::= ID-x | 1 | (lambda (ID-x) <b>) | (if <a> <b> <b>)",
        "<overlapping> ::= (f <a> <b>)
         <a> ::= (p 1) | (q 2) | (r 3) | a
         <b> ::= (p 1) | (q 2) | (r 3) | b",
        "<operators> ::= 0 | (<few> <operators>) | (<many> <operators> <operators>)
         <few> ::= car | cdr
         <many> ::= + | - | * | / | < | =",
        "<procedures> ::= (<d> <d> ...)
         <d> ::= (define (ID-even ID-n) (ID-odd <v>)) | (define (ID-odd ID-n) (ID-even <v>))
         <v> ::= ID-n | n",
        "<wrapped> ::= (define (ID-procedure ID-argument ...) (let ID-loop ((ID-index 0) (ID-total 0))
           (if (< ID-index (vector-length ID-argument)) (call-with-current-continuation (lambda (k)
           (ID-loop (+ ID-index 1) (+ ID-total ID-index)))) ID-total)))",
        // A loop over two elements, with its last turn unrolled.
        "<unrolled> ::= (begin . <first>)
         <first> ::= (end) | (open . <more>) | (open close end)
         <more> ::= (close open . <more>) | (close open close end)",
        "<empty> ::= (a <empty>)",
    ];
    insta::assert_snapshot!(texts.map(raw).join("\n"));
}

#[test]
fn a_tidy_file_is_printed_as_it_is() {
    let text = "\
<expr>      ::= <atom>
              | (<op> <expr> <expr>)
              | (call <name> . <arguments>)
              | (\\C \\... \\<x> \\ID-x \\::= |\\|| |a b| <= \"s\" #\\| 1.5)
<atom>      ::= <name> | C
<op>        ::= + | -
<name>      ::= <symbol>
<arguments> ::= (<expr> ...)
";
    assert_eq!(notation(text).to_text(80), text);
}

#[test]
fn a_stem_that_cannot_be_written_is_widened() {
    for stem in ["", "a b"] {
        let rules = vec![Rule::of(&[Shape::Stem(Symbol::new(stem))])];
        let text = present(&Grammar { start: RuleId(0), rules }).to_text(80);
        assert_eq!(text, "<start> ::= <generated>\n");
    }
}

#[test]
fn a_rule_may_take_the_name_of_generated_names() {
    let own = "<e>         ::= (<generated>)\n<generated> ::= a | b\n";
    assert_eq!(notation(own).to_text(80), own);
    assert_eq!(notation("<e> ::= <generated> | <generated>").to_text(80), "<e> ::= <generated>\n");
}

#[test]
fn large_grammars_print_in_proportion() {
    const COUNT: usize = 5_000;
    let rules: [fn(usize, usize) -> String; 8] = [
        |this, next| format!("<r{this}> ::= (f <r{next}>)\n"),
        |this, next| format!("<r{this}> ::= (f . <r{next}>)\n"),
        |this, next| format!("<r{this}> ::= (<r{next}> . <r{next}>)\n"),
        |this, next| format!("<r{this}> ::= x{this} | <r{next}>\n"),
        |this, next| format!("<r{this}> ::= () | (x{this} . <r{next}>)\n"),
        |this, next| format!("<r{this}> ::= (x{this} ... . <r{next}>)\n"),
        |this, next| format!("<r{this}> ::= a | b | (f <r{next}>) | (f <r0>)\n"),
        |this, next| format!("<r{this}> ::= (<symbol> {this} <r0>) | <r{next}>\n"),
    ];
    for rule in rules {
        let chain: String = (0..COUNT).map(|index| rule(index, index + 1)).collect();
        let text = format!("{chain}<r{COUNT}> ::= end | (again <r0>)");
        assert!(raw(&text).len() < 20 * text.len(), "{}", rule(0, 1));
    }
}

#[test]
fn a_word_is_not_hidden_by_an_alternative_that_matches_it_anyway() {
    for (text, shown) in [
        ("<any> | (f 1) | 2", "<any> | (f 1)"),
        ("(<e> ...) | <symbol> | (if <e> <e>)", "<symbol> | (<e> ...) | (if <e> <e>)"),
        ("(f <symbol>) | (f ok)", "(f <symbol>) | (f ok)"),
        ("(f <symbol>) | (f ok) | (g ok)", "(f <symbol>) | (g ok)"),
        ("(<integer> x) | (79 x)", "(<integer> x) | (79 x)"),
        ("(f <integer>) | (f 79)", "(f <integer>)"),
        ("'<any> | '(f ok)", "'<any>"),
    ] {
        let printed = notation(&format!("<e> ::= {text}")).to_text(80);
        let words: Vec<_> = printed.split_whitespace().skip(2).collect();
        assert_eq!(words.join(" "), shown);
    }
}

#[test]
fn a_brief_grammar_holds_the_records_of_the_full_one() {
    let form = |n| format!("(op{n} <e{n}> #s(Node <e{n}> z{n}))");
    let rule = |n| format!("<e{n}> ::= a | b | (f{n} <s>) | (g <e{n}>)\n");
    let forms: Vec<_> = (0..15).map(form).collect();
    let rules: String = (0..15).map(rule).collect();
    let full = grammar(&format!("<s> ::= {}\n{rules}", forms.join(" | ")));
    let brief = brief(&full);
    let wider = grammar(&brief.notation.to_text(brief.width));
    assert!(brief.is_wider && counterexample(&full, &wider, 10_000_000).unwrap().is_none());
}
