//! The recursions of the two-level program: where they need memo points, and which of their static
//! arguments would grow without end.
//!
//! Both questions are put to the same call graph, whose edges say how each static argument relates
//! to the caller's parameters, as in size-change termination (Lee, Jones and Ben-Amram, 2001).

mod descent;
mod growth;
mod loops;
mod memo;

use std::collections::BTreeMap;

pub use growth::growing_parameters;
pub use memo::place_memo_points;
use rustc_hash::FxHashMap;

use super::staged::{Holding, Kind, NodeId, Size, Staged};
use super::times::VariantId;
use crate::expand::VariableId;
use crate::support::{Components, deeper};

type Parameter = (VariantId, usize);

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

impl Call {
    fn flows(&self) -> impl Iterator<Item = (Parameter, Parameter, &Change)> {
        self.arguments.iter().enumerate().flat_map(move |(to, origins)| {
            origins
                .iter()
                .map(move |from| ((self.caller, from.parameter), (self.callee, to), &from.change))
        })
    }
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
    /// On some path, the list with this many more pairs in front.
    Lengthened(i32),
}

impl Change {
    /// How many more pairs the spine can have, or steps the counter has taken.
    fn gain(&self) -> Option<i32> {
        match self {
            Self::Part { path, is_proper } => (path.bytes().all(|letter| letter == b'd')
                && *is_proper != path.is_empty())
            .then_some(-(path.len() as i32)),
            Self::Whole | Self::Step => Some(1),
            &Self::Lengthened(count) => Some(count),
        }
    }
}

type Origins = FxHashMap<VariableId, Vec<Origin>>;

/// How many calls are looked through, to see that a procedure only selects a part.
const SELECTOR_DEPTH: usize = 4;

fn calls(staged: &Staged) -> Vec<Call> {
    edges(staged, |node| match staged[node].kind {
        Kind::Unfold(callee) => (vec![callee], 0),
        _ => (Vec::new(), 0),
    })
}

/// The calls as the text nests them: a closure's body counts as called where the closure is made.
/// Unlike the real calls, these show what a continuation has taken apart.
fn nested_calls(staged: &Staged) -> Vec<Call> {
    edges(staged, |node| match (&staged[node].kind, staged.closures.get(&node)) {
        (&Kind::Unfold(callee), _) if !staged.applications.contains(&node) => (vec![callee], 0),
        (_, Some(&procedure)) => {
            let own = staged.definitions.iter().filter(|(_, each)| each.procedure == procedure);
            (own.map(|(&variant, _)| variant).collect(), 1)
        }
        _ => (Vec::new(), 0),
    })
}

/// `targets` gives the variants that a node calls, and the first child that is an argument.
fn edges(staged: &Staged, targets: impl Fn(NodeId) -> (Vec<VariantId>, usize)) -> Vec<Call> {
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
                _ => usize::MAX,
            };
            let (callees, first) = targets(node);
            for callee in callees {
                let arguments =
                    children[first..].iter().map(|&c| origin(staged, c, &origins, SELECTOR_DEPTH));
                let (arguments, controls, around) =
                    (arguments.collect(), controls.clone(), around.clone());
                calls.push(Call { node, caller, callee, arguments, controls, around });
            }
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
            let mut gains = BTreeMap::new();
            for origin in yes.iter().chain(&no).filter(|origin| origin.change != Change::Step) {
                let most = gains.entry(origin.parameter).or_insert(None);
                *most = origin.change.gain().max(*most);
            }
            let grows = |origin: &Origin| matches!(origin.change, Change::Whole | Change::Step);
            yes.retain(|a| grows(a) && no.iter().any(|b| grows(b) && a.parameter == b.parameter));
            yes.extend(gains.into_iter().filter_map(|(parameter, gain)| {
                Some(Origin { parameter, change: Change::Lengthened(gain?) })
            }));
            yes
        }
        Kind::Run(run) => {
            let changed = |(index, Origin { parameter, change })| {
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
                    (Size::Whole, change) if index == 1 && run.name.as_str() == "cons" => {
                        Change::Lengthened(change.gain()? + 1)
                    }
                    (Size::Part(step), Change::Lengthened(gain)) => {
                        let part = Change::Part { path: step.to_string(), is_proper: true };
                        Change::Lengthened(gain + part.gain()?)
                    }
                    _ => return None,
                };
                Some(Origin { parameter, change })
            };
            let count = if let Size::Part(_) = run.size { 1 } else { children.len() };
            let operands = children.iter().take(count).map(of).enumerate();
            let origins =
                operands.flat_map(|(index, all)| all.into_iter().map(move |o| (index, o)));
            origins.filter_map(changed).collect()
        }
        _ => Vec::new(),
    }
}
