//! Random terms, held to naive substitution. The examples are in `tests/cli/normalize.rs`.

#[path = "../../benches/normalization/naive.rs"]
mod naive;

use fastrand::Rng;

use crate::expand::choose_entry;
use crate::standard::Options;
use crate::syntax::Datum;
use crate::testing::{expanded, pick, read, seeds};

/// Few, and like those that the normalizer makes up, so that capture is likely.
const NAMES: &[&str] = &["x", "y", "x1", "s", "s1"];

#[test]
fn normal_forms_are_those_of_substitution() {
    let (mut compared, mut shared) = (0, 0);
    for seed in seeds(600) {
        let text = term(&mut Rng::with_seed(seed), 6);
        let Some(expected) = naive::normalize(&read(&text)[0], 2000) else { continue };
        let program = expanded(&format!("(define main {text})")).unwrap();
        let entry = choose_entry(&program, None).unwrap();
        let normal = super::normalize(&program, entry, None, Options::default())
            .unwrap_or_else(|error| panic!("{error} in {text}"));
        assert_eq!(naive::normalize(&normal, usize::MAX), Some(expected), "{text} gave {normal}");
        let printed = normal.to_string();
        assert!(!printed.contains("((lambda"), "{text} gave {normal}");
        compared += 1;
        shared += usize::from(printed.contains("(let"));
    }
    assert!(compared > 300 && shared > 30, "{compared} compared, {shared} with sharing");
}

fn term(random: &mut Rng, depth: usize) -> String {
    let (name, choice) = (pick(random, NAMES), random.usize(..14));
    let (test, selector) = (pick(random, &["#t", "#f"]), pick(random, &["car", "cdr"]));
    if depth == 0 {
        return name.into();
    }
    let mut part = || term(random, depth - 1);
    match choice {
        0..2 => name.into(),
        2..4 => format!("(lambda ({name}) {})", part()),
        4 | 5 => format!("({} {})", part(), part()),
        6 | 7 => format!("(let (({name} {})) {})", part(), part()),
        8 => format!("((lambda (y x) {}) {} {})", part(), part(), part()),
        9 => format!("({name} {})", part()),
        10 => format!("(cons {} {})", part(), part()),
        11 => format!("({selector} {})", part()),
        12 => format!("(if {} {} {})", part(), part(), part()),
        _ => format!("(if {test} {} {})", part(), part()),
    }
}
