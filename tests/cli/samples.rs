//! The generators in `samples/`, held to the runs and near misses recorded in `tests/samples/`.
//!
//! The results are Guile's. The near misses are model-labelled; a `hard` one can be told from a
//! real output only by what a test established, or by keeping two calls apart.

use std::fs;

use insta::assert_snapshot;
use serde_json::Value;

use crate::{Folder, items, project_file, project_path, text};

/// The name of each sample, a folder that holds it, and its record.
fn samples() -> Vec<(String, Folder, Value)> {
    let records = fs::read_dir(project_path("tests/samples")).unwrap();
    let samples = records.map(|entry| {
        let name = entry.unwrap().path().file_stem().unwrap().display().to_string();
        let record = project_file(&format!("tests/samples/{name}.json")).parse().unwrap();
        let folder = Folder::new().with("a.scm", project_file(&format!("samples/{name}.scm")));
        (name, folder, record)
    });
    samples.collect()
}

#[test]
fn grammars() {
    for (name, folder, _) in samples() {
        let outcome = folder.absint(&["a.scm"]);
        assert_eq!(outcome.err, "", "{name} gets a warning");
        insta::with_settings!({ omit_expression => true }, {
            assert_snapshot!(name, outcome.answer());
        });
    }
}

#[test]
fn each_run_gives_its_recorded_result_which_is_a_member() {
    for (name, folder, record) in samples() {
        for run in items(&record["runs"]) {
            let arguments = items(&run["arguments"]).iter().map(text);
            let command: Vec<_> = ["run", "a.scm"].into_iter().chain(arguments).collect();
            let ran = folder.absint(&[&command[..], &["--format=json"]].concat()).answer();
            assert_eq!(ran.parse::<Value>().unwrap()["result"], run["result"], "{name}");
            let printed = folder.absint(&command).answer();
            let checked = folder.absint_reading(&printed, &["check", "a.scm", "-"]);
            assert_eq!(checked.code, 0, "{name}: {checked}");
        }
    }
}

/// The snapshot lists the known imprecision, so that a gain shows as well as a loss.
#[test]
fn near_misses_that_are_accepted() {
    let mut accepted = Vec::new();
    for (name, folder, record) in samples() {
        for miss in items(&record["near_misses"]) {
            let checked = folder.absint_reading(text(&miss["datum"]), &["check", "a.scm", "-"]);
            if checked.code != 1 {
                assert!(checked.code == 0 && miss["hard"] == true, "{name}: {miss}\n{checked}");
                accepted.push(format!("{name}: {}", text(&miss["why"])));
            }
        }
    }
    accepted.sort();
    assert_snapshot!(accepted.join("\n"));
}

#[test]
fn a_grammar_as_json_has_the_places_that_build_it() {
    let folder = Folder::new().with_sample("figure-6.scm");
    assert_snapshot!(folder.absint(&["figure-6.scm", "--format", "json"]).answer());
}
