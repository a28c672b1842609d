//! What is left to do: the activations that are new or that read a cell which has since grown, and
//! the cells whose growth has not yet been passed along their copy edges.

use std::collections::VecDeque;

use crate::analysis::domain::{ActivationId, CellId, Event, Queue, Queues, Set, State, Use};

#[derive(Default)]
pub struct Worklist {
    activations: VecDeque<ActivationId>,
    cells: VecDeque<CellId>,
    /// By activation.
    progress: Vec<Progress>,
    /// By cell.
    dependents: Vec<Dependents>,
    readers: Queues<ActivationId>,
    users: Queues<User>,
    /// A buffer for the state's log.
    events: Vec<Event>,
    /// A planted fault: the number of times that an activation is scheduled before one is forgotten.
    #[cfg(test)]
    pub forgets_after: Option<u32>,
}

#[derive(Clone, Copy)]
pub enum Task {
    Evaluate(ActivationId),
    Propagate(CellId),
}

#[derive(Clone, Copy, Default)]
struct Progress {
    is_stale: bool,
    /// How often it has been evaluated.
    round: u32,
}

#[derive(Default)]
struct Dependents {
    /// Who has read the cell since it last grew.
    readers: Queue,
    users: Queue,
    /// Whether it waits to be propagated.
    is_queued: bool,
}

/// A [`Use`] of a cell. It lapses when its activation is evaluated again, which may do otherwise.
#[derive(Clone, Copy)]
pub struct User {
    pub activation: ActivationId,
    round: u32,
    pub seen: Set,
    pub by: Use,
}

impl Worklist {
    /// Takes in the state's log, whose readings were those of `reader`.
    pub fn follow(&mut self, state: &mut State, reader: Option<ActivationId>) {
        let (cells, mut events) = (&mut state.store.cells, std::mem::take(&mut self.events));
        self.dependents.resize_with(cells.len(), Dependents::default);
        self.progress.resize(state.activations.len(), Progress::default());
        cells.swap_log(&mut events);
        for event in events.drain(..) {
            match (event, reader) {
                (Event::Grew(cell), _) => {
                    let mut readers = std::mem::take(&mut self.dependents[cell.index()].readers);
                    while let Some(reader) = self.readers.pop(&mut readers) {
                        self.schedule(reader);
                    }
                    self.propagate_later(cell);
                }
                (Event::Activated(activation), _) | (Event::Outdated, Some(activation)) => {
                    self.schedule(activation)
                }
                (Event::Read(cell), Some(reader)) => {
                    let readers = &mut self.dependents[cell.index()].readers;
                    if self.readers.last(*readers) != Some(reader) {
                        self.readers.push(readers, reader);
                    }
                }
                (Event::Used { cell, seen, by }, Some(activation)) => {
                    let round = self.progress[activation.index()].round;
                    let users = &mut self.dependents[cell.index()].users;
                    self.users.push(users, User { activation, round, seen, by });
                    if cells.has_outgrown(cell, seen) {
                        self.propagate_later(cell);
                    }
                }
                (_, None) => {}
            }
        }
        self.events = events;
    }

    pub fn schedule(&mut self, activation: ActivationId) {
        #[cfg(test)]
        if let Some(count) = self.forgets_after {
            self.forgets_after = count.checked_sub(1);
            if count == 0 {
                return;
            }
        }
        if !std::mem::replace(&mut self.progress[activation.index()].is_stale, true) {
            self.activations.push_back(activation);
        }
    }

    fn propagate_later(&mut self, cell: CellId) {
        let Dependents { users, is_queued, .. } = &mut self.dependents[cell.index()];
        if *users != Queue::EMPTY && !std::mem::replace(is_queued, true) {
            self.cells.push_back(cell);
        }
    }

    /// Visits the uses of a cell that have not lapsed, and drops the others.
    pub fn each_user(&mut self, cell: CellId, mut visit: impl FnMut(&mut User)) {
        let kept = &mut self.dependents[cell.index()].users;
        let mut all = std::mem::take(kept);
        while let Some(mut user) = self.users.pop(&mut all) {
            if user.round == self.progress[user.activation.index()].round {
                visit(&mut user);
                self.users.push(kept, user);
            }
        }
    }

    /// Takes the activation off the worklist, and says whether it was there.
    pub fn claim(&mut self, activation: ActivationId) -> bool {
        let Progress { is_stale, round } = &mut self.progress[activation.index()];
        *round += u32::from(*is_stale);
        std::mem::take(is_stale)
    }

    /// Copying is cheap and spares evaluations, so it goes first.
    pub fn claim_next(&mut self) -> Option<Task> {
        if let Some(cell) = self.cells.pop_front() {
            self.dependents[cell.index()].is_queued = false;
            return Some(Task::Propagate(cell));
        }
        loop {
            let next = self.activations.pop_front()?;
            if self.claim(next) {
                return Some(Task::Evaluate(next));
            }
        }
    }
}
