//! `absint cogen`, `absint specialize`, and `--bt`.

use insta::assert_snapshot;

use crate::Folder;

fn samples() -> Folder {
    Folder::new().with_folder("samples/sources")
}

/// What a user sees on specializing each `main`, of a static and a dynamic parameter.
fn specialized(cases: &[(&str, &str)], options: &[&str]) -> String {
    let outcome = |&(source, argument): &(&str, &str)| {
        let command = [&["specialize", "a.scm", "--bt", "s,d", argument], options].concat();
        format!("{source}\n{}\n", Folder::new().with("a.scm", source).absint(&command))
    };
    cases.iter().map(outcome).collect()
}

#[test]
fn figures_5_and_6() {
    let source = "samples/sources/append-twice.scm";
    assert_snapshot!(samples().transcript(&[
        &["cogen", source, "--bt", "s,s,d"],
        &["specialize", source, "--bt", "s,s,d", "(a b)", "(c d)"],
        &[source, "--bt", "s,s,d"],
    ]));
}

#[test]
fn extensions_and_annotations() {
    let (power, ackermann) = ("samples/sources/power.scm", "samples/sources/ackermann.scm");
    assert_snapshot!(samples().transcript(&[
        &["cogen", power, "--bt", "s,d"],
        &["cogen", power, "--bt", "s,d", "--annotate"],
        &["cogen", ackermann, "--bt", "s,d"],
        &["cogen", ackermann, "--bt", "s,d", "--annotate"],
    ]));
}

#[test]
fn an_extension_gives_what_specialize_does_with_or_without_its_own_builders() {
    let (folder, source) = (samples(), "samples/sources/ackermann.scm");
    let residual = folder.absint(&["specialize", source, "--bt", "s,d", "2"]).answer();
    for options in [&[][..], &["--standalone"]] {
        let extension = folder.absint(&[&["cogen", source, "--bt", "s,d"], options].concat());
        let extension = extension.answer();
        assert_eq!(extension.contains("(define (build-cst "), !options.is_empty());
        let command = ["run", "-", "--entry", "specialize-ack", "2"];
        assert_eq!(folder.absint_reading(&extension, &command).answer(), residual);
    }
}

