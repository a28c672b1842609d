//! The primitives that walk a list.

use smallvec::smallvec;

use super::copies::copy;
use super::equality::Sameness;
use super::scalars::small_integer;
use crate::analysis::domain::Set;
use crate::analysis::domain::kinds::{FALSE, INTEGER, NULL, PAIR, SCALAR};
use crate::analysis::domain::store::{CAR, CDR, Store};
use crate::analysis::transfer::evaluation::{Evaluation, Step, Stopped};
use crate::analysis::transfer::facts::{Implied, Origin, Term};
use crate::builtins::primitives::Primitive;

pub fn is_list(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let set = e.current(operands[0]);
    let mut outcomes = split_lists(&mut e.state.store, set);
    // Some of a few pairs may be sure to start a list, though others are not.
    let pairs = e.values().select(outcomes[0], PAIR);
    if (2..=e.limits().positions).contains(&e.values().len(pairs)) {
        for &id in e.values().members(pairs).iter() {
            let one = e.values().single(id);
            if split_lists(&mut e.state.store, one)[0] == Set::EMPTY {
                outcomes[0] = e.values().without(outcomes[0], id);
            }
        }
    }
    let implied = outcomes.map(|set| smallvec![(operands[0], set)]);
    e.test(implied)
}

/// The members that may be other than proper lists, and those that may be proper lists.
fn split_lists(store: &mut Store, set: Set) -> [Set; 2] {
    let pairs = store.values.select(set, PAIR);
    let spine = store.spine(pairs);
    let are_lists = store.values.kinds(spine.ends) == NULL && !spine.is_assigned;
    let others = store.values.select(set, if are_lists { !(NULL | PAIR) } else { !NULL });
    let may_end = store.values.may_be(spine.ends, NULL);
    let lists = store.values.select(set, if may_end { NULL | PAIR } else { NULL });
    let unknown = store.unknown;
    let refine = |&id| if id == unknown.pair { unknown.list_pair } else { id };
    let members = store.values.members(lists).iter().map(refine).collect();
    [others, store.values.set(members)]
}

/// Goes on with the values that may be proper lists.
pub fn require_list(e: &mut Evaluation, term: Term) -> Step<()> {
    let set = e.current(term);
    let [_, lists] = split_lists(&mut e.state.store, set);
    if lists == set { Ok(()) } else { e.narrow(term, lists) }
}

pub fn length(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    require_list(e, operands[0])?;
    let list = e.export(operands[0], 0);
    match lengths(&mut e.state.store, list) {
        Set::EMPTY => Err(Stopped),
        set => Ok(e.term(set, Origin::Length(operands[0]))),
    }
}

/// Adds what `(>= (length e) 3)` and the like show: that the list has so many pairs.
pub fn bound_length(e: &mut Evaluation, test: Primitive, operands: &[Term], implied: &mut Implied) {
    // Which operand is the greater when the test is true, and by how much at least.
    let (greater, margin) = match test {
        Primitive::Greater => (0, 1),
        Primitive::AtLeast => (0, 0),
        Primitive::Less => (1, 1),
        Primitive::AtMost => (1, 0),
        _ => return,
    };
    for (facts, (greater, margin)) in
        implied.iter_mut().zip([(1 - greater, 1 - margin), (greater, margin)])
    {
        let Origin::Length(mut list) = e.origin(operands[greater]) else { continue };
        let least = small_integer(e, operands[1 - greater]).map_or(0, |n| n.saturating_add(margin));
        for _ in 0..least.min(e.limits().deepest_part.into()) {
            let set = e.current(list);
            facts.push((list, e.values().select(set, PAIR)));
            let Ok(rest) = e.part(list, CDR) else { break };
            list = rest;
        }
    }
}

pub fn lengths(store: &mut Store, mut list: Set) -> Set {
    let mut found = Vec::new();
    for length in 0..store.values.limits.deepest_part as usize {
        if store.values.may_be(list, NULL) {
            found.push(store.values.integer(length));
        }
        match store.of_pairs(list, CDR) {
            Set::EMPTY => return store.values.union_all(found),
            rest if rest == list => break,
            rest => list = rest,
        }
    }
    store.values.sort(INTEGER)
}

pub fn append(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    require_list(e, operands[0])?;
    let (list, tail) = (e.export(operands[0], 0), e.export(operands[1], 1));
    let set = copy(e, list, tail);
    e.value(set)
}

pub fn memq(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    search(e, operands, Sameness::Eqv, Among::Elements)
}

pub fn member(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    search(e, operands, Sameness::Equal, Among::Elements)
}

pub fn assq(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    search(e, operands, Sameness::Eqv, Among::Keys)
}

pub fn assoc(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    search(e, operands, Sameness::Equal, Among::Keys)
}

#[derive(Clone, Copy)]
enum Among {
    Elements,
    Keys,
}

/// Finding the key shows that it is one of those in the list; not finding it, that it is none of
/// those that the list certainly has.
fn search(e: &mut Evaluation, operands: &[Term], sameness: Sameness, among: Among) -> Step<Term> {
    let (key, mut list) = (e.current(operands[0]), e.export(operands[1], 1));
    let store = &mut e.state.store;
    let (mut found, mut matched) = (Vec::new(), Vec::new());
    // The pairs whose `car` is compared with the key, given some pairs of the list.
    let mut compare = |store: &mut Store, pairs: Set, key: Set| {
        let holders = match among {
            Among::Elements => pairs,
            Among::Keys => store.of_pairs(pairs, CAR),
        };
        let pairs = store.values.select(holders, PAIR);
        let candidates = store.of_pairs(pairs, CAR);
        matched.push(sameness.alike(&mut store.values, key, candidates));
        let wanted = sameness.alike(&mut store.values, candidates, key);
        found.push(if wanted == candidates { pairs } else { store.holding(pairs, CAR, wanted) });
        holders
    };

    // While the list certainly goes on, each element that is certain rules a key out.
    let mut unmatched = key;
    let mut seen = Vec::new();
    while store.values.kinds(list) == PAIR
        && store.values.may_be(unmatched, SCALAR)
        && !seen.contains(&list)
    {
        seen.push(list);
        let holders = compare(store, list, unmatched);
        if store.values.kinds(holders) == PAIR {
            let candidate = store.of_pairs(holders, CAR);
            unmatched = sameness.unlike(&mut store.values, unmatched, candidate);
        }
        list = store.of_pairs(list, CDR);
    }
    let pairs = store.spine(list).set;
    compare(store, pairs, unmatched);

    let mut result = store.values.union_all(found);
    if unmatched != Set::EMPTY {
        let absent = store.values.sort(FALSE);
        result = store.values.union(result, absent);
    }
    let matched = store.values.union_all(matched);
    let term = e.value(result)?;
    Ok(e.implying(term, [smallvec![(operands[0], unmatched)], smallvec![(operands[0], matched)]]))
}
