//! Sets of producers. Equal sets are one set, so most operations are a table look-up.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::ContextId;
use super::kinds::{self, Kinds};
use super::marks::Marks;
use super::producers::{Class, Leaf, Object, Producer, ProducerId, Producers};
use crate::analysis::policy::Limits;
use crate::semantics::ProcedureId;
use crate::support::id;
use crate::syntax::{Atom, Number};

id!(
    /// A set of producers, none of which is wider than another.
    Set
);

impl Default for Set {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Set {
    /// No value: the expression fails or has not returned yet.
    pub const EMPTY: Self = Self(0);
    /// No information. It only ever says what a test has established, and is never a value.
    pub const UNTESTED: Self = Self(1);
}

#[derive(Clone)]
pub struct Values {
    producers: Producers,
    sets: IndexSet<Arc<[ProducerId]>, FxBuildHasher>,
    kinds: Vec<Kinds>,
    /// By producer: the set of it alone, or the empty set if that has not been asked for.
    singles: Vec<Set>,
    unions: FxHashMap<(Set, Set), Set>,
    meets: FxHashMap<(Set, Set), Set>,
    inclusions: FxHashMap<(Set, Set), bool>,
    selections: FxHashMap<(Set, Kinds), Set>,
    sorts: FxHashMap<Kinds, Set>,
    /// The members that [`Self::union_all`] has met.
    met: Marks,
    /// The work done so far, in producers and instructions visited.
    pub effort: u64,
    /// Whether an input pair may also stand for any pair that the program makes.
    pub input_absorbs: bool,
    /// Whether tests narrow unknown characters.
    pub is_text: bool,
    pub limits: Limits,
    /// The large sets that have been visited, which is where a slow solve spends its effort.
    crowds: FxHashSet<Set>,
}

impl Values {
    pub fn new(limits: Limits, input_absorbs: bool) -> Self {
        Self {
            producers: Producers::new(limits.longest_text),
            sets: [Arc::from([]), Arc::from([ProducerId(u32::MAX)])].into_iter().collect(),
            kinds: vec![kinds::NOTHING, !kinds::NOTHING],
            singles: Vec::new(),
            unions: FxHashMap::default(),
            meets: FxHashMap::default(),
            inclusions: FxHashMap::default(),
            selections: FxHashMap::default(),
            sorts: FxHashMap::default(),
            met: Marks::default(),
            effort: 0,
            input_absorbs,
            is_text: false,
            limits,
            crowds: FxHashSet::default(),
        }
    }

    /// Frees the remembered results of operations on sets.
    pub fn forget_operations(&mut self) {
        (self.unions, self.meets, self.inclusions, self.selections) = Default::default();
    }

    pub fn producers(&self) -> impl Iterator<Item = ProducerId> + use<> {
        (0..self.producers.len()).map(ProducerId::from)
    }

    pub fn objects(&self) -> impl Iterator<Item = (ProducerId, Object)> {
        self.producers().filter_map(|id| Some((id, self.as_object(id)?)))
    }

    /// The procedure of a closure, and the context in which it was made.
    pub fn as_closure(&self, id: ProducerId) -> Option<(ProcedureId, ContextId)> {
        let object = self.as_object(id)?;
        let Class::Closure(procedure) = object.class else { return None };
        Some((procedure, object.site?.context))
    }

    pub fn producer(&self, id: ProducerId) -> &Producer {
        self.producers.get(id)
    }

    pub fn kind(&self, id: ProducerId) -> Kinds {
        self.producers.kind(id)
    }

    pub fn as_object(&self, id: ProducerId) -> Option<Object> {
        match *self.producer(id) {
            Producer::Object(object) => Some(object),
            Producer::Leaf(_) => None,
        }
    }

    pub fn as_atom(&self, id: ProducerId) -> Option<&Atom> {
        match self.producer(id) {
            Producer::Leaf(Leaf::Atom(atom)) => Some(atom),
            _ => None,
        }
    }

    /// Whether this is a known symbol that does not look generated.
    pub fn is_keyword(&self, id: ProducerId) -> bool {
        let is_plain = |name: &str| !name.ends_with(|c: char| c.is_ascii_digit());
        matches!(self.as_atom(id), Some(Atom::Symbol(name)) if is_plain(name.as_str()))
    }

    pub fn add_object(&mut self, object: Object, wider: &[ProducerId]) -> ProducerId {
        self.producers.object(object, wider)
    }

    pub fn add_leaf(&mut self, leaf: Leaf) -> ProducerId {
        self.producers.leaf(leaf)
    }

    pub fn members(&mut self, set: Set) -> Arc<[ProducerId]> {
        self.effort += self.len(set) as u64;
        self.note_crowd(set);
        self.sets[set.index()].clone()
    }

    /// The members, at no cost in effort.
    pub fn peek(&self, set: Set) -> &[ProducerId] {
        &self.sets[set.index()]
    }

