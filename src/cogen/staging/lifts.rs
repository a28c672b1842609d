//! Coercions between code and static values.

use super::Staging;
use super::operations::tag_of;
use crate::cogen::binding_times::Value;
use crate::cogen::source::{Class, TermId, Use};
use crate::cogen::staged::{Kind, NodeId, Size};
use crate::syntax::{Atom, Datum, Span};

/// What the extension is to compute for a term.
#[derive(Clone, Copy, PartialEq)]
pub enum Want {
    Code,
    Static,
    /// A static value, or code in a box.
    Mixed,
}

impl Want {
    pub fn of(value: &Value) -> Self {
        match value {
            _ if value.is_code() => Self::Code,
            _ if value.is_mixed() => Self::Mixed,
            _ => Self::Static,
        }
    }
}

/// What the residual does with a value that is lifted.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Kept,
    /// It only looks inside, so a copy will do.
    Read,
    /// It is part of an error's message, so a sketch will do.
    Reported,
}

impl Staging<'_> {
    /// An operand of a residual operator.
    pub(super) fn operand(&mut self, id: TermId, usage: Use, class: Class) -> NodeId {
        let purpose = match usage {
            _ if class == Class::Abort && self.bta.sketches_errors() => Purpose::Reported,
            Use::Read if self.bta.identity().is_visible() || self.bta.remedies.mixes => {
                Purpose::Read
            }
            _ => return self.term(id, Want::Code),
        };
        let node = self.as_it_is(id);
        if self.staged[node].is_code {
            node
        } else {
            self.lift(node, &self.note(id).value, purpose)
        }
    }

    pub(super) fn coerce(&mut self, node: NodeId, value: &Value, want: Want) -> NodeId {
        let (is_code, span) = (self.staged[node].is_code, self.staged[node].span);
        match want {
            Want::Code if is_code => node,
            Want::Code => self.lift(node, value, Purpose::Kept),
            _ if is_code && !value.is_dynamic() => self.wrap(Kind::Escape, node, false),
            Want::Mixed if is_code => self.wrap(Kind::Hold, node, false),
            // A constant goes in a box too, so that it has the shape that code has.
            Want::Mixed if !value.is_dynamic() && value.objects.is_empty() => {
                let code = self.lift(node, value, Purpose::Kept);
                self.wrap(Kind::Hold, code, false)
            }
            Want::Static if value.is_dynamic() => {
                let mixed = self.coerce(node, value, Want::Mixed);
                self.support("assume-static", Size::Unknown, vec![mixed], span)
            }
            _ => node,
        }
    }

    /// Code for a static value, or for one that was read from a field that may hold code.
    pub(super) fn lift(&mut self, node: NodeId, value: &Value, purpose: Purpose) -> NodeId {
        let (contents, span) = (self.bta.contents(value), self.staged[node].span);
        let holds_mixed = self.bta.remedies.mixes && (value.is_mixed() || contents.code.is_some());
        if holds_mixed || contents.structures {
            let builder = match purpose {
                Purpose::Reported => "build-sketch",
                _ if holds_mixed => "build-mixed",
                _ => "build-copy",
            };
            let constructors = self.constructors(holds_mixed && purpose == Purpose::Kept, span);
            return self.staged.add(Kind::Lift(builder), vec![node, constructors], true, span);
        }
        let is_shared = self.bta.identity().is_visible()
            && purpose == Purpose::Kept
            && (value.compound || !value.objects.is_empty());
        let builder = match value.is_dynamic() {
            _ if is_shared && contents.is_plain() => "build-shared",
            _ if contents.unspecified || !contents.is_plain() => "build-value",
            true => "release",
            false => "build-cst",
        };
        self.wrap(Kind::Lift(builder), node, true)
    }

    /// The constructor of each record's tag, or #f if what is kept must be no copy.
    pub(super) fn constructors(&mut self, is_kept: bool, span: Span) -> NodeId {
        if is_kept && self.bta.could_tell_copies() {
            return self.atom(Atom::Boolean(false), span);
        }
        let entries = self.source.operators.iter().filter_map(|operator| match operator.class {
            Class::Construct(record) if record.is_record && operator.is_declared => {
                let [tag, name] = [tag_of(record), operator.name].map(|it| Datum::symbol(it, span));
                Some(Datum::dotted(vec![tag], name, span))
            }
            _ => None,
        });
        self.staged.add(Kind::Constant(Datum::list(entries.collect(), span)), vec![], false, span)
    }

    /// The test of a conditional. Only code can make a mixed one dynamic.
    pub(super) fn test(&mut self, id: TermId) -> NodeId {
        let node = self.as_it_is(id);
        if self.note(id).value.is_mixed() {
            self.wrap(Kind::Lift("build-truth"), node, true)
        } else {
            node
        }
    }
}
