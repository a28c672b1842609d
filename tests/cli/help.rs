//! The command line teaches itself.

use insta::assert_snapshot;

use crate::Folder;

/// The indented lines under a heading of a help text.
fn section<'a>(help: &'a str, heading: &str) -> Vec<&'a str> {
    let lines = help.lines().skip_while(|line| !line.starts_with(heading)).skip(1);
    lines.map_while(|line| line.strip_prefix("  ")).collect()
}

#[test]
fn each_command_has_examples_that_work() {
    let overview = Folder::new().line("absint --help").answer();
    let commands = section(&overview, "Commands").into_iter().flat_map(|row| row.split(' ').next());
    for command in commands.filter(|&command| command != "help").chain([""]) {
        let folder = Folder::new().with_folder("samples");
        let help = folder.line(&format!("absint {command} --help")).answer();
        let examples = section(&help, "Example");
        assert!(!examples.is_empty(), "{command}");
        for outcome in examples.into_iter().map(|example| folder.line(example)) {
            assert!(outcome.code <= 1 && outcome.err.is_empty(), "{outcome}");
        }
    }
}

#[test]
fn a_slip_gets_a_suggestion() {
    assert_snapshot!(Folder::new().with_sample("tutorial/template.scm").transcript(&[
        &["porve", "tutorial/template.scm"],
        &["tutorial/template.scm"],
        &["specialize", "tutorial/template.scm"],
    ]));
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().absint(&["completions", shell]).answer();
        assert!(script.contains("specialize") && script.contains("witness-steps"), "{shell}");
    }
}
