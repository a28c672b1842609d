//! Finds what builds one part of a member. It reads the rules as the analysis gave them, since
//! tidying merges alternatives that are alike, and their places with them.

use rustc_hash::FxHashMap;

use crate::effort;
use crate::grammar::{Alternative, Grammar, RuleId, Shape, Sort};
use crate::support::deeper;
use crate::syntax::{Datum, Kind, Span};

/// The places that build the innermost list that holds `part`, which is a place in `member`.
pub fn builders(grammar: &Grammar, member: &Datum, part: Span) -> Vec<Span> {
    let own = Grammar::of_datum(member);
    let mut matching = Matching { grammar, own: &own, known: FxHashMap::default() };
    let (mut rules, mut node, mut datum) = (vec![grammar.start], own.start, member);
    let mut places = Vec::new();
    let holds = |own: &Datum| own.span.start <= part.start && part.end <= own.span.end;
    while let Kind::List(items) = &datum.kind {
        let position = items.iter().position(holds);
        for index in 0..=position.unwrap_or(0) {
            let Shape::Pair(first, rest) = *matching.shape(node) else { return places };
            let all = rules.iter().flat_map(|&rule| grammar.alternatives(rule));
            let fitting: Vec<_> = all.filter(|own| matching.fits(own, node)).collect();
            if let Some(built) = fitting.iter().find(|own| index == 0 && !own.places.is_empty()) {
                places.clone_from(&built.places);
            }
            let is_here = position == Some(index);
            let onward = |own: &&Alternative| match own.shape {
                Shape::Pair(first, rest) => Some(if is_here { first } else { rest }),
                _ => None,
            };
            (rules, node) =
                (fitting.iter().filter_map(onward).collect(), if is_here { first } else { rest });
            rules.sort();
            rules.dedup();
        }
        let Some(position) = position else { break };
        datum = &items[position];
    }
    places
}

/// The member is the grammar `own`, which has a rule for each of its pairs and atoms.
struct Matching<'a> {
    grammar: &'a Grammar,
    own: &'a Grammar,
    known: FxHashMap<(RuleId, RuleId), bool>,
}

impl<'a> Matching<'a> {
    fn shape(&self, node: RuleId) -> &'a Shape {
        &self.own[node].alternatives[0].shape
    }

    fn fits(&mut self, alternative: &Alternative, node: RuleId) -> bool {
        effort::spend(1);
        match (&alternative.shape, self.shape(node)) {
            (&Shape::Pair(a, b), &Shape::Pair(first, rest)) => {
                self.derives(a, first) && self.derives(b, rest)
            }
            (&Shape::Vector(rule), &Shape::Vector(items)) => self.derives(rule, items),
            (Shape::Sort(Sort::Any), _) => true,
            (shape, own) => shape.rules().next().is_none() && shape.covers(own),
        }
    }

    fn derives(&mut self, rule: RuleId, node: RuleId) -> bool {
        if let Some(&known) = self.known.get(&(rule, node)) {
            return known;
        }
        let alternatives = self.grammar.alternatives(rule);
        let derives = deeper(|| alternatives.into_iter().any(|own| self.fits(own, node)));
        *self.known.entry((rule, node)).or_insert(derives)
    }
}
