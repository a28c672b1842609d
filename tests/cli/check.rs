//! `absint check`

use insta::assert_snapshot;

use crate::Folder;

fn figure_6() -> Folder {
    Folder::new()
        .with_sample("figure-6.scm")
        .with_sample("figure-6.bnf")
        .with("good.scm", "(define (main-0 z_0)\n  (cons (cons 'a z_0) z_0))\n")
        .with("bad.scm", "(define (main-0 z_0)\n  (cons (cons (car z_0) z_0) z_0))\n")
}

#[test]
fn each_file_gets_a_verdict() {
    assert_snapshot!(figure_6().with("open.scm", "(define").with("empty.scm", "").transcript(&[
        &["check", "figure-6.scm", "good.scm"],
        &["check", "figure-6.bnf", "bad.scm", "good.scm"],
        &["check", "figure-6.bnf", "open.scm", "good.scm"],
        &["check", "figure-6.bnf", "empty.scm"],
    ]));
}

#[test]
fn a_derivation_shows_why() {
    assert_snapshot!(figure_6().transcript(&[&[
        "check",
        "figure-6.scm",
        "good.scm",
        "--derivation"
    ]]));
}

#[test]
fn coverage_lists_what_no_member_used() {
    assert_snapshot!(figure_6().with("plain.scm", "(define (main-0 z1) (cons z1 z1))").transcript(
        &[
            &["check", "figure-6.scm", "plain.scm", "--coverage"],
            &["check", "figure-6.scm", "plain.scm", "good.scm", "--coverage"],
            &["check", "figure-6.bnf", "bad.scm", "--coverage"],
            &["check", "figure-6.scm", "plain.scm", "--coverage", "--format=json"],
        ]
    ));
}

#[test]
fn verdicts_as_json() {
    let command = ["check", "figure-6.bnf", "good.scm", "bad.scm", "--derivation", "--format=json"];
    assert_snapshot!(figure_6().transcript(&[&command]));
}

#[test]
fn a_file_stands_for_its_only_form_or_for_its_list_of_forms() {
    let folder = Folder::new().with("a.bnf", "<program> ::= ((define <symbol> <integer>) ...)");
    let check = |text| folder.absint_reading(text, &["check", "a.bnf", "-"]);
    for member in
        ["", "(define a 1)", "(define a 1) (define b 2)", "((define a 1))", "(DEFINE A 1)"]
    {
        assert_eq!(check(member).answer(), "<stdin>: member\n", "{member}");
    }
    let rejected = check("(define a b)");
    assert!(rejected.code == 1 && rejected.err.contains("<stdin>:1:11"), "{rejected}");
}
