//! The rules for operators. Pairs are lazy. Any other operator runs if its operands are data, and
//! is otherwise part of the normal form.

use std::mem::discriminant;

use super::Type;
use super::machine::{Machine, Neutral, Outcome, ThunkId, Value, bytes_in, impure};
use crate::builtins::dialect::written_name;
use crate::builtins::library;
use crate::builtins::signature::{Signature, sorts};
use crate::diagnostic::Result;
use crate::ir::{Operator, sort_of};
use crate::standard::Calculated;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

/// What an operator is taken to have worked on, if it gave up.
const ABANDONED_BYTES: usize = 1 << 27;

impl Machine<'_> {
    pub fn operate(
        &mut self,
        operator: Operator,
        operands: Vec<ThunkId>,
        span: Span,
    ) -> Result<Outcome> {
        let full = operator.name(self.program);
        // An unfolding stands for the procedure that it is named after.
        let name = written_name(full);
        let is_variant = name != full;
        let name = name.strip_prefix('%').map_or(name, |name| {
            name.split_once('/').filter(|p| !p.0.is_empty()).map_or(name, |p| p.0)
        });
        if full.starts_with("%record") {
            return Err(impure(span, "a record"));
        }
        let signature = self.signature(operator, &operands)?;
        if !signature.is_pure() {
            return Err(impure(span, &format!("`{name}`")));
        }
        let is_plain = match operator {
            Operator::Global(global) => self.program[global].role.is_none() && !is_variant,
            Operator::Primitive(_) => true,
        };
        if signature.is_identity() {
            return self.force(operands[0]).map(Outcome::Value);
        }
        if is_plain && let Some(outcome) = self.structural(name, &operands, span)? {
            return Ok(outcome);
        }
        let value = match self.calculate(operator, signature, &operands)? {
            Some(datum) => self.constant(&datum, span),
            None => {
                self.copies.may_be_compared |= signature.identifies;
                self.neutral(Neutral::Operation(Symbol::new(name), operands), None)
            }
        };
        Ok(Outcome::Value(value))
    }

    /// Some operators, such as `format`, are pure on some operands, which are then looked at.
    fn signature(&mut self, operator: Operator, operands: &[ThunkId]) -> Result<Signature> {
        let mut known = vec![sorts::ANY; operands.len()];
        let signature = self.signatures.of_call(operator, &known);
        let Some(&first) = operands.first().filter(|_| !signature.is_pure()) else {
            return Ok(signature);
        };
        let first = self.force(first)?;
        if let Value::Constant(datum) = &self.values[first.index()] {
            known[0] = sort_of(datum);
        }
        let sharper = self.signatures.of_call(operator, &known);
        Ok(if sharper.returns == 0 { signature } else { sharper })
    }

    /// Runs an operator on copies of its operands, if they are all data.
    fn calculate(
        &mut self,
        operator: Operator,
        signature: Signature,
        operands: &[ThunkId],
    ) -> Result<Option<Datum>> {
        let mut data = Vec::new();
        for &operand in operands {
            let Some(datum) = self.datum(operand)? else { return Ok(None) };
            data.push(datum);
        }
        // Copies do not tell which objects are the same one.
        let is_object = |datum: &Datum| sort_of(datum) & sorts::OBJECT != 0;
        let objects = data.iter().filter(|datum| is_object(datum));
        let hands_on = (0..data.len()).any(|at| signature.lets_out(at) && is_object(&data[at]));
        if signature.aborts() || signature.identifies && objects.count() > 1 {
            return Ok(None);
        }
        Ok(match self.calculator.apply(operator, &data) {
            Calculated::Value(datum) => {
                let is_copy = hands_on && is_object(&datum);
                self.copies.are_made |= is_copy;
                Some(datum).filter(|it| is_writable(it) && !(is_copy && self.copies.are_forbidden))
            }
            Calculated::Fails | Calculated::Unsupported => None,
            Calculated::Unknown => {
                self.budget.work_on(ABANDONED_BYTES);
                None
            }
        })
    }

    /// The operators that need only the outside of their operands.
    fn structural(
        &mut self,
        name: &'static str,
        operands: &[ThunkId],
        span: Span,
    ) -> Result<Option<Outcome>> {
        let thunk = match (name, operands, library::selector_path(name)) {
            ("cons", &[first, rest], _) => self.list(&[first], Some(rest), span),
            ("list", ..) => self.list(operands, None, span),
            (_, &[pair], Some(path)) => path.bytes().rev().try_fold(pair, |pair, letter| {
                self.select(pair, usize::from(letter == b'd'), span)
            })?,
            ("eq?" | "eqv?", &[a, b], _) => match self.are_same(a, b)? {
                Some(answer) => self.atom(Atom::Boolean(answer), span),
                None => return Ok(None),
            },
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
                self.atom(Atom::Boolean(name == own), span)
            }
            _ => return self.list_operation(name, operands, span),
        };
        self.force(thunk).map(|value| Some(Outcome::Value(value)))
    }

    /// The answer of `eq?`, where it needs no look inside.
    fn are_same(&mut self, a: ThunkId, b: ThunkId) -> Result<Option<bool>> {
        let (a, b) = (self.force(a)?, self.force(b)?);
        Ok(match (&self.values[a.index()], &self.values[b.index()]) {
            (Value::Neutral(..), _) | (_, Value::Neutral(..)) => None,
            _ if a == b => Some(true),
            (Value::Closure(..), Value::Operator(_)) | (Value::Operator(_), Value::Closure(..)) => {
                None
            }
            (a, b) => (discriminant(a) != discriminant(b)).then_some(false),
        })
    }

    fn datum(&mut self, thunk: ThunkId) -> Result<Option<Datum>> {
        let (items, end) = self.items(thunk)?;
        let Value::Constant(tail) = self.values[end.index()].clone() else { return Ok(None) };
        // Shared parts are copied for each use, so a small value can make a huge datum.
        self.budget.bytes += items.len() * size_of::<Datum>();
        self.budget.work_on(bytes_in(&tail));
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

/// Whether it can stand in a normal form as a constant.
fn is_writable(datum: &Datum) -> bool {
    !matches!(datum.kind, Kind::Atom(Atom::Procedure(_) | Atom::Opaque(_)) | Kind::Labelled(..))
        && deeper(|| datum.children().iter().all(is_writable))
}
