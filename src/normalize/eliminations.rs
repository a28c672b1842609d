//! Calling a value, and taking one apart.

use super::Type;
use super::environments::Environment;
use super::machine::{Machine, Neutral, Outcome, ThunkId, Value, ValueId};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::LambdaId;
use crate::syntax::{Span, Symbol};

impl Machine<'_> {
    pub fn apply(
        &mut self,
        procedure: ValueId,
        operands: Vec<ThunkId>,
        span: Span,
    ) -> Result<Outcome> {
        let (parameters, result) = match self.values[procedure.index()] {
            Value::Closure(lambda, environment) => {
                return self.enter(lambda, environment, &operands, span);
            }
            Value::Operator(operator) => return self.operate(operator, operands, span),
            Value::Neutral(Neutral::If(test, yes, no), _) if self.is_typed => {
                let call = |this: &mut Self, branch| {
                    let procedure = this.force(branch)?;
                    let outcome = this.apply(procedure, operands.clone(), span)?;
                    let value = this.finish(outcome)?;
                    Ok(this.done(value, span))
                };
                return self.in_branches(test, [yes, no], span, call).map(Outcome::Value);
            }
            Value::Neutral(_, None) => (None, None),
            Value::Neutral(_, Some(Type::Function { parameters, result }))
                if parameters.len() == operands.len() =>
            {
                (Some(&parameters[..]), Some(&**result))
            }
            Value::Neutral(_, Some(other)) => {
                let message = format!(
                    "a value of type `{other}` is applied to {}",
                    arguments(operands.len())
                );
                return Err(Diagnostic::error(span, message));
            }
            _ => {
                return Err(Diagnostic::error(
                    span,
                    "this calls something that is not a procedure",
                ));
            }
        };
        Ok(Outcome::Value(
            self.neutral(Neutral::Application(procedure, operands, parameters), result),
        ))
    }

    pub fn enter(
        &mut self,
        lambda: LambdaId,
        mut environment: Environment,
        operands: &[ThunkId],
        span: Span,
    ) -> Result<Outcome> {
        let lambda = &self.program[lambda];
        let count = lambda.parameters.len();
        if operands.len() < count || operands.len() > count && lambda.rest.is_none() {
            let message = format!(
                "a procedure that takes {} is applied to {}",
                arguments(count),
                operands.len()
            );
            return Err(Diagnostic::error(span, message).label(lambda.span, "it is defined here"));
        }
        for (&parameter, &operand) in lambda.parameters.iter().zip(operands) {
            environment = self.bind(parameter, operand, environment);
        }
        if let Some(rest) = lambda.rest {
            let list = self.list(&operands[count..], None, span);
            environment = self.bind(rest, list, environment);
        }
        Ok(Outcome::Body(lambda.body, environment))
    }

    /// `car` or `cdr`. Of a neutral pair, it has the type of that part.
    pub fn select(&mut self, pair: ThunkId, index: usize, span: Span) -> Result<ThunkId> {
        let (value, name) = (self.force(pair)?, ["car", "cdr"][index]);
        let of = match self.values[value.index()] {
            Value::Pair(first, rest) => return Ok([first, rest][index]),
            Value::Neutral(_, Some(Type::Pair(parts))) => Some(&parts[index]),
            Value::Neutral(_, Some(other)) => {
                return Err(Diagnostic::error(
                    span,
                    format!("`{name}` is applied to a value of type `{other}`"),
                ));
            }
            Value::Neutral(Neutral::If(test, yes, no), _) if self.is_typed => {
                let part = |this: &mut Self, branch| this.select(branch, index, span);
                let choice = self.in_branches(test, [yes, no], span, part)?;
                return Ok(self.done(choice, span));
            }
            Value::Closure(..) | Value::Operator(_) | Value::Constant(_) if self.is_typed => {
                let message = format!("`{name}` is applied to something that is not a pair");
                return Err(Diagnostic::error(span, message));
            }
            _ => None,
        };
        let part = self.neutral(Neutral::Operation(Symbol::new(name), vec![pair]), of);
        Ok(self.done(part, span))
    }

    /// Moves an elimination into the branches of a conditional, which have types where it has none.
    fn in_branches(
        &mut self,
        test: ValueId,
        [yes, no]: [ThunkId; 2],
        span: Span,
        eliminate: impl Fn(&mut Self, ThunkId) -> Result<ThunkId>,
    ) -> Result<ValueId> {
        self.nested(span, |this| {
            let choice = Neutral::If(test, eliminate(this, yes)?, eliminate(this, no)?);
            Ok(this.neutral(choice, None))
        })
    }

    pub fn finish(&mut self, outcome: Outcome) -> Result<ValueId> {
        match outcome {
            Outcome::Value(value) => Ok(value),
            Outcome::Body(body, environment) => self.evaluate(body, environment),
        }
    }
}

pub fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}
