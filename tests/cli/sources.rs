//! The programs in `samples/sources/`, held to the calls recorded in `tests/sources/`.

use std::fs;

use serde_json::Value;

use crate::{Folder, items, project_path, text};

#[test]
fn each_residual_gives_the_recorded_results_and_does_no_static_work() {
    let folder = Folder::new().with_folder("samples/sources");
    for entry in fs::read_dir(project_path("tests/sources")).unwrap() {
        let record: Value = fs::read_to_string(entry.unwrap().path()).unwrap().parse().unwrap();
        let (file, entry) = (text(&record["file"]), text(&record["entry"]));
        let (path, goal) = (format!("samples/sources/{file}"), format!("{entry}-0"));
        let specialize = ["specialize", &path, "--entry", entry, "--bt", text(&record["bt"])];
        for run in items(&record["runs"]) {
            let residual = folder.absint(&with(&specialize, &run["static"])).answer();
            for name in items(&record["never"]).iter().map(text) {
                let calls = residual.matches(&format!("({name} ")).count();
                let quoted = residual.matches(&format!("'({name} ")).count();
                assert_eq!(calls, quoted, "{file}: {name}\n{residual}");
            }
            // Beside the source, where its `loadt` finds the same file.
            let saved = "samples/sources/residual.scm";
            fs::write(folder.path(saved), &residual).unwrap();
            for call in items(&run["calls"]) {
                let command = ["run", saved, "--entry", &goal, "--format=json"];
                let ran = folder.absint(&with(&command, &call["dynamic"])).answer();
                assert_eq!(ran.parse::<Value>().unwrap()["result"], call["result"], "{file}");
            }
        }
    }
}

fn with<'a>(command: &[&'a str], arguments: &'a Value) -> Vec<&'a str> {
    command.iter().copied().chain(["--"]).chain(items(arguments).iter().map(text)).collect()
}
