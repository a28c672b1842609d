//! The abstract heap: objects by the site that makes them, with a nonterminal for each field.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::Cells;
use super::kinds::{NULL, PAIR, SCALAR};
use super::marks::Marks;
use super::memos::Memos;
use super::ropes::Rope;
use super::{
    CellId, Class, Contexts, Lineage, Object, Pools, ProducerId, Set, Site, Snapshot, Values,
};
use crate::analysis::policy::Policy;
use crate::builtins::record_types::Interned;
use crate::semantics::Label;
use crate::syntax::Span;

pub const CAR: u32 = 0;
pub const CDR: u32 = 1;

#[derive(Clone)]
pub struct Store {
    pub values: Values,
    pub cells: Cells,
    pub unknown: Unknown,
    pub contexts: Contexts,
    objects: FxHashMap<(Site, Which), ProducerId>,
    /// See [`Self::representative`]: by what a producer is in every context, and by producer.
    firsts: FxHashMap<(Label, Which), ProducerId>,
    representatives: FxHashMap<ProducerId, ProducerId>,
    pub(super) pools: Pools,
    pub(super) memos: Memos,
    /// What a walk along a spine has met.
    pub(super) met_sets: Marks,
    pub(super) met_pairs: Marks,
    /// The fields of constants and input, as they are before the program runs.
    pub(super) initial: Vec<(ProducerId, Vec<Set>)>,
    /// The unknown records of each type that input may hold.
    pub(super) input_records: Vec<(Interned, ProducerId)>,
    /// What has been stored in the `car`, and in the next cell the `cdr`, of any input pair.
    pub(super) overwritten: CellId,
    /// Likewise of any other pair, if input pairs may stand for those.
    pub(super) overwritten_elsewhere: CellId,
    /// The sites whose pairs a test of the head could have told apart.
    pub tested_heads: FxHashSet<Label>,
    /// Where the user wrote a constant, or made up a name.
    pub places: FxHashMap<ProducerId, Vec<Span>>,
    /// Whether `string-set!` may change a string that would otherwise be known by its content.
    pub strings_change: bool,
}

/// The descriptions of unknown input.
#[derive(Clone, Copy)]
pub struct Unknown {
    pub datum: Set,
    pub list: Set,
    pub pair: ProducerId,
    /// The pairs that have passed `list?`.
    pub list_pair: ProducerId,
    pub vector: ProducerId,
}

/// Tells apart the objects that one site makes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Which {
    Only,
    /// The pair that holds this element of a list.
    Nth(u32),
    /// The pairs that this symbol heads.
    Headed(ProducerId),
    CopyOf(ProducerId),
    Rope(Rope),
    /// The pair that holds the character at this offset of a known string.
    CharOf(ProducerId, u32),
    Summary,
    /// The closure of a top-level form.
    Form,
    /// A closure as it is known where its maker calls it.
    Called,
    /// A view of this input producer, at this position among the site's operands.
    View(u32, ProducerId),
}

