//! Applying a symbolic value to operands.

use super::machine::Machine;
use super::run::{Environment, Event, Frame, Next, Run, World};
use super::terms::{Head, TermId};
use crate::builtins::signature::Signature;
use crate::diagnostic::Result;
use crate::ir::{LambdaId, Operator, VariableId};

impl Machine<'_> {
    pub fn apply(
        &mut self,
        world: &mut World,
        run: &mut Run,
        procedure: TermId,
        operands: Vec<TermId>,
    ) -> Result<Next> {
        let term = world.terms[procedure].clone();
        match term.head {
            Head::Closure(side, lambda) if side == self.side => {
                let environment =
                    self.closures.captured(lambda).iter().copied().zip(term.parts).collect();
                self.call(world, run, lambda, environment, operands)
            }
            Head::Operator(name) if self.operators.contains_key(&name) => {
                self.operate(world, run, Operator::Global(self.operators[&name]), operands)
            }
            Head::Unknown(_) | Head::Result(_) | Head::Operator(_) | Head::Closure(..) => {
                Ok(Next::Stop(Event::Does {
                    name: None,
                    signature: Signature::ANYTHING,
                    operands: [vec![procedure], operands].concat(),
                }))
            }
            _ => Ok(Next::Stop(Event::Fails(None))),
        }
    }

    pub fn call(
        &mut self,
        world: &mut World,
        run: &mut Run,
        id: LambdaId,
        environment: Environment,
        mut operands: Vec<TermId>,
    ) -> Result<Next> {
        let lambda = &self.program[id];
        let count = lambda.parameters.len();
        if operands.len() < count || operands.len() > count && lambda.rest.is_none() {
            return Ok(Next::Stop(Event::Fails(None)));
        }
        let rest = operands.split_off(count);
        let bindings = lambda.parameters.iter().copied().zip(operands).rev().collect();
        let Some(variable) = lambda.rest else {
            return Ok(self.enter(run, id, environment, bindings));
        };
        run.stack.push(Frame::Parameter(variable, id, environment, bindings));
        run.stack.extend(self.program[variable].assigned.then_some(Frame::Cell));
        // The library's own rest lists are never seen by the program.
        Ok(if lambda.span.is_known() {
            self.list(world, run, &rest)
        } else {
            Next::Return(world.terms.list(&rest, None))
        })
    }

    /// Enters a closure with a value for each parameter, and then one for its rest list.
    pub fn open(
        &mut self,
        run: &mut Run,
        lambda: LambdaId,
        captured: &[TermId],
        values: &[TermId],
    ) -> Next {
        let environment =
            self.closures.captured(lambda).iter().copied().zip(captured.iter().copied()).collect();
        let parameters = self.program[lambda].parameters.iter().chain(&self.program[lambda].rest);
        let mut bindings: Vec<_> = parameters.copied().zip(values.iter().copied()).collect();
        bindings.reverse();
        self.enter(run, lambda, environment, bindings)
    }

    /// Binds the parameters, which come last first, and goes on with the body.
    pub fn enter(
        &mut self,
        run: &mut Run,
        lambda: LambdaId,
        mut environment: Environment,
        mut bindings: Vec<(VariableId, TermId)>,
    ) -> Next {
        while let Some((variable, value)) = bindings.pop() {
            if self.program[variable].assigned {
                run.stack.extend([
                    Frame::Parameter(variable, lambda, environment, bindings),
                    Frame::Cell,
                ]);
                return Next::Return(value);
            }
            environment.insert(variable, value);
        }
        Next::Evaluate(self.program[lambda].body, environment)
    }
}
