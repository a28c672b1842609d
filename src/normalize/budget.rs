//! The steps and the memory that normalizing may take.

use crate::diagnostic::{Diagnostic, Result};
use crate::standard::Options;
use crate::syntax::Span;

/// The steps that may be taken when no limit is given, since a term need not have a normal form.
const STEPS: u64 = 10_000_000;

/// Work on this many bytes of a constant counts as a step.
const BYTES_PER_STEP: usize = 64;

pub struct Budget {
    steps: u64,
    max_steps: u64,
    /// What is held on the heap. Nothing is freed until the end.
    pub bytes: usize,
    max_heap: usize,
    /// For each level of recursion, the native stack that is left in its segment, and used in all.
    levels: Vec<(usize, usize)>,
}

impl Budget {
    pub fn new(options: Options) -> Self {
        let (max_steps, max_heap) = (options.max_steps.unwrap_or(STEPS), options.max_heap);
        Self { steps: 0, max_steps, bytes: 0, max_heap, levels: Vec::new() }
    }

    /// The stack is measured, since the size of a frame depends on the build.
    pub fn descend(&mut self, span: Span) -> Result<()> {
        let left = stacker::remaining_stack().unwrap_or(0);
        let (before, used) = self.levels.last().copied().unwrap_or((left, 0));
        self.levels.push((left, used + before.saturating_sub(left) + size_of::<(usize, usize)>()));
        self.step(span)
    }

    pub fn ascend(&mut self) {
        self.levels.pop();
    }

    /// Counts the work of copying or computing this much data.
    pub fn work_on(&mut self, bytes: usize) {
        self.steps += (bytes / BYTES_PER_STEP) as u64;
    }

    pub fn step(&mut self, span: Span) -> Result<()> {
        self.steps += 1;
        let stack = self.levels.last().map_or(0, |level| level.1);
        let (message, flag) = if self.steps > self.max_steps {
            (format!("no normal form after {} steps", self.max_steps), "--max-steps")
        } else if self.bytes + stack > self.max_heap {
            ("no normal form within the memory limit".into(), "--max-heap")
        } else {
            return Ok(());
        };
        Err(Diagnostic::limit(span, message, flag)
            .note("the term may have none: it may loop, or recur on an unknown value"))
    }
}
