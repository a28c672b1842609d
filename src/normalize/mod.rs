//! Strong call-by-need reduction of open terms, after Scherer and Courant (2022).
//!
//! [`machine`] evaluates to weak head normal form, [`read_back`] goes on under binders, and
//! [`sharing`] prints the result. Both steps are memoized, so the normal form is a graph.

mod budget;
mod eliminations;
mod environments;
mod lists;
mod machine;
mod operators;
mod read_back;
mod sharing;
#[cfg(test)]
mod tests;
mod types;

pub use types::Type;

use crate::diagnostic::Result;
use crate::ir::{GlobalId, Program};
use crate::standard::{Calculator, Options, Silent};
use crate::syntax::Datum;

/// The normal form of a global's value. With a type, it is the long one.
pub fn normalize(
    program: &Program,
    entry: GlobalId,
    wanted: Option<&Type>,
    options: Options,
) -> Result<Datum> {
    let (code, mut console) = (Calculator::code(program), Silent);
    let calculator = Calculator::new(&code, &mut console);
    let budget = budget::Budget::new(options);
    let mut machine = machine::Machine::new(program, calculator, budget, wanted.is_some());
    machine.watch_effects(entry);
    let term = machine.global(entry, program[entry].span)?;
    let mut reader = read_back::Reader::new(machine);
    let root = reader.read_back(term, wanted)?;
    reader.refuse_dropped_effects()?;
    Ok(sharing::expression(&reader.normals, root))
}
