//! The primitives on strings, for a grammar of text: each gives a rope of its operands.

use super::scalars::{self, fresh};
use super::{chars, text, usual};
use crate::analysis::domain::kinds::{
    CHAR, INTEGER, Kinds, NULL, NUMBER, PAIR, STRING, SYMBOL, UNSPECIFIED,
};
use crate::analysis::domain::ropes::{CHANGED, Rope};
use crate::analysis::domain::store::{CAR, CDR, Which};
use crate::analysis::domain::{Class, ProducerId, Set, Snapshot};
use crate::analysis::transfer::evaluation::{Evaluation, Step};
use crate::analysis::transfer::facts::{Origin, Term};
use crate::builtins::primitives::Primitive;
use crate::syntax::Atom;

/// How many ropes and pairs are read to find what a string is, where it is a name or a template.
const MOST_FLATTENED: usize = 48;

pub fn apply(e: &mut Evaluation, primitive: Primitive, operands: &[Term]) -> Step<Term> {
    use Primitive::*;
    let mut build = |rope, kinds: &[Kinds]| {
        operands
            .iter()
            .zip(kinds)
            .try_for_each(|(&term, &kinds)| e.require(term, kinds).map(drop))?;
        let fields = e.hand_on_all(operands);
        make(e, rope, &fields)
    };
    match primitive {
        StringAppend => build(Rope::Append, &[STRING, STRING]),
        ListToString => build(Rope::Join, &[NULL | PAIR]),
        SymbolToString => build(Rope::Spelling, &[SYMBOL]),
        NumberToString => build(Rope::Numeral, &[NUMBER, INTEGER]),
        Show => build(Rope::Show, &[]),
        Format => {
            let (template, arguments) = (e.require(operands[0], STRING)?, e.export(operands[1], 1));
            let template = flattened(e, template);
            make(e, Rope::Format, &[template, arguments])
        }
        MakeString => {
            let fill = e.require(operands[1], CHAR)?;
            let is_one = scalars::small_integer(e, operands[0]) == Some(1);
            make(e, if is_one { Rope::Spelling } else { Rope::Repeat }, &[fill])
        }
        StringSet => string_set(e, operands),
        StringRef | Substring | StringUpcase | StringDowncase => part(e, primitive, operands),
        StringLength | StringToSymbol | StringToNumber | StringLess | Numbered => {
            let operands = flattened_terms(e, operands)?;
            usual(e, primitive, &operands)
        }
        _ => chars::apply(e, primitive, operands),
    }
}

/// The strings that this site builds in this way.
pub fn make(e: &mut Evaluation, rope: Rope, fields: &[impl Copy + Into<Snapshot>]) -> Step<Term> {
    let (site, store) = (e.site(), &mut e.state.store);
    let id = store.at(site, Which::Rope(rope), Class::Rope(rope), CHANGED + 1);
    store.fill(id, fields);
    let set = e.values().single(id);
    e.value(set)
}

/// What is made of some characters of a string: computed if all is known, and otherwise any of them.
fn part(e: &mut Evaluation, primitive: Primitive, operands: &[Term]) -> Step<Term> {
    let strings = e.require(operands[0], STRING)?;
    let known = flattened_terms(e, operands)?;
    let sets: Vec<_> = known.iter().map(|&term| e.current(term)).collect();
    if sets.iter().all(|&set| e.values().only_atom(set).is_some()) {
        let folded = usual(e, primitive, &known)?;
        let set = e.current(folded);
        // A new string may be changed, which a rope allows for.
        return if primitive == Primitive::StringRef {
            Ok(folded)
        } else {
            make(e, Rope::Spelling, &[set])
        };
    }
    let alphabet = e.state.store.alphabet(strings);
    match primitive {
        Primitive::StringRef => e.value(alphabet),
        Primitive::Substring => make(e, Rope::Repeat, &[alphabet]),
        _ => {
            let alphabet = chars::in_case(e, alphabet, primitive == Primitive::StringUpcase);
            make(e, Rope::Repeat, &[alphabet])
        }
    }
}

