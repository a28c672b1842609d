//! The nonterminals, and the worklist of activations that read one which has since grown.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::analysis::domain::{CellId, Set, Values};
use crate::support::id;

id!(
    /// A procedure in a context.
    ActivationId
);

/// A cell with no more members than this is always read as it stands.
const NEVER_LAGS: usize = 32;

#[derive(Default)]
pub struct Cells {
    cells: Vec<Cell>,
    /// The activation that is being evaluated.
    pub reader: Option<ActivationId>,
    queue: VecDeque<ActivationId>,
    is_stale: Vec<bool>,
}

struct Cell {
    value: Set,
    /// Joined in at the next read, so that n joins in a row make one set and not n.
    pending: Vec<Set>,
    readers: SmallVec<[ActivationId; 4]>,
    is_assigned: bool,
}

impl Cells {
    /// Makes `count` consecutive cells, and gives the first.
    pub fn add(&mut self, count: u32) -> CellId {
        let first = self.cells.len();
        self.cells.resize_with(first + count as usize, || Cell {
            value: Set::EMPTY,
            pending: Vec::new(),
            readers: SmallVec::new(),
            is_assigned: false,
        });
        first.into()
    }

    /// The cell as it stands. The reader is evaluated again if that changes.
    pub fn read(&mut self, values: &mut Values, id: CellId) -> Set {
        self.settle(values, id);
        let cell = &mut self.cells[id.index()];
        if cell.readers.last().copied() != self.reader {
            cell.readers.extend(self.reader);
        }
        cell.value
    }

    /// Reads a cell that is being filled. A large one shows its growth only as it doubles, so n
    /// clauses that each read and add to it do not make n sets. A reader that is behind runs again.
    pub fn read_lagging(&mut self, values: &mut Values, id: CellId) -> Set {
        let Cell { value, ref pending, .. } = self.cells[id.index()];
        let lags = !pending.is_empty() && pending.len() + NEVER_LAGS < values.len(value);
        match self.reader {
            Some(reader) if lags => {
                self.schedule(reader);
                value
            }
            _ => self.read(values, id),
        }
    }

    /// Joins in what is pending.
    pub fn settle(&mut self, values: &mut Values, id: CellId) {
        let cell = &mut self.cells[id.index()];
        if !cell.pending.is_empty() {
            cell.pending.push(cell.value);
            cell.value = values.union_all(std::mem::take(&mut cell.pending));
        }
    }

    pub fn join(&mut self, values: &mut Values, id: CellId, set: Set) {
        let cell = &mut self.cells[id.index()];
        if values.includes(cell.value, set) {
            return;
        }
        if cell.value == Set::EMPTY {
            cell.value = set;
        } else {
            cell.pending.push(set);
        }
        self.wake(id);
    }

    /// Joins by mutation: two reads of the same object's field may now differ.
    pub fn assign(&mut self, values: &mut Values, id: CellId, set: Set) {
        self.join(values, id, set);
        if !std::mem::replace(&mut self.cells[id.index()].is_assigned, true) {
            self.wake(id);
        }
    }

    /// Holds for as long as the last `read` of the cell does.
    pub fn is_assigned(&self, id: CellId) -> bool {
        self.cells[id.index()].is_assigned
    }

    pub fn is_empty(&self, id: CellId) -> bool {
        self.cells[id.index()].value == Set::EMPTY
    }

    fn wake(&mut self, id: CellId) {
        for reader in std::mem::take(&mut self.cells[id.index()].readers) {
            self.schedule(reader);
        }
    }

    pub fn schedule(&mut self, activation: ActivationId) {
        if self.is_stale.len() <= activation.index() {
            self.is_stale.resize(activation.index() + 1, false);
        }
        if !std::mem::replace(&mut self.is_stale[activation.index()], true) {
            self.queue.push_back(activation);
        }
    }

    /// Takes the activation off the worklist, and says whether it was there.
    pub fn claim(&mut self, activation: ActivationId) -> bool {
        std::mem::take(&mut self.is_stale[activation.index()])
    }

    pub fn claim_next(&mut self) -> Option<ActivationId> {
        loop {
            let next = self.queue.pop_front()?;
            if self.claim(next) {
                return Some(next);
            }
        }
    }
}
