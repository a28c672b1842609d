//! The language, case by case: a program gives its recorded result, and that is in its grammar.
//!
//! `tests/language/programs.json` holds whole programs. In `tests/language/library.txt` an
//! expression is followed by a line `=> RESULT`, or by `!! TEXT` for an error with that text.

use serde_json::Value;

use crate::{Folder, project_file};

#[test]
fn programs() {
    let cases: Vec<Value> =
        serde_json::from_str(&project_file("tests/language/programs.json")).unwrap();
    assert_all(cases.iter().map(|case| {
        let expected = case["result"].as_str().ok_or("error");
        (case["program"].as_str().unwrap().to_owned(), expected)
    }));
}

#[test]
fn library() {
    let text = project_file("tests/language/library.txt");
    let lines: Vec<_> =
        text.lines().filter(|line| !line.is_empty() && !line.starts_with(';')).collect();
    assert_all(lines.chunks(2).map(|case| {
        let expected = case[1].strip_prefix("=> ").ok_or_else(|| &case[1]["!! ".len()..]);
        (format!("(define (main) {})", case[0]), expected)
    }));
}

#[test]
fn a_lang_line_selects_rackets_meanings() {
    let program = "(define (main) (remove 1 '(1 2 1)))";
    let racket = format!("; A pass.\n#lang racket/base\n{program}");
    assert_all([(racket, Ok("(2 1)")), (program.to_owned(), Ok("(2)"))].into_iter());
}

#[test]
fn a_program_may_define_a_built_in_macros_name_after_using_it() {
    let program = "(define (main) (for 1 2)) (define (for a b) (list 'for a b))";
    assert_all([(program.to_owned(), Ok("(for 1 2)"))].into_iter());
}

#[test]
fn a_macro_can_be_the_entry() {
    let folder = Folder::new().with("main.scm", "(define-macro (twice e) `(begin ,e ,e))");
    let ran = folder.absint(&["run", "main.scm", "--entry", "twice", "(f)"]);
    assert_eq!(ran.answer(), "(begin (f) (f))\n");
    let grammar = folder.absint(&["main.scm", "--entry", "twice"]);
    assert_eq!(grammar.answer(), "<macro-twice> ::= (begin <any> <any>)\n");
}

/// Tries each program against its result, or against part of its error message.
fn assert_all<'a>(cases: impl Iterator<Item = (String, Result<&'a str, &'a str>)>) {
    let faults: Vec<_> = cases
        .filter_map(|(program, expected)| {
            Some(format!("{program}\nexpected {expected:?}\n{}", fault(&program, expected)?))
        })
        .collect();
    assert!(faults.is_empty(), "{} cases fail:\n\n{}", faults.len(), faults.join("\n"));
}

fn fault(program: &str, expected: Result<&str, &str>) -> Option<String> {
    let folder = Folder::new().with("main.scm", program);
    let ran = folder.absint(&["run", "main.scm", "--entry", "main"]);
    let result = match expected {
        Ok(result) => result,
        Err(text) => return (ran.code != 2 || !ran.err.contains(text)).then(|| ran.to_string()),
    };
    if ran.code != 0 || !same_datum(&ran.out, result) {
        return Some(ran.to_string());
    }
    let checked = folder.with("result.scm", result).absint(&["check", "main.scm", "result.scm"]);
    (checked.code != 0).then(|| checked.to_string())
}

/// A recorded result may be laid out differently, and may spell `'x` as `(quote x)`.
fn same_datum(printed: &str, recorded: &str) -> bool {
    let compare = || {
        let folder = Folder::new().with("same.scm", "(define (main a b) (equal? a b))");
        folder.absint(&["run", "same.scm", "--", printed, recorded]).out == "#t\n"
    };
    printed.trim_end() == recorded || compare()
}
