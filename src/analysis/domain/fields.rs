//! Reading the fields of objects.

use super::kinds::PAIR;
use super::store::{CAR, Store};
use super::{CellId, Lineage, ProducerId, Set};

impl Store {
    /// What a field of one producer may hold, and whether it may change.
    pub fn field(&mut self, id: ProducerId, index: u32) -> (Set, bool) {
        let object = self.values.as_object(id);
        let Some(cell) = object.and_then(|object| object.field(index)) else {
            return (Set::EMPTY, false);
        };
        let own = self.read(cell);
        if !(self.is_input_pair(id) || self.is_absorbable(id)) {
            return (own, self.cells.is_assigned(cell));
        }
        let mut written = self.read(CellId(self.overwritten.0 + index));
        if self.values.input_absorbs && self.is_input_pair(id) {
            let elsewhere = self.read(CellId(self.overwritten_elsewhere.0 + index));
            written = self.values.union(written, elsewhere);
        }
        (self.values.union(own, written), written != Set::EMPTY || self.cells.is_assigned(cell))
    }

    /// What a field of any member may hold, and whether it may change.
    pub fn fields(&mut self, set: Set, index: u32) -> (Set, bool) {
        if let Some(only) = self.values.only(set) {
            return self.field(only, index);
        }
        self.remembered(|it| &mut it.fields, (set, index), |it| it.fields_of_each(set, index))
    }

    fn fields_of_each(&mut self, set: Set, index: u32) -> (Set, bool) {
        let (mut sets, mut changes) = (Vec::with_capacity(self.values.len(set)), false);
        for &id in self.values.members(set).iter() {
            let (field, is_assigned) = self.field(id, index);
            sets.push(field);
            changes |= is_assigned;
        }
        (self.values.union_all(sets), changes)
    }

    /// The `car` or `cdr` of the members that are pairs.
    pub fn of_pairs(&mut self, set: Set, index: u32) -> Set {
        let pairs = self.values.select(set, PAIR);
        self.fields(pairs, index).0
    }

    /// The members whose field may hold one of the `wanted` values.
    pub fn holding(&mut self, set: Set, index: u32, wanted: Set) -> Set {
        let compute = |store: &mut Self| {
            let mut kept = store.values.members(set).to_vec();
            kept.retain(|&id| {
                let (field, _) = store.field(id, index);
                store.values.overlap(field, wanted)
            });
            store.values.set(kept)
        };
        self.remembered(|it| &mut it.holding, (set, index, wanted), compute)
    }

    /// The same for a test, which also notes the sites whose pairs it could have told apart by head.
    pub fn having(&mut self, set: Set, index: u32, wanted: Set) -> Set {
        let kept = self.holding(set, index, wanted);
        let note = |store: &mut Self| {
            for &id in store.values.members(kept).iter() {
                let (head, _) = store.field(id, CAR);
                let values = &store.values;
                let is_ruled_out = |&id: &_| values.is_keyword(id) && !values.covers(wanted, id);
                if store.lineage(id) == Some(Lineage::Made)
                    && values.len(head) <= values.limits.heads
                    && values.peek(head).iter().any(is_ruled_out)
                {
                    store
                        .tested_heads
                        .extend(values.as_object(id).and_then(|it| Some(it.site?.at)));
                }
            }
        };
        if index == CAR {
            self.remembered(|it| &mut it.tests, (kept, wanted), note);
        }
        kept
    }
}
