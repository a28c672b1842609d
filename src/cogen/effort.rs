//! The work that making one extension may take, which `--max-effort` limits.

use std::cell::Cell;

use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::Span;

/// What one step costs, in the units of the grammar analysis. A step keeps at most a few hundred
/// bytes, so the limit bounds memory as well as time.
const STEP: u64 = 25;

/// Every phase counts its steps here. One that runs out stops early with a meaningless result,
/// which [`Self::check`] then discards.
pub struct Effort {
    left: Cell<u64>,
    /// The entry, where the limit is reported.
    place: Span,
}

impl Effort {
    pub fn new(limit: u64, place: Span) -> Self {
        Self { left: Cell::new(limit), place }
    }

    /// Counts steps that allocate, and says whether work may go on.
    pub fn spend(&self, steps: usize) -> bool {
        self.scan(steps.saturating_mul(STEP as usize))
    }

    /// Likewise, for steps that only look at something.
    pub fn scan(&self, steps: usize) -> bool {
        self.left.set(self.left.get().saturating_sub(steps as u64));
        self.left.get() > 0
    }

    /// `task` is what was being done.
    pub fn check(&self, task: &str) -> Result<()> {
        if self.left.get() > 0 {
            return Ok(());
        }
        let message = format!("the partial evaluator ran out of effort while {task}");
        Err(Diagnostic::limit(self.place, message, "--max-effort"))
    }
}
