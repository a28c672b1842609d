//! The rewrites that depend on what an operand has been rewritten to.

use super::{Closure, View, word};
use crate::grammar::{Alternative, RuleId, Shape};
use crate::similix::raw::Lengths;
use crate::syntax::{Atom, Span};

/// A rewrite that applies only if one of these rules has a certain alternative.
#[derive(Clone)]
pub struct Late {
    view: View,
    operand: RuleId,
    trigger: Trigger,
    places: Vec<Span>,
}

#[derive(Clone)]
pub enum Trigger {
    /// The operand may be `#f`, which gives this form.
    False(Shape),
    /// The operand may be `'()` or a call of `list`, which gives this form.
    List(Shape),
    /// The operand may be a call with one of these lengths, which gives its operator.
    Call(Lengths),
}

impl Closure<'_> {
    pub(super) fn later(&mut self, view: View, operands: &[RuleId], trigger: Trigger) {
        let operand = self.union(operands);
        self.late.push(Late { view, operand, trigger, places: self.places.clone() });
    }

    /// One rewrite can enable another, so this goes round until none applies.
    pub(super) fn add_late_forms(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for Late { view, operand, trigger, places } in self.late.clone() {
                let shapes = self.grammar.shapes(operand);
                let added: Vec<_> = match trigger {
                    Trigger::False(shape) => {
                        let no = Shape::Atom(Atom::Boolean(false));
                        shapes
                            .iter()
                            .any(|other| other.covers(&no))
                            .then_some(shape)
                            .into_iter()
                            .collect()
                    }
                    Trigger::List(shape) => shapes
                        .iter()
                        .any(|other| self.is_list(other))
                        .then_some(shape)
                        .into_iter()
                        .collect(),
                    Trigger::Call(lengths) => {
                        (shapes.iter().filter_map(|shape| self.calls.get(shape)))
                            .filter(|(_, others)| lengths & others != 0)
                            .map(|&(operator, _)| Shape::Rule(operator))
                            .collect()
                    }
                };
                let alternatives = &mut self.grammar.rules[self.rules[&view].index()].alternatives;
                for shape in added {
                    if alternatives.iter().all(|known| known.shape != shape) {
                        alternatives.push(Alternative { shape, places: places.clone() });
                        has_changed = true;
                    }
                }
            }
        }
    }

    fn is_list(&self, shape: &Shape) -> bool {
        let &Shape::Pair(head, rest) = shape else { return false };
        let has = |rule, wanted: Shape| {
            self.grammar[rule].alternatives.iter().any(|other| other.shape.covers(&wanted))
        };
        has(head, word("list"))
            || has(head, word("quote"))
                && self
                    .raw
                    .item(&[rest], 0)
                    .into_iter()
                    .any(|datum| has(datum, Shape::Atom(Atom::Null)))
    }
}
