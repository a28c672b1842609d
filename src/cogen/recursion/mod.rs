//! The recursions of the two-level program: where they need memo points, and which of their static
//! arguments would grow without end.
//!
//! Both questions are put to the same call graph, whose edges say how each static argument relates
//! to the caller's parameters, as in size-change termination (Lee, Jones and Ben-Amram, 2001).
//!
//! | File | Job |
//! |---|---|
//! | `origins`, `splits` | Label the edges: where each argument comes from, and whether the call follows a dynamic choice |
//! | `descent` | Decides whether every cycle takes a static argument apart |
//! | `growth`, `loops` | Find the parameters that grow: from one call to the next, or along a path of calls |
//! | `memo` | Places memo points |

mod descent;
mod growth;
mod loops;
mod memo;
mod origins;
mod splits;

pub use growth::growing_parameters;
pub use memo::place_memo_points;

use rustc_hash::{FxHashMap, FxHashSet};

use self::origins::{Change, Origin, origin, parameter_origins};
use self::splits::{Returns, Splits};
use super::binding_times::VariantId;
use super::staged::{Kind, NodeId, Staged};
use crate::effort;
use crate::support::Components;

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
    /// How the nodes that it may come after return more than once.
    follows: Returns,
}

impl Call {
    fn is_under_dynamic_control(&self) -> bool {
        self.follows.is_dynamic_choice() || !self.controls.is_empty()
    }

    /// Each parameter of the caller that an argument is made from, the callee's parameter, and how.
    fn flows(&self) -> impl Iterator<Item = (Parameter, Parameter, &Change)> {
        self.arguments.iter().enumerate().flat_map(move |(to, origins)| {
            origins
                .iter()
                .map(move |from| ((self.caller, from.parameter), (self.callee, to), &from.change))
        })
    }
}

/// The calls that are within a recursion, and the recursion of each variant.
fn recursive_calls(staged: &Staged) -> (Vec<Call>, Components<VariantId>) {
    let mut calls = edges(staged, |node| match staged[node].kind {
        Kind::Unfold(callee) => (vec![callee], 0),
        _ => (Vec::new(), 0),
    });
    let recursions = Components::of(calls.iter().map(|call| (call.caller, call.callee)));
    calls.retain(|call| recursions.together(call.caller, call.callee));
    (calls, recursions)
}

/// A test of whether a parameter is in the same component as one of these.
fn shares_component<I: IntoIterator<Item = Parameter>>(
    cycles: &Components<Parameter>,
    parameters: I,
) -> impl Fn(Parameter) -> bool + use<'_, I> {
    let numbers: FxHashSet<_> = parameters.into_iter().filter_map(|it| cycles.number(it)).collect();
    move |parameter| cycles.number(parameter).is_some_and(|number| numbers.contains(&number))
}

/// The calls as the text nests them: a closure's body counts as called where the closure is made.
/// Unlike the real calls, these show what a continuation has taken apart.
fn nested_calls(staged: &Staged) -> Vec<Call> {
    let mut variants = FxHashMap::<_, Vec<_>>::default();
    for (&variant, definition) in &staged.definitions {
        variants.entry(definition.procedure).or_default().push(variant);
    }
    edges(staged, |node| match (&staged[node].kind, staged.closures.get(&node)) {
        (&Kind::Unfold(callee), _) if !staged.applications.contains(&node) => (vec![callee], 0),
        (_, Some(procedure)) => (variants.get(procedure).cloned().unwrap_or_default(), 1),
        _ => (Vec::new(), 0),
    })
}

/// `targets` gives the variants that a node calls, and the first child that is an argument.
fn edges(staged: &Staged, targets: impl Fn(NodeId) -> (Vec<VariantId>, usize)) -> Vec<Call> {
    let (mut calls, splits) = (Vec::new(), Splits::of(staged));
    for (&caller, definition) in &staged.definitions {
        let mut origins = parameter_origins(&definition.parameters);
        let mut pending = vec![(definition.body, Vec::new(), Vec::new(), Returns::default())];
        while let Some((node, controls, mut around, before)) = pending.pop() {
            effort::spend(1 + 4 * around.len());
            let children = &staged[node].children;
            let first_controlled = match staged[node].kind {
                Kind::Branch | Kind::Connective(_) => 1,
                Kind::Lambda(..) | Kind::Memo => 0,
                Kind::Let(Some(variable)) => {
                    let origin = origin(staged, &splits, children[0], &mut origins);
                    origins.insert(variable, origin);
                    usize::MAX
                }
                _ => usize::MAX,
            };
            // What is done before each child, and then before the node itself.
            let mut earlier = vec![before];
            for (index, &child) in children.iter().enumerate() {
                let is_branch = index > 0 && matches!(staged[node].kind, Kind::If | Kind::Branch);
                earlier.push(earlier[index].with(if is_branch {
                    before
                } else {
                    splits.at(child)
                }));
            }
            let (callees, first) = targets(node);
            for callee in callees {
                let arguments =
                    children[first..].iter().map(|&c| origin(staged, &splits, c, &mut origins));
                let (arguments, controls, around) =
                    (arguments.collect(), controls.clone(), around.clone());
                let follows = earlier[children.len()];
                calls.push(Call { node, caller, callee, arguments, controls, around, follows });
            }
            around.extend((first_controlled != usize::MAX).then_some(node));
            for (index, &child) in children.iter().enumerate().rev() {
                let control = (index >= first_controlled).then_some((node, index));
                pending.push((
                    child,
                    controls.iter().copied().chain(control).collect(),
                    around.clone(),
                    earlier[index],
                ));
            }
        }
    }
    calls
}
