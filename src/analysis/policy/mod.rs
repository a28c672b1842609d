//! All that trades precision for time. Any policy is sound: it only chooses which calls share an
//! activation, and which objects share a producer.
//!
//! A policy is plain data, and does not change during a solve. [`coarsening`] and [`refinement`]
//! make the next one from what a solve found.

pub mod coarsening;
mod definitions;
mod limits;
mod partitioning;
mod pooling;
mod procedures;
pub mod refinement;
mod sensitivity;

use std::sync::Arc;

use definitions::Definitions;
pub use limits::Limits;
pub use procedures::Traits;
use rustc_hash::FxHashSet;
pub use sensitivity::{Partitioning, Sensitivity};

use super::Problem;
use super::domain::{Flag, Pools, State};
use crate::ir::Program;
use crate::semantics::{Code, Label, ProcedureId};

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
    /// The sites whose pairs have a producer for each symbol that heads them.
    pub split_heads: FxHashSet<Label>,
    pub pools: Pools,
    /// Whether an assignment replaces a variable's value, where it can be known to.
    pub tracks_variables: bool,
    /// Whether a string that a pure procedure makes is known by its content. It is not worth it if
    /// such a string is then changed, since that loses the content of all.
    pub computes_strings: bool,
    pub definitions: Arc<Definitions>,
    /// Whether it is for a grammar of text.
    pub is_text: bool,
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
        let Program { variables, globals, .. } = problem.program;
        let assigns = variables.iter().any(|it| it.assigned && it.span.is_known())
            || globals.iter().any(|it| it.assigned && it.span.is_known());
        let partitioning =
            if problem.is_extension { Partitioning::Lists } else { Partitioning::Usual };
        let usual = Sensitivity { partitioning, ..Sensitivity::of_depth(limits.call_depth) };
        let is_text = problem.text.is_some();
        let longest_text = if is_text { limits.longest_literal } else { limits.longest_text };
        Self {
            limits: Limits { longest_text, ..limits },
            is_text,
            sensitivity: vec![usual; traits.len()],
            traits: traits.into(),
            input_absorbs: false,
            summarized: FxHashSet::default(),
            split_heads: FxHashSet::default(),
            pools: Pools::default(),
            tracks_variables: assigns && !problem.is_extension,
            computes_strings: true,
            definitions: Arc::new(Definitions::of(problem.program, problem.code)),
        }
    }

    /// Takes in what a solve found out too late to act on, and tells whether there was anything.
    /// Its solution is sound as it is, but has the producers from before, too.
    pub fn learn(&mut self, code: &Code, state: &State) -> bool {
        let before = self.summarized.len() + self.split_heads.len();
        self.summarized.extend(state.raised().filter_map(|flag| match flag {
            Flag::Summarized(at) => Some(at),
            _ => None,
        }));
        self.split_heads.extend(state.store.tested_heads.iter().filter(|&&at| {
            let own = self.sensitivity[code.procedure_id_at(at).index()];
            code.spans[at.index()].is_known() && own.partitioning >= Partitioning::Usual
        }));
        self.summarized.len() + self.split_heads.len() > before
    }

    pub fn traits(&self, procedure: ProcedureId) -> &Traits {
        &self.traits[procedure.index()]
    }

    /// A selector or a local test is evaluated in place, so that `(lambda-body e)` is the same term
    /// each time, and a matching macro's tests narrow its subject. So is `apply`.
    pub fn inlining(&self, procedure: ProcedureId) -> Inlining {
        let traits = self.traits(procedure);
        if traits.applies {
            Inlining::Always
        } else if !traits.only_looks || traits.recursion > 0 {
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
