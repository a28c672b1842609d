//! The spine of a list: the pairs that following `cdr` reaches.

use std::sync::Arc;

use super::kinds::PAIR;
use super::store::{CDR, Store};
use super::{ProducerId, Set};

#[derive(Clone)]
pub struct Spine {
    /// In the order in which they are reached, and as a set.
    pub pairs: Arc<[ProducerId]>,
    pub set: Set,
    /// Everything else that it reaches.
    pub ends: Set,
    pub is_assigned: bool,
}

impl Store {
    pub fn spine(&mut self, list: Set) -> Spine {
        let compute = |store: &mut Self| {
            let (pairs, ends, is_assigned) = store.spine_up_to(list, usize::MAX);
            let (set, ends) = (store.values.set(pairs.clone()), store.values.union_all(ends));
            store.values.note_crowd(set);
            Spine { pairs: pairs.into(), set, ends, is_assigned }
        };
        self.remembered(|it| &mut it.spines, list, compute)
    }

    /// Whether the spine has at most this many pairs.
    pub fn is_short(&mut self, list: Set, most: usize) -> bool {
        self.spine_up_to(list, most).0.len() <= most
    }

    /// Stops once it has more than `most` pairs.
    fn spine_up_to(&mut self, list: Set, most: usize) -> (Vec<ProducerId>, Vec<Set>, bool) {
        let (mut pairs, mut ends, mut is_assigned) = (Vec::new(), Vec::new(), false);
        self.met_sets.clear();
        self.met_pairs.clear();
        let mut pending = vec![list];
        while let Some(set) = pending.pop() {
            if !self.met_sets.insert(set.index()) {
                continue;
            }
            let end = self.values.select(set, !PAIR);
            if end != Set::EMPTY && ends.last() != Some(&end) {
                ends.push(end);
            }
            for &id in self.values.members(set).iter() {
                if pairs.len() <= most
                    && self.values.kind(id) == PAIR
                    && self.met_pairs.insert(id.index())
                {
                    let (rest, changes) = self.field(id, CDR);
                    pairs.push(id);
                    pending.push(rest);
                    is_assigned |= changes;
                }
            }
        }
        (pairs, ends, is_assigned)
    }
}
