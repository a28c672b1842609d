//! Why a value is dynamic: a chain of places, from the effect back to its origin.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::syntax::{Span, Symbol};

/// The chains of one program have most of their steps in common, so they share one table of them.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    /// Each step, with the index of the next.
    pub(super) steps: Arc<[(Reason, Option<usize>)]>,
    pub(super) first: usize,
    /// The operator, if this explains a step of an interpreter's walk over its program.
    pub walk: Option<Symbol>,
    /// Whether that step is left only if the extension gives up, which it then says itself.
    pub is_last_resort: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub span: Span,
    pub text: String,
    /// Whether it is a call that only hands a dynamic value on.
    pub is_passing: bool,
    /// Whether the analysis chose to make something dynamic here that could have been static.
    pub is_decision: bool,
    /// If static data became dynamic here, what the author can do about it.
    pub advice: Option<&'static str>,
}

impl Chain {
    /// The steps that are in the user's files, each once.
    pub fn iter(&self) -> impl Iterator<Item = &Reason> {
        let mut seen = FxHashSet::default();
        std::iter::successors(Some(self.first), |&index| self.steps[index].1)
            .map(|index| &self.steps[index].0)
            .filter(move |step| step.span.is_known() && seen.insert((step.span, &step.text)))
    }
}
