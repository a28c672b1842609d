//! Assigned variables. An assignment replaces the old value, a *strong update*, where the analysis
//! knows that it is the one variable that changed:
//!
//! - A local variable that no closure has captured yet lives in the path's facts alone.
//! - A global, or a captured variable that is made once in a run, is *threaded*: each activation that
//!   uses it has a cell for its value before, and each that changes it one for its value after. So
//!   instructions that are pushed on a list keep their order.
//!
//! Any other holds all that is ever stored in it, as does every variable once a call may return
//! twice. A threaded variable has such a cell too, to fall back on.

use im::OrdMap;

use super::evaluation::{Evaluation, Step, Stopped};
use super::facts::{Facts, Origin, Term};
use crate::analysis::domain::kinds::{NUMBER, PROCEDURE, RECORD, TRUE};
use crate::analysis::domain::store::Which;
use crate::analysis::domain::{ActivationId, Class, Flag, Name, ProducerId, Set, Snapshot};
use crate::ir::GlobalId;
use crate::semantics::Source;

/// Tells the views of a variable's value from those of an instruction's operands.
const OPERAND: usize = 1 << 10;

/// What a path knows of assigned variables. Each is a box, and a global stands in as one.
#[derive(Clone, Default, PartialEq)]
pub struct Variables {
    /// By box: the values of those that are not captured.
    local: OrdMap<Term, Term>,
    /// The values of those threaded variables that the path has used or changed.
    threaded: OrdMap<ProducerId, Term>,
    /// Whether a call on the path took a continuation, and so may return again.
    is_reentrant: bool,
}

