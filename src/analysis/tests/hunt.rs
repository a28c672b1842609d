//! The hunt for an output that its grammar lacks. `HUNT=FIRST..LAST` picks the seeds.

use fastrand::Rng;

use super::programs::{input, program};
use super::{Trial, expanded, read, trial};
use crate::testing::{seeds, shrink};

const INPUTS: usize = 12;

#[test]
fn random_programs_stay_in_their_grammars() {
    let seeds = seeds(400);
    let (count, mut results, mut productive) = (seeds.clone().count(), 0, 0);
    for seed in seeds {
        let random = &mut Rng::with_seed(seed);
        let text = program(random);
        let inputs: Vec<_> =
            (0..INPUTS).map(|_| read(&[input(random, 2), input(random, 1)].join(" "))).collect();
        let try_out = |text: &str| trial(&expanded(text)?, &inputs);
        match try_out(&text) {
            Ok(Trial::Safe(count)) => {
                results += count;
                productive += usize::from(count > 0);
            }
            Ok(Trial::Unsafe(_)) => {
                let small = shrink(&text, |text| matches!(try_out(text), Ok(Trial::Unsafe(_))));
                let Ok(Trial::Unsafe(why)) = try_out(&small) else { unreachable!() };
                panic!("seed {seed}:\n{small}\n{why}");
            }
            Err(error) => panic!("seed {seed}: {error}\n{text}"),
        }
    }
    println!("{count} programs, of which {productive} gave {results} results");
    assert!(2 * productive >= count, "only {productive} of {count} programs gave a result");
}
