//! Times inclusion with and without antichain pruning:
//! `cargo bench --bench inclusion --features internals [-- FOLDER]`.
//!
//! A FOLDER holds `.bnf` files and an `expected.txt` with a line `SMALLER LARGER 0|1` for each case.
//! Without one, the cases are all pairs of some generated grammars.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;
use std::{env, fs};

use absint::internals::{FileId, Grammar, decide, parse};
use fastrand::Rng;

/// The default of `--max-effort`.
const EFFORT: u64 = 200_000_000;
const ROUNDS: usize = 3;

#[derive(Default)]
struct Suite {
    grammars: BTreeMap<String, Grammar>,
    /// The smaller grammar, the larger, and the answer if it is known.
    cases: Vec<(String, String, Option<bool>)>,
}

fn main() {
    let folder = env::args().skip(1).find(|word| !word.starts_with("--"));
    let mut suite = folder.map_or_else(generated, |folder| read(Path::new(&folder)));
    println!("| Method | Cases | Included | Out of effort | Time |");
    println!("|---|--:|--:|--:|--:|");
    measure::<true>("Antichains", &mut suite);
    measure::<false>("No pruning", &mut suite);
}

/// Prints the fastest round. Each answer is held to the known one, or else becomes it.
fn measure<const PRUNES: bool>(method: &str, Suite { grammars, cases }: &mut Suite) {
    let round = |_| {
        let (start, mut included, mut exhausted) = (Instant::now(), 0, 0);
        for (smaller, larger, known) in cases.iter_mut() {
            match decide::<PRUNES>(&grammars[smaller], &grammars[larger], EFFORT) {
                Ok(found) => {
                    let expected = *known.get_or_insert(found.is_none());
                    assert_eq!(found.is_none(), expected, "{smaller} within {larger}");
                    included += usize::from(expected);
                }
                Err(_) => exhausted += 1,
            }
        }
        (start.elapsed(), included, exhausted)
    };
    let (time, included, exhausted) = (0..ROUNDS).map(round).min().expect("there are rounds");
    let (count, seconds) = (cases.len(), time.as_secs_f64());
    println!("| {method} | {count} | {included} | {exhausted} | {seconds:.2} s |");
}

fn read(folder: &Path) -> Suite {
    let text = |name: &str| {
        fs::read_to_string(folder.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    };
    let mut suite = Suite::default();
    for line in text("expected.txt").lines() {
        let [smaller, larger, answer] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("expected `SMALLER LARGER 0|1`, found `{line}`");
        };
        for name in [smaller, larger] {
            suite.grammars.entry(name.into()).or_insert_with(|| grammar(&text(name)));
        }
        suite.cases.push((smaller.into(), larger.into(), Some(answer == "1")));
    }
    suite
}

/// Ambiguous grammars of binary forms. In a family, each has the forms of the last and a few more.
fn generated() -> Suite {
    const RULES: usize = 8;
    let mut suite = Suite::default();
    for family in 0..4 {
        let mut random = Rng::with_seed(family);
        let mut rules: Vec<_> = (0..RULES).map(|n| format!("<q{n}> ::= x{}x", n % 4)).collect();
        for member in 0..5 {
            for _ in 0..if member == 0 { 3 * RULES } else { RULES / 3 } {
                let [rule, left, right] = [(); 3].map(|()| random.usize(..RULES));
                rules[rule] += &format!(" | ({} <q{left}> <q{right}>)", random.char('f'..='h'));
            }
            suite.grammars.insert(format!("{family}-{member}"), grammar(&rules.join("\n")));
        }
    }
    for smaller in suite.grammars.keys() {
        let case = |larger: &String| (smaller.clone(), larger.clone(), None);
        suite.cases.extend(suite.grammars.keys().map(case));
    }
    suite
}

fn grammar(text: &str) -> Grammar {
    parse(text, FileId(0)).expect("each case is a grammar")
}
