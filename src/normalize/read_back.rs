//! From values to normal forms, going under binders. With a type this is *reify*, and giving a
//! neutral value its type is *reflect* (Danvy, 1996; Ioannidis, 2022).

use std::collections::VecDeque;
use std::fmt::Display;

use rustc_hash::FxHashMap;

use super::Type;
use super::eliminations::arguments;
use super::machine::{Machine, Neutral, ThunkId, Unseen, Value, ValueId, endless, impure};
use super::types::Sort;
use crate::builtins::dialect::written_name;
use crate::diagnostic::{Diagnostic, Result};
use crate::support::{deeper, id};
use crate::syntax::{Datum, Span, Symbol};

id!(NormalId);

/// A term with no redex. Its parts come before it, and may be shared.
pub struct Normal {
    pub form: Form,
    pub parts: Vec<NormalId>,
}

pub enum Form {
    /// With the name that it would like.
    Variable(Symbol),
    Free(Symbol),
    Constant(Datum),
    /// Its parameters, of which the last may be a rest list, then its body.
    Lambda {
        has_rest: bool,
    },
    Cons,
    If,
    Application,
}

/// An entry of `known`, with its share of a table that has just grown.
const MEMO_BYTES: usize = 80;

pub struct Reader<'a> {
    pub machine: Machine<'a>,
    pub normals: Vec<Normal>,
    /// By value and type; `None` while it is being read.
    known: FxHashMap<(ValueId, Option<*const Type>), Option<NormalId>>,
}

impl<'a> Reader<'a> {
    pub fn new(machine: Machine<'a>) -> Self {
        Self { machine, normals: Vec::new(), known: FxHashMap::default() }
    }

    fn normal(&mut self, form: Form, parts: Vec<NormalId>) -> NormalId {
        self.machine.budget.bytes += size_of::<Normal>() + size_of_val(&parts[..]) + MEMO_BYTES;
        self.normals.push(Normal { form, parts });
        NormalId::from(self.normals.len() - 1)
    }

    pub fn read_back(&mut self, thunk: ThunkId, wanted: Option<&'a Type>) -> Result<NormalId> {
        let value = self.machine.force(thunk)?;
        self.value(value, wanted, self.machine.place(thunk))
    }

    /// Reduces what the normal form has left out, where that may have an effect. Reaching one
    /// is an error.
    pub fn refuse_dropped_effects(&mut self) -> Result<()> {
        let kept = self.normals.len();
        while let Some(unseen) = self.machine.unseen.as_mut().and_then(VecDeque::pop_front) {
            match unseen {
                Unseen::Operand(thunk) => _ = self.machine.force(thunk)?,
                Unseen::Call(value) => _ = self.value(value, None, Span::NONE)?,
            }
        }
        self.normals.truncate(kept);
        Ok(())
    }

    fn value(
        &mut self,
        value: ValueId,
        mut wanted: Option<&'a Type>,
        span: Span,
    ) -> Result<NormalId> {
        if let (&Value::Neutral(_, Some(own)), Some(other)) =
            (&self.machine.values[value.index()], wanted)
        {
            if !own.is_within(other) {
                return Err(mismatch(span, other, &self.describe(value)));
            }
            // It is read once, whichever type is asked for, and as it is at a base type.
            wanted = Some(own).filter(|own| !matches!(own, Type::Base(_)));
        }
        if let Some((wanted, sort)) = wanted.zip(self.sort_of_result(value))
            && !wanted.meets(sort)
        {
            return Err(mismatch(span, wanted, &self.describe(value)));
        }
        let key = (value, wanted.map(std::ptr::from_ref));
        if let Some(&known) = self.known.get(&key) {
            return known.ok_or_else(|| endless(span));
        }
        self.known.insert(key, None);
        self.machine.budget.descend(span)?;
        let normal = deeper(|| match wanted {
            Some(wanted) => self.reify(value, wanted, span),
            None => self.untyped(value, span),
        })?;
        self.machine.budget.ascend();
        self.known.insert(key, Some(normal));
        Ok(normal)
    }

    fn untyped(&mut self, value: ValueId, span: Span) -> Result<NormalId> {
        let program = self.machine.program;
        let (form, first, thunks, types) = match self.machine.values[value.index()].clone() {
            Value::Closure(lambda, mut environment) => {
                let (lambda, mut parts) = (&program[lambda], Vec::new());
                for &parameter in lambda.parameters.iter().chain(&lambda.rest) {
                    let variable = self.variable(
                        program[parameter].name,
                        None,
                        program[parameter].span,
                        &mut parts,
                    )?;
                    environment = self.machine.bind(parameter, variable, environment);
                }
                let body = self.machine.evaluate(lambda.body, environment)?;
                parts.push(self.value(body, None, program[lambda.body].span)?);
                return Ok(self.normal(Form::Lambda { has_rest: lambda.rest.is_some() }, parts));
            }
            Value::Operator(operator) if !self.machine.signatures.of(operator).is_pure() => {
                return Err(impure(span, &format!("`{}`", written_name(operator.name(program)))));
            }
            Value::Operator(operator) => {
                (Form::Free(Symbol::new(written_name(operator.name(program)))), None, vec![], None)
            }
            Value::Constant(datum) => (Form::Constant(datum), None, vec![], None),
            Value::Pair(first, rest) => (Form::Cons, None, vec![first, rest], None),
            Value::Neutral(neutral, _) => match neutral {
                Neutral::Bound(name) => (Form::Variable(name), None, vec![], None),
                Neutral::Free(name) => (Form::Free(name), None, vec![], None),
                Neutral::If(test, yes, no) => {
                    (Form::If, Some(self.value(test, None, span)?), vec![yes, no], None)
                }
                Neutral::Operation(name, operands) => {
                    if let Some(sort) =
                        Sort::signature(name.as_str()).0.filter(|_| self.machine.is_typed)
                    {
                        operands.iter().try_for_each(|&operand| self.check_sort(operand, sort))?;
                    }
                    (Form::Application, Some(self.normal(Form::Free(name), vec![])), operands, None)
                }
                Neutral::Application(operator, operands, types) => {
                    (Form::Application, Some(self.value(operator, None, span)?), operands, types)
                }
            },
        };
        let mut parts: Vec<_> = first.into_iter().collect();
        for (index, thunk) in thunks.into_iter().enumerate() {
            parts.push(self.read_back(thunk, types.map(|types| &types[index]))?);
        }
        Ok(self.normal(form, parts))
    }

