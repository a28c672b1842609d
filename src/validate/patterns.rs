//! Generalizing two states of the pair of programs to one pattern, and matching a state to it.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{Head, TermId, Terms};
use crate::effort;
use crate::support::deeper;
use crate::syntax::Symbol;

/// Some values of the source, and some of the residual.
pub type State = [Vec<TermId>; 2];

/// It stands for each state that comes of giving values to its variables.
#[derive(Clone)]
pub struct Pattern {
    pub state: State,
    variables: FxHashSet<TermId>,
}

/// How a state fits a pattern.
pub struct Instance {
    /// A source's and a residual's value, with procedures in them, that one variable stands for.
    /// They must be equivalent.
    pub conditions: Vec<[TermId; 2]>,
    /// The values of the variables.
    pub hidden: Vec<TermId>,
    /// Each other part of the pattern, with the value in its place.
    pub parts: FxHashSet<(TermId, TermId)>,
    /// On each side, the value of each part that is not known.
    pub values: [FxHashMap<TermId, TermId>; 2],
}

impl Pattern {
    /// The state itself, but with a variable for each value such as `(cdr (cdr x))`, where nothing
    /// else has `x`. A walk along an unknown list would otherwise be checked again at each depth.
    pub fn first(state: &State, terms: &mut Terms, booleans: &FxHashSet<Head>) -> Self {
        let (mut uses, mut pending) = (BTreeMap::new(), state.concat());
        while let Some(term) = pending.pop() {
            let count = uses.entry(term).or_insert(0);
            *count += 1;
            if *count == 1 && !terms.traits(term).is_data {
                pending.extend(&terms[term].parts);
            }
        }
        // A term is numbered after its parts.
        let mut variables = FxHashSet::default();
        for &term in uses.keys() {
            let is_own = |part: &TermId| {
                (terms.name(*part).is_some() || variables.contains(part)) && uses[part] == 1
            };
            if let (Head::Result(_), [part]) = (&terms[term].head, &terms[term].parts[..])
                && is_own(part)
                && !booleans.contains(&terms[term].head)
            {
                variables.insert(term);
            }
        }
        Self { state: state.clone(), variables }.generalized(state, terms).0
    }

    /// The state with a variable for each value that is not known, other than those that are `kept`.
    pub fn abstracted(state: &State, terms: &mut Terms, kept: &IndexSet<TermId>) -> Self {
        let parts = terms.within(&state.concat(), |part| !terms.is_symbolic(part));
        let unknown =
            parts.into_iter().filter(|&part| terms.is_symbolic(part) && !kept.contains(&part));
        let unknown: Vec<_> = unknown.collect();
        let mut images: FxHashMap<_, _> =
            unknown.into_iter().map(|part| (part, terms.unknown(Symbol::new("result")))).collect();
        let variables = images.values().copied().collect();
        let state = state
            .clone()
            .map(|side| side.iter().map(|&it| terms.substituted(it, &mut images)).collect());
        Self { state, variables }
    }

    pub fn variables(&self) -> impl Iterator<Item = TermId> {
        self.variables.iter().copied()
    }

    /// How many variables are on one side only. The other program knows nothing of those values.
    pub fn lone_variables(&self, terms: &Terms) -> usize {
        let [source, residual] = self.state.each_ref().map(|side| terms.within(side, |_| true));
        self.variables().filter(|it| source.contains(it) != residual.contains(it)).count()
    }