fn string_set(e: &mut Evaluation, operands: &[Term]) -> Step<Term> {
    let (targets, new) = (e.require(operands[0], STRING)?, e.require(operands[2], CHAR)?);
    for &id in e.values().members(targets).iter() {
        let target = e.values().single(id);
        if e.values().as_rope(id).is_some() {
            let old = e.state.store.alphabet(target);
            let all = e.values().union(old, new);
            e.assign(target, CHANGED, all);
        } else {
            let target = e.value(target)?;
            text::string_set(e, &[target, operands[1], operands[2]])?;
        }
    }
    fresh(e, UNSPECIFIED)
}

fn flattened_terms(e: &mut Evaluation, terms: &[Term]) -> Step<Vec<Term>> {
    let flat = |&term: &Term| match e.current(term) {
        set if e.values().ropes(set) == Set::EMPTY => Ok(term),
        set => {
            let set = flattened(e, set);
            e.value(set)
        }
    };
    terms.iter().map(flat).collect()
}

/// The set, with each rope replaced by what the usual meanings of the primitives make of it.
pub fn flattened(e: &mut Evaluation, set: Set) -> Set {
    Flattening { e, left: MOST_FLATTENED }.set(set)
}

struct Flattening<'e, 'a> {
    e: &'e mut Evaluation<'a>,
    left: usize,
}

impl Flattening<'_, '_> {
    fn set(&mut self, set: Set) -> Set {
        let ropes = self.e.values().ropes(set);
        if ropes == Set::EMPTY {
            return set;
        }
        let mut sets: Vec<_> =
            self.e.values().members(ropes).iter().map(|&id| self.rope(id)).collect();
        sets.push(self.e.values().filter(set, |values, id| values.as_rope(id).is_none()));
        self.e.values().union_all(sets)
    }

    fn rope(&mut self, id: ProducerId) -> Set {
        let [first, second, changed] = [0, 1, CHANGED].map(|at| self.e.state.store.field(id, at).0);
        match self.e.values().as_rope(id).filter(|_| changed == Set::EMPTY && self.may_go_on()) {
            Some(Rope::Append) => self.usual(Primitive::StringAppend, &[first, second]),
            Some(Rope::Show) => self.usual(Primitive::Show, &[first, second]),
            Some(Rope::Numeral) => self.usual(Primitive::NumberToString, &[first, second]),
            Some(Rope::Spelling) => self.spelling(first),
            Some(Rope::Join) => self.joined(first),
            Some(Rope::Format) => self.usual(Primitive::Format, &[first, second]),
            _ => self.e.values().sort(STRING),
        }
    }

    fn may_go_on(&mut self) -> bool {
        self.left = self.left.saturating_sub(1);
        self.left > 0
    }

    fn spelling(&mut self, set: Set) -> Set {
        let values = self.e.values();
        let [symbols, others, display] =
            [values.select(set, SYMBOL), values.select(set, !SYMBOL), values.integer(0)];
        let sets = vec![
            self.usual(Primitive::SymbolToString, &[symbols]),
            self.usual(Primitive::Show, &[others, display]),
        ];
        self.e.values().union_all(sets)
    }

    fn joined(&mut self, list: Set) -> Set {
        let mut sets = Vec::new();
        if self.e.values().may_be(list, NULL) {
            sets.push(self.e.values().atom(Atom::String("".into())));
        }
        if self.e.values().may_be(list, PAIR) {
            if !self.may_go_on() {
                return self.e.values().sort(STRING);
            }
            let [first, rest] = [CAR, CDR].map(|field| self.e.state.store.of_pairs(list, field));
            let parts = [self.spelling(first), self.joined(rest)];
            sets.push(self.usual(Primitive::StringAppend, &parts));
        }
        self.e.values().union_all(sets)
    }

    fn usual(&mut self, primitive: Primitive, operands: &[Set]) -> Set {
        let sets: Vec<_> = operands.iter().map(|&set| self.set(set)).collect();
        if sets.contains(&Set::EMPTY) {
            return Set::EMPTY;
        }
        let terms: Vec<_> = sets.into_iter().map(|set| self.e.term(set, Origin::Unknown)).collect();
        usual(self.e, primitive, &terms).map_or(Set::EMPTY, |term| self.e.current(term))
    }
}
