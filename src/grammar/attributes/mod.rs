//! Bounds on the members of a language, read as code: size, depth, and uses of each operator.
//!
//! A constant (a list headed by `quote`, a vector or a bytevector) counts as one atom. The `()`
//! that ends a list counts as none.

mod forms;
mod occurrences;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use super::{Grammar, Shape, stem_text};
use crate::syntax::{Atom, Span, Symbol};
use forms::{Form, Forms};
use occurrences::Occurrences;

/// The bounds are reached by some member, unless they overflow. All are 0 if there is no member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attributes {
    /// In atoms.
    pub size: Extent,
    /// In lists inside one another.
    pub depth: Extent,
    /// Each with its most occurrences in one member, in order of name. A head that is not known
    /// counts for every operator that it may be.
    pub operators: Vec<(Operator, Bound)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub smallest: u64,
    pub largest: Bound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bound {
    Finite(u64),
    Unbounded,
}

/// What is known to head a list, outside constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Symbol(Symbol),
    Stem(Symbol),
}

pub fn attributes(grammar: &Grammar) -> Attributes {
    let forms = Forms::new(grammar);
    let mut occurrences = Occurrences::new(&forms);
    let counted = |(operator, _)| (operator, occurrences.most(operator));
    let size = |form: &Form, a: u64, b: u64| a.saturating_add(b).saturating_add(form.atoms);
    let depth = |form: &Form, a: u64, b: u64| a.max(b) + u64::from(form.opens_list);
    let least = |measure| smallest(&forms.nodes, measure)[0].unwrap_or(0);
    Attributes {
        size: Extent { smallest: least(size), largest: largest_size(&forms) },
        depth: Extent { smallest: least(depth), largest: largest_depth(&forms) },
        operators: forms.operators().into_iter().map(counted).collect(),
    }
}

/// The operators that some member has, in order of name, with the places that build their lists.
pub fn operators(grammar: &Grammar) -> Vec<(Operator, Vec<Span>)> {
    Forms::new(grammar).operators()
}

/// Each node's least measure, if it has a member. A form measures no less than its parts.
fn smallest(nodes: &[Vec<Form>], measure: fn(&Form, u64, u64) -> u64) -> Vec<Option<u64>> {
    let (mut least, mut users) = (vec![None; nodes.len()], vec![Vec::new(); nodes.len()]);
    let mut ready = BinaryHeap::new();
    let value = |form: &Form, least: &[Option<u64>]| {
        let part = |index| form.parts.get(index).map_or(Some(0), |&part: &usize| least[part]);
        Some(measure(form, part(0)?, part(1)?))
    };
    for (node, forms) in nodes.iter().enumerate() {
        for form in forms {
            form.parts.iter().for_each(|&part| users[part].push((node, form)));
            ready.extend(value(form, &least).map(|value| Reverse((value, node))));
        }
    }
    while let Some(Reverse((found, node))) = ready.pop() {
        if least[node].is_none() {
            least[node] = Some(found);
            for &(user, form) in &users[node] {
                ready.extend(value(form, &least).map(|value| Reverse((value, user))));
            }
        }
    }
    least
}

/// A cycle makes the size unbounded if going round it adds something, or doubles something.
fn largest_size(forms: &Forms) -> Bound {
    forms.largest(|form, inside, outside, so_far| {
        let sum = outside.iter().fold(Bound::Finite(form.atoms), |sum, &part| sum.plus(part));
        let grows = inside > 0 && sum > Bound::ZERO || inside > 1 && so_far > Bound::ZERO;
        if grows { Bound::Unbounded } else { sum }
    })
}

fn largest_depth(forms: &Forms) -> Bound {
    forms.largest(|form, inside, outside, _| {
        let deepest = outside.iter().copied().max().unwrap_or(Bound::ZERO);
        let grows = inside > 0 && form.opens_list;
        if grows { Bound::Unbounded } else { deepest.plus(Bound::Finite(form.opens_list.into())) }
    })
}

impl Bound {
    const ZERO: Self = Self::Finite(0);

    fn plus(self, other: Self) -> Self {
        self.combine(other, u64::checked_add)
    }

    fn times(self, other: Self) -> Self {
        self.combine(other, u64::checked_mul)
    }

    fn combine(self, other: Self, operation: fn(u64, u64) -> Option<u64>) -> Self {
        match (self, other) {
            (Self::Finite(a), Self::Finite(b)) => {
                operation(a, b).map_or(Self::Unbounded, Self::Finite)
            }
            _ => Self::Unbounded,
        }
    }
}

impl Operator {
    fn of(shape: &Shape) -> Option<Self> {
        match *shape {
            Shape::Atom(Atom::Symbol(name)) => Some(Self::Symbol(name)),
            Shape::Stem(stem) => Some(Self::Stem(stem)),
            _ => None,
        }
    }

    pub fn shape(self) -> Shape {
        match self {
            Self::Symbol(name) => Shape::Atom(Atom::Symbol(name)),
            Self::Stem(stem) => Shape::Stem(stem),
        }
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Symbol(name) => write!(out, "{name}"),
            Self::Stem(stem) => out.write_str(&stem_text(*stem)),
        }
    }
}

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Finite(count) => count.fmt(out),
            Self::Unbounded => out.pad("unbounded"),
        }
    }
}
