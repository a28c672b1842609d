//! Finds counters and accumulators that grow in a loop under dynamic control.
//!
//! Generalizing too much loses the point of specializing, so this only takes the plain cases: the
//! argument is built directly from itself, no static test of it can end the loop, and no other
//! static argument is used up on the way round. What it misses, the limit on procedures stops.

use rustc_hash::FxHashSet;

use super::{Call, Change, Components, calls};
use crate::cogen::staged::{Kind, NodeId, Staged};
use crate::cogen::times::VariantId;
use crate::expand::VariableId;
use crate::syntax::Span;

type Parameter = (VariantId, usize);

/// Each with the call that makes it grow.
pub fn growing_parameters(staged: &Staged) -> Vec<(Parameter, Span)> {
    let mut calls = calls(staged);
    let recursions = Components::of(calls.iter().map(|call| (call.caller, call.callee)));
    calls.retain(|call| recursions.together(call.caller, call.callee));
    let cycles = Components::of(calls.iter().flat_map(flows).map(|(from, to, _)| (from, to)));
    let tested = tested_parameters(staged, &calls);
    let is_bounded = |parameter| tested.iter().any(|&other| cycles.together(parameter, other));

    let uses_up = |call: &Call| {
        flows(call).any(|(from, to, change)| {
            cycles.together(from, to)
                && match change {
                    Change::Part { is_proper, .. } => *is_proper,
                    Change::Step => is_bounded(from),
                    Change::Whole => false,
                }
        })
    };
    let idle: Vec<_> = calls.iter().filter(|call| !uses_up(call)).collect();
    let loops = Components::of(idle.iter().map(|call| (call.caller, call.callee)));
    let idle_cycles =
        Components::of(idle.iter().flat_map(|call| flows(call)).map(|(a, b, _)| (a, b)));
    let is_dynamic_loop = |variant| {
        idle.iter().any(|call| {
            !call.controls.is_empty()
                && loops.together(call.caller, call.callee)
                && loops.together(call.caller, variant)
        })
    };
    let mut growing = Vec::new();
    for call in idle.iter().filter(|call| is_dynamic_loop(call.caller)) {
        for (from, to, change) in flows(call) {
            let grows = matches!(change, Change::Whole | Change::Step);
            if grows
                && idle_cycles.together(from, to)
                && !(is_bounded(from) && shrinks(&calls, &cycles, from))
            {
                growing.push((to, staged[call.node].span));
            }
        }
    }
    growing
}

/// Whether the loop also takes the argument apart, as it would a stack.
fn shrinks(calls: &[Call], cycles: &Components<Parameter>, parameter: Parameter) -> bool {
    calls.iter().flat_map(flows).any(|(from, to, change)| {
        matches!(change, Change::Part { is_proper: true, .. })
            && cycles.together(from, to)
            && cycles.together(from, parameter)
    })
}

fn flows(call: &Call) -> impl Iterator<Item = (Parameter, Parameter, &Change)> {
    call.arguments.iter().enumerate().flat_map(move |(to, origins)| {
        origins
            .iter()
            .map(move |from| ((call.caller, from.parameter), (call.callee, to), &from.change))
    })
}

/// The parameters that are tested statically by a conditional with a branch that leaves the loop.
fn tested_parameters(staged: &Staged, calls: &[Call]) -> Vec<Parameter> {
    let recursive: FxHashSet<_> = calls.iter().map(|call| call.node).collect();
    let recurs = |node: NodeId| staged.within(node).any(|inner| recursive.contains(&inner));
    let callers: FxHashSet<_> = calls.iter().map(|call| call.caller).collect();
    let mut tested = Vec::new();
    for (&variant, definition) in staged.definitions.iter().filter(|(id, _)| callers.contains(id)) {
        let mut variables = FxHashSet::default();
        let nodes: Vec<_> = staged.within(definition.body).collect();
        for &node in nodes.iter().rev() {
            let children = &staged[node].children[..];
            let test = match (&staged[node].kind, children) {
                (Kind::If | Kind::Branch, &[test, yes, no]) if recurs(yes) != recurs(no) => test,
                (Kind::Either | Kind::Connective(_), &[test, rest]) if recurs(rest) => test,
                (&Kind::Let(Some(name)), &[value, _]) if variables.contains(&name) => value,
                _ => continue,
            };
            decisive_variables(staged, test, &mut |variable| _ = variables.insert(variable));
        }
        let parameters = definition.parameters.iter().enumerate();
        tested.extend(
            parameters.filter(|(_, (name, _))| variables.contains(name)).map(|(i, _)| (variant, i)),
        );
    }
    tested
}

/// The variables that can settle a test at specialization time.
fn decisive_variables(staged: &Staged, test: NodeId, found: &mut impl FnMut(VariableId)) {
    let mut pending = vec![test];
    while let Some(node) = pending.pop() {
        match staged[node].kind {
            Kind::Local(variable, _) => found(variable),
            Kind::Residual(..) => {}
            _ => pending.extend(&staged[node].children),
        }
    }
}
