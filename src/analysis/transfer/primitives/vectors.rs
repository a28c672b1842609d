//! Vectors. Their elements are held as a list, so a known index finds its own element.

use super::copies::copy;
use super::lists::{lengths, require_list};
use super::pairs::{car, cdr};
use super::scalars::{fresh, small_integer};
use crate::analysis::domain::kinds::{INTEGER, NULL, PAIR, UNSPECIFIED, VECTOR};
use crate::analysis::domain::store::{CAR, CDR, Which};
use crate::analysis::domain::{Class, Lineage, Set};
use crate::analysis::transfer::evaluation::{Evaluation, Step, Stopped};
use crate::analysis::transfer::facts::Term;

/// A known index or length, if it is small enough for the elements to be told apart.
fn small_index(e: &mut Evaluation, term: Term) -> Option<i64> {
    small_integer(e, term).filter(|index| (0..=e.limits().longest_vector).contains(index))
}

fn wrap(e: &mut Evaluation, items: Set) -> Step<Term> {
    if items == Set::EMPTY {
        return Err(Stopped);
    }
    let site = e.site();
    let set = e.state.store.make(site, Which::Only, Class::Vector(Lineage::Made), &[items]);
    e.value(set)
}

fn items(e: &mut Evaluation, vector: Term) -> Step<Set> {
    let vectors = e.require(vector, VECTOR)?;
    Ok(e.state.store.fields(vectors, 0).0)
}

/// The pairs that may hold the element at an index.
fn holders(e: &mut Evaluation, vector: Term, index: Term) -> Step<Set> {
    let mut list = items(e, vector)?;
    e.require(index, INTEGER)?;
    let index = small_index(e, index);
    let store = &mut e.state.store;
    if let Some(index) = index {
        for _ in 0..index {
            list = store.of_pairs(list, CDR);
        }
        return Ok(store.values.select(list, PAIR));
    }
    Ok(store.spine(list).set)
}

pub fn vector(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (site, elements) = (e.site(), e.hand_on_all(operands));
    let items = e.state.store.list(site, &elements);
    wrap(e, items)
}

pub fn make(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    e.require(operands[0], INTEGER)?;
    let (site, length, element) = (e.site(), small_index(e, operands[0]), e.export(operands[1], 1));
    let store = &mut e.state.store;
    let items = if let Some(length) = length {
        store.list(site, &vec![element; length as usize])
    } else {
        let pair = store.at(site, Which::Summary, Class::Pair(Lineage::Made), 2);
        let (more, end) = (store.values.single(pair), store.values.sort(NULL));
        let list = store.values.union(more, end);
        store.fill(pair, &[element, list]);
        list
    };
    wrap(e, items)
}

pub fn length(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let list = items(e, operands[0])?;
    let set = lengths(&mut e.state.store, list);
    e.value(set)
}

pub fn get(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    // A known index is a path, so that a test of a vector's tag narrows the vector.
    if let Some(index) = small_index(e, operands[1]) {
        e.require(operands[0], VECTOR)?;
        let mut list = e.part(operands[0], 0)?;
        for _ in 0..index {
            list = cdr(e, &[list])?;
        }
        return car(e, &[list]);
    }
    let holders = holders(e, operands[0], operands[1])?;
    let set = e.state.store.of_pairs(holders, CAR);
    e.value(set)
}

pub fn set(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (holders, value) = (holders(e, operands[0], operands[1])?, e.export(operands[2], 2));
    e.assign(holders, CAR, value);
    fresh(e, UNSPECIFIED)
}

pub fn from_list(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    require_list(e, operands[0])?;
    let (list, end) = (e.export(operands[0], 0), e.values().sort(NULL));
    let items = copy(e, list, end);
    wrap(e, items)
}

pub fn to_list(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (list, end) = (items(e, operands[0])?, e.values().sort(NULL));
    let set = copy(e, list, end);
    e.value(set)
}
