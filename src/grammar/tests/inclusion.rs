//! Inclusion where it turns on infinite alphabets, and the part that is blamed.

use super::grammar;
use crate::grammar::{Counterexample, counterexample};

fn find(smaller: &str, larger: &str) -> Option<Counterexample> {
    counterexample(&grammar(smaller), &grammar(larger), 100_000_000).unwrap()
}

#[test]
fn sorts_and_stems_are_compared_exactly() {
    let atoms = "<symbol> | <number> | <string> | <char> | #t | #f | () | <procedure> | <opaque>";
    let data = format!("{atoms} | (<e> . <e>) | #(<e> ...)");
    let digits: String = (0..10).map(|digit| format!("x{digit} | ID-x{digit} | ")).collect();
    let bytes: String = (0..255).map(|byte| format!(" | #u8({byte})")).collect();
    let cases = [
        ("<boolean>", "#t | #f", None),
        ("(<boolean> <boolean>)", "(#t <boolean>) | (<boolean> #t)", Some("(#f #f)")),
        ("<integer>", "<number>", None),
        ("<number>", "<integer> | 0.5", Some("1.5")),
        ("<symbol>", "a | b | ID-c", Some("c")),
        ("ID-x-1 | x7", "ID-x", None),
        ("ID-x", "ID-x- | x0", Some("x1")),
        ("ID-x", &format!("{digits} ID-x- | ID-x_ | ID-x."), None),
        ("ID-x", &format!("{digits} ID-x- | ID-x."), Some("x_0")),
        ("<any>", &format!("{data} | #u8(<integer> ...)"), None),
        ("ID-x | y1 | |a b2|", "<generated>", None),
        ("<generated>", "<symbol>", None),
        ("<symbol>", "<generated>", Some("a")),
        ("<generated>", "ID-a | b-0", Some("c-0")),
        ("<any>", &data, Some("#u8()")),
        ("#u8(<integer>)", &format!("#u8(255){bytes}"), None),
        ("#u8(<integer>)", &format!("a{bytes}"), Some("#u8(255)")),
        ("(a <e>) | (a a ...)", "(a <any> ...)", None),
        ("(a ...)", "() | (a a . <e>)", Some("(a)")),
    ];
    for (smaller, larger, expected) in cases {
        let found = find(&format!("<e> ::= {smaller}"), &format!("<e> ::= {larger}"));
        let found = found.map(|found| found.datum.to_string());
        assert_eq!(found.as_deref(), expected, "{smaller} within {larger}");
    }
}

#[test]
fn the_innermost_part_at_fault_is_blamed() {
    let smaller = "<p> ::= (define <e>)  <e> ::= 1 | (f <e>) | (g 1 <x>)  <x> ::= y | (h y)";
    for (larger, blamed) in [
        ("<p> ::= (let <any>)", "(define <e>)"),
        ("<p> ::= (define <e>)  <e> ::= 1 | (g <any> ...)", "(f <e>)"),
        ("<p> ::= (define <e>)  <e> ::= 1 | (f <e>) | (g 1)", "(g 1 <x>)"),
        ("<p> ::= (define <e>)  <e> ::= 1 | (f <e>) | (g 1 y)", "(h y)"),
    ] {
        let places = find(smaller, larger).unwrap().places;
        let texts = places.iter().map(|place| &smaller[place.start as usize..place.end as usize]);
        assert_eq!(texts.collect::<Vec<_>>(), [blamed], "{larger}");
    }
}

#[test]
fn a_deep_counterexample_needs_no_deep_stack() {
    let depth = 20_000;
    let smaller = format!("<e> ::= {}a{}", "(".repeat(depth), ")".repeat(depth));
    let found = find(&smaller, "<e> ::= b | (<e>)").unwrap();
    assert_eq!(found.datum.to_string().len(), 2 * depth + 1);
}
