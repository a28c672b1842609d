//! The spine of a list: the pairs that following `cdr` reaches.

use rustc_hash::FxHashSet;

use super::kinds::PAIR;
use super::store::{CDR, Store};
use super::{ProducerId, Set};

pub struct Spine {
    pub pairs: Vec<ProducerId>,
    /// Everything else that it reaches.
    pub ends: Set,
    pub is_assigned: bool,
}

impl Store {
    pub fn spine(&mut self, list: Set) -> Spine {
        let spine = self.spine_up_to(list, usize::MAX);
        if spine.pairs.len() > self.values.limits.crowd {
            let pairs = self.values.set(spine.pairs.clone());
            self.values.note_crowd(pairs);
        }
        spine
    }

    /// Whether the spine has at most this many pairs.
    pub fn is_short(&mut self, list: Set, most: usize) -> bool {
        self.spine_up_to(list, most).pairs.len() <= most
    }

    /// Stops once it has more than `most` pairs.
    fn spine_up_to(&mut self, list: Set, most: usize) -> Spine {
        let (mut pairs, mut ends, mut is_assigned) = (Vec::new(), Vec::new(), false);
        let (mut seen_sets, mut seen_pairs) = (FxHashSet::default(), FxHashSet::default());
        let mut pending = vec![list];
        while let Some(set) = pending.pop() {
            if !seen_sets.insert(set) {
                continue;
            }
            ends.push(self.values.select(set, !PAIR));
            for &id in self.values.members(set).iter() {
                if pairs.len() <= most && self.values.kind(id) == PAIR && seen_pairs.insert(id) {
                    let (rest, changes) = self.field(id, CDR);
                    pairs.push(id);
                    pending.push(rest);
                    is_assigned |= changes;
                }
            }
        }
        Spine { pairs, ends: self.values.union_all(ends), is_assigned }
    }
}