impl Store {
    pub fn new(policy: &Policy, strings_change: bool, record_types: &[Interned]) -> Self {
        let mut values = Values::new(policy.limits, policy.input_absorbs);
        values.is_text = policy.is_text;
        let mut cells = Cells::default();
        let mut input = |class, fields, wider: &[ProducerId]| {
            let first = cells.add(fields);
            values.add_object(Object { class, first, fields, site: None }, wider)
        };
        let pair = input(Class::Pair(Lineage::Input), 2, &[]);
        let list_pair = input(Class::Pair(Lineage::Input), 2, &[pair]);
        let vector = input(Class::Vector(Lineage::Input), 1, &[]);
        let input_records: Vec<_> = record_types
            .iter()
            .map(|&it| (it, input(Class::Record(it.tag), it.size as u32, &[])))
            .collect();
        let objects = [pair, vector].into_iter().chain(input_records.iter().map(|it| it.1));
        let [datum, list] =
            [(SCALAR, objects.collect()), (NULL, vec![list_pair])].map(|(kinds, objects)| {
                let (atoms, objects) = (values.sort(kinds), values.set(objects));
                values.union(atoms, objects)
            });
        let mut store = Self {
            overwritten: cells.add(2),
            overwritten_elsewhere: cells.add(2),
            values,
            cells,
            unknown: Unknown { datum, list, pair, list_pair, vector },
            contexts: Contexts::default(),
            objects: FxHashMap::default(),
            firsts: FxHashMap::default(),
            representatives: FxHashMap::default(),
            pools: policy.pools.clone(),
            memos: Memos::default(),
            met_sets: Marks::default(),
            met_pairs: Marks::default(),
            initial: Vec::new(),
            tested_heads: FxHashSet::default(),
            input_records: input_records.clone(),
            places: FxHashMap::default(),
            strings_change,
        };
        store.fill_initially(pair, &[datum, datum]);
        store.fill_initially(list_pair, &[datum, list]);
        store.fill_initially(vector, &[list]);
        for (interned, record) in input_records {
            store.fill_initially(record, &vec![datum; interned.size]);
        }
        store
    }

    /// Frees all remembered results. What is asked from now on is worked out afresh.
    pub fn forget(&mut self) {
        self.values.forget_operations();
        self.cells.forget_answers();
        self.memos = Memos::default();
    }

    pub fn read(&mut self, cell: CellId) -> Set {
        self.cells.read(&mut self.values, cell)
    }

    pub fn join(&mut self, cell: CellId, set: Set) {
        self.cells.join(&mut self.values, cell, set);
    }

    pub fn snapshot(&mut self, cell: CellId) -> Snapshot {
        self.cells.snapshot(&mut self.values, cell)
    }

    pub fn copy(&mut self, from: Snapshot, to: CellId) {
        self.cells.copy(&mut self.values, from, to);
    }

    /// What a snapshot's cell holds by now, as it was last settled.
    pub fn latest(&self, snapshot: Snapshot) -> Set {
        snapshot.source.map_or(snapshot.set, |cell| self.cells.peek(cell).0)
    }

    /// A new producer, with empty fields.
    pub fn add(&mut self, class: Class, fields: u32, site: Option<Site>) -> ProducerId {
        let Unknown { pair, vector, .. } = self.unknown;
        let wider: &[_] = match class {
            Class::Pair(Lineage::Input) => &[pair],
            Class::Pair(Lineage::View(base)) => &[base, pair],
            Class::Pair(_) if self.values.input_absorbs => &[pair],
            Class::Vector(Lineage::Input) => &[vector],
            _ => &[],
        };
        let first = self.cells.add(fields);
        self.values.add_object(Object { class, first, fields, site }, wider)
    }

    /// The producer of the objects that a site makes.
    pub fn at(&mut self, site: Site, which: Which, class: Class, fields: u32) -> ProducerId {
        if let Some(&id) = self.objects.get(&(site, which)) {
            return id;
        }
        let id = (self.pool_at(site, class)).unwrap_or_else(|| self.add(class, fields, Some(site)));
        self.objects.insert((site, which), id);
        let which = match which {
            Which::CopyOf(mut original) => {
                while let Some(Lineage::Copy(earlier)) = self.lineage(original) {
                    original = earlier;
                }
                Which::CopyOf(self.representative(original))
            }
            _ => which,
        };
        let first = *self.firsts.entry((site.at, which)).or_insert(id);
        self.representatives.entry(id).or_insert(first);
        id
    }

    /// The first of the producers that differ from this one only in context. A case goes by this,
    /// since a context that held a context would never end.
    pub fn representative(&self, id: ProducerId) -> ProducerId {
        self.representatives.get(&id).copied().unwrap_or(id)
    }

    /// The objects that a site makes, which may now have these fields.
    pub fn make(
        &mut self,
        site: Site,
        which: Which,
        class: Class,
        fields: &[impl Copy + Into<Snapshot>],
    ) -> Set {
        let id = self.extended_pool(site, class, fields);
        let id = id.unwrap_or_else(|| self.at(site, which, class, fields.len() as u32));
        self.fill(id, fields);
        self.values.single(id)
    }

