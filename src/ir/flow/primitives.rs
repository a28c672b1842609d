//! What the flow analysis makes of each primitive's row.

use super::Flow;
use super::activations::{ActivationId, Phase};
use super::values::Value;
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::{Action, Comparison, Sorts, sorts, state};
use crate::ir::{ExpressionId, ExpressionKind};
use crate::syntax::{Atom, Number, Symbol};

/// The sorts of the objects that hold other values.
const CONTAINERS: Sorts = sorts::PAIR | sorts::VECTOR | sorts::RECORD;

impl<'a> Flow<'a> {
    /// `operands` are absent if the primitive is itself the call in question.
    pub fn primitive(
        &mut self,
        at: (ExpressionId, ActivationId),
        primitive: Primitive,
        operands: &[ExpressionId],
        values: &[Value],
    ) -> Value {
        let is_on_current_port = matches!(primitive, Primitive::RecordRef | Primitive::RecordSet)
            && self.constant(operands, 1) == Some(&Atom::Symbol(Symbol::new("output-port")))
            && values[0].sources().is_empty()
            && !values[0].is_foreign;
        let before = self.effects.has_other_state;
        let result = self.follow_row(at, primitive, operands, values);
        if is_on_current_port || primitive == Primitive::ConsoleWrite {
            self.effects.has_other_state = before;
        }
        result
    }

