//! What the property tests have in common.
//!
//! [`templates`] writes random programs, and [`shrink`] cuts down one that fails. [`fuzz`] damages
//! text, and [`members`] is a second judge of membership.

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
use crate::ir::{Evaluator, Program};
use crate::standard::{Options, Session, Silent};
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

    fn evaluator(&self) -> Option<Box<dyn Evaluator>> {
        let options = Options { max_steps: Some(100_000), ..Options::default() };
        Some(Box::new(Session::new(options, Box::new(Silent))))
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
