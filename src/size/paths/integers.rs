//! Arithmetic on symbolic values: steps by a constant, bounds on differences, and magnitudes.
//!
//! Only exact integers are followed. A float may be infinite, or too large for a step to change it.

use super::execution::{Execution, Step};
use super::terms::{Form, Measure, Quantity, TermId, is_small};
use crate::analysis::domain::kinds::{INTEGER, NUMBER};
use crate::builtins::primitives::Primitive;

/// A quantity plus a constant.
type Linear = (Quantity, i64);

const ZERO: Linear = (Quantity::Zero, 0);

impl Execution<'_, '_> {
    /// The result, if this is arithmetic that is followed.
    pub fn calculate(&mut self, primitive: Primitive, operands: &[TermId]) -> Step<Option<TermId>> {
        use Primitive::*;
        let is_test = matches!(primitive, NumberEqual | IsZero | Less | Greater | AtMost | AtLeast);
        if !is_test && !matches!(primitive, Add | Subtract | Multiply | Quotient | Abs) {
            return Ok(None);
        }
        operands.iter().try_for_each(|&operand| self.require(operand, NUMBER))?;
        let integers = operands.iter().map(|&operand| self.path.terms.integer(operand));
        let Some(integers) = integers.collect::<Option<Vec<_>>>() else {
            if is_test {
                self.note(|hazards| &mut hazards.inexact);
            }
            return Ok(None);
        };
        let (a, b) = (integers[0], integers.get(1).copied().unwrap_or(ZERO));
        let holds = match primitive {
            NumberEqual | IsZero => self.are_equal(a, b)?,
            Less => self.exceeds(b, a, 1)?,
            Greater => self.exceeds(a, b, 1)?,
            AtMost => self.exceeds(b, a, 0)?,
            AtLeast => self.exceeds(a, b, 0)?,
            _ => return Ok(Some(self.arithmetic(primitive, operands, a, b))),
        };
        Ok(Some(self.boolean(holds)))
    }

    /// The least that `a - b` can be.
    fn least(&self, a: Linear, b: Linear) -> Option<i64> {
        Some(self.path.terms.least(a.0, b.0)? + a.1 - b.1)
    }

    fn assume(&mut self, a: Linear, b: Linear, least: i64) {
        self.path.terms.assume(a.0, b.0, least - a.1 + b.1);
    }

    /// Whether `a - b >= by`.
    fn exceeds(&mut self, a: Linear, b: Linear, by: i64) -> Step<bool> {
        let may_hold = self.least(b, a).is_none_or(|least| -least >= by);
        let holds = self.decide(may_hold, self.least(a, b).is_none_or(|least| least < by))?;
        match holds {
            true => self.assume(a, b, by),
            false => self.assume(b, a, 1 - by),
        }
        Ok(holds)
    }

    pub fn are_equal(&mut self, a: Linear, b: Linear) -> Step<bool> {
        // A counter that differs from its limit is on one side or the other, and that decides
        // whether it gets there. For a length, two paths would only say the same twice.
        let is_length = |side: Linear| matches!(side.0, Quantity::Measured(..));
        let is_sided = self.least(a, b) >= Some(0) || self.least(b, a) >= Some(0);
        if is_sided || !is_length(a) && !is_length(b) {
            return Ok(self.exceeds(a, b, 0)? && self.exceeds(b, a, 0)?);
        }
        let holds = self.decide(true, true)?;
        if holds {
            self.assume(a, b, 0);
            self.assume(b, a, 0);
        }
        Ok(holds)
    }

    fn arithmetic(
        &mut self,
        primitive: Primitive,
        terms: &[TermId],
        a: Linear,
        b: Linear,
    ) -> TermId {
        use Primitive::*;
        use Quantity::Zero;
        let stepped = match (primitive, a, b) {
            (Add, (base, x), (Zero, y)) | (Add, (Zero, x), (base, y)) => Some((base, x + y)),
            (Subtract, (base, x), (Zero, y)) => Some((base, x - y)),
            (Multiply, (Zero, x), (Zero, y)) => Some((Zero, x * y)),
            _ => None,
        };
        if let Some((base, offset)) = stepped.filter(|stepped| is_small(stepped.1)) {
            return self.add(Form::Integer(base, offset), INTEGER);
        }
        let times = |index: usize, factor: i64| (terms[index], Measure::Magnitude, factor.abs());
        let both = || Form::Scalar(vec![times(0, 1), times(1, 1)], 0);
        let (low, high) = (self.least(a, ZERO), self.least(ZERO, a).map(|least| -least));
        // The form, and the least that the result can be.
        let (form, least) = match (primitive, a, b) {
            (Add, ..) => (both(), low.zip(self.least(b, ZERO)).map(|(a, b)| a + b)),
            (Subtract, ..) => (both(), self.least(a, b)),
            (Abs, ..) => (Form::Scalar(vec![times(0, 1)], 0), Some(0)),
            (Multiply, _, (Zero, factor)) => {
                let extreme = if factor < 0 { high } else { low };
                (Form::Scalar(vec![times(0, factor)], 0), extreme.map(|own| own * factor))
            }
            (Multiply, (Zero, _), (Quantity::Value(_) | Quantity::Measured(..), _)) => {
                return self.arithmetic(Multiply, &[terms[1], terms[0]], b, a);
            }
            (Quotient, _, (Zero, 2..)) => {
                let is_smaller = low > Some(0) || high.is_some_and(|high| high < 0);
                let form = Form::Scalar(vec![times(0, 1)], -i64::from(is_smaller));
                (form, (low >= Some(0)).then_some(0))
            }
            _ => (Form::Leaf, None),
        };
        let result = self.add(form, INTEGER);
        if let Some(least) = least {
            self.path.terms.assume(Quantity::Value(result), Zero, least);
        }
        result
    }
}