    fn constant(&self, operands: &[ExpressionId], position: usize) -> Option<&'a Atom> {
        match &self.program[*operands.get(position)?].kind {
            ExpressionKind::Constant(datum) => datum.as_atom(),
            _ => None,
        }
    }

    fn follow_row(
        &mut self,
        (site, at): (ExpressionId, ActivationId),
        primitive: Primitive,
        operands: &[ExpressionId],
        values: &[Value],
    ) -> Value {
        let (row, constants) = (primitive.row(), [0, 1, 2].map(|at| self.constant(operands, at)));
        let constant = |position: usize| constants[position];
        let number = |position| match constant(position)? {
            &Atom::Number(Number::Small(number)) => usize::try_from(number).ok(),
            _ => None,
        };
        // A record of the library's own has its tag written out, and is state if any can change.
        let tag = |position| match constant(position) {
            Some(&Atom::Symbol(tag)) => Some(tag),
            _ => None,
        };
        let is_state = |position| tag(position).is_some_and(state::is_mutable);
        let is_record = row.sorts_of(0) == sorts::RECORD;
        for (position, value) in values.iter().enumerate() {
            let (has, takes) = (self.sorts(value), row.sorts_of(position));
            self.effects.may_fail |= takes != sorts::ANY;
            if has & takes == 0 {
                return Value::default();
            }
            let is_kept = match row.action {
                Action::Builds | Action::Copies | Action::Changes(_) => takes == sorts::ANY,
                _ => row.action == Action::Passes,
            };
            if !is_kept {
                self.effects.examines = self.effects.examines.with(value.operands);
            }
        }
        let first = values.first().cloned().unwrap_or_default();
        match row.action {
            Action::Measures => {}
            Action::Computes | Action::Acts => {
                self.use_state(row.action == Action::Acts, row.action == Action::Acts);
                for (position, value) in values.iter().enumerate() {
                    match row.sorts_of(position) {
                        sorts::LIST | sorts::ANY => _ = self.along(value, sorts::PAIR, Some(1)),
                        takes => _ = self.field(value, takes & sorts::OBJECT, None),
                    }
                }
            }
            Action::Prints => {
                self.effects.may_fail = true;
                values.iter().for_each(|value| _ = self.along(value, sorts::OBJECT, None));
                // Only `display`'s mode and `write`'s are sure not to label what is shared.
                self.effects.identifies |=
                    primitive == Primitive::Show && !matches!(number(1), Some(0 | 1));
            }
            Action::Tests(accepted, is_sure) => {
                let has = self.sorts(&first);
                let yes = if has & accepted == 0 { 0 } else { sorts::TRUE };
                let no = if is_sure && has & !accepted == 0 { 0 } else { sorts::FALSE };
                return Value::atom(yes | no);
            }
            Action::Compares(how) => {
                // A hash is another number in another Scheme.
                self.use_state(row.gives == sorts::NUMBER, false);
                self.compare(how, &first, values.get(1).unwrap_or(&first));
            }
            Action::Searches(how) => {
                let inside = self.along(&values[1], sorts::PAIR, None);
                self.compare(how, &first, &inside);
                return inside.with(&Value::atom(sorts::FALSE));
            }
            Action::Builds if row.gives == sorts::VECTOR => {
                let held = values[row.takes.len()..].iter().fold(Value::default(), Value::with);
                return self.make((site, 0, at), row.gives, &[held]);
            }
            Action::Builds => {
                let fields =
                    &values[usize::from(primitive == Primitive::Record).min(values.len())..];
                let object = self.make((site, 0, at), row.gives, fields);
                self.objects[&(site, 0, at)].is_state = row.gives == sorts::RECORD && is_state(0);
                return object;
            }
            Action::Copies => {
                let elements = self.elements(&first, row.sorts_of(0));
                if row.gives == sorts::VECTOR {
                    return self.make((site, 0, at), row.gives, &[elements]);
                }
                let end = values.get(1).cloned().unwrap_or(Value::atom(sorts::NULL));
                if elements.is_empty() {
                    return end;
                }
                let list = self.make((site, 0, at), sorts::PAIR, &[]).with(&end);
                self.make((site, 0, at), sorts::PAIR, &[elements, list.clone()]);
                return list;
            }
            Action::Selects(index) => {
                let mut field = self.field(&first, row.sorts_of(0), index.or(number(2)));
                if is_record && tag(1).is_some() && first.is_outside() {
                    self.use_state(is_state(1), false);
                    let outside = Value { objects: [].into(), ..first };
                    field.kept_in = field.kept_in.with(outside.sources());
                    field.parts = field.parts.without(outside.sources());
                }
                return field;
            }
            Action::Changes(index) => {
                let (index, sort) = (index.or(number(2).filter(|_| is_record)), row.sorts_of(0));
                self.use_state(false, is_record && is_state(1) && first.is_outside());
                self.change(&first, sort, index, &values[values.len() - 1], at);
            }
            Action::Passes => return first,
        }
        self.fresh((site, at), row.gives)
    }

    /// A value of these sorts, whose objects are new and hold only such values.
    fn fresh(&mut self, (site, at): (ExpressionId, ActivationId), gives: Sorts) -> Value {
        let kinds =
            (0..Sorts::BITS).map(|bit| 1 << bit).filter(|kind| kind & gives & sorts::OBJECT != 0);
        let mut all = Value::atom(gives & !sorts::OBJECT);
        for kind in kinds.clone() {
            all.join(&self.make((site, kind.into(), at), kind, &[]));
        }
        for kind in kinds.filter(|kind| kind & CONTAINERS != 0) {
            self.make((site, kind.into(), at), kind, &[all.clone(), all.clone()]);
        }
        all
    }

    fn compare(&mut self, how: Comparison, a: &Value, b: &Value) {
        // The library tells its own records from all else, which says nothing of the operands.
        let [left, right] = [a, b].map(|value| {
            let mut value = value.clone();
            value.objects.retain(|id| self.objects[id.index()].sort != sorts::RECORD);
            self.sorts(&value)
        });
        let is_theirs = |value: &Value| Value { is_hidden: false, ..value.clone() }.is_outside();
        let common = left & right & sorts::OBJECT;
        if how == Comparison::Identity {
            self.effects.identifies |= common != 0 && (is_theirs(a) || is_theirs(b));
        } else if common != 0 {
            let kinds = if common & CONTAINERS == 0 { common } else { sorts::OBJECT };
            let [a, b] = [a, b].map(|value| self.along(value, kinds, None));
            self.effects.equates |=
                a.is_outside() && b.is_outside() && kinds & sorts::PROCEDURE != 0;
        }
    }

    fn change(
        &mut self,
        target: &Value,
        sort: Sorts,
        index: Option<usize>,
        value: &Value,
        at: ActivationId,
    ) {
        if self.outside_sorts(target) & sort != 0 {
            self.effects.changes = self.effects.changes.with(target.sources());
            self.use_state(false, target.is_hidden);
            // Only the library can look inside one of its own records.
            let is_seen =
                sort != sorts::RECORD || !target.sources().is_empty() || target.is_foreign;
            self.effects.writes |= if is_seen { sort } else { 0 };
            self.escape(value, true);
        }
        for &id in &target.objects {
            if self.objects[id.index()].sort != sort {
                continue;
            }
            if self.is_shared(id) || self.phase(at) == Phase::Later {
                self.keep(value);
            }
            self.effects.makes_cycles |= value.objects.contains(&id);
            let fields = self.objects[id.index()].fields.iter_mut().enumerate();
            for (_, field) in fields.filter(|&(own, _)| index.is_none_or(|index| index == own)) {
                self.has_grown |= field.join(value);
            }
        }
    }
}
