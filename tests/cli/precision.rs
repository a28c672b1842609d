//! What a test establishes holds in its branches, unless a store can undo it.

use crate::Folder;

/// The body of `(main e)`, and all that it can return.
const CASES: &[(&str, &str)] = &[
    ("(if (not (symbol? e)) 0 (list 'v e))", "0 | (v <symbol>)"),
    ("(let ((x (if e 'a 'b))) (if (eq? x 'a) 0 (list x)))", "0 | (b)"),
    ("(let ((x (if e 1 'b))) (if (number? x) 0 (list x)))", "0 | (b)"),
    ("(let ((x (case e ((a b c) e) (else 'a)))) (if (memq x '(a b)) 0 x))", "0 | c"),
    ("(case (car e) ((+ -) (list (car e) 1)) (else 0))", "0 | (+ 1) | (- 1)"),
    ("(if (memq (cadr e) '(+ -)) (list (cadr e)) 0)", "0 | (+) | (-)"),
    ("(if (or (not (pair? e)) (not (equal? (car e) 'f))) 0 (list (car e)))", "0 | (f)"),
    ("(define (sum? x) (and (pair? x) (eq? (car x) '+))) (if (sum? e) (car e) 0)", "0 | +"),
    ("(unless (number? e) (error \"no\")) (list 'n e)", "(n <number>)"),
    ("(match e (((and o (or '+ '-)) (? number? n)) (list o n)))", "(+ <number>) | (- <number>)"),
    ("(if (eq? (car e) 'f) (begin (set-car! e 'g) (car e)) 0)", "<any>"),
    ("(let ((x 'a)) (if (symbol? x) (begin (set! x 1) (list x)) 0))", "0 | (a) | (1)"),
];

#[test]
fn tests_narrow_their_operands() {
    for (body, expected) in CASES {
        let folder = Folder::new()
            .with("g.scm", format!("(define (main e) {body})"))
            .with("expected.bnf", format!("<s> ::= {expected}"));
        let outcome = folder.absint(&["diff", "g.scm", "expected.bnf"]);
        assert_eq!(outcome.code, 0, "{body}\n{outcome}");
    }
}
