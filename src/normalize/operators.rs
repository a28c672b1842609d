//! The rules for operators. Pairs are lazy. Any other operator runs if its operands are data, and
//! is otherwise part of the normal form.

use std::mem::discriminant;

use super::Type;
use super::effects::{self, aborts};
use super::machine::{Machine, Neutral, Outcome, ThunkId, Value, bytes_in, impure};
use crate::builtins::library;
use crate::diagnostic::Result;
use crate::standard::{Calculated, Operator};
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
        let value = match self.calculate(operator, name, &operands)? {
            Some(datum) => self.constant(&datum, span),
            None => self.neutral(Neutral::Operation(Symbol::new(name), operands), None),
        };
        Ok(Outcome::Value(value))
    }

    /// Runs an operator on copies of its operands, if they are all data.
    fn calculate(
        &mut self,
        operator: Operator,
        name: &str,
        operands: &[ThunkId],
    ) -> Result<Option<Datum>> {
        let mut data = Vec::new();
        for &operand in operands {
            let Some(datum) = self.datum(operand)? else { return Ok(None) };
            data.push(datum);
        }
        // Copies do not tell which objects are the same one.
        let objects = data.iter().filter(|datum| {
            matches!(datum.as_atom(), None | Some(Atom::String(_) | Atom::Bytes(_)))
        });
        let sees_identity = matches!(
            name,
            "eq?" | "eqv?" | "memq" | "memv" | "assq" | "assv" | "delq" | "delv" | "remq" | "remv"
        );
        if aborts(name) || sees_identity && objects.count() > 1 {
            return Ok(None);
        }
        Ok(match self.calculator.apply(operator, &data) {
            Calculated::Value(datum) => Some(datum).filter(is_writable),
            Calculated::Fails => None,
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
            ("_sim-memoize" | "_sim-generalize", &[value], _) => value,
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
