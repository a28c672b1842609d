//! The rules for operators. Pairs are lazy. Any other operator runs if its operands are data, and
//! is otherwise part of the normal form.

use super::Type;
use super::effects::{self, aborts};
use super::machine::{Environment, Machine, Neutral, Outcome, ThunkId, Value, ValueId, impure};
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::{GlobalId, library};
use crate::standard::{Calculated, Operator};
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

impl Machine<'_> {
    pub fn operate(
        &mut self,
        operator: Operator,
        operands: Vec<ThunkId>,
        span: Span,
    ) -> Result<Outcome> {
        let full = effects::name(self.program, operator);
        // An unfolding stands for the procedure that it is named after.
        let name = full.strip_prefix('%').map_or(full, |name| {
            name.split_once('/').filter(|p| !p.0.is_empty()).map_or(name, |p| p.0)
        });
        if name.starts_with("record") && name != full {
            return Err(impure(span, "a record"));
        }
        if !self.survey.of(operator).is_pure() {
            return Err(impure(span, &format!("`{name}`")));
        }
        if let Some(outcome) = self.structural(name, &operands, span)? {
            return Ok(outcome);
        }
        let mut data = Vec::new();
        for &operand in &operands {
            let Some(datum) = self.datum(operand)?.filter(|_| !aborts(name)) else { break };
            data.push(datum);
        }
        if data.len() == operands.len()
            && let Calculated::Value(datum) = self.calculator.apply(operator, &data)
            && !matches!(datum.as_atom(), Some(Atom::Procedure(_) | Atom::Opaque(_)))
        {
            return Ok(Outcome::Value(self.constant(&datum, span)));
        }
        Ok(Outcome::Value(self.neutral(Neutral::Operation(Symbol::new(name), operands), None)))
    }

    /// The operators that need only the outside of their operands.
    fn structural(
        &mut self,
        name: &'static str,
        operands: &[ThunkId],
        span: Span,
    ) -> Result<Option<Outcome>> {
        let path = name.strip_prefix('c').and_then(|name| name.strip_suffix('r'));
        let path = path
            .filter(|path| !path.is_empty() && path.bytes().all(|letter| b"ad".contains(&letter)));
        let thunk = match (name, operands, path) {
            ("cons", &[first, rest], _) => self.list(&[first], Some(rest), span),
            ("list", ..) => self.list(operands, None, span),
            ("_sim-memoize" | "_sim-generalize", &[value], _) => value,
            (_, &[pair], Some(path)) => path.bytes().rev().try_fold(pair, |pair, letter| {
                self.select(pair, usize::from(letter == b'd'), span)
            })?,
            ("append", &[first, second], _) => match self.spine(first)? {
                Some(items) => self.list(&items, Some(second), span),
                None => return Ok(None),
            },
            ("apply", &[procedure, ref first @ .., last], _) => {
                let Some(rest) = self.spine(last)? else { return Ok(None) };
                let procedure = self.force(procedure)?;
                return self.apply(procedure, [first, &rest].concat(), span).map(Some);
            }
            ("length", &[list], _) => {
                let length =
                    self.spine(list)?.map(|items| Atom::Number(Number::Small(items.len() as i64)));
                return Ok(length.map(|length| self.atom(length, span)));
            }
            (
                "pair?" | "procedure?" | "null?" | "not" | "symbol?" | "number?" | "boolean?"
                | "string?",
                &[operand],
                _,
            ) => {
                let value = self.force(operand)?;
                let own = match self.values[value.index()] {
                    Value::Pair(..) | Value::Neutral(_, Some(Type::Pair(_))) => "pair?",
                    Value::Closure(..)
                    | Value::Operator(_)
                    | Value::Neutral(_, Some(Type::Function { .. })) => "procedure?",
                    _ => return Ok(None),
                };
                return Ok(Some(self.atom(Atom::Boolean(name == own), span)));
            }
            _ => return self.unfold(name, operands, span),
        };
        self.force(thunk).map(|value| Some(Outcome::Value(value)))
    }

    fn atom(&mut self, atom: Atom, span: Span) -> Outcome {
        Outcome::Value(self.value(Value::Constant(Datum::atom(atom, span))))
    }

    /// One step of `map` or the like, if its list has a known start.
    fn unfold(&mut self, name: &str, operands: &[ThunkId], span: Span) -> Result<Option<Outcome>> {
        let (program, wanted) = (self.program, format!("%{name}/{}", operands.len()));
        let (Some(&list), Some(_)) = (operands.last(), library::topic(&wanted)) else {
            return Ok(None);
        };
        let global = program.globals.iter().position(|global| global.name.as_str() == wanted);
        let lambda = global.and_then(|global| program.lambda_of(GlobalId::from(global)));
        let list = self.force(list)?;
        let lambda = lambda.filter(|_| !matches!(self.values[list.index()], Value::Neutral(..)));
        lambda.map(|lambda| self.enter(lambda, Environment(0), operands, span)).transpose()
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
            _ => None,
        };
        let part = self.neutral(Neutral::Operation(Symbol::new(name), vec![pair]), of);
        Ok(self.done(part, span))
    }

    /// The elements of a list, as far as they are known, and what follows them.
    fn items(&mut self, list: ThunkId) -> Result<(Vec<ThunkId>, ValueId)> {
        let (mut items, mut rest) = (Vec::new(), self.force(list)?);
        while let Value::Pair(first, next) = self.values[rest.index()] {
            self.step(self.place(first))?;
            items.push(first);
            rest = self.force(next)?;
        }
        Ok((items, rest))
    }

    fn spine(&mut self, list: ThunkId) -> Result<Option<Vec<ThunkId>>> {
        let (items, end) = self.items(list)?;
        Ok(matches!(&self.values[end.index()], Value::Constant(end) if end.as_list().is_some())
            .then_some(items))
    }

    fn datum(&mut self, thunk: ThunkId) -> Result<Option<Datum>> {
        let (items, end) = self.items(thunk)?;
        let Value::Constant(tail) = self.values[end.index()].clone() else { return Ok(None) };
        let mut data = Vec::new();
        for item in items {
            let Some(datum) = self.nested(self.place(item), |this| this.datum(item))? else {
                return Ok(None);
            };
            data.push(datum);
        }
        Ok(Some(Datum::dotted(data, tail, Span::NONE)))
    }
}
