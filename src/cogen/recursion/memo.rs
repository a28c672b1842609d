//! Places memo points only where unfolding might not end, or would copy code.

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::descent::descends;
use super::{Call, Change, Components, calls};
use crate::cogen::staged::{Kind, NodeId, Staged};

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
        if starts.iter().any(is_copied)
            || !descends(starts.iter().map(|start| start.0), &open, &|_| false)
        {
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
        (origins.filter_map(|origin| match &origin.change {
            Change::Part { path, .. } => {
                Some((origin.parameter, path.split('?').take(1).collect()))
            }
            Change::Whole(_) | Change::Step => Some((origin.parameter, String::new())),
            Change::Deeper(_) => None,
        }))
        .collect()
    };
    let others = parts(b);
    parts(a).iter().all(|(parameter, path)| {
        let is_near = |other: &String| other.starts_with(path) || path.starts_with(other);
        others.iter().any(|(other, way)| other == parameter && is_near(way))
    })
}
