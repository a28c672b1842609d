//! The standard meanings of the combinators: the left column of the paper's **Figure 3**.

use std::convert::Infallible;

use super::continuation::Sharing;
use super::fault::{Fault, Limit, Outcome, expected};
use super::heap::{Heap, Roots};
use super::primitives::{self, World};
use super::value::Value;
use super::{Console, Options};
use crate::builtins::primitives::Primitive;
use crate::ir::GlobalId;
use crate::semantics::{
    Branch, Callee, Code, ConstantId, Frame, Interpretation, Label, NEAR_SLOTS, Procedure,
    ProcedureId, Stack,
};

/// The most steps between two looks at the limits.
const TICK: u64 = 1 << 16;

/// How many slots the stack gains at once, at the most.
const STACK_GROWTH: usize = 1 << 12;

pub struct Standard<'a> {
    pub world: World<'a>,
    pub globals: Vec<Value>,
    pub constants: Vec<Value>,
    /// Where the last failure happened.
    pub failed_at: Label,
    /// That of the last run that did not fail.
    pub result: Value,
    pub sharing: Sharing,
    /// By procedure.
    entries: Vec<Entry>,
    /// How much of the stack the last collection has seen as it is now.
    unchanged: usize,
    /// The steps that may be taken before the next look at the limits.
    fuel: u64,
    /// The steps that will have been taken by then.
    granted: u64,
    /// The count of steps that may not be passed.
    deadline: u64,
}

/// What a call needs of a procedure, kept small for the cache's sake.
#[derive(Clone, Copy)]
struct Entry {
    label: Label,
    room: u32,
    /// The number of arguments; no call has that of a procedure with a rest parameter.
    count: u32,
}

/// The slots that a call must have: its frame, and enough for superinstructions.
fn room(procedure: &Procedure) -> u32 {
    procedure.frame_size.max(NEAR_SLOTS as u32)
}

/// Why a run failed, if it did. It is one word, so that results come back in registers.
pub type Stop = Option<Box<Fault>>;

impl<'a> Standard<'a> {
    pub fn new(code: &'a Code, options: Options, console: &'a mut dyn Console) -> Self {
        Self {
            world: World {
                heap: Heap::new(options),
                procedures: &[],
                console,
                max_procedures: options.max_procedures,
                dialect: code.dialect,
                record_types: &code.record_types,
            },
            globals: Vec::new(),
            constants: Vec::new(),
            failed_at: Label(0),
            result: Value::UNSPECIFIED,
            sharing: Sharing::default(),
            entries: Vec::new(),
            unchanged: 0,
            fuel: 0,
            granted: 0,
            deadline: u64::MAX,
        }
        .with_code(code)
    }

    /// Takes up code that extends what it has run so far.
    pub fn with_code(mut self, code: &'a Code) -> Self {
        let fresh = &code.procedures[self.entries.len()..];
        self.entries.extend(fresh.iter().map(|procedure| Entry {
            label: procedure.entry,
            room: room(procedure),
            count: if procedure.has_rest { u32::MAX } else { procedure.required },
        }));
        self.globals.resize(code.globals.len(), Value::ABSENT);
        (self.world.procedures, self.world.dialect) = (&code.procedures, code.dialect);
        self
    }

    /// Lets go of its code, and changes its console.
    pub fn with_console<'b>(self, console: &'b mut dyn Console) -> Standard<'b> {
        let World { heap, max_procedures, dialect, .. } = self.world;
        Standard {
            world: World {
                heap,
                procedures: &[],
                console,
                max_procedures,
                dialect,
                record_types: &[],
            },
            globals: self.globals,
            constants: self.constants,
            failed_at: self.failed_at,
            result: self.result,
            sharing: self.sharing,
            entries: self.entries,
            unchanged: self.unchanged,
            fuel: self.fuel,
            granted: self.granted,
            deadline: self.deadline,
        }
    }

    pub fn steps(&self) -> u64 {
        self.granted - self.fuel
    }

    /// Lets the program take this many more steps.
    pub fn allow(&mut self, steps: Option<u64>) {
        (self.granted, self.fuel) = (self.steps(), 0);
        self.deadline = self.granted.saturating_add(steps.unwrap_or(u64::MAX));
    }

    #[cold]
    fn fail(&mut self, at: Label, fault: impl Into<Box<Fault>>) -> Stop {
        self.failed_at = at;
        Some(fault.into())
    }

    /// Any call at all; [`Interpretation::call`] takes a short cut for the commonest.
    #[inline(never)]
    pub fn enter(&mut self, stack: &mut Stack<Value>, callee: usize, given: u32) -> Outcome<Label> {
        let operator = stack.values[callee];
        let id = self.world.as_procedure(operator).ok_or(operator).map_err(Fault::NotProcedure)?;
        let procedure = &self.world.procedures[id.index()];
        if given < procedure.required || (given > procedure.required && !procedure.has_rest) {
            return Err(Fault::ArgumentCount { procedure: id, given }.into());
        }
        self.step()?;
        let top = callee + 1 + given as usize;
        self.make_room(stack, callee + room(procedure) as usize)?;
        let stack_bytes = top * size_of::<Value>() + stack.frames.len() * size_of::<Frame>();
        self.take_low_water(stack, callee);
        if self.world.is_due() || self.world.is_over_limit(stack_bytes) {
            self.world.heap.collect(&Roots {
                stack: &stack.values[..top],
                unchanged: std::mem::replace(&mut self.unchanged, callee),
                others: &[&self.globals, &self.constants, &[self.sharing.latest]],
                stack_bytes,
            })?;
        }
        if procedure.has_rest {
            let rest = callee + 1 + procedure.required as usize;
            stack.values[rest] = self.world.list(&stack.values[rest..top], Value::NULL);
        }
        Ok(procedure.entry)
    }

    fn step(&mut self) -> Outcome<()> {
        if self.fuel == 0 {
            if self.granted == self.deadline {
                return Err(Limit::Steps.into());
            }
            if self.granted > 0 && self.granted.is_multiple_of(TICK) {
                self.world.console.tick(self.granted);
            }
            self.fuel = (TICK - self.granted % TICK).min(self.deadline - self.granted);
            self.granted += self.fuel;
        }
        self.fuel -= 1;
        Ok(())
    }

    /// The collector and the continuations each want to know what has changed since they looked.
    fn take_low_water(&mut self, stack: &mut Stack<Value>, base: usize) {
        let low_water = std::mem::replace(&mut stack.low_water, base).min(base);
        self.unchanged = self.unchanged.min(low_water);
        self.sharing.lower(&self.world, low_water);
    }

    fn make_room(&self, stack: &mut Stack<Value>, slots: usize) -> Outcome<()> {
        if slots > stack.values.len() {
            let length = slots + slots.min(STACK_GROWTH);
            let more = length - stack.values.len();
            // A frame keeps its base in 32 bits.
            if u32::try_from(length).is_err() || stack.values.try_reserve(more).is_err() {
                return Err(Limit::Heap.into());
            }
            stack.values.resize(length, Value::ABSENT);
        }
        Ok(())
    }

    /// Makes the next call take the long way, which brings the stack's low water up to date.
    fn interrupt(&mut self) {
        (self.granted, self.fuel) = (self.steps(), 0);
    }

    fn spread(&mut self, stack: &mut Stack<Value>, callee: usize) -> Outcome<Label> {
        let list = stack.values[callee + 1];
        let count = primitives::list_length(&self.world, list)
            .ok_or_else(|| expected("a list as its last argument", list))?;
        self.make_room(stack, callee + 1 + count)?;
        let slots = stack.values[callee + 1..].iter_mut();
        for (slot, item) in slots.zip(primitives::items(&self.world, list)) {
            *slot = item;
        }
        self.enter(stack, callee, count as u32)
    }
}

