//! Continuations, as copies of the stack that share what they have in common.
//!
//! Taking one, or going back to one, costs only what has changed since the last was taken or
//! entered. So an early exit or a `guard` costs the same at any depth of recursion.

use super::heap::{Heap, Segment, View};
use super::value::Value;
use crate::semantics::{Frame, ProcedureId, Stack};

/// The latest continuation, and how much of the stack still agrees with it.
pub struct Sharing {
    pub latest: Value,
    /// The top-level form at the bottom of the running stack, or `None` for a call of the entry.
    pub form: Option<ProcedureId>,
    /// The base of a frame; the values and the frames below it are those of `latest`.
    agreed: usize,
}

impl Default for Sharing {
    fn default() -> Self {
        Self { latest: Value::FALSE, form: None, agreed: 0 }
    }
}

impl Sharing {
    /// Takes note of a stack's low water, and lets go of what has been returned from.
    pub fn lower(&mut self, heap: &Heap, low_water: usize) {
        self.agreed = self.agreed.min(low_water);
        self.latest = holder(heap, self.latest, self.agreed);
    }

    pub fn capture(&mut self, heap: &mut Heap, stack: &Stack<Value>, base: usize) -> Value {
        self.lower(heap, stack.low_water.min(base));
        let (first_value, first_frame) = (self.agreed, frames_below(&stack.frames, self.agreed));
        self.latest = heap.continuation(Segment {
            below: self.latest,
            first_value,
            first_frame,
            values: stack.values[first_value..base].into(),
            frames: stack.frames[first_frame..].into(),
            form: self.form,
        });
        self.agreed = base;
        self.latest
    }

    /// Gives the base at which the continuation was taken, or `None` if it is not one. The
    /// stack's low water falls to the lowest value that changed.
    pub fn restore(
        &mut self,
        heap: &Heap,
        stack: &mut Stack<Value>,
        continuation: Value,
    ) -> Option<usize> {
        let top = segment(heap, continuation)?;
        let base = top.first_value + top.values.len();
        self.lower(heap, stack.low_water);
        // The stack never shrinks, so the continuation's frames still have room.
        let mut depth = top.first_frame + top.frames.len();
        stack.frames.resize(depth, Frame { resume: 0.into(), base: 0 });
        let (mut next, mut end) = (continuation, base);
        while let Some(part) = segment(heap, next) {
            self.agreed = self.agreed.min(end);
            self.latest = holder(heap, self.latest, self.agreed);
            let is_shared = self.latest == next;
            let start = if is_shared { self.agreed } else { part.first_value };
            let first_frame = part.first_frame + frames_below(&part.frames, start);
            stack.values[start..end]
                .copy_from_slice(&part.values[start - part.first_value..end - part.first_value]);
            stack.frames[first_frame..depth].copy_from_slice(
                &part.frames[first_frame - part.first_frame..depth - part.first_frame],
            );
            (next, end, depth) = (part.below, start, first_frame);
            if is_shared {
                break;
            }
        }
        stack.low_water = stack.low_water.min(end);
        (self.latest, self.form, self.agreed) = (continuation, top.form, base);
        Some(base)
    }
}

fn segment(heap: &Heap, continuation: Value) -> Option<&Segment> {
    match heap.view(continuation) {
        View::Continuation(segment) => Some(segment),
        _ => None,
    }
}

/// The part of a continuation that holds the value just below `base`.
fn holder(heap: &Heap, mut continuation: Value, base: usize) -> Value {
    while let Some(part) = segment(heap, continuation).filter(|part| part.first_value >= base) {
        continuation = part.below;
    }
    continuation
}

fn frames_below(frames: &[Frame], base: usize) -> usize {
    frames.partition_point(|frame| (frame.base as usize) < base)
}
