//! A type's constructors, and the descriptor through which its subtypes' constructors call them.

use super::{Check, Description};
use crate::builtins::record_types::Interned;
use crate::diagnostic::Result;
use crate::expand::expander::Expander;
use crate::expand::keywords::Phrase;
use crate::syntax::{Datum, Span};

pub struct Construction {
    pub operands: usize,
    /// The name of its constructor descriptor, unless the operands are just the fields.
    pub descriptor: Option<Datum>,
}

/// The parts of a constructor's code, each a list.
struct Lists {
    inherited: Datum,
    taken: Datum,
    /// What the own fields start as.
    values: Datum,
}

impl Expander<'_> {
    /// Adds their definitions to `forms`.
    pub(super) fn constructors(
        &mut self,
        phrase: Phrase,
        record: &Description,
        interned: Interned,
        forms: &mut Vec<Datum>,
    ) -> Result<Construction> {
        let span = phrase.span;
        let lists = self.constructor_lists(phrase, record)?;
        let operands = [lists.inherited.children(), lists.taken.children()].concat();
        let count = operands.len();
        let tag = &self.rewrite("'$0", &[&Datum::symbol(interned.tag, span)], span)?;
        let inherited = record.parent.as_ref().and_then(|parent| parent.descriptor);
        let is_direct = record.check.is_none() && inherited.is_none();
        let mut descriptor = None;
        if !is_direct || lists.taken != lists.values {
            let parent = match inherited {
                Some(binding) => self.name_for(binding, span),
                None => self.rewrite("#f", &[], span)?,
            };
            let (name, protocol) =
                (self.library_name("type", span), self.protocol(record, &lists)?);
            let text = "(define $0 (make-record-constructor-descriptor $1 $2 $3))";
            forms.push(self.rewrite(text, &[&name, tag, &parent, &protocol], span)?);
            descriptor = Some(name);
        }
        let described = descriptor.as_ref().unwrap_or(tag);
        if let Some(name) = &record.descriptor {
            forms.push(self.rewrite("(define $0 $1)", &[name, described], span)?);
        }
        let fields = [lists.inherited.children(), lists.values.children()].concat();
        let (operands, fields) = (Datum::list(operands, span), Datum::list(fields, span));
        for name in &record.constructors {
            forms.push(if is_direct {
                let parts = [name, &operands, tag, &fields];
                self.rewrite("(define ($0 . $1) (%record $2 . $3))", &parts, span)?
            } else {
                self.rewrite("(define $0 (record-constructor $1))", &[name, described], span)?
            });
        }
        Ok(Construction { operands: count, descriptor })
    }

    fn constructor_lists(&mut self, phrase: Phrase, record: &Description) -> Result<Lists> {
        let span = phrase.span;
        let count = record.parent.as_ref().map_or(0, |parent| parent.operands);
        let inherited = (0..count).map(|_| self.library_name("inherited", span)).collect();
        let open = record.fields.iter().filter(|field| field.initial.is_none());
        let taken = record.taken.clone().unwrap_or(open.map(|field| field.name.clone()).collect());
        let is_field = |name: &&Datum| record.fields.iter().any(|field| field.name == **name);
        if let Some(stranger) = record.taken.iter().flatten().find(|name| !is_field(name)) {
            return Err(phrase.expected(stranger, "the name of one of the fields"));
        }
        let unset = self.rewrite("#f", &[], span)?;
        let values = record.fields.iter().map(|field| match (&record.taken, &field.initial) {
            (Some(taken), _) if taken.contains(&field.name) => field.name.clone(),
            (None, None) => field.name.clone(),
            (_, initial) => initial.clone().unwrap_or_else(|| unset.clone()),
        });
        let [inherited, values, taken] =
            [inherited, values.collect(), taken].map(|items| Datum::list(items, span));
        Ok(Lists { inherited, taken, values })
    }

    /// The R6RS protocol that does what the description asks, or `#f` for the default one.
    fn protocol(&mut self, record: &Description, lists: &Lists) -> Result<Datum> {
        let span: Span = record.name.span;
        let operands = [lists.inherited.children(), lists.taken.children()].concat();
        let (operands, has_parent) = (Datum::list(operands, span), record.parent.is_some());
        let procedure = match &record.check {
            Some(Check::Protocol(procedure) | Check::Guard(procedure)) => procedure.clone(),
            None => self.rewrite("#f", &[], span)?,
        };
        let text = match (&record.check, has_parent) {
            (Some(Check::Protocol(_)) | None, _) if lists.taken == lists.values => "$0",
            (Some(Check::Protocol(_)), false) => "(lambda (new) ($0 (lambda $2 (new . $3))))",
            (Some(Check::Protocol(_)), true) => {
                "(lambda (new) ($0 (lambda given (lambda $2 ((apply new given) . $3)))))"
            }
            (Some(Check::Guard(_)), false) => {
                "(let ((check $0))
                   (lambda (new)
                     (lambda given (receive $4 (%guarded check '$5 given) (new . $3)))))"
            }
            (Some(Check::Guard(_)), true) => {
                "(let ((check $0))
                   (lambda (new)
                     (lambda given (receive $4 (%guarded check '$5 given) ((new . $1) . $3)))))"
            }
            (None, false) => "(lambda (new) (lambda $4 (new . $3)))",
            (None, true) => "(lambda (new) (lambda $4 ((new . $1) . $3)))",
        };
        let Lists { inherited, taken, values } = lists;
        self.rewrite(text, &[&procedure, inherited, taken, values, &operands, &record.name], span)
    }
}