impl Interpretation for Standard<'_> {
    type Value = Value;
    type Facts = Infallible;
    type Stop = Stop;

    const FORKS: bool = false;
    const FUSES: bool = true;

    #[inline(always)]
    fn constant(&mut self, _: Label, constant: ConstantId) -> Value {
        self.constants[constant.index()]
    }

    #[inline(always)]
    fn global(&mut self, at: Label, global: GlobalId) -> Result<Value, Stop> {
        match self.globals[global.index()] {
            Value::ABSENT => Err(self.fail(at, Fault::Unbound(global))),
            value => Ok(value),
        }
    }

    #[inline(always)]
    fn set_global(&mut self, _: Label, global: GlobalId, value: Value) {
        self.globals[global.index()] = value;
    }

    #[inline(always)]
    fn closure(&mut self, _: Label, procedure: ProcedureId, captured: &[Value]) -> Value {
        self.world.closure(procedure, captured)
    }

    #[inline(always)]
    fn captured(&mut self, closure: Value, index: u32) -> Value {
        self.world.field(closure, index as usize)
    }

    #[inline(always)]
    fn primitive(
        &mut self,
        at: Label,
        primitive: Primitive,
        operands: &[Value],
    ) -> Result<Value, Stop> {
        primitives::apply(&mut self.world, primitive, operands)
            .map_err(|fault| self.fail(at, fault))
    }

    #[inline(always)]
    fn cond(&mut self, test: Value, expected: bool) -> Result<Branch<Infallible>, Stop> {
        Ok(if (test != Value::FALSE) == expected { Branch::Then } else { Branch::Else })
    }

    #[inline(always)]
    fn call(
        &mut self,
        at: Label,
        stack: &mut Stack<Value>,
        callee: usize,
        count: u32,
        _: bool,
    ) -> Result<Callee<Value>, Stop> {
        if let Some(procedure) = self.world.as_procedure(stack.values[callee]) {
            let entry = self.entries[procedure.index()];
            let has_room = callee + entry.room as usize <= stack.values.len();
            if entry.count == count && has_room && self.fuel > 0 && !self.world.is_due() {
                self.fuel -= 1;
                return Ok(Callee::Enter(entry.label));
            }
        }
        self.enter(stack, callee, count).map(Callee::Enter).map_err(|fault| self.fail(at, fault))
    }

    fn apply(
        &mut self,
        at: Label,
        stack: &mut Stack<Value>,
        callee: usize,
    ) -> Result<Callee<Value>, Stop> {
        self.spread(stack, callee).map(Callee::Enter).map_err(|fault| self.fail(at, fault))
    }

    fn continuation(&mut self, stack: &Stack<Value>, base: usize) -> Value {
        self.interrupt();
        self.sharing.capture(&mut self.world, stack, base)
    }

    fn throw(&mut self, stack: &mut Stack<Value>, target: Value, _: Value) -> Result<usize, Stop> {
        let base = (self.sharing.restore(&self.world, stack, target))
            .ok_or_else(|| Box::new(Fault::NotProcedure(target)))?;
        self.unchanged = self.unchanged.min(std::mem::replace(&mut stack.low_water, base));
        Ok(base)
    }

    fn finish(&mut self, value: Value) -> Stop {
        self.result = value;
        None
    }

    fn suspend(&mut self) -> Infallible {
        unreachable!("the core suspends only an interpretation that forks")
    }

    fn join(&mut self, _: Vec<(Infallible, Option<Value>)>) -> Option<Value> {
        None
    }
}
