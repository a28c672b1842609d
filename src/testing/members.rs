//! Membership by the definition, which shares no algorithm with the product's matcher.

use rustc_hash::FxHashMap;

use crate::grammar::{Grammar, RuleId, Shape, Sort};
use crate::syntax::{Atom, Datum, Kind, Number, Span};

/// Cycles are not followed: a reference to a label matches every rule.
pub fn is_member(grammar: &Grammar, datum: &Datum) -> bool {
    Search { grammar, known: FxHashMap::default() }.matches(grammar.start, datum, 0)
}

struct Search<'g> {
    grammar: &'g Grammar,
    known: FxHashMap<(RuleId, *const Datum, usize), bool>,
}

impl Search<'_> {
    /// A list is taken from its element `from` on.
    fn matches(&mut self, rule: RuleId, datum: &Datum, from: usize) -> bool {
        let (items, grammar) = (datum.children(), self.grammar);
        match datum.kind {
            Kind::Reference(_) => return true,
            Kind::Labelled(..) => return self.matches(rule, &items[0], 0),
            Kind::Dotted(_) if from == items.len() - 1 => {
                return self.matches(rule, &items[from], 0);
            }
            _ => {}
        }
        if let Some(&known) = self.known.get(&(rule, datum, from)) {
            return known;
        }
        let answer = grammar.shapes(rule).into_iter().any(|shape| match (shape, &datum.kind) {
            (Shape::Sort(Sort::Any), _) => true,
            (&Shape::Vector(list), Kind::Vector(_)) => self.is_list_in(list, items.to_vec()),
            (&Shape::Bytes(list), Kind::Atom(Atom::Bytes(bytes))) => {
                let number = |&byte: &u8| Atom::Number(Number::Small(byte.into()));
                let items = bytes.iter().map(|byte| Datum::atom(number(byte), Span::NONE));
                self.is_list_in(list, items.collect())
            }
            (_, Kind::Atom(atom)) => shape.covers(&Shape::Atom(atom.clone())),
            (_, Kind::List(_)) if from == items.len() => *shape == Shape::Atom(Atom::Null),
            (&Shape::Pair(first, rest), Kind::List(_) | Kind::Dotted(_)) => {
                self.matches(first, &items[from], 0) && self.matches(rest, datum, from + 1)
            }
            _ => false,
        });
        self.known.insert((rule, datum, from), answer);
        answer
    }

    /// The list is a new datum, so what is known by address does not carry over.
    fn is_list_in(&self, rule: RuleId, items: Vec<Datum>) -> bool {
        let mut search = Search { grammar: self.grammar, known: FxHashMap::default() };
        search.matches(rule, &Datum::list(items, Span::NONE), 0)
    }
}
