//! A bit for each cell.

/// Bits past the end read as clear.
#[derive(Default)]
pub struct Bitmap(Vec<u64>);

impl Bitmap {
    /// Makes room for this many bits.
    pub fn cover(&mut self, bits: usize) {
        self.0.resize(bits.div_ceil(64), 0);
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline]
    pub fn get(&self, bit: usize) -> bool {
        self.0[bit / 64] & 1 << (bit % 64) != 0
    }

    /// Says whether the bit was clear.
    #[inline]
    pub fn set(&mut self, bit: usize) -> bool {
        let word = &mut self.0[bit / 64];
        let before = *word;
        *word |= 1 << (bit % 64);
        *word != before
    }

    #[inline]
    pub fn next_clear(&self, from: usize) -> usize {
        self.next(from, usize::MAX, !0).unwrap_or(from.max(self.0.len() * 64))
    }

    /// The first set bit from `from` on, or `end` if that comes first.
    #[inline]
    pub fn next_set(&self, from: usize, end: usize) -> usize {
        self.next(from, end, 0).map_or(end, |bit| bit.min(end))
    }

    #[inline]
    fn next(&self, mut from: usize, end: usize, flip: u64) -> Option<usize> {
        while from < end {
            let rest = (self.0.get(from / 64)? ^ flip) >> (from % 64);
            if rest != 0 {
                return Some(from + rest.trailing_zeros() as usize);
            }
            from = (from | 63) + 1;
        }
        None
    }
}
