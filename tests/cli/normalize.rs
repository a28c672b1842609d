//! `absint normalize`

use crate::{Folder, Outcome};

/// A term, then its normal form.
const NORMAL_FORMS: &str = "
((lambda (y) (lambda (x) (y x))) x) => (lambda (x1) (x x1))
((lambda (k) (lambda (lambda) (k lambda))) (lambda (a) (lambda (b) a))) => (lambda (lambda1) (lambda (b) lambda1))
((lambda (k) (lambda (+) (k +))) (lambda (a) (+ a 1))) => (lambda (+_1) (+ +_1 1))
((lambda (x) 1) ((lambda (x) (x x)) (lambda (x) (x x)))) => 1
(let ((y (g x))) (if x (f y) (lambda (z) y))) => (let ((s (g x))) (if x (f s) (lambda (z) s)))
(let ((y (g x))) (if x (f y y) 0)) => (if x (let ((s (g x))) (f s s)) 0)
(let ((k (lambda (y) (y x)))) (f k k)) => (let ((s (lambda (y) (y x)))) (f s s))
(list (list) 'a (cons 1 x) (vector 1 2) (car '())) => (list '() 'a (cons 1 x) '#(1 2) (car '()))
(map (lambda (y) (+ y 1)) (cons 1 x)) => (cons 2 (map (lambda (y) (+ y 1)) x))
(map + y '(1 2)) => (map + y '(1 2))
(acons (second (list x y)) (last (list y x)) (cons* 1 (drop (cons x z) 1))) => (cons (cons y x) (cons 1 z))
(fold + 0 (list x 2)) => (+ 2 (+ x 0))
(append (reverse (list x 1)) (cons 2 y) z) => (cons 1 (cons x (cons 2 (append y z))))
(list (list-ref (list x y) 1) (assq 'b `((a . ,x) (b . ,y))) (memq 'a (list x 'a))) => (list y (cons 'b y) (memq 'a (list x 'a)))
(let ((p (list 1))) (list (eq? p p) (eq? p 1))) => '(#t #f)
(let ((p (list 1))) (memq p (list p))) => (let ((s '(1))) (memq s (list s)))
(apply (lambda (a . b) b) 1 (list x)) => (list x)
(define (fact n) (if (= n 0) 1 (* n (fact (- n 1))))) (fact 5) => 120
(define (f x) x) (define (g y) (f y)) => (lambda (y) y)
(list (procedure? eof) (procedure? *unspecified*)) => (list (procedure? (eof-object)) #f)
(let ((v (vector 1))) (eq? (f v) v)) => (let ((s '#(1))) (eq? (f s) s))
(default x) => (default x)";

/// A term and a type, then the long normal form, or the column and the message of the error.
const TYPED: &str = "
(lambda (f) f) : (-> (-> a b) (-> a b)) => (lambda (f) (lambda (x) (f x)))
g : (-> a (* a b)) => (lambda (x) (let ((s (g x))) (cons (car s) (cdr s))))
(lambda (b f g x) ((if b f g) x)) : (-> bool (-> a a) (-> a a) a a) => (lambda (b f g x) (if b (f x) (g x)))
(lambda (x) (+ x 1)) : (-> int int) => (lambda (x) (+ x 1))
(lambda (x) x) : (-> int number) => (lambda (x) x)
(lambda (x) x) : (-> number int) => 13: expected a value of type `int`, found a value of type `number`
(lambda (f x) (f x)) : (-> (-> a b) b b) => 18: expected a value of type `a`, found a value of type `b`
(lambda (x) (+ x 1)) : (-> int bool) => 13: expected a value of type `bool`, found a value of type `number`
(lambda (x) (+ x 1)) : (-> bool int) => 16: expected a value of type `number`, found a value of type `bool`
(lambda (x) (x x)) : (-> a a) => 13: a value of type `a` is applied to 1 argument
(lambda (x) (cons x 1)) : (-> a (* a a)) => 21: expected a value of type `a`, found the constant `1`
(lambda (x y) x) : (-> a a) => 1: expected a value of type `(-> a a)`, found a procedure that takes 2 arguments";

fn normalize(term: &str, options: &[&str]) -> Outcome {
    Folder::new().with("t.scm", term).absint(&[&["normalize", "t.scm"], options].concat())
}

fn cases(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table.trim().lines().map(|line| line.split_once(" => ").unwrap())
}

#[test]
fn terms_have_these_normal_forms() {
    for (term, expected) in cases(NORMAL_FORMS) {
        assert_eq!(normalize(term, &[]).answer().trim_end(), expected, "{term}");
    }
}

#[test]
fn a_type_gives_the_long_form_or_an_error_at_its_place() {
    for (case, expected) in cases(TYPED) {
        let (term, wanted) = case.split_once(" : ").unwrap();
        let outcome = normalize(term, &["--type", wanted]);
        if let Some((column, message)) = expected.split_once(": ") {
            let start = format!("error: {message}\n --> t.scm:1:{column}\n");
            assert!(outcome.code == 2 && outcome.err.starts_with(&start), "{outcome}");
        } else {
            assert_eq!(outcome.answer().trim_end(), expected);
        }
    }
}

#[test]
fn what_is_impure_is_refused() {
    for term in [
        "(display x)",
        "(lambda (x) (set! x 1) x)",
        "(call/cc k)",
        "(f (gensym))",
        "(let* ((v (vector 1)) (u (vector-set! v 0 2))) (vector-ref v 0))",
        "((lambda (unused) 1) (if x (display 1) 2))",
        "((lambda (f) (f) 1) (lambda () (display 1)))",
        "(let ((u (for-each (lambda (x) (display x)) items))) 1)",
        "(define v (vector 1)) (vector-set! v 0 2) (vector-ref v 0)",
        "(define p (make-parameter 1)) (p 2) (p)",
        "(unbox b)",
        "(let ((u (map display items))) 1)",
    ] {
        let outcome = normalize(term, &[]);
        assert!(outcome.code == 2 && outcome.err.contains("outside the pure part"), "{outcome}");
    }
}

#[test]
fn an_effect_that_is_never_reached_is_no_fault() {
    for term in ["(if #t 1 (display 2))", "(let ((f (lambda () (display 2)))) 1)", "(display 2) 1"]
    {
        assert_eq!(normalize(term, &[]).out.trim(), "1", "{term}");
    }
}

#[test]
fn an_object_that_is_compared_by_identity_is_not_copied() {
    let outcome = normalize("(let ((x (list 1))) (eq? x (vector-ref (vector x) 0)))", &[]);
    assert_eq!(outcome.out.trim(), "(let ((s '(1))) (eq? s (vector-ref (vector s) 0)))");
}

#[test]
fn a_term_with_no_normal_form_ends_at_either_limit() {
    for term in [
        "((lambda (x) (x x)) (lambda (x) (x x)))",
        "(define (fact n) (if (= n 0) 1 (* n (fact (- n 1)))))",
        "(define (from n) (cons n (from (+ n 1)))) (from 0)",
        "(define (f s) (if (string=? s \"\") 0 (f (string-append s s)))) (f \"a\")",
    ] {
        for limit in [["--max-steps", "10000"], ["--max-heap", "1M"]] {
            let outcome = normalize(term, &limit);
            assert!(outcome.code == 3 && outcome.err.contains(limit[0]), "{outcome}");
        }
    }
}

#[test]
fn a_deep_and_exponential_normal_form_stays_linear() {
    const DEPTH: usize = 5000;
    let (calls, ends) = ("(double ".repeat(DEPTH), ")".repeat(DEPTH));
    let normal = normalize(&format!("(define (double y) (f y y)) {calls}x{ends}"), &[]).answer();
    assert_eq!(normal.matches("(f ").count(), DEPTH);
}

#[test]
fn an_imported_name_is_written_as_the_program_has_it() {
    let source = "(use-modules (srfi srfi-1)) (lambda (f l) (remove f l))";
    let normal = Folder::new().absint_reading(source, &["normalize", "-"]).answer();
    assert_eq!(normal, "(lambda (f l) (remove f l))\n");
}
