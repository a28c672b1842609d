//! Why an operation failed. It is put into words only if someone asks; see `explain`.

use super::concolic::Asked;
use super::value::Value;
use crate::ir::GlobalId;
use crate::semantics::ProcedureId;
use crate::syntax::Symbol;

/// Boxed, so that a result comes back in registers.
pub type Outcome<T = Value> = Result<T, Box<Fault>>;

/// The values in it are good until the next collection.
#[derive(Debug)]
pub enum Fault {
    /// A primitive wanted the first, and got the second.
    Expected(&'static str, Value),
    ExpectedRecord {
        tag: Value,
        found: Value,
    },
    /// Completes a sentence whose subject is the primitive.
    Refused(String),
    Uninitialized(Option<Symbol>),
    Unbound(GlobalId),
    NotProcedure(Value),
    ArgumentCount {
        procedure: ProcedureId,
        given: u32,
    },
    Abort {
        message: Value,
        irritants: Value,
    },
    /// Not a failure: the runner reports this message and goes on.
    Warning(Value),
    /// Too many residual procedures, with a list of `(stem names values)` for them, newest first.
    Endless(Value),
    /// Not a failure either: a concolic run has met a blank.
    Asked(Asked),
    Limit(Limit),
}

/// The words by which a primitive or the library says that it lacks something that a real Scheme has.
pub const NOT_SUPPORTED: &str = "not supported";

impl Fault {
    /// Whether a primitive has failed where a real Scheme may give a value, such as a complex number.
    pub fn is_unsupported(&self) -> bool {
        match self {
            Self::Expected(text, _) => text.contains(NOT_SUPPORTED),
            Self::Refused(text) => text.contains(NOT_SUPPORTED),
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Heap,
    Number,
    /// A value is too large when its shared parts are written out.
    Tree,
    Steps,
}

#[cold]
pub fn expected(what: &'static str, found: Value) -> Box<Fault> {
    Box::new(Fault::Expected(what, found))
}

#[cold]
pub fn refused(reason: impl Into<String>) -> Box<Fault> {
    Box::new(Fault::Refused(reason.into()))
}

impl From<Limit> for Box<Fault> {
    #[cold]
    fn from(limit: Limit) -> Self {
        Box::new(Fault::Limit(limit))
    }
}
