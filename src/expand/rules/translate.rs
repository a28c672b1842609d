//! Patterns and templates as code: tests and selectors, which the analysis can follow, and `cons`.

use rustc_hash::FxHashMap;

use super::{Element, Loop, Pattern, Rules, Sequence, Slot, Template};
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::expand::emit::{Lets, integer};
use crate::expand::expander::Expander;
use crate::ir::{ExpressionId, VariableId};
use crate::support::deeper;
use crate::syntax::{Atom, Span};

pub struct Translator<'a, 'h> {
    out: &'a mut Expander<'h>,
    rules: &'a Rules,
    span: Span,
    /// The variable that holds each slot.
    pub slots: FxHashMap<Slot, VariableId>,
    /// Whether a pattern is being tested, or else taken apart once it has matched.
    is_testing: bool,
    /// Each is a value for a variable, or else a test.
    steps: Vec<(Option<VariableId>, ExpressionId)>,
}

impl<'a, 'h> Translator<'a, 'h> {
    pub fn new(out: &'a mut Expander<'h>, rules: &'a Rules, span: Span) -> Self {
        let (slots, is_testing, steps) = Default::default();
        Self { out, rules, span, slots, is_testing, steps }
    }

    pub fn test(&mut self, pattern: usize, value: VariableId) -> Result<ExpressionId> {
        let (steps, span) = (self.steps(pattern, value, true)?, self.span);
        let mut test = None;
        for (variable, value) in steps.into_iter().rev() {
            test = match (variable, test) {
                (Some(variable), rest) => {
                    rest.map(|rest| self.out.lets(vec![(variable, value)], rest, span))
                }
                (None, rest) => {
                    Some(self.out.conjunction([value].into_iter().chain(rest).collect(), span))
                }
            };
        }
        Ok(test.unwrap_or_else(|| self.out.boolean(true, span)))
    }

    /// Fills `slots` from a value that matches.
    pub fn bindings(&mut self, pattern: usize, value: VariableId) -> Result<Lets> {
        let steps = self.steps(pattern, value, false)?.into_iter();
        Ok(steps.filter_map(|(variable, value)| Some((variable?, value))).collect())
    }

    fn steps(
        &mut self,
        pattern: usize,
        value: VariableId,
        is_testing: bool,
    ) -> Result<Vec<(Option<VariableId>, ExpressionId)>> {
        self.is_testing = is_testing;
        let outer = std::mem::take(&mut self.steps);
        self.pattern(pattern, value)?;
        Ok(std::mem::replace(&mut self.steps, outer))
    }

    fn require(&mut self, test: impl FnOnce(&mut Self) -> Result<ExpressionId>) -> Result<()> {
        if self.is_testing {
            let test = test(self)?;
            self.steps.push((None, test));
        }
        Ok(())
    }

    fn require_that(&mut self, test: Primitive, value: VariableId) -> Result<()> {
        self.require(|this| Ok(this.out.unary(test, value, this.span)))
    }

    fn named(&mut self, value: ExpressionId) -> VariableId {
        let variable = self.out.temporary("part", self.span);
        self.steps.push((Some(variable), value));
        variable
    }

    fn part(&mut self, selector: Primitive, whole: VariableId) -> VariableId {
        let value = self.out.unary(selector, whole, self.span);
        self.named(value)
    }

    /// A call of a library procedure on a value and a count.
    fn counted(&mut self, name: &str, value: VariableId, count: usize) -> Result<VariableId> {
        let operands = [self.out.local(value, self.span), self.out.atom(integer(count), self.span)];
        let call = self.out.call_library(name, operands, self.span)?;
        Ok(self.named(call))
    }

    fn pattern(&mut self, pattern: usize, value: VariableId) -> Result<()> {
        let (rules, span) = (self.rules, self.span);
        self.out.charge(1, span)?;
        match &rules.patterns[pattern] {
            Pattern::Any => {}
            &Pattern::Variable(slot) => drop(self.slots.insert(slot, value)),
            &Pattern::Literal(name) => self.require(|this| {
                let operands =
                    [this.out.local(value, span), this.out.quoted_identifier(name, span)?];
                this.out.call_library("%is-literal?", operands, span)
            })?,
            Pattern::Constant(datum) if datum.as_list().is_some() => {
                self.require_that(Primitive::IsNull, value)?
            }
            Pattern::Constant(datum) => self.require(|this| {
                let operands = [this.out.local(value, span), this.out.constant(datum, span)?];
                Ok(this.out.primitive(Primitive::Equal, operands, span))
            })?,
            Pattern::List(sequence) => deeper(|| self.sequence(sequence, value))?,
            Pattern::Vector(sequence) => {
                self.require_that(Primitive::IsVector, value)?;
                let list = self.part(Primitive::VectorToList, value);
                deeper(|| self.sequence(sequence, list))?;
            }
        }
        Ok(())
    }

    fn sequence(&mut self, sequence: &Sequence, mut rest: VariableId) -> Result<()> {
        for (index, &item) in sequence.items.iter().enumerate() {
            let Some((_, slots)) = sequence.repeated.as_ref().filter(|own| own.0 == index) else {
                self.require_that(Primitive::IsPair, rest)?;
                let first = self.part(Primitive::Car, rest);
                self.pattern(item, first)?;
                rest = self.part(Primitive::Cdr, rest);
                continue;
            };
            let later = sequence.items.len() - index - 1;
            if later == 0 && sequence.tail.is_none() {
                return self.each(item, slots.clone(), rest);
            }
            let list = self.counted("%leading", rest, later)?;
            self.each(item, slots.clone(), list)?;
            rest = self.counted("%trailing", rest, later)?;
        }
        match sequence.tail {
            Some(tail) => self.pattern(tail, rest),
            None => self.require_that(Primitive::IsNull, rest),
        }
    }

