//! Constant folding: the standard primitives, lent to the analysis.

use super::Options;
use super::export::export_atom;
use super::fault::Fault;
use super::heap::View;
use super::import::import_atom;
use super::primitives::{self, World};
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::Primitive;
use crate::syntax::Atom;

/// Applies primitives to atoms. Each application has a small heap of its own.
pub struct Folder {
    options: Options,
    dialect: Dialect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Folded {
    /// Every application to such operands gives this.
    Atom(Atom),
    /// Every application to such operands fails.
    Fails,
    /// The result is not an atom, is large, depends on more than the operands' contents, or is
    /// beyond absint, as a complex number is.
    Unknown,
}

impl Folder {
    pub fn new(dialect: Dialect) -> Self {
        Self { options: Options { max_heap: 1 << 16, ..Options::default() }, dialect }
    }

    pub fn fold(&mut self, primitive: Primitive, operands: &[Atom]) -> Folded {
        if !depends_only_on_contents(primitive, operands) {
            return Folded::Unknown;
        }
        let world = &mut World::detached(self.options, self.dialect);
        let operands: Vec<_> = operands.iter().map(|atom| import_atom(world, atom)).collect();
        match primitives::apply(world, primitive, &operands) {
            Ok(value) if value.is_pair() || matches!(world.view(value), View::Vector(_)) => {
                Folded::Unknown
            }
            Ok(value) => match export_atom(world, value) {
                Atom::Opaque(_) => Folded::Unknown,
                atom => Folded::Atom(atom),
            },
            Err(fault) if matches!(*fault, Fault::Limit(_)) || fault.is_unsupported() => {
                Folded::Unknown
            }
            Err(_) => Folded::Fails,
        }
    }
}

fn depends_only_on_contents(primitive: Primitive, operands: &[Atom]) -> bool {
    use Primitive::*;
    operands.iter().all(Atom::is_written)
        && primitive.arity() == Some(operands.len())
        && match primitive {
            ConsoleRead | ConsoleWrite | HashEqv | Unbox | SetBox | Warn | ExceedsProcedures
            | TooManyProcedures | FileText | Elsewhere | Concrete => false,
            // Two equal strings may be one object or two.
            Eq | Eqv => {
                operands[0] != operands[1]
                    || !matches!(operands[0], Atom::String(_) | Atom::Bytes(_))
            }
            _ => true,
        }
}
