//! Interpreters beside their residuals, both compiled by Chez Scheme: `cargo bench --bench residuals`.
//!
//! A line of `cases.txt` has an interpreter in `tests/interpreters`, its entry, the static arguments
//! and one dynamic argument. Chez does all the timed work, and reports processor time.

use std::fs;
use std::path::Path;
use std::process::Command;

fn main() {
    let (root, folder) = (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir());
    let residual = folder.as_ref().expect("a temporary folder").path().join("residual.scm");
    let mut logarithms = Vec::new();
    println!("| Interpreter | Interpreted | Residual | Speed-up |\n|---|--:|--:|--:|");
    for line in include_str!("cases.txt").lines() {
        let fields: Vec<_> = line.split(" | ").collect();
        let [name, entry, statics @ .., dynamic] = &fields[..] else { panic!("bad case: {line}") };
        let source = root.join(format!("tests/interpreters/{name}.scm"));
        let mut specialize = Command::new(env!("CARGO_BIN_EXE_absint"));
        let times = format!("--bt={}d", "s,".repeat(statics.len()));
        specialize.arg("specialize").arg(&source).args(["--entry", entry, &times]).args(statics);
        fs::write(&residual, output(&mut specialize)).expect("the folder is writable");

        let time = |file: &Path, entry: &str, arguments: &[&str]| {
            let mut chez = Command::new("chezscheme");
            chez.arg("--script").arg(root.join("benches/residuals/time.ss"));
            let text = output(chez.arg(file).arg(entry).args(arguments));
            let (seconds, result) = text.split_once('\n').expect("a time and a result");
            (1e6 * seconds.parse::<f64>().expect("a time"), result.to_owned())
        };
        let (slow, expected) = time(&source, entry, &fields[2..]);
        let (fast, found) = time(&residual, &format!("{entry}-0"), &[dynamic]);
        assert_eq!(found, expected, "the residual of {name} gives another result");
        logarithms.push((slow / fast).ln());
        println!("| {name} | {slow:.2} µs | {fast:.2} µs | {:.1} |", slow / fast);
    }
    let mean = (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp();
    println!("| Geometric mean | | | {mean:.1} |");
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed: {output:?}");
    String::from_utf8(output.stdout).expect("the output is text")
}
