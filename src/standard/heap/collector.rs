//! A minor collection, followed by a slice of the major collection that is always under way.
//!
//! The major collection marks a snapshot: what was reachable when it began, and all that has
//! been promoted since. Its slices run when the nursery is empty, so it meets only old objects.

use std::time::Instant;

use super::{CELL_BYTES, Heap};
use crate::standard::fault::{Limit, Outcome};
use crate::standard::value::Value;

/// All the values that the program can still use.
pub struct Roots<'a> {
    pub stack: &'a [Value],
    /// How much of the stack has not changed since the last collection.
    pub unchanged: usize,
    pub others: &'a [&'a [Value]],
    /// The size of the stack with its frames.
    pub stack_bytes: usize,
}

impl Heap {
    pub fn is_over_limit(&self, stack_bytes: usize) -> bool {
        self.bytes() + stack_bytes > self.max_bytes
    }

    pub fn collect(&mut self, roots: &Roots) -> Outcome<()> {
        let start = Instant::now();
        let peak = (self.bytes() + roots.stack_bytes) as u64;
        let was_over_limit = self.is_over_limit(roots.stack_bytes);
        self.collect_nursery(roots);
        if was_over_limit {
            self.begin_major(roots);
            self.mark(usize::MAX);
            self.end_major(None);
            self.begin_major(roots);
        } else {
            self.mark(self.pacer.budget());
            if self.live.gray.is_empty() && !self.pacer.is_in_debt() {
                self.end_major(Some(self.old_bytes));
                self.begin_major(roots);
            }
        }
        self.statistics.peak = self.statistics.peak.max(peak);
        self.statistics.longest_pause = self.statistics.longest_pause.max(start.elapsed());
        // With less room than this, the program would do little but collect.
        if was_over_limit && self.is_over_limit(roots.stack_bytes + self.max_bytes / 16) {
            return Err(Limit::Heap.into());
        }
        Ok(())
    }

    fn collect_nursery(&mut self, roots: &Roots) {
        self.old.visit_all(&roots.stack[roots.unchanged.min(roots.stack.len())..]);
        for values in roots.others {
            self.old.visit_all(values);
        }
        while let Some((object, index)) = self.remembered.pop() {
            let value = *self.field_mut(object, index, false);
            self.old.visit(value);
        }
        let promoted = self.old.trace(&self.cells, &self.blobs, usize::MAX, |cell| {
            self.live.marks.set(cell);
        });
        while let Some(cell) = self.young_blobs.pop() {
            if self.keep_blob(cell) {
                self.old_blobs.push(cell);
            }
        }
        self.old_bytes += promoted;
        self.pacer.promote(promoted);
        self.statistics.allocated += self.nursery_bytes() as u64;
        self.statistics.promoted += promoted as u64;
        self.statistics.minor_collections += 1;

        // The same holes are filled again while they are in the cache, unless they have become
        // too sparse to be worth the search.
        let is_sparse = (self.next - self.nursery_start) * CELL_BYTES > 16 * self.young_bytes;
        self.restart_at(if is_sparse { self.next } else { self.nursery_start });
    }

    fn restart_at(&mut self, cell: usize) {
        let cell = self.old.marks.next_clear(cell);
        (self.nursery_start, self.next, self.end) = (cell, cell, cell);
        (self.young_bytes, self.is_due) = (0, false);
    }

    /// Discards the blob that a cell stands for, unless the cell is old.
    fn keep_blob(&mut self, cell: usize) -> bool {
        let is_old = self.old.marks.get(cell);
        if !is_old {
            let index = self.cells[cell][1].0 as usize;
            self.sweeper.discard(std::mem::take(&mut self.blobs[index]));
            self.free_blobs.push(index);
        }
        is_old
    }

    fn begin_major(&mut self, roots: &Roots) {
        self.live.marks.clear();
        self.live.gray.clear();
        self.live.visit_all(roots.stack);
        for values in roots.others {
            self.live.visit_all(values);
        }
        self.pacer.begin_collection(roots.stack_bytes);
    }

    fn mark(&mut self, budget: usize) {
        let marked = self.live.trace(&self.cells, &self.blobs, budget, |_| {});
        self.pacer.mark(marked);
    }

    fn end_major(&mut self, paced_size: Option<usize>) {
        std::mem::swap(&mut self.old.marks, &mut self.live.marks);
        let mut blobs = std::mem::take(&mut self.old_blobs);
        blobs.retain(|&cell| self.keep_blob(cell));
        self.old_blobs = blobs;
        self.old_bytes = self.pacer.end_collection(paced_size);
        self.statistics.major_collections += 1;
        self.restart_at(0);
    }
}
