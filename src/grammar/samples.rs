//! Random members of a grammar's language.
//!
//! Each sample has a random allowance of size over the least possible, which a choice spends and
//! the parts of a pair share. So every sample ends, however the grammar recurses.

use fastrand::Rng;

use super::proper::{bytes_of, proper};
use super::{Grammar, RuleId, Shape, Smallest, Sort, numbered_name};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

/// The usual allowances, in atoms and pairs.
const ALLOWANCES: std::ops::Range<u64> = 4..80;
/// A member larger than this is built only on request.
pub const LARGEST_SAMPLE: u64 = 1 << 24;

/// [`samples_up_to`] the usual size.
pub fn samples(grammar: &Grammar, seed: u64) -> impl Iterator<Item = Datum> + use<> {
    samples_up_to(LARGEST_SAMPLE, grammar, seed)
}

/// Members without end, the same for the same seed, with repeats. There are none if the language is
/// empty, or if its smallest member has more atoms and pairs than `largest`.
pub fn samples_up_to(
    largest: u64,
    grammar: &Grammar,
    seed: u64,
) -> impl Iterator<Item = Datum> + use<> {
    // Sizes saturate, and an allowance may be twice a step.
    let largest = largest.min(u64::MAX / 4);
    let grammar = proper(grammar);
    let smallest = Smallest::new(&grammar);
    let size = |rule: usize| smallest.size(&Shape::Rule(rule.into())).unwrap_or(u64::MAX);
    let sizes = (0..grammar.rules.len()).map(size).collect();
    let mut sampler = Sampler { sizes, random: Rng::with_seed(seed) };
    let steps = grammar.rules.iter().zip(&sampler.sizes).flat_map(|(rule, &least)| {
        let sampler = &sampler;
        rule.alternatives.iter().map(move |a| sampler.size(&a.shape).saturating_sub(least))
    });
    let longest_step = steps.filter(|&step| step < largest).max().unwrap_or(0);
    std::iter::from_fn(move || {
        // Now and then there is room for the alternatives that are large at their smallest.
        let extra = if sampler.random.u8(..4) == 0 { 2 * longest_step } else { 0 };
        let mut allowance = sampler.random.u64(ALLOWANCES) + extra;
        let has_members = sampler.sizes[grammar.start.index()] <= largest;
        has_members.then(|| sampler.member(&grammar, grammar.start, &mut allowance, false))
    })
}

struct Sampler {
    /// Of each rule's smallest member.
    sizes: Vec<u64>,
    random: Rng,
}

impl Sampler {
    fn size(&self, shape: &Shape) -> u64 {
        let own = u64::from(!matches!(shape, Shape::Rule(_)));
        shape.rules().fold(own, |sum, rule| sum.saturating_add(self.sizes[rule.index()]))
    }

    /// Takes what it uses out of `allowance`.
    fn member(
        &mut self,
        grammar: &Grammar,
        mut rule: RuleId,
        allowance: &mut u64,
        is_tail: bool,
    ) -> Datum {
        let (mut items, span) = (Vec::new(), Span::NONE);
        let tail = loop {
            rule = match *self.choose(grammar, rule, allowance) {
                Shape::Rule(inner) => inner,
                Shape::Pair(first, rest) => {
                    let is_last = grammar[rest].only_shape() == Some(&Shape::Atom(Atom::Null));
                    let mut share = *allowance;
                    if !is_last {
                        share = self.random.u64(share / 3..=share);
                    }
                    *allowance -= share;
                    items.push(deeper(|| self.member(grammar, first, &mut share, false)));
                    *allowance += share;
                    rest
                }
                Shape::Vector(list) => {
                    let list = deeper(|| self.member(grammar, list, allowance, true));
                    break Datum::vector(list.children().to_vec(), span);
                }
                Shape::Record(list) => {
                    break Datum::record(&deeper(|| self.member(grammar, list, allowance, true)));
                }
                Shape::Bytes(list) => {
                    break Datum::atom(
                        bytes_of(&self.member(grammar, list, allowance, true)),
                        span,
                    );
                }
                Shape::Atom(ref atom) => break Datum::atom(atom.clone(), span),
                Shape::Stem(stem) => {
                    // Mostly 0, so that a use often names the variable that is bound.
                    let name = numbered_name(stem, self.random.u8(..12).saturating_sub(9));
                    break Datum::symbol(name, span);
                }
                Shape::Sort(Sort::Any) if is_tail || !items.is_empty() => break self.list(),
                Shape::Sort(Sort::Any) if self.random.u8(..4) == 0 => break self.list(),
                Shape::Sort(sort) => break Datum::atom(self.atom(sort), span),
            };
        };
        Datum::dotted(items, tail, span)
    }

    /// An alternative that the allowance pays for. While much is left, those that grow are favoured,
    /// or a rule with many leaves would seldom give anything else.
    fn choose<'g>(&mut self, grammar: &'g Grammar, rule: RuleId, allowance: &mut u64) -> &'g Shape {
        let (least, alternatives) = (self.sizes[rule.index()], &grammar[rule].alternatives);
        let costs = alternatives.iter().map(|a| (&a.shape, self.size(&a.shape) - least));
        let mut choices: Vec<_> = costs.filter(|&(_, cost)| cost <= *allowance).collect();
        if choices.iter().any(|&(_, cost)| cost > 0) && self.random.u64(..*allowance + 24) >= 24 {
            choices.retain(|(shape, _)| shape.rules().next().is_some());
        }
        let (shape, cost) = choices[self.random.usize(..choices.len())];
        *allowance -= cost;
        shape
    }

    fn list(&mut self) -> Datum {
        let items = (0..self.random.u8(..3)).map(|_| Datum::atom(self.atom(Sort::Any), Span::NONE));
        Datum::list(items.collect(), Span::NONE)
    }

    fn atom(&mut self, sort: Sort) -> Atom {
        let letter = ['a', 'b', 'c', 'x', 'y', 'z'][self.random.usize(..6)];
        match sort {
            Sort::Any => {
                let sorts =
                    [Sort::Symbol, Sort::Symbol, Sort::Integer, Sort::String, Sort::Boolean];
                let sort = sorts[self.random.usize(..sorts.len())];
                self.atom(sort)
            }
            Sort::Symbol => Atom::Symbol(Symbol::new(&letter.to_string())),
            Sort::Number if self.random.u8(..6) == 0 => {
                Atom::Number(Number::Float(f64::from(self.random.u8(..4)) + 0.5))
            }
            Sort::Number | Sort::Integer => Atom::Number(Number::Small(self.random.i64(-1..10))),
            Sort::String => Atom::String(letter.to_string().into()),
            Sort::Char => Atom::Char(letter),
            Sort::Boolean => Atom::Boolean(self.random.bool()),
            Sort::Procedure | Sort::Opaque => sort.example(),
        }
    }
}
