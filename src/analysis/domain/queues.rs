//! Many small queues in one vector.
//!
//! Each cell has several queues, and most are empty. As vectors of their own they would be half of
//! an analysis's memory; here an empty one takes four bytes.

/// A handle on one queue: the index of its last link, whose `next` is its first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Queue(u32);

impl Queue {
    pub const EMPTY: Self = Self(u32::MAX);
}

impl Default for Queue {
    fn default() -> Self {
        Self::EMPTY
    }
}

#[derive(Clone)]
pub struct Queues<T> {
    links: Vec<Link<T>>,
    /// The links that no queue uses.
    free: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Link<T> {
    item: T,
    next: u32,
}

impl<T> Default for Queues<T> {
    fn default() -> Self {
        Self { links: Vec::new(), free: Vec::new() }
    }
}

impl<T: Copy> Queues<T> {
    pub fn last(&self, queue: Queue) -> Option<T> {
        Some(self.links.get(queue.0 as usize)?.item)
    }

    pub fn push(&mut self, queue: &mut Queue, item: T) {
        let index = self.free.pop().unwrap_or(self.links.len() as u32);
        let next = match self.links.get_mut(queue.0 as usize) {
            Some(last) => std::mem::replace(&mut last.next, index),
            None => index,
        };
        match self.links.get_mut(index as usize) {
            Some(link) => *link = Link { item, next },
            None => self.links.push(Link { item, next }),
        }
        *queue = Queue(index);
    }

    /// Takes out the item that has been there longest.
    pub fn pop(&mut self, queue: &mut Queue) -> Option<T> {
        let first = self.links.get(queue.0 as usize)?.next;
        let Link { item, next } = self.links[first as usize];
        if first == queue.0 {
            *queue = Queue::EMPTY;
        } else {
            self.links[queue.0 as usize].next = next;
        }
        self.free.push(first);
        Some(item)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    #[test]
    fn queues_that_share_links_act_as_separate_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut queues = Queues::default();
        let mut all = vec![(Queue::EMPTY, VecDeque::new()); 4];
        for item in 0..2_000 {
            let (queue, model) = &mut all[random.usize(..4)];
            if random.bool() {
                queues.push(queue, item);
                model.push_back(item);
            } else {
                assert_eq!(queues.pop(queue), model.pop_front());
            }
            assert_eq!(queues.last(*queue), model.back().copied());
        }
    }
}
