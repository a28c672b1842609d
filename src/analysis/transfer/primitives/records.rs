//! Records, the arity of closures, and the boxes of assigned variables.

use std::sync::LazyLock;

use smallvec::smallvec;

use super::scalars::{fresh, small_integer};
use crate::analysis::domain::kinds::{FALSE, INTEGER, PROCEDURE, SYMBOL, UNSPECIFIED};
use crate::analysis::domain::store::{CAR, CDR, Which};
use crate::analysis::domain::{Class, ProducerId, Set, Values};
use crate::analysis::transfer::evaluation::{Evaluation, Step, Stopped};
use crate::analysis::transfer::facts::Term;
use crate::builtins::record_types::{Interned, is_a};
use crate::syntax::{Atom, Number, Symbol};

/// The tag of records whose type is not known. Their one field stands for all of theirs.
static UNKNOWN: LazyLock<Symbol> = LazyLock::new(|| Symbol::new("unknown type"));

/// The tag, if it is known. A tag that is not known is one of the program's own types.
fn known_tag(e: &mut Evaluation, tag: Term) -> Option<Symbol> {
    let set = e.current(tag);
    match e.values().only_atom(set)? {
        &Atom::Symbol(name) => Some(name),
        _ => None,
    }
}

fn tag_of(values: &Values, id: ProducerId) -> Option<Symbol> {
    match values.as_object(id)?.class {
        Class::Record(tag) => Some(tag),
        _ => None,
    }
}

/// Whether a producer's values are records of this type; `None` if some may be and some not.
fn is_of(values: &Values, id: ProducerId, wanted: Option<Symbol>) -> Option<bool> {
    let Some(own) = tag_of(values, id) else { return Some(false) };
    let is_programs = |tag| Interned::of(tag).is_some();
    match wanted {
        _ if own == *UNKNOWN => (!wanted.is_none_or(is_programs)).then_some(false),
        Some(wanted) => Some(is_a(own, wanted)),
        None => (!is_programs(own)).then_some(false),
    }
}

/// The values that may not be records of this type, and those that may be.
fn split(e: &mut Evaluation, record: Term, tag: Term) -> [Set; 2] {
    let (set, tag) = (e.current(record), known_tag(e, tag));
    let values = e.values();
    let class = tag.map(Class::Record);
    let is_exactly = |&id: &ProducerId| values.as_object(id).map(|it| it.class) == class;
    if class.is_some() && values.peek(set).iter().all(is_exactly) {
        return [Set::EMPTY, set];
    }
    [true, false].map(|not| values.filter(set, |values, id| is_of(values, id, tag) != Some(not)))
}

/// Sets of records, each with the index of a field.
type Places = Vec<(Set, u32)>;

/// The records that the operands of an access allow, each with the fields that it may mean.
/// Where that is the same field of them all, its index is given too.
fn places(e: &mut Evaluation, operands: &[Term]) -> Step<(Places, Option<u32>)> {
    let [_, records] = split(e, operands[0], operands[1]);
    e.narrow(operands[0], records)?;
    let index = small_integer(e, operands[2]).and_then(|index| u32::try_from(index).ok());
    let values = e.values();
    let unknown = Some(*UNKNOWN);
    let is_untyped = |values: &Values, id| tag_of(values, id) == unknown;
    let untyped = values.filter(records, is_untyped);
    if let (Some(index), Set::EMPTY) = (index, untyped) {
        return Ok((vec![(records, index)], Some(index)));
    }
    let typed = values.filter(records, |values, id| !is_untyped(values, id));
    let members = values.members(typed);
    let most = members.iter().filter_map(|&id| Some(values.as_object(id)?.fields)).max();
    let indices = index.map_or(0..most.unwrap_or(0), |index| index..index.saturating_add(1));
    let places = indices.map(|index| (typed, index)).chain([(untyped, 0)]).collect();
    Ok((places, None))
}

pub fn record(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let tag = known_tag(e, operands[0]);
    debug_assert!(tag.is_some(), "the tag of `%record` is a constant");
    Ok(e.make(Class::Record(tag.ok_or(Stopped)?), &operands[1..]))
}

pub fn from_list(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (site, tag, mut list) = (e.site(), known_tag(e, operands[0]), e.export(operands[1], 1));
    let store = &mut e.state.store;
    let set = match tag {
        Some(tag) => {
            let mut fields = Vec::new();
            for _ in 0..Interned::of(tag).ok_or(Stopped)?.size {
                fields.push(store.of_pairs(list, CAR));
                list = store.of_pairs(list, CDR);
            }
            store.make(site, Which::Nth(tag.number()), Class::Record(tag), &fields)
        }
        None => {
            let pairs = store.spine(list).set;
            let fields = [store.of_pairs(pairs, CAR)];
            store.make(site, Which::Summary, Class::Record(*UNKNOWN), &fields)
        }
    };
    e.value(set)
}

pub fn tag(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let set = e.current(operands[0]);
    let values = e.values();
    let members = values.members(set);
    let own = |&id: &ProducerId| match tag_of(values, id) {
        Some(tag) if tag == *UNKNOWN => values.sort(SYMBOL),
        Some(tag) if Interned::of(tag).is_some() => values.atom(Atom::Symbol(tag)),
        _ => values.sort(FALSE),
    };
    let tags = members.iter().map(own).collect();
    let set = values.union_all(tags);
    e.value(set)
}

pub fn is_record(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let implied = split(e, operands[0], operands[1]).map(|set| smallvec![(operands[0], set)]);
    e.test(implied)
}

pub fn get(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    match places(e, operands)? {
        (_, Some(field)) => e.part(operands[0], field),
        (places, None) => {
            let store = &mut e.state.store;
            let sets = places.into_iter().map(|(set, field)| store.fields(set, field).0).collect();
            let set = store.values.union_all(sets);
            e.value(set)
        }
    }
}

pub fn set(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (places, value) = (places(e, operands)?.0, e.export(operands[3], 3));
    for (records, field) in places {
        e.assign(records, field, value);
    }
    fresh(e, UNSPECIFIED)
}

pub fn arity(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (closures, code) = (e.require(operands[0], PROCEDURE)?, e.code());
    let values = e.values();
    let members = values.members(closures);
    let own = |&id: &ProducerId| match values.as_object(id).map(|object| object.class) {
        Some(Class::Closure(procedure)) => {
            values.atom(Atom::Number(Number::Small(code.procedures[procedure.index()].arity())))
        }
        _ => values.sort(INTEGER),
    };
    let arities = members.iter().map(own).collect();
    let set = values.union_all(arities);
    e.value(set)
}

pub fn new_box(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    Ok(e.new_variable(operands.first().copied()))
}

pub fn unbox(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    e.read_variable(operands[0])
}

pub fn set_box(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    e.write_variable(operands[0], operands[1]);
    fresh(e, UNSPECIFIED)
}
