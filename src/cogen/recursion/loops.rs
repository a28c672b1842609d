//! Finds what grows while an interpreter goes round a loop of the program that it interprets.
//!
//! Each step of such a loop uses up some of that program, and a jump gives it back. So growth is
//! sought along whole paths of calls. This can be wrong, and is asked only of arguments that lose
//! little by being dynamic: lists that hold code, closures, and counters that steer nothing static.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::descent::{IsBounded, MOST_DESCENTS, descends, descent, is_endless, then};
use super::{Call, Change, Components, Parameter, nested_calls, shares_component};
use crate::cogen::binding_times::VariantId;
use crate::cogen::staged::{Kind, Size, Staged};
use crate::effort;
use crate::syntax::Span;

/// A path's gain in depth is capped at this, and a path that has lost more is not followed.
const MOST_GAIN: i32 = 6;

pub struct Loops<'a> {
    pub staged: &'a Staged,
    /// Those within a recursion.
    pub calls: &'a [Call],
    /// The parameters that flow into each other.
    pub cycles: &'a Components<Parameter>,
    pub is_bounded: IsBounded<'a>,
}

impl Loops<'_> {
    /// Each with the call that makes it grow.
    pub fn growing(&self, is_list: &dyn Fn(Parameter) -> bool) -> Vec<(Parameter, Span)> {
        let [is_compared, is_consulted] = self.uses().map(|all| shares_component(self.cycles, all));
        self.search(true, &|from, to, change| {
            let is_counter = *change == Change::Step
                && !(self.is_bounded)(from)
                && (is_compared(from) || !is_consulted(from));
            is_counter || is_list(to)
        })
    }

    /// Likewise, for continuations that are wrapped in a loop that applies none.
    pub fn growing_closures(
        &self,
        is_closure: &dyn Fn(Parameter) -> bool,
    ) -> Vec<(Parameter, Span)> {
        self.search(false, &|_, to, _| is_closure(to))
    }

    fn search(
        &self,
        may_apply: bool,
        is_candidate: &dyn Fn(Parameter, Parameter, &Change) -> bool,
    ) -> Vec<(Parameter, Span)> {
        let mut outgoing = FxHashMap::<_, Vec<_>>::default();
        for call in self.calls {
            if may_apply || !self.staged.applications.contains(&call.node) {
                outgoing.entry(call.caller).or_default().push(call);
            }
        }
        let mut growing = IndexMap::new();
        for call in self.calls {
            for (from, to, change) in call.flows() {
                if change.gain().is_some_and(|gain| gain > 0)
                    && is_candidate(from, to, change)
                    && !growing.contains_key(&to)
                    && self.comes_back_larger(call, (from, to, change), &outgoing)
                {
                    growing.insert(to, self.staged[call.node].span);
                }
            }
        }
        growing.into_iter().collect()
    }

    /// Whether a path that starts with this flow can repeat for ever under dynamic control.
    fn comes_back_larger(
        &self,
        first: &Call,
        flow: (Parameter, Parameter, &Change),
        outgoing: &FxHashMap<VariantId, Vec<&Call>>,
    ) -> bool {
        let (start, to, change) = flow;
        let marks = |call: &Call| {
            [call.is_under_dynamic_control(), self.staged.applications.contains(&call.node)]
        };
        let gain = change.gain().unwrap_or(0);
        let mut paths = IndexSet::from([(to, gain, marks(first), descent(first, self.is_bounded))]);
        let (mut next, mut has_nested_loop) = (0, None);
        while let Some((end, gain, marked, path)) = paths.get_index(next).cloned() {
            let [is_dynamic, has_closure] = marked;
            if end == start && gain > 0 && is_dynamic && is_endless(&path) {
                // What a closure holds is lost to the path, so the loop may only seem to be one.
                if !has_closure || *has_nested_loop.get_or_insert_with(|| self.has_loop(first)) {
                    return true;
                }
            }
            for call in outgoing.get(&end.0).into_iter().flatten() {
                effort::spend(crate::cogen::STEP);
                for (_, to, change) in call.flows().filter(|flow| flow.0 == end) {
                    let Some(gain) = change.gain().map(|more| (gain + more).min(MOST_GAIN)) else {
                        continue;
                    };
                    if gain >= -MOST_GAIN && paths.len() < MOST_DESCENTS {
                        let marked = [0, 1].map(|index| marked[index] || marks(call)[index]);
                        paths.insert((
                            to,
                            gain,
                            marked,
                            then(&path, &descent(call, self.is_bounded)),
                        ));
                    }
                }
            }
            next += 1;
        }
        false
    }

    /// Whether the recursion of this call can go on for ever without applying a closure to itself.
    fn has_loop(&self, call: &Call) -> bool {
        let recursions = Components::of(self.calls.iter().map(|call| (call.caller, call.callee)));
        let nested = nested_calls(self.staged);
        let is_inside = |other: &&Call| {
            [other.caller, other.callee].iter().all(|&end| recursions.together(call.caller, end))
        };
        let nested: Vec<_> = nested.iter().filter(is_inside).collect();
        !descends(nested.iter().copied(), &nested, self.is_bounded)
    }

    /// The parameters that the residual compares, and those that static work does more with than
    /// to count and hand on.
    fn uses(&self) -> [Vec<Parameter>; 2] {
        #[derive(Clone, Copy)]
        enum Use {
            Compared,
            Consulted,
            Passed,
        }
        let (staged, mut uses) = (self.staged, [Vec::new(), Vec::new(), Vec::new()]);
        let recursive: FxHashSet<_> = self.calls.iter().map(|call| call.node).collect();
        for (&variant, definition) in &staged.definitions {
            let mut pending = vec![(definition.body, Use::Consulted)];
            while let Some((node, outer)) = pending.pop() {
                let inner = match staged[node].kind {
                    Kind::Local(variable, _) => {
                        let index = definition.parameters.iter().position(|p| p.0 == variable);
                        uses[outer as usize].extend(index.map(|index| (variant, index)));
                        continue;
                    }
                    Kind::Residual(Some(name), _)
                        if matches!(name.as_str(), "=" | "<" | ">" | "<=" | ">=") =>
                    {
                        Use::Compared
                    }
                    Kind::Run(run) if run.size == Size::Step => outer,
                    Kind::Lift(_) if matches!(outer, Use::Compared) => outer,
                    Kind::Lift(_) => Use::Passed,
                    _ if recursive.contains(&node) || staged.closures.contains_key(&node) => {
                        Use::Passed
                    }
                    _ => Use::Consulted,
                };
                pending.extend(staged[node].children.iter().map(|&child| (child, inner)));
            }
        }
        let [compared, consulted, _] = uses;
        [compared, consulted]
    }
}
