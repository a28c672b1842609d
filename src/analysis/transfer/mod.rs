//! The grammar interpretation's combinators and primitives: the transfer functions.
//!
//! They evaluate one activation against a [`State`], and add to it what that activation can do.
//! When and how often is for an [`Engine`] to say.

mod calls;
mod concrete;
mod evaluation;
mod facts;
mod globals;
mod inlining;
mod joins;
mod models;
mod primitives;
mod roots;
mod trace;
mod variables;

pub use evaluation::{evaluate, trace};
pub use models::{Printing, comparison, library_name};
pub use roots::Roots;
pub use trace::{Binding, Event, Point, Trace};

use super::Problem;
use super::domain::{ActivationId, Set, Snapshot, State};
use super::policy::Policy;
use crate::semantics::Label;

/// What does not change during a solve.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub problem: &'a Problem<'a>,
    pub policy: &'a Policy,
}

pub trait Engine {
    /// The callee's result as it stands: the paper's constant function that returns the callee's
    /// nonterminal. An engine may bring it up to date first, or give an earlier snapshot of it.
    fn answer(&mut self, state: &mut State, callee: ActivationId) -> Snapshot;

    /// Whether it wants to [`Self::observe`].
    fn observes(&self) -> bool {
        false
    }

    /// Is shown each primitive, call and global, those of bodies that are evaluated in place too.
    fn observe(&mut self, _at: Label, _operands: &[Set], _result: Set) {}
}
