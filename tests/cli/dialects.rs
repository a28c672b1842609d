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
