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
const TRIES: usize = 11;

/// A run's time in seconds, and its peak memory in megabytes.
type Cost = (f64, f64);

fn once(program: &str, arguments: &[&dyn AsRef<OsStr>]) -> Option<Cost> {
    let (mut command, start) = (Command::new(program), Instant::now());
    command.args(arguments.iter().map(|argument| argument.as_ref())).stdout(Stdio::null());
    let usage = command.spawn().ok()?.wait4().ok()?;
    assert!(usage.status.success(), "{command:?} failed");
    Some((start.elapsed().as_secs_f64(), usage.rusage.maxrss as f64 / 1e6))
}

/// Each command's run of median time. They take turns, so that a slow spell falls on all alike.
fn measure<const N: usize>(commands: [(&str, &[&dyn AsRef<OsStr>]); N]) -> [Option<Cost>; N] {
    let mut costs = [const { Vec::new() }; N];
    for _ in 0..TRIES {
        for (costs, (program, arguments)) in costs.iter_mut().zip(commands) {
            costs.extend(once(program, arguments));
        }
    }
    costs.map(|mut costs| {
        costs.sort_by(|a, b| a.0.total_cmp(&b.0));
        costs.get(costs.len() / 2).copied()
    })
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
        let [small, large] =
            [size, 10 * size].map(|size| write(folder, &format!("{size}.scm"), &program(size)));
        let [small, large] = measure([(ABSINT, &[&small]), (ABSINT, &[&large])])
            .map(|cost| cost.expect("absint is built"));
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
    let times = measure([
        (ABSINT, arguments),
        ("petite", &[&"--script", &script]),
        ("guile", &[&"--no-auto-compile", &script]),
    ]);
    let cells = times
        .map(|time| time.map_or(String::new(), |(seconds, _)| format!("{:.1} ms", seconds * 1e3)));
    println!("| {task} | {} |", cells.join(" | "));
}
