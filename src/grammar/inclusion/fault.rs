//! Writes out a counterexample, and finds the part of it that is at fault.

use super::search::{MemberId, Parts, Search};
use crate::grammar::proper::bytes_of;
use crate::grammar::{Alternative, RuleId, Shape};
use crate::support::deeper;
use crate::syntax::{Datum, Span};

impl Search<'_> {
    pub fn datum(&self, mut member: MemberId) -> Datum {
        let (mut items, span) = (Vec::new(), Span::NONE);
        let of = |member| deeper(|| self.datum(member));
        let tail = loop {
            member = match self[member].parts {
                Parts::Same(inner) => inner,
                Parts::Pair(first, rest) => {
                    items.push(of(first));
                    rest
                }
                Parts::Atom(index) => break Datum::atom(self.atoms[index as usize].clone(), span),
                Parts::Vector(list) => break Datum::vector(of(list).children().to_vec(), span),
                Parts::Record(list) => break Datum::record(&of(list)),
                Parts::Bytes(list) => break Datum::atom(bytes_of(&of(list)), span),
            };
        };
        Datum::dotted(items, tail, span)
    }

    /// Reads the counterexample from the left for as long as the larger grammar can follow, and
    /// gives the innermost places on the way there. A wrong head is the fault of its list.
    pub fn blame(&self, mut member: MemberId) -> Vec<Span> {
        let (mut expected, mut places) = (vec![self.larger.start], &Vec::new());
        let mut starts_list = true;
        loop {
            let at = self[member];
            let Alternative { shape, places: own } =
                &self.smaller[at.rule].alternatives[at.alternative as usize];
            // A generated name's own places are where it is bound, not where it is misplaced.
            if places.is_empty() || !own.is_empty() && !matches!(shape, Shape::Stem(_)) {
                places = own;
            }
            if let Parts::Same(inner) = at.parts {
                member = inner;
                continue;
            }
            expected.sort_unstable();
            expected.dedup();
            let shapes = expected.iter().flat_map(|&rule| self.larger.shapes(rule));
            (member, expected, starts_list) = match at.parts {
                Parts::Pair(first, rest) => {
                    let pairs = shapes.filter_map(|shape| match *shape {
                        Shape::Pair(first, rest) => Some((first, rest)),
                        _ => None,
                    });
                    let (fitting, others): (Vec<_>, Vec<_>) =
                        pairs.partition(|pair| self.automaton.contains(self[first].state, pair.0));
                    if !fitting.is_empty() {
                        (rest, fitting.iter().map(|pair| pair.1).collect(), false)
                    } else if others.is_empty() || starts_list && self.is_atom(first) {
                        break;
                    } else {
                        (first, others.iter().map(|pair| pair.0).collect(), true)
                    }
                }
                Parts::Vector(items) => {
                    let vectors = shapes.filter(|shape| matches!(shape, Shape::Vector(_)));
                    (items, vectors.flat_map(Shape::rules).collect::<Vec<RuleId>>(), false)
                }
                Parts::Record(items) => {
                    let records = shapes.filter(|shape| matches!(shape, Shape::Record(_)));
                    (items, records.flat_map(Shape::rules).collect(), true)
                }
                _ => break,
            };
        }
        places.clone()
    }

    fn is_atom(&self, mut member: MemberId) -> bool {
        while let Parts::Same(inner) = self[member].parts {
            member = inner;
        }
        matches!(self[member].parts, Parts::Atom(_))
    }
}
