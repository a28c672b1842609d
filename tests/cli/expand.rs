//! The language: derived forms, macros, `match`, and what a malformed program is told.

use crate::{Folder, project_file, transcript_of_each as transcript};

/// Runs each program in a file of `expand/`, and checks that its result is the one given and is in
/// its grammar. A program stands between `;;; name` and `;=> result`.
fn hold(file: &str) {
    for case in project_file(&format!("tests/cli/expand/{file}")).split(";;; ").skip(1) {
        let (program, result) = case.split_once(";=> ").unwrap();
        let folder = Folder::new()
            .with("case.scm", format!("; {program}"))
            .with("expected.scm", format!("(define (main) '{})", result.trim()));
        let ran = folder.absint(&["run", "case.scm"]);
        assert_eq!(ran.err, "", "{program}");
        let output = ran.answer();
        assert_eq!(output, folder.absint(&["run", "expected.scm"]).answer(), "{program}");
        let checked = folder.absint_reading(&output, &["check", "case.scm", "-"]);
        assert_eq!(checked.code, 0, "{program}{checked}");
    }
}

#[test]
fn derived_forms() {
    hold("forms.scm");
}

#[test]
fn macros() {
    hold("macros.scm");
}

#[test]
fn procedural_macros() {
    hold("procedural.scm");
}

#[test]
fn a_transformer_that_fails_is_blamed_at_its_use() {
    let macros = [
        "(lambda (x) (syntax-case x () ((_ a) #'a)))",
        "(lambda (x) (syntax-case x () ((_ a b) (syntax-violation 'm \"not a name\" x #'b))))",
        "(lambda (x) (vector-ref x 0))",
        "(lambda (x) #'(let oops))",
        "(lambda (x) (syntax-case x () ((_ a b) a)))",
        "(lambda (x) #`(quote #,car))",
    ];
    let programs = macros.map(|m| format!("(define-syntax m\n  {m})\n(define (main) (m 1 two))"));
    let local = "(define (main) (let ((n 1)) (let-syntax ((m (lambda (x) n))) (m))))";
    let programs: Vec<_> = programs.iter().map(String::as_str).chain([local]).collect();
    insta::assert_snapshot!(transcript(&programs, &["run", "a.scm"]));
}

#[test]
fn the_entry_can_evaluate_in_a_run_but_not_in_the_analysis() {
    let folder =
        Folder::new().with("a.scm", "(define (main e) (if e (list 'value (eval e)) '(none)))");
    insta::assert_snapshot!(
        folder.transcript(&[&["run", "a.scm", "(let* ((x 2)) (* x x))"], &["a.scm"]])
    );
}

#[test]
fn any_macro_can_be_the_entry() {
    let programs = [
        "(define-syntax m (syntax-rules (=>) ((_) #f) ((_ (a => b) c ...) (if a b (m c ...)))))",
        "(define-syntax (m x)
           (syntax-case x ()
             ((_ (name value) ...) (andmap identifier? #'(name ...))
              (with-syntax (((t ...) (generate-temporaries #'(name ...))))
                #'(let ((t value) ...) (set! name t) ...)))))",
        "(define-syntax m (ir-macro-transformer (lambda (form i c) `(not ,(cadr form)))))",
        "(define-macro (m test) `(if ,test #f #t))",
    ];
    insta::assert_snapshot!(transcript(&programs, &["a.scm", "--entry", "m"]));
}

#[test]
fn patterns() {
    hold("match.scm");
}

#[test]
fn a_malformed_form_is_shown_with_its_shape() {
    let programs = [
        "(define (main) (let ((a 1 2)) a))",
        "(define (main) (if))",
        "(define (main) (lambda (a a) a))",
        "(define (main) (cond (else 1) (2)))",
        "(define (main) (list (define a 1)))",
        "(define (main) (define a 1))",
        "(define (main) (list ,a))",
        "(define (main) (apply and '(1 2)))",
        "(define (main) (match 1 ((a ... b ...) a)))",
        "(define-syntax m (syntax-rules () ((_ a) a) ((_ a b ...) 0)))\n(define (main) (m))",
        "(define-syntax m (syntax-rules () ((_ a ...) a)))\n(define (main) (m))",
        "(define-syntax m (lambda (x) (syntax-case x ())))\n(define (main) (m))",
        "(define-macro (m x) (car x))\n(define (main) (m 1))",
        "(define-macro (m x) x)\n(define (main) (m (list\n  (let y))))",
    ];
    insta::assert_snapshot!(transcript(&programs, &["run", "a.scm"]));
}

#[test]
fn a_malformed_form_that_is_not_needed_is_a_warning() {
    let programs = ["(define (unused) (let (x) x))\n(display (if))\n(define (main) 'fine)"];
    insta::assert_snapshot!(transcript(&programs, &["run", "a.scm"]));
}

#[test]
fn an_unknown_name_gets_advice() {
    let programs = [
        "(define (main) (let ((count 1)) cuont))",
        "(define (main) (revrese '()))",
        "(define (main) (pmatch 1 (,x x)))",
        "(define (main) (system \"ls\"))",
        "(define (main) (%append '() '()))",
    ];
    insta::assert_snapshot!(transcript(&programs, &["run", "a.scm"]));
}

#[test]
fn the_entry_is_the_procedure_that_nothing_calls() {
    let programs = [
        "(define-record-type r (r x) r? (x x))\n(define (b) 'b)\n(define (a) (b) 'a)\n(define tests (map a '()))",
        "(define (a) (if #t 'a (b)))\n(define (b) (a))",
        "(define (helper) ''a)\n(define-macro (m) (helper))\n(define (a) (m))",
        "(define (a) 1)\n(define (b) (b))",
        "(define a 1)",
    ];
    insta::assert_snapshot!(transcript(&programs, &["run", "a.scm"]));
}

#[test]
fn a_runaway_macro_reaches_a_limit() {
    let doubling = "(define-syntax m (syntax-rules () ((_ x ...) (m x ... x ...))))";
    let nesting = "(define-syntax m (syntax-rules () ((_ x) (list (m x)))))";
    let looping = "(define-macro (m x) `(m ,x))";
    let programs = [doubling, nesting, looping].map(|m| format!("{m}\n(define (main) (m 1))"));
    let arguments = ["run", "a.scm", "--max-expansions=1000", "--max-nesting=500"];
    insta::assert_snapshot!(transcript(&programs.each_ref().map(String::as_str), &arguments));
}

#[test]
fn deep_and_long_code_expands() {
    let deep = format!("{}0{}", "(let* ((x 1)) (+ x ".repeat(20_000), "))".repeat(20_000));
    let long: String = (0..20_000).map(|n| format!("((= n {n}) {n})")).collect();
    let program = format!("(define (main) (let ((n 19999)) (list {deep} (cond {long}))))");
    let folder = Folder::new().with("a.scm", program);
    assert_eq!(folder.absint(&["run", "a.scm"]).answer(), "(20000 19999)\n");
}

#[test]
fn a_match_narrows_what_it_binds() {
    let programs = ["(define (main e)
       (match e
         (('lambda ((? symbol? names) ...) (? number? n)) `(fn ,names ,n))
         ((and word (or 'yes 'no)) `(answer ,word))))"];
    insta::assert_snapshot!(transcript(&programs, &["a.scm"]));
}
