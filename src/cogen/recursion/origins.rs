//! How a static value relates to the parameters of the procedure that computes it.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::splits::Splits;
use crate::cogen::binding_times::VariantId;
use crate::cogen::staged::{Holding, Kind, NodeId, Run, Size, Staged};
use crate::effort;
use crate::ir::VariableId;
use crate::support::deeper;

#[derive(Clone)]
pub struct Origin {
    pub parameter: usize,
    pub change: Change,
}

#[derive(Clone, PartialEq)]
pub enum Change {
    /// The part at this path. With an empty path and no proper step, the parameter itself.
    Part {
        path: String,
        is_proper: bool,
    },
    /// It holds the parameter, this deep.
    Whole(i32),
    Step,
    /// On some path, it holds a part of the parameter this much deeper than the parameter does.
    Deeper(i32),
}

impl Change {
    /// How much deeper the value can be, or how many steps a counter has taken.
    pub fn gain(&self) -> Option<i32> {
        match *self {
            Self::Part { ref path, .. } => depth(path).map(|depth| -depth),
            Self::Step => Some(1),
            Self::Whole(gain) | Self::Deeper(gain) => Some(gain),
        }
    }

    pub fn grows(&self) -> bool {
        matches!(self, Self::Whole(_) | Self::Step)
    }

    /// Whether the value has been neither put in anything nor taken from a closure.
    pub fn is_direct(&self) -> bool {
        *self == Self::Step || matches!(self, Self::Part { path, .. } if !path.contains(','))
    }

    /// Inside something, this deep.
    fn within(self, depth: i32) -> Option<Self> {
        let gain = self.gain()? + depth;
        match self {
            Self::Part { is_proper: false, .. } | Self::Whole(_) => Some(Self::Whole(gain)),
            Self::Part { .. } | Self::Deeper(_) => Some(Self::Deeper(gain)),
            Self::Step => None,
        }
    }
}

/// Of a path through pairs and records. A closure's fields have too little to do with each other.
fn depth(path: &str) -> Option<i32> {
    (!path.contains(['?', ','])).then(|| path.matches(['a', 'd', ';']).count() as i32)
}

type Origins = FxHashMap<VariableId, Vec<Origin>>;

/// How many calls are looked through, to see that a procedure only selects a part.
const SELECTOR_DEPTH: usize = 4;

pub fn parameter_origins(parameters: &[(VariableId, Holding)]) -> Origins {
    let itself = Change::Part { path: String::new(), is_proper: false };
    let statics =
        parameters.iter().enumerate().filter(|(_, (_, holding))| *holding != Holding::Code);
    statics
        .map(|(parameter, &(name, _))| (name, vec![Origin { parameter, change: itself.clone() }]))
        .collect()
}

pub fn origin(
    staged: &Staged,
    splits: &Splits,
    node: NodeId,
    origins: &mut Origins,
) -> Vec<Origin> {
    through_calls(staged, splits, node, origins, SELECTOR_DEPTH)
}

fn through_calls(
    staged: &Staged,
    splits: &Splits,
    node: NodeId,
    origins: &mut Origins,
    calls: usize,
) -> Vec<Origin> {
    effort::spend(4);
    let children = &staged[node].children;
    let mut of = |&child: &NodeId| deeper(|| through_calls(staged, splits, child, origins, calls));
    match &staged[node].kind {
        _ if staged[node].is_code => Vec::new(),
        Kind::MarkConstant | Kind::Link | Kind::Reopen { may_change: false } => of(&children[0]),
        Kind::Local(variable, _) => origins.get(variable).cloned().unwrap_or_default(),
        Kind::Unfold(_) if splits.at(node).is_dynamic_choice() => Vec::new(),
        &Kind::Unfold(callee) if appends(staged, callee) => {
            deepest(children.iter().flat_map(of), 1)
        }
        &Kind::Unfold(callee) if calls > 0 => {
            let callee = &staged.definitions[&callee];
            let names = callee.parameters.iter().map(|&(name, _)| name);
            let mut origins = names.zip(children.iter().map(of)).collect();
            through_calls(staged, splits, callee.body, &mut origins, calls - 1)
        }
        &Kind::Let(variable) => {
            let bound = variable.map(|variable| (variable, of(&children[0])));
            origins.extend(bound);
            deeper(|| through_calls(staged, splits, children[1], origins, calls))
        }
        // An argument surely grows if it does so in both branches.
        Kind::If => {
            let [yes, no] = [1, 2].map(|index| of(&children[index]));
            let is_in_both = |a: &&Origin| {
                a.change.grows()
                    && no.iter().any(|b| b.change.grows() && a.parameter == b.parameter)
            };
            let maybe = deepest(yes.iter().chain(&no).cloned(), 0);
            yes.iter().filter(is_in_both).cloned().chain(maybe).collect()
        }
        &Kind::Run(run) => {
            let count = if let Size::Part(_) = run.size { 1 } else { children.len() };
            let mut all = Vec::new();
            for (index, child) in children.iter().take(count).enumerate() {
                all.extend(of(child).into_iter().filter_map(|Origin { parameter, change }| {
                    Some(Origin { parameter, change: after(run, index, change)? })
                }));
            }
            all
        }
        _ => Vec::new(),
    }
}

/// What an operator makes of its operand at this index.
fn after(run: Run, index: usize, change: Change) -> Option<Change> {
    match (run.size, change) {
        (Size::Part(step), Change::Part { path, .. }) => {
            Some(Change::Part { path: path + step.as_str(), is_proper: true })
        }
        (Size::Part(step), change) => Some(Change::Deeper(change.gain()? - depth(step.as_str())?)),
        (Size::Whole, change) => {
            change.within(if run.name.as_str() == "list" { index as i32 + 1 } else { 1 })
        }
        (Size::Step, Change::Part { is_proper: false, .. } | Change::Step) => Some(Change::Step),
        _ => None,
    }
}

/// For each parameter, the most that a value which is one of these can gain, and this much more.
fn deepest(origins: impl Iterator<Item = Origin>, more: i32) -> Vec<Origin> {
    let mut gains = BTreeMap::new();
    for Origin { parameter, change } in origins.filter(|origin| origin.change != Change::Step) {
        let most = gains.entry(parameter).or_insert(None);
        *most = change.gain().max(*most);
    }
    let deeper = |(parameter, gain): (_, Option<i32>)| {
        Some(Origin { parameter, change: Change::Deeper(gain? + more) })
    };
    gains.into_iter().filter_map(deeper).collect()
}

/// Whether a procedure copies a list and puts something at its end.
fn appends(staged: &Staged, id: VariantId) -> bool {
    let body = &staged[staged.definitions[&id].body];
    let (Kind::If, &[test, yes, no]) = (&body.kind, &body.children[..]) else { return false };
    let copies = |branch: NodeId| match (&staged[branch].kind, &staged[branch].children[..]) {
        (Kind::Run(_), &[_, tail]) => staged[tail].kind == Kind::Unfold(id),
        _ => false,
    };
    let adds = |branch: NodeId| matches!(staged[branch].kind, Kind::Local(..) | Kind::Run(_));
    match staged[test].kind {
        Kind::Run(run) if run.name.as_str() == "null?" => adds(yes) && copies(no),
        Kind::Run(run) if run.name.as_str() == "pair?" => copies(yes) && adds(no),
        _ => false,
    }
}
