//! The hunt for a run that breaks a proved claim about scope. `HUNT=FIRST..LAST` picks the seeds.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::{CLAIMS, about, programs};
use crate::analysis::tests::programs::Case;
use crate::expand::{Limits, expand};
use crate::grammar::{Matcher, parse};
use crate::ir::Origin;
use crate::scope::{Claim, Inquiry};
use crate::syntax::{Datum, FileId};
use crate::testing::{NoHost, read, seeds};

const INPUTS: &str = "a (a) (b) (a b) (b a) (a a a) ((b) a b)";
/// It spells one name that the programs make, and one that they spell.
const GIVEN: [&str; 2] = ["<e> ::= a | b | (<e> ...)", "<e> ::= a | b | t2 | tmp | (<e> ...)"];

/// The counts are by claim: closed, arity, hygienic, and hygienic with fresh names assumed.
#[derive(Debug, Default)]
pub struct Tally {
    pub programs: usize,
    pub runs: usize,
    pub proved: [usize; 4],
    /// The outputs whose names the expander has judged too.
    pub expanded: usize,
    /// Those that were rightly not proved, as a run broke them.
    pub broken: [usize; 4],
    pub failures: usize,
}

#[test]
fn random_generators_keep_what_is_proved_of_scope() {
    let mut tally = Tally::default();
    for seed in seeds(300) {
        let random = &mut Rng::with_seed(seed);
        // One in eight is over the whole language, and seldom binds the names that it makes.
        let Case { text, given, inputs, .. } =
            if seed % 8 == 7 { Case::new(random) } else { case(random) };
        let fault = about(&text, given.as_ref(), |inquiry| fault(inquiry, inputs, &mut tally));
        if let Some(fault) = fault.ok().flatten() {
            println!("seed {seed}:\n{text}{fault}\n");
            tally.failures += 1;
        }
    }
    println!("{tally:?}");
    assert_eq!(tally.failures, 0);
    let least = tally.proved.iter().chain(&tally.broken).chain([&tally.expanded]).min().unwrap();
    assert!(200 * least >= tally.programs || tally.programs < 300, "too little was tested");
}

fn case(random: &mut Rng) -> Case {
    let given = GIVEN.get(random.usize(..8)).map(|text| parse(text, FileId(1)).unwrap());
    let inputs = read(INPUTS).into_iter().map(|input| vec![input]).collect();
    Case { text: programs::program(random), gives_code: true, given, inputs }
}

pub fn fault(inquiry: &Inquiry, inputs: Vec<Vec<Datum>>, tally: &mut Tally) -> Option<String> {
    let target = inquiry.solved.target;
    let notations = target.notations();
    let mut allowed: Vec<_> = notations.iter().map(|own| own.as_ref().map(Matcher::new)).collect();
    let mut run = |input: Vec<Datum>| {
        let output = inquiry.run(&input, FxHashSet::default())?.0;
        (output.parts().nth(2_000).is_none() && target.allows(&mut allowed, &input))
            .then_some((input, output))
    };
    let mut runs: Vec<_> = inputs.into_iter().filter_map(&mut run).collect();
    for (index, assumes_fresh) in [(0, true), (3, false), (4, true)] {
        let clashes = runs.get(index).map(|own| inquiry.clashes(&own.0, &own.1, assumes_fresh));
        runs.extend(clashes.into_iter().flatten().take(3).filter_map(&mut run));
    }
    tally.programs += 1;
    tally.runs += runs.len();
    for (index, claim) in CLAIMS.into_iter().enumerate() {
        let is_proved = inquiry.obstacles(claim).is_empty();
        let breach =
            runs.iter().find_map(|own| Some((inquiry.breach(claim, &own.0, &own.1)?.name, own)));
        tally.proved[index] += usize::from(is_proved);
        tally.broken[index] += usize::from(breach.is_some());
        if let Some((name, (input, output))) = breach.filter(|_| is_proved) {
            return Some(format!(
                "is proved {claim:?}, but `{name}` is not, on {input:?}:\n{output}"
            ));
        }
        // The expander is a second judge of the templates' outputs, which shares nothing with the first.
        if claim == Claim::Closed
            && inquiry.solved.target.given.len() == 1
            && inquiry.solved.extension.is_none()
            && let Some((_, output)) = breach.map(|own| own.1).or(runs.get(3).filter(|_| is_proved))
            && let forms = read(&format!("(lambda () {output})"))
            && let Ok((program, refused)) = expand(forms, &mut NoHost, &Limits::default())
            && refused.is_empty()
        {
            tally.expanded += 1;
            let unknown =
                program.globals.iter().filter(|own| matches!(own.origin, Origin::Unknown { .. }));
            let mut names = unknown.map(|own| own.name.as_str());
            if names.any(|name| name.ends_with(|c: char| c.is_ascii_digit())) == is_proved {
                return Some(format!("the expander does not agree on the names of {output}"));
            }
        }
    }
    None
}
