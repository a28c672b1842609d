//! The abstract values of the flow analysis: what the library made, and what came from outside it.

use std::collections::BTreeSet;

use super::activations::{ActivationId, Phase};
use super::{Flow, Signature};
use crate::builtins::signature::{Operands, Sorts, sorts};
use crate::ir::ExpressionId;
use crate::support::id;

id!(ObjectId);

#[derive(Clone, Default, PartialEq)]
pub struct Value {
    /// The sorts of the library's atoms and constants.
    pub atoms: Sorts,
    pub objects: BTreeSet<ObjectId>,
    /// The operands that it may be, and those that it may be a part of.
    pub operands: Operands,
    pub parts: Operands,
    /// The operands, such as tables, in which the library has kept it.
    pub kept_in: Operands,
    /// Whether it may come from the library's own state.
    pub is_hidden: bool,
    /// Whether it may come from a procedure outside the library.
    pub is_foreign: bool,
    /// Whether it may be the result of a tail call of such a procedure.
    pub is_tail_result: bool,
}

/// Where objects are made: an expression, a number for each object that it makes, and an activation.
pub type Site = (ExpressionId, usize, ActivationId);

pub struct Object {
    pub sort: Sorts,
    pub fields: Vec<Value>,
    /// Whether it is a record that the library can change, such as a port.
    pub is_state: bool,
}

impl Value {
    pub fn atom(atoms: Sorts) -> Self {
        Self { atoms, ..Self::default() }
    }

    pub fn operands(operands: Operands) -> Self {
        Self { operands, ..Self::default() }
    }

    pub fn foreign() -> Self {
        Self { is_foreign: true, ..Self::default() }
    }

    pub fn hidden() -> Self {
        Self { is_hidden: true, ..Self::default() }
    }

    /// Tells whether it has grown.
    pub fn join(&mut self, other: &Self) -> bool {
        let before = self.summary();
        self.atoms |= other.atoms;
        self.objects.extend(&other.objects);
        self.operands = self.operands.with(other.operands);
        self.parts = self.parts.with(other.parts);
        self.kept_in = self.kept_in.with(other.kept_in);
        self.is_hidden |= other.is_hidden;
        self.is_foreign |= other.is_foreign;
        self.is_tail_result |= other.is_tail_result;
        before != self.summary()
    }

    fn summary(&self) -> (Sorts, usize, [Operands; 3], [bool; 3]) {
        let flags = [self.is_hidden, self.is_foreign, self.is_tail_result];
        (self.atoms, self.objects.len(), [self.operands, self.parts, self.kept_in], flags)
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.join(other);
        self
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The operands that it may be, or be inside.
    pub fn sources(&self) -> Operands {
        self.operands.with(self.parts).with(self.kept_in)
    }

    pub fn is_outside(&self) -> bool {
        !self.sources().is_empty() || self.is_hidden || self.is_foreign || self.is_tail_result
    }

    /// The same value, where it is not in tail position.
    pub fn received(mut self) -> Self {
        self.is_foreign |= std::mem::take(&mut self.is_tail_result);
        self
    }
}

impl Flow<'_> {
    pub fn sorts(&self, value: &Value) -> Sorts {
        let own = value.objects.iter().map(|id| self.objects[id.index()].sort);
        own.fold(value.atoms | self.outside_sorts(value), |all, sort| all | sort)
    }

    /// The sorts of what it may be that the library has not just made.
    pub fn outside_sorts(&self, value: &Value) -> Sorts {
        let is_unknown = value.is_hidden || value.is_foreign || value.is_tail_result;
        if is_unknown || !value.parts.with(value.kept_in).is_empty() {
            return sorts::ANY;
        }
        match self.operands {
            Some(known) => (known.iter().enumerate())
                .filter(|&(position, _)| value.operands.has(position))
                .fold(0, |all, (_, sorts)| all | sorts),
            None if value.operands.is_empty() => 0,
            None => sorts::ANY,
        }
    }

    /// The object of a site. Its fields gain these values.
    pub fn make(&mut self, site: Site, sort: Sorts, fields: &[Value]) -> Value {
        let entry = self.objects.entry(site);
        let id = ObjectId::from(entry.index());
        let object = entry.or_insert(Object { sort, fields: Vec::new(), is_state: false });
        object.fields.resize(fields.len().max(object.fields.len()), Value::default());
        for (field, value) in object.fields.iter_mut().zip(fields) {
            self.has_grown |= field.join(value);
        }
        Value { objects: [id].into(), ..Value::default() }
    }

