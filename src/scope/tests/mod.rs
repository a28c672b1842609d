//! The claims about scope, on programs whose answers are known and on random ones.

mod extensions;
mod hunt;
mod programs;

use super::{Claim, Inquiry, Solved};
use crate::analysis::{self, Observations, Problem};
use crate::claims::Target;
use crate::diagnostic::Result;
use crate::grammar::Grammar;
use crate::ir::{GlobalId, Program};
use crate::standard::Options;
use crate::syntax::Datum;
use crate::testing::expanded;
use crate::tidying::Tidying;
use crate::{expand, semantics};

const EFFORT: u64 = 20_000_000;

const CLAIMS: [Claim; 4] = [
    Claim::Closed,
    Claim::Arity,
    Claim::Hygienic { assumes_fresh: false },
    Claim::Hygienic { assumes_fresh: true },
];

/// Asks about the `main` of a program. `given` is the grammar of its first parameter.
fn about<T>(text: &str, given: Option<&Grammar>, ask: impl FnOnce(&Inquiry) -> T) -> Result<T> {
    let program = expanded(text)?;
    about_program((&program, expand::choose_entry(&program, Some("main"))?), given, None, ask)
}

fn about_program<T>(
    (program, entry): (&Program, GlobalId),
    given: Option<&Grammar>,
    extension: Option<(&[Datum], Option<Tidying>)>,
    ask: impl FnOnce(&Inquiry) -> T,
) -> Result<T> {
    let (code, lambda) = (&semantics::lower(program), program.lambda_of(entry));
    let parameters = &program[lambda.expect("the entry is a procedure")].parameters;
    let problem = Problem {
        given: given.map(|own| (program[parameters[0]].name, own)).into_iter().collect(),
        is_extension: extension.is_some(),
        effort: EFFORT,
        ..Problem::new(program, code, entry)
    };
    let solution = &analysis::analyse(&problem)?.solution;
    let (observations, raw) =
        (&Observations::of(&problem, solution), analysis::grammar(code, entry, solution));
    let (extension, tidying) = extension.unzip();
    let grammar = &tidying.flatten().iter().fold(raw, |raw, tidying| tidying.closure(&raw));
    let given = (0..parameters.len()).map(|index| given.filter(|_| index == 0)).collect();
    let options = Options { max_heap: 1 << 24, ..Options::default() };
    let target = &Target { code, entry, given, takes_more: false, more: None, options };
    let solved = Solved { program, code, target, solution, observations, grammar, extension };
    Ok(ask(&Inquiry::new(solved, EFFORT)))
}

/// Each case starts with a line `;;; CLAIM VERDICT, ...: what it shows`, and shares the forms
/// before the first. `fresh` is hygiene with fresh names assumed.
#[test]
fn known_programs_get_just_their_verdicts() {
    let mut cases = include_str!("cases.scm").split("\n;;; ");
    let (prelude, mut wrong) = (cases.next().unwrap(), Vec::new());
    for case in cases {
        let (heading, text) = case.split_once('\n').unwrap();
        let check = |inquiry: &Inquiry| {
            for expected in heading.split_once(':').unwrap().0.split(", ") {
                let (name, verdict) = expected.split_once(' ').unwrap();
                let names = ["closed", "arity", "hygienic", "fresh"];
                let claim = CLAIMS[names.iter().position(|&own| own == name).unwrap()];
                let steps = if verdict == "refuted" { 3_000_000 } else { 20_000 };
                let found = match (inquiry.obstacles(claim).pop(), inquiry.refutation(claim, steps))
                {
                    (None, None) => "proved".into(),
                    (Some(_), Some(_)) => "refuted".into(),
                    (Some(obstacle), None) => format!("unknown: {}", obstacle.message),
                    (None, Some(_)) => "both proved and refuted".into(),
                };
                if !found.starts_with(verdict) {
                    wrong.push(format!("{heading}\n    {name} is {found}"));
                }
            }
        };
        about(&format!("{prelude}\n{text}"), None, check).expect(heading);
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
