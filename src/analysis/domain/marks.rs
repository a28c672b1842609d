//! A set of ids that is emptied in constant time, for the walks that are too frequent to hash.

#[derive(Clone, Default)]
pub struct Marks {
    /// By id: the latest walk that met it.
    walks: Vec<u32>,
    walk: u32,
}

impl Marks {
    /// Starts a walk.
    pub fn clear(&mut self) {
        self.walk = self.walk.checked_add(1).unwrap_or_else(|| {
            self.walks.fill(0);
            1
        });
    }

    /// Whether this walk had not met the id yet.
    pub fn insert(&mut self, index: usize) -> bool {
        if index >= self.walks.len() {
            self.walks.resize(index + 1, 0);
        }
        std::mem::replace(&mut self.walks[index], self.walk) != self.walk
    }
}
