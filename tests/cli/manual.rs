//! Each `console` example in the manual prints what the manual shows, and each link resolves.

use std::fs;
use std::path::PathBuf;

use crate::{Folder, project_path};

fn pages() -> impl Iterator<Item = PathBuf> {
    let docs = fs::read_dir(project_path("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.chain([project_path("README.md")])
}

/// The notes for contributors in this folder and those below it.
fn notes(folder: PathBuf) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| match path.is_dir() {
        true => notes(path),
        false => Vec::from_iter(path.ends_with("README.md").then_some(path)),
    };
    entries.flat_map(within).collect()
}

#[test]
fn the_examples_are_true() {
    let mut count = 0;
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
        let mut folder = Folder::new().with_folder("samples");
        for example in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            if let Some(path) = command.strip_prefix("cd ") {
                folder = Folder::new().with_contents(path, "");
                continue;
            }
            let outcome = folder.line(&command.replace("cargo run --release --quiet --", "absint"));
            assert_eq!(outcome.out.trim_end(), shown.trim_end(), "{}: {outcome}", page.display());
            assert_ne!(outcome.code, 2, "{}: {outcome}", page.display());
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn the_links_resolve() {
    for page in pages().chain(notes(project_path("src"))) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split('`').step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(target.exists(), "{}: {link}", page.display());
            if !anchor.is_empty() {
                let text = fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|line| slug(line) == anchor), "{}: {link}", page.display());
            }
        }
    }
}

/// The anchor that links to a heading.
fn slug(heading: &str) -> String {
    let mut words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    words.retain(|character| character.is_alphanumeric() || "-_".contains(character));
    words
}
