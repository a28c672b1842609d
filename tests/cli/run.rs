//! `absint run`: its arguments, and how it prints.

use insta::assert_snapshot;

use crate::Folder;

fn echo() -> Folder {
    Folder::new().with("echo.scm", "(define (main . arguments) arguments)")
}

#[test]
fn figure_5() {
    assert_snapshot!(Folder::new().with_sample("figure-6.scm").transcript(&[
        &["run", "figure-6.scm", "(a b)", "(c d)"],
        &["run", "figure-6.scm", "(a)", "()", "--format", "json"],
    ]));
}

#[test]
fn arguments_are_data() {
    let folder = echo().with("one.scm", "; a comment\n(a . b)").with("two.scm", "(a) (b)");
    let arguments = ["-3", "-1/2", "-inf.0", "-", "@", "(+ 1 2)", "@one.scm", "@two.scm", "@-"];
    let command = [&["run", "echo.scm"], &arguments[..], &["--", "-x"]].concat();
    assert_eq!(
        folder.absint_reading("#(in)", &command).answer(),
        "(-3 -1/2 -inf.0 - @ (+ 1 2) (a . b) ((a) (b)) #(in) -x)\n"
    );
}

#[test]
fn bad_arguments() {
    let folder = echo().with("empty.scm", "; nothing").with("two.scm", "(define (f a b) a)");
    assert_snapshot!(folder.transcript(&[
        &["run", "echo.scm", "(a (b)"],
        &["run", "echo.scm", "1", "a b"],
        &["run", "echo.scm", ""],
        &["run", "echo.scm", "@empty.scm"],
        &["run", "echo.scm", "empty.scm"],
        &["run", "two.scm", "1"],
        &["run", "echo.scm", "(a #!eof)"],
    ]));
}

#[test]
fn a_program_prints_form_by_form() {
    assert_snapshot!(echo().transcript(&[
        &["run", "echo.scm", "(loadt \"a.adt\")", "(define a 1)", "(f a)"],
        &["run", "echo.scm", "(push 1)", "(add)"],
    ]));
}

#[test]
fn a_cyclic_result_has_labels() {
    let program = "(define (main) (let ((l (list 1 2))) (set-cdr! (cdr l) l) l))";
    let answer = Folder::new().with("a.scm", program).absint(&["run", "a.scm"]).answer();
    assert_eq!(answer, "#0=(1 2 . #0#)\n");
}

#[test]
fn the_console_is_standard_input_and_standard_error() {
    let program = "(display \"loading\") (newline) (define (main) (display \"running\")
                     (let* ((a (read-line)) (b (read))) (list a b)))";
    let ran =
        Folder::new().with("a.scm", program).absint_reading("a line\n(in)", &["run", "a.scm"]);
    assert_eq!((ran.out.as_str(), ran.err.as_str()), ("(\"a line\" (in))\n", "loading\nrunning\n"));
}

#[test]
fn statistics_go_to_standard_error() {
    let ran = echo().absint(&["run", "echo.scm", "1", "--stats", "--space-overhead", "50"]);
    assert_eq!(ran.out, "(1)\n");
    for row in ["allocated", "collections", "longest pause", "50% requested"] {
        assert!(ran.err.contains(row), "{ran}");
    }
}
