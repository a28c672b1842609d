//! Functions of atoms: computed where the operands are known, and otherwise given by their sort.

use super::lists::bound_length;
use crate::analysis::domain::kinds::{BOOLEAN, INTEGER, Kinds, NUMBER, STRING};
use crate::analysis::domain::{Leaf, Set, Widening};
use crate::analysis::transfer::evaluation::{Evaluation, Step, Stopped};
use crate::analysis::transfer::facts::{Implied, Term};
use crate::builtins::primitives::Primitive;
use crate::standard::Folded;
use crate::syntax::{Atom, Number};

pub fn fresh(e: &mut Evaluation, kinds: Kinds) -> Step<Term> {
    let set = if kinds == STRING { e.values().leaf(Leaf::Buffer) } else { e.values().sort(kinds) };
    e.value(set)
}

pub fn arithmetic(e: &mut Evaluation, primitive: Primitive, operands: &[Term]) -> Step<Term> {
    let mut result = INTEGER;
    for &operand in operands {
        let set = e.require(operand, NUMBER)?;
        if e.values().may_be(set, !INTEGER) {
            result = NUMBER;
        }
    }
    scalar(e, primitive, operands, &[NUMBER; 2], result)
}

pub fn scalar(
    e: &mut Evaluation,
    primitive: Primitive,
    operands: &[Term],
    kinds: &[Kinds],
    result: Kinds,
) -> Step<Term> {
    let sets = operands.iter().zip(kinds).map(|(&operand, &kinds)| e.require(operand, kinds));
    let sets = sets.collect::<Step<Vec<_>>>()?;
    if result == BOOLEAN {
        let mut implied = decide(e, primitive, operands, &sets).unwrap_or_default();
        bound_length(e, primitive, operands, &mut implied);
        return e.test(implied);
    }
    // Only single values are computed with, so that a counter is a sort by its second round.
    let atoms: Option<Vec<_>> =
        sets.iter().map(|&set| e.values().only_atom(set).cloned()).collect();
    match atoms.map_or(Folded::Unknown, |atoms| e.folder().fold(primitive, &atoms)) {
        Folded::Atom(atom) => {
            let set = computed(e, Leaf::Atom(atom));
            e.value(set)
        }
        Folded::Fails => Err(Stopped),
        Folded::Unknown => fresh(e, result),
    }
}

/// A value that this site has computed, or its sort if the site keeps computing new ones.
pub fn computed(e: &mut Evaluation, leaf: Leaf) -> Set {
    let (site, set) = (e.site(), e.state.store.leaf(leaf));
    let Some(id) = e.values().only(set) else { return set };
    if e.state.computed.admit(site, id, e.limits().computed_atoms) {
        return set;
    }
    e.state.widened.insert((Widening::Atoms, site));
    let kind = e.values().kind(id);
    e.values().sort(kind)
}

/// The operands for which a predicate of one or two is false, and true, if all can be tried.
pub fn decide(
    e: &mut Evaluation,
    primitive: Primitive,
    operands: &[Term],
    sets: &[Set],
) -> Option<Implied> {
    let mut choices = vec![Vec::new()];
    for &set in sets {
        let atoms = e.state.store.values.atoms(set, e.limits().tried_atoms)?;
        let extend = |choice: &Vec<Atom>| {
            atoms
                .iter()
                .map(|atom| [&choice[..], std::slice::from_ref(atom)].concat())
                .collect::<Vec<_>>()
        };
        choices = choices.iter().flat_map(extend).collect();
    }
    let mut implied: Implied =
        [(); 2].map(|()| operands.iter().map(|&term| (term, Set::EMPTY)).collect());
    for choice in choices {
        match e.folder().fold(primitive, &choice) {
            Folded::Atom(Atom::Boolean(truth)) => {
                for ((_, set), atom) in implied[usize::from(truth)].iter_mut().zip(choice) {
                    let atom = e.values().atom(atom);
                    *set = e.values().union(*set, atom);
                }
            }
            Folded::Fails => {}
            _ => return None,
        }
    }
    Some(implied)
}

pub fn small_integer(e: &mut Evaluation, term: Term) -> Option<i64> {
    let set = e.current(term);
    match e.values().only_atom(set)? {
        &Atom::Number(Number::Small(value)) => Some(value),
        _ => None,
    }
}
