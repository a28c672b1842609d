//! Each limit ends with exit 3 and names its flag; large data reach none of them.

use insta::assert_snapshot;

use crate::Folder;

#[test]
fn each_limit_names_its_flag() {
    let folder = Folder::new()
        .with_sample("cps.scm")
        .with("deep.scm", "(define (main) (list (list (list (list (list (list 1)))))))")
        .with("macro.scm", "(define-syntax m (syntax-rules () ((_) (m))))\n(define (main) (m))")
        .with("loop.scm", "(define (main) (main))")
        .with("recursion.scm", "(define (down) (+ 1 (down)))\n(define (main) (list (down)))")
        .with("vector.scm", "(define (main) (make-vector 100000000000 0))");
    for (flag, arguments) in [
        ("--max-file-size", ["cps.scm", "--max-file-size", "1K"].as_slice()),
        ("--max-nesting", &["deep.scm", "--max-nesting=4"]),
        ("--max-expansions", &["macro.scm", "--max-expansions=100"]),
        ("--max-steps", &["run", "loop.scm", "--max-steps=1000"]),
        ("--max-heap", &["--max-heap=8M", "run", "recursion.scm"]),
        ("--max-heap", &["run", "vector.scm"]),
        ("--max-memory", &["run", "recursion.scm", "--max-memory=32M"]),
        ("--max-effort", &["cps.scm", "--max-effort=1"]),
    ] {
        let stopped = folder.absint(arguments);
        assert!(stopped.code == 3 && stopped.err.contains(flag), "{stopped}");
        assert_eq!(stopped.out, "");
    }
}

#[test]
fn console_input_that_is_cut_short_gets_a_warning() {
    let folder = Folder::new().with("a.scm", "(define (main) (string-length (read-line)))");
    for (length, is_cut) in [(1024, false), (1025, true)] {
        let ran =
            folder.absint_reading(&"a".repeat(length), &["run", "a.scm", "--max-file-size=1K"]);
        assert_eq!(ran.err.contains("--max-file-size"), is_cut, "{ran}");
        assert_eq!(ran.out, "1024\n");
    }
}

#[test]
fn a_runaway_recursion_shows_its_calls() {
    let program = "(define (down n)\n  (+ 1 (down n)))\n(define (main)\n  (list (down 0)))\n";
    let folder = Folder::new().with("a.scm", program);
    assert_snapshot!(folder.transcript(&[&["run", "a.scm", "--max-steps=1000"]]));
}

#[test]
fn data_nested_a_million_deep_are_read_run_printed_and_checked() {
    let depth = 1_000_000;
    let folder = Folder::new()
        .with("a.scm", "(define (main x) (if (pair? x) (list 'f (main (car x))) 'z))")
        .with("deep", format!("{}a{}", "(".repeat(depth), ")".repeat(depth)));
    let printed = folder.absint(&["run", "a.scm", "@deep"]).answer();
    assert_eq!(printed.matches('f').count(), depth);
    assert!(printed.len() < 20 * depth);
    assert_eq!(folder.with("out", printed).absint(&["check", "a.scm", "out"]).code, 0);
}

#[test]
fn work_that_has_no_budget_of_its_own_counts_against_the_effort() {
    // Each rule includes all the later ones, so a match of the last is a match of them all.
    let rules = (0..3000).map(|at| format!("<r{at}> ::= (f{at} <r0>) | <r{}>\n", at + 1));
    let calls = (0..3000).fold("x".to_owned(), |inner, at| format!("(f{at} {inner})"));
    let folder = Folder::new()
        .with("a.bnf", rules.collect::<String>() + "<r3000> ::= x")
        .with("a.scm", calls);
    let stopped = folder.absint(&["check", "a.bnf", "a.scm", "--max-effort=1"]);
    assert!(stopped.code == 3 && stopped.err.contains("checking takes too long"), "{stopped}");
    assert!(stopped.err.contains("--max-effort") && stopped.out.is_empty(), "{stopped}");
}
