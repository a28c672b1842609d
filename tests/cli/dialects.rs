//! Which Scheme a file is taken to be in.

use crate::Folder;

/// Racket's `remove` takes out only the first.
const REMOVAL: &str = "(remove 2 (list 1 2 2))";

#[test]
fn the_flag_names_a_dialect_or_overrules_the_file() {
    let folder = Folder::new()
        .with("plain.scm", format!("(define (main) {REMOVAL})"))
        .with("racket.scm", format!("#lang racket\n(define (main) {REMOVAL})"));
    assert_eq!(folder.line("absint run plain.scm").answer(), "(1)\n");
    assert_eq!(folder.line("absint run plain.scm --dialect racket").answer(), "(1 2)\n");
    assert_eq!(folder.line("absint run racket.scm").answer(), "(1 2)\n");
    assert_eq!(folder.line("absint run racket.scm --dialect chez").answer(), "(1)\n");
    let unknown = folder.line("absint plain.scm --dialect mit");
    assert!(unknown.code == 2 && unknown.err.contains("`guile`, `chez`"), "{unknown}");
}

#[test]
fn a_loaded_file_has_the_dialect_that_it_names_or_else_its_loaders() {
    let main = "#lang racket\n(load \"plain.scm\") (load \"chez.scm\")
                (define (main) (list (plain) (chez) (chez-macro)))";
    let chez = format!(
        "(import (chezscheme)) (define (chez) {REMOVAL})
         (define-syntax chez-macro (syntax-rules () ((_) {REMOVAL})))"
    );
    let folder = Folder::new()
        .with("main.scm", main)
        .with("plain.scm", format!("(define (plain) {REMOVAL})"))
        .with("chez.scm", chez);
    assert_eq!(folder.line("absint run main.scm").answer(), "((1 2) (1) (1))\n");
}

const PASS: &str = "#lang racket
(struct Num (n) #:transparent)
(struct Neg (e) #:transparent)
(struct Sub (a b) #:transparent)
(struct Add (a b) #:transparent)
(define (main e)
  (match e
    [(Num (? number? n)) (Num n)]
    [(Neg e) (Neg (main e))]
    [(Sub a b) (Add (main a) (Neg (main b)))]))";

#[test]
fn records_are_printed_checked_and_taken_as_input() {
    let folder = Folder::new()
        .with("pass.scm", PASS)
        .with("in.bnf", "<e> ::= #s(Num 1) | #s(Neg <e>)")
        .with("opaque.bnf", "<e> ::= <opaque>")
        .with("good", "#s(Add #s(Num 1) #s(Neg #s(Num 2)))")
        .with("bad", "#s(Neg #s(Sub #s(Num 1) #s(Num 2)))");
    insta::assert_snapshot!(folder.transcript(&[
        &["pass.scm"],
        &["pass.scm", "--given", "e=in.bnf"],
        &["run", "pass.scm", "#s(Sub #s(Num 1) #s(Num 2))"],
        &["run", "pass.scm", "#s(Mul 1 2)"],
        &["check", "pass.scm", "good", "bad"],
        &["check", "opaque.bnf", "good"],
        &["sample", "in.bnf"],
        &["prove", "pass.scm", "--never", "Sub"],
        &["prove", "pass.scm", "--never", "Add"],
        &["prove", "pass.scm", "--given", "e=in.bnf", "--never", "Neg"],
    ]));
}

#[test]
fn a_file_is_unknown_input_to_the_analysis_and_an_error_in_a_run() {
    let program = "(define (main name)
                     (with-output-to-file \"log\" (lambda () (display name)))
                     (if (file-exists? name) (list 'load (call-with-input-file name read)) 'none))";
    let folder = Folder::new().with("main.scm", program);
    insta::assert_snapshot!(folder.transcript(&[&["main.scm"], &["run", "main.scm", "\"a\""]]));
    assert!(!folder.path("log").exists());
}

#[test]
fn only_racket_has_infix_dots() {
    let program = "(define (main) (1 . < . 2))";
    let folder =
        Folder::new().with("a.scm", program).with("b.scm", format!("#lang racket\n{program}"));
    assert_eq!(folder.line("absint run a.scm").code, 2);
    assert_eq!(folder.line("absint run b.scm").answer(), "#t\n");
}

#[test]
fn cond_expand_sees_the_dialect() {
    let folder = Folder::new().with("a.scm", "(define (main) (cond-expand (guile 1) (else 2)))");
    assert_eq!(folder.line("absint run a.scm --dialect guile").answer(), "1\n");
    assert_eq!(folder.line("absint run a.scm").answer(), "2\n");
}
