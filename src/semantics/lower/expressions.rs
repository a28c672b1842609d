//! Writes the instructions of one expression.
//!
//! `top` is always the first free slot. Tests become jumps, so `and`, `or` and `not` reach the
//! interpretations as plain uses of `cond`.

use super::{Home, Lowering, Mark};
use crate::builtins::primitives::Primitive;
use crate::ir::{ExpressionId, ExpressionKind, VariableId};
use crate::semantics::{Instruction, Operand, Slot};
use crate::support::deeper;
use crate::syntax::{Atom, Span};

/// What becomes of an expression's value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Context {
    /// It is left in `top`.
    Value,
    Tail,
    Effect,
}

/// Where a test goes, and the mark that will be placed right after it.
#[derive(Clone, Copy)]
struct Exits {
    yes: Mark,
    no: Mark,
    next: Mark,
}

impl Lowering<'_> {
    pub(super) fn expression(&mut self, id: ExpressionId, top: Slot, context: Context) {
        self.frame_size = self.frame_size.max(top + 2);
        let program = self.program;
        let span = program[id].span;
        deeper(|| match &program[id].kind {
            ExpressionKind::Constant(_) | ExpressionKind::Local(_) => {
                let value = self.operand(id, &mut { top });
                self.deliver(value, top, context, span);
            }
            ExpressionKind::Unspecified => self.unspecified(top, context, span),
            &ExpressionKind::Global(global) => {
                self.produce(Instruction::Global { to: top, global }, top, context, span);
            }
            &ExpressionKind::SetLocal(variable, value) => {
                self.assign(variable, value, top, span);
                self.deliver(Operand::Local(top), top, context, span);
            }
            &ExpressionKind::SetGlobal(global, value) => {
                let from = self.operand(value, &mut { top });
                self.emit(Instruction::SetGlobal { global, from }, span);
                self.unspecified(top, context, span);
            }
            &ExpressionKind::If(test, consequent, alternative) => {
                let (yes, no, end) = (self.mark(), self.mark(), self.mark());
                self.test(test, top, Exits { yes, no, next: yes });
                self.place(yes);
                self.expression(consequent, top, context);
                if context != Context::Tail {
                    let result = (context == Context::Value).then_some(top);
                    self.emit(Instruction::Jump { to: end.0, result }, span);
                }
                self.place(no);
                self.expression(alternative, top, context);
                self.place(end);
            }
            ExpressionKind::Let(..) | ExpressionKind::Letrec(..) | ExpressionKind::Sequence(_) => {
                let mut inner = top;
                let body = self.preamble(id, &mut inner);
                self.expression(body, inner, context);
                if context == Context::Value {
                    self.deliver(Operand::Local(inner), top, context, span);
                }
            }
            &ExpressionKind::Lambda(lambda) => {
                let procedure = self.declare_lambda(lambda, None);
                self.produce(Instruction::Closure { to: top, procedure }, top, context, span);
            }
            ExpressionKind::Call(operator, operands) => {
                self.call(*operator, operands, top, context, span)
            }
            ExpressionKind::Primitive(primitive, operands) => {
                self.primitive(*primitive, operands, top, span);
                self.deliver(Operand::Local(top), top, context, span);
            }
            ExpressionKind::Control(control, operands) => {
                self.control(*control, operands, top, context, span)
            }
        });
    }

    /// Evaluates an expression, taking a slot only if it needs one.
    pub(super) fn operand(&mut self, id: ExpressionId, top: &mut Slot) -> Operand {
        let (program, slot) = (self.program, *top);
        let span = program[id].span;
        match program[id].kind {
            ExpressionKind::Constant(ref datum) => return self.constant(datum),
            ExpressionKind::Local(variable) if self.is_boxed(variable) => {
                let left = self.fetch(variable, &mut { slot }, span);
                let right = self.atom(Atom::Symbol(program[variable].name));
                self.emit(
                    Instruction::Binary { primitive: Primitive::Unbox, to: slot, left, right },
                    span,
                );
            }
            ExpressionKind::Local(variable) => return self.fetch(variable, top, span),
            _ => self.expression(id, slot, Context::Value),
        }
        self.claim(top)
    }

    fn claim(&mut self, top: &mut Slot) -> Operand {
        *top += 1;
        self.frame_size = self.frame_size.max(*top + 2);
        Operand::Local(*top - 1)
    }

    /// What a variable's home holds: its value, or its box.
    fn fetch(&mut self, variable: VariableId, top: &mut Slot, span: Span) -> Operand {
        match self.homes[variable.index()] {
            Home::Operand(operand) => return operand,
            Home::Captured(index) => self.emit(Instruction::Captured { to: *top, index }, span),
            Home::Lifted(global) => self.emit(Instruction::Global { to: *top, global }, span),
        }
        self.claim(top)
    }

    fn assign(&mut self, variable: VariableId, value: ExpressionId, to: Slot, span: Span) {
        let mut top = to;
        let right = self.operand(value, &mut top);
        let left = self.fetch(variable, &mut top, span);
        self.emit(Instruction::Binary { primitive: Primitive::SetBox, to, left, right }, span);
    }

    pub(super) fn deliver(&mut self, from: Operand, to: Slot, context: Context, span: Span) {
        match context {
            Context::Value if from != Operand::Local(to) => {
                self.emit(Instruction::Move { to, from }, span)
            }
            Context::Tail => self.emit(Instruction::Return { from }, span),
            Context::Value | Context::Effect => {}
        }
    }

    /// Emits an instruction that leaves the expression's value in `top`.
    pub(super) fn produce(
        &mut self,
        instruction: Instruction,
        top: Slot,
        context: Context,
        span: Span,
    ) {
        self.emit(instruction, span);
        self.deliver(Operand::Local(top), top, context, span);
    }

    fn unspecified(&mut self, to: Slot, context: Context, span: Span) {
        if context != Context::Effect {
            let primitive = Primitive::Unspecified;
            self.produce(Instruction::Primitive { primitive, to, count: 0 }, to, context, span);
        }
    }

    /// Writes the bindings and statements that come before the expression that gives the value.
    fn preamble(&mut self, mut id: ExpressionId, top: &mut Slot) -> ExpressionId {
        let program = self.program;
        loop {
            let span = program[id].span;
            id = match &program[id].kind {
                &ExpressionKind::Let(variable, value, body) => {
                    self.lift(&[(variable, value)]);
                    self.bind(variable, value, top, span);
                    body
                }
                ExpressionKind::Letrec(bindings, body) => {
                    self.letrec(bindings, top, span);
                    *body
                }
                ExpressionKind::Sequence(parts) => {
                    let Some((&last, statements)) = parts.split_last() else { return id };
                    for &statement in statements {
                        self.expression(statement, *top, Context::Effect);
                    }
                    last
                }
                _ => return id,
            };
        }
    }

    fn bind(&mut self, variable: VariableId, value: ExpressionId, top: &mut Slot, span: Span) {
        if self.is_lifted(variable) {
        } else if self.is_boxed(variable) {
            self.expression(value, *top, Context::Value);
            self.settle(variable, *top, span);
            self.claim(top);
        } else {
            self.homes[variable.index()] = Home::Operand(self.operand(value, top));
        }
    }

    fn letrec(&mut self, bindings: &[(VariableId, ExpressionId)], top: &mut Slot, span: Span) {
        self.lift(bindings);
        for &(variable, _) in bindings {
            if self.is_boxed(variable) {
                self.emit(
                    Instruction::Primitive { primitive: Primitive::EmptyBox, to: *top, count: 0 },
                    span,
                );
                self.homes[variable.index()] = Home::Operand(self.claim(top));
            }
        }
        for &(variable, value) in bindings {
            if self.is_boxed(variable) {
                self.assign(variable, value, *top, span);
            } else if let Some(lambda) = self.uses.variables[variable.index()].lambda
                && !self.is_lifted(variable)
            {
                let procedure = self.declare_lambda(lambda, Some(variable));
                self.emit(Instruction::Closure { to: *top, procedure }, span);
                self.homes[variable.index()] = Home::Operand(self.claim(top));
            } else {
                self.bind(variable, value, top, span);
            }
        }
    }

    fn test(&mut self, id: ExpressionId, mut top: Slot, exits: Exits) {
        self.frame_size = self.frame_size.max(top + 2);
        let program = self.program;
        let span = program[id].span;
        if let Some(target) = self.known_exit(id, exits) {
            return self.jump(target, exits.next, span);
        }
        if let Some((first, second)) = self.as_or(id) {
            let no = self.mark();
            deeper(|| self.test(first, top, Exits { no, next: no, ..exits }));
            self.place(no);
            return deeper(|| self.test(second, top, exits));
        }
        deeper(|| match &program[id].kind {
            ExpressionKind::Primitive(Primitive::Not, operands) => {
                self.test(operands[0], top, Exits { yes: exits.no, no: exits.yes, ..exits });
            }
            &ExpressionKind::If(test, consequent, alternative) => {
                // A constant branch needs no code: the inner test jumps to its exit.
                let mut branches = Vec::new();
                let [yes, no] = [consequent, alternative].map(|branch| {
                    self.known_exit(branch, exits).unwrap_or_else(|| {
                        let mark = self.mark();
                        branches.push((mark, branch));
                        mark
                    })
                });
                let after =
                    |index: usize| branches.get(index).map_or(exits.next, |&(mark, _)| mark);
                self.test(test, top, Exits { yes, no, next: after(0) });
                for (index, &(mark, branch)) in branches.iter().enumerate() {
                    self.place(mark);
                    self.test(branch, top, Exits { next: after(index + 1), ..exits });
                }
            }
            ExpressionKind::Let(..) | ExpressionKind::Letrec(..) | ExpressionKind::Sequence(_) => {
                let body = self.preamble(id, &mut top);
                self.test(body, top, exits);
            }
            _ => {
                let test = self.operand(id, &mut top);
                let expected = exits.next != exits.no;
                let (onward, otherwise) =
                    if expected { (exits.yes, exits.no) } else { (exits.no, exits.yes) };
                self.emit(Instruction::Cond { test, expected, otherwise: otherwise.0 }, span);
                self.jump(onward, exits.next, span);
            }
        });
    }

    fn jump(&mut self, target: Mark, next: Mark, span: Span) {
        if target != next {
            self.emit(Instruction::Jump { to: target.0, result: None }, span);
        }
    }

    fn known_exit(&self, test: ExpressionId, exits: Exits) -> Option<Mark> {
        let ExpressionKind::Constant(datum) = &self.program[test].kind else { return None };
        Some(if datum.as_atom() == Some(&Atom::Boolean(false)) { exits.no } else { exits.yes })
    }

    /// The operands of `(let ((t first)) (if t t second))`, where `second` does not name `t`.
    fn as_or(&self, id: ExpressionId) -> Option<(ExpressionId, ExpressionId)> {
        let ExpressionKind::Let(variable, first, body) = self.program[id].kind else { return None };
        let ExpressionKind::If(test, yes, second) = self.program[body].kind else { return None };
        let names_it = |id: ExpressionId| matches!(self.program[id].kind, ExpressionKind::Local(v) if v == variable);
        (names_it(test) && names_it(yes) && self.uses.variables[variable.index()].count == 2)
            .then_some((first, second))
    }
}
