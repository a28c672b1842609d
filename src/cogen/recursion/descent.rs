//! Which static arguments a path of calls takes apart.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Call, Change, Parameter};
use crate::cogen::binding_times::VariantId;
use crate::effort;

/// For a parameter at the start of a path of calls and one at its end: whether the second is a
/// proper part of the first. If it may be neither that nor the same, there is no entry.
pub type Descent = BTreeMap<(usize, usize), bool>;

/// Whether a parameter is a counter with a static bound, so that a step uses it up.
pub type IsBounded<'a> = &'a dyn Fn(Parameter) -> bool;

/// More ways than this for arguments to descend are left unexamined.
pub const MOST_DESCENTS: usize = 5_000;

/// Whether every way back to the caller of these calls, repeated, takes a static argument apart.
pub fn descends<'a>(
    starts: impl Iterator<Item = &'a Call>,
    calls: &[&Call],
    is_bounded: IsBounded,
) -> bool {
    let mut outgoing = FxHashMap::<VariantId, Vec<_>>::default();
    for call in calls {
        outgoing.entry(call.caller).or_default().push((call.callee, descent(call, is_bounded)));
    }
    let mut paths: IndexSet<_> =
        starts.map(|call| (call.caller, call.callee, descent(call, is_bounded))).collect();
    let mut next = 0;
    while let Some((start, end, path)) = paths.get_index(next).cloned() {
        if start == end && is_endless(&path) || next > MOST_DESCENTS {
            return false;
        }
        for (callee, step) in outgoing.get(&end).into_iter().flatten() {
            effort::spend(20);
            paths.insert((start, *callee, then(&path, step)));
        }
        next += 1;
    }
    true
}

/// Whether a path back to where it started can be repeated for ever.
pub fn is_endless(path: &Descent) -> bool {
    let shrinks = path.iter().any(|(&(from, to), &is_proper)| from == to && is_proper);
    !shrinks && then(path, path) == *path
}

pub fn descent(call: &Call, is_bounded: IsBounded) -> Descent {
    let origins =
        call.arguments.iter().enumerate().flat_map(|(to, all)| all.iter().map(move |o| (o, to)));
    (origins.filter_map(|(origin, to)| match origin.change {
        Change::Part { is_proper, .. } => Some(((origin.parameter, to), is_proper)),
        Change::Step if is_bounded((call.caller, origin.parameter)) => {
            Some(((origin.parameter, to), true))
        }
        _ => None,
    }))
    .collect()
}

pub fn then(first: &Descent, second: &Descent) -> Descent {
    let mut both = Descent::new();
    for (&(from, middle), &a) in first {
        for (&(_, to), &b) in second.range((middle, 0)..(middle + 1, 0)) {
            *both.entry((from, to)).or_default() |= a || b;
        }
    }
    both
}
