//! The smallest member of each rule, by Knuth's generalization of Dijkstra's algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::proper::bytes_of;
use super::{Grammar, RuleId, Shape, Sort, numbered_name};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

/// Even a smallest member can be exponentially large. One with more parts than this is not built.
const LARGEST_BUILT: u64 = 1 << 20;

/// A size counts atoms, pairs and vectors.
pub struct Smallest<'g> {
    grammar: &'g Grammar,
    /// For each rule that matches something: the size, and the alternative that has it.
    best: Vec<Option<(u64, usize)>>,
}

impl<'g> Smallest<'g> {
    pub fn new(grammar: &'g Grammar) -> Self {
        let mut smallest = Self { grammar, best: vec![None; grammar.rules.len()] };
        let (mut users, mut ready) = (vec![Vec::new(); grammar.rules.len()], BinaryHeap::new());
        for (rule, alternatives) in grammar.rules.iter().map(|rule| &rule.alternatives).enumerate()
        {
            for (index, alternative) in alternatives.iter().enumerate() {
                alternative.shape.rules().for_each(|used| users[used.index()].push((rule, index)));
                ready.extend(
                    smallest.size(&alternative.shape).map(|size| Reverse((size, rule, index))),
                );
            }
        }
        while let Some(Reverse((size, rule, index))) = ready.pop() {
            if smallest.best[rule].is_none() {
                smallest.best[rule] = Some((size, index));
                for &(user, index) in &users[rule] {
                    let size = smallest.size(&grammar.rules[user].alternatives[index].shape);
                    ready.extend(size.map(|size| Reverse((size, user, index))));
                }
            }
        }
        smallest
    }

    /// `None` if it matches nothing.
    pub fn size(&self, shape: &Shape) -> Option<u64> {
        let own = u64::from(!matches!(shape, Shape::Rule(_)));
        shape
            .rules()
            .try_fold(own, |sum, rule| Some(sum.saturating_add(self.best[rule.index()]?.0)))
    }

    fn choice(&self, rule: RuleId) -> Option<&'g Shape> {
        Some(&self.grammar[rule].alternatives[self.best[rule.index()]?.1].shape)
    }

    pub fn member(&self, shape: &Shape) -> Option<Datum> {
        self.build(shape, false)
    }

    /// A member to end a list with, which is `()` if anything will do.
    pub fn tail(&self, shape: &Shape) -> Option<Datum> {
        self.build(shape, true)
    }

    fn build(&self, shape: &Shape, is_tail: bool) -> Option<Datum> {
        self.size(shape).filter(|&size| size <= LARGEST_BUILT)?;
        let (mut shape, mut items, span) = (shape, Vec::new(), Span::NONE);
        let of = |rule| deeper(|| self.member(&Shape::Rule(rule)));
        let tail = loop {
            shape = match *shape {
                Shape::Rule(rule) => self.choice(rule)?,
                Shape::Pair(first, rest) => {
                    items.push(of(first)?);
                    self.choice(rest)?
                }
                Shape::Vector(list) => {
                    break Datum::vector(
                        deeper(|| self.tail(&Shape::Rule(list)))?.children().to_vec(),
                        span,
                    );
                }
                Shape::Record(list) => {
                    break Datum::record(&deeper(|| self.tail(&Shape::Rule(list)))?);
                }
                Shape::Bytes(list) => {
                    break Datum::atom(bytes_of(&self.tail(&Shape::Rule(list))?), span);
                }
                Shape::Atom(ref atom) => break Datum::atom(atom.clone(), span),
                Shape::Stem(stem) => break Datum::symbol(numbered_name(stem, 0), span),
                Shape::Sort(Sort::Any) if is_tail || !items.is_empty() => {
                    break Datum::atom(Atom::Null, span);
                }
                Shape::Sort(sort) => break Datum::atom(sort.example(), span),
            };
        };
        Some(Datum::dotted(items, tail, span))
    }
}

impl Sort {
    pub fn example(self) -> Atom {
        match self {
            Self::Any | Self::Symbol => Atom::Symbol(Symbol::new("a")),
            Self::Number | Self::Integer => Atom::Number(Number::Small(0)),
            Self::String => Atom::String("".into()),
            Self::Char => Atom::Char('a'),
            Self::Boolean => Atom::Boolean(true),
            Self::Procedure => Atom::Procedure(None),
            Self::Opaque => Atom::Opaque(Symbol::new("unspecified")),
        }
    }
}