    /// A new parameter, which is added to `parts`.
    fn variable(
        &mut self,
        name: Symbol,
        of: Option<&'a Type>,
        span: Span,
        parts: &mut Vec<NormalId>,
    ) -> Result<ThunkId> {
        let variable = self.machine.neutral(Neutral::Bound(name), of);
        parts.push(self.value(variable, None, span)?);
        Ok(self.machine.done(variable, span))
    }

    fn reify(&mut self, value: ValueId, wanted: &'a Type, span: Span) -> Result<NormalId> {
        let (program, own) = (self.machine.program, self.machine.values[value.index()].clone());
        let lambda =
            if let Value::Closure(lambda, _) = own { Some(&program[lambda]) } else { None };
        let span = lambda.map_or(span, |lambda| lambda.span);
        let (form, parts) = match (wanted, own) {
            (_, Value::Neutral(Neutral::If(test, yes, no), _)) => (
                Form::If,
                vec![
                    self.value(test, None, span)?,
                    self.read_back(yes, Some(wanted))?,
                    self.read_back(no, Some(wanted))?,
                ],
            ),
            (
                Type::Function { parameters, result },
                Value::Closure(..) | Value::Operator(_) | Value::Neutral(..),
            ) => {
                if lambda.is_some_and(|own| {
                    own.rest.is_none() && own.parameters.len() != parameters.len()
                }) {
                    return Err(mismatch(span, wanted, &self.describe(value)));
                }
                let (mut parts, mut operands) = (Vec::new(), Vec::new());
                for (index, of) in parameters.iter().enumerate() {
                    let own = lambda
                        .and_then(|lambda| lambda.parameters.get(index))
                        .map(|&name| &program[name]);
                    let name = own.map_or(
                        Symbol::new(if let Type::Function { .. } = of { "f" } else { "x" }),
                        |own| own.name,
                    );
                    operands.push(self.variable(
                        name,
                        Some(of),
                        own.map_or(span, |own| own.span),
                        &mut parts,
                    )?);
                }
                let body = self.machine.apply(value, operands, span)?;
                let body = self.machine.finish(body)?;
                parts.push(self.value(
                    body,
                    Some(result),
                    lambda.map_or(span, |lambda| program[lambda.body].span),
                )?);
                (Form::Lambda { has_rest: false }, parts)
            }
            (Type::Pair(types), Value::Pair(..) | Value::Neutral(..)) => {
                let (pair, mut parts) = (self.machine.done(value, span), Vec::new());
                for (index, of) in types.iter().enumerate() {
                    let part = self.machine.select(pair, index, span)?;
                    parts.push(self.read_back(part, Some(of))?);
                }
                (Form::Cons, parts)
            }
            (Type::Base(_), Value::Neutral(..)) => return self.value(value, None, span),
            (_, Value::Constant(datum)) if wanted.has_constant(&datum) => {
                (Form::Constant(datum), vec![])
            }
            _ => return Err(mismatch(span, wanted, &self.describe(value))),
        };
        Ok(self.normal(form, parts))
    }

    fn sort_of_result(&self, value: ValueId) -> Option<Sort> {
        match self.machine.values[value.index()] {
            Value::Neutral(Neutral::Operation(name, _), _) => Sort::signature(name.as_str()).1,
            _ => None,
        }
    }

    /// Of a primitive's operand.
    fn check_sort(&mut self, operand: ThunkId, sort: Sort) -> Result<()> {
        let value = self.machine.force(operand)?;
        let fits = match &self.machine.values[value.index()] {
            Value::Neutral(_, Some(own)) => own.meets(sort),
            Value::Neutral(..) => self.sort_of_result(value).is_none_or(|own| own.meets(sort)),
            Value::Constant(datum) => Sort::of(datum).is_some_and(|own| own.meets(sort)),
            _ => false,
        };
        if fits {
            Ok(())
        } else {
            Err(mismatch(self.machine.place(operand), &sort, &self.describe(value)))
        }
    }

    fn describe(&self, value: ValueId) -> String {
        match (&self.machine.values[value.index()], self.sort_of_result(value)) {
            (_, Some(sort)) => format!("a value of type `{sort}`"),
            (Value::Neutral(_, Some(own)), _) => format!("a value of type `{own}`"),
            (Value::Neutral(..), _) => "an unknown value".into(),
            (Value::Constant(datum), _) => format!("the constant `{datum}`"),
            (Value::Pair(..), _) => "a pair".into(),
            (&Value::Closure(lambda, _), _) => {
                format!(
                    "a procedure that takes {}",
                    arguments(self.machine.program[lambda].parameters.len())
                )
            }
            (Value::Operator(_), _) => "a procedure".into(),
        }
    }
}

fn mismatch(span: Span, wanted: &impl Display, found: &str) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("expected a value of type `{wanted}`, found {found}"))
}
