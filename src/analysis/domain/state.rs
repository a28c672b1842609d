//! All that the analysis knows of a program. The transfer functions only ever add to it.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::kinds::TRUE;
use super::store::Store;
use super::{
    Activation, ActivationId, Body, CellId, Class, ContextId, Event, Object, ProducerId, Set, Site,
    Snapshot,
};
use crate::ir::GlobalId;
use crate::semantics::{Code, Label, ProcedureId};
use crate::support::arenas;
use crate::syntax::Atom;

#[derive(Clone)]
pub struct State {
    pub store: Store,
    pub activations: Vec<Activation>,
    /// The atoms and names that each site has computed. Bounding them makes the producers finite.
    pub computed: Quotas<Site>,
    /// The atoms for which each procedure has a case.
    pub tags: Quotas<ProcedureId>,
    /// The symbols for which each site has a pair of its own, and the variables that are threaded.
    pub heads: Quotas<Label>,
    pub threaded: Quotas<()>,
    /// What each procedure gave when it was run on known atoms.
    pub answers: FxHashMap<GlobalId, FxHashMap<Vec<Atom>, Option<Atom>>>,
    /// The uses of a global that had no value at the time.
    pub unbound: IndexSet<(GlobalId, Site), FxBuildHasher>,
    /// The results that no one activation holds: of calls split into cases, and evaluated in place.
    pub split_results: IndexSet<(CellId, ProcedureId), FxBuildHasher>,
    pub inlined_results: IndexSet<(Set, ProcedureId), FxBuildHasher>,
    /// The sites at which a limit merged values, and the procedures that had too many cases.
    pub widened: IndexSet<(Widening, Site), FxBuildHasher>,
    pub unsplit: IndexSet<ProcedureId, FxBuildHasher>,
    /// By constant, once it has been used.
    pub constants: Vec<Option<Set>>,
    by_key: FxHashMap<Key, ActivationId>,
    globals: CellId,
    named: FxHashMap<Name, CellId>,
    firsts: FxHashMap<Name, ActivationId>,
    global_boxes: FxHashMap<GlobalId, Set>,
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
    /// A store may reach a quoted constant.
    ConstantChanged,
    /// The activation is one of the roots.
    Entry(ActivationId),
    Signal(ActivationId),
    /// The activation may stand for more than one call of a run.
    Repeated(ActivationId),
    /// The variable is not threaded: it may be several, or is not worth it.
    Weak(ProducerId),
}

/// A cell that is made when it is first needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Name {
    Flag(Flag),
    /// What one store gives to a global that is redefined.
    Definition(Label),
    /// The threaded variables that an activation uses, and that it changes. `#t` among the changes
    /// says that it takes a continuation.
    Uses(ActivationId),
    Changes(ActivationId),
    /// A threaded variable's value when an activation is called, when it returns, and once the
    /// program is loaded.
    Before(ActivationId, ProducerId),
    After(ActivationId, ProducerId),
    Loaded(ProducerId),
    /// What a call of several procedures returns.
    Result(ActivationId, Site),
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
            split_results: IndexSet::default(),
            inlined_results: IndexSet::default(),
            widened: IndexSet::default(),
            unsplit: IndexSet::default(),
            constants: vec![None; code.constants.len()],
            by_key: FxHashMap::default(),
            named: FxHashMap::default(),
            firsts: FxHashMap::default(),
            global_boxes: FxHashMap::default(),
            heads: Quotas(FxHashMap::default()),
            threaded: Quotas(FxHashMap::default()),
            answers: FxHashMap::default(),
        }
    }

    pub fn global_cell(&self, global: GlobalId) -> CellId {
        CellId(self.globals.0 + global.0)
    }

    /// The activation of a body, which is made if there is none, and is passed these arguments.
    pub fn activate(
        &mut self,
        body: Body,
        arguments: &[Snapshot],
        summarized: u32,
    ) -> ActivationId {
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
            let (continuation, calls, misfits) = Default::default();
            let activation =
                Activation { body, result, parameters, summarized, continuation, calls, misfits };
            self.activations.push(activation);
            self.store.cells.note(Event::Activated(id));
            id
        });
        for (index, &argument) in (0..).zip(arguments) {
            self.store.copy(argument, self[id].parameter(index));
        }
        id
    }

    pub fn read(&mut self, name: Name) -> Set {
        let cell = self.cell(name);
        self.store.read(cell)
    }

    pub fn join(&mut self, name: Name, set: Set) {
        let cell = self.cell(name);
        self.store.join(cell, set);
    }

    pub fn cell(&mut self, name: Name) -> CellId {
        *self.named.entry(name).or_insert_with(|| self.store.cells.add(1))
    }

    pub fn is_raised(&mut self, flag: Flag) -> bool {
        self.read(Name::Flag(flag)) != Set::EMPTY
    }

    pub fn raise(&mut self, flag: Flag) {
        let mark = self.store.values.sort(TRUE);
        self.join(Name::Flag(flag), mark);
    }

    pub fn raised(&self) -> impl Iterator<Item = Flag> {
        self.named.iter().filter_map(|(name, &cell)| match name {
            &Name::Flag(flag) if self.store.cells.peek(cell).0 != Set::EMPTY => Some(flag),
            _ => None,
        })
    }

    /// Whether no other activation has asked this before about the same name.
    pub fn is_first(&mut self, name: Name, activation: ActivationId) -> bool {
        *self.firsts.entry(name).or_insert(activation) == activation
    }

    /// A box whose content is the global's own cell.
    pub fn global_box(&mut self, global: GlobalId) -> Set {
        let object =
            Object { class: Class::Box, first: self.global_cell(global), fields: 1, site: None };
        *self.global_boxes.entry(global).or_insert_with(|| {
            let id = self.store.values.add_object(object, &[]);
            self.store.values.single(id)
        })
    }

    /// Whether some variable is followed from call to call.
    pub fn threads_variables(&self) -> bool {
        let weak: FxHashSet<_> = self.raised().collect();
        self.threaded.0.values().flatten().any(|&id| !weak.contains(&Flag::Weak(id)))
    }
}
