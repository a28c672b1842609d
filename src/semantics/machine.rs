//! The core semantics, the paper's **Figure 2**: the only evaluator there is.
//!
//! The stack is explicit, which gives proper tail calls, recursion bounded only by memory,
//! continuations, and roots for a collector.
//!
//! | Figure 2's case | Here, in [`Body::step`] | Combinator |
//! |---|---|---|
//! | A constant, a variable | [`value`]; `Captured` and `Global` | `constant`, `captured`, `global` |
//! | `let` | `Move`, or any result left in a slot | |
//! | `if` | `Cond`, and the `Jump` that leaves a branch | `cond`, `join` |
//! | A primitive application | `Unary`, `Binary`, `Primitive` | `primitive` |
//! | A procedure call | `Call`, `TailCall`, `Apply`, `Return`, which [`follow`] carries out | `call`, `apply` |
//! | A definition | `Closure`, `SetGlobal` | `closure`, `set_global` |
//!
//! `Continuation` and `Throw` are not in the paper.

use std::collections::BTreeMap;
use std::convert::Infallible;

use super::{
    Branch, Callee, Capture, Code, Instruction, Interpretation, Label, Operand, Slot, fused,
};

/// The frames of the calls in progress.
#[derive(Clone, Debug)]
pub struct Stack<Value> {
    pub values: Vec<Value>,
    pub frames: Vec<Frame>,
    /// The lowest base that has been returned to since the interpretation last set this. The
    /// values below it are unchanged, so a collector need not scan them again.
    pub low_water: usize,
}

/// A caller that is waiting for a result.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    /// The instruction after the call.
    pub resume: Label,
    pub base: u32,
}

impl<Value> Stack<Value> {
    pub fn new(values: Vec<Value>) -> Self {
        Self { values, frames: Vec::new(), low_water: 0 }
    }
}

/// Runs the procedure whose frame is ready at `base` from `entry`, along every path that the
/// interpretation allows, and says why the last one stopped.
pub fn run<I: Interpretation>(
    code: &Code,
    interpretation: &mut I,
    stack: &mut Stack<I::Value>,
    entry: Label,
    base: usize,
) -> I::Stop {
    let mut postponed = Postponed::<I>(BTreeMap::new());
    let mut start = entry;
    loop {
        let Err(stop) = follow(code, interpretation, stack, &mut postponed, start, base);
        match postponed.resume(interpretation, stack.values.get_mut(base..).unwrap_or_default()) {
            Some(label) => start = label,
            None => return stop,
        }
    }
}

/// What a procedure does that needs more of the stack than its own frame.
pub(super) enum Transfer<Value> {
    Call { at: Label, callee: Slot, count: u32, direct: bool },
    TailCall { at: Label, callee: Slot, count: u32, direct: bool },
    Apply { at: Label, callee: Slot },
    Return(Value),
    Continuation { to: Slot },
    Throw { continuation: Value, value: Value },
}

/// Follows one path, into calls and out of them, until it stops.
fn follow<I: Interpretation>(
    code: &Code,
    interpretation: &mut I,
    stack: &mut Stack<I::Value>,
    postponed: &mut Postponed<I>,
    mut next: Label,
    mut base: usize,
) -> Result<Infallible, I::Stop> {
    let captured = &mut Vec::new();
    loop {
        let frame = &mut stack.values[base..];
        let mut body = Body { code, interpretation, postponed, captured, next, result: None };
        let transfer = body.evaluate(frame)?;
        next = body.next;
        let outcome = match transfer {
            Transfer::Call { at, callee, count, direct } => {
                let callee = base + callee as usize;
                match interpretation.call(at, stack, callee, count, direct)? {
                    Callee::Enter(entry) => {
                        stack.frames.push(Frame { resume: next, base: base as u32 });
                        (next, base) = (entry, callee);
                    }
                    Callee::Result(value) => stack.values[callee] = value,
                }
                continue;
            }
            Transfer::TailCall { at, callee, count, direct } => {
                let callee = base + take_over::<I>(frame, callee, count);
                interpretation.call(at, stack, callee, count, direct)?
            }
            Transfer::Apply { at, callee } => {
                let callee = base + take_over::<I>(frame, callee, 1);
                interpretation.apply(at, stack, callee)?
            }
            Transfer::Return(value) => Callee::Result(value),
            Transfer::Continuation { to } => {
                stack.values[base + to as usize] = interpretation.continuation(stack, base);
                continue;
            }
            Transfer::Throw { continuation, value } => {
                base = interpretation.throw(stack, continuation, value)?;
                Callee::Result(value)
            }
        };
        // The running procedure is over: its tail call takes its place, or its caller goes on.
        match outcome {
            Callee::Enter(entry) => next = entry,
            Callee::Result(value) => {
                let Some(caller) = stack.frames.pop() else {
                    return Err(interpretation.finish(value));
                };
                stack.values[base] = value;
                (next, base) = (caller.resume, caller.base as usize);
                stack.low_water = stack.low_water.min(base);
            }
        }
    }
}

