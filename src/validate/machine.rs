//! Symbolic evaluation by value. A run goes on until it meets something that the other program
//! must do too: an [`Event`].

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::run::{Environment, Event, Frame, Next, Run, World, beyond};
use super::terms::{Head, Name, Side, TermId};
use super::variables::on_cell;
use crate::builtins::primitives;
use crate::builtins::signature::{Operands, Signature};
use crate::diagnostic::{Diagnostic, Result};
use crate::effort;
use crate::ir::{
    Closures, ExpressionId, ExpressionKind, GlobalId, Operator, Program, Signatures, VariableId,
};
use crate::standard::{Calculated, Calculator};
use crate::syntax::Atom;

/// A step copies an environment and makes a term or two.
const EFFORT_OF_STEP: usize = 4;

/// One of the two programs.
pub struct Machine<'a> {
    pub side: Side,
    pub program: &'a Program,
    pub signatures: Signatures<'a>,
    pub closures: Closures<'a>,
    pub calculator: Calculator<'a>,
    pub calculated: FxHashMap<(Operator, Vec<TermId>), Calculated>,
    /// The operators that have been taken as values.
    pub operators: FxHashMap<Name, GlobalId>,
    /// The values of the top-level definitions that have run.
    pub globals: FxHashMap<GlobalId, TermId>,
    pub literals: FxHashMap<ExpressionId, TermId>,
    /// The free variables of the blocks that frames have waited to go on with.
    pub needs: FxHashMap<ExpressionId, Rc<[VariableId]>>,
}

