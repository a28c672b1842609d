//! Symbolic evaluation by value. A run goes on until it meets something that the other program
//! must do too: an [`Event`].

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::scopes::Scopes;
use super::terms::{Head, Side, TermId, Terms};
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::{
    ExpressionId, ExpressionKind, GlobalId, LambdaId, Origin, Program, Role, VariableId,
};
use crate::normalize::effects::{Kinds, Survey};
use crate::primitives;
use crate::standard::{Calculated, Calculator, Operator};
use crate::syntax::{Atom, Number, Span, Symbol};

pub type Environment = im::OrdMap<VariableId, TermId>;

/// One of the two programs.
pub struct Machine<'a> {
    pub side: Side,
    pub program: &'a Program,
    pub survey: Survey<'a>,
    pub scopes: Scopes<'a>,
    pub calculator: Calculator<'a>,
    pub calculated: FxHashMap<(Operator, Vec<TermId>), Calculated>,
    /// The operators that have been taken as values.
    pub operators: FxHashMap<Symbol, GlobalId>,
    /// The values of the top-level definitions that have run.
    pub globals: FxHashMap<GlobalId, TermId>,
}

/// What the two programs have in common.
pub struct World {
    pub terms: Terms,
    /// The kinds of object whose identity can be observed.
    pub mutable: Kinds,
    /// Whether either program has an effect.
    pub has_effects: bool,
    /// Set when objects turn out to be compared by identity.
    pub needs_identity: bool,
    pub steps: u64,
}

/// A computation under way.
#[derive(Clone)]
pub struct Run {
    pub next: Next,
    pub stack: Vec<Frame>,
    /// The pure computations that it has done, and that could have failed.
    pub done: BTreeMap<TermId, Span>,
    /// What is known of tests on this path.
    pub facts: im::OrdMap<TermId, bool>,
    /// The innermost place in the user's code.
    pub at: Span,
}

#[derive(Clone)]
pub enum Next {
    Evaluate(ExpressionId, Environment),
    Apply(TermId, Vec<TermId>),
    Return(TermId),
    Stop(Event),
}

#[derive(Clone)]
pub enum Frame {
    /// The values of an expression's first parts.
    Parts(ExpressionId, Environment, Vec<TermId>),
    /// Waits for a value to bind, or for the cell that holds it. The expression is the `let`, and
    /// the number is that of the binding.
    Bind(ExpressionId, Environment, usize),
    Define(GlobalId),
    /// Applies the value to these operands.
    Apply(Vec<TermId>),
    /// Drops the value for that of a global.
    Global(GlobalId),
    /// Drops the value.
    Then(Rc<Next>),
    /// Waits for the value of a parameter, which is then added to the environment.
    Parameter(VariableId, LambdaId, Environment, Vec<(VariableId, TermId)>),
    /// Puts the value in a new cell.
    Cell,
}

#[derive(Clone)]
pub enum Event {
    Returns(TermId),
    /// It makes a call again from within that same call, with no event between.
    Loops,
    /// With the operator and the operands, if it is an explicit error.
    Fails(Option<(Symbol, Vec<TermId>)>),
    /// An operator with an effect, or with none a call of an unknown procedure.
    Does {
        name: Option<Symbol>,
        operands: Vec<TermId>,
        is_declared: bool,
    },
    Tests {
        test: TermId,
        yes: ExpressionId,
        no: ExpressionId,
        environment: Environment,
    },
}

impl Run {
    pub fn new(next: Next, at: Span) -> Self {
        Self { next, stack: Vec::new(), done: BTreeMap::new(), facts: im::OrdMap::new(), at }
    }
}

