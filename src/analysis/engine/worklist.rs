//! The activations that are new, or that read a cell which has since grown.

use std::collections::VecDeque;

use smallvec::SmallVec;

use crate::analysis::domain::{ActivationId, Event, State};

#[derive(Default)]
pub struct Worklist {
    queue: VecDeque<ActivationId>,
    /// By activation.
    is_stale: Vec<bool>,
    /// By cell: who has read it since it last grew.
    readers: Vec<SmallVec<[ActivationId; 4]>>,
    /// A planted fault: the number of times that an activation is scheduled before one is forgotten.
    #[cfg(test)]
    pub forgets_after: Option<u32>,
}

impl Worklist {
    /// Takes in the state's log, whose readings were those of `reader`.
    pub fn follow(&mut self, state: &mut State, reader: Option<ActivationId>) {
        self.readers.resize_with(state.store.cells.len(), SmallVec::new);
        self.is_stale.resize(state.activations.len(), false);
        for event in state.store.cells.take_log() {
            match event {
                Event::Read(cell) => {
                    let readers = &mut self.readers[cell.index()];
                    if readers.last().copied() != reader {
                        readers.extend(reader);
                    }
                }
                Event::Grew(cell) => {
                    for reader in std::mem::take(&mut self.readers[cell.index()]) {
                        self.schedule(reader);
                    }
                }
                Event::Activated(activation) => self.schedule(activation),
            }
        }
    }

    pub fn schedule(&mut self, activation: ActivationId) {
        #[cfg(test)]
        if let Some(count) = self.forgets_after {
            self.forgets_after = count.checked_sub(1);
            if count == 0 {
                return;
            }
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
