//! The nonterminals: sets that only grow. They keep a log, and know nothing of who reads it.

use super::{ActivationId, CellId, Set, Values};

#[derive(Clone, Default)]
pub struct Cells {
    cells: Vec<Cell>,
    /// By cell. They stand apart, so that the cells that a reading touches are close together.
    lists: Vec<Lists>,
    log: Vec<Event>,
    /// How often the log has been taken. A cell's reading is logged once in between.
    epoch: u32,
    /// The cell of the [remembered answer](super::memos) that is being computed.
    deriving: Option<CellId>,
}

/// What the transfer functions did to the state.
#[derive(Clone, Copy, Debug)]
pub enum Event {
    Read(CellId),
    Grew(CellId),
    Activated(ActivationId),
}

#[derive(Clone, Default)]
struct Cell {
    value: Set,
    read_in: Option<u32>,
    has_pending: bool,
    is_assigned: bool,
    /// Whether it is that of a remembered answer which no longer holds.
    is_stale: bool,
}

#[derive(Clone, Default)]
struct Lists {
    /// Joined in at the next read, so that n joins in a row make one set and not n.
    pending: Vec<Set>,
    /// The remembered answers that have read the cell since it last grew.
    derived: Vec<CellId>,
}

impl Cells {
    /// Makes `count` consecutive cells, and gives the first.
    pub fn add(&mut self, count: u32) -> CellId {
        let first = self.cells.len();
        self.cells.resize_with(first + count as usize, Cell::default);
        self.lists.resize_with(self.cells.len(), Lists::default);
        first.into()
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn read(&mut self, values: &mut Values, id: CellId) -> Set {
        self.settle(values, id);
        let cell = &mut self.cells[id.index()];
        if let Some(answer) = self.deriving {
            let derived = &mut self.lists[id.index()].derived;
            if derived.last() != Some(&answer) {
                derived.push(answer);
            }
        } else if cell.read_in.replace(self.epoch) != Some(self.epoch) {
            self.log.push(Event::Read(id));
        }
        cell.value
    }

    /// The cell as it was last settled, and the number of joins since. This is not logged.
    pub fn peek(&self, id: CellId) -> (Set, usize) {
        let cell = &self.cells[id.index()];
        (cell.value, if cell.has_pending { self.lists[id.index()].pending.len() } else { 0 })
    }

    /// Joins in what is pending.
    pub fn settle(&mut self, values: &mut Values, id: CellId) {
        let cell = &mut self.cells[id.index()];
        if std::mem::take(&mut cell.has_pending) {
            let pending = &mut self.lists[id.index()].pending;
            cell.value = match pending[..] {
                [only] => values.union(cell.value, only),
                _ => values.union_all([pending, &[cell.value][..]].concat()),
            };
            pending.clear();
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
            cell.has_pending = true;
            self.lists[id.index()].pending.push(set);
        }
        self.grow(id);
    }

    fn grow(&mut self, id: CellId) {
        self.log.push(Event::Grew(id));
        for answer in std::mem::take(&mut self.lists[id.index()].derived) {
            if !std::mem::replace(&mut self.cells[answer.index()].is_stale, true) {
                self.grow(answer);
            }
        }
    }

    /// Puts the readings that follow down to this answer, and gives the one that had them before.
    pub fn derive(&mut self, answer: Option<CellId>) -> Option<CellId> {
        answer.into_iter().for_each(|id| self.cells[id.index()].is_stale = false);
        std::mem::replace(&mut self.deriving, answer)
    }

    pub fn is_stale(&self, answer: CellId) -> bool {
        self.cells[answer.index()].is_stale
    }

    /// Joins by mutation: two reads of the same object's field may now differ.
    pub fn assign(&mut self, values: &mut Values, id: CellId, set: Set) {
        self.join(values, id, set);
        if !std::mem::replace(&mut self.cells[id.index()].is_assigned, true) {
            self.grow(id);
        }
    }

    /// Holds for as long as the last `read` of the cell does.
    pub fn is_assigned(&self, id: CellId) -> bool {
        self.cells[id.index()].is_assigned
    }

    pub fn note(&mut self, event: Event) {
        self.log.push(event);
    }

    /// Frees what only the remembered answers need.
    pub fn forget_answers(&mut self) {
        self.lists.iter_mut().for_each(|lists| lists.derived = Vec::new());
    }

    /// The events since this was last called, in order.
    pub fn take_log(&mut self) -> impl Iterator<Item = Event> {
        self.epoch += 1;
        self.log.drain(..)
    }

    /// Plants a fault for the verifier to find.
    #[cfg(test)]
    pub fn overwrite(&mut self, id: CellId, set: Set) {
        self.cells[id.index()].value = set;
    }
}
