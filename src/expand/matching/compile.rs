//! A pattern as core expressions: one that tests a value, and one for each variable's part of it.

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
        self.with_earlier(out, &[(pattern, place.clone())], body)
    }

    pub(super) fn with_earlier<'h>(
        &self,
        out: &mut Expander<'h>,
        earlier: &[(PatternId, Place)],
        body: impl FnOnce(&mut Expander<'h>) -> Result<ExpressionId>,
    ) -> Result<ExpressionId> {
        out.scoped(|out| {
            let mut lets = Vec::new();
            for (pattern, place) in earlier {
                for &(name, span) in &self.patterns[*pattern].names {
                    let value = self.value(out, name, *pattern, place)?;
                    lets.push((out.bind_variable(name, span), value));
                }
            }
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
                let first = earlier.iter().find(|(other, _)| self.patterns[*other].binds(name));
                let Some((first, at)) = first else { return Ok(None) };
                (Primitive::Equal, self.value(out, name, *first, at)?)
            }
            Shape::Constant(datum) => match datum.as_atom() {
                Some(Atom::Null) => return self.is(out, Primitive::IsNull, place).map(Some),
                None | Some(Atom::String(_) | Atom::Bytes(_)) => {
                    (Primitive::Equal, out.constant(datum, span)?)
                }
                Some(_) => (Primitive::Eqv, out.constant(datum, span)?),
            },
            Shape::Same(value) => {
                let used = self.used_by(value, earlier);
                (Primitive::Equal, self.with_earlier(out, used, |out| out.expression(value))?)
            }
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
        let used = self.used_by(procedure, earlier);
        self.with_earlier(out, used, |out| out.call(procedure, vec![operand], procedure.span))
    }

    /// All of `earlier` if the expression names one of its variables, and otherwise none.
    fn used_by<'e>(&self, expression: &Datum, earlier: &'e Earlier) -> &'e [(PatternId, Place)] {
        let mut pending = vec![expression];
        while let Some(datum) = pending.pop().filter(|_| !earlier.is_empty()) {
            match datum.as_symbol() {
                Some(name) if earlier.iter().any(|(p, _)| self.patterns[*p].binds(name)) => {
                    return earlier;
                }
                _ => pending.extend(datum.children()),
            }
        }
        &[]
    }

    /// The value of a variable, given that the pattern matches.
    pub(super) fn value(
        &self,
        out: &mut Expander,
        name: Symbol,
        pattern: PatternId,
        place: &Place,
    ) -> Result<ExpressionId> {
        let span = self.span;
        if !self.patterns[pattern].binds(name) {
            return Ok(out.boolean(false, span));
        }
        deeper(|| match &self.patterns[pattern].shape {
            Shape::Or(parts) => {
                let mut value = self.value(out, name, parts[parts.len() - 1], place)?;
                for &part in parts.iter().rev().skip(1) {
                    let (test, own) =
                        (self.test(out, part, place)?, self.value(out, name, part, place)?);
                    value = out.branch(test, own, value, span);
                }
                Ok(value)
            }
            Shape::View(view, inner) => {
                let (seen, value) =
                    (out.temporary("view", span), self.apply(out, view, place, &vec![])?);
                let part = self.value(out, name, *inner, &Place::of(seen))?;
                Ok(out.lets(vec![(seen, value)], part, span))
            }
            &Shape::Repeat(repeat) if self.is_plain(repeat) => self.read(out, place),
            &Shape::Repeat(repeat) if self.patterns[repeat.each].binds(name) => {
                let step = |out: &mut Expander, element: &Place, next| {
                    let first = self.value(out, name, repeat.each, element)?;
                    let list = out.primitive(Primitive::Cons, [first, next], span);
                    self.retested(out, repeat.each, element, list)
                };
                self.walk(out, repeat, place, step, |out, _| Ok(out.atom(Atom::Null, span)))
            }
            &Shape::Repeat(repeat) => {
                let end = |out: &mut Expander, at: &Place| {
                    let value = self.value(out, name, repeat.rest, at)?;
                    self.retested(out, repeat.rest, at, value)
                };
                self.walk(out, repeat, place, |_, _, next| Ok(next), end)
            }
            _ => {
                let mut parts = self.parts(pattern, place).into_iter();
                match parts.find(|(part, _)| self.patterns[*part].binds(name)) {
                    Some((part, place)) => self.value(out, name, part, &place),
                    None => self.read(out, place),
                }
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
        let test = self.test(out, pattern, place)?;
        let operands =
            [out.atom(Atom::String("match".into()), self.span), out.atom(Atom::Null, self.span)];
        let never = out.primitive(Primitive::Abort, operands, self.span);
        Ok(out.branch(test, value, never, self.span))
    }
}
