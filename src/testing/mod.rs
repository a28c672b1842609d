//! What the property tests have in common.

pub mod fuzz;
mod members;
mod shrink;
mod templates;

use std::ops::Range;

pub use members::is_member;
pub use shrink::shrink;
pub use templates::Writer;

use crate::diagnostic::Result;
use crate::expand::{self, Host};
use crate::ir::{GlobalId, Program};
use crate::semantics;
use crate::standard::{Options, Runner, Silent};
use crate::syntax::{self, Datum, FileId, Span};

/// The seeds that `HUNT=FIRST..LAST` asks for, or else the first `count`.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(seeds) = std::env::var("HUNT") else { return 0..count };
    let (first, last) = seeds.split_once("..").expect("HUNT is FIRST..LAST");
    first.parse().unwrap()..last.parse().unwrap()
}

pub struct NoHost;

impl Host for NoHost {
    fn load(&mut self, _: &str, _: Span) -> Result<Vec<Datum>> {
        unreachable!("these programs load no files")
    }

    fn transform(
        &mut self,
        program: &Program,
        transformer: GlobalId,
        operands: &[Datum],
        _: Span,
    ) -> Result<Datum> {
        let (code, mut console) = (semantics::lower(program), Silent);
        let options = Options { max_steps: Some(100_000), ..Options::default() };
        let mut runner = Runner::new(&code, options, &mut console);
        runner.load().and_then(|_| runner.call(transformer, operands))
    }
}

pub fn read(text: &str) -> Vec<Datum> {
    syntax::read_all(text, FileId(0)).unwrap_or_else(|error| panic!("{error} in {text}"))
}

pub fn expanded(text: &str) -> Result<Program> {
    Ok(expand::expand(read(text), &mut NoHost, &expand::Limits::default())?.0)
}

pub fn pick<T: Copy>(random: &mut fastrand::Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}
