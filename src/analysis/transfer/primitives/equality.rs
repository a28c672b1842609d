//! Equality, and what each of its outcomes shows about the operands.

use super::scalars::decide;
use crate::analysis::domain::kinds::{FLOAT, INTEGER, NUMBER, SCALAR, STRING};
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{Leaf, Set, Values};
use crate::analysis::transfer::evaluation::{Evaluation, Step};
use crate::analysis::transfer::facts::{Implications, Implied, Origin, Term};
use crate::builtins::primitives::Primitive;
use crate::syntax::{Atom, Span};
use crate::text::Chars;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sameness {
    Eqv,
    Equal,
    /// `=`, where the other operand is an exact integer.
    Numeric,
}

impl Sameness {
    /// Those values of `own` that may be the same as one of `other`.
    pub fn alike(self, values: &mut Values, own: Set, other: Set) -> Set {
        if values.is_text && values.may_be(own, STRING & values.kinds(other)) {
            let (ropes, others) = (values.ropes(own), values.ropes(other));
            let unknown = if others == Set::EMPTY { ropes } else { values.select(own, STRING) };
            if unknown != Set::EMPTY {
                let rest = values.filter(own, |values, id| !values.covers(unknown, id));
                let rest = self.alike(values, rest, other);
                return values.union(rest, unknown);
            }
        }
        let mut by_kind = match self {
            Self::Eqv => return values.meet(own, other),
            Self::Equal => values.kinds(other) & !SCALAR,
            Self::Numeric => FLOAT,
        };
        let mut buffers = Set::EMPTY;
        if values.may_be(own, STRING & values.kinds(other)) {
            // A buffer may hold anything now, and something else later.
            let buffer = values.leaf(Leaf::Buffer);
            by_kind |= if values.includes(other, buffer) { STRING } else { 0 };
            buffers = values.meet(own, buffer);
        }
        let sets = vec![values.meet(own, other), values.select(own, by_kind), buffers];
        values.union_all(sets)
    }

    /// Those values of `own` that may differ from one of `other`.
    pub fn unlike(self, values: &mut Values, own: Set, other: Set) -> Set {
        match (values.only(other), values.only_atom(other)) {
            (_, Some(Atom::String(_))) if self == Self::Eqv => own,
            (_, Some(&Atom::Char(c))) if values.is_text => {
                values.with_chars_in(own, &Chars::all().without(&Chars::range(c, c)))
            }
            (Some(only), Some(_)) => values.without(own, only),
            _ => own,
        }
    }

    /// What each outcome shows about `own`.
    fn learn(self, e: &mut Evaluation, own: Term, other: Term, implied: &mut Implied) {
        let (set, other) = (e.current(own), e.current(other));
        implied[0].push((own, self.unlike(e.values(), set, other)));
        implied[1].push((own, self.alike(e.values(), set, other)));
    }

    fn compare(self, e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
        let mut implied = Implied::default();
        self.learn(e, operands[0], operands[1], &mut implied);
        self.learn(e, operands[1], operands[0], &mut implied);
        for (own, other) in [(0, 1), (1, 0)].into_iter().filter(|_| self == Self::Equal) {
            let constant = e.current(operands[other]);
            match_parts(e, (operands[own], constant), e.limits().deepest_part, &mut implied[1]);
        }
        e.test(implied)
    }
}

/// Adds what being equal to a quoted list shows of a value's parts.
fn match_parts(e: &mut Evaluation, (own, list): (Term, Set), depth: u32, facts: &mut Implications) {
    let only = e.values().only(list).filter(|&id| depth > 0 && e.state.store.is_constant_pair(id));
    let Some(pair) = only else { return };
    for field in [CAR, CDR] {
        let (wanted, _) = e.state.store.field(pair, field);
        let Ok(part) = e.part(own, field) else { return };
        let set = e.current(part);
        facts.push((part, Sameness::Equal.alike(e.values(), set, wanted)));
        match_parts(e, (part, wanted), depth - 1, facts);
    }
}

pub fn eqv(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    Sameness::Eqv.compare(e, operands)
}

pub fn equal(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    Sameness::Equal.compare(e, operands)
}

pub fn number_equal(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let sets = [e.require(operands[0], NUMBER)?, e.require(operands[1], NUMBER)?];
    if let Some(implied) = decide(e, Primitive::NumberEqual, operands, &sets) {
        return e.test(implied);
    }
    let mut implied = Implied::default();
    for (own, other) in [(0, 1), (1, 0)] {
        if e.values().kinds(sets[other]) == INTEGER {
            Sameness::Numeric.learn(e, operands[own], operands[other], &mut implied);
        }
    }
    e.test(implied)
}

pub fn is_zero(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let zero = e.values().integer(0);
    let zero = e.term(zero, Origin::Constant(Span::NONE));
    number_equal(e, &[operands[0], zero])
}
