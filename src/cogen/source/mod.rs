//! A source program as the partial evaluator sees it: closed procedures, and no local assignment.
//!
//! | File | Job |
//! |---|---|
//! | `lower`, `calls` | Lower expressions; global names, calls and operators. They refuse what is not handled |
//! | `initializers` | Chooses the top-level forms to keep |
//! | `lifting`, `adapters` | Make procedures: for lambdas, and for calls that need their operands rearranged |
//! | `operators` | Classifies built-in and declared operators |
//! | `choices` | Moves a call into the branches of a conditional |

mod adapters;
mod calls;
mod choices;
mod initializers;
mod lifting;
mod lower;
mod operators;

pub use lower::lower;
pub use operators::{Access, Class, Made, Operator, OperatorId, Use};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builtins::signature::sorts;
use crate::ir::{GlobalId, LambdaId, Structure, Variable, VariableId, sort_of};
use crate::support::{arenas, id};
use crate::syntax::{Datum, Span, Symbol};

id!(TermId);
id!(ProcedureId);

#[derive(Clone, Default)]
pub struct Source {
    pub terms: Vec<Term>,
    pub variables: Vec<Variable>,
    pub procedures: Vec<Procedure>,
    pub operators: Vec<Operator>,
    /// The top-level forms that the entry depends on, other than procedures, in order.
    pub initializers: Vec<Initializer>,
    /// What the residual calls the variables that they define.
    pub global_names: FxHashMap<GlobalId, Symbol>,
    /// The terms that use a procedure's name as a value that may be kept. Each would make a new
    /// closure, where the source has one.
    pub mentions: FxHashSet<TermId>,
    /// The unfoldings that keep a vector or a hash table in a cell.
    cell_unfoldings: FxHashSet<ProcedureId>,
    /// The procedure that takes a closure's values and these operands, if it is not the closure's
    /// own.
    adapters: FxHashMap<(Callable, Operands), ProcedureId>,
}

impl Source {
    /// A procedure whose body calls the entry on its own parameters.
    pub const GOAL: ProcedureId = ProcedureId(0);

    /// What to call when a closure is applied to these operands, unless that is an error.
    pub fn entry(&self, callable: Callable, operands: Operands) -> Option<ProcedureId> {
        match (callable, operands) {
            (Callable::Procedure(id), Operands::Count(count)) if !self[id].has_rest => {
                (self[id].own_parameters().len() == count).then_some(id)
            }
            _ => self.adapters.get(&(callable, operands)).copied(),
        }
    }

    pub fn unfolds_to_cells(&self, unfolding: Option<ProcedureId>) -> bool {
        unfolding.is_some_and(|it| self.cell_unfoldings.contains(&it))
    }

    /// The terms of a procedure's body, each before its operands.
    pub fn body(&self, procedure: ProcedureId) -> Vec<TermId> {
        self.parts(self[procedure].body)
    }

    /// The declared procedure that makes a record.
    pub fn constructor(&self, record: Structure) -> Option<Symbol> {
        let is_it = |operator: &&Operator| {
            operator.is_declared && operator.class == Class::Construct(record)
        };
        self.operators.iter().find(is_it).map(|operator| operator.name)
    }

    pub fn parts(&self, root: TermId) -> Vec<TermId> {
        let (mut all, mut pending) = (Vec::new(), vec![root]);
        while let Some(term) = pending.pop() {
            all.push(term);
            pending.extend(self[term].operands.iter().rev());
        }
        all
    }

    /// Whether a term is a literal that has no identity.
    pub fn is_atom(&self, term: TermId) -> bool {
        matches!(&self[term].kind, Kind::Constant(datum) if !is_object(datum))
    }

    /// Whether it is a literal list of those, such as `case` searches.
    pub fn is_atom_list(&self, term: TermId) -> bool {
        matches!(&self[term].kind, Kind::Constant(datum)
            if datum.as_list().is_some_and(|items| !items.iter().any(is_object)))
    }
}

fn is_object(datum: &Datum) -> bool {
    sort_of(datum) & sorts::OBJECT != 0
}

#[derive(Clone)]
pub struct Term {
    pub kind: Kind,
    pub operands: Vec<TermId>,
    pub span: Span,
}

/// The operands are named in each comment.
#[derive(Clone)]
pub enum Kind {
    Constant(Datum),
    Unspecified,
    Local(VariableId),
    Global(GlobalId),
    /// The value.
    Assign(GlobalId),
    /// The test and the two branches.
    If,
    /// The value and the body. With no variable, it is a sequence.
    Let(Option<VariableId>),
    /// The captured variables.
    Closure(Callable),
    /// The captured variables, then the arguments.
    Call(ProcedureId),
    /// The procedure, then the arguments.
    Apply,
    /// The arguments, which the operator's unfolding takes too.
    Operate(OperatorId, Option<ProcedureId>),
    Memoize,
    Generalize,
}

impl Kind {
    /// The procedure that this calls or closes over.
    pub fn procedure(&self) -> Option<ProcedureId> {
        match *self {
            Self::Call(id) | Self::Closure(Callable::Procedure(id)) => Some(id),
            Self::Operate(_, unfolding) => unfolding,
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Callable {
    Procedure(ProcedureId),
    Operator(OperatorId),
}

/// How a closure is handed its arguments.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Operands {
    Count(usize),
    /// By `apply`.
    Listed,
}

#[derive(Clone)]
pub struct Procedure {
    pub name: Symbol,
    /// The variables that it captures come first.
    pub parameters: Vec<VariableId>,
    pub captured: usize,
    /// Whether the last parameter is the list of the remaining arguments.
    pub has_rest: bool,
    pub body: TermId,
    pub span: Span,
    /// The top-level form that holds its text.
    pub home: Span,
    /// Absent if the partial evaluator made it up.
    pub lambda: Option<LambdaId>,
}

impl Procedure {
    pub fn own_parameters(&self) -> &[VariableId] {
        &self.parameters[self.captured..]
    }
}

/// A top-level form, as a procedure of no arguments.
#[derive(Clone, Copy)]
pub struct Initializer {
    pub defines: Option<GlobalId>,
    pub procedure: ProcedureId,
}

arenas!(Source {
    terms[TermId]: Term,
    variables[VariableId]: Variable,
    procedures[ProcedureId]: Procedure,
    operators[OperatorId]: Operator,
});
