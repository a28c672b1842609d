//! What absint could not run, and the conditions of a verdict.

use insta::assert_snapshot;

use crate::Folder;

fn program(text: &str) -> Folder {
    Folder::new().with("p.scm", text)
}

const NEVER_SHL: [&str; 4] = ["prove", "p.scm", "--never", "shl"];

#[test]
fn a_skipped_form_withholds_proofs_and_refutations() {
    let folder = program("(install-rules! 'shl)\n(define (main e) '(nop))");
    assert_snapshot!(folder.transcript(&[
        &["p.scm"],
        &["prove", "p.scm", "--never", "shl", "--never", "nop"],
        &["prove", "p.scm", "--never", "shl", "--trust-skipped"],
        &["prove", "p.scm", "--never", "shl", "--format=json"],
    ]));
}

#[test]
fn only_a_form_that_may_succeed_elsewhere_casts_doubt() {
    for (form, code) in [
        ("(car '())", 0),
        ("(error \"a test\" (main 1))", 0),
        ("(main 1 2 3)", 0),
        ("(define (unused) (let loop))", 0),
        ("(define-syntax unused (let))", 0),
        ("(define-syntax used (let)) (used)", 3),
        ("(define (used) (let loop)) (used)", 3),
        ("(define value (let loop))", 3),
        ("(let loop)", 3),
        ("(load \"absent.scm\")", 3),
        ("(for-each (lambda (x) (register! x)) '(1))", 3),
        ("(sqrt -4)", 3),
        ("(reverse '() 'fast)", 3),
    ] {
        let folder = program(&format!("(define (main e) (if e 'shl '(nop)))\n{form}"));
        let outcome = folder.absint(&["prove", "p.scm", "--entry=main", "--never=if"]);
        assert_eq!(outcome.code, code, "{outcome}");
    }
}

#[test]
fn what_a_built_in_lacks_proves_nothing() {
    for (dialect, call, code) in [
        ("racket", "(system-type 'vm)", 3),
        ("racket", "(read-line (open-input-string \"a\") 'return-linefeed)", 3),
        ("racket", "(string->number \"1\" 10 'read)", 3),
        ("racket", "(for/list ((x (open-input-string \"a\"))) x)", 3),
        ("guile", "(with-exception-handler car list #:unwind? #t #:unwind-for-type #t)", 3),
        ("guile", "(eq? e e e)", 3),
        ("guile", "(equal? e)", 3),
        ("guile", "(char=?)", 3),
        ("guile", "(apply eq? (list 1 1 1))", 3),
        ("guile", "(car (map eq? '(1) '(1) '(1)))", 3),
        ("guile", "(+ 1 (string->number \"1+2i\"))", 3),
        ("chez", "(dynamic-wind #t list list list)", 3),
        ("chez", "(number->string 1.5 10 5)", 3),
        ("chez", "(let ((p (case-lambda (() 1) ((x) x)))) (parameterize ((p 2)) 3))", 3),
        ("guile", "(load (symbol->string e))", 3),
        ("racket", "(car '())", 0),
    ] {
        let folder = program(&format!("(define (main e) (if e (list 'shl {call}) '(nop)))"));
        let outcome = folder.absint(&[&NEVER_SHL[..], &["--dialect", dialect]].concat());
        assert_eq!(outcome.code, code, "{call}: {outcome}");
    }
}

#[test]
fn a_racket_template_is_not_copied_with_its_operators() {
    let folder = program("#lang racket\n(define-syntax-rule (m (a b) ...) (list (~@ a b) ...))");
    let outcome = folder.absint(&["p.scm", "--entry=m"]);
    assert!(outcome.code == 2 && outcome.err.contains("`~@` and `~?`"), "{outcome}");
}

#[test]
fn an_unknown_name_ends_its_path() {
    let folder = program("(define (main e)\n  (if (number? e) `(push ,e) (shift 'shl e)))");
    assert_snapshot!(folder.transcript(&[
        &["p.scm"],
        &NEVER_SHL,
        &["prove", "p.scm", "--never", "push"],
        &["run", "p.scm", "x"],
    ]));
}

#[test]
fn a_skipped_definition_does_not_become_the_built_in() {
    for definition in [
        "(define-pass (reverse e) 'shl)",
        "(with-tracing (define (reverse e) 'shl))",
        "(define-syntax m (syntax-rules () ((_) 1))) (m (define reverse 'shl))",
        "(define (reverse e) (let loop))",
    ] {
        let folder = program(&format!("{definition} (define x (reverse '(1))) (define (main) x)"));
        let outcome = folder.absint(&["run", "p.scm"]);
        assert_eq!(outcome.code, 2, "{outcome}");
    }
}

#[test]
fn an_abandoned_form_is_unwound() {
    let folder = program(
        "(define mode (make-parameter 'release)) (define state 'dirty)
         (parameterize ((mode 'debug)) (car '()))
         (dynamic-wind (lambda () 0) (lambda () (error \"no\")) (lambda () (set! state 'clean)))
         (with-exception-handler (lambda (e) 'stale) (lambda () (unknown)))
         (define late 'unhandled)
         (set! late (raise-continuable 1))
         (define (main) (list (mode) state late))",
    );
    assert_eq!(folder.line("absint run p.scm").answer(), "(release clean unhandled)\n");
    folder.line("absint run p.scm | absint check p.scm -").answer();
}

#[test]
fn validation_is_undecided_after_a_skipped_form() {
    let folder = program("(define (main s d) (+ s d))\n(advise! main)")
        .with("r.scm", "(define (main-0 d) (+ 1 d))");
    let command = ["validate", "p.scm", "r.scm", "--bt", "s,d", "1"];
    assert_snapshot!(
        folder.transcript(&[&command, &[&command[..], &["--trust-skipped"]].concat()])
    );
}

#[test]
fn a_verdict_carries_its_conditions() {
    let folder =
        program("(import (rnrs))\n(define (main e) `(assoc ,e))").with("e.bnf", "<e> ::= 1");
    let command = ["prove", "p.scm", "--given", "e=e.bnf", "--never", "asoc"];
    assert_snapshot!(folder.transcript(&[&command]));
    let page = folder.absint(&[&command[..], &["--format=html"]].concat()).answer();
    assert!(["chez", "e is in e.bnf", "occurs nowhere"].iter().all(|text| page.contains(text)));
}

#[test]
fn a_complex_result_is_not_taken_for_an_error() {
    for call in ["(sqrt -4)", "(log -1)", "(expt -8 1/3)"] {
        let folder = program(&format!("(define (main d) (list 'shl {call}))"))
            .with("r.scm", "(define (main-0 d) (error \"no\"))");
        for command in [&NEVER_SHL[..], &["validate", "p.scm", "r.scm", "--bt=d"]] {
            let outcome = folder.absint(command);
            assert_eq!(outcome.code, 3, "{call}\n{outcome}");
        }
    }
}
