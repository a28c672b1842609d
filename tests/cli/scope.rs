//! `prove --closed`, `--arity` and `--hygienic`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::Folder;

const SHARE: &str = "\
(define known '())
(define (share code k)
  (cond ((assoc code known) => (lambda (entry) (k (cdr entry))))
        (else (let ((t (gensym \"t\")))
                (set! known (cons (cons code t) known))
                `(let ((,t ,code)) ,(k t))))))
(define (main a b)
  (let ((first (share `(f ',a) values)))
    `(cons ,first ,(share `(f ',b) values))))
";

const LOOP: &str = "\
(define (main step)
  (let ((loop (gensym \"loop\")))
    `(let ,loop ((i 0) (sum 0))
       ,(if (eq? step 'skip)
            `(,loop (+ i 1))
            `(,loop (+ i 1) (+ sum i))))))
";

const EITHER: &str = "\
(define-macro (literal a b) `(let ((t ,a)) (if t t ,b)))
(define-macro (numbered a b) (let ((t (gensym))) `(let ((,t ,a)) (if ,t ,t ,b))))
(define-syntax by-rules (syntax-rules () ((_ a b) (let ((t a)) (if t t b)))))
";

/// The name is bound, but its binder is read from a table.
const TABLE: &str = "\
(define table (make-vector 1 #f))
(define (main)
  (vector-set! table 0 (gensym))
  `(lambda (,(vector-ref table 0)) ,(vector-ref table 0)))
";

fn folder() -> Folder {
    Folder::new().with_folder("samples").with_all(&[
        ("g.bnf", "<e> ::= a | b | (f <e>)"),
        ("share.scm", SHARE),
        ("loop.scm", LOOP),
        ("either.scm", EITHER),
        ("table.scm", TABLE),
    ])
}

#[test]
fn a_refutation_shows_the_name_and_its_places() {
    assert_snapshot!(folder().transcript(&[
        &["prove", "share.scm", "--closed", "--arity", "--hygienic"],
        &["prove", "loop.scm", "--closed", "--arity"],
        &["prove", "either.scm", "--entry=literal", "--hygienic", "--assume-fresh"],
        &["prove", "either.scm", "--entry=numbered", "--hygienic"],
    ]));
}

#[test]
fn a_proof_states_what_it_assumes() {
    assert_snapshot!(folder().transcript(&[
        &["prove", "either.scm", "--entry=numbered", "--hygienic", "--assume-fresh"],
        &[
            "prove",
            "either.scm",
            "--entry=literal",
            "--hygienic",
            "--given=a=g.bnf",
            "--given=b=g.bnf"
        ],
        &["prove", "samples/closure-convert.scm", "--closed", "--hygienic"],
        &["prove", "samples/sources/ackermann.scm", "--bt=s,d", "--closed", "--arity"],
    ]));
}

#[test]
fn an_unknown_verdict_says_what_stood_in_the_way() {
    assert_snapshot!(folder().transcript(&[
        &["prove", "table.scm", "--closed", "--witness-steps=1000"],
        &["prove", "loop.scm", "--arity", "--witness-steps=0"],
        &["prove", "either.scm", "--entry=literal", "--hygienic", "--witness-steps=0"],
        &["prove", "either.scm", "--entry=by-rules", "--hygienic"],
        &["prove", "g.bnf", "--closed"],
        &["prove", "loop.scm", "--closed", "--assume-fresh"],
    ]));
}

#[test]
fn every_format_has_the_refutation() {
    let prove = |format| folder().absint(&["prove", "share.scm", "--closed", "--format", format]);
    let json: Value = serde_json::from_str(&prove("json").out).unwrap();
    assert_eq!(json["claims"][0]["verdict"], "refuted");
    assert_eq!(json["claims"][0]["input"].as_array().unwrap().len(), 2);
    for format in ["json", "sarif", "html"] {
        let outcome = prove(format);
        assert!(outcome.code == 1 && outcome.out.contains("is not bound"), "{outcome}");
    }
}
