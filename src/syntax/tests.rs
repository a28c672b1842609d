mod fuzz;

use num_bigint::BigInt;
use num_rational::BigRational;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::diagnostic::Result;

fn read(text: &str) -> Result<Vec<Datum>> {
    read_all(text, FileId(0))
}

fn written(text: &str) -> String {
    read(text).unwrap().iter().map(Datum::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn each_spelling_reads_as_its_datum() {
    for (text, expected) in [
        ("[a (b . (c . (d)))]", "(a (b c d))"),
        ("(a . (b . c))", "(a b . c)"),
        ("'a `(,b ,@c)", "(quote a) (quasiquote ((unquote b) (unquote-splicing c)))"),
        ("(eq? x'a) (f x')", "(eq? x (quote a)) (f |x'|)"),
        ("a #;b #; #;c d #| e #| f |# |# g ; h", "a g"),
        ("(a . #;b c #;d)", "(a . c)"),
        ("#true #F #u8(1 255) #vu8() #(1 #())", "#t #f #u8(1 255) #u8() #(1 #())"),
        ("#xff #b-101 #e1.5 #i1/4 4/2 +5 .5 1e3 -0.0", "255 -5 3/2 0.25 2 5 0.5 1000.0 -0.0"),
        ("+ - ... 1+ -> +inf.0 -nan.0", "+ - ... 1+ -> +inf.0 +nan.0"),
        ("123456789012345678901234567890", "123456789012345678901234567890"),
        (r"#\a #\( #\SPACE #\x41 #\x #\nul #\λ", r"#\a #\( #\space #\A #\x #\x0 #\λ"),
        ("\"a\\x41;\\\n   b\\n\"", "\"aAb\\n\""),
        ("|a b| a|B|c #{d e}# || |1|", "|a b| aBc |d e| || |1|"),
        ("A #!fold-case B |C| #!no-fold-case D", "A b C D"),
        ("#0=(a . #0#)", "#0=(a . #0#)"),
        ("#!/usr/bin/env scheme-script\na", "a"),
        ("#!/bin/sh\nexec guile -s \"$0\" \"$@\"\n!#\na", "a"),
        ("#lang racket\n#!r6rs a", "a"),
        ("#lang racket\n{a {#t} #\\} #\\b}{1}", "(a (#t) #\\} #\\b) (1)"),
        ("{a b}", "{a b}"),
        (r"#\bs #\cr #\us #\sp #\del #\101", r"#\backspace #\return #\x1f #\space #\delete #\A"),
    ] {
        assert_eq!(written(text), expected, "{text}");
    }
}

#[test]
fn each_fault_is_named_and_placed() {
    for (text, offset, message) in [
        ("(a (b)", 0, "unclosed `(`"),
        ("(a))", 3, "unexpected `)`: nothing is open here"),
        ("(a]", 2, "`]` cannot close `(`"),
        ("#lang racket\n{a)", 15, "`)` cannot close `{`"),
        ("a \"b", 2, "this string is never closed"),
        ("#| a", 0, "this block comment is never closed"),
        ("( . a)", 2, "unexpected `.`"),
        ("(a . b c)", 7, "more than one datum follows the dot"),
        ("(')", 2, "expected a datum, found `)`"),
        (r"#\spcae", 0, r"unknown character name `#\spcae`"),
        (r#""\q""#, 1, r"unknown escape `\q`"),
        ("(\x1b[1ma\x1b[0m)", 1, "this text holds a terminal's colour codes"),
        ("1+2i", 0, "complex numbers are not supported"),
        ("1/0", 0, "this fraction has a zero denominator"),
        ("#u8(256)", 4, "a bytevector holds only integers from 0 to 255"),
        ("#1#", 0, "no `#1=` comes before `#1#` in this datum"),
        ("#1=a (#1#)", 6, "no `#1=` comes before `#1#` in this datum"),
        ("(#;#1=a #1#)", 8, "no `#1=` comes before `#1#` in this datum"),
        ("#1=#2= #||# #1#", 12, "the label `#1=` stands for nothing but itself"),
    ] {
        let error = read(text).unwrap_err();
        assert_eq!((error.labels[0].0.start, error.message.as_str()), (offset, message), "{text}");
    }
}

#[test]
fn only_a_program_with_capital_keywords_is_folded() {
    let first = |text| read_program(text, FileId(0)).unwrap().0[0].to_string();
    assert_eq!(first("(DEFINE X \"Y\")"), "(define x \"Y\")");
    assert_eq!(first("(define X 'Y)"), "(define X (quote Y))");
}

#[test]
fn characters_that_reverse_text_are_written_as_escapes() {
    let escaped = r#"(|a\x202e;b| "\x2066;" #\x202e)"#;
    assert_eq!(read("(a\u{202e}b \"\u{2066}\" #\\\u{202e})").unwrap()[0].to_string(), escaped);
    assert_eq!(read(escaped).unwrap()[0].to_string(), escaped);
}

fn decoded(bytes: &[u8]) -> std::result::Result<String, String> {
    let mut sources = Sources::default();
    let file = sources.decode("f", bytes.to_vec(), Mode::Data).map_err(|error| error.message)?;
    Ok(sources.get(file).unwrap().text.to_string())
}

#[test]
fn each_encoding_gives_the_same_text() {
    let text = "(café\n \"æ\")\n";
    let utf_16 = |text: &str, order: fn(u16) -> [u8; 2]| -> Vec<u8> {
        text.encode_utf16().flat_map(order).collect()
    };
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for bytes in [
        marked.clone().into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.into(),
        text.chars().map(|character| character as u8).collect(),
        utf_16(text, u16::to_le_bytes),
        utf_16(text, u16::to_be_bytes),
        utf_16(&marked, u16::to_le_bytes),
        utf_16(&marked, u16::to_be_bytes),
    ] {
        assert_eq!(decoded(&bytes).as_deref(), Ok(text), "{bytes:?}");
    }
    assert_eq!(decoded(b"\"\x93a\x94\"").as_deref(), Ok("\"“a”\""));
}

#[test]
fn an_unknown_encoding_matters_only_outside_comments() {
    let unknown = Err("cannot tell which encoding these characters are in");
    assert_eq!(decoded(b"\xce\xbb \"\xe9\"").as_deref().map_err(String::as_str), unknown);
    assert_eq!(decoded(b"\"\xf0\xd2\xc9\xd7\"").as_deref().map_err(String::as_str), unknown);
    assert_eq!(decoded(b"\xce\xbb ; \xe9").as_deref(), Ok("λ ; \u{fffd}"));
    assert_eq!(decoded(b"a ; \xf0\xd2\xc9\xd7").as_deref(), Ok("a ; ðÒÉ×"));
    assert_eq!(decoded(b"\xf0\xd2\xc9").as_deref(), Ok("ðÒÉ"));
}

#[test]
fn what_is_not_text_in_a_known_encoding_is_refused() {
    assert_eq!(decoded(b"\x7fELF\x02\x01\0\0\x03"), Err("`f` is not a text file".into()));
    for order in [u32::to_le_bytes, u32::to_be_bytes] {
        let bytes: Vec<_> = "\u{feff}(a)".chars().map(u32::from).flat_map(order).collect();
        assert_eq!(decoded(&bytes), Err("`f` is in UTF-32, which is not supported".into()));
    }
}

#[test]
fn code_is_laid_out_by_its_keywords() {
    let program = "(define (walk tree) (let loop ((rest tree) (seen '())) (cond ((null? rest)
        (reverse seen)) ((pair? (car rest)) (if (memq (car rest) seen) (loop (cdr rest) seen)
        (call-with-current-continuation (lambda (return) (return `(,rest ,@seen . #(1 2)))))))
        (else '(one two three four five six seven eight nine ten eleven twelve)))))";
    insta::assert_snapshot!(pretty(&read(program).unwrap()[0], 60));
}

#[test]
fn deep_data_print_in_linear_space() {
    let depth = 200_000;
    let text = format!("{}z{}", "(f 'a ".repeat(depth), ")".repeat(depth));
    let data = read(&text).unwrap();
    let printed = pretty(&data[0], 80);
    assert!(printed.len() < 3 * text.len());
    assert!(read(&printed).unwrap() == data);
}

fn atom() -> impl Strategy<Value = Atom> {
    let big = |high: i64, low: u64| (BigInt::from(high) << 64) + low;
    prop_oneof![
        any::<bool>().prop_map(Atom::Boolean),
        any::<char>().prop_map(Atom::Char),
        any::<i64>().prop_map(|small| Atom::Number(Number::Small(small))),
        any::<u64>().prop_map(|bits| Atom::Number(Number::Float(f64::from_bits(bits)))),
        (any::<i64>(), any::<u64>(), 1..9i64).prop_map(move |(high, low, below)| {
            Atom::Number(BigRational::new(big(high, low), below.into()).into())
        }),
        "(?s).{0,6}".prop_map(|text| Atom::String(text.into())),
        any::<Vec<u8>>().prop_map(|bytes| Atom::Bytes(bytes.into())),
        r#"(?s).{0,3}|[-+.#:@|\\' "a1ei/]{0,4}|quote|unquote|let|define|do"#
            .prop_map(|name| Atom::Symbol(Symbol::new(&name))),
    ]
}

fn datum() -> impl Strategy<Value = Datum> {
    atom().prop_map(|atom| Datum::atom(atom, Span::NONE)).prop_recursive(6, 60, 4, |inner| {
        let items = || prop::collection::vec(inner.clone(), 0..5);
        prop_oneof![
            4 => items().prop_map(|items| Datum::list(items, Span::NONE)),
            1 => items().prop_map(|items| Datum::vector(items, Span::NONE)),
            1 => (items(), inner.clone())
                .prop_map(|(items, tail)| Datum::dotted(items, tail, Span::NONE)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1991),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn what_is_printed_reads_back(datum in datum(), width in 0..100usize) {
        for text in [datum.to_string(), pretty(&datum, width)] {
            prop_assert_eq!(read(&text), Ok(vec![datum.clone()]), "{}", text);
        }
    }

    #[test]
    fn any_bytes_give_clean_text_or_an_error(bytes in any::<Vec<u8>>()) {
        prop_assert!(!decoded(&bytes).unwrap_or_default().contains(['\r', '\0']));
    }
}
