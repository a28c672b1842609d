//! The hunt for an output that its grammar lacks, or that breaks a claim proved on that grammar.
//! `HUNT=FIRST..LAST` picks the seeds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::programs::Case;
use super::{Problem, Trial, expanded, policies};
use crate::claims::Claim;
use crate::claims::tests::{claims, is_broken, is_proved};
use crate::diagnostic::{Result, Severity};
use crate::grammar::Grammar;
use crate::syntax::{Datum, Symbol};
use crate::testing::{seeds, shrink};

/// The few programs that need more are coarsened, as large ones do in use.
const EFFORT: u64 = 2_000_000;
/// The most names of one program's results that `--never` is asked about.
const NAMES: usize = 3;

#[derive(Debug, Default)]
struct Tally {
    programs: usize,
    /// Those of which some run gave a result. The others are not analysed.
    productive: usize,
    /// Those of them whose analysis ran out of effort.
    unfinished: usize,
    results: usize,
    claims_proved: usize,
    /// Claims that a result broke, and that were rightly not proved.
    claims_broken: usize,
    failures: usize,
}

#[test]
fn random_programs_stay_in_their_grammars() {
    let mut tally = Tally::default();
    for seed in seeds(1000) {
        let random = &mut Rng::with_seed(seed);
        let case = Case::new(random);
        let policy = random.u64(..);
        let fault_in = |text: &str, tally: &mut Tally| {
            catch_unwind(AssertUnwindSafe(|| fault(text, &case, policy, tally)))
                .map_or(Ok(Some(PANIC.into())), |fault| fault)
        };
        tally.programs += 1;
        let report = match fault_in(&case.text, &mut tally) {
            Ok(None) => continue,
            Ok(Some(fault)) => {
                // A cut can make ill-formed code, on which the naive judge of claims panics.
                let again = |text: &str| {
                    let found = fault_in(text, &mut Tally::default()).ok().flatten();
                    found.filter(|found| (found == PANIC) == (fault == PANIC))
                };
                let small = shrink(&case.text, |text| again(text).is_some());
                format!("{small}\n{}", again(&small).unwrap_or(fault))
            }
            Err(error) => format!("{}{error}", case.text),
        };
        println!("seed {seed}:\n{report}");
        tally.failures += 1;
    }
    println!("{tally:?}");
    assert_eq!(tally.failures, 0);
    let Tally { programs, productive, unfinished, claims_proved, claims_broken, .. } = tally;
    let is_telling = 4 * (productive - unfinished) >= 3 * programs
        && 10 * claims_proved.min(claims_broken) >= programs;
    assert!(is_telling || programs < 100, "too little was tested");
}

const PANIC: &str = "it panics";

/// `text` is the case's own, or what shrinking has left of it. `policy` is a seed.
fn fault(text: &str, case: &Case, policy: u64, tally: &mut Tally) -> Result<Option<String>> {
    let trial = Trial::new(&expanded(text)?, &case.inputs)?;
    if trial.runs.is_empty() {
        return Ok(None);
    }
    tally.productive += 1;
    let given = case.given.iter().map(|given| (Symbol::new("x"), given)).collect();
    let problem = &Problem { given, effort: EFFORT, ..trial.problem() };
    let random = &mut Rng::with_seed(policy);
    // Most planted faults show only under a policy that is sharp.
    let policy = match random.u8(..3) {
        0 => policies::standard(problem, 0),
        _ => policies::random(problem, random),
    };
    let grammar = match trial.grammar(problem, policy) {
        Err(error) if error.severity == Severity::Limit => {
            tally.unfinished += 1;
            return Ok(None);
        }
        grammar => grammar?,
    };
    tally.results += trial.runs.len();
    Ok(trial.escape_from(&grammar).or_else(|| false_proof(&trial, &grammar, case, tally)))
}

fn false_proof(trial: &Trial, grammar: &Grammar, case: &Case, tally: &mut Tally) -> Option<String> {
    let mut names = Vec::new();
    trial.runs.iter().for_each(|(_, result)| collect_heads(result, &mut names));
    let nevers = names.into_iter().rev().take(NAMES).map(Claim::Never);
    for claim in nevers.chain(claims().into_iter().filter(|_| case.gives_code)) {
        let breach = trial.runs.iter().find(|(_, result)| is_broken(&claim, result));
        match (is_proved(&claim, grammar), breach) {
            (true, Some((input, result))) => {
                return Some(format!("`{claim}` is proved, but on {input} the result is {result}"));
            }
            (true, None) => tally.claims_proved += 1,
            (false, Some(_)) => tally.claims_broken += 1,
            (false, None) => {}
        }
    }
    None
}

/// Quoted lists count too, so that some claims are true.
fn collect_heads(datum: &Datum, names: &mut Vec<Symbol>) {
    let head = datum.children().first().and_then(Datum::as_symbol);
    names.extend(
        head.filter(|name| !["", "quote"].contains(&name.as_str()) && !names.contains(name)),
    );
    datum.children().iter().for_each(|part| collect_heads(part, names));
}
