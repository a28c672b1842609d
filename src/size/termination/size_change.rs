//! The size-change principle of Lee, Jones and Ben-Amram, for what has no linear rank.
//!
//! It needs no sum to fall, so it allows a call that hands one operand on twice. Its closure can
//! be exponential in the number of inputs, so it is given up past a number of graphs.

use std::collections::BTreeMap;

use indexmap::IndexSet;

use super::Edge;
use crate::effort;
use crate::size::paths::{Form, FunctionId, Functions, Quantity, TermId, Terms};

const MOST_GRAPHS: usize = 2_000;

/// Which inputs of the callee are no larger than which of the caller, and whether smaller.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Graph {
    from: FunctionId,
    to: FunctionId,
    arcs: BTreeMap<(usize, usize), bool>,
}

/// Whether every endless chain of these edges would make some value smaller for ever.
pub fn terminates(functions: &Functions, edges: &[Edge]) -> bool {
    let steps: IndexSet<_> = edges.iter().map(|&edge| graph(functions, edge)).collect();
    let (mut graphs, mut next) = (steps.clone(), 0);
    while let Some(graph) = graphs.get_index(next).cloned() {
        let descends = graph.arcs.iter().any(|(&(from, to), &is_smaller)| from == to && is_smaller);
        if next == MOST_GRAPHS || graph.from == graph.to && !descends && graph.then(&graph) == graph
        {
            return false;
        }
        graphs
            .extend(steps.iter().filter(|step| step.from == graph.to).map(|step| graph.then(step)));
        next += 1;
    }
    true
}

fn graph(functions: &Functions, (from, path): Edge) -> Graph {
    let call = path.last_call();
    let inputs = |id: FunctionId, slots: &[Option<TermId>]| {
        let slots = slots[..functions[id].inputs].iter().enumerate();
        slots.filter_map(|(index, term)| Some((index, (*term)?))).collect::<Vec<_>>()
    };
    let mut arcs = BTreeMap::new();
    for (target, operand) in inputs(call.function, &call.slots) {
        for (source, input) in inputs(from, &path.slots) {
            arcs.extend(descent(&path.terms, input, operand).map(|own| ((source, target), own)));
        }
    }
    Graph { from, to: call.function, arcs }
}

/// Whether `to` is smaller than `from`, if it is known to be no larger. All measures count.
fn descent(terms: &Terms, from: TermId, mut to: TermId) -> Option<bool> {
    let mut is_smaller = false;
    while to != from {
        to = match terms[to].form {
            Form::Part(whole, _) => {
                is_smaller = true;
                whole
            }
            Form::Integer(base @ Quantity::Value(term), offset @ ..=0)
                if terms.least(base, Quantity::Zero) >= Some(-offset) =>
            {
                is_smaller |= offset < 0;
                term
            }
            _ => return None,
        };
    }
    Some(is_smaller)
}

impl Graph {
    fn then(&self, next: &Self) -> Self {
        let mut arcs = BTreeMap::new();
        for (&(from, middle), &first) in &self.arcs {
            for (&(_, to), &second) in next.arcs.range((middle, 0)..(middle + 1, 0)) {
                effort::spend(1);
                *arcs.entry((from, to)).or_default() |= first || second;
            }
        }
        Self { from: self.from, to: next.to, arcs }
    }
}
