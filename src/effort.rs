//! A bound on work that can grow faster than its input, for code that has no budget of its own.
//!
//! Such a loop calls [`spend`], wherever it is and whatever it returns. When the effort runs out,
//! the stack is unwound to the enclosing [`bounded`], as a cancelled query is in salsa, so nothing
//! between the two has to pass a budget down or an error up.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

thread_local! {
    /// Outside `bounded`, this is more than can ever be spent.
    static LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
}

/// The least that a whole command is allowed. A low limit asks for a rougher analysis, whose result
/// must still be printed.
pub const LEAST: u64 = 1 << 20;

/// The effort ran out before the answer was known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

/// Counts work. A unit is one visit to a node, or one probe of a table: 10 to 100 ns.
pub fn spend(units: usize) {
    match LEFT.get().checked_sub(units as u64) {
        Some(left) => LEFT.set(left),
        None => give_up(),
    }
}

/// Ends the enclosing [`bounded`] as if its effort had run out.
pub fn give_up() -> ! {
    panic::resume_unwind(Box::new(Exhausted))
}

/// Runs `work` with an allowance of its own, which an enclosing one is not charged for.
///
/// If it runs out, whatever `work` was changing is left half changed, and must not be used again.
pub fn bounded<T>(units: u64, work: impl FnOnce() -> T) -> Result<T, Exhausted> {
    let outer = LEFT.replace(units);
    let outcome = panic::catch_unwind(AssertUnwindSafe(work));
    LEFT.set(outer);
    outcome.map_err(|cause| *cause.downcast().unwrap_or_else(|other| panic::resume_unwind(other)))
}

#[cfg(test)]
mod tests {
    use super::{Exhausted, bounded, spend};

    #[test]
    fn work_stops_at_its_own_allowance() {
        assert_eq!(bounded(10, || (0..10).for_each(|_| spend(1))), Ok(()));
        assert_eq!(bounded(10, || (0..11).for_each(|_| spend(1))), Err(Exhausted));
        let nested = bounded(10, || (bounded(100, || spend(101)), spend(10)));
        assert_eq!(nested, Ok((Err(Exhausted), ())));
    }
}
