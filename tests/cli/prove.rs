//! `absint prove`, `absint summary` and `--given`

use insta::assert_snapshot;
use serde_json::Value;

use crate::{Folder, items, text};

const NEGATE: &str = "\
(define (main e)
  (cond ((number? e) e)
        ((and (pair? e) (eq? (car e) 'neg)) `(- ,(main (cadr e))))
        (else `(fail ',e))))
";

fn passes() -> Folder {
    Folder::new()
        .with("negate.scm", NEGATE)
        .with(
            "stack.scm",
            "(define (main e) (if (pair? e) `(,@(main (cadr e)) (op ,(car e))) `((push ,e))))",
        )
        .with("input.bnf", "<e> ::= <integer> | (neg <e>)")
        .with("output.bnf", "<e> ::= <number> | (- <e>)")
}

#[test]
fn each_verdict_is_explained() {
    let folder = passes().with("value.scm", "(define (main l) `(map assoc ',l))");
    assert_snapshot!(folder.transcript(&[
        &["prove", "negate.scm", "--never", "car", "--never", "fail", "--first-order"],
        &["prove", "negate.scm", "--within", "output.bnf"],
        &["prove", "negate.scm", "--never", "fail", "--witness-steps", "0"],
        &["prove", "value.scm", "--never", "assoc"],
        &["prove", "input.bnf", "--tail-calls", "--no-recursion", "--within", "output.bnf"],
        &["prove", "negate.scm", "--never", "fail", "--no-recursion", "--format=json"],
        &["prove", "negate.scm"],
    ]));
}

#[test]
fn given_input_restricts_the_output() {
    let folder = passes();
    folder.absint(&["negate.scm", "--given", "e=input.bnf", "-o", "middle.bnf"]).answer();
    assert_snapshot!(folder.transcript(&[
        &["negate.scm", "--given", "e=input.bnf"],
        &["stack.scm", "--given", "e=middle.bnf"],
        &["prove", "negate.scm", "--given=e=input.bnf", "--never=fail", "--within=output.bnf"],
        &["prove", "stack.scm", "--given", "e=middle.bnf", "--never", "op"],
        &["negate.scm", "--given", "x=input.bnf"],
        &["negate.scm", "--given", "input.bnf"],
        &["output.bnf", "--given", "e=input.bnf"],
    ]));
}

#[test]
fn a_parameter_that_is_given_twice_gets_a_warning() {
    let outcome = passes().line("absint negate.scm --given e=output.bnf --given e=input.bnf");
    assert!(outcome.err.contains("only the last counts"), "{outcome}");
    assert!(!outcome.answer().contains("fail"));
}

/// The parameters of `main`, a test that makes it go wrong, a grammar for `x`, and the input found.
const SEARCHES: &[(&str, &str, &str, &str)] = &[
    ("x", "(> x 1000)", "<any>", "1001"),
    ("x", "(= (* x 2) 14)", "<any>", "7"),
    ("x", "(= (+ (* 3 x) 7) 1000)", "<any>", "331"),
    ("x", "(> (* x x) 5000)", "<integer>", "71"),
    ("x", "(= (quotient x 8) 100)", "<any>", "800"),
    ("x", "(and (= (car x) 12) (= (* (car x) (cdr x)) 600))", "<any>", "(12 . 50)"),
    ("x", "(let ((t (make-hash-table))) (hash-set! t 'key 1) (hash-ref t x #f))", "<any>", "key"),
    ("x", "(> x 0)", "-5 | 7", "7"),
    ("x", "(and (number? x) (not (integer? x)))", "<any>", "0.5"),
    ("x", "(string=? x \"hello\")", "<any>", "\"hello\""),
    ("x", "(> (string-length x) 5)", "<any>", "\"aaaaaa\""),
    ("x", "(string=? (symbol->string x) \"hello\")", "<any>", "hello"),
    ("x", "(eq? (vector-ref x 2) 'k)", "<any>", "#(a a k)"),
    ("x", "(eq? (vector-ref x 1) 'k)", "#(<integer> <symbol> ...)", "#(0 k)"),
    ("x", "(eq? (cdr (assq 'mode x)) 'fast)", "<any>", "((mode . fast))"),
    ("x", "(match x (('let (_ ...) (? string?)) #t) (_ #f))", "<any>", "(let () \"\")"),
    ("x . more", "(equal? more '(p q))", "<any>", "a p q"),
    ("a . x", "#t", "(k <integer>) | (<symbol>)", "a a"),
];

#[test]
fn the_search_finds_the_smallest_input_within_what_is_given() {
    for (parameters, test, given, input) in SEARCHES {
        let folder = Folder::new()
            .with("g.scm", format!("(define (main {parameters}) (if {test} '(bad) 0))"))
            .with("x.bnf", format!("<x> ::= {given}"));
        let outcome =
            folder.absint(&["prove", "g.scm", "--never=bad", "--given=x=x.bnf", "--format=json"]);
        assert_eq!(outcome.code, 1, "{test}\n{outcome}");
        let answer: Value = serde_json::from_str(&outcome.out).unwrap();
        let found: Vec<_> = items(&answer["claims"][0]["input"]).iter().map(text).collect();
        assert_eq!(found.join(" "), *input, "{test}");
    }
}

#[test]
fn a_witness_for_which_the_generator_builds_the_call_is_preferred() {
    let generator = "(define forms (make-hash-table))
        (hash-set! forms 'head (lambda (x) `(car ,x)))
        (define (main e) (if (symbol? e) `(lambda (,e) 0) ((hash-ref forms (car e)) 'x)))";
    let outcome = Folder::new().with("g.scm", generator).absint(&["prove", "g.scm", "--never=car"]);
    assert!(outcome.out.contains("input    (head)\n"), "{outcome}");
}

#[test]
fn the_entry_need_not_be_a_plain_lambda() {
    let folder = Folder::new().with("g.scm", "(define main (case-lambda ((a) 0) ((a b) '(bad))))");
    assert_eq!(folder.absint(&["prove", "g.scm", "--never=bad"]).code, 1);
}

#[test]
fn a_summary_lists_operators_procedures_and_bounds() {
    let folder =
        passes().with_sample("sources/ackermann.scm").with("fixed.bnf", "<s> ::= (f (f 1) 2) | 0");
    assert_snapshot!(folder.transcript(&[
        &["summary", "sources/ackermann.scm", "--bt", "s,d"],
        &["summary", "stack.scm"],
        &["summary", "fixed.bnf"],
        &["summary", "fixed.bnf", "--format=json"],
    ]));
}

#[test]
fn a_vector_of_instructions_is_summarized_as_their_list() {
    let folder = Folder::new().with("g.bnf", "<s> ::= #((push 1) (add) ...)");
    let summary = folder.absint(&["summary", "g.bnf"]).answer();
    assert!(summary.contains("add       unbounded"), "{summary}");
}

#[test]
fn outputs_too_large_to_show_leave_a_claim_unknown() {
    let level = |i| format!("(define (p{i}) `(fork ,(p{0}) ,(p{0})))", i + 1);
    let text = (0..60).map(level).collect::<String>() + "(define (p60) 'leaf)";
    let folder = Folder::new().with("g.scm", text);
    for claim in ["--never=fork", "--tail-calls"] {
        let outcome = folder.absint(&["prove", "g.scm", claim, "--witness-steps=1000"]);
        assert_eq!(outcome.code, 3, "{outcome}");
        assert!(
            outcome.out.contains(": unknown") && !outcome.out.contains("possible"),
            "{outcome}"
        );
    }
}

#[test]
fn an_entry_may_have_more_parameters_than_an_input_has_parts() {
    let parameters: String = (0..450).map(|index| format!(" a{index}")).collect();
    let folder = Folder::new().with("a.scm", format!("(define (main{parameters}) `(f ,a449))"));
    let outcome = folder.absint(&["prove", "a.scm", "--never=car"]);
    assert!(outcome.out.starts_with("never car: refuted"), "{outcome}");
}
