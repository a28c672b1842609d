//! The grammar meaning of each native primitive: the second column of the table.
//!
//! A meaning may leave out the cases in which the primitive fails, since those give no result.

pub mod chars;
mod copies;
mod equality;
mod lists;
pub mod names;
mod pairs;
mod records;
pub mod ropes;
mod scalars;
mod text;
mod vectors;

use smallvec::smallvec;

use crate::analysis::domain::kinds::*;
use crate::analysis::transfer::evaluation::{Evaluation, Step};
use crate::analysis::transfer::facts::Term;
use crate::builtins::primitives::{Primitive, table};
use Meaning::*;
pub use scalars::computed;

enum Meaning {
    Native(fn(&mut Evaluation, &[Term]) -> Step<Term>),
    /// True of every value of the first kinds, of some of the second, and of no others.
    Test(Kinds, Kinds),
    /// A function of atoms of these kinds, whose result has one of those.
    Scalar(&'static [Kinds], Kinds),
    /// A function of numbers that takes exact integers to an exact integer.
    Arithmetic,
    /// Some value of these kinds.
    Fresh(Kinds),
}

macro_rules! meanings {
    ($($variant:ident $name:literal $arity:tt => $standard:expr, $grammar:expr;)*) => {
        fn meaning(primitive: Primitive) -> Meaning {
            match primitive { $(Primitive::$variant => $grammar),* }
        }
    };
}
table!(meanings);

pub fn apply(e: &mut Evaluation, primitive: Primitive, operands: &[Term]) -> Step<Term> {
    let meaning = if e.setting.policy.is_text { ropes::apply } else { usual };
    meaning(e, primitive, operands)
}

/// The meaning in the table, which a grammar of text has for all but strings and characters.
fn usual(e: &mut Evaluation, primitive: Primitive, operands: &[Term]) -> Step<Term> {
    match meaning(primitive) {
        Native(meaning) => meaning(e, operands),
        Test(always, sometimes) => {
            let set = e.current(operands[0]);
            let outcomes = [!always, always | sometimes];
            let implied =
                outcomes.map(|kinds| smallvec![(operands[0], e.values().select(set, kinds))]);
            e.test(implied)
        }
        Scalar(kinds, result) => scalars::scalar(e, primitive, operands, kinds, result),
        Arithmetic => scalars::arithmetic(e, primitive, operands),
        Fresh(kinds) => scalars::fresh(e, kinds),
    }
}