    pub fn instance(&self, state: &State, terms: &Terms) -> Option<Instance> {
        let (mut bound, mut conditions) = (FxHashMap::default(), Vec::new());
        let (mut seen, mut values) = (FxHashSet::default(), [(); 2].map(|()| FxHashMap::default()));
        for side in [0, 1] {
            let mut pending: Vec<_> =
                self.state[side].iter().copied().zip(state[side].iter().copied()).collect();
            while let Some((pattern, value)) = pending.pop() {
                effort::spend(1);
                if terms.is_symbolic(pattern) {
                    values[side].insert(pattern, value);
                }
                if self.variables.contains(&pattern) {
                    let (first_side, first) = *bound.entry(pattern).or_insert((side, value));
                    if first != value {
                        (first_side < side && terms.traits(value).has_closure).then_some(())?;
                        conditions.push([first, value]);
                    }
                } else if terms.traits(pattern).is_data {
                    (pattern == value).then_some(())?;
                } else if seen.insert((pattern, value)) {
                    let (pattern, value) = (&terms[pattern], &terms[value]);
                    (pattern.head == value.head && pattern.parts.len() == value.parts.len())
                        .then_some(())?;
                    pending.extend(pattern.parts.iter().copied().zip(value.parts.iter().copied()));
                }
            }
        }
        let hidden = bound.into_values().map(|(_, value)| value);
        let hidden = hidden.chain(conditions.iter().map(|&[_, value]| value)).collect();
        Some(Instance { conditions, hidden, parts: seen, values })
    }

    /// The most specific pattern for both this one and the state. Places that differ in the same
    /// way get the same variable, which is what ties a residual's parameter to the source's values.
    /// It is *balanced* if each variable for a procedure is on both sides.
    pub fn generalized(&self, state: &State, terms: &mut Terms) -> (Self, bool) {
        let mut general = Generalizer {
            terms,
            known: FxHashMap::default(),
            variables: FxHashSet::default(),
            old: &self.variables,
            procedures: Vec::new(),
            side: 0,
            has_lone_procedure: false,
        };
        let state = [0, 1].map(|side| {
            general.side = side;
            self.state[side]
                .iter()
                .zip(&state[side])
                .map(|(&old, &new)| general.term(old, new))
                .collect()
        });
        let is_balanced = general.procedures.is_empty() && !general.has_lone_procedure;
        (Self { state, variables: general.variables }, is_balanced)
    }
}

struct Generalizer<'a> {
    terms: &'a mut Terms,
    known: FxHashMap<(TermId, TermId), TermId>,
    variables: FxHashSet<TermId>,
    old: &'a FxHashSet<TermId>,
    /// The source's variables for procedures that have no partner in the residual yet, each after
    /// the two values that it stands for.
    procedures: Vec<[TermId; 3]>,
    side: usize,
    /// Whether one of the residual's has no partner.
    has_lone_procedure: bool,
}

impl Generalizer<'_> {
    fn term(&mut self, old: TermId, new: TermId) -> TermId {
        if old == new && self.terms.traits(old).is_data {
            return old;
        }
        if let Some(&known) = self.known.get(&(old, new)) {
            return known;
        }
        let (a, b) = (self.terms[old].clone(), self.terms[new].clone());
        let general = if a.head == b.head
            && a.parts.len() == b.parts.len()
            && !self.old.contains(&old)
        {
            let parts =
                a.parts.iter().zip(&b.parts).map(|(&a, &b)| deeper(|| self.term(a, b))).collect();
            self.terms.make(a.head, parts)
        } else {
            self.variable(
                old,
                new,
                [a.head, b.head].iter().any(|head| matches!(head, Head::Closure(..))),
            )
        };
        self.known.insert((old, new), general);
        general
    }

    /// The two programs' closures are never the same term, so they are paired by an unknown that
    /// stood in the place of both, or else in order.
    fn variable(&mut self, old: TermId, new: TermId, is_procedure: bool) -> TermId {
        if is_procedure && self.side == 1 && !self.procedures.is_empty() {
            let partner = self.procedures.iter().position(|&[a, b, _]| a == old || b == new);
            return self.procedures.remove(partner.unwrap_or(0))[2];
        }
        let name = self.terms.name(old).or(self.terms.name(new)).unwrap_or(Symbol::new("value"));
        let variable = self.terms.unknown(name);
        self.variables.insert(variable);
        self.has_lone_procedure |= is_procedure && self.side == 1;
        self.procedures.extend((is_procedure && self.side == 0).then_some([old, new, variable]));
        variable
    }
}
