//! Answers to questions that visit every member of a set, kept until a cell that they read grows.
//!
//! Many activations ask the same of one large set, such as what the `car` of any pair of an
//! environment may be. Each then reads the answer's one cell in place of one for each member.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::spines::Spine;
use super::store::Store;
use super::{CellId, Set};

/// Each answer comes with a cell that is empty, and that grows when the answer goes stale.
type Table<K, V> = FxHashMap<K, (CellId, V)>;

#[derive(Clone, Default)]
pub struct Memos {
    pub fields: Table<(Set, u32), (Set, bool)>,
    pub holding: Table<(Set, u32, Set), Set>,
    pub tests: Table<(Set, Set), ()>,
    pub spines: Table<Set, Spine>,
}

impl Store {
    /// What `compute` gives, which must depend only on the key and on the cells that it reads.
    pub(super) fn remembered<K: Eq + Hash, V: Clone>(
        &mut self,
        table: fn(&mut Memos) -> &mut Table<K, V>,
        key: K,
        compute: impl FnOnce(&mut Self) -> V,
    ) -> V {
        let known = table(&mut self.memos).get(&key);
        let (cell, answer) = match known {
            Some((cell, answer)) if !self.cells.is_stale(*cell) => (*cell, answer.clone()),
            _ => {
                let cell = known.map_or_else(|| self.cells.add(1), |&(cell, _)| cell);
                let outer = self.cells.derive(Some(cell));
                let answer = compute(self);
                self.cells.derive(outer);
                table(&mut self.memos).insert(key, (cell, answer.clone()));
                (cell, answer)
            }
        };
        self.values.effort += 1;
        self.read(cell);
        answer
    }
}
