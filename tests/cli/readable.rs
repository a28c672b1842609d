//! A grammar shows what the generator builds, under names that say what each rule is for.

use insta::assert_snapshot;

use crate::{Folder, items, text};

const ESCAPING: &str = "(define (gen e)
  (cond ((number? e) `(const ,e))
        ((eq? (car e) 'escape) (cadr e))
        (else `(add ,(gen (cadr e)) ,(gen (caddr e))))))";

#[test]
fn built_forms_are_shown_beside_what_includes_them() {
    let general = "(define (gen e)
      (cond ((not (pair? e)) e)
            ((eq? (car e) 'and) `(if ,(gen (cadr e)) ,(gen (caddr e)) #f))
            (else (map gen e))))";
    let opcodes = "(define (gen e)
      (if (integer? e) (list 79 e) (append (gen (cadr e)) '(34) (gen (caddr e)) '(104))))";
    let folder = Folder::new()
        .with("escaping.scm", ESCAPING)
        .with("general.scm", general)
        .with("opcodes.scm", opcodes);
    assert_snapshot!(folder.transcript(&[&["escaping.scm"], &["general.scm"], &["opcodes.scm"]]));
}

#[test]
fn showing_them_leaves_the_language_as_it_is() {
    let folder = Folder::new().with("a.scm", ESCAPING).with("any.bnf", "<e> ::= <any>");
    folder.absint(&["a.scm", "-o", "a.bnf"]).answer();
    for subject in ["a.scm", "a.bnf"] {
        folder.absint(&["diff", subject, "any.bnf"]).answer();
    }
}

#[test]
fn declarations_come_last() {
    let program = "(define (main e)
      `((import (scheme base) (scheme write))
        (define-record-type point (make-point x y) point? (x point-x) (y point-y))
        (display ,(if (number? e) e ''none))))";
    assert_snapshot!(Folder::new().with("a.scm", program).transcript(&[&["a.scm"]]));
}

#[test]
fn a_brief_grammar_holds_every_output_and_gains_no_operator() {
    // Each procedure has a rule of its own, which quotes an operator or holds it as a value.
    let procedures = (0..30).map(|index| {
        let next = (index + 1) % 30;
        format!(
            "(define (g{index} e)
               (cond ((null? e) 'x{index})
                     ((number? e) '(quote (hidden 1)))
                     ((car e) `(op{index} ,(g{next} (cdr e)) (+ 1 ,(g{next} (cdr e)))))
                     (else `(let ((y ,(g{next} (cdr e)))) (,(if (cadr e) 'f '(car y)) y)))))\n"
        )
    });
    let folder = Folder::new().with("a.scm", procedures.collect::<String>());
    assert!(folder.absint(&["a.scm"]).answer().lines().count() > 100);
    let brief = folder.absint(&["a.scm", "--brief"]).answer();
    assert!(brief.lines().count() <= 40 && brief.starts_with("; Wider"), "{brief}");
    let folder = folder.with("brief.bnf", &brief);
    folder.absint(&["prove", "a.scm", "--within=brief.bnf"]).answer();
    folder.absint(&["prove", "brief.bnf", "--never=hidden"]).answer();
    let compared = folder.absint(&["diff", "a.scm", "brief.bnf", "--witness-steps=0"]);
    assert!(compared.code == 1 && !compared.out.contains("Operators"), "{compared}");
}

#[test]
fn the_input_of_each_alternative_uses_it() {
    let program = "(define (gen e)
      (cond ((number? e) (if (> (* e e) -1) `(const ,e) '(never)))
            ((eq? (car e) 'escape) (cadr e))
            (else `(add ,(gen (cadr e)) ,(gen (caddr e))))))";
    let folder = Folder::new().with("a.scm", program);
    let search = ["a.scm", "--witnessed", "--witness-steps=300000"];
    assert_snapshot!(folder.transcript(&[&search]));

    let answer = folder.absint(&[&search[..], &["--format=json"]].concat()).answer();
    let answer: serde_json::Value = serde_json::from_str(&answer).unwrap();
    for rule in items(&answer["rules"]) {
        for alternative in items(&rule["alternatives"]) {
            let (name, pattern) = (text(&rule["name"]), text(&alternative["pattern"]));
            assert_eq!(alternative["input"].is_null(), pattern == "(never)");
            let Some(input) = alternative["input"][0].as_str() else { continue };
            let output = folder.absint(&["run", "a.scm", input]).answer();
            let steps = folder.absint_reading(&output, &["check", "a.scm", "-", "--derivation"]);
            assert!(steps.out.contains(&format!("<{name}> ::= {pattern}  ;")), "{steps}");
        }
    }
}
