//! Activations: procedures in contexts, with a nonterminal for each parameter and the result.

use super::{CellId, ContextId, ProducerId, Set, Site, Snapshot};
use crate::semantics::ProcedureId;
use crate::support::id;

id!(ActivationId);

#[derive(Clone)]
pub struct Activation {
    pub body: Body,
    /// The result, followed by the parameters and then by two cells for each one summarized.
    pub result: CellId,
    pub parameters: u32,
    pub summarized: u32,
    /// The continuation that returns from it, once that has been taken.
    pub continuation: Option<Set>,
    /// What it called when it was last evaluated. A call that is evaluated in place is not here,
    /// though the calls inside it are.
    pub calls: Vec<Call>,
    /// Where it then called a built-in with a number of operands that the built-in never takes.
    pub misfits: Vec<Site>,
}

#[derive(Clone, Copy)]
pub enum Body {
    Procedure {
        procedure: ProcedureId,
        closure: ProducerId,
        context: ContextId,
    },
    /// Calls each of many procedures, for all the sites that call just those.
    Dispatch {
        callees: Set,
        site: Site,
    },
}

/// One edge of the call graph. A call of several closures, or in several cases, has one for each.
#[derive(Clone)]
pub struct Call {
    pub site: Site,
    pub callee: ActivationId,
    /// One for each of the callee's parameters, a rest list being one.
    pub arguments: Box<[Snapshot]>,
}

impl Activation {
    pub fn parameter(&self, index: u32) -> CellId {
        CellId(self.result.0 + 1 + index)
    }

    /// The cells that hold what a parameter can be when the result is false, and when it is true.
    pub fn summary(&self, parameter: usize) -> Option<[CellId; 2]> {
        let first = self.parameters + 2 * parameter as u32;
        (parameter < self.summarized as usize)
            .then(|| [self.parameter(first), self.parameter(first + 1)])
    }

    pub fn procedure(&self) -> Option<ProcedureId> {
        match self.body {
            Body::Procedure { procedure, .. } => Some(procedure),
            Body::Dispatch { .. } => None,
        }
    }

    pub fn context(&self) -> ContextId {
        match self.body {
            Body::Procedure { context, .. } | Body::Dispatch { site: Site { context, .. }, .. } => {
                context
            }
        }
    }
}
