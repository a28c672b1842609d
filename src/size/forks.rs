//! The suspects when output grows fast: two uses, on one path, of a value that may be large.

use indexmap::IndexSet;

use super::paths::{Form, Function, Functions, Measure, Path, TermId};
use crate::analysis::domain::kinds::PROCEDURE;
use crate::semantics::Label;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fork {
    pub copied: Copied,
    pub uses: [Label; 2],
}

/// In the order of how likely each is to multiply the output.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Copied {
    Continuation,
    Result,
    Input,
}

impl Copied {
    pub fn description(self) -> &'static str {
        match self {
            Self::Continuation => "a procedure that builds output is used twice",
            Self::Result => "what a recursive call has built is used twice",
            Self::Input => "one part of the input is used twice",
        }
    }
}

/// The forks in recursive functions, likeliest first.
pub fn forks(functions: &Functions) -> Vec<Fork> {
    let (recursive, mut found) = (functions.recursive(), IndexSet::new());
    for function in functions.ids().filter(|id| recursive.contains(id)).map(|id| &functions[id]) {
        found.extend(function.returns.iter().flat_map(|path| on(functions, function, path)));
    }
    let is_users = |at: &Label| functions.code.spans[at.index()].is_known();
    found.retain(|fork| fork.uses.iter().all(is_users));
    found.sort_by_key(|fork| fork.copied);
    found.into_iter().collect()
}

fn on(functions: &Functions, function: &Function, path: &Path) -> Vec<Fork> {
    let (terms, mut pending) = (&path.terms, Vec::new());
    for (call, at) in path.calls().filter_map(|call| Some((call, call.at?))) {
        let inputs = call.slots[..functions[call.function].inputs].iter();
        pending.extend(inputs.chain([&call.closure]).flatten().map(|&term| (term, at, true)));
    }
    pending.extend(path.result.map(|term| (term, terms[term].at, false)));
    pending.reverse();

    // Each use of a term that is not built: where, and whether it is only handed to a call.
    let (mut uses, mut visits) = (Vec::<(TermId, Label, bool)>::new(), vec![0u8; terms.count()]);
    while let Some((id, at, is_handed)) = pending.pop() {
        let term = &terms[id];
        visits[id.index()] = visits[id.index()].saturating_add(1);
        match &term.form {
            _ if visits[id.index()] > 2 => {}
            Form::Leaf | Form::Part(..) => uses.push((id, at, is_handed)),
            Form::Pair(..) | Form::Record(..) | Form::Joined(_) => {
                pending.extend(term.sources().into_iter().map(|own| (own, term.at, false)));
            }
            // A closure uses only some parts of the data that it holds.
            Form::Closure(_, held) => {
                let whole = held.iter().filter(|&&own| terms[own].parts.is_empty());
                pending.extend(whole.map(|&own| (own, at, true)));
            }
            _ => {}
        }
    }
    let is_input = |term| path.slots[..function.inputs].contains(&Some(term));
    let mut forks = Vec::new();
    for (index, &(a, first, a_is_handed)) in uses.iter().enumerate() {
        for &(b, second, b_is_handed) in &uses[index + 1..] {
            let ((root, x), (other, y)) = (terms.root(a), terms.root(b));
            let smaller = &terms[if x.len() > y.len() { a } else { b }];
            let copied = match () {
                _ if root != other || !x.starts_with(&y) && !y.starts_with(&x) => continue,
                _ if smaller.kinds == PROCEDURE => Copied::Continuation,
                _ if smaller.limit(Measure::Inside).is_some() => continue,
                _ if path.calls().any(|call| call.result == root) => Copied::Result,
                // An environment goes to every call, and is seldom output.
                _ if is_input(a) && is_input(b) && (a_is_handed || b_is_handed) => continue,
                _ => Copied::Input,
            };
            forks.push(Fork { copied, uses: [first, second] });
        }
    }
    forks
}
