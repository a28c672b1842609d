//! A pattern as core expressions: one that tests a value, and one for each variable's part of it.

use rustc_hash::FxHashSet;

use super::pattern::{PatternId, Patterns, Shape};
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::expand::emit::integer;
use crate::expand::expander::Expander;
use crate::expand::scope::Binding;
use crate::ir::{ExpressionId, VariableId};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Span, Symbol};

pub struct Compiler<'a> {
    pub patterns: &'a Patterns,
    pub dialect: Dialect,
    pub span: Span,
}

/// A part that lies this deep is given a name, so that a long pattern's tests are not quadratic.
const LONGEST_PATH: usize = 8;

/// A part of a variable's value.
#[derive(Clone)]
pub struct Place {
    root: VariableId,
    path: Vec<Step>,
}

#[derive(Clone, Copy)]
enum Step {
    Through(Primitive),
    Field(Symbol, usize),
}

/// The patterns to the left that bind variables, with their places.
pub(super) type Earlier = Vec<(PatternId, Place)>;

impl Place {
    pub fn of(root: VariableId) -> Self {
        Self { root, path: Vec::new() }
    }

    fn then(&self, step: Step) -> Self {
        Self { root: self.root, path: [&self.path[..], &[step]].concat() }
    }

    pub(super) fn through(&self, primitive: Primitive) -> Self {
        self.then(Step::Through(primitive))
    }
}

