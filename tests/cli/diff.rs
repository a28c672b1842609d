//! `absint diff`

use insta::assert_snapshot;

use crate::Folder;

fn grammars() -> Folder {
    Folder::new()
        .with("old.bnf", "<e> ::= <integer>\n  | (+ <e> <e>)\n  | (- <e>)\n  | (* <e> <e>)\n")
        .with("new.bnf", "<e> ::= <integer>\n  | (+ <e> ...)\n")
        .with("sums.bnf", "<e> ::= <integer> | (+) | (+ <e> <e> ...)\n")
}

#[test]
fn grammars_are_compared_exactly() {
    assert_snapshot!(grammars().with("none.bnf", "<e> ::= <none>").transcript(&[
        &["diff", "old.bnf", "new.bnf"],
        &["diff", "old.bnf", "none.bnf", "-n", "1"],
        &["diff", "new.bnf", "sums.bnf"],
        &["diff", "new.bnf", "old.bnf", "-n", "1", "--format=json"],
        &["diff", "old.bnf", "new.bnf", "--max-effort", "10"],
        &["diff", "old.bnf", "new.bnf", "--bt", "s,d"],
    ]));
}

#[test]
fn a_program_does_not_differ_from_its_saved_grammar() {
    let folder = Folder::new().with_sample("sources/env-leaky.scm");
    let program = "sources/env-leaky.scm";
    folder.absint(&[program, "--bt", "s,d", "-o", "saved.bnf"]).answer();
    for [old, new] in [[program, "saved.bnf"], ["saved.bnf", program]] {
        assert_eq!(folder.absint(&["diff", old, new, "--bt", "s,d", "-o", "out"]).answer(), "");
        let answer = std::fs::read_to_string(folder.path("out")).unwrap();
        assert!(answer.starts_with("No difference") && answer.contains("may still"), "{answer}");
    }
}

#[test]
fn given_input_restricts_each_program() {
    let folder = grammars()
        .with("same.scm", "(define (main e) e)")
        .with("checked.scm", "(define (main e) (if (string? e) 0 e))");
    assert_eq!(folder.line("absint diff same.scm old.bnf").code, 1);
    for pair in ["same.scm checked.scm", "old.bnf checked.scm", "same.scm old.bnf"] {
        folder.line(&format!("absint diff {pair} --given e=old.bnf")).answer();
    }
    let refused = folder.line("absint diff old.bnf new.bnf --given e=old.bnf");
    assert!(refused.code == 2 && refused.err.contains("a grammar has no input"), "{refused}");
}
