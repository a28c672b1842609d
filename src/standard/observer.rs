//! The standard interpretation with hooks, on which [concolic](super::concolic) and
//! [traced](super::trace) runs are built. A plain run does not go through it.

use std::convert::Infallible;

use super::instance::{Standard, Stop};
use super::value::Value;
use crate::builtins::primitives::Primitive;
use crate::ir::GlobalId;
use crate::semantics::{Branch, Callee, ConstantId, Interpretation, Label, ProcedureId, Stack};

/// Watches a run. A hook stops the run by returning an error.
pub trait Observer<'a> {
    fn standard(&mut self) -> &mut Standard<'a>;

    /// Takes the place of the standard meaning, which it may call.
    fn primitive(
        &mut self,
        at: Label,
        primitive: Primitive,
        operands: &[Value],
    ) -> Result<Value, Stop>;

    fn before_cond(&mut self, _test: Value) -> Result<(), Stop> {
        Ok(())
    }

    /// The frame is the callee followed by its operands.
    fn before_call(&mut self, _: Label, _: &Stack<Value>, _frame: &[Value]) -> Result<(), Stop> {
        Ok(())
    }

    fn before_apply(&mut self, at: Label, stack: &Stack<Value>, list: Value) -> Result<(), Stop>;

    /// A global is about to be set, or a continuation to be captured or entered.
    fn before_effect(&mut self) {}
}

pub struct Observed<O>(pub O);

impl<'a, O: Observer<'a>> Interpretation for Observed<O> {
    type Value = Value;
    type Facts = Infallible;
    type Stop = Stop;

    const FORKS: bool = false;

    fn constant(&mut self, at: Label, constant: ConstantId) -> Value {
        self.0.standard().constant(at, constant)
    }

    fn global(&mut self, at: Label, global: GlobalId) -> Result<Value, Stop> {
        self.0.standard().global(at, global)
    }

    fn set_global(&mut self, at: Label, global: GlobalId, value: Value) {
        self.0.before_effect();
        self.0.standard().set_global(at, global, value);
    }

    fn closure(&mut self, at: Label, procedure: ProcedureId, captured: &[Value]) -> Value {
        self.0.standard().closure(at, procedure, captured)
    }

    fn captured(&mut self, closure: Value, index: u32) -> Value {
        self.0.standard().captured(closure, index)
    }

    fn primitive(
        &mut self,
        at: Label,
        primitive: Primitive,
        operands: &[Value],
    ) -> Result<Value, Stop> {
        self.0.primitive(at, primitive, operands)
    }

    fn cond(&mut self, test: Value, expected: bool) -> Result<Branch<Infallible>, Stop> {
        self.0.before_cond(test)?;
        self.0.standard().cond(test, expected)
    }

    fn call(
        &mut self,
        at: Label,
        stack: &mut Stack<Value>,
        callee: usize,
        count: u32,
        direct: bool,
    ) -> Result<Callee<Value>, Stop> {
        self.0.before_call(at, stack, &stack.values[callee..][..=count as usize])?;
        self.0.standard().call(at, stack, callee, count, direct)
    }

    fn apply(
        &mut self,
        at: Label,
        stack: &mut Stack<Value>,
        callee: usize,
    ) -> Result<Callee<Value>, Stop> {
        self.0.before_apply(at, stack, stack.values[callee + 1])?;
        self.0.standard().apply(at, stack, callee)
    }

    fn continuation(&mut self, stack: &Stack<Value>, base: usize) -> Value {
        self.0.before_effect();
        self.0.standard().continuation(stack, base)
    }

    fn throw(
        &mut self,
        stack: &mut Stack<Value>,
        target: Value,
        value: Value,
    ) -> Result<usize, Stop> {
        self.0.before_effect();
        self.0.standard().throw(stack, target, value)
    }

    fn finish(&mut self, value: Value) -> Stop {
        self.0.standard().finish(value)
    }

    fn suspend(&mut self) -> Infallible {
        self.0.standard().suspend()
    }

    fn join(&mut self, paths: Vec<(Infallible, Option<Value>)>) -> Option<Value> {
        self.0.standard().join(paths)
    }
}
