//! The meaning of a whole program: its top-level forms, and then its entry on unknown input.

use super::Setting;
use crate::analysis::domain::kinds::STRING;
use crate::analysis::domain::store::Which;
use crate::analysis::domain::{
    ActivationId, Body, Class, Context, ContextId, Flag, ProducerId, Set, Site, Snapshot,
    Snapshots, State,
};
use crate::ir::GlobalId;
use crate::semantics::ProcedureId;

/// The activations that nothing in the program calls.
#[derive(Clone, Default)]
pub struct Roots {
    /// One for each of [`crate::semantics::Code::forms`].
    pub forms: Vec<ActivationId>,
    /// Those of [`crate::semantics::Code::signal`].
    pub signals: Vec<ActivationId>,
    /// One for each case of the input.
    pub entries: Vec<ActivationId>,
    /// The input that each of the problem's grammars allows.
    pub given: Vec<Set>,
}

impl Setting<'_> {
    pub fn start_form(self, state: &mut State, form: ProcedureId) -> ActivationId {
        let at = self.problem.code.procedures[form.index()].entry;
        let site = Site { at, context: ContextId::LOADING };
        let closure = state.store.at(site, Which::Form, Class::Closure(form), 0);
        self.activate(state, (closure, form), ContextId::LOADING, &[])
    }

    /// Any primitive may fail, and hand its message to whichever handler is installed.
    pub fn start_signal(self, state: &mut State) -> Vec<ActivationId> {
        let message = state.store.values.sort(STRING);
        let closures = self.problem.code.signal.map(|signal| self.closures(state, signal, None));
        let start = |closure| self.activate(state, closure, ContextId::LOADING, &[message.into()]);
        let signals: Vec<_> = closures.into_iter().flatten().map(start).collect();
        for &id in &signals {
            state.raise(Flag::Signal(id));
            state.raise(Flag::Repeated(id));
        }
        signals
    }

    /// Calls each closure that the entry's name may have once the program is loaded.
    pub fn start_entry(self, state: &mut State, given: &[Set]) -> Vec<ActivationId> {
        let (code, unknown) = (self.problem.code, state.store.unknown);
        let mut entries = Vec::new();
        for (closure, id) in self.closures(state, self.problem.entry, Some(usize::MAX)) {
            let procedure = &code.procedures[id.index()];
            let inputs = (0..).zip(&procedure.parameters).map(|(index, name)| {
                let default = if index < procedure.required { unknown.datum } else { unknown.list };
                let place = self.problem.given.iter().position(|(given, _)| given == name);
                place.map_or(default, |place| given[place])
            });
            let inputs: Snapshots = inputs.map(Snapshot::from).collect();
            if inputs.iter().any(|input| input.set == Set::EMPTY) {
                continue;
            }
            let level = self.policy.sensitivity[id.index()].partitioning;
            let partition = self.policy.partition(code, state, None, (id, &inputs), level);
            partition.each_case(Context::of_root(ContextId::ENTRY), &inputs, |context, inputs| {
                let context = state.store.contexts.intern(context);
                entries.push(self.activate(state, (closure, id), context, inputs));
            });
        }
        entries.iter().for_each(|&id| state.raise(Flag::Entry(id)));
        entries
    }

    pub(super) fn activate(
        self,
        state: &mut State,
        (closure, procedure): (ProducerId, ProcedureId),
        context: ContextId,
        arguments: &[Snapshot],
    ) -> ActivationId {
        let required = self.problem.code.procedures[procedure.index()].required;
        let summarized = if self.policy.summarizes(procedure) { required } else { 0 };
        state.activate(Body::Procedure { procedure, closure, context }, arguments, summarized)
    }

    fn closures(
        self,
        state: &mut State,
        global: GlobalId,
        form: Option<usize>,
    ) -> Vec<(ProducerId, ProcedureId)> {
        let set = self.global(state, global, form);
        let members = state.store.values.members(set);
        members.iter().filter_map(|&id| Some((id, state.store.values.as_closure(id)?.0))).collect()
    }
}
