//! Finds counters and accumulators that grow in a loop under dynamic control.
//!
//! Generalizing too much loses the point of specializing, so this only takes the plain cases: the
//! argument is built directly from itself, no static test of it can end the loop, and no other
//! static argument is used up on the way round. [`Loops`] finds some more. What both miss, the
//! limit on procedures stops.

use rustc_hash::FxHashSet;

use super::loops::Loops;
use super::{Call, Change, Components, Parameter, recursive_calls, shares_component};
use crate::cogen::staged::{Kind, NodeId, Staged};
use crate::ir::VariableId;
use crate::syntax::Span;

/// Each with the place of the call that makes it grow. `is_list` says whether a parameter may be a
/// list that holds code, and `is_closure` whether it may be a closure that captures something.
pub fn growing_parameters(
    staged: &Staged,
    is_list: &dyn Fn(Parameter) -> bool,
    is_closure: &dyn Fn(Parameter) -> bool,
) -> Vec<(Parameter, Span)> {
    let (calls, _) = recursive_calls(staged);
    let cycles = certain_cycles(calls.iter());
    let tests = tested_parameters(staged, &calls);
    let is_bounded = shares_component(&cycles, tests.iter().copied());
    let shrinks = shares_component(&cycles, shrinking(&calls, &cycles));

    let uses_up = |call: &Call| {
        call.flows().any(|(from, to, change)| {
            cycles.together(from, to)
                && match change {
                    Change::Part { is_proper, .. } => *is_proper,
                    Change::Step => is_bounded(from),
                    Change::Whole(_) | Change::Deeper(_) => false,
                }
        })
    };
    let idle: Vec<_> = calls.iter().filter(|call| !uses_up(call)).collect();
    let loops = Components::of(idle.iter().map(|call| (call.caller, call.callee)));
    let idle_cycles = certain_cycles(idle.iter().copied());
    let dynamic_loops: FxHashSet<_> = (idle.iter())
        .filter(|call| call.is_under_dynamic_control() && loops.together(call.caller, call.callee))
        .map(|call| loops.number(call.caller))
        .collect();
    let is_dynamic_loop = |variant| dynamic_loops.contains(&loops.number(variant));
    let mut growing = Vec::new();
    for call in idle.iter().filter(|call| is_dynamic_loop(call.caller)) {
        for (from, to, change) in call.flows() {
            if change.grows()
                && idle_cycles.together(from, to)
                && !(is_bounded(from) && shrinks(from))
            {
                growing.push((to, staged[call.node].span));
            }
        }
    }
    // What is generalized already may leave nothing more to find.
    if growing.is_empty() {
        let loops = Loops { staged, calls: &calls, cycles: &cycles, is_bounded: &is_bounded };
        growing = loops.growing(is_list);
    }
    if growing.is_empty() {
        // Closures join all that they capture into one cycle, in which any counter would seem tested.
        let flows = calls.iter().flat_map(Call::flows).filter(|flow| flow.2.is_direct());
        let cycles = Components::of(flows.map(|(from, to, _)| (from, to)));
        let is_bounded = shares_component(&cycles, tests.iter().copied());
        let loops = Loops { staged, calls: &calls, cycles: &cycles, is_bounded: &is_bounded };
        growing = loops.growing_closures(is_closure);
    }
    growing
}

/// The parameters that flow into each other whichever branches are taken.
fn certain_cycles<'a>(calls: impl Iterator<Item = &'a Call>) -> Components<Parameter> {
    let flows = calls.flat_map(Call::flows).filter(|flow| !matches!(flow.2, Change::Deeper(_)));
    Components::of(flows.map(|(from, to, _)| (from, to)))
}

/// The arguments that their loop also takes apart, as it would a stack.
fn shrinking(calls: &[Call], cycles: &Components<Parameter>) -> impl Iterator<Item = Parameter> {
    calls.iter().flat_map(Call::flows).filter_map(|(from, to, change)| {
        let shrinks = matches!(change, Change::Part { is_proper: true, .. });
        (shrinks && cycles.together(from, to)).then_some(from)
    })
}

/// The parameters that are tested statically by a conditional with a branch that leaves the loop.
fn tested_parameters(staged: &Staged, calls: &[Call]) -> Vec<Parameter> {
    let recursive: FxHashSet<_> = calls.iter().map(|call| call.node).collect();

    let callers: FxHashSet<_> = calls.iter().map(|call| call.caller).collect();
    let closed: FxHashSet<_> = staged.closures.values().collect();
    let mut tested = Vec::new();
    for (&variant, definition) in staged.definitions.iter().filter(|(id, _)| callers.contains(id)) {
        let mut variables = FxHashSet::default();
        let nodes: Vec<_> = staged.within(definition.body).collect();
        // The nodes that hold a recursive call. Children come before their parents.
        let mut recurring = FxHashSet::default();
        for &node in nodes.iter().rev() {
            let children = &staged[node].children[..];
            if recursive.contains(&node) || children.iter().any(|child| recurring.contains(child)) {
                recurring.insert(node);
            }
            let recurs = |node: NodeId| recurring.contains(&node);
            let test = match (&staged[node].kind, children) {
                (Kind::If | Kind::Branch, &[test, yes, no]) if recurs(yes) != recurs(no) => test,
                (Kind::Either | Kind::Connective(_), &[test, rest]) if recurs(rest) => test,
                (&Kind::Let(Some(name)), &[value, _]) if variables.contains(&name) => value,
                _ => continue,
            };
            // A continuation that compares where it is with where it was checks for progress.
            let is_variable = |&child: &NodeId| matches!(staged[child].kind, Kind::Local(..));
            let checks_progress = matches!(&staged[test].children[..], [a, b] if is_variable(a) && is_variable(b))
                && closed.contains(&definition.procedure);
            if !checks_progress {
                decisive_variables(staged, test, &recursive, &mut |variable| {
                    _ = variables.insert(variable)
                });
            }
        }
        let parameters = definition.parameters.iter().enumerate();
        tested.extend(
            parameters.filter(|(_, (name, _))| variables.contains(name)).map(|(i, _)| (variant, i)),
        );
    }
    tested
}

/// The variables that can settle a test at specialization time.
fn decisive_variables(
    staged: &Staged,
    test: NodeId,
    recursive: &FxHashSet<NodeId>,
    found: &mut impl FnMut(VariableId),
) {
    let mut pending = vec![test];
    while let Some(node) = pending.pop() {
        match staged[node].kind {
            Kind::Local(variable, _) => found(variable),
            Kind::Residual(..) => {}
            _ if staged[node].is_code && recursive.contains(&node) => {}
            _ => pending.extend(&staged[node].children),
        }
    }
}
