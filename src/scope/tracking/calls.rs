//! Closures, and the summary of what a procedure does with one kind of operands and store.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::values::{Anchor, CLEAN, ClassId, Closure, Exposure, NAME, OPEN, Shape, Value};
use super::{Birth, Cell, Partition, State, Tracked, Tracker};
use crate::analysis::Description;
use crate::semantics::{Label, ProcedureId};
use crate::support::{deeper, id};
use crate::syntax::Span;

id!(SummaryId);

/// What keeps one operand or captured value apart from others, which are joined with it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Exactly(Value),
    Like(Exposure, Option<Anchor>),
    Held(ProcedureId, usize),
}

pub type SummaryKey = (Birth, Vec<Key>, Vec<(Cell, Key)>);

pub struct Summary {
    pub class: ClassId,
    /// The closure and the parameters.
    pub entry: State,
    pub outcomes: IndexMap<Partition, State, FxBuildHasher>,
    pub callers: BTreeSet<SummaryId>,
    /// The user's call that first led here.
    pub place: Span,
}

/// What tells classes of closures apart: the procedure, where the name is made if the closure is
/// open, and what it captures.
pub type ClassKey = (ProcedureId, Birth, Vec<Key>);

pub struct Class {
    pub procedure: ProcedureId,
    pub captured: Vec<Value>,
    /// Any closure of the class.
    value: Value,
    summaries: Vec<SummaryId>,
}

/// An instruction, in one summary.
#[derive(Clone, Copy)]
pub struct Point {
    pub summary: SummaryId,
    pub at: Label,
}