impl Compiler<'_> {
    pub fn test(
        &self,
        out: &mut Expander,
        pattern: PatternId,
        place: &Place,
    ) -> Result<ExpressionId> {
        self.test_after(out, pattern, place, &Earlier::new())
    }

    /// `body`, in the scope of the variables of a pattern that is known to match.
    pub fn with_bindings<'h>(
        &self,
        out: &mut Expander<'h>,
        pattern: PatternId,
        place: &Place,
        body: impl FnOnce(&mut Expander<'h>) -> Result<ExpressionId>,
    ) -> Result<ExpressionId> {
        self.with_variables(out, &[(pattern, place.clone())], |_| true, body)
    }

    /// `body`, in the scope of those variables to its left that the pattern's `code` names.
    fn with_earlier<'h>(
        &self,
        out: &mut Expander<'h>,
        code: &Datum,
        earlier: &Earlier,
        body: impl FnOnce(&mut Expander<'h>) -> Result<ExpressionId>,
    ) -> Result<ExpressionId> {
        if earlier.is_empty() {
            return body(out);
        }
        let mut named = FxHashSet::default();
        for name in code.parts().filter_map(Datum::as_symbol) {
            // In Racket, a pattern's variables do not hide the bindings around the `match`.
            if self.dialect != Dialect::Racket || out.lookup(name)?.is_none() {
                named.insert(name);
            }
        }
        self.with_variables(out, earlier, |name| named.contains(&name), body)
    }

    fn with_variables<'h>(
        &self,
        out: &mut Expander<'h>,
        matched: &[(PatternId, Place)],
        is_wanted: impl Fn(Symbol) -> bool,
        body: impl FnOnce(&mut Expander<'h>) -> Result<ExpressionId>,
    ) -> Result<ExpressionId> {
        // The values are written before any name is bound, since a variable must not capture a name
        // in the code to its left, as in `(= f (f . rest))`.
        let (mut values, mut left) = (Vec::new(), Earlier::new());
        for (pattern, place) in matched {
            for &(name, span) in self.patterns[*pattern].names.iter().filter(|it| is_wanted(it.0)) {
                values.push((name, span, self.value(out, name, *pattern, place, &mut left)?));
            }
            left.push((*pattern, place.clone()));
        }
        out.scoped(|out| {
            let bind = |(name, span, value)| (out.bind_variable(name, span), value);
            let lets = values.into_iter().map(bind).collect();
            let body = body(out)?;
            Ok(out.lets(lets, body, self.span))
        })
    }

    pub(super) fn read(&self, out: &mut Expander, place: &Place) -> Result<ExpressionId> {
        let span = self.span;
        out.charge(place.path.len(), span)?;
        let root = out.local(place.root, span);
        Ok(place.path.iter().fold(root, |value, &step| match step {
            Step::Through(primitive) => out.primitive(primitive, [value], span),
            Step::Field(tag, index) => {
                let operands =
                    [value, out.atom(Atom::Symbol(tag), span), out.atom(integer(index), span)];
                out.primitive(Primitive::RecordRef, operands, span)
            }
        }))
    }

    pub(super) fn is(
        &self,
        out: &mut Expander,
        test: Primitive,
        place: &Place,
    ) -> Result<ExpressionId> {
        self.read(out, &place.through(test))
    }

    /// The parts of a pattern that match parts of the value with no loop or choice between.
    fn parts(&self, pattern: PatternId, place: &Place) -> Vec<(PatternId, Place)> {
        match &self.patterns[pattern].shape {
            &Shape::Pair(first, rest) => {
                vec![(first, place.through(Primitive::Car)), (rest, place.through(Primitive::Cdr))]
            }
            &Shape::Vector(list) => vec![(list, place.through(Primitive::VectorToList))],
            Shape::Record(_, fields) => (fields.iter())
                .map(|&((tag, index), field)| (field, place.then(Step::Field(tag, index))))
                .collect(),
            Shape::And(parts) => parts.iter().map(|&part| (part, place.clone())).collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn test_after(
        &self,
        out: &mut Expander,
        pattern: PatternId,
        place: &Place,
        earlier: &Earlier,
    ) -> Result<ExpressionId> {
        let (mut earlier, mut tests) = (earlier.clone(), Vec::new());
        let (mut pending, mut scopes) = (vec![(pattern, place.clone())], Vec::new());
        while let Some((pattern, mut place)) = pending.pop() {
            if place.path.len() >= LONGEST_PATH {
                let (part, value) = (out.temporary("part", self.span), self.read(out, &place)?);
                scopes.push((std::mem::take(&mut tests), part, value));
                place = Place::of(part);
            }
            tests.extend(deeper(|| self.own_test(out, pattern, &place, &earlier))?);
            let parts = self.parts(pattern, &place);
            if parts.is_empty() && !self.patterns[pattern].names.is_empty() {
                earlier.push((pattern, place));
            }
            pending.extend(parts.into_iter().rev());
        }
        let last = out.conjunction(tests, self.span);
        Ok(scopes.into_iter().rfold(last, |rest, (mut tests, part, value)| {
            tests.push(out.lets(vec![(part, value)], rest, self.span));
            out.conjunction(tests, self.span)
        }))
    }

    /// What must hold of the value, apart from what its [`Self::parts`] ask.
    fn own_test(
        &self,
        out: &mut Expander,
        pattern: PatternId,
        place: &Place,
        earlier: &Earlier,
    ) -> Result<Option<ExpressionId>> {
        let span = self.span;
        let (primitive, other) = match &self.patterns[pattern].shape {
            Shape::Any | Shape::And(_) => return Ok(None),
            Shape::Variable => {
                let name = self.patterns[pattern].names[0].0;
                let Some(first) = self.earlier_value(out, name, earlier)? else { return Ok(None) };
                (Primitive::Equal, first)
            }
            Shape::Constant(datum) => match datum.as_atom() {
                Some(Atom::Null) => return self.is(out, Primitive::IsNull, place).map(Some),
                None | Some(Atom::String(_) | Atom::Bytes(_)) => {
                    (Primitive::Equal, out.constant(datum, span)?)
                }
                Some(_) => (Primitive::Eqv, out.constant(datum, span)?),
            },
            Shape::Same(value) => (
                Primitive::Equal,
                self.with_earlier(out, value, earlier, |out| out.expression(value))?,
            ),
            &Shape::Record(tag, _) => (Primitive::IsRecord, out.atom(Atom::Symbol(tag), span)),
            Shape::Pair(..) => return self.is(out, Primitive::IsPair, place).map(Some),
            Shape::Vector(_) => return self.is(out, Primitive::IsVector, place).map(Some),
            &Shape::Repeat(repeat) => {
                return self.test_repeat(out, (pattern, repeat), place, earlier).map(Some);
            }
            Shape::Or(parts) => {
                let tests = parts.iter().map(|&part| self.test_after(out, part, place, earlier));
                let tests = tests.collect::<Result<_>>()?;
                return Ok(Some(out.disjunction(tests, span)));
            }
            &Shape::Not(inner) => {
                let test = self.test_after(out, inner, place, earlier)?;
                return Ok(Some(out.primitive(Primitive::Not, [test], span)));
            }
            Shape::Satisfies(predicate) => {
                return self.apply(out, predicate, place, earlier).map(Some);
            }
            Shape::View(view, inner) => {
                let (seen, value) =
                    (out.temporary("view", span), self.apply(out, view, place, earlier)?);
                let test = self.test_after(out, *inner, &Place::of(seen), earlier)?;
                return Ok(Some(out.lets(vec![(seen, value)], test, span)));
            }
        };
        let value = self.read(out, place)?;
        Ok(Some(out.primitive(primitive, [value, other], span)))
    }

    /// Calls a procedure that the pattern names, which may use the variables to its left.
    fn apply(
        &self,
        out: &mut Expander,
        procedure: &Datum,
        place: &Place,
        earlier: &Earlier,
    ) -> Result<ExpressionId> {
        let operand = self.read(out, place)?;
        self.with_earlier(out, procedure, earlier, |out| {
            out.call(procedure, vec![operand], procedure.span)
        })
    }

    /// The value of a variable, if a pattern to the left binds it.
    pub(super) fn earlier_value(
        &self,
        out: &mut Expander,
        name: Symbol,
        earlier: &Earlier,
    ) -> Result<Option<ExpressionId>> {
        let first = earlier.iter().position(|(other, _)| self.patterns[*other].binds(name));
        let value = |first: usize| {
            let (pattern, place) = &earlier[first];
            self.value(out, name, *pattern, place, &mut earlier[..first].to_vec())
        };
        first.map(value).transpose()
    }

    /// The value of a variable, given that the pattern matches. A test or a view that has to be
    /// run again sees the same `earlier` patterns as it did the first time. They are left as they were.
    pub(super) fn value(
        &self,
        out: &mut Expander,
        name: Symbol,
        pattern: PatternId,
        place: &Place,
        earlier: &mut Earlier,
    ) -> Result<ExpressionId> {
        let span = self.span;
        if !self.patterns[pattern].binds(name) {
            return Ok(out.boolean(false, span));
        }
        deeper(|| match &self.patterns[pattern].shape {
            Shape::Or(parts) => {
                let mut value = self.value(out, name, parts[parts.len() - 1], place, earlier)?;
                for &part in parts.iter().rev().skip(1) {
                    let test = self.test_after(out, part, place, earlier)?;
                    let own = self.value(out, name, part, place, earlier)?;
                    value = out.branch(test, own, value, span);
                }
                Ok(value)
            }
            Shape::View(view, inner) => {
                let (seen, value) =
                    (out.temporary("view", span), self.apply(out, view, place, earlier)?);
                let part = self.value(out, name, *inner, &Place::of(seen), earlier)?;
                Ok(out.lets(vec![(seen, value)], part, span))
            }
            &Shape::Repeat(repeat) if self.is_plain(repeat) => self.read(out, place),
            &Shape::Repeat(repeat) if self.patterns[repeat.each].binds(name) => {
                let left = earlier.clone();
                let step = |out: &mut Expander, element: &Place, next| {
                    let earlier = &mut self.seen_by_elements(repeat, earlier);
                    let first = self.value(out, name, repeat.each, element, earlier)?;
                    let list = out.primitive(Primitive::Cons, [first, next], span);
                    self.retested(out, repeat.each, element, earlier, list)
                };
                self.walk(
                    out,
                    repeat,
                    (place, &left),
                    step,
                    |out, _| Ok(out.atom(Atom::Null, span)),
                )
            }
            &Shape::Repeat(repeat) => {
                let left = earlier.clone();
                let end = |out: &mut Expander, at: &Place| {
                    let value = self.value(out, name, repeat.rest, at, earlier)?;
                    self.retested(out, repeat.rest, at, earlier, value)
                };
                self.walk(out, repeat, (place, &left), |_, _, next| Ok(next), end)
            }
            _ => {
                let count = earlier.len();
                for (part, place) in self.parts(pattern, place) {
                    if self.patterns[part].binds(name) {
                        let value = self.value(out, name, part, &place, earlier);
                        earlier.truncate(count);
                        return value;
                    }
                    earlier.push((part, place));
                }
                self.read(out, place)
            }
        })
    }

    /// `value`, under a test that is known to pass. The analysis does not carry what the testing
    /// loop learnt into the loop that collects, so this tells it again.
    fn retested(
        &self,
        out: &mut Expander,
        pattern: PatternId,
        place: &Place,
        earlier: &Earlier,
        value: ExpressionId,
    ) -> Result<ExpressionId> {
        let mut pending = vec![pattern];
        while let Some(part) = pending.pop() {
            let shape = &self.patterns[part].shape;
            if let Shape::Same(code) | Shape::Satisfies(code) | Shape::View(code, _) = shape {
                // Only a primitive is sure to have no effect and to answer the same.
                let binding = code.as_symbol().map(|name| out.lookup(name)).transpose()?.flatten();
                if !matches!(binding, Some(Binding::Primitive(_))) {
                    return Ok(value);
                }
            }
            pending.extend(shape.parts());
        }
        let test = self.test_after(out, pattern, place, earlier)?;
        let operands =
            [out.atom(Atom::String("match".into()), self.span), out.atom(Atom::Null, self.span)];
        let never = out.primitive(Primitive::Abort, operands, self.span);
        Ok(out.branch(test, value, never, self.span))
    }
}
