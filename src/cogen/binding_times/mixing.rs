//! Values that may be either code or static objects, as an untagged interpreter's numbers and
//! closures are. The extension holds such a *mixed* value as a static one, which may be a box of code.
//!
//! A mixed value counts as dynamic, except where a remedy *assumes* that it is static. If there it
//! turns out to be code, the input could become syntax, and the extension gives up. So it does if the
//! residual needs a static object that cannot be copied.

use rustc_hash::FxHashSet;

use super::values::ObjectId;
use super::{BindingTimes, CauseId, Shape, Site, Value};
use crate::cogen::source::{Class, Kind, TermId};
use crate::ir::VariableId;

/// Where a mixed value is taken to be static.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Assumption {
    Variable(VariableId),
    /// An operand that is no variable.
    Operand(TermId),
}

impl BindingTimes<'_> {
    /// The union of these values, of which some are dynamic. What cannot be static beside code is
    /// built in the residual.
    pub(super) fn mixed(&mut self, values: &[Value], cause: CauseId, loss: CauseId) -> Value {
        let mut union = Value::code(cause);
        for value in values {
            if value.is_mixed() || !value.objects.is_empty() {
                union.include(value);
            } else {
                self.escape(value, loss);
            }
        }
        // Such a pair is the interpreted program's own data, and says nothing while specializing.
        let is_data = |id: &ObjectId| {
            let object = &self.objects[id.index()];
            object.shape == Shape::Pair && object.fields.iter().all(Value::is_dynamic)
        };
        // The extension cannot lift what is in a vector.
        let is_opaque = |&id: &ObjectId| {
            self.objects[id.index()].shape == Shape::Blob
                && !self.contents(&Value::object(id)).is_plain()
        };
        let opaque = self.contents(&union).objects.into_iter().filter(is_opaque);
        for id in union.objects.iter().copied().filter(is_data).chain(opaque).collect::<Vec<_>>() {
            self.build_in_residual(id, loss);
        }
        union
    }

    pub fn assumes(&self, assumption: Assumption) -> bool {
        self.remedies.assumed.contains(&assumption) || self.remedies.guessed.contains(&assumption)
    }

    /// What is left of a value here. Code that is a constant is as good as that constant.
    pub(super) fn assuming(&self, assumption: Assumption, value: Value) -> Value {
        if !value.is_dynamic() || !self.assumes(assumption) {
            return value;
        }
        Value { dynamic: None, data: true, compound: true, ..value }
    }

    /// The assumptions that would make static those operands of a term that are mixed.
    pub(super) fn assumptions_for(&self, site: Site) -> Vec<Assumption> {
        let (notes, term) = (&self.variants[site.variant.index()].notes, &self.source[site.term]);
        let count = if let Kind::Apply = term.kind { 1 } else { term.operands.len() };
        let is_mixed = |it: &&TermId| notes.get(it).is_some_and(|note| note.value.is_mixed());
        let mixed = term.operands[..count].iter().filter(is_mixed);
        mixed.map(|&it| self.assumption(it)).filter(|&it| !self.assumes(it)).collect()
    }

    /// What a selection takes apart may be code only because what it gives is, as when a closure's
    /// body is run in an environment that holds closures. So it is guessed to be static.
    pub(super) fn guess_for(&self, site: Site) -> Option<Assumption> {
        let term = &self.source[site.term];
        let Kind::Operate(operator, _) = term.kind else { return None };
        let is_selection =
            matches!(self.source[operator].class, Class::Path(_) | Class::Select(..));
        let guess =
            (is_selection && self.remedies.mixes).then(|| self.assumption(term.operands[0]));
        guess.filter(|&it| !self.assumes(it))
    }

    /// Whether a static object reaches each guess. Otherwise the extension would always give up.
    pub fn guesses_hold(&self) -> bool {
        let notes = self.variants.iter().flat_map(|variant| &variant.notes);
        let reached = notes.filter(|(_, note)| !note.value.objects.is_empty());
        let reached: FxHashSet<_> = reached.map(|(&term, _)| self.assumption(term)).collect();
        self.remedies.guessed.is_subset(&reached)
    }

    fn assumption(&self, operand: TermId) -> Assumption {
        match self.source[operand].kind {
            Kind::Local(variable) => Assumption::Variable(variable),
            _ => Assumption::Operand(operand),
        }
    }

    /// The assumptions that let each call of a mixed value call the static closures in it.
    pub fn assumptions_for_calls(&self) -> Vec<Assumption> {
        let mut all = Vec::new();
        for (variant, own) in self.variants.iter().enumerate() {
            for &term in own.notes.keys() {
                let is_call = match self.source[term].kind {
                    Kind::Operate(id, _) => self.source[id].name.as_str() == "apply",
                    ref kind => matches!(kind, Kind::Apply),
                };
                let operator = self.source[term].operands.first().and_then(|it| own.notes.get(it));
                if is_call && operator.is_some_and(|note| self.may_be_procedure(&note.value)) {
                    all.extend(self.assumptions_for(Site { variant: variant.into(), term }));
                }
            }
        }
        all
    }

    /// Whether the residual could tell a static object from a copy that it is handed to keep.
    pub fn could_tell_copies(&self) -> bool {
        let is_changed = self.mutated.keys().any(|&kind| self.is_stored(kind));
        self.identity().is_compared_dynamically || self.identity().compares_procedures || is_changed
    }
}
