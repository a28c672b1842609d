//! Times `absint normalize` beside naive substitution:
//! `cargo bench --bench normalization --features internals`.

#[expect(dead_code, reason = "this benchmark makes its own programs")]
#[path = "../common/mod.rs"]
mod common;
mod naive;

use std::process::Command;
use std::time::Instant;
use std::{fs, thread};

use absint::internals::{Datum, FileId, read_all};

/// The nodes that substitution may build.
const FUEL: usize = 30_000_000;
const ROUNDS: usize = 3;

/// Substitution recurses as deep as a numeral is large.
const STACK_BYTES: usize = 1 << 30;

fn main() {
    let all = || {
        println!("| Term | `absint normalize` | Substitution |");
        println!("|---|--:|--:|");
        for n in [10, 20, 1000, 10_000] {
            measure(&format!("Sharing, N = {n}"), &sharing(n));
        }
        for n in [30, 100] {
            measure(&format!("{n} × {n}"), &church(&format!("((times {0}) {0})", numeral(n))));
        }
        for n in [10, 16] {
            measure(
                &format!("Is 2^{n} even?"),
                &church(&format!("((({} {}) flip) yes)", numeral(n), numeral(2))),
            );
        }
        for n in [50, 200] {
            measure(&format!("{n} − {n}"), &church(&format!("(({0} previous) {0})", numeral(n))));
        }
        for n in [5, 7] {
            measure(&format!("{n}!"), &church(&format!("(factorial {})", numeral(n))));
        }
    };
    thread::Builder::new().stack_size(STACK_BYTES).spawn(all).unwrap().join().unwrap();
}

/// Prints the fastest round of each. Where substitution ends, the two normal forms must agree.
fn measure(name: &str, text: &str) {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_absint"));
    let (output, ours) =
        common::fastest(command.arg("normalize").arg(file.path()), ROUNDS).unwrap();
    let (term, answer) = (read(text), read(str::from_utf8(&output.stdout).unwrap()));
    let round = |_| {
        let start = Instant::now();
        let normal = naive::normalize(&term, FUEL)?;
        let time = start.elapsed();
        assert!(naive::normalize(&answer, usize::MAX) == Some(normal), "{name}");
        Some(time)
    };
    let theirs = (0..ROUNDS)
        .map_while(round)
        .min()
        .map_or("Gives up".into(), |time| milliseconds(time.as_secs_f64()));
    println!("| {name} | {} | {theirs} |", milliseconds(ours));
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.1} ms", seconds * 1000.0)
}

fn read(text: &str) -> Datum {
    read_all(text, FileId(0)).expect("it is a term").remove(0)
}

/// Its normal form has 2^n leaves, but only n distinct applications.
fn sharing(n: usize) -> String {
    format!("(lambda (f x) ((lambda (double) {}) (lambda (y) (f y y))))", repeated("double", n))
}

fn numeral(n: usize) -> String {
    format!("(lambda (f) (lambda (x) {}))", repeated("f", n))
}

fn repeated(operator: &str, n: usize) -> String {
    format!("{}x{}", format!("({operator} ").repeat(n), ")".repeat(n))
}

fn church(term: &str) -> String {
    format!(
        "(let* ((yes (lambda (a) (lambda (b) a)))
                (flip (lambda (p) (lambda (a) (lambda (b) ((p b) a)))))
                (one (lambda (f) (lambda (x) (f x))))
                (next (lambda (n) (lambda (f) (lambda (x) (f ((n f) x))))))
                (times (lambda (m) (lambda (n) (lambda (f) (m (n f))))))
                (previous (lambda (n) (lambda (f) (lambda (x)
                  (((n (lambda (g) (lambda (h) (h (g f))))) (lambda (u) x)) (lambda (u) u))))))
                (step (lambda (p) (cons (next (car p)) ((times (car p)) (cdr p)))))
                (factorial (lambda (n) (cdr ((n step) (cons one one))))))
           {term})"
    )
}
