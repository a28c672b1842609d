//! Running parts of a program while the rest is still being written, as macros need.

use super::{Form, GlobalId, Program};
use crate::diagnostic::Result;
use crate::syntax::{Atom, Datum, Span, Symbol};

/// A machine whose heap and globals last while code is added to it. Values go in and come out as
/// data, in which an [`Object`] stands for each that has no written form.
pub trait Evaluator {
    /// Adds the forms, and gives for each a procedure of no arguments that runs it.
    fn add(&mut self, program: &Program, forms: &[Form]) -> Result<Vec<Object>>;

    /// A failure with no better place is put at `origin`.
    fn call(&mut self, procedure: Object, operands: &[Datum], origin: Span) -> Result<Datum>;

    /// How many operands a procedure requires. `None` if the object is no procedure.
    fn arity(&self, object: Object) -> Option<usize>;
}

/// A value on an [`Evaluator`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Object {
    /// Whatever this global of the program holds.
    Global(GlobalId),
    /// One that the evaluator keeps under this number.
    Kept(u32),
    /// The first element of a vector that stands for a record with the tag [`Object::IDENTIFIER`]
    /// and the other elements as its fields.
    Identifier,
}

impl Object {
    pub const IDENTIFIER: &str = "identifier";

    /// An atom that no text spells.
    pub fn datum(self) -> Datum {
        let name = match self {
            Self::Global(global) => format!("global {}", global.0),
            Self::Kept(number) => format!("object {number}"),
            Self::Identifier => "identifier ".into(),
        };
        Datum::atom(Atom::Opaque(Symbol::new(&name)), Span::NONE)
    }

    pub fn of(datum: &Datum) -> Option<Self> {
        let Atom::Opaque(name) = datum.as_atom()? else { return None };
        match name.as_str().split_once(' ')? {
            ("global", number) => Some(Self::Global(GlobalId(number.parse().ok()?))),
            ("object", number) => Some(Self::Kept(number.parse().ok()?)),
            ("identifier", "") => Some(Self::Identifier),
            _ => None,
        }
    }
}
