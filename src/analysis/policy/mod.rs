//! All that trades precision for time. Any policy is sound: it only chooses which calls share an
//! activation, and which objects share a producer.
//!
//! A policy is plain data, and does not change during a solve. [`coarsening`] and [`refinement`]
//! make the next one from what a solve found.

pub mod coarsening;
mod limits;
mod partitioning;
mod pooling;
mod procedures;
pub mod refinement;
mod sensitivity;

use std::sync::Arc;

pub use limits::Limits;
pub use procedures::Traits;
use rustc_hash::FxHashSet;
pub use sensitivity::{Partitioning, Sensitivity};

use super::Problem;
use super::domain::Pools;
use crate::semantics::{Label, ProcedureId};

#[derive(Clone)]
pub struct Policy {
    pub limits: Limits,
    /// By procedure.
    pub traits: Arc<[Traits]>,
    /// By procedure. The library's follow that of the user's procedure which calls them.
    pub sensitivity: Vec<Sensitivity>,
    /// Whether a set that holds any input pair drops the pairs that the program makes. A pass that
    /// rewrites input and walks it again otherwise drags every form that it builds along.
    pub input_absorbs: bool,
    /// The sites that copy a list as one producer from the start.
    pub summarized: FxHashSet<Label>,
    pub pools: Pools,
}

/// How a call of a known procedure is evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inlining {
    /// By an activation of its own.
    Never,
    /// In place, on the caller's terms, if the caller made the closure.
    IfLocal,
    Always,
}

impl Policy {
    /// The policy that a program is first analysed under.
    pub fn usual(problem: &Problem, limits: Limits) -> Self {
        let traits = Traits::of_all(problem.program, problem.code);
        let partitioning =
            if problem.is_extension { Partitioning::Lists } else { Partitioning::Usual };
        let usual = Sensitivity { partitioning, ..Sensitivity::of_depth(limits.call_depth) };
        Self {
            limits,
            sensitivity: vec![usual; traits.len()],
            traits: traits.into(),
            input_absorbs: false,
            summarized: FxHashSet::default(),
            pools: Pools::default(),
        }
    }

    pub fn traits(&self, procedure: ProcedureId) -> &Traits {
        &self.traits[procedure.index()]
    }

    /// A selector or a local test is evaluated in place, so that `(lambda-body e)` is the same term
    /// each time, and a matching macro's tests narrow its subject.
    pub fn inlining(&self, procedure: ProcedureId) -> Inlining {
        let traits = self.traits(procedure);
        if !traits.only_looks || traits.recursion > 0 {
            Inlining::Never
        } else if traits.is_path && traits.operations <= self.limits.largest_selector {
            Inlining::Always
        } else if traits.operations <= self.limits.largest_test {
            Inlining::IfLocal
        } else {
            Inlining::Never
        }
    }

    /// Whether a procedure tells its callers what its tests established.
    pub fn summarizes(&self, procedure: ProcedureId) -> bool {
        self.traits(procedure).operations <= self.limits.largest_summarized
    }
}
