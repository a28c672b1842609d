//! Places memo points only where unfolding might not end, or would copy code.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Call, Change, Components, calls};
use crate::cogen::staged::{Kind, NodeId, Staged};
use crate::cogen::times::VariantId;

/// For a parameter at the start of a path of calls and one at its end: whether the second is a
/// proper part of the first. If it may be neither that nor the same, there is no entry.
type Descent = BTreeMap<(usize, usize), bool>;

/// With more ways than this for arguments to descend, a point is memoized unexamined.
const MOST_DESCENTS: usize = 5_000;

pub fn place_memo_points(staged: &mut Staged) {
    let mut calls = calls(staged);
    let components = Components::of(calls.iter().map(|call| (call.caller, call.callee)));
    calls.retain(|call| components.together(call.caller, call.callee));
    let candidates: IndexSet<_> =
        calls.iter().flat_map(|call| &call.controls).map(|c| c.0).collect();
    let is_explicit = |node: &NodeId| staged[*node].kind == Kind::Memo;
    let mut points: FxHashSet<_> = candidates.iter().copied().filter(is_explicit).collect();
    let mut chosen = Vec::new();
    for &candidate in candidates.iter().filter(|node| !is_explicit(node)) {
        // A path through a memo point ends there.
        let open =
            calls.iter().filter(|call| !call.around.iter().any(|node| points.contains(node)));
        let open: Vec<_> = open.collect();
        let components = Components::of(open.iter().map(|call| (call.caller, call.callee)));
        let recurs = |call: &&Call| components.together(call.caller, call.callee);
        let open: Vec<_> = open.into_iter().filter(recurs).collect();
        let side = |call: &Call| call.controls.iter().find(|c| c.0 == candidate).map(|c| c.1);
        let starts: Vec<_> = open.iter().filter_map(|&call| Some((call, side(call)?))).collect();
        let is_copied = |&(a, side): &(&Call, usize)| {
            starts.iter().any(|&(b, other)| side != other && overlap(a, b) && overlap(b, a))
        };
        if starts.iter().any(is_copied) || !descends(starts.iter().map(|start| start.0), &open) {
            points.insert(candidate);
            chosen.push(candidate);
        }
    }
    chosen.into_iter().for_each(|node| staged.memoize(node));
}

/// Whether each static part that one call is given may also be within reach of the other.
fn overlap(a: &Call, b: &Call) -> bool {
    let parts = |call: &Call| -> Vec<(usize, String)> {
        let origins = call.arguments.iter().flatten();
        (origins.map(|origin| match &origin.change {
            Change::Part { path, .. } => (origin.parameter, path.split('?').take(1).collect()),
            Change::Whole | Change::Step => (origin.parameter, String::new()),
        }))
        .collect()
    };
    let others = parts(b);
    parts(a).iter().all(|(parameter, path)| {
        let is_near = |other: &String| other.starts_with(path) || path.starts_with(other);
        others.iter().any(|(other, way)| other == parameter && is_near(way))
    })
}

/// Whether every way back to the caller of these calls, repeated, takes a static argument apart.
fn descends<'a>(starts: impl Iterator<Item = &'a Call>, calls: &[&Call]) -> bool {
    let mut outgoing = FxHashMap::<VariantId, Vec<_>>::default();
    for call in calls {
        outgoing.entry(call.caller).or_default().push((call.callee, descent(call)));
    }
    let mut paths: IndexSet<_> =
        starts.map(|call| (call.caller, call.callee, descent(call))).collect();
    let mut next = 0;
    while let Some((start, end, path)) = paths.get_index(next).cloned() {
        let shrinks = path.iter().any(|(&(from, to), &is_proper)| from == to && is_proper);
        if start == end && !shrinks && then(&path, &path) == path || next > MOST_DESCENTS {
            return false;
        }
        for (callee, step) in outgoing.get(&end).into_iter().flatten() {
            paths.insert((start, *callee, then(&path, step)));
        }
        next += 1;
    }
    true
}

fn descent(call: &Call) -> Descent {
    let origins =
        call.arguments.iter().enumerate().flat_map(|(to, all)| all.iter().map(move |o| (o, to)));
    (origins.filter_map(|(origin, to)| match origin.change {
        Change::Part { is_proper, .. } => Some(((origin.parameter, to), is_proper)),
        Change::Whole | Change::Step => None,
    }))
    .collect()
}

fn then(first: &Descent, second: &Descent) -> Descent {
    let mut both = Descent::new();
    for (&(from, middle), &a) in first {
        for (&(_, to), &b) in second.range((middle, 0)..(middle + 1, 0)) {
            *both.entry((from, to)).or_default() |= a || b;
        }
    }
    both
}
