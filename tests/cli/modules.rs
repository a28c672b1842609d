//! Libraries and modules: their scopes, and where they are found.

use insta::assert_snapshot;

use crate::Folder;

/// The result of `main` in the first file, which must load with no warning.
#[track_caller]
fn result(files: &[(&str, &str)]) -> String {
    let folder = Folder::new().with_all(files);
    let outcome = folder.absint(&["run", files[0].0]);
    assert_eq!(outcome.err, "");
    outcome.answer().trim().into()
}

#[test]
fn r6rs_libraries_have_their_own_scopes() {
    let program = "(import (rnrs) (prefix (except (lib one) hidden) one:)
                           (rename (only (lib two) get wrap) (get second)))
                   (define (helper) 'program) (define hidden 'mine)
                   (define (main) (list (one:first) (second) (wrap (helper)) hidden))";
    let one = "(library (lib one (1)) (export hidden (rename (get first))) (import (rnrs))
                 (define hidden 0) (define (helper) 'one) (define (get) (helper)))";
    let two = "(library (lib two) (export get wrap) (import (rnrs) (for (lib stage) expand))
                 (define (helper) 'two) (define (get) (helper))
                 (define-syntax wrap (lambda (x) (syntax-case x () ((_ e) (paired #'(helper) #'e))))))";
    let stage = "(library (lib stage) (export paired) (import (rnrs))
                   (define (pair a b) (cons a b)) (define (paired a b) #`(pair #,a #,b)))";
    let files =
        [("p.ss", program), ("lib/one.ss", one), ("lib/two.sls", two), ("lib/stage.ss", stage)];
    assert_eq!(result(&files), "(one two (two . program) mine)");
}

#[test]
fn an_r7rs_library_is_run_once() {
    let program = "(import (scheme base) (count) (user)) (define (main) (list (next!) first))";
    let count = "(define-library (count) (export (rename bump next!)) (import (scheme base))
                   (include \"count-body.scm\"))";
    let body = "(define n 0) (define (bump) (set! n (+ n 1)) n)";
    let user = "(define-library (user) (export first) (import (scheme base) (count))
                  (begin (define first (next!))))";
    let files =
        [("p.scm", program), ("count.sld", count), ("count-body.scm", body), ("user.sld", user)];
    assert_eq!(result(&files), "(2 1)");
}

#[test]
fn only_a_long_name_under_scheme_is_looked_for() {
    let program = "(import (scheme base) (scheme mine util) (scheme mapping hash))
                   (define (main) (twice 1))";
    let util = "(define-library (scheme mine util) (export twice) (import (scheme base))
                  (begin (define (twice x) (list x x))))";
    let files = [("p.scm", program), ("scheme/mine/util.sld", util), ("scheme/base.sld", "(")];
    assert_eq!(result(&files), "(1 1)");
}

#[test]
fn guile_modules() {
    let program = "(define-module (p) #:use-module ((a b) #:select (f (g . h)) #:prefix b:))
                   (use-modules ((srfi srfi-1) #:renamer (symbol-prefix-proc 'l:)))
                   (define (helper) 'p) (define (main) (list (b:f) (b:h) (helper) (l:last '(1 2))))";
    let module = "(define-module (a b) #:export (f))
                  (define (helper) 'b) (define (f) (helper)) (define-public (g) 'g)";
    assert_eq!(result(&[("p.scm", program), ("a/b.scm", module)]), "(b g p 2)");
}

#[test]
fn racket_modules() {
    let program = "#lang racket\n(require \"sub/ast.rkt\" (prefix-in u: \"util.rkt\"))
                   (module inner racket (provide x) (define x (remove 2 '(1 2 2))))
                   (require (only-in 'inner [x y]))
                   (define (main) (match (Num 1) [(Num n) (list n (shown) (u:helper) y)]))";
    let ast = "#lang racket\n(require (only-in \"../util.rkt\"))
               (provide (struct-out Num)) (provide/contract [rename helper shown (-> any)])
               (struct Num (n)) (define (helper) 'ast)";
    let util = "#lang racket\n(provide (all-defined-out)) (define (helper) 'util)";
    let files = [("p.rkt", program), ("sub/ast.rkt", ast), ("util.rkt", util)];
    assert_eq!(result(&files), "(1 ast util (1 2))");
}

#[test]
fn a_library_is_looked_for_beside_the_program_and_then_in_each_folder() {
    let folder = Folder::new()
        .with("p.ss", "(import (rnrs) (ops))\n(define (main e) (list 'begin e))")
        .with("lib/ops.ss", "(library (ops) (export) (import (rnrs)))")
        .with("top/a/b.ss", "(library (a b) (export) (import (a c)) (define (main) c))")
        .with("top/a/c.ss", "(library (a c) (export c) (import (rnrs)) (define c 'found))");
    assert_snapshot!(folder.transcript(&[
        &["p.ss", "-L", "lib"],
        &["p.ss", "-L", "other"],
        &["run", "top/a/b.ss"],
    ]));
}

#[test]
fn guiles_modules_may_import_each_other() {
    let program = "(use-modules (even)) (define (main) (list (ev? 4) (ev? 3)))";
    let even = "(define-module (even) #:use-module (odd) #:export (ev?))
                (define (ev? n) (or (zero? n) (od? (- n 1))))";
    let odd = "(define-module (odd) #:use-module (even) #:export (od?))
               (define (od? n) (and (> n 0) (ev? (- n 1))))";
    assert_eq!(result(&[("p.scm", program), ("even.scm", even), ("odd.scm", odd)]), "(#t #f)");
}

#[test]
fn a_cycle_is_an_error() {
    let folder = Folder::new()
        .with("p.ss", "(import (a))\n(define (main) 1)")
        .with("a.ss", "(library (a) (export) (import (b)))")
        .with("b.ss", "(library (b) (export) (import (a)))")
        .with("p.rkt", "#lang racket\n(require \"q.rkt\")\n(define (main) 1)")
        .with("q.rkt", "#lang racket\n(require \"p.rkt\")");
    assert_snapshot!(folder.transcript(&[&["run", "p.ss"], &["run", "p.rkt"]]));
}

#[test]
fn the_entry_may_be_private_and_a_missing_import_is_a_warning() {
    let program = "(library (a) (export) (import (rnrs)) (define (own) 'a) (define (both) 1))
(library (b) (export) (import (rnrs)) (define (both) 2))
(define (main) (own))";
    assert_snapshot!(
        Folder::new()
            .with("p.ss", program)
            .transcript(
                &[&["run", "p.ss", "--entry", "own"], &["run", "p.ss", "--entry", "both"],]
            )
    );
}
