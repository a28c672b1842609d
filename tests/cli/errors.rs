//! What a mistake looks like.

use insta::assert_snapshot;

use crate::{Folder, transcript_of_each};

/// What this command says about each of these programs.
fn faults(command: &str, programs: &[&str]) -> String {
    transcript_of_each(programs, &[command, "bad.scm"])
}

#[test]
fn text_that_cannot_be_read() {
    assert_snapshot!(faults(
        "grammar",
        &[
            "(define (f x)\n  (let ((y (car x))\n    (cons y y)))\n\n(define (main x) (f x))\n",
            "(define (main x)\n  (display x))\n  (cons x x))\n",
            "(define (main x)\r\n\t\"abc)\r\n",
            "(define (main é) (let ([x 1)) x))",
            "(define (main) 1) '",
            "\0\x01\x02\x7fELF",
        ]
    ));
}

#[test]
fn programs_that_make_no_sense() {
    assert_snapshot!(faults(
        "grammar",
        &[
            "",
            "(define (main x)\n  (let (y) y))\n",
            "(define (main x)\n  (build-cnod x x x))\n",
            "(define (f) 1)\n(define (g) 2)\n",
        ]
    ));
}

#[test]
fn runs_that_fail() {
    assert_snapshot!(faults(
        "run",
        &[
            "(define (head x) (car x))\n(define (main)\n  (list (head 5)))\n",
            "(define (main) (error \"no such style:\" 'gothic))",
            "(define broken (car '()))\n(define (main) 'fine)\n",
        ]
    ));
}

#[test]
fn a_long_line_is_clipped() {
    let padding = "\"λλλ\" ".repeat(50_000);
    assert_snapshot!(faults("run", &[&format!("(define (main) [list {padding}) {padding})")]));
}

#[test]
fn bad_usage() {
    assert_snapshot!(
        Folder::new().with_sample("figure-6.scm").with_sample("figure-6.bnf").transcript(&[
            &["figure6.scm"],
            &["."],
            &["chek", "figure-6.scm", "a.scm"],
            &["figure-6.scm", "--entry", "specialise-0"],
            &["figure-6.scm", "--max-heap", "lots"],
            &["figure-6.bnf", "--entry", "main"],
            &["run", "figure-6.bnf"],
        ])
    );
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let folder = Folder::new().with_sample("figure-6.scm");
    let is_coloured = |file, variables: &[&str]| {
        let mut command = folder.command(&[file]);
        command.env_remove("NO_COLOR").envs(variables.iter().map(|name| (name, "1")));
        let output = command.output().unwrap();
        [output.stdout, output.stderr].concat().contains(&0x1b)
    };
    for file in ["figure-6.scm", "missing.scm", "--help"] {
        assert!(!is_coloured(file, &[]));
        assert!(is_coloured(file, &["CLICOLOR_FORCE"]));
        assert!(!is_coloured(file, &["CLICOLOR_FORCE", "NO_COLOR"]));
    }
}
