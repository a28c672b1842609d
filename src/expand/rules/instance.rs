//! Matching a macro's use against its rules, and writing the expansion.

use std::ops::Range;

use super::{Element, Loop, Pattern, Rules, Sequence, Slot, Template};
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::expander::Expander;
use crate::expand::identifiers::{Maker, Mark};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol, clipped, elements, joined};

impl Expander<'_> {
    pub fn apply_rules(&mut self, rules: &Rules, name: Symbol, form: &Datum) -> Result<Datum> {
        let (items, tail) = elements(form);
        let span = form.span;
        let mark = self.identifiers.mark(Maker::Macro);
        let mut instance = Instance { rules, slots: vec![], mark, span };
        for rule in &rules.rules {
            instance.slots.resize(rule.slots, Datum::atom(Atom::Null, span));
            let matches = match &rules.patterns[rule.pattern] {
                Pattern::List(sequence) => {
                    instance.matches_all(self, sequence, &items[1..], tail, span)?
                }
                _ => instance.matches(self, rule.pattern, &joined(&items[1..], tail, span))?,
            };
            if matches {
                return instance.write(self, rule.template);
            }
        }
        let mut error = Diagnostic::error(span, format!("no rule of `{name}` matches this use"));
        for rule in rules.rules.iter().take(8) {
            let (items, tail) = elements(&rule.source);
            let items = [&[Datum::symbol(name, span)], &items[1..]].concat();
            let shape = self.plain(&joined(&items, tail, span))?.to_string();
            error = error.note(format!("one form is `{}`", clipped(&shape)));
        }
        Err(error)
    }
}

/// One use of a rule.
struct Instance<'a> {
    rules: &'a Rules,
    slots: Vec<Datum>,
    mark: Mark,
    span: Span,
}

impl Instance<'_> {
    fn matches(&mut self, expander: &mut Expander, pattern: usize, datum: &Datum) -> Result<bool> {
        let rules = self.rules;
        let (sequence, (items, tail)) = match (&rules.patterns[pattern], &datum.kind) {
            (Pattern::Any, _) => return Ok(true),
            (&Pattern::Variable(slot), _) => {
                self.slots[slot] = datum.clone();
                return Ok(true);
            }
            (&Pattern::Literal(literal), &Kind::Atom(Atom::Symbol(name))) => {
                let literal = expander.marked(literal, self.mark, rules.scope);
                return Ok(expander.mean_the_same(name, literal));
            }
            (Pattern::Constant(constant), _) => return Ok(constant == datum),
            (Pattern::List(sequence), _) => (sequence, elements(datum)),
            (Pattern::Vector(sequence), Kind::Vector(items)) => (sequence, (&items[..], None)),
            _ => return Ok(false),
        };
        deeper(|| self.matches_all(expander, sequence, items, tail, datum.span))
    }

    fn matches_all(
        &mut self,
        expander: &mut Expander,
        sequence: &Sequence,
        mut data: &[Datum],
        tail: Option<&Datum>,
        span: Span,
    ) -> Result<bool> {
        let fixed = sequence.items.len() - usize::from(sequence.repeated.is_some());
        let Some(spare) = data.len().checked_sub(fixed) else { return Ok(false) };
        if sequence.tail.is_none() && (tail.is_some() || spare > 0 && sequence.repeated.is_none()) {
            return Ok(false);
        }
        for (index, &pattern) in sequence.items.iter().enumerate() {
            let repeated = sequence.repeated.as_ref().filter(|(at, _)| *at == index);
            let (own, later) = data.split_at(if repeated.is_some() { spare } else { 1 });
            let matches = match repeated {
                Some((_, slots)) => self.matches_each(expander, pattern, slots.clone(), own)?,
                None => self.matches(expander, pattern, &own[0])?,
            };
            if !matches {
                return Ok(false);
            }
            data = later;
        }
        let Some(pattern) = sequence.tail else { return Ok(true) };
        expander.charge(data.len(), self.span)?;
        self.matches(expander, pattern, &joined(data, tail, span))
    }

    fn matches_each(
        &mut self,
        expander: &mut Expander,
        pattern: usize,
        slots: Range<Slot>,
        data: &[Datum],
    ) -> Result<bool> {
        let mut lists = vec![Vec::new(); slots.len()];
        for datum in data {
            if !self.matches(expander, pattern, datum)? {
                return Ok(false);
            }
            for (list, value) in lists.iter_mut().zip(&self.slots[slots.clone()]) {
                list.push(value.clone());
            }
        }
        for (slot, list) in slots.zip(lists) {
            self.slots[slot] = Datum::list(list, self.span);
        }
        Ok(true)
    }

    /// What a macro from another file writes has the place of its use.
    fn place(&self, span: Span) -> Span {
        if span.file == self.span.file || !self.span.is_known() { span } else { self.span }
    }

    fn write(&mut self, expander: &mut Expander, template: usize) -> Result<Datum> {
        let rules = self.rules;
        expander.charge(1, self.span)?;
        Ok(match &rules.templates[template] {
            &Template::Variable(slot) => self.slots[slot].clone(),
            &Template::Name(name, span) => {
                Datum::symbol(expander.marked(name, self.mark, rules.scope), self.place(span))
            }
            Template::Constant(datum) => Datum { span: self.place(datum.span), ..datum.clone() },
            Template::List(elements, tail, span) => {
                let items = self.write_all(expander, elements)?;
                match *tail {
                    Some(tail) => {
                        let tail = self.write(expander, tail)?;
                        expander.charge(tail.children().len(), self.span)?;
                        Datum::dotted(items, tail, self.place(*span))
                    }
                    None => Datum::list(items, self.place(*span)),
                }
            }
            Template::Vector(elements, span) => {
                Datum::vector(self.write_all(expander, elements)?, self.place(*span))
            }
        })
    }

    fn write_all(&mut self, expander: &mut Expander, elements: &[Element]) -> Result<Vec<Datum>> {
        let mut items = Vec::with_capacity(elements.len());
        for element in elements {
            deeper(|| self.write_each(expander, element.template, &element.loops, &mut items))?;
        }
        Ok(items)
    }

    fn write_each(
        &mut self,
        expander: &mut Expander,
        template: usize,
        loops: &[Loop],
        items: &mut Vec<Datum>,
    ) -> Result<()> {
        let [slots, inner @ ..] = loops else {
            items.push(self.write(expander, template)?);
            return Ok(());
        };
        let count = self.slots[slots[0].0].children().len();
        if slots.iter().any(|&(list, _)| self.slots[list].children().len() != count) {
            let message = "the macro repeats together parts of this use that differ in length";
            return Err(Diagnostic::error(self.span, message));
        }
        for index in 0..count {
            for &(list, element) in slots {
                self.slots[element] = self.slots[list].children()[index].clone();
            }
            deeper(|| self.write_each(expander, template, inner, items))?;
        }
        Ok(())
    }
}