#[test]
fn interpreters_leave_nothing_of_themselves() {
    let environment = "\
(define operators `((+ . ,+) (twice . ,(lambda (a) (* 2 a)))))
(define (main e x) (evaluate e (list (cons 'x x))))
(define (evaluate e env)
  (match e
    ((? symbol?) (cdr (assq e env)))
    (('let (names ...) (es ...) body)
     (evaluate body (append (map cons names (evaluate-all es env)) env)))
    (('if test yes no) (evaluate (if (evaluate test env) yes no) env))
    ((name . es) (apply (cdr (assq name operators)) (evaluate-all es env)))))
(define (evaluate-all es env) (map (lambda (e) (evaluate e env)) es))";
    let state = "\
(define (main e x) (receive (value count) (step e x) value))
(define (step e count)
  (if (null? e)
      (values count (+ count 1))
      (let*-values (((a count) (step (car e) count)) ((b count) (step (cdr e) count)))
        (values (* a b) count))))";
    let glob = "\
(define (main pattern text)
  (let walk ((pattern pattern) (i 0))
    (cond ((null? pattern) (= i (string-length text)))
          ((eq? (car pattern) '*)
           (or (walk (cdr pattern) i) (and (< i (string-length text)) (walk pattern (+ i 1)))))
          (else (and (char=? (car pattern) (string-ref text i)) (walk (cdr pattern) (+ i 1)))))))";
    let handler = "(define (main e x) (guard (c ((eq? c e) (delay x))) (raise x)))";
    let cases = [
        (environment, "(let (y) ((twice x)) (if y (+ x y) x))"),
        (state, "(())"),
        (glob, "(#\\a *)"),
        (handler, "stop"),
    ];
    assert_snapshot!(specialized(&cases, &[]));
}

#[test]
fn ordinary_scheme() {
    let repetitions = "\
(define (main e x)
  (match e
    ('x x)
    (('sum (weights terms) ...)
     (fold + 0 (map (lambda (w term) (* w (main term x))) weights terms)))))";
    let records = "\
(define-record-type state (state top under) state? (top top) (under under))
(define (step op s)
  (case op
    ((inc) (state (+ (top s) 1) (under s)))
    ((swap) (state (under s) (top s)))))
(define (main ops x)
  (do ((ops ops (cdr ops)) (s (state x x) (step (car ops) s)))
      ((null? ops) `(,(top s) ,(under s)))))";
    let effects = "\
(define (main steps x)
  (for-each (lambda (step) (if step (set! x (+ x step)) (display x))) steps)
  x)";
    let table = "\
(define operators `((add . ,+) (mul . ,*)))
(define (main op x) ((cdr (assq op operators)) x x))";
    let cases = [
        (repetitions, "(sum (2 x) (3 (sum (4 x))))"),
        (records, "(inc swap)"),
        (effects, "(1 #f 2)"),
        (table, "mul"),
        ("(define (main n x) (apply max (map (lambda (i) (- i x)) n)))", "(1 2)"),
        ("(define (main n x) (apply max (cons n x)))", "1"),
        ("(define (main n x) (+ 1 (_sim-memoize (* n x)) (_sim-generalize n)))", "2"),
    ];
    assert_snapshot!(specialized(&cases, &[]));
}

#[test]
fn effects_and_values_with_no_written_form_stay_in_the_residual() {
    let cases = [
        ("(define (main n x) (list (gensym) (random n) (make-vector n) x))", "2"),
        ("(define (main n x) (set-member? (list->set n) x))", "(1 2)"),
        ("(define (main n x) ((curry + n) x))", "1"),
        ("#lang racket\n(define (main n x) (hash-ref (hash 'a (remove 1 n)) x))", "(1 2 1)"),
    ];
    assert_snapshot!(specialized(&cases, &[]));
}

#[test]
fn endless_specialization() {
    let closure = "\
(define (main n x) (product x (lambda (v) (+ v n))))
(define (product x k)
  (if (zero? x) (k 1) (product (- x 1) (lambda (v) (k (* x v))))))";
    let tested = "\
(define (main n x)
  (cond ((= n -1) 0) ((null? x) n) (else (main (+ n 1) (cdr x)))))";
    let cases = [
        ("(define (main n x) (if (null? x) n (main (+ n 1) (cdr x))))", "0"),
        ("(define (main n x) (if (zero? x) n (main (cons 'a n) (- x 1))))", "()"),
        (closure, "0"),
        (tested, "0"),
        ("(define (main n x) (if x (spin n) 1))\n(define (spin n) (if (= n 0) 0 (spin n)))", "1"),
    ];
    assert_snapshot!(specialized(&cases, &["--max-procedures=50", "--max-steps=100000"]));
}

#[test]
fn static_errors() {
    let cases = [
        ("(define (main n x) (if x (+ 1 (car n)) n))", "1"),
        ("(define (main n x) (map (lambda (i) (if x (car i) i)) n))", "(1 1)"),
        ("(define (main n x) (if x (+ 1 (error \"bad\" n)) n))", "1"),
        ("(define (main n x) (+ x (car n)))", "1"),
    ];
    assert_snapshot!(specialized(&cases, &[]));
}

#[test]
fn refusals() {
    let sources = [
        "(define (main n x) (delay-force (car x)))",
        "(define (main n x) (parameterize ((x n)) (x)))",
        "(define (main n x) (for/list ((i n)) x))",
        "(define (main n x) (define-record-type t (t) t?) (t))",
        "(define (main n x) (define (f) y) (define y (list f)) y)",
        "(define (main n x) (set-car! n x))",
        "(define (main n x) (lenght n))",
    ];
    assert_snapshot!(specialized(&sources.map(|source| (source, "(1)")), &[]));
}

#[test]
fn wrong_usage() {
    assert_snapshot!(Folder::new().with("a.scm", "(define (main n x) x)").transcript(&[
        &["specialize", "a.scm", "--bt", "s", "1"],
        &["specialize", "a.scm", "--bt", "s,x", "1"],
        &["specialize", "a.scm", "--bt", "s,d"],
        &["specialize", "a.scm", "--bt", "s,d", "1", "2"],
    ]));
}

#[test]
fn similix_forms() {
    let declarations = "\
(defconstr (leaf *) (node * *))
(defprim (twice n) (* 2 n))
(defprim-dynamic 1 later abs)
(defprim-opaque (say x) (display x))
(defprim-abort (fail x) (error 'fail \"no\" x))";
    let source = "\
(loadt \"a.adt\")
(define (main e x) (total (grow e x)))
(define (grow e x)
  (casematch e
    ('x (leaf x))
    (('say n) (say n) (leaf (later (twice n))))
    ((a . b) (node (grow a x) (grow b x)))
    (else (fail e))))
(define (total tree)
  (caseconstr tree ((leaf n) n) ((node a b) (+ (total a) (total b)))))";
    let folder = Folder::new().with("a.adt", declarations).with("a.sim", source);
    assert_snapshot!(folder.transcript(&[
        &["run", "a.sim", "((say 3) . x)", "1"],
        &["specialize", "a.sim", "--bt", "s,d", "((say 3) . x)"],
        &["specialize", "a.sim", "--bt", "s,d", "(x . 7)"],
    ]));
}

#[test]
fn mistakes_in_similix_forms() {
    let sources = [
        "(loadt \"absent.adt\")\n(define (main n x) x)",
        "(defprim one f car)\n(define (main n x) (f x))",
        "(defconstr leaf)\n(define (main n x) (leaf x))",
        "(define (main n x) (caseconstr n (1 x)))",
        "(define (main n x) (casematch n ((a . b) x)))",
        "(define (g x) x)\n(defprim (f x) (g x))\n(define (main n x) (f x))",
    ];
    assert_snapshot!(specialized(&sources.map(|source| (source, "1")), &[]));
}

#[test]
fn effort_grows_as_the_source_does() {
    let bindings: String = (0..500).map(|i| format!("(x{} (* x{i} x{i}))", i + 1)).collect();
    let bindings = format!("(define (main s x0) (let* ({bindings}) x500))");
    let step = |i| format!("(define (f{i} s d) (if d (f{} s (cdr d)) s))", (i + 1) % 500);
    let loops = format!("(define (main s d) (f0 s d)) {}", (0..500).map(step).collect::<String>());
    for source in [bindings, loops] {
        let folder = Folder::new().with("a.scm", &source);
        let cogen = |limit| folder.absint(&["cogen", "a.scm", "--bt=s,d", "--max-effort", limit]);
        cogen("2500000").answer();
        let stopped = cogen("10000").to_string();
        assert!(stopped.contains("`--max-effort` raises the limit"), "{stopped}");
    }
}

#[test]
fn a_cyclic_constant_loads() {
    let source = "(define (main s d) (if (< (car (or (and (< d 0) s) (f s d))) 0) s 'a))
(define (f s d) (if (> d 0) (f s (- d 1)) s))";
    let folder = Folder::new().with("a.scm", source);
    folder.absint(&["specialize", "a.scm", "--bt=s,d", "#0=(1 . #0#)", "-o", "r.scm"]).answer();
    assert_eq!(folder.absint(&["run", "r.scm", "--entry=main-0", "2"]).answer(), "a\n");
    folder.absint(&["check", "a.scm", "--bt=s,d", "r.scm"]).answer();
}

#[test]
fn identity_names_and_top_level_forms() {
    let record = "\
(define-record-type <pair> (make-pair a b) pair? (a fst) (b snd))
(define (main s d) (match d ((a . b) (make-pair s b))))";
    let cases = [
        ("(define (main s d) (eq? (car s) (or d (cadr s))))", "((a) (a))"),
        ("(define (main s d) (eq? s (cdr (or d (cdr s)))))", "#0=(a b . #0#)"),
        ("(define (f x) x)\n(define (main s d) (eq? (if d f s) (if (f d) f s)))", "1"),
        (record, "1"),
        ("(display \"loading\")\n(define (main s d) (+ s d))\n(display (main 1 2))", "1"),
        ("#lang racket/base\n(define (main s d) (when d (remove s d)))", "1"),
        ("(define-record-type t (t x) t? (x x))\n(set! x car)\n(define (main s d) (x d))", "1"),
    ];
    assert_snapshot!(specialized(&cases, &[]));
}

#[test]
fn a_name_means_what_its_import_makes_it() {
    for (import, body, input) in [
        ("(import (scheme base))", "(if (null? d) (error \"empty\" s) (car d))", "(1 2)"),
        ("(import (rnrs))", "(if (null? d) (error 'main \"empty\") (remove s d))", "(1 2)"),
        (
            "(import (chezscheme) (srfi 1))",
            "(remove odd? (append (remove odd? '(3 4)) d))",
            "(1 2)",
        ),
        ("(use-modules (srfi srfi-1))", "(list-index even? d)", "(1 2)"),
        ("(use-modules (srfi srfi-43))", "(vector-map + d)", "#(1 2)"),
    ] {
        let folder = Folder::new().with("a.scm", format!("{import} (define (main s d) {body})"));
        let residual = folder.absint(&["specialize", "a.scm", "--bt=s,d", "1"]).answer();
        assert_eq!(
            folder.absint_reading(&residual, &["run", "-", "--entry=main-0", input]).answer(),
            folder.absint(&["run", "a.scm", "1", input]).answer(),
            "{residual}"
        );
    }
}

#[test]
fn a_name_that_a_whole_import_would_hide_is_refused() {
    for source in [
        "(import (chezscheme) (only (srfi 1) fold)) (define (main s d) (remove s d))",
        "(use-modules ((srfi srfi-43) #:prefix v:)) (define (main s d) (vector-map - d))",
    ] {
        let made = Folder::new().absint_reading(source, &["specialize", "-", "--bt=s,d", "1"]);
        assert!(made.err.contains("would mean something else in the residual"), "{}", made.err);
    }
}