    pub fn site(&self, object: ObjectId) -> Site {
        *self.objects.get_index(object.index()).expect("objects are never removed").0
    }

    /// Whether it was made as the library loaded, so that any built-in may have changed it since.
    pub fn is_shared(&self, object: ObjectId) -> bool {
        self.phase(self.site(object).2) == Phase::Load
    }

    /// What is in a field of the objects of these sorts, or in any field.
    pub fn field(&mut self, value: &Value, sorts: Sorts, index: Option<usize>) -> Value {
        let mut result = Value::atom(if value.atoms & sorts == 0 { 0 } else { sorts::DATUM });
        if self.outside_sorts(value) & sorts != 0 {
            self.effects.reads |= sorts & sorts::OBJECT;
            let inside = value.operands.with(value.parts);
            (result.parts, result.kept_in) = (inside, value.kept_in);
            (result.is_hidden, result.is_foreign) = (value.is_hidden, value.is_foreign);
        }
        for &id in value.objects.iter() {
            let object = &self.objects[id.index()];
            if object.sort & sorts != 0 {
                let fields = object.fields.iter().enumerate();
                for (_, field) in fields.filter(|&(own, _)| index.is_none_or(|i| i == own)) {
                    result.join(field);
                }
                let is_shared = self.is_shared(id);
                self.use_state(is_shared, false);
                result.is_hidden |= is_shared;
            }
        }
        result
    }

    /// The value, and all that such fields lead to.
    pub fn along(&mut self, value: &Value, sorts: Sorts, index: Option<usize>) -> Value {
        let mut all = value.clone();
        while {
            let next = self.field(&all, sorts, index);
            all.join(&next)
        } {}
        all
    }

    /// The elements of a list or a vector.
    pub fn elements(&mut self, value: &Value, sorts: Sorts) -> Value {
        if sorts == sorts::VECTOR {
            return self.field(value, sorts, None);
        }
        let spine = self.along(value, sorts::PAIR, Some(1));
        self.field(&spine, sorts::PAIR, Some(0))
    }

    /// Notes that code outside the call gets hold of a value. If the call goes on, `may_change`.
    pub fn escape(&mut self, value: &Value, may_change: bool) {
        let (mut pending, mut seen) = (vec![value.clone()], BTreeSet::new());
        while let Some(value) = pending.pop() {
            self.effects.stores = self.effects.stores.with(value.sources());
            self.effects.makes |= value.atoms;
            for id in value.objects.into_iter().filter(|&id| seen.insert(id)) {
                let is_new = !self.is_shared(id);
                self.use_state(false, is_new && self.objects[id.index()].is_state);
                let object = &mut self.objects[id.index()];
                self.effects.makes |= object.sort;
                pending.extend(object.fields.iter().cloned());
                if may_change && object.sort != sorts::RECORD {
                    for field in &mut object.fields {
                        self.has_grown |= field.join(&Value::foreign());
                    }
                }
                if object.sort == sorts::PROCEDURE {
                    self.call_later(id);
                } else if object.sort == sorts::RECORD {
                    self.keep_methods(id);
                }
            }
        }
    }

    /// A record of the library's procedures, such as a table, may call an operand that is among them.
    fn keep_methods(&mut self, id: ObjectId) {
        let all = self.objects[id.index()].fields.iter().fold(Value::default(), Value::with);
        if all.objects.iter().any(|own| self.objects[own.index()].sort == sorts::PROCEDURE) {
            let calls = self.callable(&Value::operands(all.operands));
            self.effects = self.effects.with(Signature { calls, ..Signature::default() });
        }
    }

    /// The operands that it may be a procedure of.
    pub fn callable(&self, value: &Value) -> Operands {
        let known = self.operands.unwrap_or_default().iter().enumerate();
        let data = known.filter(|&(_, sorts)| sorts & sorts::PROCEDURE == 0);
        let whole = data.fold(value.operands, |all, (at, _)| all.without(Operands::only(at)));
        whole.with(value.parts)
    }
}
