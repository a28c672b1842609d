//! How the time and memory of whole commands grow: `cargo bench --bench scaling`.
//!
//! A peer that is not installed leaves its column empty.

mod families;

use std::ffi::OsStr;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::TempDir;
use wait4::Wait4;

const ABSINT: &str = env!("CARGO_BIN_EXE_absint");
const TRIES: usize = 5;

/// The fastest time in seconds, and that run's peak memory in megabytes.
fn measure(program: &str, arguments: &[&dyn AsRef<OsStr>]) -> Option<(f64, f64)> {
    let once = |_| {
        let (mut command, start) = (Command::new(program), Instant::now());
        command.args(arguments.iter().map(|argument| argument.as_ref())).stdout(Stdio::null());
        let usage = command.spawn().ok()?.wait4().ok()?;
        assert!(usage.status.success(), "{command:?} failed");
        Some((start.elapsed().as_secs_f64(), usage.rusage.maxrss as f64 / 1e6))
    };
    (0..TRIES).filter_map(once).min_by(|a, b| a.0.total_cmp(&b.0))
}

fn write(folder: &TempDir, name: &str, text: &str) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, text).expect("the folder is writable");
    path
}

fn main() {
    let folder = TempDir::new().expect("a temporary folder");
    growth(&folder);
    println!("\n| Task | absint | Petite Chez | Guile |\n|---|--:|--:|--:|");
    let program = write(&folder, "one.scm", "(define (main) 1)");
    row(
        &folder,
        "Start, and run a program of one line",
        &[&"run", &program],
        "(define (main) 1) (main)",
    );
    let grammar =
        write(&folder, "sums.bnf", "<e> ::= <symbol> | <number> | (+ <e> <e>) | (<e> ...)");
    let flat = format!("({})", "a ".repeat(1_000_000));
    for (shape, text) in [("an expression", families::expression(1_250_000)), ("a flat list", flat)]
    {
        let atoms = text.split_whitespace().filter(|word| *word != ")").count();
        let data = write(&folder, "data.scm", &text);
        let task = format!("`check` {shape} of {atoms} atoms; the peers only read it");
        row(
            &folder,
            &task,
            &[&"check", &grammar, &data],
            &format!("(call-with-input-file {data:?} read)"),
        );
    }
}

fn growth(folder: &TempDir) {
    println!(
        "| Family | Size | Time | Memory | At ten times the size | Time ratio | Memory ratio |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for (name, size, program) in families::FAMILIES {
        let [small, large] = [size, 10 * size].map(|size| {
            measure(ABSINT, &[&write(folder, "family.scm", &program(size))])
                .expect("absint is built")
        });
        println!(
            "| {name} | {size} | {:.0} ms | {:.0} MB | {:.0} ms, {:.0} MB | {:.1} | {:.1} |",
            small.0 * 1e3,
            small.1,
            large.0 * 1e3,
            large.1,
            large.0 / small.0,
            large.1 / small.1,
        );
    }
}

fn row(folder: &TempDir, task: &str, arguments: &[&dyn AsRef<OsStr>], script: &str) {
    let script = write(folder, "peer.scm", script);
    let times = [
        measure(ABSINT, arguments),
        measure("petite", &[&"--script", &script]),
        measure("guile", &[&"--no-auto-compile", &script]),
    ];
    let cells = times
        .map(|time| time.map_or(String::new(), |(seconds, _)| format!("{:.1} ms", seconds * 1e3)));
    println!("| {task} | {} |", cells.join(" | "));
}
