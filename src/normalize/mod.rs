//! Strong call-by-need reduction of open terms, after Scherer and Courant (2022).
//!
//! [`machine`] evaluates to weak head normal form, [`read_back`] goes on under binders, and
//! [`sharing`] prints the result. Both steps are memoized, so the normal form is a graph.
//!
//! | `src/normalize/` | Job |
//! |---|---|
//! | `machine`, `eliminations`, `environments` | Evaluate by need to weak head normal form. What cannot go on is a *neutral* value |
//! | `operators`, `lists` | Reduce the library's operators; on data, by running the standard interpretation |
//! | `read_back`, `types` | Go on under binders. With a type, this is reify and reflect |
//! | `sharing` | Places each `let`, and chooses names |
//! | `budget` | Counts steps and memory, the native stack included |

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

use budget::Budget;
use machine::Machine;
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
    let code = Calculator::code(program);
    let mut forbids_copies = false;
    loop {
        let mut console = Silent;
        let (calculator, budget) = (Calculator::new(&code, &mut console), Budget::new(options));
        let mut machine = Machine::new(program, calculator, budget, wanted.is_some());
        machine.copies.are_forbidden = forbids_copies;
        machine.watch_effects(entry);
        let term = machine.global(entry, program[entry].span)?;
        let mut reader = read_back::Reader::new(machine);
        let root = reader.read_back(term, wanted)?;
        reader.refuse_dropped_effects()?;
        let copies = &reader.machine.copies;
        if forbids_copies || !copies.are_made || !copies.may_be_compared {
            return Ok(sharing::expression(&reader.normals, root, copies.may_be_compared));
        }
        forbids_copies = true;
    }
}
