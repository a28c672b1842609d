//! `absint size`, `prove --growth` and `prove --terminates`.

use insta::assert_snapshot;
use serde_json::Value;

use crate::Folder;

const SQUARES: &str = "\
(define (lower e)
  (cond ((not (pair? e)) e)
        ((eq? (car e) 'square)
         (let ((code (lower (cadr e))))
           `(* ,code ,code)))
        (else (error \"unknown form\" e))))
";

const TAILS: &str = "(define (tails x) (if (pair? x) (cons x (tails (cdr x))) '()))";

const UNLESS: &str = "\
(define (expand e)
  (cond ((not (pair? e)) e)
        ((eq? (car e) 'when) (expand `(unless ,@(cdr e))))
        ((eq? (car e) 'unless) (expand `(when ,@(cdr e))))
        (else (map expand e))))
";

const POWER: &str = "(define (power n) (if (zero? n) 1 `(* x ,(power (- n 1)))))";

fn folder() -> Folder {
    Folder::new().with_all(&[
        ("g.bnf", "<n> ::= 1 | 2"),
        ("squares.scm", SQUARES),
        ("tails.scm", TAILS),
        ("unless.scm", UNLESS),
        ("power.scm", POWER),
    ])
}

#[test]
fn growth_is_proved_measured_and_blamed() {
    assert_snapshot!(folder().transcript(&[
        &["size", "squares.scm", "--witness-steps=200000"],
        &["prove", "tails.scm", "--growth=quadratic"],
        &["prove", "tails.scm", "--growth=linear", "--witness-steps=200000"],
        &["prove", "power.scm", "--growth=linear"],
        &["size", "g.bnf"],
    ]));
}

#[test]
fn termination_is_refuted_only_by_a_run_that_repeats() {
    assert_snapshot!(folder().transcript(&[
        &["prove", "squares.scm", "--terminates"],
        &["prove", "unless.scm", "--terminates"],
        &["prove", "power.scm", "--terminates", "--witness-steps=400000"],
    ]));
}

#[test]
fn the_family_can_be_run_and_is_plotted() {
    let (folder, size) = (folder(), ["size", "tails.scm", "--witness-steps=200000"]);
    let answer = folder.absint(&[&size[..], &["--format=json"]].concat()).answer();
    let answer: Value = serde_json::from_str(&answer).unwrap();
    assert_eq!([&answer["proved"], &answer["measured"]], ["quadratic"; 2]);
    let output =
        folder.absint(&["run", "tails.scm", answer["family"][1][0].as_str().unwrap()]).answer();
    assert_eq!(output.matches('(').count(), 3, "{output}");
    let page = folder.absint(&[&size[..], &["--format=html"]].concat()).answer();
    let plot = page.split("Output size against").nth(1).unwrap().split("</svg>").next().unwrap();
    assert_eq!(plot.matches("<circle").count(), answer["sizes"].as_array().unwrap().len());
}

#[test]
fn code_that_could_not_be_run_withholds_a_proof() {
    let folder = Folder::new().with("f.scm", "(define (main x) (if (pair? x) (unheard-of x) x))");
    for claim in ["--terminates", "--growth=linear"] {
        assert_eq!(folder.absint(&["prove", "f.scm", claim, "--witness-steps=0"]).code, 3);
        assert_eq!(folder.absint(&["prove", "f.scm", claim, "--trust-skipped"]).code, 0);
    }
}

#[test]
fn a_source_program_is_bounded_unless_the_specializer_keeps_state() {
    let squares = "(define (f xs y) (if (null? xs) y (let ((z (+ y 1))) (f (cdr xs) (* z z)))))";
    let looping = "(define (f xs y) (if (zero? y) xs (f xs (- y 1))))";
    let folder = Folder::new().with("squares.scm", squares).with("loop.scm", looping);
    let prove =
        |file| folder.absint(&["prove", file, "--bt=s,d", "--growth=linear", "--witness-steps=0"]);
    assert!(prove("squares.scm").answer().contains("assumed  tidying a residual ends"));
    let unknown = prove("loop.scm");
    assert!(unknown.code == 3 && unknown.out.contains("remembers procedures"), "{unknown}");
}
