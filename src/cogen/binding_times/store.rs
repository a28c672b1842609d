//! The static store: objects that the extension changes. A field that is changed is a *slot*.
//!
//! Slots go into and come back from dynamic conditionals and residual procedures as part of a shape.
//! A residual lambda may run at any time, so what it captures has no slots, and nor has a global.

use super::operations::Operation;
use super::remedies::Loss;
use super::values::{Field, ObjectId};
use super::{Action, BindingTimes, CauseId, Shape, Site, Value};
use crate::cogen::source::{Access, Kind, Made, Operator, TermId};
use crate::syntax::Symbol;

/// What a remedy can move to the static store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// The assigned variable, box, vector or hash table that this term makes.
    Site(TermId),
    /// All pairs, or all records of one type.
    Kind(Made),
}

impl BindingTimes<'_> {
    /// What would have to be in the static store for this operator to run.
    pub(super) fn storage(&self, operation: Operation) -> Option<Storage> {
        let Operation { site, operator, .. } = operation;
        let is_changed = |kind: &Made| {
            matches!(kind, Made::Pairs | Made::Records(_)) && self.mutated.contains_key(kind)
        };
        if operator.access == Some(Access::Make) || self.makes_cell(operation) {
            return Some(Storage::Site(site.term));
        }
        operator.kinds_made().into_iter().find(is_changed).map(Storage::Kind)
    }

    /// Whether it makes a vector or a hash table that the store can hold in a cell.
    fn makes_cell(&self, Operation { operator, unfolding, .. }: Operation) -> bool {
        self.source.unfolds_to_cells(unfolding) && operator.name.as_str().starts_with("make-")
    }

    /// All the hash tables, pairs and records that are in the residual because they are changed.
    pub(super) fn all_storage(&self) -> impl Iterator<Item = Storage> {
        let all = self.causes.iter().filter_map(|cause| match cause.loss {
            Some(Loss::State(storage)) if !self.may_jump() => storage,
            _ => None,
        });
        all.filter(|storage| match *storage {
            Storage::Site(term) => matches!(self.source[term].kind, Kind::Operate(id, _) if self.source[id].name.as_str().contains("hash")),
            Storage::Kind(_) => true,
        })
    }

    pub(super) fn is_stored(&self, kind: Made) -> bool {
        self.remedies.stored.contains(&Storage::Kind(kind))
    }

    /// The answer, if an operator works on the static store.
    pub(super) fn in_store(&mut self, operation: Operation) -> Option<(Value, Action)> {
        let Operation { site, operator, unfolding, values } = operation;
        if self.remedies.stored.is_empty() || self.decisions.residual_sites.contains_key(&site) {
            return None;
        }
        let is_wanted = self.remedies.stored.contains(&Storage::Site(site.term));
        if self.makes_cell(operation) {
            let has_size = values.first().is_none_or(|size| !size.is_dynamic());
            let answer = self.unfold(site, unfolding.filter(|_| is_wanted && has_size)?, values);
            if let Some(because) = answer.0.dynamic {
                self.leave(site, "this is built in the residual", because);
            }
            return Some(answer);
        }
        if operator.access == Some(Access::Make) {
            return Some(self.make_cell(site, &values[0]));
        }
        let target = values.first().filter(|target| !target.is_dynamic())?;
        // All cells are alike in the extension, so `unbox` of a vector would not fail there.
        let wanted = cell_type(operator.name);
        if wanted.is_some() && self.cell_types(target).any(|own| own != wanted) {
            return None;
        }
        if self.source.unfolds_to_cells(unfolding) {
            let is_blob = |id: &ObjectId| self.objects[id.index()].shape == Shape::Blob;
            let may_be_constant = operator.name.as_str().starts_with("vector")
                && (target.compound || target.objects.iter().any(is_blob));
            let has_key =
                values.get(1).is_none_or(|key| !key.is_dynamic() && self.contents(key).is_plain());
            return Some(self.unfold(
                site,
                unfolding.filter(|_| has_key && !may_be_constant)?,
                values,
            ));
        }
        match operator.access? {
            Access::Write(kind, index) if kind == Operator::cell_kind() || self.is_stored(kind) => {
                Some(self.write(site, target, Shape::of(kind), index, values.last()?))
            }
            Access::Read => Some((
                self.select(target, Shape::of(Operator::cell_kind()), 0, site),
                Action::Static,
            )),
            _ => None,
        }
    }

    fn make_cell(&mut self, site: Site, value: &Value) -> (Value, Action) {
        let answer =
            self.construct(site, Shape::of(Operator::cell_kind()), std::slice::from_ref(value));
        self.make_slot(answer.0.objects[0], 0);
        answer
    }

    fn make_slot(&mut self, id: ObjectId, index: usize) {
        let span = self.source[self.objects[id.index()].site.term].span;
        let slot = Field::Slot(self.cause(span, "it is changed", None));
        self.changed |= std::mem::replace(&mut self.objects[id.index()].kinds[index], slot) != slot;
    }

    /// Once there is a static store, every assigned variable and box is in it. One that no remedy
    /// asks for holds code in place of whatever might grow.
    fn why_code(&mut self, id: ObjectId, value: &Value) -> Option<CauseId> {
        let term = self.objects[id.index()].site.term;
        let Kind::Operate(operator, _) = self.source[term].kind else { return None };
        let (operator, storage) = (self.source[operator], Storage::Site(term));
        let is_unasked = operator.access == Some(Access::Make)
            && !operator.is_private()
            && !self.remedies.stored.contains(&storage);
        let may_grow = value.counted || !value.objects.is_empty() && !self.remedies.mixes;
        (is_unasked && may_grow).then(|| {
            let cause = self.cause(self.source[term].span, "what this holds might grow", None);
            self.causes[cause.index()].loss = Some(Loss::State(Some(storage)));
            cause
        })
    }

    /// If one of the fields that it may change holds code, all do.
    fn write(
        &mut self,
        site: Site,
        target: &Value,
        shape: Shape,
        index: usize,
        value: &Value,
    ) -> (Value, Action) {
        let (span, mut targets) = (self.source[site.term].span, Vec::new());
        for &id in &target.objects {
            if self.objects[id.index()].shape == shape {
                targets.push(id);
            } else if shape == Shape::Pair && self.objects[id.index()].shape.may_be_pair() {
                let cause = self.cause(span, "this changes it", None);
                self.build_in_residual(id, cause);
            }
        }
        self.may_change_constant |= shape == Shape::Pair && target.compound;
        let generalized = targets.iter().find_map(|&id| self.why_code(id, value));
        let fields = targets.iter().map(|id| &self.objects[id.index()].fields[index]);
        let code = fields.chain([value]).find_map(|field| field.dynamic);
        let code = generalized.or(code).map(Value::code);
        for id in targets {
            let mut field = self.objects[id.index()].fields[index].clone();
            for more in code.iter().chain([value]) {
                field = self.joined(field, more, span);
            }
            self.objects[id.index()].fields[index] = field;
            self.make_slot(id, index);
        }
        let written = self.union(
            &[code.unwrap_or_default(), value.clone()],
            span,
            "it is stored beside code",
        );
        (Value { unspecified: true, ..Value::atom() }, Action::Write(shape, index, written))
    }

    /// Whether the residual could change a copy of this object, were it handed one.
    pub(super) fn may_be_changed(&self, id: ObjectId) -> bool {
        match self.objects[id.index()].shape {
            Shape::Structure(record) if record.is_record => self.is_stored(Made::Records(record)),
            shape => shape.may_be_pair() && self.is_stored(Made::Pairs),
        }
    }

    /// Whether a test would have to know what a cell stands for, which the extension does not.
    pub fn confuses(&self, test: Operator, value: &Value) -> bool {
        cell_type(test.name).is_some() && self.cell_types(value).next().is_some()
    }

    /// What each cell that a value may be stands for, by the name of the procedure that made it.
    fn cell_types(&self, value: &Value) -> impl Iterator<Item = Option<&'static str>> {
        let objects = value.objects.iter().map(|id| &self.objects[id.index()]);
        let cells = objects.filter(|object| object.shape == Shape::of(Operator::cell_kind()));
        cells.map(|cell| match self.source[cell.site.term].kind {
            Kind::Operate(id, _) if !self.source[id].is_private() => {
                cell_type(self.source[id].name)
            }
            _ => cell_type(self.source[self.procedure(cell.site.variant)].name),
        })
    }

    /// A residual lambda captures this value.
    pub(super) fn capture(&mut self, value: &Value, cause: CauseId) {
        if !self.remedies.stored.is_empty() {
            for id in self.contents(value).objects {
                if self.objects[id.index()].has_slot() {
                    self.build_in_residual(id, cause);
                }
            }
        }
    }
}

/// Of the types that a cell can stand for, the one that a library procedure is named after.
fn cell_type(name: Symbol) -> Option<&'static str> {
    ["vector", "hash", "box"].into_iter().find(|word| name.as_str().contains(word))
}
