//! Copying a list: its grammar, with another tail in place of `()`.

use rustc_hash::FxHashMap;

use crate::analysis::domain::Site;
use crate::analysis::domain::kinds::{NULL, PAIR};
use crate::analysis::domain::store::{CAR, CDR, Store, Which};
use crate::analysis::domain::{Class, Flag, Lineage, ProducerId, Set, Widening};
use crate::analysis::transfer::evaluation::Evaluation;

/// The lists that are a copy of one of `list`, followed by `tail`.
///
/// Pair by pair, this keeps lengths and order. A site that copies its own copies would never be
/// done, so it makes one pair that stands for them all, `X X ... . tail`, after one for a known
/// keyword or opcode that comes first.
pub fn copy(e: &mut Evaluation, list: Set, tail: Set) -> Set {
    let site = e.site();
    let (policy, store) = (e.setting.policy, &mut e.state.store);
    let spine = store.spine(list);
    if !store.values.may_be(spine.ends, NULL) {
        return Set::EMPTY;
    }
    let summaries = spine.pairs.iter().filter(|&&id| store.lineage(id) == Some(Lineage::Summary));
    if spine.pairs.len() > policy.limits.longest_copy
        || summaries.count() > 1
        || spine.pairs.iter().any(|&id| descends_from(store, id, site))
    {
        e.state.raise(Flag::Summarized(site.at));
    }
    let is_summary =
        policy.summarized.contains(&site.at) || e.state.is_raised(Flag::Summarized(site.at));
    if is_summary {
        e.state.widened.insert((Widening::Copy, site));
    }

    let store = &mut e.state.store;
    let mut copies = FxHashMap::default();
    for &id in spine.pairs.iter() {
        let (which, lineage) = if is_summary {
            (Which::Summary, Lineage::Summary)
        } else {
            (Which::CopyOf(id), Lineage::Copy(id))
        };
        copies.insert(id, store.at(site, which, Class::Pair(lineage), 2));
    }
    let copy_of = |store: &mut Store, set: Set| {
        let pairs = store.values.select(set, PAIR);
        // A pair that is missing has just been added, and this site will be evaluated again.
        let members = store.values.members(pairs);
        let pairs =
            store.values.set(members.iter().filter_map(|id| copies.get(id).copied()).collect());
        let end = if store.values.may_be(set, NULL) { tail } else { Set::EMPTY };
        store.values.union(pairs, end)
    };
    for &id in spine.pairs.iter() {
        let (first, rest) = (store.field(id, CAR).0, store.field(id, CDR).0);
        let rest = copy_of(store, rest);
        store.fill(copies[&id], &[first, rest]);
    }
    let first = if is_summary { store.of_pairs(list, CAR) } else { Set::EMPTY };
    if store.values.atoms(first, policy.limits.heads).is_none_or(|atoms| atoms.is_empty()) {
        return copy_of(store, list);
    }
    let rest = store.of_pairs(list, CDR);
    let (rest, empty) = (copy_of(store, rest), store.values.select(list, NULL));
    let pair = store.make(site, Which::Nth(0), Class::Pair(Lineage::Made), &[first, rest]);
    let empty = copy_of(store, empty);
    store.values.union(pair, empty)
}

fn descends_from(store: &Store, mut id: ProducerId, site: Site) -> bool {
    while let Some(Lineage::Copy(original)) = store.lineage(id) {
        if store.values.as_object(id).is_some_and(|copy| copy.site == Some(site)) {
            return true;
        }
        id = original;
    }
    false
}
