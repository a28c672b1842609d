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
    ("(if (< (length e) 2) 0 (map (lambda (x) 'x) e))", "0 | (x x x ...)"),
    ("(if (symbol? (list-ref e 2)) (list (caddr e)) 0)", "0 | (<symbol>)"),
    ("(if (every symbol? e) (cons 'f e) 0)", "0 | (f <symbol> ...)"),
    ("(define (name x) (cadr x)) (if (symbol? (name e)) (list (name e)) 0)", "0 | (<symbol>)"),
    ("(define (is? tag) (eq? (car e) tag)) (if (is? 'f) (list (car e)) 0)", "0 | (f)"),
    ("(define (fail) (list (car e))) (if (memq (car e) '(a b)) (fail) 0)", "0 | (a) | (b)"),
    (
        "(let ((v (if e (vector 'num 1) (vector 'var 'x))))
           (if (eq? (vector-ref v 0) 'num) (vector-ref v 1) 0))",
        "0 | 1",
    ),
    (
        "(define t (make-hash-table)) (hash-set! t '+ 2) (if (hash-ref t e #f) (list e) 0)",
        "0 | (+)",
    ),
    ("(if (= (length e) 3) (cons 'if (map (lambda (x) 'x) e)) 0)", "0 | (if x x x)"),
    ("(symbol-append 't (string->symbol (number->string (length e))))", "ID-t"),
    (
        "(define (object name) (lambda (message) (case message ((name) name) ((code) '(g)))))
         (let ((f (object 'f))) (list (f 'name) (f 'code)))",
        "(f (g))",
    ),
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

const SOURCE: &str =
    "<e> ::= <symbol> | (not <e>) | (and <e> ...) | (if <e> <e> <e>) | (+ <e> <e>)";
const TARGET: &str = "<e> ::= <symbol> | (if <e> <e> <e>) | (+ <e> <e>)";

/// One pass in three styles. Its last clause serves all the forms that stay.
const PASSES: [&str; 3] = [
    "(define (main e)
       (cond ((symbol? e) e)
             ((eq? (car e) 'not) (main `(if ,(cadr e) no yes)))
             ((not (eq? (car e) 'and)) (cons (car e) (map main (cdr e))))
             ((null? (cdr e)) 'yes)
             (else (main `(if ,(cadr e) (and ,@(cddr e)) no)))))",
    "(define (main e)
       (match e
         ((? symbol?) e)
         (('not a) (main `(if ,a no yes)))
         (('and) 'yes)
         (('and a . more) (main `(if ,a (and . ,more) no)))
         ((operator operands ...) `(,operator ,@(map main operands)))))",
    "(define-syntax try
       (syntax-rules ()
         ((_ e last) last)
         ((_ e (tag test result) more ...)
          (let ((fail (lambda () (try e more ...))))
            (if (pair? e) (if (eq? (car e) 'tag) (if test result (fail)) (fail)) (fail))))))
     (define (each es) (if (null? es) '() (cons (main (car es)) (each (cdr es)))))
     (define (main e)
       (try e
         (not #t `(if ,(main (cadr e)) no yes))
         (and (null? (cdr e)) 'yes)
         (and #t `(if ,(main (cadr e)) ,(main `(and ,@(cddr e))) no))
         (if (pair? e) (cons (car e) (each (cdr e))) e)))",
];

#[test]
fn a_pass_keeps_each_form_with_its_own_operands() {
    for pass in PASSES {
        let folder =
            Folder::new().with("g.scm", pass).with("in.bnf", SOURCE).with("out.bnf", TARGET);
        let outcome = folder.absint(&["diff", "g.scm", "out.bnf", "--given", "e=in.bnf"]);
        assert_eq!(outcome.code, 0, "{pass}\n{outcome}");
    }
}