/// A position in a procedure's body, with all that is needed to go on from it but its frame.
pub(super) struct Body<'a, I: Interpretation> {
    code: &'a Code,
    interpretation: &'a mut I,
    postponed: &'a mut Postponed<I>,
    /// Room in which to gather what a closure captures.
    captured: &'a mut Vec<I::Value>,
    pub next: Label,
    /// Where the branch that has just been left has its value.
    result: Option<Slot>,
}

impl<I: Interpretation> Body<'_, I> {
    /// Evaluates it up to its next transfer of control.
    #[inline(always)]
    fn evaluate(&mut self, frame: &mut [I::Value]) -> Result<Transfer<I::Value>, I::Stop> {
        let (instructions, superinstructions) = (&self.code.instructions, &self.code.fused);
        loop {
            if I::FORKS {
                let (next, result) = (self.next, self.result.take());
                self.next =
                    self.postponed.wait_for_others(self.interpretation, frame, next, result);
            }
            if I::FUSES
                && let Some(near) = frame.first_chunk_mut()
                && let Some(transfer) = fused::run(superinstructions, self, near)?
            {
                return Ok(transfer);
            }
            if let Some(transfer) = self.step(instructions[self.next.index()], frame)? {
                return Ok(transfer);
            }
        }
    }

    /// Carries out the next instruction. Unoptimized, a copy of this in each superinstruction
    /// would only make the build slow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(
        &mut self,
        instruction: Instruction,
        frame: &mut [I::Value],
    ) -> Result<Option<Transfer<I::Value>>, I::Stop> {
        let (interpretation, at) = (&mut *self.interpretation, self.next);
        self.next.0 += 1;
        match instruction {
            Instruction::Move { to, from } => {
                frame[to as usize] = value(interpretation, frame, at, from)
            }
            Instruction::Captured { to, index } => {
                frame[to as usize] = interpretation.captured(frame[0], index)
            }
            Instruction::Global { to, global } => {
                frame[to as usize] = interpretation.global(at, global)?
            }

            Instruction::Cond { test, expected, otherwise } => {
                let test = value(interpretation, frame, at, test);
                match interpretation.cond(test, expected)? {
                    Branch::Then => {}
                    Branch::Else => {
                        // It is not rare. But the hint keeps this a jump, which the processor
                        // predicts; after a conditional move it would wait for the test.
                        std::hint::cold_path();
                        self.next = otherwise;
                    }
                    Branch::Both(facts) => self.postponed.add(otherwise, facts, None),
                }
            }
            Instruction::Jump { to, result } => (self.next, self.result) = (to, result),

            Instruction::Unary { primitive, to, operand } => {
                let operands = [value(interpretation, frame, at, operand)];
                frame[to as usize] = interpretation.primitive(at, primitive, &operands)?;
            }
            Instruction::Binary { primitive, to, left, right } => {
                let left = value(interpretation, frame, at, left);
                let operands = [left, value(interpretation, frame, at, right)];
                frame[to as usize] = interpretation.primitive(at, primitive, &operands)?;
            }
            Instruction::Primitive { primitive, to, count } => {
                let operands = &frame[to as usize..][..count as usize];
                frame[to as usize] = interpretation.primitive(at, primitive, operands)?;
            }

            Instruction::Call { callee, count, direct } => {
                return Ok(Some(Transfer::Call { at, callee, count, direct }));
            }
            Instruction::TailCall { callee, count, direct } => {
                return Ok(Some(Transfer::TailCall { at, callee, count, direct }));
            }
            Instruction::Apply { callee } => return Ok(Some(Transfer::Apply { at, callee })),
            Instruction::Return { from } => {
                return Ok(Some(Transfer::Return(value(interpretation, frame, at, from))));
            }

            Instruction::Closure { to, procedure } => {
                self.captured.clear();
                for &capture in &self.code.procedures[procedure.index()].captures {
                    self.captured.push(match capture {
                        Capture::Local(slot) => frame[slot as usize],
                        Capture::Captured(index) => interpretation.captured(frame[0], index),
                    });
                }
                frame[to as usize] = interpretation.closure(at, procedure, self.captured);
            }
            Instruction::SetGlobal { global, from } => {
                let value = value(interpretation, frame, at, from);
                interpretation.set_global(at, global, value);
            }

            Instruction::Continuation { to } => return Ok(Some(Transfer::Continuation { to })),
            Instruction::Throw { continuation, value: thrown } => {
                let continuation = value(interpretation, frame, at, continuation);
                let value = value(interpretation, frame, at, thrown);
                return Ok(Some(Transfer::Throw { continuation, value }));
            }
        }
        Ok(None)
    }
}

