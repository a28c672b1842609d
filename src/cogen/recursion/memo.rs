//! Places memo points only where unfolding might not end, or would copy code.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use super::descent::descends;
use super::{Call, Change, Components, recursive_calls};
use crate::cogen::staged::{Kind, NodeId, Staged};
use crate::effort;

/// Each candidate is judged against all the calls of its recursion, which is quadratic. After this
/// many calls in one recursion, every candidate that is left becomes a memo point, which is safe.
const MOST_CALLS_EXAMINED: usize = 200_000;

pub fn place_memo_points(staged: &mut Staged) {
    let (calls, components) = recursive_calls(staged);
    let mut recursions = BTreeMap::<_, Vec<_>>::new();
    for call in &calls {
        recursions.entry(components.number(call.caller)).or_default().push(call);
    }
    let (mut chosen, mut shared) = (Vec::new(), Vec::new());
    for calls in recursions.into_values() {
        let points = memo_points(staged, calls.clone());
        let (at_calls, at_need) = call_points(staged, &calls, &points);
        chosen.extend(points.into_iter().chain(at_calls));
        shared.extend(at_need);
    }
    chosen.into_iter().for_each(|node| staged.memoize(node));
    shared.into_iter().for_each(|node| staged.share(node));
    if staged.keeps_shapes {
        place_after_forks(staged);
        staged.drop_idle_joins();
    }
}

/// A recursive call that follows a dispatch may be met in each of its cases, and may go round for
/// ever on what was cut off. Only the extension knows whether there has been a dispatch.
fn place_after_forks(staged: &mut Staged) {
    let (mut calls, _) = recursive_calls(staged);
    calls.retain(|call| {
        (call.follows.by_shape || call.follows.by_cut)
            && call.around.iter().all(|&node| staged[node].kind != Kind::Memo)
    });
    let mut marks = BTreeMap::new();
    for call in &calls {
        marks.entry(call.caller).or_insert_with(|| staged.mark_forks(call.caller));
    }
    calls.iter().for_each(|call| staged.memoize_after_forks(call.node, marks[&call.caller]));
}

/// The calls that can go round for ever without meeting a memo point, as an interpreter's call of a
/// function's body does. The first list follows a split, and so needs memo points. The second
/// needs them only where the same code would be unfolded again and again.
fn call_points(
    staged: &Staged,
    calls: &[&Call],
    points: &IndexSet<NodeId>,
) -> (Vec<NodeId>, Vec<NodeId>) {
    let is_point = |node: &NodeId| points.contains(node) || staged[*node].kind == Kind::Memo;
    let mut open: Vec<_> =
        calls.iter().copied().filter(|call| !call.around.iter().any(is_point)).collect();
    let cycles =
        Components::of(calls.iter().flat_map(|call| call.flows()).map(|flow| (flow.0, flow.1)));
    let uses_up = |call: &Call| {
        call.flows().any(|(from, to, change)| {
            matches!(change, Change::Part { is_proper: true, .. }) && cycles.together(from, to)
        })
    };
    let nodes: FxHashSet<_> = calls.iter().map(|call| call.node).collect();
    let nests = |call: &Call| staged.within(call.node).skip(1).any(|node| nodes.contains(&node));
    // Code can only double where one call's result is an operand of something else.
    let may_double = !points.is_empty() && calls.iter().any(|call| nests(call));
    let mut candidates: Vec<_> = (open.iter().copied())
        .filter(|call| {
            call.follows.is_dynamic_choice()
                || may_double && staged[call.node].is_code && !uses_up(call)
        })
        .collect();
    candidates
        .sort_by_cached_key(|call| (!call.follows.is_dynamic_choice(), uses_up(call), nests(call)));
    let (mut needed, mut shared) = (Vec::new(), Vec::new());
    for call in candidates {
        effort::spend(open.len());
        if !descends([call].into_iter(), &open, &|_| false) {
            if call.follows.by_outcome {
                needed.push(call.node)
            } else {
                shared.push(call.node)
            }
            open.retain(|other| other.node != call.node);
        }
    }
    (needed, shared)
}

/// The new memo points that one recursion needs.
fn memo_points(staged: &Staged, mut open: Vec<&Call>) -> IndexSet<NodeId> {
    let candidates: IndexSet<_> =
        open.iter().flat_map(|call| &call.controls).map(|c| c.0).collect();
    let is_explicit = |node: &NodeId| staged[*node].kind == Kind::Memo;
    // A path through a memo point ends there, so the calls inside one are no longer open.
    let close = |open: &mut Vec<&Call>, is_point: &dyn Fn(&NodeId) -> bool| {
        open.retain(|call| !call.around.iter().any(is_point));
        let components = Components::of(open.iter().map(|call| (call.caller, call.callee)));
        open.retain(|call| components.together(call.caller, call.callee));
    };
    let explicit: FxHashSet<_> = candidates.iter().copied().filter(is_explicit).collect();
    close(&mut open, &|node| explicit.contains(node));
    let (mut chosen, mut examined) = (IndexSet::new(), 0);
    for &candidate in candidates.iter().filter(|node| !is_explicit(node)) {
        examined += open.len();
        effort::spend(open.len());
        if examined > MOST_CALLS_EXAMINED {
            let outermost = open.iter().filter_map(|call| call.controls.first());
            chosen.extend(outermost.map(|control| control.0));
            break;
        }
        let side = |call: &Call| call.controls.iter().find(|c| c.0 == candidate).map(|c| c.1);
        let starts: Vec<_> = open.iter().filter_map(|&call| Some((call, side(call)?))).collect();
        let is_copied = |&(a, side): &(&Call, usize)| {
            effort::spend(starts.len());
            starts.iter().any(|&(b, other)| side != other && overlap(a, b) && overlap(b, a))
        };
        if !starts.is_empty()
            && (starts.iter().any(is_copied)
                || !descends(starts.iter().map(|start| start.0), &open, &|_| false))
        {
            chosen.insert(candidate);
            close(&mut open, &|&node| node == candidate);
        }
    }
    chosen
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
