//! Every procedure of the library, on generated operands.
//!
//! A line of a file in `procedures/` is `JUDGES NAME... : USE`. Each letter of JUDGES is one of the
//! [`SETTINGS`]. A USE with `@` in it is a template of an expression, with the name for `@`. Any
//! other is a list of operands, of which those after `?` are optional. Their values after the call
//! are compared too, unless a `~` comes first. A final `...` says that a judge takes more. With `-` for JUDGES, USE says why there is none.

use std::collections::BTreeSet;
use std::hash::BuildHasher;

use fastrand::Rng;
use rustc_hash::FxBuildHasher;

use crate::judges::{Batch, Judge};
use crate::templates::{Templates, lines};
use crate::{files_in, project_file, random, widened};

const SETTINGS: [(char, Judge, &str); 6] = [
    (
        'g',
        Judge::Guile,
        "(use-modules (srfi srfi-1) (srfi srfi-111) (ice-9 rdelim) (ice-9 textual-ports)
                      (ice-9 control) (ice-9 exceptions))",
    ),
    ('G', Judge::Guile, "(use-modules (ice-9 format) (ice-9 pretty-print))"),
    (
        '7',
        Judge::Guile,
        "(import (scheme base) (scheme char) (scheme inexact) (scheme lazy) (scheme write))",
    ),
    ('9', Judge::Guile, "(use-modules (srfi srfi-69) (srfi srfi-43))"),
    ('c', Judge::Chez, "(import (chezscheme))"),
    ('r', Judge::Racket, "(require racket)"),
];

struct Row {
    judges: String,
    names: Vec<String>,
    usage: String,
}

fn table() -> (Templates, Vec<Row>) {
    let files = files_in("tests/differential/procedures");
    let all: Vec<_> = files.iter().flat_map(|path| lines(&project_file(path))).collect();
    let (kinds, rows): (Vec<_>, Vec<_>) = all.iter().partition(|line| line.starts_with('$'));
    let row = |line: &String| {
        let (head, usage) = line.split_once(" :").unwrap_or_else(|| panic!("{line}"));
        let mut words = head.split_whitespace().map(str::to_owned);
        Row { judges: words.next().unwrap(), names: words.collect(), usage: usage.trim().into() }
    };
    (Templates::new(kinds.into_iter().map(String::as_str)), rows.into_iter().map(row).collect())
}

#[test]
fn each_procedure_does_what_its_scheme_does() {
    let ((templates, rows), seed) = (table(), random().u64(..));
    let installed = Judge::installed("procedures");
    let open_ended =
        rows.iter().filter(|row| row.usage.contains('*') || row.usage.ends_with("..."));
    let takes_any_number: BTreeSet<_> = open_ended.flat_map(|row| &row.names).collect();
    let mut batches = Vec::new();
    for (letter, judge, header) in SETTINGS.into_iter().filter(|it| installed.contains(&it.1)) {
        let mut cases = BTreeSet::new();
        for row in rows.iter().filter(|row| row.judges.contains(letter)) {
            for name in &row.names {
                // A new row changes no other row's cases.
                let own = FxBuildHasher.hash_one((letter, name, &row.usage));
                let random = &mut Rng::with_seed(seed ^ own);
                let mut fill = |is_excessive| {
                    let template = template(name, &row.usage, is_excessive, random);
                    templates.fill(&template, random)
                };
                cases.extend((0..widened(3)).map(|_| fill(false)));
                cases.extend((!takes_any_number.contains(name)).then(|| fill(true)));
            }
        }
        batches.push(Batch { judge, header: header.into(), cases: cases.into_iter().collect() });
    }
    Batch::assert_agreed(&batches, "procedures");
}

/// One use of a procedure. An excessive one has operands beyond the last, which must not be ignored.
fn template(name: &str, usage: &str, is_excessive: bool, random: &mut Rng) -> String {
    if usage.contains('@') {
        return usage.replace('@', name);
    }
    let (shows_operands, usage) = (!usage.starts_with('~'), usage.trim_matches(['~', '.']));
    let (required, optional) = usage.split_once(" ? ").unwrap_or((usage, ""));
    let mut optional: Vec<_> = optional.split_whitespace().collect();
    match is_excessive {
        true => optional.extend(["'extra"; 4]),
        false => optional.truncate(random.usize(..=optional.len())),
    }
    let (mut bindings, mut operands, mut shown) = (String::new(), String::new(), String::new());
    let mut is_grouped = false;
    for (index, word) in required.split_whitespace().chain(optional).enumerate() {
        is_grouped |= word.starts_with('{');
        if shows_operands && !is_grouped && word.starts_with('$') && !word.ends_with('*') {
            bindings += &format!("(x{index} {word})");
            [&mut operands, &mut shown].into_iter().for_each(|it| *it += &format!(" x{index}"));
        } else {
            operands += &format!(" {word}");
        }
        is_grouped &= !word.ends_with('}');
    }
    let call = format!("({name}{operands})");
    if shown.is_empty() {
        return call;
    }
    format!(
        "(let ({bindings}) (let ((all (call-with-values (lambda () {call}) list))) (list all{shown})))"
    )
}

#[test]
fn each_procedure_has_a_judge_or_a_reason() {
    let rows = table().1;
    let covered: BTreeSet<_> = rows.iter().flat_map(|row| &row.names).map(String::as_str).collect();
    assert!(rows.iter().all(|row| row.judges != "-" || row.usage.contains(' ')));
    // These are absint's and Similix's own, and have tests of their own.
    let is_own = |path: &String| {
        ["builders", "similix", "staging", "tidying", "-store"].iter().any(|it| path.contains(it))
    };
    let files = files_in("src/builtins/library").into_iter().filter(|path| !is_own(path));
    let library: String = files.map(|path| project_file(&path)).collect();
    let table = project_file("src/builtins/primitives.rs");
    let primitives = table.lines().filter(|line| line.contains(" => ") && !line.contains("//"));
    let primitives = primitives.filter_map(|line| line.split('"').nth(1));
    let public = public_names(defined_names(&library).chain(primitives));
    let missing: Vec<_> = public.difference(&covered).copied().collect();
    assert!(
        missing.is_empty(),
        "tests/differential/procedures has no row for: {}",
        missing.join(" ")
    );
}

pub fn defined_names(library: &str) -> impl Iterator<Item = &str> {
    library.lines().filter_map(|line| {
        line.strip_prefix("(define ")?.trim_start_matches('(').split([' ', ')']).next()
    })
}

/// The names that a program can use for these. A dialect's own `%chez:sort` is `sort`.
pub fn public_names<'a>(names: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let public = names.map(|name| {
        name.strip_prefix('%').and_then(|it| it.split_once(':')).map_or(name, |it| it.1)
    });
    public.filter(|name| !name.starts_with('%')).collect()
}
