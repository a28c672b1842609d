//! Laws of the algorithms, on random grammars.

use fastrand::Rng;

use super::random::{ATOMS, Random};
use super::{datum, grammar};
use crate::grammar::{
    Bound, Matcher, Shape, attributes, counterexample, present, samples, simplify,
};
use crate::syntax::{Atom, Datum, Kind};
use crate::testing::is_member;

const GRAMMARS: u64 = 3000;
const EFFORT: u64 = 10_000_000;

#[test]
fn simplifying_printing_and_matching_keep_the_language() {
    let atoms = datum(ATOMS);
    let (mut members, mut others) = (0, 0);
    for seed in 0..GRAMMARS {
        let mut random = Random { rng: Rng::with_seed(seed), atoms: atoms.children() };
        let raw = random.grammar();
        let notation = present(&raw);
        let text = notation.to_text(random.rng.usize(10..100));
        let versions = [simplify(&raw), grammar(&text), raw.clone()];
        let mut matcher = Matcher::new(&notation);
        for source in versions.iter().cycle().take(45) {
            let Some(datum) = random.near_member(source, source.start, 9) else { continue };
            let expected = is_member(&raw, &datum);
            *(if expected { &mut members } else { &mut others }) += 1;
            let case = || format!("seed {seed}: {datum} in\n{text}");
            for version in &versions[..2] {
                assert_eq!(is_member(version, &datum), expected, "{}", case());
            }
            let steps = matcher.derivation(&datum);
            assert_eq!(steps.is_ok_and(|steps| !steps.is_empty()), expected, "{}", case());
        }
    }
    assert!(members > 10 * GRAMMARS && others > GRAMMARS, "{members} members, {others} others");
}

#[test]
fn a_counterexample_is_one_and_none_is_smaller() {
    let atoms = datum(ATOMS);
    let (mut included, mut refuted) = (0, 0);
    for seed in 0..GRAMMARS / 4 {
        let mut random = Random { rng: Rng::with_seed(seed), atoms: atoms.children() };
        let raw = random.grammar();
        // A near copy, since unrelated grammars differ at once.
        let mut edited = raw.clone();
        let count = edited.rules.len();
        for alternative in edited.rules.iter_mut().flat_map(|rule| &mut rule.alternatives) {
            if random.rng.u8(..10) == 0 {
                alternative.shape = random.shape(count);
            }
        }
        let simplified = simplify(&raw);
        for (smaller, larger) in [(&raw, &simplified), (&simplified, &raw)] {
            assert!(counterexample(smaller, larger, EFFORT).unwrap().is_none(), "seed {seed}");
        }
        for (smaller, larger) in [(&raw, &edited), (&edited, &simplified)] {
            let tells_apart =
                |datum: &Datum| is_member(smaller, datum) && !is_member(larger, datum);
            let found = counterexample(smaller, larger, EFFORT).unwrap().map(|found| found.datum);
            assert!(found.iter().all(tells_apart), "seed {seed}: {}", found.unwrap());
            *(if found.is_some() { &mut refuted } else { &mut included }) += 1;
            let tries = (0..20).filter_map(|_| random.near_member(smaller, smaller.start, 7));
            for other in tries.filter(tells_apart) {
                let is_beaten = found.as_ref().is_some_and(|found| size(found) <= size(&other));
                assert!(is_beaten, "seed {seed}: {other} was missed");
            }
        }
    }
    assert!(included > GRAMMARS / 20 && refuted > GRAMMARS / 20, "{included} and {refuted}");
}

#[test]
fn samples_are_members_within_the_attributes() {
    let atoms = datum(ATOMS);
    for seed in 0..GRAMMARS / 4 {
        let raw = Random { rng: Rng::with_seed(seed), atoms: atoms.children() }.grammar();
        let drawn: Vec<_> = samples(&raw, seed).take(6).collect();
        let nothing = grammar("<e> ::= <none>");
        let least = counterexample(&raw, &nothing, EFFORT).unwrap().map(|found| found.datum);
        assert_eq!(drawn.len(), if least.is_some() { 6 } else { 0 }, "seed {seed}");
        let bounds = attributes(&raw);
        for member in drawn.iter().chain(&least) {
            assert!(is_member(&raw, member), "seed {seed}: {member}");
            let mut heads = Vec::new();
            let (atoms, depth) = read_as_code(member, &mut heads);
            for (found, extent) in [(atoms, bounds.size), (depth, bounds.depth)] {
                let is_within = extent.smallest <= found && Bound::Finite(found) <= extent.largest;
                assert!(is_within, "seed {seed}: {member} against {bounds:?}");
            }
            for (operator, most) in &bounds.operators {
                let uses = heads.iter().filter(|head| operator.shape().covers(head)).count();
                assert!(Bound::Finite(uses as u64) <= *most, "seed {seed}: {member}, {operator}");
            }
        }
    }
}

/// In atoms, pairs and vectors.
fn size(datum: &Datum) -> usize {
    let items: usize = datum.children().iter().map(|item| 1 + size(item)).sum();
    match &datum.kind {
        Kind::Atom(Atom::Bytes(bytes)) => 2 + 2 * bytes.len(),
        Kind::Vector(_) => items + 2,
        Kind::Dotted(_) => items - 1,
        _ => items + 1,
    }
}

/// Its atoms and its depth.
fn read_as_code(datum: &Datum, heads: &mut Vec<Shape>) -> (u64, u64) {
    let (Kind::List(items) | Kind::Dotted(items)) = &datum.kind else { return (1, 0) };
    if items[0].as_symbol().is_some_and(|head| head.as_str() == "quote") {
        return (1, 0);
    }
    heads.extend(items[0].as_atom().cloned().map(Shape::Atom));
    let parts = items.iter().map(|item| read_as_code(item, heads));
    parts.fold((0, 1), |(atoms, depth), part| (atoms + part.0, depth.max(1 + part.1)))
}
