//! How much marking each promoted byte pays for, after Minsky's *The Saga of Multicore OCaml*.
//!
//! Let `L` bytes be live, and `A` be promoted during a major collection. What dies during one
//! collection is freed at the end of the next, so the old space peaks at `L + 2A`. An overhead of
//! `o` asks for `2A = oL`, and a collection marks `L` bytes: that is `2 / o` bytes marked for each
//! byte promoted, whatever `L` is. The loop is open, since no measurement feeds back into the rate.

use crate::standard::Options;

const DEFAULT_PERCENT: u32 = 100;

/// Unless an overhead is requested, a heap is paced as if this much were live at the least.
const SMALL_HEAP: usize = 4 << 20;

const SMALLEST_NURSERY: usize = 1 << 10;

/// It stays in a second-level cache.
const LARGEST_NURSERY: usize = 512 << 10;

pub struct Pacer {
    percent: usize,
    least_live: usize,
    largest_nursery: usize,
    nursery: usize,
    /// The bytes that have been paid for and not marked. A large object may overdraw it.
    credit: isize,
    /// The bytes that the running collection has found live, its roots included.
    found: usize,
    roots: usize,
    /// The bytes that have been promoted since it began, all of which it keeps.
    promoted: usize,
    /// The size of the old space at the instant at which it began, before the sweep.
    unswept: Option<usize>,
    total_garbage: f64,
    total_live: f64,
}

impl Pacer {
    pub fn new(options: Options) -> Self {
        let mut pacer = Self {
            percent: options.space_overhead.unwrap_or(DEFAULT_PERCENT).max(1) as usize,
            least_live: if options.space_overhead.is_some() { 0 } else { SMALL_HEAP },
            largest_nursery: (options.max_heap / 32).clamp(SMALLEST_NURSERY, LARGEST_NURSERY),
            nursery: 0,
            credit: 0,
            found: 0,
            roots: 0,
            promoted: 0,
            unswept: None,
            total_garbage: 0.0,
            total_live: 0.0,
        };
        pacer.end_collection(None);
        pacer
    }

    /// How many bytes are allocated between minor collections.
    #[inline]
    pub fn nursery(&self) -> usize {
        self.nursery
    }

    pub fn promote(&mut self, bytes: usize) {
        self.promoted += bytes;
        self.credit += (bytes * 200 / self.percent) as isize;
    }

    /// The bytes to mark now.
    pub fn budget(&self) -> usize {
        self.credit.max(0) as usize
    }

    pub fn is_in_debt(&self) -> bool {
        self.credit < 0
    }

    pub fn mark(&mut self, bytes: usize) {
        self.found += bytes;
        self.credit -= bytes as isize;
    }

    pub fn begin_collection(&mut self, roots: usize) {
        (self.found, self.promoted, self.roots) = (0, 0, roots);
        self.mark(roots);
    }

    /// Gives the size of the old space after the sweep. `before` is its size now, or `None` if
    /// the collection was forced and so says nothing about the pace.
    pub fn end_collection(&mut self, before: Option<usize>) -> usize {
        let live = self.found - self.roots;
        if let (Some(unswept), Some(_)) = (self.unswept, before) {
            self.total_garbage += unswept.saturating_sub(live) as f64;
            self.total_live += self.found as f64;
        }
        self.unswept = before;
        // Marking comes in slices, so what is left of the last one goes to the next collection.
        let carried = self.credit.clamp(0, self.found as isize);
        self.credit = carried - self.least_live.saturating_sub(self.found) as isize;
        // A nursery's survivors arrive at once, so they must be well within `A`.
        let allowance = self.found.max(self.least_live) / 200 * self.percent;
        self.nursery = (allowance / 2).clamp(SMALLEST_NURSERY, self.largest_nursery);
        live + self.promoted
    }

    pub fn measured_overhead(&self) -> Option<f64> {
        (self.total_live > 0.0).then(|| 100.0 * self.total_garbage / self.total_live)
    }
}
