//! The fixed point that `mk-penv` asks for, found by a worklist.
//!
//! A call gives its callee's nonterminal as it stands. Whatever read a nonterminal that has since
//! grown is evaluated again, until nothing grows.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::domain::kinds::TRUE;
use crate::analysis::domain::store::Store;
use crate::analysis::domain::{CellId, ProducerId, Set};
use crate::analysis::engine::calls::Activations;
use crate::analysis::policy::contexts::{ContextId, Contexts, Site};
use crate::analysis::policy::procedures::Traits;
use crate::ir::GlobalId;
use crate::semantics::{Code, ConstantId, Label, ProcedureId};
use crate::standard::Folder;

pub struct Solver<'code> {
    pub code: &'code Code,
    pub store: Store,
    pub contexts: Contexts,
    pub activations: Activations,
    pub widenings: Widenings,
    pub folder: Folder,
    /// The atoms and names that each site has computed. Bounding them makes the producers finite.
    pub computed: Quotas<Site>,
    /// The messages for which each procedure has a context.
    pub messages: Quotas<ProcedureId>,
    /// The uses of a global that had no value at the time.
    pub unbound: Vec<(GlobalId, Site)>,
    pub splits_forms: bool,
    traits: Vec<Option<Traits>>,
    globals: CellId,
    /// Holds `#t` once a continuation may have been taken inside a top-level form.
    reentry: CellId,
    constants: Vec<Option<Set>>,
    effort: u64,
}

/// What one attempt tells apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Precision {
    /// How many call sites a context remembers.
    pub depth: usize,
    /// Whether a set that holds any input pair drops the pairs that the program makes. A pass that
    /// rewrites input and walks it again otherwise drags every form that it builds along.
    pub input_absorbs: bool,
    /// Whether a recursive procedure is analysed for each form of its input.
    pub splits_forms: bool,
}

impl Precision {
    pub const fn of_depth(depth: usize) -> Self {
        Self { depth, input_absorbs: false, splits_forms: false }
    }
}

/// What one attempt finds out too late to act on, and hands to the next.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Widenings {
    /// See [`Store::strings_change`]. An attempt that finds this out is not safe.
    pub strings_change: bool,
    /// The sites at which copying lists pair by pair does not end, or costs too much.
    pub summarized: FxHashSet<Label>,
    /// The effort ran out on sets that fewer contexts would not shrink, but absorbing would.
    pub input_is_crowded: bool,
}

/// The effort ran out before the fixed point.
pub struct Exhausted;

/// The first few producers that each key has met.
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

impl<'code> Solver<'code> {
    pub fn new(code: &'code Code, precision: Precision, effort: u64, widenings: Widenings) -> Self {
        let mut store = Store::new(widenings.strings_change, precision.input_absorbs);
        Self {
            code,
            globals: store.cells.add(code.globals.len() as u32),
            reentry: store.cells.add(1),
            store,
            contexts: Contexts::new(precision.depth),
            activations: Activations::default(),
            widenings,
            folder: Folder::new(code.dialect),
            computed: Quotas(FxHashMap::default()),
            messages: Quotas(FxHashMap::default()),
            unbound: Vec::new(),
            splits_forms: precision.splits_forms,
            traits: vec![None; code.procedures.len()],
            constants: vec![None; code.constants.len()],
            effort,
        }
    }

    pub fn solve(&mut self) -> Result<(), Exhausted> {
        while !self.is_exhausted() {
            let Some(activation) = self.store.cells.claim_next() else { return Ok(()) };
            self.evaluate(activation);
        }
        Err(Exhausted)
    }

    pub fn is_exhausted(&self) -> bool {
        self.store.values.effort > self.effort
    }

    pub fn constant(&mut self, id: ConstantId) -> Set {
        let datum = &self.code.constants[id.index()];
        *self.constants[id.index()].get_or_insert_with(|| self.store.constant(datum))
    }

    pub fn traits(&mut self, id: ProcedureId) -> Traits {
        let code = self.code;
        *self.traits[id.index()]
            .get_or_insert_with(|| Traits::of(code, &code.procedures[id.index()]))
    }

    pub fn global_cell(&self, global: GlobalId) -> CellId {
        CellId(self.globals.0 + global.0)
    }

    pub fn global(&mut self, global: GlobalId, site: Site) -> Set {
        let set = self.store.read(self.global_cell(global));
        if set == Set::EMPTY {
            self.unbound.push((global, site));
        }
        set
    }

    /// Whether a global has one value for good. A continuation can run its definition again.
    pub fn is_fixed(&mut self, global: GlobalId) -> bool {
        !self.code.globals[global.index()].assigned && self.store.read(self.reentry) == Set::EMPTY
    }

    pub fn note_continuation(&mut self, site: Site) {
        if self.is_loading(site) {
            let mark = self.store.values.sort(TRUE);
            self.store.join(self.reentry, mark);
        }
    }

    pub fn is_loading(&self, site: Site) -> bool {
        self.contexts.root(site.context) == ContextId::LOADING
    }
}
