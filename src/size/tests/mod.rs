//! The proofs, on programs whose answers are known and on random ones.

mod hunt;
mod programs;

use super::{Class, bound, obstacles_to_termination};
use crate::analysis::{self, Observations, Problem};
use crate::diagnostic::Result;
use crate::expand;
use crate::ir::GlobalId;
use crate::semantics::{self, Code};
use crate::testing::expanded;

/// The few programs that need more would take most of the hunt's time.
const EFFORT: u64 = 1_000_000;

/// A program, with what is proved of its `main`.
struct Proved {
    code: Code,
    entry: GlobalId,
    class: Option<Class>,
    terminates: bool,
}

fn proved(text: &str) -> Result<Proved> {
    let program = expanded(text)?;
    let (entry, code) = (expand::choose_entry(&program, Some("main"))?, semantics::lower(&program));
    let problem = Problem { effort: EFFORT, ..Problem::new(&program, &code, entry) };
    let observations = Observations::of(&problem, &analysis::analyse(&problem)?.solution);
    let class = bound(&code, &observations, Class::Exponential, EFFORT).class;
    let terminates = obstacles_to_termination(&code, &observations, EFFORT).is_empty();
    Ok(Proved { code, entry, class, terminates })
}

/// Each case starts with a line `;;; CLASS, ENDS: what it shows`. A `?` is no proof.
#[test]
fn known_programs_get_just_their_proofs() {
    let mut wrong = Vec::new();
    for case in include_str!("cases.scm").split("\n;;; ").skip(1) {
        let (heading, text) = case.split_once('\n').unwrap();
        let Proved { class, terminates, .. } = proved(text).expect(heading);
        let class = class.map_or("?".into(), |class| class.to_string());
        let found = format!("{class}, {}:", if terminates { "ends" } else { "?" });
        if !heading.starts_with(&found) {
            wrong.push(format!("{heading}\n    found {found}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
