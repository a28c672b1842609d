//! The nonterminals: sets that only grow. They keep a log, and know nothing of who reads it.

use smallvec::SmallVec;

use super::{ActivationId, CellId, Queue, Queues, Set, Values};

#[derive(Clone, Default)]
pub struct Cells {
    cells: Vec<Cell>,
    /// The sets that wait to be joined into a cell, each with its place in that queue, from 1.
    pending: Queues<(Set, u32)>,
    derived: Queues<CellId>,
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
    /// The cell, which held `seen`, was used only in this way.
    Used {
        cell: CellId,
        seen: Set,
        by: Use,
    },
    /// A snapshot was inspected after its cell had grown.
    Outdated,
    Grew(CellId),
    Activated(ActivationId),
}

/// A use of a cell that can be kept up to date without evaluating its user again.
#[derive(Clone, Copy, Debug)]
pub enum Use {
    /// All of it was joined into this cell: a *copy edge*, or subset constraint.
    Copy(CellId),
    /// All that mattered was whether it may be false, and whether it may be true.
    Truth,
}

/// A set, with the cell that it was taken from if that has not been logged yet. Whoever relies on
/// its members must [`Cells::inspect`] it. Most values are only handed on, which needs no more
/// than [`Cells::copy`].
#[derive(Clone, Copy)]
pub struct Snapshot {
    pub set: Set,
    pub source: Option<CellId>,
}

/// The operands of a call, or the fields of an object.
pub type Snapshots = SmallVec<[Snapshot; 8]>;

impl From<Set> for Snapshot {
    fn from(set: Set) -> Self {
        Self { set, source: None }
    }
}

impl Event {
    /// Whether it added to the state.
    pub fn is_growth(self) -> bool {
        matches!(self, Self::Grew(_) | Self::Activated(_))
    }
}

#[derive(Clone, Default)]
struct Cell {
    value: Set,
    /// One more than the last epoch in which its reading was logged.
    read_in: u32,
    /// Joined in at the next read, so that n joins in a row make one set and not n.
    pending: Queue,
    /// The remembered answers that have read the cell since it last grew.
    derived: Queue,
    is_assigned: bool,
    /// Whether it is that of a remembered answer which no longer holds.
    is_stale: bool,
}

impl Cells {
    /// Makes `count` consecutive cells, and gives the first.
    pub fn add(&mut self, count: u32) -> CellId {
        let first = self.cells.len();
        self.cells.resize_with(first + count as usize, Cell::default);
        first.into()
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn read(&mut self, values: &mut Values, id: CellId) -> Set {
        self.settle(values, id);
        self.note_read(id);
        self.cells[id.index()].value
    }

    fn note_read(&mut self, id: CellId) {
        let cell = &mut self.cells[id.index()];
        if cell.value == Set::UNTESTED {
            // It can grow no further.
        } else if let Some(answer) = self.deriving {
            if self.derived.last(cell.derived) != Some(answer) {
                self.derived.push(&mut cell.derived, answer);
            }
        } else if std::mem::replace(&mut cell.read_in, self.epoch + 1) <= self.epoch {
            self.log.push(Event::Read(id));
        }
    }

    pub fn snapshot(&mut self, values: &mut Values, id: CellId) -> Snapshot {
        self.settle(values, id);
        Snapshot { set: self.cells[id.index()].value, source: Some(id) }
    }

    /// Logs the reading that a snapshot has put off.
    pub fn inspect(&mut self, Snapshot { set, source }: Snapshot) -> Set {
        match source {
            Some(id) if self.has_outgrown(id, set) => self.log.push(Event::Outdated),
            Some(id) => self.note_read(id),
            None => {}
        }
        set
    }

    pub fn has_outgrown(&self, id: CellId, seen: Set) -> bool {
        let cell = &self.cells[id.index()];
        cell.pending != Queue::EMPTY || cell.value != seen
    }

    /// Joins a snapshot into a cell.
    pub fn copy(&mut self, values: &mut Values, from: Snapshot, to: CellId) {
        if from.source != Some(to) {
            self.join(values, to, from.set);
            self.note_use(from, Use::Copy(to));
        }
    }

    pub fn note_use(&mut self, Snapshot { set: seen, source }: Snapshot, by: Use) {
        self.log.extend(source.map(|cell| Event::Used { cell, seen, by }));
    }

    /// The cell as it was last settled, and the number of joins since. This is not logged.
    pub fn peek(&self, id: CellId) -> (Set, usize) {
        let cell = &self.cells[id.index()];
        (cell.value, self.pending.last(cell.pending).map_or(0, |(_, count)| count as usize))
    }

    /// Joins in what is pending.
    #[inline]
    pub fn settle(&mut self, values: &mut Values, id: CellId) {
        if self.cells[id.index()].pending != Queue::EMPTY {
            self.join_pending(values, id);
        }
    }

    fn join_pending(&mut self, values: &mut Values, id: CellId) {
        let Cell { value, pending, .. } = &mut self.cells[id.index()];
        let last = self.pending.last(*pending);
        let sets = std::iter::from_fn(|| Some(self.pending.pop(pending)?.0));
        *value = match last {
            Some((_, 1)) => sets.fold(*value, |value, set| values.union(value, set)),
            _ => values.union_all(sets.chain([*value]).collect()),
        };
    }

    pub fn join(&mut self, values: &mut Values, id: CellId, set: Set) {
        let cell = &mut self.cells[id.index()];
        if values.includes(cell.value, set) {
            return;
        }
        if cell.value == Set::EMPTY {
            cell.value = set;
        } else {
            let earlier = self.pending.last(cell.pending).map_or(0, |(_, count)| count);
            self.pending.push(&mut cell.pending, (set, earlier + 1));
        }
        self.grow(id);
    }

    fn grow(&mut self, id: CellId) {
        self.log.push(Event::Grew(id));
        while let Some(answer) = self.derived.pop(&mut self.cells[id.index()].derived) {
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
        self.cells.iter_mut().for_each(|cell| cell.derived = Queue::EMPTY);
        self.derived = Queues::default();
    }

    /// The events since this was last called, in order.
    pub fn take_log(&mut self) -> impl Iterator<Item = Event> {
        self.epoch += 1;
        self.log.drain(..)
    }

    /// The same, in exchange for an empty buffer.
    pub fn swap_log(&mut self, events: &mut Vec<Event>) {
        self.epoch += 1;
        std::mem::swap(&mut self.log, events);
    }

    /// Plants a fault for the verifier to find.
    #[cfg(test)]
    pub fn overwrite(&mut self, id: CellId, set: Set) {
        self.cells[id.index()].value = set;
    }
}