pub fn beyond(at: Span, what: &str) -> Box<Diagnostic> {
    Diagnostic::warning(at, format!("the validator has no rule for {what}"))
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
            watched.take_if(|(.., depth)| run.stack.len() < *depth + is_returning);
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
            Constant(datum) => Next::Return(
                world.terms.constant(datum).ok_or_else(|| beyond(run.at, "cyclic data"))?,
            ),
            Unspecified => Next::Return(world.terms.unspecified()),
            &Local(variable) => {
                let value = self.local(world, run, variable, &environment)?;
                if program[variable].assigned {
                    on_cell(world, "vector-ref", value, None)
                } else {
                    Next::Return(value)
                }
            }
            &Global(global) => self.read(world, run, global)?,
            &SetLocal(variable, _) => {
                let cell = self.local(world, run, variable, &environment)?;
                on_cell(world, "vector-set!", cell, values.pop())
            }
            &SetGlobal(global, _) => {
                let cell = self
                    .global(world, run, global)?
                    .ok_or_else(|| beyond(run.at, "this assignment"))?;
                on_cell(world, "vector-set!", cell, values.pop())
            }
            &If(_, yes, no) => self.branch(world, run, values[0], [yes, no], environment),
            Let(..) | Letrec(..) => self.bind_from(run, id, environment, 0),
            Sequence(parts) => Next::Evaluate(parts[parts.len() - 1], environment),
            &Lambda(lambda) => Next::Return(self.closure(world, run, lambda, &environment)?),
            Call(..) => Next::Apply(values.remove(0), values),
            &Primitive(primitive, _) => {
                self.operate(world, run, Operator::Primitive(primitive), values)?
            }
            Control(primitives::Control::Apply, _) => match world.terms.items(values[1]) {
                (operands, end) if world.terms[end].head == Head::Atom(Atom::Null) => {
                    Next::Apply(values[0], operands)
                }
                _ => Next::Stop(Event::Does {
                    name: Some(Symbol::new("apply")),
                    operands: values,
                    is_declared: false,
                }),
            },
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
                self.globals.insert(global, value);
                Next::Return(value)
            }
            Frame::Apply(operands) => Next::Apply(value, operands),
            Frame::Global(global) => self.read(world, run, global)?,
            Frame::Then(next) => Rc::unwrap_or_clone(next),
            Frame::Parameter(variable, lambda, environment, rest) => {
                self.enter(run, lambda, environment.update(variable, value), rest)
            }
            Frame::Cell => Next::Stop(Event::Does {
                name: Some(Symbol::new("vector")),
                operands: vec![value],
                is_declared: false,
            }),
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
            bindings.filter(|(_, (variable, _))| !self.scopes.procedures.contains_key(variable));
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

    fn local(
        &mut self,
        world: &mut World,
        run: &Run,
        variable: VariableId,
        environment: &Environment,
    ) -> Result<TermId> {
        match self.scopes.procedures.get(&variable) {
            Some(&lambda) => self.closure(world, run, lambda, environment),
            None => environment
                .get(&variable)
                .copied()
                .ok_or_else(|| beyond(run.at, "a variable that is used before its definition")),
        }
    }

    fn closure(
        &mut self,
        world: &mut World,
        run: &Run,
        lambda: LambdaId,
        environment: &Environment,
    ) -> Result<TermId> {
        let captured = self.scopes.captured(lambda);
        let values = captured
            .iter()
            .map(|&variable| self.local(world, run, variable, environment))
            .collect::<Result<_>>()?;
        Ok(world.terms.make(Head::Closure(self.side, lambda), values))
    }

    fn read(&mut self, world: &mut World, run: &Run, global: GlobalId) -> Result<Next> {
        Ok(match self.global(world, run, global)? {
            Some(cell) if self.program[global].assigned => on_cell(world, "vector-ref", cell, None),
            Some(value) => Next::Return(value),
            None => return Err(beyond(run.at, "a name that is used before its definition")),
        })
    }

    /// `None` if it has no value.
    fn global(&mut self, world: &mut World, run: &Run, id: GlobalId) -> Result<Option<TermId>> {
        let (program, global) = (self.program, &self.program[id]);
        let value = self.survey.definitions(id).last().map(|&value| &program[value].kind);
        let is_operator =
            global.origin == Origin::Library || matches!(global.role, Some(Role::Primitive(_)));
        Ok(match (value, self.globals.get(&id)) {
            (_, Some(&value)) => Some(value),
            _ if matches!(global.origin, Origin::Unknown { .. }) => {
                return Err(beyond(run.at, &format!("`{}`, which is not defined", global.name)));
            }
            _ if global.assigned && is_operator => {
                return Err(beyond(run.at, "the library's own state"));
            }
            (Some(ExpressionKind::Constant(datum)), _) if is_operator => {
                world.terms.constant(datum)
            }
            (Some(_), _) if is_operator => {
                self.operators.insert(global.name, id);
                Some(world.terms.make(Head::Operator(global.name), Vec::new()))
            }
            (Some(&ExpressionKind::Lambda(lambda)), _) if !global.assigned => {
                Some(self.closure(world, run, lambda, &Environment::new())?)
            }
            _ => None,
        })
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
        while terms[test].head == Head::Result(Symbol::new("not")) {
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

    fn apply(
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
                    self.scopes.captured(lambda).iter().copied().zip(term.parts).collect();
                self.call(world, run, lambda, environment, operands)
            }
            Head::Operator(name) if self.operators.contains_key(&name) => {
                self.operate(world, run, Operator::Global(self.operators[&name]), operands)
            }
            Head::Unknown(_) | Head::Result(_) | Head::Operator(_) | Head::Closure(..) => {
                Ok(Next::Stop(Event::Does {
                    name: None,
                    operands: [vec![procedure], operands].concat(),
                    is_declared: false,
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
            self.list(world, rest)
        } else {
            Next::Return(world.terms.list(&rest, None))
        })
    }

    /// Binds the parameters, which come last first, and goes on with the body.
    fn enter(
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

/// An assigned variable is a vector of one element.
fn on_cell(world: &mut World, name: &str, cell: TermId, value: Option<TermId>) -> Next {
    let zero = world.terms.atom(Atom::Number(Number::Small(0)));
    let operands = [cell, zero].into_iter().chain(value).collect();
    Next::Stop(Event::Does { name: Some(Symbol::new(name)), operands, is_declared: false })
}
