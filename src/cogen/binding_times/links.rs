//! Finds the *links* of a solution: the fields by which objects can nest without end. The extension
//! cuts a link if it does. What is read back is static again, so this changes no binding time.

use rustc_hash::FxHashSet;

use super::values::{Field, ObjectId};
use super::{Action, BindingTimes, Shape, Value, VariantId};
use crate::cogen::source::{Class, Kind};
use crate::support::Components;

impl BindingTimes<'_> {
    pub fn mark_links(&mut self) {
        if !self.remedies.return_shapes() {
            return;
        }
        let (cycles, rigid) =
            (Components::of(self.edges().map(|e| (e.0, e.2))), self.rigid_objects());
        let is_link = |&(id, index, inner): &(ObjectId, usize, ObjectId)| {
            let object = &self.objects[id.index()];
            let is_listed = matches!(self.source[object.site.term].kind,
                Kind::Operate(operator, _) if self.source[operator].class == Class::List);
            cycles.together(id, inner)
                && !rigid.contains(&id)
                && !(is_listed && index == 1)
                && object.kinds[index] == Field::Plain
                && !self.contents(&object.fields[index]).has_slots
        };
        for (id, index, _) in self.edges().filter(is_link).collect::<Vec<_>>() {
            self.objects[id.index()].kinds[index] = Field::Link;
        }
    }

    /// Each object, with a field of it and an object that the field may hold.
    fn edges(&self) -> impl Iterator<Item = (ObjectId, usize, ObjectId)> {
        self.objects.iter().enumerate().flat_map(|(id, object)| {
            object.fields.iter().enumerate().flat_map(move |(index, field)| {
                field.objects.iter().map(move |&inner| (id.into(), index, inner))
            })
        })
    }

    /// The objects that must be in the extension just what they are in the source: those that the
    /// library looks into or calls back with, and those of static globals.
    fn rigid_objects(&self) -> FxHashSet<ObjectId> {
        let mut pending = self.initializers.clone();
        for note in self.variants.iter().flat_map(|variant| variant.notes.values()) {
            if let Action::CallBack(_) = note.action {
                pending.extend(note.action.callees());
            }
        }
        let (mut seen, mut all) = (FxHashSet::<VariantId>::default(), self.examined.clone());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                for note in self.variants[id.index()].notes.values() {
                    all.include(&note.value);
                    pending.extend(note.action.callees());
                }
            }
        }
        for (id, object) in self.objects.iter().enumerate() {
            if object.shape != Shape::Pair && object.shape.may_be_pair() {
                all.include(&Value::object(id.into()));
            }
        }
        self.contents(&all).objects.into_iter().collect()
    }

    /// Why the extension may have to give up, if it may.
    pub fn risk(&self) -> Option<&'static str> {
        let (mut returned, mut is_store) = (Value::default(), false);
        for note in self.variants.iter().flat_map(|variant| variant.notes.values()) {
            if let Action::Join = note.action {
                returned.include(&note.value);
                is_store |= self.is_linked_list(&note.value);
            }
        }
        for (id, _) in self.objects.iter().enumerate().filter(|(_, object)| object.has_slot()) {
            let cell = Value::object(id.into());
            let mut inside = self.contents(&cell).objects.into_iter();
            is_store |= inside.any(|id| self.objects[id.index()].kinds.contains(&Field::Link));
            returned.include(&cell);
        }
        let is_counted = self.contents(&returned).counted;
        for (id, variant) in self.variants.iter().enumerate() {
            for (index, parameter) in variant.parameters.iter().enumerate() {
                if self.remedies.kept.contains(&(self.procedure(id.into()), index)) {
                    returned.include(parameter);
                }
            }
        }
        let reached: FxHashSet<_> = self.contents(&returned).objects.into_iter().collect();
        let uncut: Vec<_> = (self.edges())
            .filter(|&(id, index, _)| {
                reached.contains(&id) && self.objects[id.index()].kinds[index] != Field::Link
            })
            .map(|(id, _, inner)| (id, inner))
            .collect();
        let cycles = Components::of(uncut.iter().copied());
        let risks = [
            (self.remedies.mixes, "input may be taken for a static structure"),
            (self.may_change_constant, "a constant may be changed"),
            (is_counted, "a static number may keep changing"),
            (is_store, "a store may have a shape for each subset of its names"),
            (
                uncut.iter().any(|&(a, b)| cycles.together(a, b)),
                "a structure that cannot be cut may grow",
            ),
        ];
        risks.into_iter().find_map(|(is_risked, text)| is_risked.then_some(text))
    }

    /// Whether a value may be a list whose rest is a link, as a store is.
    fn is_linked_list(&self, value: &Value) -> bool {
        let mut objects = value.objects.iter().map(|id| &self.objects[id.index()]);
        objects.any(|object| object.shape == Shape::Pair && object.kinds[1] == Field::Link)
    }

    /// What a selection from these objects may find in the field, and the objects that it may give.
    pub fn reading(&self, objects: &[ObjectId], shape: Shape, index: usize) -> (Reading, Value) {
        let (mut reading, mut value) = (Reading::default(), Value::default());
        for object in objects.iter().map(|id| &self.objects[id.index()]) {
            if object.shape == shape && index < object.fields.len() {
                reading.link |= object.kinds[index] == Field::Link;
                reading.slot |= object.has_slot_at(index);
                value.include(&object.fields[index]);
            }
        }
        (reading, value)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Reading {
    pub link: bool,
    pub slot: bool,
}
