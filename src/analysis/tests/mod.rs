//! Figure 4 as a test: whatever the standard interpretation returns is in the grammar.

mod hunt;
mod primitives;
mod programs;

use super::{Options, analyse};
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

/// Holds each result to the grammar as printed and read back.
fn trial(program: &Program, inputs: &[Vec<Datum>]) -> Result<Trial> {
    let entry = expand::choose_entry(program, Some("main"))?;
    let code = semantics::lower(program);
    let analysis = analyse(&code, entry, &Options::default())?;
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
