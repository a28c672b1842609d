//! Call-by-need evaluation to weak head normal form. What cannot go on is a *neutral* value.

use rustc_hash::FxHashMap;

use super::Type;
use super::effects::Survey;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::expand::{
    ExpressionId, ExpressionKind, GlobalId, LambdaId, Origin, Program, VariableId,
};
use crate::standard::{Calculator, Operator};
use crate::support::{deeper, id};
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

id!(ThunkId);
id!(ValueId);
id!(
    /// A chain of bindings. The first is the empty one.
    Environment
);

/// A delayed value: an environment and a term, until it is needed.
#[derive(Clone, Copy)]
enum State {
    Delayed(ExpressionId, Environment),
    Running,
    Done(ValueId),
}

#[derive(Clone)]
pub enum Value<'a> {
    Closure(LambdaId, Environment),
    Operator(Operator),
    Pair(ThunkId, ThunkId),
    /// Never a pair.
    Constant(Datum),
    /// With its type, if it has been reflected at one.
    Neutral(Neutral<'a>, Option<&'a Type>),
}

#[derive(Clone)]
pub enum Neutral<'a> {
    /// The parameter of a lambda that is being read back.
    Bound(Symbol),
    Free(Symbol),
    Application(ValueId, Vec<ThunkId>, Option<&'a [Type]>),
    Operation(Symbol, Vec<ThunkId>),
    If(ValueId, ThunkId, ThunkId),
}

/// What a call comes to: a value, or a body to go on with, so that tail calls take no stack.
pub enum Outcome {
    Value(ValueId),
    Body(ExpressionId, Environment),
}

pub struct Machine<'a> {
    pub program: &'a Program,
    pub values: Vec<Value<'a>>,
    pub survey: Survey<'a>,
    pub calculator: Calculator<'a>,
    thunks: Vec<(State, Span)>,
    bindings: Vec<(Option<VariableId>, ThunkId, Environment)>,
    globals: FxHashMap<GlobalId, ThunkId>,
    steps: u64,
    max_steps: u64,
    depth: usize,
    max_heap: usize,
}

