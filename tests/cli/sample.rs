//! `absint sample`

use std::collections::BTreeSet;

use insta::assert_snapshot;

use crate::{Folder, items, text};

#[test]
fn samples_are_distinct_members_that_follow_the_seed() {
    let folder = Folder::new().with_sample("cps.scm");
    let sample = |seed| {
        folder.absint(&["sample", "cps.scm", "-n", "40", "--seed", seed, "--format=json"]).answer()
    };
    assert_eq!(sample("1"), sample("1"));
    assert_ne!(sample("1"), sample("2"));
    let answer: serde_json::Value = serde_json::from_str(&sample("1")).unwrap();
    let samples: BTreeSet<_> = items(&answer["samples"]).iter().map(text).collect();
    assert_eq!(samples.len(), 40);
    let names: Vec<_> = (0..samples.len()).map(|number| format!("{number}.scm")).collect();
    let folder = names.iter().zip(samples).fold(folder, |to, (name, text)| to.with(name, text));
    let mut command = vec!["check", "cps.scm"];
    command.extend(names.iter().map(String::as_str));
    folder.absint(&command).answer();
}

#[test]
fn languages_with_few_members() {
    let doubling: String =
        (0..40).map(|n| format!("<e{n}> ::= (<e{0}> <e{0}>)\n", n + 1)).collect();
    let folder = Folder::new()
        .with("two.bnf", "<e> ::= a | b")
        .with("none.bnf", "<e> ::= (f <e>)")
        .with("huge.bnf", doubling + "<e40> ::= a");
    assert_snapshot!(folder.transcript(&[
        &["sample", "two.bnf", "-n", "3"],
        &["sample", "none.bnf"],
        &["sample", "huge.bnf"],
        &["sample", "two.bnf", "--max-size", "0"],
        &["diff", "huge.bnf", "two.bnf"],
    ]));
}
