//! Records, and the boxes of assigned variables.

use super::scalars::{fresh, small_integer};
use crate::analysis::domain::kinds::UNSPECIFIED;
use crate::analysis::domain::store::Which;
use crate::analysis::domain::{Class, Set};
use crate::analysis::transfer::evaluation::{Evaluation, Step, Stopped};
use crate::analysis::transfer::facts::Term;
use crate::syntax::Atom;

/// The table requires a record's tag and the index of a field to be constants.
fn class(e: &mut Evaluation, tag: Term) -> Step<Class> {
    let set = e.current(tag);
    let atom = e.values().only_atom(set);
    debug_assert!(atom.is_some(), "a record's tag is a constant");
    if let Some(&Atom::Symbol(name)) = atom { Ok(Class::Record(name)) } else { Err(Stopped) }
}

fn index(e: &mut Evaluation, index: Term) -> Step<u32> {
    let index = small_integer(e, index);
    debug_assert!(index.is_some(), "a field's index is a constant");
    index.and_then(|index| index.try_into().ok()).ok_or(Stopped)
}

/// The values that are not records with this tag, and those that are.
fn split(e: &mut Evaluation, record: Term, tag: Term) -> Step<[Set; 2]> {
    let (set, class) = (e.current(record), class(e, tag)?);
    Ok([false, true].map(|wanted| {
        e.values().filter(set, |values, id| {
            values.as_object(id).is_some_and(|object| object.class == class) == wanted
        })
    }))
}

fn require(e: &mut Evaluation, record: Term, tag: Term) -> Step<Set> {
    let [_, records] = split(e, record, tag)?;
    e.narrow(record, records)?;
    Ok(records)
}

pub fn record(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let class = class(e, operands[0])?;
    Ok(e.make(class, &operands[1..]))
}

pub fn is_record(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let implied = split(e, operands[0], operands[1])?.map(|set| vec![(operands[0], set)]);
    e.test(implied)
}

pub fn get(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    require(e, operands[0], operands[1])?;
    let field = index(e, operands[2])?;
    e.part(operands[0], field)
}

pub fn set(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let records = require(e, operands[0], operands[1])?;
    let (field, value) = (index(e, operands[2])?, e.export(operands[3], 3));
    e.solver.store.assign(records, field, value);
    fresh(e, UNSPECIFIED)
}

pub fn new_box(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (site, content) =
        (e.site(), operands.first().map_or(Set::EMPTY, |&term| e.export(term, 0)));
    let set = e.solver.store.make(site, Which::Only, Class::Box, &[content]);
    e.value(set)
}

pub fn unbox(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let boxes = e.current(operands[0]);
    let (set, _) = e.solver.store.fields(boxes, 0);
    e.value(set)
}

pub fn set_box(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (boxes, value) = (e.current(operands[0]), e.export(operands[1], 1));
    e.solver.store.assign(boxes, 0, value);
    fresh(e, UNSPECIFIED)
}