/// About what one level of recursion takes of the native stack.
const FRAME_BYTES: usize = 1024;

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        calculator: Calculator<'a>,
        max_steps: u64,
        max_heap: usize,
    ) -> Self {
        let (survey, bindings) = (Survey::new(program), vec![(None, ThunkId(0), Environment(0))]);
        let (values, thunks, globals) = Default::default();
        Self {
            program,
            values,
            survey,
            calculator,
            thunks,
            bindings,
            globals,
            steps: 0,
            max_steps,
            depth: 0,
            max_heap,
        }
    }

    pub fn value(&mut self, value: Value<'a>) -> ValueId {
        self.values.push(value);
        ValueId::from(self.values.len() - 1)
    }

    pub fn neutral(&mut self, neutral: Neutral<'a>, of: Option<&'a Type>) -> ValueId {
        self.value(Value::Neutral(neutral, of))
    }

    pub fn done(&mut self, value: ValueId, span: Span) -> ThunkId {
        self.thunks.push((State::Done(value), span));
        ThunkId::from(self.thunks.len() - 1)
    }

    pub fn place(&self, thunk: ThunkId) -> Span {
        self.thunks[thunk.index()].1
    }

    pub fn constant(&mut self, datum: &Datum, span: Span) -> ValueId {
        let (items, tail) = match (datum.as_list(), &datum.kind) {
            (Some(items @ [_, ..]), _) => (items, Datum::atom(Atom::Null, span)),
            (_, Kind::Dotted(items)) => (&items[..items.len() - 1], items[items.len() - 1].clone()),
            _ => (&[][..], datum.clone()),
        };
        let tail = self.value(Value::Constant(tail));
        items.iter().rfold(tail, |rest, item| {
            let first = deeper(|| self.constant(item, span));
            let pair = Value::Pair(self.done(first, span), self.done(rest, span));
            self.value(pair)
        })
    }

    pub fn list(&mut self, items: &[ThunkId], tail: Option<ThunkId>, span: Span) -> ThunkId {
        let tail = tail.unwrap_or_else(|| {
            let null = self.value(Value::Constant(Datum::atom(Atom::Null, span)));
            self.done(null, span)
        });
        items.iter().rfold(tail, |rest, &first| {
            let pair = self.value(Value::Pair(first, rest));
            self.done(pair, span)
        })
    }

    fn delay(&mut self, expression: ExpressionId, environment: Environment) -> ThunkId {
        if let ExpressionKind::Local(variable) = self.program[expression].kind {
            return self.look_up(variable, environment);
        }
        self.thunks.push((State::Delayed(expression, environment), self.program[expression].span));
        ThunkId::from(self.thunks.len() - 1)
    }

    pub fn bind(
        &mut self,
        variable: VariableId,
        value: ThunkId,
        outer: Environment,
    ) -> Environment {
        self.bindings.push((Some(variable), value, outer));
        Environment::from(self.bindings.len() - 1)
    }

    fn look_up(&self, variable: VariableId, mut environment: Environment) -> ThunkId {
        loop {
            let (name, value, outer) = self.bindings[environment.index()];
            if name.is_none_or(|name| name == variable) {
                return value;
            }
            environment = outer;
        }
    }

    /// Runs `work` one level deeper, within the limits.
    pub fn nested<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.descend(span)?;
        let result = deeper(|| work(self));
        self.ascend();
        result
    }

    pub fn descend(&mut self, span: Span) -> Result<()> {
        self.depth += 1;
        self.step(span)
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn step(&mut self, span: Span) -> Result<()> {
        self.steps += 1;
        let bytes = size_of_val(&self.values[..])
            + size_of_val(&self.thunks[..])
            + size_of_val(&self.bindings[..]);
        let (message, flag) = match () {
            _ if self.steps > self.max_steps => {
                (format!("no normal form after {} steps", self.max_steps), "--max-steps")
            }
            _ if bytes + self.depth * FRAME_BYTES > self.max_heap => {
                ("no normal form within the memory".into(), "--max-heap")
            }
            _ => return Ok(()),
        };
        Err(Diagnostic::limit(span, message, flag)
            .note("the term may have none: recursion on an unknown value unfolds for ever"))
    }

    pub fn force(&mut self, thunk: ThunkId) -> Result<ValueId> {
        let (state, span) = self.thunks[thunk.index()];
        let value = match state {
            State::Done(value) => return Ok(value),
            State::Running => return Err(endless(span)),
            State::Delayed(expression, environment) => {
                self.thunks[thunk.index()].0 = State::Running;
                self.evaluate(expression, environment)?
            }
        };
        self.thunks[thunk.index()].0 = State::Done(value);
        Ok(value)
    }

    /// A name that the program does not define is a free variable.
    pub fn global(&mut self, global: GlobalId, span: Span) -> Result<ThunkId> {
        if let Some(&thunk) = self.globals.get(&global) {
            return Ok(thunk);
        }
        let (own, definition) =
            (&self.program[global], self.survey.definitions(global).last().copied());
        let is_operator = own.role.is_some() || own.origin == Origin::Library;
        let thunk = match definition {
            _ if own.assigned => {
                return Err(impure(span, &format!("`{}`, which is assigned,", own.name)));
            }
            Some(value)
                if !is_operator
                    || matches!(self.program[value].kind, ExpressionKind::Constant(_)) =>
            {
                self.delay(value, Environment(0))
            }
            Some(_) => {
                let operator = self.value(Value::Operator(Operator::Global(global)));
                self.done(operator, span)
            }
            None => {
                let free = self.neutral(Neutral::Free(own.name), None);
                self.done(free, span)
            }
        };
        self.globals.insert(global, thunk);
        Ok(thunk)
    }

    pub fn evaluate(
        &mut self,
        mut expression: ExpressionId,
        mut environment: Environment,
    ) -> Result<ValueId> {
        self.nested(self.program[expression].span, |this| {
            loop {
                this.step(this.program[expression].span)?;
                match this.reduce(expression, environment)? {
                    Outcome::Value(value) => return Ok(value),
                    Outcome::Body(next, within) => (expression, environment) = (next, within),
                }
            }
        })
    }

    fn reduce(&mut self, expression: ExpressionId, environment: Environment) -> Result<Outcome> {
        let (program, span) = (self.program, self.program[expression].span);
        let delayed = |this: &mut Self, all: &[ExpressionId]| {
            all.iter().map(|&e| this.delay(e, environment)).collect()
        };
        Ok(Outcome::Value(match &program[expression].kind {
            ExpressionKind::Constant(datum) => self.constant(datum, span),
            ExpressionKind::Unspecified => self.value(Value::Constant(Datum::atom(
                Atom::Opaque(Symbol::new("unspecified")),
                span,
            ))),
            &ExpressionKind::Local(variable) if program[variable].assigned => {
                return Err(impure(span, "assignment"));
            }
            &ExpressionKind::Local(variable) => self.force(self.look_up(variable, environment))?,
            &ExpressionKind::Global(global) => {
                let thunk = self.global(global, span)?;
                self.force(thunk)?
            }
            &ExpressionKind::Lambda(lambda) => self.value(Value::Closure(lambda, environment)),
            &ExpressionKind::If(test, yes, no) => {
                let test = self.evaluate(test, environment)?;
                match &self.values[test.index()] {
                    Value::Neutral(..) => {
                        let choice = Neutral::If(
                            test,
                            self.delay(yes, environment),
                            self.delay(no, environment),
                        );
                        self.neutral(choice, None)
                    }
                    Value::Constant(datum) if datum.as_atom() == Some(&Atom::Boolean(false)) => {
                        return Ok(Outcome::Body(no, environment));
                    }
                    _ => return Ok(Outcome::Body(yes, environment)),
                }
            }
            &ExpressionKind::Let(variable, value, body) => {
                let value = self.delay(value, environment);
                return Ok(Outcome::Body(body, self.bind(variable, value, environment)));
            }
            ExpressionKind::Letrec(bindings, body) => {
                let first = self.thunks.len();
                let inner = (bindings.iter().zip(first..))
                    .fold(environment, |outer, (&(name, _), thunk)| {
                        self.bind(name, thunk.into(), outer)
                    });
                self.thunks.extend(
                    bindings
                        .iter()
                        .map(|&(_, value)| (State::Delayed(value, inner), program[value].span)),
                );
                return Ok(Outcome::Body(*body, inner));
            }
            // What is evaluated only for its effects has none, or is refused.
            ExpressionKind::Sequence(parts) => {
                let (last, earlier) = (parts[parts.len() - 1], &parts[..parts.len() - 1]);
                if !self.survey.of_code(earlier).is_pure() {
                    return Err(impure(program[earlier[0]].span, "a statement with effects"));
                }
                return Ok(Outcome::Body(last, environment));
            }
            ExpressionKind::Call(operator, operands) => {
                let (operator, operands) =
                    (self.evaluate(*operator, environment)?, delayed(self, operands));
                return self.apply(operator, operands, span);
            }
            ExpressionKind::Primitive(primitive, operands) => {
                let operands = delayed(self, operands);
                return self.operate(Operator::Primitive(*primitive), operands, span);
            }
            ExpressionKind::SetLocal(..) | ExpressionKind::SetGlobal(..) => {
                return Err(impure(span, "assignment"));
            }
            ExpressionKind::Control(..) => return Err(impure(span, "this form")),
        }))
    }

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

    pub fn finish(&mut self, outcome: Outcome) -> Result<ValueId> {
        match outcome {
            Outcome::Value(value) => Ok(value),
            Outcome::Body(body, environment) => self.evaluate(body, environment),
        }
    }
}

fn arguments(count: usize) -> String {
    format!("{count} argument{}", if count == 1 { "" } else { "s" })
}

pub fn impure(span: Span, what: &str) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("{what} is outside the pure part of the language"))
        .note("a normal form has only lambdas, pairs, constants, primitives and conditionals")
}

pub fn endless(span: Span) -> Box<Diagnostic> {
    let error =
        Diagnostic::error(span, "this has no normal form: it is defined in terms of itself");
    Box::new(Diagnostic { severity: Severity::Limit, ..*error })
}
