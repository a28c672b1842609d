//! `absint validate`

use insta::assert_snapshot;

use crate::Folder;

fn transcript(residual: &str, options: &[&str]) -> String {
    let command = ["validate", "sources/power.scm", "residual.scm", "--bt", "s,d", "2"];
    let folder = Folder::new().with_sample("sources/power.scm").with("residual.scm", residual);
    folder.transcript(&[&[&command, options].concat()])
}

#[test]
fn what_specialize_writes_is_equivalent() {
    let folder = Folder::new().with_sample("sources/power.scm");
    let residual = folder.absint(&["specialize", "sources/power.scm", "--bt", "s,d", "5"]).answer();
    let command = ["validate", "sources/power.scm", "-", "--bt", "s,d", "5"];
    assert_eq!(folder.absint_reading(&residual, &command).answer(), "equivalent\n");
}

#[test]
fn a_difference_comes_with_its_input() {
    let wrong = "(define (power-0 x) (let ((y (* x 1))) (+ y y)))";
    let noisy = "(define (power-0 x) (let ((y (* x 1))) (display y) (* y y)))";
    assert_snapshot!(
        transcript(wrong, &[])
            + &transcript(noisy, &[])
            + &transcript(wrong, &["--format", "json"])
    );
}

#[test]
fn arithmetic_is_left_undecided() {
    assert_snapshot!(transcript("(define (power-0 x) (* x x))", &[]));
}

#[test]
fn a_residual_must_load_and_take_the_dynamic_arguments() {
    let right = "(define (power-0 x) (let ((y (* x 1))) (* y y)))";
    assert_snapshot!(
        transcript("(define (power-0 n x) x)", &[])
            + &transcript(&format!("{right}\n(car '())"), &[])
    );
}

#[test]
fn a_literal_that_may_be_mutated_is_a_condition() {
    let verdict = |made: &str| {
        let body = format!("(let ((cell (if x {made} x))) (set-car! cell 2) (car cell))");
        let folder = Folder::new()
            .with("source.scm", format!("(define (main x) {body})"))
            .with("residual.scm", format!("(define (main-0 x) {body})"));
        folder.absint(&["validate", "source.scm", "residual.scm", "--bt=d"]).answer()
    };
    assert_eq!(verdict("(list 1)"), "equivalent\n");
    assert!(verdict("'(1)").contains("no literal or static argument is changed"));
}

#[test]
fn interpreters_that_have_lost_their_stores_and_tags_are_validated() {
    let folder = Folder::new().with_folder("tests/interpreters");
    let names = ["eopl-letrec", "imp-hash", "regex-deriv", "while-store"];
    let cases = include_str!("../../benches/residuals/cases.txt").lines();
    for case in cases.map(|line| line.split(" | ").collect::<Vec<_>>()) {
        if let [name, entry, program, _] = case[..]
            && names.contains(&name)
        {
            let file = format!("tests/interpreters/{name}.scm");
            let options = ["--entry", entry, "--bt=s,d", program];
            let residual = folder.absint(&[&["specialize", &file], &options[..]].concat()).answer();
            let command = [&["validate", &file, "-"], &options[..]].concat();
            folder.absint_reading(&residual, &command).answer();
        }
    }
}
