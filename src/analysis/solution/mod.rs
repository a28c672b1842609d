//! The fixed point as a value. Grammars and claims are read off it, and see nothing of the solver.

mod diagnostics;
mod losses;

use rustc_hash::{FxHashMap, FxHashSet};

pub use losses::{Loss, LossKind, Suspects};

use super::domain::store::Unknown;
use super::domain::{
    Activation, ActivationId, CellId, Class, Contexts, ProducerId, Set, Site, State, Values,
};
use super::policy::Policy;
use super::transfer::Roots;
use crate::ir::GlobalId;
use crate::semantics::{Code, Label, ProcedureId};
use crate::syntax::Span;

pub struct Solution {
    policy: Policy,
    state: State,
    roots: Roots,
    result: Set,
    /// The fields that also hold what is stored through an alias, where that adds to their own cell.
    aliased: FxHashMap<CellId, Set>,
    /// The uses of a global that loading alone found to have no value.
    unbound_in_loading: FxHashSet<Label>,
}

impl Solution {
    pub fn new(
        policy: Policy,
        mut state: State,
        roots: Roots,
        unbound_in_loading: FxHashSet<Label>,
    ) -> Self {
        let store = &mut state.store;
        (0..store.cells.len()).for_each(|cell| store.cells.settle(&mut store.values, cell.into()));
        let mut aliased = FxHashMap::default();
        let pairs = store.values.objects().filter(|(_, it)| matches!(it.class, Class::Pair(_)));
        for (id, object) in pairs.collect::<Vec<_>>() {
            for (index, cell) in (0..).zip(object.cells()) {
                let (set, _) = store.field(id, index);
                aliased.extend((set != store.cells.peek(cell).0).then_some((cell, set)));
            }
        }
        let results = roots.entries.iter().map(|&id| state.store.cells.peek(state[id].result).0);
        let result = state.store.values.union_all(results.collect::<Vec<_>>());
        state.store.cells.take_log().for_each(drop);
        state.store.forget();
        Self { policy, state, roots, result, aliased, unbound_in_loading }
    }

    /// What the entry can return.
    pub fn result(&self) -> Set {
        self.result
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    pub(super) fn state(&self) -> &State {
        &self.state
    }

    pub fn values(&self) -> &Values {
        &self.state.store.values
    }

    pub fn contexts(&self) -> &Contexts {
        &self.state.store.contexts
    }

    pub fn unknown(&self) -> Unknown {
        self.state.store.unknown
    }

    /// Some were made for operands that have since grown, and are no longer [`Self::called`].
    pub fn activations(&self) -> &[Activation] {
        &self.state.activations
    }

    /// These activations, and all that they call.
    pub fn called(&self, roots: &[ActivationId]) -> Vec<ActivationId> {
        let (mut all, mut next) = (roots.to_vec(), 0);
        let mut seen: FxHashSet<_> = all.iter().copied().collect();
        while let Some(&id) = all.get(next) {
            let callees = self.state[id].calls.iter().map(|call| call.callee);
            all.extend(callees.filter(|&callee| seen.insert(callee)));
            next += 1;
        }
        all
    }

    /// The results of calls that were split into cases or evaluated in place.
    pub fn other_results(&self) -> impl Iterator<Item = (Set, ProcedureId)> {
        let split = self.state.split_results.iter().map(|&(cell, id)| (self.read(cell), id));
        split.chain(self.state.inlined_results.iter().copied())
    }

    pub fn read(&self, cell: CellId) -> Set {
        self.state.store.cells.peek(cell).0
    }

    pub fn global(&self, global: GlobalId) -> Set {
        self.read(self.state.global_cell(global))
    }

    pub fn field(&self, id: ProducerId, index: u32) -> Set {
        let cell = self.values().as_object(id).and_then(|object| object.field(index));
        cell.map_or(Set::EMPTY, |cell| self.aliased.get(&cell).copied().unwrap_or(self.read(cell)))
    }

    /// What each field of an object can hold.
    pub fn fields(&self, id: ProducerId) -> impl Iterator<Item = Set> {
        let count = self.values().as_object(id).map_or(0, |object| object.fields);
        (0..count).map(move |index| self.field(id, index))
    }

    /// The producers that a set holds, at any depth.
    pub fn reachable(&self, set: Set) -> FxHashSet<ProducerId> {
        self.state.store.reachable(vec![set])
    }

    pub fn has_pool_in_result(&self) -> bool {
        let pools = self.state.store.pooled_producers();
        !pools.is_empty() && self.reachable(self.result).iter().any(|id| pools.contains(id))
    }

    pub fn site(&self, id: ProducerId) -> Option<Site> {
        self.values().as_object(id)?.site
    }

    /// Where the user's source builds or writes the values of a producer.
    pub fn places(&self, code: &Code, id: ProducerId) -> Vec<Span> {
        match self.site(id) {
            Some(site) => {
                let place = self.contexts().place(code, site);
                place.is_known().then_some(place).into_iter().collect()
            }
            None => self.state.store.places.get(&id).cloned().unwrap_or_default(),
        }
    }

    /// Plants a fault for the verifier to find.
    #[cfg(test)]
    pub fn with_fault(&self, plant: impl FnOnce(&mut State)) -> Self {
        let mut state = self.state.clone();
        plant(&mut state);
        Self::new(self.policy.clone(), state, self.roots.clone(), FxHashSet::default())
    }
}
