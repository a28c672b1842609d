//! `absint run` beside two Scheme interpreters: `cargo bench --bench interpreters`.
//!
//! A peer that is not installed leaves its column empty.

mod common;

use std::fs;
use std::process::Command;

const PROGRAMS: [&str; 9] = [
    "calls",
    "lists",
    "cps",
    "rewrite",
    "recursion",
    "codegen",
    "memory-pairs",
    "memory-large",
    "memory-cycles",
];

const PEERS: [(&str, &[&str]); 2] = [("petite", &["--script"]), ("guile", &["--no-auto-compile"])];

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut logarithms = [Vec::new(), Vec::new()];
    println!("| Program | absint | Petite Chez | Guile's interpreter |\n|---|--:|--:|--:|");
    for name in PROGRAMS {
        let (ours, seconds) =
            common::fastest(&mut common::absint_run(name), 5).expect("absint is built");
        print!("| {name} | {seconds:.3} s |");
        let text = fs::read_to_string(common::program(name)).expect("the program is readable");
        let script = folder.path().join(name);
        fs::write(&script, text + "(write (main)) (newline)").expect("the folder is writable");
        for ((peer, flags), logarithms) in PEERS.iter().zip(&mut logarithms) {
            match common::fastest(Command::new(peer).args(*flags).arg(&script), 3) {
                Some((theirs, peer_seconds)) => {
                    assert_eq!(ours.stdout, theirs.stdout, "{peer} disagrees on {name}");
                    logarithms.push((seconds / peer_seconds).ln());
                    print!(" {peer_seconds:.3} s |");
                }
                None => print!(" |"),
            }
        }
        println!();
    }
    print!("| absint's share of the peer's time, geometric mean | |");
    for logarithms in logarithms {
        match logarithms.len() {
            0 => print!(" |"),
            count => print!(" {:.2} |", (logarithms.iter().sum::<f64>() / count as f64).exp()),
        }
    }
    println!();
}
