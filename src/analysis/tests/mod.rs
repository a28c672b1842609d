//! Figure 4 as a test: whatever the standard interpretation returns is in the grammar.

mod hunt;
mod primitives;
mod programs;
mod shrink;

use super::{Options, analyse};
use crate::diagnostic::Result;
use crate::expand::{self, GlobalId, Host, Program};
use crate::grammar::{self, Matcher};
use crate::semantics;
use crate::standard::{self, Runner, Silent};
use crate::syntax::{self, Datum, FileId, Span};

struct NoHost;

impl Host for NoHost {
    fn load(&mut self, _: &str, _: Span) -> Result<Vec<Datum>> {
        unreachable!("these programs load no files")
    }

    fn transform(&mut self, _: &Program, _: GlobalId, _: &[Datum], _: Span) -> Result<Datum> {
        unreachable!("these programs do not use `define-macro`")
    }
}

fn read(text: &str) -> Vec<Datum> {
    syntax::read_all(text, FileId(0)).unwrap_or_else(|error| panic!("{error} in {text}"))
}

fn expanded(text: &str) -> Result<Program> {
    Ok(expand::expand(read(text), &mut NoHost, &expand::Limits::default())?.0)
}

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

fn pick<T: Copy>(random: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}
