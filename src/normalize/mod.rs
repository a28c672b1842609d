//! Strong call-by-need reduction of open terms, after Scherer and Courant (2022).
//!
//! [`machine`] evaluates to weak head normal form, [`read_back`] goes on under binders, and
//! [`sharing`] prints the result. Both steps are memoized, so the normal form is a graph.

pub mod effects;
mod machine;
mod operators;
mod read_back;
mod sharing;
#[cfg(test)]
mod tests;
mod types;

pub use types::Type;

use crate::diagnostic::Result;
use crate::expand::{GlobalId, Program};
use crate::standard::{Calculator, Options, Silent};
use crate::syntax::Datum;

/// The steps that may be taken when no limit is given, since a term need not have a normal form.
const STEPS: u64 = 10_000_000;

/// The normal form of a global's value. With a type, it is the long one.
pub fn normalize(
    program: &Program,
    entry: GlobalId,
    wanted: Option<&Type>,
    options: Options,
) -> Result<Datum> {
    let (code, mut console) = (Calculator::code(program), Silent);
    let calculator = Calculator::new(&code, &mut console);
    let mut machine = machine::Machine::new(
        program,
        calculator,
        options.max_steps.unwrap_or(STEPS),
        options.max_heap,
    );
    let term = machine.global(entry, program[entry].span)?;
    let mut reader = read_back::Reader::new(machine);
    let root = reader.read_back(term, wanted)?;
    Ok(sharing::expression(&reader.normals, root))
}
