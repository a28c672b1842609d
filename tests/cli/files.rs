//! Files as people save them, files that load files, and files that are written.

use std::fs;

use insta::assert_snapshot;

use crate::{Folder, sample};

/// The text in each form that an editor or a system may give it.
fn as_saved(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        windows.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        text.replace('\n', "\r").into(),
        text.replace("  ", "\u{a0}\t").trim_end().into(),
        [b"; Malmkj\xe6r\n", text.as_bytes()].concat(),
    ]
}

#[test]
fn every_spelling_of_a_program_has_one_grammar() {
    let text = sample("figure-6.scm");
    let dressed = [
        format!("#!/usr/bin/env scheme-script\n{text}"),
        format!("#!/bin/sh\nexec guile -s \"$0\"\n!#\n(use-modules (ice-9 match))\n{text}"),
        format!("#lang racket\n{text}"),
        format!("#!r6rs\n(import (rnrs))\n{text}"),
        text.to_uppercase(),
        format!("{text}(display (specialize-0 '(a) '(b)))\n"),
        format!("{text}(define (unused) (frobnicate 1))\n"),
    ];
    for bytes in as_saved(&text).into_iter().chain(dressed.map(String::into_bytes)) {
        let folder = Folder::new().with("a földer/a.scm", bytes);
        let printed = folder.absint(&["a földer/a.scm", "--entry", "specialize-0"]);
        assert_eq!(printed.answer(), sample("figure-6.bnf"));
    }
}

#[test]
fn grammars_and_data_are_decoded_too() {
    for bytes in as_saved(&sample("figure-6.bnf")) {
        let printed = Folder::new().with("a.bnf", bytes).absint(&["a.bnf"]);
        assert_eq!(printed.answer(), sample("figure-6.bnf"));
    }
    for bytes in as_saved("(a\n  \"b\nc\")\n") {
        let folder = Folder::new().with("a.scm", "(define (main x) x)").with("data", bytes);
        assert_eq!(folder.absint(&["run", "a.scm", "@data"]).answer(), "(a \"b\\nc\")\n");
    }
}

#[test]
fn a_program_in_capitals_ignores_the_case_of_its_inputs() {
    let folder = Folder::new().with("a.scm", "(DEFINE (IS-A X) (EQ? X 'A))");
    assert_eq!(folder.absint(&["run", "a.scm", "--entry", "IS-A", "A"]).answer(), "#t\n");
}

#[test]
fn standard_input_may_hold_a_program_or_a_grammar() {
    for name in ["figure-6.scm", "figure-6.bnf"] {
        let printed = Folder::new().absint_reading(&sample(name), &["-"]);
        assert_eq!(printed.answer(), sample("figure-6.bnf"));
    }
}

#[test]
fn a_file_is_loaded_relative_to_the_one_that_names_it() {
    let folder = Folder::new()
        .with("src/main.scm", "(load \"lib/a.scm\") (load \"b.scm\") (define (main) (list a b))")
        .with("src/lib/a.scm", "(include \"../b.scm\") (define a (+ b 1))")
        .with("src/b.scm", "(define b 1)");
    assert_eq!(folder.absint(&["run", "src/main.scm"]).answer(), "(2 1)\n");
}

#[test]
fn files_that_cannot_be_loaded() {
    let loading = |name| format!("(load \"{name}\")\n(define (main) (helper))\n");
    let folder = Folder::new()
        .with("cycle.scm", loading("other.scm"))
        .with("other.scm", "(load \"./cycle.scm\")")
        .with("missing.scm", loading("gone.scm"))
        .with("absolute.scm", loading("/lib/helper.scm"));
    assert_snapshot!(folder.transcript(&[&["cycle.scm"], &["missing.scm"], &["absolute.scm"]]));
}

#[test]
fn an_output_file_is_written_whole_or_not_at_all() {
    let folder = Folder::new().with_sample("figure-6.scm").with("out", "old");
    let contents = |name| fs::read_to_string(folder.path(name)).unwrap();
    assert_eq!(folder.absint(&["run", "figure-6.scm", "5", "5", "-o", "out"]).code, 2);
    assert_eq!(contents("out"), "old");
    assert_eq!(folder.absint(&["figure-6.scm", "-o", "out"]).answer(), "");
    assert_eq!(contents("out"), sample("figure-6.bnf"));

    assert_snapshot!(folder.transcript(&[
        &["figure-6.scm", "-o", "./figure-6.scm"],
        &["figure-6.scm", "-o", "nowhere/out"],
    ]));
    assert_eq!(contents("figure-6.scm"), sample("figure-6.scm"));
    assert_eq!(fs::read_dir(folder.path(".")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_redirected_stream_is_added_to_rather_than_replaced() {
    let folder = Folder::new().with_sample("figure-6.scm").with("log", "old\n");
    let log = fs::File::options().append(true).open(folder.path("log")).unwrap();
    folder.command(&["figure-6.scm", "-o", "/dev/stdout"]).stdout(log).status().unwrap();
    let logged = fs::read_to_string(folder.path("log")).unwrap();
    assert_eq!(logged, format!("old\n{}", sample("figure-6.bnf")));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::new().with("a.scm", "(define (main) (make-list 100000 'word))");
    let mut child = folder.command(&["run", "a.scm"]).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}
