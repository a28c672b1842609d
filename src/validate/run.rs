//! The state of a symbolic evaluation.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::constants::Constants;
use super::privacy::{Place, Privacy, Public};
use super::store::Store;
use super::terms::{Head, Name, TermId, Terms};
use crate::builtins::signature::{Signature, Sorts};
use crate::diagnostic::Diagnostic;
use crate::ir::{ExpressionId, GlobalId, LambdaId, VariableId};
use crate::syntax::Span;

pub type Environment = im::OrdMap<VariableId, TermId>;

/// What the two programs have in common.
pub struct World {
    pub terms: Terms,
    /// The kinds of object whose identity can be observed.
    pub mutable: Sorts,
    pub public: Public,
    pub privacy: Privacy,
    /// Present if private objects may be changed: the places whose objects are.
    pub stored: Option<FxHashSet<Place>>,
    /// How many objects have been put in a store.
    pub object_count: usize,
    pub constants: Constants,
    /// The operators whose results can only be true or false.
    pub booleans: FxHashSet<Head>,
    /// Whether either program has an effect.
    pub has_effects: bool,
    /// Set when objects turn out to be compared by identity.
    pub needs_identity: bool,
    /// `equal?` compares procedures and records by identity. These say whether it has met two values
    /// that may hold such objects, and whether there are any for it to meet.
    pub equates: bool,
    pub has_opaque_objects: bool,
    pub steps: u64,
    pub most_patterns: usize,
}

impl World {
    /// Whether making these kinds of object here is an event.
    pub fn is_public(&self, kinds: Sorts, place: Place) -> bool {
        self.mutable & kinds != 0 && self.public.has(place)
    }

    pub fn may_store(&self, place: Place) -> bool {
        self.stored.is_some() && !self.public.has(place)
    }

    /// Whether it is no event only as long as the object is not exposed.
    pub fn is_private(&self, kinds: Sorts, place: Place) -> bool {
        self.mutable & kinds != 0 && !self.public.has(place)
    }
}

/// A computation under way.
#[derive(Clone)]
pub struct Run {
    pub next: Next,
    pub stack: Vec<Frame>,
    /// The pure computations that it has done, and that could have failed.
    pub done: BTreeMap<TermId, Span>,
    /// Those that both programs are known to have done, which `done` no longer holds.
    pub matched: im::OrdSet<TermId>,
    /// What is known of tests on this path.
    pub facts: im::OrdMap<TermId, bool>,
    pub store: Store,
    /// The summary that its result goes to. With none, the two programs' results must be the same.
    pub summary: Option<usize>,
    /// The innermost place in the user's code.
    pub at: Span,
}

#[derive(Clone)]
pub enum Next {
    Evaluate(ExpressionId, Environment),
    Apply(TermId, Vec<TermId>),
    Return(TermId),
    Stop(Event),
}

#[derive(Clone)]
pub enum Frame {
    /// The values of an expression's first parts.
    Parts(ExpressionId, Environment, Vec<TermId>),
    /// Waits for a value to bind, or for the cell that holds it. The expression is the `let`, and
    /// the number is that of the binding.
    Bind(ExpressionId, Environment, usize),
    Define(GlobalId),
    /// Applies the value to these operands.
    Apply(Vec<TermId>),
    /// Drops the value for that of a global.
    Global(GlobalId),
    /// Drops the value.
    Then(Rc<Next>),
    /// Waits for the value of a parameter, which is then added to the environment.
    Parameter(VariableId, LambdaId, Environment, Vec<(VariableId, TermId)>),
    /// Puts the value in a new cell.
    Cell,
    /// Puts this before the value, in a pair that has an identity.
    Cons(TermId),
}

#[derive(Clone)]
pub enum Event {
    Returns(TermId),
    /// It makes a call again from within that same call, with no event between.
    Loops,
    /// With the operator and the operands, if it is an explicit error.
    Fails(Option<(Name, Vec<TermId>)>),
    /// An operator with an effect, or with none a call of an unknown procedure.
    Does {
        name: Option<Name>,
        signature: Signature,
        operands: Vec<TermId>,
    },
    Tests {
        test: TermId,
        yes: ExpressionId,
        no: ExpressionId,
        environment: Environment,
    },
}

impl Event {
    /// A call of a built-in that the machine makes for its own purposes.
    pub fn built_in(name: &str, operands: Vec<TermId>) -> Self {
        Self::Does { name: Some(Name::built_in(name)), signature: Signature::ANYTHING, operands }
    }

    /// Those of its values that other code may get hold of, or whose identity it observes.
    pub fn let_out(&self) -> Vec<TermId> {
        match self {
            Self::Returns(value) => vec![*value],
            Self::Does { signature, operands, .. } => (operands.iter().enumerate())
                .filter(|&(position, _)| signature.identifies || signature.lets_out(position))
                .map(|(_, &operand)| operand)
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The operands that it may change.
    pub fn changed(&self) -> Vec<TermId> {
        let Self::Does { name: Some(_), signature, operands } = self else { return Vec::new() };
        let positions = (0..operands.len()).filter(|&position| signature.changes.has(position));
        positions.map(|position| operands[position]).collect()
    }

    pub fn values(&self) -> &[TermId] {
        match self {
            Self::Returns(value) | Self::Tests { test: value, .. } => std::slice::from_ref(value),
            Self::Fails(Some((_, operands))) | Self::Does { operands, .. } => operands,
            Self::Loops | Self::Fails(None) => &[],
        }
    }
}

impl Run {
    pub fn new(next: Next, at: Span) -> Self {
        let (stack, done, matched, facts, store, summary) = Default::default();
        Self { next, stack, done, matched, facts, store, summary, at }
    }
}

pub fn beyond(at: Span, what: &str) -> Box<Diagnostic> {
    Diagnostic::warning(at, format!("the validator has no rule for {what}"))
}
