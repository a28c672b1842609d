//! The recursions of the two-level program: where they need memo points, and which of their static
//! arguments would grow without end.
//!
//! Both questions are put to the same call graph, whose edges say how each static argument relates
//! to the caller's parameters, as in size-change termination (Lee, Jones and Ben-Amram, 2001).

mod growth;
mod memo;

pub use growth::growing_parameters;
pub use memo::place_memo_points;
use rustc_hash::FxHashMap;

use super::staged::{Holding, Kind, NodeId, Size, Staged};
use super::times::VariantId;
use crate::expand::VariableId;
use crate::support::{Components, deeper};

struct Call {
    node: NodeId,
    caller: VariantId,
    callee: VariantId,
    /// For each argument, the parameters of the caller that it is made from.
    arguments: Vec<Vec<Origin>>,
    /// The dynamic conditionals and lambdas around it, each with the child that it is in.
    controls: Vec<(NodeId, usize)>,
    /// The nodes around it that could be memo points, or are.
    around: Vec<NodeId>,
}

#[derive(Clone)]
struct Origin {
    parameter: usize,
    change: Change,
}

#[derive(Clone, PartialEq)]
enum Change {
    /// The part at this path. With an empty path and no proper step, the parameter itself.
    Part {
        path: String,
        is_proper: bool,
    },
    Whole,
    Step,
}

type Origins = FxHashMap<VariableId, Vec<Origin>>;

/// How many calls are looked through, to see that a procedure only selects a part.
const SELECTOR_DEPTH: usize = 4;

fn calls(staged: &Staged) -> Vec<Call> {
    let mut calls = Vec::new();
    for (&caller, definition) in &staged.definitions {
        let mut origins = parameter_origins(&definition.parameters);
        let mut pending = vec![(definition.body, Vec::new(), Vec::new())];
        while let Some((node, controls, mut around)) = pending.pop() {
            let children = &staged[node].children;
            let first_controlled = match staged[node].kind {
                Kind::Branch | Kind::Connective(_) => 1,
                Kind::Lambda(..) | Kind::Memo => 0,
                Kind::Let(Some(variable)) => {
                    origins.insert(variable, origin(staged, children[0], &origins, SELECTOR_DEPTH));
                    usize::MAX
                }
                Kind::Unfold(callee) => {
                    let arguments =
                        children.iter().map(|&c| origin(staged, c, &origins, SELECTOR_DEPTH));
                    let (arguments, controls, around) =
                        (arguments.collect(), controls.clone(), around.clone());
                    calls.push(Call { node, caller, callee, arguments, controls, around });
                    usize::MAX
                }
                _ => usize::MAX,
            };
            around.extend((first_controlled != usize::MAX).then_some(node));
            for (index, &child) in children.iter().enumerate().rev() {
                let control = (index >= first_controlled).then_some((node, index));
                pending.push((
                    child,
                    controls.iter().copied().chain(control).collect(),
                    around.clone(),
                ));
            }
        }
    }
    calls
}

fn parameter_origins(parameters: &[(VariableId, Holding)]) -> Origins {
    let itself = Change::Part { path: String::new(), is_proper: false };
    let statics =
        parameters.iter().enumerate().filter(|(_, (_, holding))| *holding != Holding::Code);
    statics
        .map(|(parameter, &(name, _))| (name, vec![Origin { parameter, change: itself.clone() }]))
        .collect()
}

fn origin(staged: &Staged, node: NodeId, origins: &Origins, depth: usize) -> Vec<Origin> {
    let children = &staged[node].children;
    let of = |&child: &NodeId| deeper(|| origin(staged, child, origins, depth));
    match &staged[node].kind {
        _ if staged[node].is_code => Vec::new(),
        Kind::Local(variable, _) => origins.get(variable).cloned().unwrap_or_default(),
        &Kind::Unfold(callee) if depth > 0 => {
            let callee = &staged.definitions[&callee];
            let names = callee.parameters.iter().map(|&(name, _)| name);
            origin(staged, callee.body, &names.zip(children.iter().map(of)).collect(), depth - 1)
        }
        &Kind::Let(variable) => {
            let mut inner = origins.clone();
            inner.extend(variable.map(|variable| (variable, of(&children[0]))));
            deeper(|| origin(staged, children[1], &inner, depth))
        }
        // An argument grows if it does so in both branches.
        Kind::If => {
            let [mut yes, no] = [1, 2].map(|index| of(&children[index]));
            let grows = |origin: &Origin| matches!(origin.change, Change::Whole | Change::Step);
            yes.retain(|a| grows(a) && no.iter().any(|b| grows(b) && a.parameter == b.parameter));
            yes
        }
        Kind::Run(run) => {
            let changed = |Origin { parameter, change }| {
                let change = match (run.size, change) {
                    (Size::Part(step), Change::Part { path, .. }) => {
                        // A part that has no letters of its own may overlap any other.
                        let step = if step.as_str().is_empty() { "?" } else { step.as_str() };
                        Change::Part { path: path + step, is_proper: true }
                    }
                    (Size::Whole, Change::Part { is_proper: false, .. } | Change::Whole) => {
                        Change::Whole
                    }
                    (Size::Step, Change::Part { is_proper: false, .. } | Change::Step) => {
                        Change::Step
                    }
                    _ => return None,
                };
                Some(Origin { parameter, change })
            };
            let count = if let Size::Part(_) = run.size { 1 } else { children.len() };
            children.iter().take(count).flat_map(of).filter_map(changed).collect()
        }
        _ => Vec::new(),
    }
}