    /// A pattern that an ellipsis follows.
    fn each(
        &mut self,
        pattern: usize,
        slots: std::ops::Range<Slot>,
        list: VariableId,
    ) -> Result<()> {
        let span = self.span;
        if let Pattern::Any | Pattern::Variable(_) = self.rules.patterns[pattern] {
            self.require_that(Primitive::IsList, list)?;
            return self.pattern(pattern, list);
        }
        if self.is_testing {
            let element = self.out.temporary("element", span);
            let test = self.test(pattern, element)?;
            let operands =
                [self.out.procedure(vec![element], None, test, span), self.out.local(list, span)];
            return self.require(|this| this.out.call_library("%each-matches?", operands, span));
        }
        let mut lists = Vec::new();
        for slot in slots {
            let element = self.out.temporary("element", span);
            let lets = self.bindings(pattern, element)?;
            let value = self.out.local(self.slots[&slot], span);
            let body = self.needed(lets, value);
            let operands =
                [self.out.procedure(vec![element], None, body, span), self.out.local(list, span)];
            let call = self.out.call_library("map", operands, span)?;
            lists.push((slot, self.named(call)));
        }
        self.slots.extend(lists);
        Ok(())
    }

    /// The value, under only those of the bindings that lead to it.
    fn needed(&mut self, mut lets: Lets, value: ExpressionId) -> ExpressionId {
        let program = &self.out.program;
        let locals = |value| {
            program.parts(value).filter_map(|part| match program[part].kind {
                crate::ir::ExpressionKind::Local(variable) => Some(variable),
                _ => None,
            })
        };
        let mut used: rustc_hash::FxHashSet<_> = locals(value).collect();
        for &(variable, value) in lets.iter().rev() {
            if used.contains(&variable) {
                used.extend(locals(value));
            }
        }
        lets.retain(|own| used.contains(&own.0));
        self.out.lets(lets, value, self.span)
    }

    pub fn template(&mut self, template: usize) -> Result<ExpressionId> {
        let (rules, whole) = (self.rules, self.span);
        let place = |span: Span| if span.is_known() { span } else { whole };
        match &rules.templates[template] {
            Template::Variable(slot) => Ok(self.out.local(self.slots[slot], whole)),
            &Template::Name(name, span) => self.out.quoted_identifier(name, place(span)),
            Template::Constant(datum) => self.out.constant(datum, place(datum.span)),
            Template::List(elements, tail, span) => {
                deeper(|| self.list(elements, *tail, place(*span)))
            }
            Template::Vector(elements, span) => {
                let list = deeper(|| self.list(elements, None, place(*span)))?;
                Ok(self.out.primitive(Primitive::ListToVector, [list], place(*span)))
            }
        }
    }

    fn list(
        &mut self,
        elements: &[Element],
        tail: Option<usize>,
        span: Span,
    ) -> Result<ExpressionId> {
        let mut list = tail.map(|tail| self.template(tail)).transpose()?;
        for Element { template, loops } in elements.iter().rev() {
            let first = self.repeated(*template, loops, span)?;
            list = Some(match (loops.is_empty(), list) {
                (false, None) => first,
                (false, Some(rest)) => self.out.primitive(Primitive::Append, [first, rest], span),
                (true, rest) => {
                    let rest = rest.unwrap_or_else(|| self.out.atom(Atom::Null, span));
                    self.out.primitive(Primitive::Cons, [first, rest], span)
                }
            });
        }
        Ok(list.unwrap_or_else(|| self.out.atom(Atom::Null, span)))
    }

    /// The template's value, or if ellipses follow it, the list of its values.
    fn repeated(&mut self, template: usize, loops: &[Loop], span: Span) -> Result<ExpressionId> {
        let [slots, inner @ ..] = loops else { return self.template(template) };
        if let (Template::Variable(_), [(list, _)], []) =
            (&self.rules.templates[template], &slots[..], inner)
        {
            return Ok(self.out.local(self.slots[list], span));
        }
        let (mut lists, mut elements) = (Vec::new(), Vec::new());
        for &(list, element) in slots {
            let index =
                lists.iter().position(|&own| own == self.slots[&list]).unwrap_or_else(|| {
                    lists.push(self.slots[&list]);
                    elements.push(self.out.temporary("element", span));
                    lists.len() - 1
                });
            self.slots.insert(element, elements[index]);
        }
        let body = deeper(|| self.repeated(template, inner, span))?;
        let (out, mut parts) = (&mut *self.out, Vec::new());
        let locals = |out: &mut Expander| {
            lists.iter().map(|&list| out.local(list, span)).collect::<Vec<_>>()
        };
        if lists.len() > 1 {
            let operands = locals(out);
            parts.push(out.call_library("%check-repeats", operands, span)?);
        }
        let operands = [vec![out.procedure(elements, None, body, span)], locals(out)].concat();
        parts.push(out.call_library(
            if inner.is_empty() { "map" } else { "append-map" },
            operands,
            span,
        )?);
        Ok(out.sequence(parts, span))
    }
}