impl Machine<'_> {
    /// The next event. With `is_brief`, it is `None` as soon as a pure computation is done.
    pub fn advance(
        &mut self,
        world: &mut World,
        run: &mut Run,
        is_brief: bool,
    ) -> Result<Option<Event>> {
        // Brent's search for a cycle: a call in progress, renewed at each power of two.
        let (mut calls, mut watched) = (0u64, None::<(TermId, Vec<TermId>, usize)>);
        while !is_brief || run.done.is_empty() {
            let is_returning = usize::from(matches!(run.next, Next::Return(_)));
            let has_written = std::mem::take(&mut run.store.is_written);
            watched.take_if(|(.., depth)| has_written || run.stack.len() < *depth + is_returning);
            if let Next::Apply(procedure, operands) = &run.next {
                calls += 1;
                match &watched {
                    Some((own, all, _)) if own == procedure && all == operands => {
                        return Ok(Some(Event::Loops));
                    }
                    Some(_) if !calls.is_power_of_two() => {}
                    _ => watched = Some((*procedure, operands.clone(), run.stack.len())),
                }
            }
            effort::spend(EFFORT_OF_STEP);
            world.steps = world.steps.checked_sub(1).ok_or_else(|| {
                Diagnostic::limit(
                    run.at,
                    "the programs were still unfolding when the steps ran out",
                    "--max-steps",
                )
            })?;
            run.next = match std::mem::replace(&mut run.next, Next::Return(TermId(0))) {
                Next::Stop(event) => return Ok(Some(event)),
                Next::Evaluate(expression, environment) => {
                    self.evaluate(world, run, expression, environment, Vec::new())?
                }
                Next::Apply(procedure, operands) => self.apply(world, run, procedure, operands)?,
                Next::Return(value) => match run.stack.pop() {
                    Some(frame) => self.resume(world, run, frame, value)?,
                    None => Next::Stop(Event::Returns(value)),
                },
            };
        }
        Ok(None)
    }

    /// Goes on with an expression whose first parts have these values.
    fn evaluate(
        &mut self,
        world: &mut World,
        run: &mut Run,
        id: ExpressionId,
        environment: Environment,
        mut values: Vec<TermId>,
    ) -> Result<Next> {
        use ExpressionKind::*;
        let (program, expression) = (self.program, &self.program[id]);
        run.at = if expression.span.is_known() { expression.span } else { run.at };
        let part = match (&expression.kind, values.len()) {
            (&If(first, ..) | &SetLocal(_, first) | &SetGlobal(_, first) | &Call(first, _), 0) => {
                Some(first)
            }
            (Call(_, operands), count) => operands.get(count - 1).copied(),
            (Primitive(_, operands) | Control(_, operands), count) => operands.get(count).copied(),
            (Sequence(parts), count) => Some(parts[count]).filter(|_| count + 1 < parts.len()),
            _ => None,
        };
        if let Some(part) = part {
            run.stack.push(Frame::Parts(id, environment.clone(), values));
            return Ok(Next::Evaluate(part, environment));
        }
        Ok(match &expression.kind {
            Constant(_) => Next::Return(self.literal(world, run, id)?),
            Unspecified => Next::Return(world.terms.unspecified()),
            &Local(variable) => {
                let value = self.local(world, run, variable, &environment)?;
                if program[variable].assigned {
                    on_cell(world, run, "vector-ref", value, None)
                } else {
                    Next::Return(value)
                }
            }
            &Global(global) => {
                let is_called = matches!(run.stack.last(), Some(Frame::Parts(call, _, values))
                    if values.is_empty() && matches!(program[*call].kind, Call(..)));
                if !is_called && self.is_operator(global) {
                    self.hand_over(world, run, global)?;
                }
                self.read(world, run, global)?
            }
            &SetLocal(variable, _) => {
                let cell = self.local(world, run, variable, &environment)?;
                on_cell(world, run, "vector-set!", cell, values.pop())
            }
            &SetGlobal(global, _) => {
                let cell = self
                    .global(world, run, global)?
                    .ok_or_else(|| beyond(run.at, "this assignment"))?;
                on_cell(world, run, "vector-set!", cell, values.pop())
            }
            &If(_, yes, no) => self.branch(world, run, values[0], [yes, no], environment),
            Let(..) | Letrec(..) => self.bind_from(run, id, environment, 0),
            Sequence(parts) => Next::Evaluate(parts[parts.len() - 1], environment),
            &Lambda(lambda) => Next::Return(self.closure(world, run, lambda, &environment)?),
            Call(..) => Next::Apply(values.remove(0), values),
            &Primitive(primitive, _) => {
                self.operate(world, run, Operator::Primitive(primitive), values)?
            }
            Control(primitives::Control::Apply, _) => {
                match run.store.items(&world.terms, values[1]) {
                    (operands, end) if world.terms[end].head == Head::Atom(Atom::Null) => {
                        Next::Apply(values[0], operands)
                    }
                    _ => Next::Stop(Event::Does {
                        name: Some(Name::built_in("apply")),
                        signature: Signature {
                            stores: Operands::from(1),
                            shares: Operands::from(1),
                            examines: Operands::from(1),
                            ..Signature::ANYTHING
                        },
                        operands: values,
                    }),
                }
            }
            Control(..) => return Err(beyond(run.at, "continuations")),
        })
    }

    fn resume(
        &mut self,
        world: &mut World,
        run: &mut Run,
        frame: Frame,
        value: TermId,
    ) -> Result<Next> {
        Ok(match frame {
            Frame::Parts(id, environment, mut values) => {
                values.push(value);
                return self.evaluate(world, run, id, environment, values);
            }
            Frame::Bind(id, environment, index) => {
                let (variable, _) = self.binding(id, index).unwrap_or((VariableId(0), id));
                self.bind_from(run, id, environment.update(variable, value), index + 1)
            }
            Frame::Define(global) => {
                // A later call of the entry may find what this one leaves in a global.
                world.privacy.expose_stored(&world.terms, value);
                // Pairs are checked once, for all paths.
                if *self.globals.entry(global).or_insert(value) != value {
                    return Err(beyond(run.at, "a definition whose value depends on a test"));
                }
                Next::Return(value)
            }
            Frame::Apply(operands) => Next::Apply(value, operands),
            Frame::Global(global) => self.read(world, run, global)?,
            Frame::Then(next) => Rc::unwrap_or_clone(next),
            Frame::Parameter(variable, lambda, environment, rest) => {
                self.enter(run, lambda, environment.update(variable, value), rest)
            }
            Frame::Cons(first) => Next::Stop(Event::built_in("cons", vec![first, value])),
            Frame::Cell if world.may_store((self.side, run.at)) => {
                let contents = world.terms.make(Head::Vector, vec![value]);
                Next::Return(run.store.add(world, (self.side, run.at), contents))
            }
            Frame::Cell => Next::Stop(Event::built_in("vector", vec![value])),
        })
    }

    fn binding(&self, id: ExpressionId, index: usize) -> Option<(VariableId, ExpressionId)> {
        match &self.program[id].kind {
            &ExpressionKind::Let(variable, value, _) => (index == 0).then_some((variable, value)),
            ExpressionKind::Letrec(bindings, _) => bindings.get(index).copied(),
            _ => None,
        }
    }

    fn bind_from(
        &mut self,
        run: &mut Run,
        id: ExpressionId,
        environment: Environment,
        first: usize,
    ) -> Next {
        let bindings = (first..).map_while(|index| Some((index, self.binding(id, index)?)));
        let mut values =
            bindings.filter(|(_, (variable, _))| !self.closures.procedures.contains_key(variable));
        match (values.next(), &self.program[id].kind) {
            (Some((index, (variable, value))), _) => {
                run.stack.push(Frame::Bind(id, environment.clone(), index));
                run.stack.extend(self.program[variable].assigned.then_some(Frame::Cell));
                Next::Evaluate(value, environment)
            }
            (None, &ExpressionKind::Let(.., body) | &ExpressionKind::Letrec(_, body)) => {
                Next::Evaluate(body, environment)
            }
            (None, _) => Next::Evaluate(id, environment),
        }
    }

    /// `(if (not t) a b)` is `(if t b a)`.
    fn branch(
        &mut self,
        world: &World,
        run: &Run,
        mut test: TermId,
        mut branches: [ExpressionId; 2],
        environment: Environment,
    ) -> Next {
        let terms = &world.terms;
        while terms[test].head == Head::Result(Name::built_in("not")) {
            test = terms[test].parts[0];
            branches.reverse();
        }
        let is_false = terms[test].head == Head::Atom(Atom::Boolean(false));
        match if terms.is_symbolic(test) { run.facts.get(&test).copied() } else { Some(!is_false) }
        {
            Some(holds) => Next::Evaluate(branches[usize::from(!holds)], environment),
            None => {
                Next::Stop(Event::Tests { test, yes: branches[0], no: branches[1], environment })
            }
        }
    }
}