/// The value of a variable or a constant.
#[inline(always)]
fn value<I: Interpretation>(
    interpretation: &mut I,
    frame: &[I::Value],
    at: Label,
    operand: Operand,
) -> I::Value {
    match operand {
        Operand::Local(slot) => frame[slot as usize],
        Operand::Constant(constant) => interpretation.constant(at, constant),
    }
}

/// Moves a tail call's callee and operands to the start of the frame, and gives the callee's slot.
/// An interpretation that forks never enters a callee, and its other paths still need the frame.
#[inline(always)]
fn take_over<I: Interpretation>(frame: &mut [I::Value], callee: Slot, count: u32) -> usize {
    if I::FORKS {
        return callee as usize;
    }
    for slot in 0..count as usize + 1 {
        frame[slot] = frame[callee as usize + slot];
    }
    0
}

/// The branches of the running procedure that wait their turn, by where they go on. The earliest
/// runs first, so paths that meet are joined, and no instruction is visited twice.
struct Postponed<I: Interpretation>(BTreeMap<Label, Meeting<I>>);

struct Meeting<I: Interpretation> {
    result: Option<Slot>,
    paths: Vec<(I::Facts, Option<I::Value>)>,
}

impl<I: Interpretation> Postponed<I> {
    fn add(&mut self, label: Label, facts: I::Facts, result: Option<(Slot, I::Value)>) {
        let meeting =
            self.0.entry(label).or_insert_with(|| Meeting { result: None, paths: Vec::new() });
        meeting.result = meeting.result.or(result.map(|(slot, _)| slot));
        meeting.paths.push((facts, result.map(|(_, value)| value)));
    }

    /// Where to go on, given that the running path has come to `next`.
    fn wait_for_others(
        &mut self,
        interpretation: &mut I,
        frame: &mut [I::Value],
        next: Label,
        result: Option<Slot>,
    ) -> Label {
        if self.0.first_key_value().is_none_or(|(&first, _)| first > next) {
            return next;
        }
        // A path that falls into a meeting has its value where the others have theirs.
        let result = result.or_else(|| self.0.get(&next)?.result);
        self.add(next, interpretation.suspend(), result.map(|slot| (slot, frame[slot as usize])));
        self.resume(interpretation, frame).unwrap_or(next)
    }

    fn resume(&mut self, interpretation: &mut I, frame: &mut [I::Value]) -> Option<Label> {
        let (label, meeting) = self.0.pop_first()?;
        if let (Some(value), Some(slot)) = (interpretation.join(meeting.paths), meeting.result) {
            frame[slot as usize] = value;
        }
        Some(label)
    }
}
