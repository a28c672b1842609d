//! All that the analysis knows of a program. The transfer functions only ever add to it.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::kinds::TRUE;
use super::store::Store;
use super::{Activation, ActivationId, Body, CellId, ContextId, Event, ProducerId, Set, Site};
use crate::ir::GlobalId;
use crate::semantics::{Code, Label, ProcedureId};
use crate::support::arenas;

#[derive(Clone)]
pub struct State {
    pub store: Store,
    pub activations: Vec<Activation>,
    /// The atoms and names that each site has computed. Bounding them makes the producers finite.
    pub computed: Quotas<Site>,
    /// The atoms for which each procedure has a case.
    pub tags: Quotas<ProcedureId>,
    /// The uses of a global that had no value at the time.
    pub unbound: IndexSet<(GlobalId, Site), FxBuildHasher>,
    /// The results that no one activation holds: of calls split into cases, or evaluated in place.
    pub other_results: IndexSet<(Set, ProcedureId), FxBuildHasher>,
    /// The sites at which a limit merged values, and the procedures that had too many cases.
    pub widened: IndexSet<(Widening, Site), FxBuildHasher>,
    pub unsplit: IndexSet<ProcedureId, FxBuildHasher>,
    /// By constant, once it has been used.
    pub constants: Vec<Option<Set>>,
    by_key: FxHashMap<Key, ActivationId>,
    globals: CellId,
    flags: FxHashMap<Flag, CellId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Widening {
    /// A list was copied as one producer.
    Copy,
    /// Computed atoms became their sort.
    Atoms,
    /// A value was stored in a cell that goes on holding all the earlier ones.
    Store(CellId),
}

/// Something that is taken to be false until it is found to be true. Each is a cell, so what relied
/// on it is evaluated again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Flag {
    /// A continuation is taken inside a top-level form, which may therefore run again.
    Reentry,
    /// Copying lists pair by pair here does not end, or costs too much.
    Summarized(Label),
    /// `string-set!` reaches a string that is known by its content.
    StringChanged,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    Closure(ProducerId, ContextId),
    /// With the number of operands, and the root of the context.
    Callees(Set, u32, ContextId),
}

/// The first few producers that each key has met.
#[derive(Clone)]
pub struct Quotas<K>(FxHashMap<K, FxHashSet<ProducerId>>);

impl<K: Eq + std::hash::Hash> Quotas<K> {
    /// Notes `id` if there is room, and tells whether it is among the key's first `most`.
    pub fn admit(&mut self, key: K, id: ProducerId, most: usize) -> bool {
        let known = self.0.entry(key).or_default();
        if known.len() < most {
            known.insert(id);
        }
        known.contains(&id)
    }
}

arenas!(State { activations[ActivationId]: Activation });

impl State {
    pub fn new(code: &Code, mut store: Store) -> Self {
        Self {
            globals: store.cells.add(code.globals.len() as u32),
            store,
            activations: Vec::new(),
            computed: Quotas(FxHashMap::default()),
            tags: Quotas(FxHashMap::default()),
            unbound: IndexSet::default(),
            other_results: IndexSet::default(),
            widened: IndexSet::default(),
            unsplit: IndexSet::default(),
            constants: vec![None; code.constants.len()],
            by_key: FxHashMap::default(),
            flags: FxHashMap::default(),
        }
    }

    pub fn global_cell(&self, global: GlobalId) -> CellId {
        CellId(self.globals.0 + global.0)
    }

    /// The activation of a body, which is made if there is none, and is passed these arguments.
    pub fn activate(&mut self, body: Body, arguments: &[Set], summarized: u32) -> ActivationId {
        let parameters = arguments.len() as u32;
        let key = match body {
            Body::Procedure { closure, context, .. } => Key::Closure(closure, context),
            Body::Dispatch { callees, site } => {
                Key::Callees(callees, parameters, self.store.contexts[site.context].root)
            }
        };
        let id = *self.by_key.entry(key).or_insert_with(|| {
            let id = ActivationId::from(self.activations.len());
            let result = self.store.cells.add(1 + parameters + 2 * summarized);
            let (continuation, calls) = (None, Vec::new());
            let activation =
                Activation { body, result, parameters, summarized, continuation, calls };
            self.activations.push(activation);
            self.store.cells.note(Event::Activated(id));
            id
        });
        for (index, &set) in (0..).zip(arguments) {
            self.store.join(self[id].parameter(index), set);
        }
        id
    }

    pub fn is_raised(&mut self, flag: Flag) -> bool {
        let cell = self.flag_cell(flag);
        self.store.read(cell) != Set::EMPTY
    }

    pub fn raise(&mut self, flag: Flag) {
        let (cell, mark) = (self.flag_cell(flag), self.store.values.sort(TRUE));
        self.store.join(cell, mark);
    }

    fn flag_cell(&mut self, flag: Flag) -> CellId {
        *self.flags.entry(flag).or_insert_with(|| self.store.cells.add(1))
    }

    pub fn raised(&self) -> impl Iterator<Item = Flag> {
        let is_raised = |&(_, &cell): &(_, &CellId)| self.store.cells.peek(cell).0 != Set::EMPTY;
        self.flags.iter().filter(is_raised).map(|(&flag, _)| flag)
    }
}
