//! The standard interpretation: concrete values, the heap and the primitives. Knows no grammars.

mod options;

pub use options::{Console, Options, Silent, Statistics};

use crate::diagnostic::{Diagnostic, Result};
use crate::expand::GlobalId;
use crate::primitives::Primitive;
use crate::semantics::Code;
use crate::syntax::{Atom, Datum, Span};

pub struct Runner<'a>(&'a Code, &'a mut dyn Console);

impl<'a> Runner<'a> {
    pub fn new(code: &'a Code, _options: Options, console: &'a mut dyn Console) -> Self {
        Self(code, console)
    }

    pub fn load(&mut self) -> Result<Vec<Diagnostic>> {
        Ok(Vec::new())
    }

    pub fn call(&mut self, _entry: GlobalId, _arguments: &[Datum]) -> Result<Datum> {
        Err(Diagnostic::error(Span::NONE, "the standard interpretation is not written yet"))
    }

    pub fn statistics(&self) -> Statistics {
        Statistics::default()
    }
}

#[derive(Default)]
pub struct Folder {}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded {
    Atom(Atom),
    Fails,
    Unknown,
}

impl Folder {
    pub fn fold(&mut self, _primitive: Primitive, _operands: &[Atom]) -> Folded {
        Folded::Unknown
    }
}
