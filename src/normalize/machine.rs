//! Call-by-need evaluation to weak head normal form. What cannot go on is a *neutral* value.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Type;
use super::budget::Budget;
use super::environments::{Binding, EMPTY, Environment, Environments};
use crate::builtins::primitives::Primitive;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ir::{
    ExpressionId, ExpressionKind, GlobalId, LambdaId, Operator, Origin, Program, Signatures,
    VariableId,
};
use crate::standard::Calculator;
use crate::support::{deeper, id};
use crate::syntax::{Atom, Datum, Kind, Number, Span, Symbol};

id!(ThunkId);
id!(ValueId);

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

/// What call by need may never look at, though call by value would run it.
pub enum Unseen {
    Operand(ThunkId),
    /// A neutral call, which may call a procedure that it is handed.
    Call(ValueId),
}

/// An operator is calculated on copies of its operands, so an object that it hands on is no longer
/// the same one. That shows only if a comparison by identity stays in the normal form.
#[derive(Default)]
pub struct Copies {
    pub are_forbidden: bool,
    pub are_made: bool,
    pub may_be_compared: bool,
}

pub struct Machine<'a> {
    pub program: &'a Program,
    pub values: Vec<Value<'a>>,
    pub signatures: Signatures<'a>,
    pub calculator: Calculator<'a>,
    pub budget: Budget,
    /// Whether the term is being held to a type.
    pub is_typed: bool,
    /// Kept only if the term can reach an effect.
    pub unseen: Option<VecDeque<Unseen>>,
    pub copies: Copies,
    thunks: Vec<(State, Span)>,
    environments: Environments,
    globals: FxHashMap<GlobalId, ThunkId>,
    /// A literal is one object, however often it is evaluated.
    literals: FxHashMap<ExpressionId, ValueId>,
}

impl<'a> Machine<'a> {
    pub fn new(
        program: &'a Program,
        calculator: Calculator<'a>,
        budget: Budget,
        is_typed: bool,
    ) -> Self {
        let (signatures, environments) =
            (Signatures::new(program), Environments::new(program.variables.len()));
        let (values, thunks, globals, literals) = Default::default();
        Self {
            program,
            values,
            signatures,
            calculator,
            budget,
            is_typed,
            unseen: None,
            copies: Copies::default(),
            thunks,
            environments,
            globals,
            literals,
        }
    }

    /// Prepares to find any effect of the term, or of a top-level form that it depends on.
    pub fn watch_effects(&mut self, entry: GlobalId) {
        let needs = self.signatures.forms_needed(entry);
        if !needs.effects.is_pure() {
            self.unseen = Some(VecDeque::new());
            for index in needs.forms {
                self.delay(self.program.forms[index].value, EMPTY);
            }
        }
    }

    fn watch(&mut self, unseen: Unseen) {
        if let Some(all) = &mut self.unseen {
            self.budget.bytes += size_of::<Unseen>();
            all.push_back(unseen);
        }
    }

    pub fn value(&mut self, value: Value<'a>) -> ValueId {
        let inside = match &value {
            Value::Constant(datum) => bytes_in(datum),
            Value::Neutral(
                Neutral::Application(_, operands, _) | Neutral::Operation(_, operands),
                _,
            ) => size_of_val(&operands[..]),
            _ => 0,
        };
        self.budget.bytes += size_of::<Value>() + inside;
        self.budget.work_on(size_of::<Value>() + inside);
        self.values.push(value);
        ValueId::from(self.values.len() - 1)
    }

    fn thunk(&mut self, state: State, span: Span) -> ThunkId {
        self.budget.bytes += size_of::<(State, Span)>();
        if matches!(state, State::Delayed(..)) {
            self.watch(Unseen::Operand(self.thunks.len().into()));
        }
        self.thunks.push((state, span));
        ThunkId::from(self.thunks.len() - 1)
    }

    pub fn atom(&mut self, atom: Atom, span: Span) -> ThunkId {
        let value = self.value(Value::Constant(Datum::atom(atom, span)));
        self.done(value, span)
    }

    pub fn neutral(&mut self, neutral: Neutral<'a>, of: Option<&'a Type>) -> ValueId {
        if matches!(neutral, Neutral::Application(..) | Neutral::Operation(..)) {
            self.watch(Unseen::Call(self.values.len().into()));
        }
        self.value(Value::Neutral(neutral, of))
    }

