//! What the caller of a run supplies, and what it learns about the run.

use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// In bytes, the stack included.
    pub max_heap: usize,
    /// A step is a procedure call. Loading, and each call after it, may take this many.
    pub max_steps: Option<u64>,
    /// The garbage that the old space may hold, as a percentage of the live data. Without a
    /// request it is 100, and a small heap may waste a few megabytes to save time.
    pub space_overhead: Option<u32>,
    /// The residual procedures that a generating extension may ask for.
    pub max_procedures: usize,
}

impl Options {
    /// The steps that specializing may take when no limit is given. Under a dynamic test it does
    /// static work that the source might never do, so it can loop where the source would not.
    pub const SPECIALIZING_STEPS: u64 = 100_000_000;

    /// The same, with this limit on steps unless the user has given one.
    pub fn or_steps(self, steps: u64) -> Self {
        Self { max_steps: self.max_steps.or(Some(steps)), ..self }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self { max_heap: 1 << 30, max_steps: None, space_overhead: None, max_procedures: 10_000 }
    }
}

/// The program's only contact with the outside.
pub trait Console {
    fn write(&mut self, text: &str);

    /// What is written to the error port.
    fn write_error(&mut self, text: &str) {
        self.write(text);
    }

    /// All that is left of the input.
    fn read(&mut self) -> String;

    /// Reports progress, every 65,536 steps.
    fn tick(&mut self, _steps: u64) {}
}

/// A console with no input, whose output is dropped.
pub struct Silent;

impl Console for Silent {
    fn write(&mut self, _text: &str) {}

    fn read(&mut self) -> String {
        String::new()
    }
}

/// Sizes are in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    pub steps: u64,
    pub allocated: u64,
    /// What outlived the nursery.
    pub promoted: u64,
    /// The most that the heap and the stack held together.
    pub peak: u64,
    pub minor_collections: u64,
    pub major_collections: u64,
    pub longest_pause: Duration,
    /// The old space's garbage just before its sweeps, as a percentage of the data then live.
    /// It is known from the second major collection on.
    pub measured_overhead: Option<f64>,
}
