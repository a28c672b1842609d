//! Holds the whole command to `--max-memory`, whichever part of it allocates.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{process, thread};

use memory_stats::memory_stats;

use super::Exit;
use super::limits::Size;

/// A process takes at most a few tens of megabytes more in this time.
const INTERVAL: Duration = Duration::from_millis(10);

/// A thread that ends the process, with a message, before the allocator or the system would.
pub struct Watchdog {
    is_on: Arc<Mutex<bool>>,
}

impl Watchdog {
    pub fn start(limit: Size, complain: impl FnOnce() + Send + 'static) -> Self {
        let is_on = Arc::new(Mutex::new(true));
        let watchdog = Self { is_on: Arc::clone(&is_on) };
        // Address space is counted, since `ulimit -v` refuses it whether or not it is touched.
        let reserved = || memory_stats().map_or(0, |usage| usage.virtual_mem);
        thread::spawn(move || {
            let at_start = reserved();
            while reserved().saturating_sub(at_start) <= limit.0 {
                thread::sleep(INTERVAL);
            }
            let is_on = is_on.lock().unwrap_or_else(PoisonError::into_inner);
            if *is_on {
                complain();
                process::exit(Exit::Undecided as i32);
            }
        });
        watchdog
    }

    /// Once this returns the process is left alone, so an answer is never half written.
    pub fn stop(&self) {
        *self.is_on.lock().unwrap_or_else(PoisonError::into_inner) = false;
    }
}
