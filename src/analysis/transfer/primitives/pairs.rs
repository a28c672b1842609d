//! Pairs.

use super::scalars::fresh;
use crate::analysis::domain::kinds::{EOF, INTEGER, PAIR, UNSPECIFIED};
use crate::analysis::domain::store::{CAR, CDR, Which};
use crate::analysis::domain::{Class, Lineage, Set};
use crate::analysis::transfer::evaluation::{Evaluation, Step};
use crate::analysis::transfer::facts::Term;

/// If its head is tested later, `(list op x)` has a producer for each known `op`, so that the test
/// can rule one out.
pub fn cons(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (class, site, most) = (Class::Pair(Lineage::Made), e.site(), e.limits().heads);
    let heads = e.setting.policy.split_heads.contains(&site.at).then(|| e.current(operands[0]));
    if heads.is_none_or(|heads| e.values().len(heads) > most) {
        return Ok(e.make(class, operands));
    }
    let (mut others, rest) = (e.export(operands[0], 0), e.export(operands[1], 1));
    let mut pairs = Vec::new();
    for &id in e.values().members(others).iter() {
        if e.values().is_keyword(id) && e.state.heads.admit(site.at, id, most) {
            let head = e.values().single(id);
            pairs.push(e.state.store.make(site, Which::Headed(id), class, &[head, rest]));
            others = e.values().without(others, id);
        }
    }
    if others != Set::EMPTY {
        pairs.push(e.state.store.make(site, Which::Only, class, &[others, rest]));
    }
    let set = e.values().union_all(pairs);
    e.value(set)
}

pub fn car(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    e.require(operands[0], PAIR)?;
    e.part(operands[0], CAR)
}

pub fn cdr(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    e.require(operands[0], PAIR)?;
    e.part(operands[0], CDR)
}

pub fn set_car(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    set(e, operands, CAR)
}

pub fn set_cdr(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    set(e, operands, CDR)
}

fn set(e: &mut Evaluation, operands: &[Term], field: u32) -> Step<Term> {
    let (pairs, value) = (e.require(operands[0], PAIR)?, e.export(operands[1], 1));
    e.assign(pairs, field, value);
    fresh(e, UNSPECIFIED)
}

pub fn read(e: &mut Evaluation, _: &[Term]) -> Step<Term> {
    let site = e.site();
    let store = &mut e.state.store;
    let fields = [store.unknown.datum, store.values.sort(INTEGER)];
    let found = store.make(site, Which::Only, Class::Pair(Lineage::Made), &fields);
    let end = store.values.sort(EOF);
    let set = store.values.union(found, end);
    e.value(set)
}

pub fn widen(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (own, store) = (e.export(operands[0], 0), &mut e.state.store);
    let set = store.values.union(own, store.unknown.datum);
    e.value(set)
}