    pub fn fill(&mut self, id: ProducerId, fields: &[impl Copy + Into<Snapshot>]) {
        let Some(object) = self.values.as_object(id) else { return };
        for (cell, &field) in object.cells().zip(fields) {
            self.copy(field.into(), cell);
        }
        if self.is_absorbable(id) {
            // Input holds every datum already, but not procedures, records and the like.
            self.fill(self.unknown.pair, fields);
            self.fill(self.unknown.list_pair, &fields[..1]);
        }
    }

    /// A new list of these elements.
    pub fn list(&mut self, site: Site, elements: &[impl Copy + Into<Snapshot>]) -> Set {
        let mut list = self.values.sort(NULL);
        for (index, &element) in elements.iter().enumerate().rev() {
            // Counted from the end, so that a list and its tails agree.
            let which = Which::Nth((elements.len() - index) as u32);
            let fields = [element.into(), Snapshot::from(list)];
            list = self.make(site, which, Class::Pair(Lineage::Made), &fields);
        }
        list
    }

    /// Gives the cells that it stores into.
    pub fn assign(&mut self, targets: Set, index: u32, value: Set) -> Vec<CellId> {
        let mut cells = Vec::new();
        for &id in self.values.members(targets).iter() {
            let own = self.values.as_object(id).and_then(|object| object.field(index));
            let shared = self.is_input_pair(id).then_some(CellId(self.overwritten.0 + index));
            if let Some(cell) = shared.or(own) {
                self.cells.assign(&mut self.values, cell, value);
                cells.push(cell);
            }
            if self.is_absorbable(id) {
                self.join(CellId(self.overwritten_elsewhere.0 + index), value);
            }
        }
        cells
    }

    /// The producers that these sets hold at any depth, as the cells were last settled.
    pub fn reachable(&self, mut pending: Vec<Set>) -> FxHashSet<ProducerId> {
        let (mut sets, mut producers) = (FxHashSet::default(), FxHashSet::default());
        while let Some(set) = pending.pop() {
            let members = if sets.insert(set) { self.values.peek(set) } else { continue };
            let new = members.iter().filter(|&&id| producers.insert(id));
            for object in new.filter_map(|&id| self.values.as_object(id)) {
                pending.extend(object.cells().map(|cell| self.cells.peek(cell).0));
            }
        }
        producers
    }

    /// Whether this is a pair of a quoted constant.
    pub fn is_constant_pair(&self, id: ProducerId) -> bool {
        let object = self.values.as_object(id);
        object.is_some_and(|it| it.class == Class::Pair(Lineage::Made) && it.site.is_none())
    }

    pub fn lineage(&self, id: ProducerId) -> Option<Lineage> {
        match self.values.as_object(id)?.class {
            Class::Pair(lineage) => Some(lineage),
            _ => None,
        }
    }

    pub fn is_input_pair(&self, id: ProducerId) -> bool {
        matches!(self.lineage(id), Some(Lineage::Input | Lineage::View(_)))
    }

    /// Whether some set has held a crowd of pairs beside unknown input.
    pub fn is_input_crowded(&mut self) -> bool {
        let most = self.values.limits.input_crowd;
        self.values.all_sets().any(|set| {
            self.values.len(set) > most && self.values.covers(set, self.unknown.pair) && {
                let pairs = self.values.select(set, PAIR);
                self.values.len(pairs) > most
            }
        })
    }

    /// Whether this is a pair of the program's own for which an input pair may stand.
    pub(super) fn is_absorbable(&self, id: ProducerId) -> bool {
        self.values.input_absorbs && self.values.kind(id) == PAIR && !self.is_input_pair(id)
    }

    pub fn note_place(&mut self, id: ProducerId, place: Span) {
        if place.is_known() {
            let places = self.places.entry(id).or_default();
            if let Err(index) = places.binary_search(&place) {
                places.insert(index, place);
            }
        }
    }
}
