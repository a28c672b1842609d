//! Rewrites a grammar so that each of its derivations is a datum.
//!
//! The rule inside a vector may also match what is no proper list, and that inside a bytevector
//! what holds no bytes. Matching never meets such data, but an algorithm that builds members would.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::simplify::trim;
use super::{Alternative, Grammar, Rule, RuleId, Shape, Sort};
use crate::syntax::{Atom, Datum, Number};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Only {
    Data,
    Lists,
    ByteLists,
    Bytes,
}

/// An equivalent, trimmed grammar whose vectors hold proper lists, and bytevectors lists of bytes.
pub fn proper(grammar: &Grammar) -> Grammar {
    let mut alternatives = grammar.rules.iter().flat_map(|rule| &rule.alternatives);
    if !alternatives
        .any(|a| matches!(a.shape, Shape::Vector(_) | Shape::Bytes(_) | Shape::Record(_)))
    {
        return trim(grammar);
    }
    let mut grammar = grammar.clone();
    let any = grammar.add(Rule::of(&[Shape::Sort(Sort::Any)]));
    let mut wanted = IndexSet::<_, FxBuildHasher>::from_iter([(grammar.start, Only::Data)]);
    let mut rules = Vec::new();
    while let Some(&(rule, only)) = wanted.get_index(rules.len()) {
        let mut alternatives = Vec::new();
        for Alternative { shape, places } in &grammar[rule].alternatives {
            let part = |rule, only| RuleId::from(wanted.insert_full((rule, only)).0);
            let shapes = restrict(shape, only, any, part).into_iter();
            alternatives.extend(shapes.map(|shape| Alternative { shape, places: places.clone() }));
        }
        rules.push(Rule { hint: grammar[rule].hint, alternatives });
    }
    trim(&Grammar { start: RuleId(0), rules })
}

fn restrict(
    shape: &Shape,
    only: Only,
    any: RuleId,
    mut part: impl FnMut(RuleId, Only) -> RuleId,
) -> Vec<Shape> {
    let null = Shape::Atom(Atom::Null);
    let element = if only == Only::ByteLists { Only::Bytes } else { Only::Data };
    match (shape, only) {
        (&Shape::Rule(rule), _) => vec![Shape::Rule(part(rule, only))],
        (_, Only::Bytes) => {
            let bytes = (0..=255).map(|byte| Shape::Atom(Atom::Number(Number::Small(byte))));
            bytes.filter(|byte| shape.covers(byte)).collect()
        }
        (&Shape::Pair(first, rest), _) => vec![Shape::Pair(part(first, element), part(rest, only))],
        (&Shape::Vector(items), Only::Data) => vec![Shape::Vector(part(items, Only::Lists))],
        (&Shape::Record(items), Only::Data) => vec![Shape::Record(part(items, Only::Lists))],
        (&Shape::Bytes(items), Only::Data) => vec![Shape::Bytes(part(items, Only::ByteLists))],
        (_, Only::Data) => vec![shape.clone()],
        (Shape::Sort(Sort::Any), _) => vec![null, Shape::Pair(part(any, element), part(any, only))],
        _ => Vec::from_iter((*shape == null).then_some(null)),
    }
}

/// The bytevector of a list, with 0 for whatever is no byte.
pub fn bytes_of(list: &Datum) -> Atom {
    let byte = |item: &Datum| match item.as_atom() {
        Some(&Atom::Number(Number::Small(byte @ 0..=255))) => byte as u8,
        _ => 0,
    };
    Atom::Bytes(list.children().iter().map(byte).collect())
}