    pub fn done(&mut self, value: ValueId, span: Span) -> ThunkId {
        self.thunk(State::Done(value), span)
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
        let tail = tail.unwrap_or_else(|| self.atom(Atom::Null, span));
        items.iter().rfold(tail, |rest, &first| {
            let pair = self.value(Value::Pair(first, rest));
            self.done(pair, span)
        })
    }

    fn delay(&mut self, expression: ExpressionId, environment: Environment) -> ThunkId {
        match self.program[expression].kind {
            // A type error belongs at the use of a variable, which then needs a thunk for its place.
            ExpressionKind::Local(variable) if !self.is_typed => {
                self.environments.look_up(variable, environment)
            }
            _ => self.thunk(State::Delayed(expression, environment), self.program[expression].span),
        }
    }

    pub fn bind(
        &mut self,
        variable: VariableId,
        value: ThunkId,
        outer: Environment,
    ) -> Environment {
        self.budget.bytes += size_of::<Binding>();
        self.environments.bind(variable, value, outer)
    }

    /// Runs `work` one level deeper, within the limits.
    pub fn nested<T>(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.budget.descend(span)?;
        let result = deeper(|| work(self));
        self.budget.ascend();
        result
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
            (&self.program[global], self.signatures.definitions.of(global).last().copied());
        let is_operator = own.role.is_some() || own.origin == Origin::Library;
        // Some of the library's names, such as `eof`, are no procedures.
        let is_datum = |value: ExpressionId| match &self.program[value].kind {
            ExpressionKind::Constant(_) | ExpressionKind::Primitive(..) => true,
            ExpressionKind::Call(_, operands) => operands.is_empty(),
            _ => false,
        };
        let thunk = match definition {
            _ if own.assigned => {
                return Err(impure(span, &format!("`{}`, which is assigned,", own.name)));
            }
            Some(value) if !is_operator || is_datum(value) => self.delay(value, EMPTY),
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
                this.budget.step(this.program[expression].span)?;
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
            ExpressionKind::Constant(datum) => {
                let known = self.literals.get(&expression).copied();
                let value = known.unwrap_or_else(|| self.constant(datum, span));
                *self.literals.entry(expression).or_insert(value)
            }
            ExpressionKind::Unspecified | ExpressionKind::Primitive(Primitive::Unspecified, _) => {
                self.value(Value::Constant(Datum::atom(
                    Atom::Opaque(Symbol::new("unspecified")),
                    span,
                )))
            }
            &ExpressionKind::Local(variable) if program[variable].assigned => {
                return Err(impure(span, "assignment"));
            }
            &ExpressionKind::Local(variable) => {
                self.force(self.environments.look_up(variable, environment))?
            }
            &ExpressionKind::Global(global) => {
                let thunk = self.global(global, span)?;
                self.force(thunk)?
            }
            &ExpressionKind::Lambda(lambda) => self.value(Value::Closure(lambda, environment)),
            &ExpressionKind::If(test, yes, no) => {
                let test = self.evaluate(test, environment)?;
                match &self.values[test.index()] {
                    Value::Neutral(_, None | Some(Type::Base(_))) => {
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
                for &(_, value) in bindings {
                    self.thunk(State::Delayed(value, inner), program[value].span);
                }
                return Ok(Outcome::Body(*body, inner));
            }
            ExpressionKind::Sequence(parts) => {
                let (last, earlier) = (parts[parts.len() - 1], &parts[..parts.len() - 1]);
                if self.unseen.is_some() {
                    earlier.iter().for_each(|&statement| _ = self.delay(statement, environment));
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
}

/// What a constant holds outside itself.
pub fn bytes_in(datum: &Datum) -> usize {
    match datum.as_atom() {
        Some(Atom::String(text)) => text.len(),
        Some(Atom::Bytes(bytes)) => bytes.len(),
        Some(Atom::Number(Number::Big(integer))) => integer.bits() as usize / 8,
        Some(Atom::Number(Number::Ratio(ratio))) => {
            (ratio.numer().bits() + ratio.denom().bits()) as usize / 8
        }
        _ => {
            deeper(|| datum.children().iter().map(|item| size_of::<Datum>() + bytes_in(item)).sum())
        }
    }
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
