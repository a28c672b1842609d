//! The hunt for a run that breaks a proved bound, or a proof of termination.
//! `HUNT=FIRST..LAST` picks the seeds.

use fastrand::Rng;

use super::{Proved, programs, proved};
use crate::analysis::tests::programs::Case;
use crate::size::Class;
use crate::size::measure::{Point, class_of, input_size};
use crate::standard::{Options, Runner, Silent, Trace};
use crate::syntax::Datum;
use crate::testing::{read, seeds};

/// Each is a context with its hole at `_`, and a base. `N` is the number of copies.
const SHAPES: [(&str, &str); 7] = [
    ("(a . _)", "()"),
    ("(_ b)", "a"),
    ("((a b) . _)", "()"),
    ("(b _ a)", "()"),
    ("(op _ . 1)", "b"),
    ("_", "N"),
    ("_", "-N"),
];
const SCALES: [usize; 7] = [3, 4, 6, 8, 12, 16, 24];
/// A family that seems too fast is followed further, since it may yet level off.
const FURTHER: [usize; 6] = [32, 48, 64, 96, 128, 192];
/// The steps for a member of a family, and those for a tiny input that is proved to end.
const STEPS: u64 = 3_000;
const STEPS_TO_END: u64 = 2_000_000;

#[derive(Debug, Default)]
struct Tally {
    programs: usize,
    /// By class.
    bounds_proved: [usize; 6],
    /// Those whose bound some family reached.
    bounds_met: usize,
    terminations_proved: usize,
    /// Those that were rightly not proved to end, as a run repeated itself.
    endless: usize,
    /// The seeds of those that were proved to end, but outran [`STEPS_TO_END`] without repeating a
    /// call. An exponential recursion does that now and then, but a false proof would do it often.
    too_slow: Vec<u64>,
    failures: usize,
}

#[test]
fn no_run_breaks_a_proved_bound_or_termination() {
    let mut tally = Tally::default();
    for seed in seeds(100) {
        let random = &mut Rng::with_seed(seed);
        // One in four is over the whole language, and seldom has a proof that is not trivial.
        let text = if seed % 4 == 0 { Case::new(random).text } else { programs::program(random) };
        tally.programs += 1;
        if let Some(fault) =
            proved(&text).ok().and_then(|own| fault(&own, seed, random, &mut tally))
        {
            println!("seed {seed}:\n{text}{fault}\n");
            tally.failures += 1;
        }
    }
    println!("{tally:?}");
    assert_eq!(tally.failures, 0);
    assert!(tally.too_slow.len() <= tally.programs.div_ceil(1000), "too many runs did not end");
    let least = tally.bounds_met.min(tally.terminations_proved);
    assert!(10 * least >= tally.programs || tally.programs < 100, "too little was tested");
}

fn member((context, base): (&str, &str), n: usize) -> String {
    let (before, after) = context.split_once('_').unwrap();
    before.repeat(n) + &base.replace('N', &n.to_string()) + &after.repeat(n)
}

fn run(proved: &Proved, input: &[Datum], steps: u64) -> (Option<f64>, Trace) {
    let options = Options { max_steps: Some(steps), max_heap: 1 << 26, ..Options::default() };
    let mut console = Silent;
    let mut runner = Runner::new(&proved.code, options, &mut console);
    _ = runner.load();
    runner.call_traced(proved.entry, input)
}

fn fault(proved: &Proved, seed: u64, random: &mut Rng, tally: &mut Tally) -> Option<String> {
    let mut is_endless = false;
    for _ in 0..10 {
        let mut tiny = || member(SHAPES[random.usize(..SHAPES.len())], random.usize(..3));
        let input = format!("{} {}", tiny(), tiny());
        let steps = if proved.terminates { STEPS_TO_END } else { STEPS / 10 };
        let (_, trace) = run(proved, &read(&input), steps);
        is_endless |= trace.repeated.is_some();
        if proved.terminates && is_endless {
            return Some(format!("is proved to end, but repeats a call on {input}"));
        }
        if proved.terminates && trace.calls >= steps {
            tally.too_slow.push(seed);
            break;
        }
    }
    tally.terminations_proved += usize::from(proved.terminates);
    tally.endless += usize::from(is_endless);

    let (class, mut is_met) = (proved.class?, false);
    tally.bounds_proved[class as usize] += 1;
    // No table of sizes exceeds an exponential bound, so its premise is tested: a linear number of calls.
    let (what, most) = match class {
        Class::Exponential => ("its calls", Class::Linear),
        _ => ("its output", class),
    };
    for _ in 0..4 {
        let [x, y] = [random.usize(..5), random.usize(..SHAPES.len())].map(|own| SHAPES[own]);
        let points = |scales: &[usize], steps| {
            let point = |&n: &usize| {
                let input = read(&format!("{} {}", member(x, n), member(y, n)));
                let (size, trace) = run(proved, &input, steps);
                let output = size.map(|size| if most == class { size } else { trace.calls as f64 });
                Some(Point { n, input: input_size(&input), output: output? })
            };
            scales.iter().map_while(point).collect::<Vec<_>>()
        };
        let mut measured = class_of(&points(&SCALES, STEPS));
        if measured > most {
            measured = class_of(&points(&[&SCALES[..], &FURTHER].concat(), STEPS_TO_END));
        }
        if measured > most {
            return Some(format!(
                "is proved {class}, but {what} grew {measured} on {x:?} and {y:?}"
            ));
        }
        is_met |= measured == most;
    }
    tally.bounds_met += usize::from(is_met);
    None
}
