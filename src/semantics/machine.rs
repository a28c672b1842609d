//! The core semantics, the paper's **Figure 2**: the only evaluator there is.
//!
//! The stack is explicit, which gives proper tail calls, recursion bounded only by memory,
//! continuations, and roots for a collector.

use std::collections::BTreeMap;
use std::convert::Infallible;

use super::{Branch, Callee, Capture, Code, Instruction, Interpretation, Label, Operand, Slot};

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

/// Follows one path until it stops.
fn follow<I: Interpretation>(
    code: &Code,
    interpretation: &mut I,
    stack: &mut Stack<I::Value>,
    postponed: &mut Postponed<I>,
    mut next: Label,
    mut base: usize,
) -> Result<Infallible, I::Stop> {
    let mut captured = Vec::new();
    let mut result = None;
    let mut frame = &mut stack.values[base..];
    loop {
        if I::FORKS {
            next = postponed.wait_for_others(interpretation, frame, next, result.take());
        }
        let at = next;
        next.0 += 1;

        macro_rules! slot {
            ($slot:expr) => {
                frame[$slot as usize]
            };
        }
        macro_rules! value {
            ($operand:expr) => {
                match $operand {
                    Operand::Local(slot) => slot!(slot),
                    Operand::Constant(constant) => interpretation.constant(at, constant),
                }
            };
        }
        macro_rules! give {
            ($value:expr) => {{
                let value = $value;
                let Some(caller) = stack.frames.pop() else {
                    return Err(interpretation.finish(value));
                };
                slot!(0) = value;
                (next, base) = (caller.resume, caller.base as usize);
                stack.low_water = stack.low_water.min(base);
                frame = &mut stack.values[base..];
            }};
        }
        // The callee takes over the running frame. An interpretation that forks never enters a
        // callee, and its other paths still need the frame.
        macro_rules! tail_call {
            ($callee:expr, $count:expr, |$start:ident| $call:expr) => {{
                let mut $start = base + $callee as usize;
                if !I::FORKS {
                    for slot in 0..$count as usize + 1 {
                        frame[slot] = frame[$callee as usize + slot];
                    }
                    $start = base;
                }
                let answer = $call?;
                frame = &mut stack.values[base..];
                match answer {
                    Callee::Enter(entry) => next = entry,
                    Callee::Result(value) => give!(value),
                }
            }};
        }

        match code.instructions[at.index()] {
            Instruction::Move { to, from } => slot!(to) = value!(from),
            Instruction::Captured { to, index } => {
                slot!(to) = interpretation.captured(slot!(0), index)
            }
            Instruction::Global { to, global } => slot!(to) = interpretation.global(at, global)?,
            Instruction::SetGlobal { global, from } => {
                let value = value!(from);
                interpretation.set_global(global, value);
            }
            Instruction::Closure { to, procedure } => {
                captured.clear();
                for &capture in &code.procedures[procedure.index()].captures {
                    captured.push(match capture {
                        Capture::Local(slot) => slot!(slot),
                        Capture::Captured(index) => interpretation.captured(slot!(0), index),
                    });
                }
                slot!(to) = interpretation.closure(at, procedure, &captured);
            }
            Instruction::Unary { primitive, to, operand } => {
                let operands = [value!(operand)];
                slot!(to) = interpretation.primitive(at, primitive, &operands)?;
            }
            Instruction::Binary { primitive, to, left, right } => {
                let operands = [value!(left), value!(right)];
                slot!(to) = interpretation.primitive(at, primitive, &operands)?;
            }
            Instruction::Primitive { primitive, to, count } => {
                let operands = &frame[to as usize..][..count as usize];
                slot!(to) = interpretation.primitive(at, primitive, operands)?;
            }
            Instruction::Cond { test, expected, otherwise } => {
                let test = value!(test);
                match interpretation.cond(test, expected)? {
                    Branch::Then => {}
                    Branch::Else => next = otherwise,
                    Branch::Both(facts) => postponed.add(otherwise, facts, None),
                }
            }
            Instruction::Jump { to, result: slot } => (next, result) = (to, slot),
            Instruction::Call { callee, count, direct } => {
                let callee = base + callee as usize;
                match interpretation.call(at, stack, callee, count, direct)? {
                    Callee::Enter(entry) => {
                        stack.frames.push(Frame { resume: next, base: base as u32 });
                        (next, base) = (entry, callee);
                    }
                    Callee::Result(value) => stack.values[callee] = value,
                }
                frame = &mut stack.values[base..];
            }
            Instruction::TailCall { callee, count, direct } => {
                tail_call!(callee, count, |start| interpretation
                    .call(at, stack, start, count, direct));
            }
            Instruction::Apply { callee } => {
                tail_call!(callee, 1, |start| interpretation.apply(at, stack, start));
            }
            Instruction::Return { from } => give!(value!(from)),
            Instruction::Continuation { to } => {
                let continuation = interpretation.continuation(stack, base);
                frame = &mut stack.values[base..];
                slot!(to) = continuation;
            }
            Instruction::Throw { continuation, value } => {
                let (continuation, value) = (value!(continuation), value!(value));
                base = interpretation.throw(stack, continuation, value)?;
                frame = &mut stack.values[base..];
                give!(value);
            }
        }
    }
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
