//! Figure 4 as a test: whatever the standard interpretation returns is in the grammar.

mod hunt;
mod passes;
mod primitives;
mod programs;

use super::{ATTEMPTS, Options, Precision, analyse_by};
use crate::diagnostic::Result;
use crate::expand::{self, Program};
use crate::grammar::{self, Matcher};
use crate::semantics;
use crate::standard::{self, Runner, Silent};
use crate::syntax::{Datum, FileId, Span};
use crate::testing::{expanded, pick, read};

/// What became of running `main` on some inputs.
enum Trial {
    /// This many runs gave a result, each in the grammar.
    Safe(usize),
    Unsafe(String),
}

/// Tries the usual analysis, and the one that only large programs come to.
fn trial(program: &Program, inputs: &[Vec<Datum>]) -> Result<Trial> {
    match trial_by(&ATTEMPTS[2..], program, inputs)? {
        Trial::Safe(_) => trial_by(&ATTEMPTS, program, inputs),
        failure => Ok(failure),
    }
}

/// Holds each result to the grammar as printed and read back.
fn trial_by(
    attempts: &[(Precision, u64)],
    program: &Program,
    inputs: &[Vec<Datum>],
) -> Result<Trial> {
    let entry = expand::choose_entry(program, Some("main"))?;
    let code = semantics::lower(program);
    let analysis = analyse_by(attempts, &code, entry, &Options::default())?;
    let text = grammar::present(&analysis.grammar).to_text(100);
    let notation = grammar::present(&grammar::parse(&text, FileId(1)).expect(&text));
    let mut matcher = Matcher::new(&notation);
    let options =
        standard::Options { max_heap: 1 << 22, max_steps: Some(3000), ..Default::default() };
    let mut results = 0;
    for input in inputs {
        let mut console = Silent;
        let mut runner = Runner::new(&code, options, &mut console);
        let Ok(result) = runner.load().and_then(|_| runner.call(entry, input)) else { continue };
        if matcher.check(&result).is_err() {
            let input = Datum::list(input.clone(), Span::NONE);
            return Ok(Trial::Unsafe(format!("on {input} the result {result} is not in\n{text}")));
        }
        results += 1;
    }
    Ok(Trial::Safe(results))
}