impl Evaluation<'_> {
    fn tracks_variables(&self) -> bool {
        self.setting.policy.tracks_variables
    }

    /// A variable's box, which is empty if it has no first value.
    pub fn new_variable(&mut self, first: Option<Term>) -> Term {
        let site = self.site();
        let is_tracked = self.tracks_variables() && self.code().spans[site.at.index()].is_known();
        let content = first.filter(|_| !is_tracked).map_or(Set::EMPTY, |term| self.export(term, 0));
        let set = self.state.store.make(site, Which::Only, Class::Box, &[content]);
        let variable = self.term(set, Origin::Unknown);
        if is_tracked {
            let value = first.unwrap_or_else(|| self.term(Set::EMPTY, Origin::Unknown));
            self.facts.variables.local.insert(variable, value);
        }
        variable
    }

    pub fn read_variable(&mut self, variable: Term) -> Step<Term> {
        let boxes = self.current(variable);
        let known = self.facts.variables.local.get(&variable).copied();
        let value = known.or_else(|| self.threaded(boxes).map(|id| self.content(id)));
        let Some(value) = value else {
            let (set, _) = self.state.store.fields(boxes, 0);
            return self.value(set);
        };
        if self.current(value) == Set::EMPTY { Err(Stopped) } else { Ok(value) }
    }

    pub fn write_variable(&mut self, variable: Term, value: Term) {
        if let Some(own) = self.facts.variables.local.get_mut(&variable) {
            return *own = value;
        }
        let (boxes, set) = (self.current(variable), self.export(value, 1));
        // Counters and procedures gain nothing from their order, and there are many.
        let is_weak = self.values().len(boxes) > 1 || self.values().may_be(set, NUMBER | PROCEDURE);
        if is_weak && self.tracks_variables() {
            self.values().members(boxes).iter().for_each(|&id| self.state.raise(Flag::Weak(id)));
        }
        let Some(id) = self.threaded(boxes) else { return self.assign(boxes, 0, set) };
        self.state.store.assign(boxes, 0, set);
        if self.state.store.contexts.is_loading(self.context) {
            self.state.join(Name::Loaded(id), set);
        }
        self.state.join(Name::Changes(self.activation), boxes);
        self.facts.variables.threaded.insert(id, value);
    }

    /// The box that stands in for a global, if the policy threads it.
    pub fn global_variable(&mut self, global: GlobalId) -> Option<Term> {
        let is_threaded = self.setting.policy.definitions.is_assigned_later(global);
        let set =
            (is_threaded && self.tracks_variables()).then(|| self.state.global_box(global))?;
        Some(self.term(set, Origin::Unknown))
    }

    /// Lets a variable out of the path's facts, as a closure captures it.
    pub fn share_variable(&mut self, variable: Term) {
        let Some(value) = self.facts.variables.local.remove(&variable) else { return };
        let boxes = self.current(variable);
        if let Some(id) = self.values().only(boxes)
            && (self.may_repeat() || !self.state.is_first(Name::Loaded(id), self.activation))
        {
            self.state.raise(Flag::Weak(id));
        }
        if self.current(value) != Set::EMPTY {
            self.write_variable(variable, value);
        }
    }

    /// The one variable that these boxes describe, if it is threaded.
    fn threaded(&mut self, boxes: Set) -> Option<ProducerId> {
        let id = self.values().only(boxes).filter(|_| self.tracks_variables())?;
        let site = self.values().as_object(id)?.site;
        (site.is_none_or(|site| self.code().spans[site.at.index()].is_known())
            && !self.state.is_raised(Flag::Weak(id))
            && self.state.threaded.admit((), id, self.limits().threaded_variables))
        .then_some(id)
    }

    /// Whether a run may come to this point of this activation more than once.
    fn may_repeat(&mut self) -> bool {
        self.facts.variables.is_reentrant
            || self.state.is_raised(Flag::Repeated(self.activation))
            || self.state.is_raised(Flag::Reentry)
    }

    /// The value of a threaded variable on this path. It is empty if the variable is not made yet.
    fn content(&mut self, id: ProducerId) -> Term {
        if let Some(&value) = self.facts.variables.threaded.get(&id) {
            return value;
        }
        let (activation, state) = (self.activation, &mut *self.state);
        let is_entry = state.is_raised(Flag::Entry(activation));
        let is_form = state[activation].procedure().is_some_and(|procedure| {
            !matches!(
                self.setting.problem.code.procedures[procedure.index()].source,
                Source::Lambda(_)
            )
        });
        let set = if self.facts.variables.is_reentrant
            || is_form
            || state.is_raised(Flag::Signal(activation))
            || is_entry && state.is_raised(Flag::Reentry)
        {
            state.store.field(id, 0).0
        } else {
            let own = state.store.values.single(id);
            state.join(Name::Uses(activation), own);
            let loaded = if is_entry { state.read(Name::Loaded(id)) } else { Set::EMPTY };
            let passed = state.read(Name::Before(activation, id));
            state.store.values.union(loaded, passed)
        };
        let value = self.term(set, Origin::Unknown);
        self.facts.variables.threaded.insert(id, value);
        value
    }

    /// A callee's result, once it has been handed the threaded variables that it uses.
    pub fn answer_of(&mut self, callee: ActivationId) -> Snapshot {
        if !self.tracks_variables() {
            return self.engine.answer(self.state, callee);
        }
        if !self.called.insert(callee)
            || !self.state.is_first(Name::Uses(callee), self.activation)
            || self.state.is_raised(Flag::Entry(callee))
            || self.may_repeat()
        {
            self.state.raise(Flag::Repeated(callee));
        }
        let mut uses = self.state.read(Name::Uses(callee));
        loop {
            for &id in self.values().members(uses).iter() {
                let value = self.content(id);
                let set = self.export(value, OPERAND);
                self.state.join(Name::Before(callee, id), set);
            }
            let answer = self.engine.answer(self.state, callee);
            if std::mem::replace(&mut uses, self.state.read(Name::Uses(callee))) == uses {
                // What it changes is taken in once it can return.
                if answer.set == Set::EMPTY {
                    self.state.store.cells.inspect(answer);
                }
                return answer;
            }
        }
    }

    /// Goes on after a call that one of these activations has returned from.
    pub fn take_changes(&mut self, callees: &[ActivationId]) {
        if !self.tracks_variables() {
            return;
        }
        let each: Vec<_> = callees.iter().map(|&id| self.state.read(Name::Changes(id))).collect();
        let changes = self.values().union_all(each.clone());
        self.state.join(Name::Changes(self.activation), changes);
        if self.values().may_be(changes, TRUE) {
            self.facts.variables.is_reentrant = true;
            for variable in self.facts.variables.local.clone().keys() {
                self.share_variable(*variable);
            }
            return self.facts.variables.threaded.clear();
        }
        for &id in self.values().members(changes).iter() {
            let mut sets = Vec::new();
            for (&callee, &changes) in callees.iter().zip(&each) {
                sets.push(if self.values().covers(changes, id) {
                    self.state.read(Name::After(callee, id))
                } else {
                    let value = self.content(id);
                    self.export(value, OPERAND)
                });
            }
            let set = self.values().union_all(sets);
            let value = self.term(set, Origin::Unknown);
            self.facts.variables.threaded.insert(id, value);
        }
    }

    /// Hands the variables that the activation changes back to its callers.
    pub fn give_changes(&mut self) {
        if !self.tracks_variables() {
            return;
        }
        let changes = self.state.read(Name::Changes(self.activation));
        let boxes = self.values().select(changes, RECORD);
        for &id in self.values().members(boxes).iter() {
            let value = self.content(id);
            let set = self.export(value, OPERAND);
            self.state.join(Name::After(self.activation, id), set);
        }
    }

    /// Tells the callers that this activation may return at any later time, whatever has changed.
    pub fn note_continuation(&mut self) {
        let mark = self.values().sort(TRUE);
        self.state.join(Name::Changes(self.activation), mark);
    }

    /// What is known of variables where these paths meet. Each path may have to let some out.
    pub fn merge_variables(&mut self, paths: &mut [&mut Facts]) -> Variables {
        let first = paths[0].variables.clone();
        if paths.iter().all(|path| path.variables == first) {
            return first;
        }
        let is_local =
            |variable: &Term| paths.iter().all(|it| it.variables.local.contains_key(variable));
        let local: Vec<_> = first.local.keys().copied().filter(is_local).collect();
        self.on_each(paths, |this| {
            for variable in this.facts.variables.local.clone().keys() {
                if local.binary_search(variable).is_err() {
                    this.share_variable(*variable);
                }
            }
        });
        let is_reentrant = paths.iter().any(|path| path.variables.is_reentrant);
        let mut merged = Variables { is_reentrant, ..Variables::default() };
        for variable in local {
            let value = self.merge_contents(paths, |this| this.facts.variables.local[&variable]);
            merged.local.insert(variable, value);
        }
        let threaded = OrdMap::unions(paths.iter().map(|path| path.variables.threaded.clone()));
        for &id in threaded.keys() {
            merged.threaded.insert(id, self.merge_contents(paths, |this| this.content(id)));
        }
        merged
    }

    fn merge_contents(&mut self, paths: &mut [&mut Facts], of: impl Fn(&mut Self) -> Term) -> Term {
        let values = self.on_each(paths, &of);
        if values.iter().all(|&value| value == values[0]) {
            return values[0];
        }
        let sets = self.on_each(paths, |this| {
            let value = of(this);
            this.export(value, OPERAND)
        });
        let set = self.values().union_all(sets);
        self.term(set, Origin::Unknown)
    }
}
