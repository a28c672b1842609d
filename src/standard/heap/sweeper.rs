//! Lazy sweeping of large blobs.
//!
//! If a collection freed them all at once, the allocator would hand their pages back to the
//! system, and the next blobs would fault each page in again. So they are freed as fast as new
//! ones are made, which then take their place.

use super::layout::Blob;

/// A smaller blob is freed at once.
const PAGE_BYTES: usize = 4096;

/// The most that may wait, as a fraction of the heap's limit, towards which it does not count.
const SHARE: usize = 16;

pub struct Sweeper {
    dead: Vec<Blob>,
    bytes: usize,
    /// How many bytes may still wait. A blob is freed whole, so fewer may do.
    allowed: usize,
    max_bytes: usize,
}

impl Sweeper {
    pub fn new(max_heap: usize) -> Self {
        Self { dead: Vec::new(), bytes: 0, allowed: 0, max_bytes: max_heap / SHARE }
    }

    /// Takes a blob that nothing refers to.
    pub fn discard(&mut self, blob: Blob) {
        let bytes = blob.bytes();
        if bytes >= PAGE_BYTES && self.allowed + bytes <= self.max_bytes {
            self.bytes += bytes;
            self.allowed += bytes;
            self.dead.push(blob);
        }
    }

    /// Makes up for this many new bytes, as far as dead blobs wait.
    pub fn sweep(&mut self, bytes: usize) {
        self.allowed = self.allowed.saturating_sub(bytes);
        while self.bytes > self.allowed
            && let Some(blob) = self.dead.pop()
        {
            self.bytes -= blob.bytes();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dead_blobs_wait_within_their_share_until_they_are_swept() {
        let blob = |length| Blob::Bytes(vec![0; length].into());
        let size = blob(PAGE_BYTES).bytes();
        let mut sweeper = Sweeper::new(3 * size * SHARE);
        sweeper.discard(blob(1));
        assert_eq!(sweeper.bytes, 0);
        (0..5).for_each(|_| sweeper.discard(blob(PAGE_BYTES)));
        assert_eq!(sweeper.bytes, 3 * size);
        sweeper.sweep(size + 1);
        assert_eq!(sweeper.bytes, size);
        sweeper.sweep(size - 1);
        assert_eq!(sweeper.bytes, size);
        sweeper.sweep(1);
        assert!(sweeper.dead.is_empty());
    }
}