impl Tracker<'_> {
    /// The summary of a call of the entry.
    pub(super) fn start(&mut self, id: ProcedureId) -> SummaryId {
        let count = self.solved.code.procedures[id.index()].parameters.len();
        let class = self.vague_class(id, self.loaded());
        let input = if self.tracked == Tracked::Input { OPEN } else { CLEAN };
        let values = [vec![self.classes[class.index()].value], vec![input; count]].concat();
        let birth = if self.tracked == Tracked::Made { Birth::NotYet } else { Birth::Anywhere };
        self.summary(class, State { birth, values, store: BTreeMap::new() }, Span::NONE)
    }

    fn like(&self, value: Value) -> Key {
        match self.holder(value) {
            Some((procedure, index)) => Key::Held(procedure, index),
            None => Key::Like(self.values.exposure(value), self.values.anchor(value)),
        }
    }

    fn holder(&self, value: Value) -> Option<(ProcedureId, usize)> {
        if let Shape::Closure(closure) = self.values.shape(value) { closure.holder } else { None }
    }

    pub(super) fn closure(&mut self, id: ProcedureId, birth: Birth, captured: Vec<Value>) -> Value {
        let class = self.class(id, birth, captured);
        self.classes[class.index()].value
    }

    fn class(&mut self, procedure: ProcedureId, birth: Birth, captured: Vec<Value>) -> ClassId {
        let procedures = &self.solved.code.procedures;
        // A loop of the library is kept apart for each procedure of the user's that it calls.
        let is_users = |id: ProcedureId| procedures[id.index()].span.is_known();
        let key = |&value: &Value| match *self.values.shape(value) {
            Shape::Closure(Closure { class: Some(class), .. })
                if let inner = &self.classes[class.index()]
                    && !is_users(procedure)
                    && (is_users(inner.procedure) || inner.captured.is_empty()) =>
            {
                Key::Exactly(value)
            }
            _ => self.like(value),
        };
        let exposure = self.values.most_exposed(captured.iter().copied());
        let owner = if exposure == Exposure::Open { birth } else { Birth::Anywhere };
        let key = (procedure, owner, captured.iter().map(key).collect());
        let Some((index, _, known)) = self.classes.get_full(&key) else {
            let id = ClassId::from(self.classes.len());
            let open = || captured.iter().enumerate().filter(|own| self.values.is_open(*own.1));
            let direct =
                open().find(|own| self.holder(*own.1).is_none()).map(|own| (procedure, own.0));
            let holder = direct.or_else(|| self.holder(*open().next()?.1));
            let value =
                self.values.add(Shape::Closure(Closure { class: Some(id), exposure, holder }));
            self.classes.insert(key, Class { procedure, captured, value, summaries: Vec::new() });
            if exposure != Exposure::Clean {
                let (members, callers) = self.families.entry(procedure).or_default();
                members.push(id);
                self.pending.extend(&*callers);
            }
            return id;
        };
        let pairs = known.captured.iter().zip(captured);
        let joined: Vec<_> = pairs.map(|(&old, new)| self.values.join(old, new)).collect();
        let class = &mut self.classes[index];
        if std::mem::replace(&mut class.captured, joined) != class.captured {
            self.pending.extend(&class.summaries);
        }
        index.into()
    }

    /// Any closure of a procedure that is exposed no more than this.
    fn vague_class(&mut self, id: ProcedureId, exposure: Exposure) -> ClassId {
        let count = self.solved.code.procedures[id.index()].captures.len();
        self.class(id, Birth::Anywhere, vec![exposure.any(); count])
    }

    /// The one procedure that a global can hold, if it was made in loading and mentions no name.
    pub(super) fn loaded_closure(&mut self, id: ProcedureId) -> Value {
        let class = self.vague_class(id, Exposure::Clean);
        self.classes[class.index()].value
    }

    fn callees(&mut self, point: Point, state: &State, seen: &Description) -> Vec<ClassId> {
        let exposure = match *self.values.shape(state.values[0]) {
            Shape::Closure(Closure { class: Some(class), .. }) => return vec![class],
            // A list of unknown length may be its tail alone.
            Shape::Any(_) | Shape::Closure(_) | Shape::List { .. } => {
                self.values.exposure(state.values[0])
            }
            _ => return Vec::new(),
        };
        let (mut callees, holder) = (Vec::new(), self.holder(state.values[0]));
        for &id in seen.procedures.iter() {
            if exposure == Exposure::Open && state.birth == Birth::Anywhere {
                callees.push(self.vague_class(id, exposure));
                continue;
            }
            callees.extend(holder.is_none().then(|| self.vague_class(id, Exposure::Clean)));
            if exposure != Exposure::Clean {
                self.families.entry(id).or_default().1.insert(point.summary);
                callees.extend(self.families[&id].0.iter().filter(|class| {
                    self.classes.get_index(class.index()).is_some_and(|(key, class)| {
                        [Birth::NotYet, Birth::Anywhere, state.birth].contains(&key.1)
                            && self.values.exposure(class.value) <= exposure
                            && holder.is_none_or(|own| self.holder(class.value) == Some(own))
                    })
                }));
            }
        }
        callees
    }

    /// The outcomes of a call. The state has the operator and the operands, and `spread` is a list
    /// of further operands.
    pub(super) fn call(
        &mut self,
        point: Point,
        state: &State,
        spread: Value,
        operator: &Description,
    ) -> Vec<State> {
        let mut outcomes = Vec::new();
        for class in self.callees(point, state, operator) {
            let Some(values) = self.frame(class, &state.values[1..], spread) else { continue };
            let mut entry = State { values, ..state.clone() };
            if entry.birth != Birth::NotYet && self.exposure(&entry) != Exposure::Open {
                entry.birth = Birth::Anywhere;
            }
            let id = self.summary(class, entry, self.place(point));
            self.summaries[id.index()].callers.insert(point.summary);
            outcomes.extend(self.summaries[id.index()].outcomes.values().cloned());
        }
        for outcome in &mut outcomes {
            let is_bare = outcome.values[0] == NAME && outcome.store.is_empty();
            let is_users = self.solved.code.spans[point.at.index()].is_known();
            match (state.birth, outcome.birth) {
                // Nothing else holds the name, so this call is as good as where it is made.
                (Birth::NotYet, Birth::At(inner)) if is_bare && is_users => {
                    let [inner, own] =
                        [inner, point.at].map(|at| self.solved.code.procedure_id_at(at));
                    self.helpers.extend((inner != own).then_some(inner));
                    self.findings.sites.insert(point.at, self.place(point));
                    outcome.birth = Birth::At(point.at);
                }
                (Birth::NotYet, _) => {}
                _ => outcome.birth = state.birth,
            }
        }
        outcomes
    }

    /// The closure and the parameters, unless the number of operands is wrong.
    fn frame(&mut self, class: ClassId, operands: &[Value], mut rest: Value) -> Option<Vec<Value>> {
        let Class { procedure, value, .. } = self.classes[class.index()];
        let procedure = &self.solved.code.procedures[procedure.index()];
        let required = procedure.required as usize;
        let (given, more) = operands.split_at(required.min(operands.len()));
        let mut frame = [&[value], given].concat();
        while frame.len() <= required {
            let [first, later] = self.values.parts(rest)?;
            frame.push(first);
            rest = later;
        }
        rest = more.iter().rfold(rest, |rest, &first| self.values.cons(first, rest));
        frame.extend(procedure.has_rest.then_some(rest));
        (procedure.has_rest || more.is_empty()).then_some(frame)
    }

    /// The summary that covers a call. Only a recursive procedure shares one among unequal calls.
    fn summary(&mut self, class: ClassId, entry: State, place: Span) -> SummaryId {
        let is_shared = self.facts.recursive.contains(&self.classes[class.index()].procedure);
        let key = |&value: &Value| match self.values.shape(value) {
            Shape::Closure(..) => Key::Exactly(value),
            _ if is_shared => self.like(value),
            _ => Key::Exactly(value),
        };
        let cells = entry.store.iter().map(|(&cell, value)| (cell, key(value))).collect();
        let key = (entry.birth, entry.values.iter().map(key).collect(), cells);
        if let Some((index, _, known)) = self.summaries.get_full(&key) {
            let old = known.entry.clone();
            self.summaries[index].entry = self.join(&old, &entry);
            self.pending
                .extend((self.summaries[index].entry != old).then_some(SummaryId::from(index)));
            return index.into();
        }
        let (id, (outcomes, callers)) = (self.summaries.len().into(), Default::default());
        self.summaries.insert(key, Summary { class, entry, outcomes, callers, place });
        self.classes[class.index()].summaries.push(id);
        deeper(|| self.evaluate(id));
        id
    }

    /// The user's code that an instruction is, or works for.
    pub(super) fn place(&self, point: Point) -> Span {
        let own = self.solved.code.spans[point.at.index()];
        if own.is_known() { own } else { self.summaries[point.summary.index()].place }
    }
}
