//! Each `console` example in the manual prints what the manual shows, and each link resolves.

use std::fs;

use crate::{Folder, project_file, project_path};

#[test]
fn the_examples_are_true() {
    for page in [
        "README.md",
        "docs/commands.md",
        "docs/normalizing.md",
        "docs/proving.md",
        "docs/similix.md",
        "docs/specializing.md",
        "docs/validating.md",
    ] {
        let text = project_file(page);
        let blocks = text.split("```console").skip(1).filter_map(|rest| rest.split("```").next());
        let examples: Vec<_> = blocks.flat_map(|block| block.split("\n$ ").skip(1)).collect();
        assert!(!examples.is_empty(), "{page}");
        let folder = Folder::new().with_folder("samples");
        for example in examples {
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let command = command.replace("cargo run --release --quiet --", "absint");
            let outcome = folder.absint(&words(&command)[1..]);
            assert_eq!(outcome.out.trim_end(), shown.trim_end(), "{page}: {outcome}");
            assert!(outcome.code <= 1, "{page}: {outcome}");
        }
    }
}

#[test]
fn the_links_resolve() {
    let docs = fs::read_dir(project_path("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    for page in pages.chain([project_path("README.md")]) {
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

/// Splits a command at spaces outside single quotes.
fn words(command: &str) -> Vec<&str> {
    let parts = command.split('\'').zip([false, true].into_iter().cycle());
    let words = parts.map(|(part, is_quoted)| match is_quoted {
        true => vec![part],
        false => part.split_whitespace().collect(),
    });
    words.flatten().collect()
}