    pub fn note_crowd(&mut self, set: Set) {
        if self.len(set) > self.limits.crowd {
            self.crowds.insert(set);
        }
    }

    pub fn in_crowds(&self) -> FxHashSet<ProducerId> {
        self.crowds.iter().flat_map(|&set| self.peek(set)).copied().collect()
    }

    pub fn all_sets(&self) -> impl Iterator<Item = Set> + use<> {
        (0..self.sets.len()).map(Set::from)
    }

    pub fn len(&self, set: Set) -> usize {
        self.sets[set.index()].len()
    }

    pub fn kinds(&self, set: Set) -> Kinds {
        self.kinds[set.index()]
    }

    pub fn may_be(&self, set: Set, kinds: Kinds) -> bool {
        self.kinds(set) & kinds != 0
    }

    /// Whether it may be false, and whether it may be true.
    pub fn truths(&self, set: Set) -> [bool; 2] {
        [kinds::FALSE, !kinds::FALSE].map(|kinds| self.may_be(set, kinds))
    }

    pub fn only(&self, set: Set) -> Option<ProducerId> {
        match *self.sets[set.index()] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn only_atom(&self, set: Set) -> Option<&Atom> {
        self.as_atom(self.only(set)?)
    }

    /// The set's values, if it has at most `most` and all are known.
    pub fn atoms(&self, set: Set, most: usize) -> Option<Vec<Atom>> {
        let members = Some(&self.sets[set.index()]).filter(|members| members.len() <= most)?;
        members.iter().map(|&id| self.as_atom(id).cloned()).collect()
    }

    pub fn single(&mut self, id: ProducerId) -> Set {
        self.singles.resize(self.producers.len(), Set::EMPTY);
        if self.singles[id.index()] == Set::EMPTY {
            self.singles[id.index()] = self.intern(&[id]);
        }
        self.singles[id.index()]
    }

    pub fn leaf(&mut self, leaf: Leaf) -> Set {
        let id = self.add_leaf(leaf);
        self.single(id)
    }

    pub fn atom(&mut self, atom: Atom) -> Set {
        self.leaf(Leaf::Atom(atom))
    }

    pub fn integer(&mut self, value: usize) -> Set {
        self.atom(Atom::Number(Number::Small(value as i64)))
    }

    /// Every value of these kinds, which must not be kinds of object.
    pub fn sort(&mut self, kinds: Kinds) -> Set {
        if let Some(&set) = self.sorts.get(&kinds) {
            return set;
        }
        let members = kinds::each(kinds).map(|kind| self.add_leaf(Leaf::Sort(kind))).collect();
        let set = self.set(members);
        self.sorts.insert(kinds, set);
        set
    }

    pub fn set(&mut self, mut members: Vec<ProducerId>) -> Set {
        members.sort();
        members.dedup();
        let is_absorbed = |id: &ProducerId| {
            self.producers.wider(*id).iter().any(|wider| members.binary_search(wider).is_ok())
        };
        if !members.iter().any(is_absorbed) {
            return self.intern(&members);
        }
        let kept: Vec<_> = members.iter().copied().filter(|id| !is_absorbed(id)).collect();
        self.intern(&kept)
    }

    fn intern(&mut self, members: &[ProducerId]) -> Set {
        self.effort += members.len() as u64;
        if let Some(index) = self.sets.get_index_of(members) {
            return index.into();
        }
        self.kinds.push(members.iter().fold(0, |kinds, &id| kinds | self.kind(id)));
        self.sets.insert_full(members.into()).0.into()
    }

    /// Whether the set describes all that this producer does.
    pub fn covers(&self, set: Set, id: ProducerId) -> bool {
        let has = |id: &ProducerId| self.sets[set.index()].binary_search(id).is_ok();
        has(&id) || self.producers.wider(id).iter().any(has)
    }

    // Most operands of these operations are trivial, so the test for that is inlined.

    #[inline]
    pub fn includes(&mut self, larger: Set, smaller: Set) -> bool {
        let is_trivial = larger == smaller || smaller == Set::EMPTY || larger == Set::UNTESTED;
        is_trivial || larger != Set::EMPTY && self.includes_members(larger, smaller)
    }

    fn includes_members(&mut self, larger: Set, smaller: Set) -> bool {
        if self.kinds(smaller) & !self.kinds(larger) != 0 {
            return false;
        }
        if let Some(only) = self.only(smaller) {
            return self.covers(larger, only);
        }
        if let Some(&known) = self.inclusions.get(&(larger, smaller)) {
            return known;
        }
        let answer = self.members(smaller).iter().all(|&id| self.covers(larger, id));
        self.inclusions.insert((larger, smaller), answer);
        answer
    }

    #[inline]
    pub fn union(&mut self, a: Set, b: Set) -> Set {
        match (a.min(b), a.max(b)) {
            (a, b) if a == b || a == Set::EMPTY => b,
            (Set::UNTESTED, _) => Set::UNTESTED,
            (a, b) => self.unite_members(a, b),
        }
    }

    fn unite_members(&mut self, a: Set, b: Set) -> Set {
        if let Some(&known) = self.unions.get(&(a, b)) {
            return known;
        }
        let set = self.set([&*self.sets[a.index()], &*self.sets[b.index()]].concat());
        self.unions.insert((a, b), set);
        set
    }

    pub fn union_all(&mut self, mut sets: Vec<Set>) -> Set {
        sets.sort_unstable();
        sets.dedup();
        sets.retain(|&set| set != Set::EMPTY);
        match sets[..] {
            [] => Set::EMPTY,
            [only] | [only @ Set::UNTESTED, ..] => only,
            [a, b] => self.union(a, b),
            _ => {
                // Large sets mostly repeat each other, so repeats are dropped before sorting.
                let room = sets.iter().map(|&set| self.len(set)).fold(sets.len(), usize::max);
                let mut members = Vec::with_capacity(room);
                self.met.clear();
                for set in sets {
                    let all = self.members(set);
                    members.extend(all.iter().filter(|id| self.met.insert(id.index())));
                }
                self.set(members)
            }
        }
    }

    /// Describes every value that both sets describe. Where it must choose, it prefers `b`.
    #[inline]
    pub fn meet(&mut self, a: Set, b: Set) -> Set {
        if a == b || b == Set::UNTESTED { a } else { self.meet_members(a, b) }
    }

    fn meet_members(&mut self, a: Set, b: Set) -> Set {
        if !self.may_be(a, self.kinds(b)) {
            return Set::EMPTY;
        }
        if let Some(&known) = self.meets.get(&(a, b)) {
            return known;
        }
        if self.is_text && self.may_be(a, kinds::CHAR & self.kinds(b)) {
            let set = self.meet_with_chars(a, b);
            self.meets.insert((a, b), set);
            return set;
        }
        let mut common = Vec::new();
        let [left, right] = [(a, b), (b, a)].map(|(own, other)| {
            let mut unsure = kinds::NOTHING;
            let is_input_pair = |&id: &ProducerId| {
                self.kind(id) == kinds::PAIR && self.producer(id).overlaps_others()
            };
            let hides_pairs =
                self.input_absorbs && self.sets[other.index()].iter().any(is_input_pair);
            for &id in self.members(own).iter() {
                let is_hidden = hides_pairs
                    && self.kind(id) == kinds::PAIR
                    && !self.producer(id).overlaps_others();
                if is_hidden || self.covers(other, id) {
                    common.push(id);
                } else if self.producer(id).overlaps_others() {
                    unsure |= self.kind(id);
                }
            }
            unsure
        });
        // Either side's description of overlapping producers is safe, as long as it is whole.
        let is_needed = |id: &ProducerId| {
            self.kind(*id) & left & right != 0 && self.producer(*id).overlaps_others()
        };
        common.extend(self.sets[b.index()].iter().copied().filter(is_needed));
        let set = self.set(common);
        self.meets.insert((a, b), set);
        set
    }

    /// Whether [`Self::meet`] would give any value, which is cheaper to find out than which.
    pub fn overlap(&mut self, a: Set, b: Set) -> bool {
        let (small, large) = if self.len(a) <= self.len(b) { (a, b) } else { (b, a) };
        let is_shared = |&id: &ProducerId| self.sets[large.index()].binary_search(&id).is_ok();
        self.sets[small.index()].first().is_some_and(is_shared) || self.meet(a, b) != Set::EMPTY
    }

    /// The members that have one of these kinds.
    #[inline]
    pub fn select(&mut self, set: Set, kinds: Kinds) -> Set {
        match self.kinds(set) {
            own if own & !kinds == 0 => set,
            own if own & kinds == 0 => Set::EMPTY,
            _ => self.select_members(set, kinds),
        }
    }

    fn select_members(&mut self, set: Set, kinds: Kinds) -> Set {
        if let Some(&known) = self.selections.get(&(set, kinds)) {
            return known;
        }
        let selected = self.filter(set, |values, id| values.kind(id) & kinds != 0);
        self.selections.insert((set, kinds), selected);
        selected
    }

    pub fn filter(&mut self, set: Set, mut keep: impl FnMut(&Self, ProducerId) -> bool) -> Set {
        let kept: smallvec::SmallVec<[_; 32]> =
            self.members(set).iter().copied().filter(|&id| keep(self, id)).collect();
        match kept.len() {
            0 => Set::EMPTY,
            count if count == self.len(set) => set,
            _ => self.intern(&kept),
        }
    }

    pub fn without(&mut self, set: Set, unwanted: ProducerId) -> Set {
        if self.sets[set.index()].binary_search(&unwanted).is_err() {
            return set;
        }
        self.filter(set, |_, id| id != unwanted)
    }
}
