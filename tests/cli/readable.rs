//! A grammar shows what the generator builds, under names that say what each rule is for.

use insta::assert_snapshot;

use crate::Folder;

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
