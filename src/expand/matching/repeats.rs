//! Patterns with an ellipsis, as loops down the list.

use super::compile::{Compiler, Earlier, Place};
use super::pattern::{PatternId, Repeat, Shape};
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::expand::expander::Expander;
use crate::ir::ExpressionId;
use crate::syntax::Atom;

impl Compiler<'_> {
    /// Whether there are more than `count` pairs in a row at the place.
    pub(super) fn exceeds(
        &self,
        out: &mut Expander,
        count: usize,
        place: &Place,
    ) -> Result<ExpressionId> {
        let (mut place, mut tests) = (place.clone(), Vec::new());
        for _ in 0..=count {
            tests.push(self.is(out, Primitive::IsPair, &place)?);
            place = place.through(Primitive::Cdr);
        }
        Ok(out.conjunction(tests, self.span))
    }

    /// Whether the repeat takes a whole list, with no test of its elements.
    pub(super) fn is_plain(&self, repeat: Repeat) -> bool {
        matches!(self.patterns[repeat.each].shape, Shape::Any | Shape::Variable)
            && matches!(&self.patterns[repeat.rest].shape,
                Shape::Constant(end) if end.as_atom() == Some(&Atom::Null))
    }

    /// A variable under the ellipsis stands for a list, which its other occurrences must equal.
    /// But Wright's `match` compares each element, unless the ellipsis ends a list of it alone.
    fn compares_whole_list(&self, repeat: Repeat) -> bool {
        self.dialect == Dialect::Racket || self.is_plain(repeat)
    }

    /// Those of the earlier patterns whose variables are in scope as each element is matched.
    pub(super) fn seen_by_elements(&self, repeat: Repeat, earlier: &Earlier) -> Earlier {
        let names = &self.patterns[repeat.each].names;
        let is_seen = |other: PatternId| {
            !self.compares_whole_list(repeat)
                || !names.iter().any(|&(name, _)| self.patterns[other].binds(name))
        };
        earlier.iter().filter(|(other, _)| is_seen(*other)).cloned().collect()
    }

    /// A loop down the repeated elements. `step` is given the place of one and the call that
    /// goes on to the next; `end` is given the place of what follows them.
    pub(super) fn walk(
        &self,
        out: &mut Expander,
        repeat: Repeat,
        (place, earlier): (&Place, &Earlier),
        step: impl FnOnce(&mut Expander, &Place, ExpressionId) -> Result<ExpressionId>,
        end: impl FnOnce(&mut Expander, &Place) -> Result<ExpressionId>,
    ) -> Result<ExpressionId> {
        let span = self.span;
        let (name, list) = (out.temporary("match", span), out.temporary("list", span));
        let (element, here) = (out.temporary("element", span), Place::of(list));
        let more = match repeat.is_greedy {
            true => self.can_take(out, repeat, 1, &here, earlier)?,
            false => self.exceeds(out, repeat.trailing, &here)?,
        };
        let (first, later) =
            (out.unary(Primitive::Car, list, span), out.unary(Primitive::Cdr, list, span));
        let next = out.call_local(name, vec![later], span);
        let step = step(out, &Place::of(element), next)?;
        let (step, end) = (out.lets(vec![(element, first)], step, span), end(out, &here)?);
        let (body, start) = (out.branch(more, step, end, span), self.read(out, place)?);
        Ok(out.iteration(name, vec![(list, start)], body, span))
    }

    /// Whether a greedy repeat can take at least `count` elements, and leave a list that matches.
    fn can_take(
        &self,
        out: &mut Expander,
        repeat: Repeat,
        count: usize,
        place: &Place,
        earlier: &Earlier,
    ) -> Result<ExpressionId> {
        let (span, unshared) = (self.span, self.seen_by_elements(repeat, earlier));
        let takes_first = |out: &mut Expander, place: &Place| -> Result<_> {
            let first = place.through(Primitive::Car);
            Ok(vec![
                self.is(out, Primitive::IsPair, place)?,
                self.test_after(out, repeat.each, &first, &unshared)?,
            ])
        };
        let (mut tests, mut place) = (Vec::new(), place.clone());
        for _ in 0..count {
            tests.extend(takes_first(out, &place)?);
            place = place.through(Primitive::Cdr);
        }
        let (name, list) = (out.temporary("match", span), out.temporary("list", span));
        let mut more = takes_first(out, &Place::of(list))?;
        let later = out.unary(Primitive::Cdr, list, span);
        more.push(out.call_local(name, vec![later], span));
        let ends = self.test_after(out, repeat.rest, &Place::of(list), earlier)?;
        let more = out.conjunction(more, span);
        let (body, start) = (out.disjunction(vec![ends, more], span), self.read(out, &place)?);
        tests.push(out.iteration(name, vec![(list, start)], body, span));
        Ok(out.conjunction(tests, span))
    }

    pub(super) fn test_repeat(
        &self,
        out: &mut Expander,
        (pattern, repeat): (PatternId, Repeat),
        place: &Place,
        earlier: &Earlier,
    ) -> Result<ExpressionId> {
        let mut tests = Vec::new();
        if let Some(count) = repeat.least.checked_sub(1).filter(|_| !repeat.is_greedy) {
            tests.push(self.exceeds(out, count + repeat.trailing, place)?);
        }
        if let Some(most) = repeat.most {
            let too_long = self.exceeds(out, most + repeat.trailing, place)?;
            tests.push(out.primitive(Primitive::Not, [too_long], self.span));
        }
        let unshared = self.seen_by_elements(repeat, earlier);
        tests.push(if self.is_plain(repeat) {
            self.is(out, Primitive::IsList, place)?
        } else if repeat.is_greedy {
            self.can_take(out, repeat, repeat.least, place, earlier)?
        } else {
            let step = |out: &mut Expander, element: &Place, next| {
                let test = self.test_after(out, repeat.each, element, &unshared)?;
                Ok(out.conjunction(vec![test, next], self.span))
            };
            self.walk(out, repeat, (place, earlier), step, |out, at| {
                self.test_after(out, repeat.rest, at, earlier)
            })?
        });
        for &(name, _) in &self.patterns[repeat.each].names {
            let is_earlier = earlier.iter().any(|(other, _)| self.patterns[*other].binds(name));
            let other = if is_earlier && self.compares_whole_list(repeat) {
                self.earlier_value(out, name, earlier)?
            } else if !is_earlier && self.patterns[repeat.rest].binds(name) {
                let end = |out: &mut Expander, at: &Place| {
                    self.value(out, name, repeat.rest, at, &mut earlier.clone())
                };
                Some(self.walk(out, repeat, (place, earlier), |_, _, next| Ok(next), end)?)
            } else {
                None
            };
            let Some(other) = other else { continue };
            let own = self.value(out, name, pattern, place, &mut earlier.clone())?;
            tests.push(out.primitive(Primitive::Equal, [own, other], self.span));
        }
        Ok(out.conjunction(tests, self.span))
    }
}
