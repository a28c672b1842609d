//! The choices that lead along one path through a function.

/// Advancing it visits every path, depth first.
#[derive(Default)]
pub struct Trail {
    /// Each with the number of its options.
    choices: Vec<(usize, usize)>,
    taken: usize,
}

impl Trail {
    /// The choice that the last path made here, or else the first option.
    pub fn choose(&mut self, options: usize) -> usize {
        if self.is_new() {
            self.choices.push((0, options));
        }
        self.taken += 1;
        self.choices[self.taken - 1].0
    }

    /// How many choices this path has made so far.
    pub fn taken(&self) -> usize {
        self.taken
    }

    /// Whether this path has left all earlier ones.
    pub fn is_new(&self) -> bool {
        self.taken == self.choices.len()
    }

    /// Goes to the start of the next path, if there is one.
    pub fn advance(&mut self) -> bool {
        self.taken = 0;
        while let Some((choice, options)) = self.choices.pop() {
            if choice + 1 < options {
                self.choices.push((choice + 1, options));
                return true;
            }
        }
        false
    }
}
