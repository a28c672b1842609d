//! The two-level program: each node is done either by the extension or by the residual.
//!
//! `staging` builds it, and `rewriting` adds memo points and joins to it afterwards.

mod rewriting;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use super::binding_times::VariantId;
use super::source::ProcedureId;
use crate::ir::{GlobalId, VariableId};
use crate::support::{arenas, id};
use crate::syntax::{Datum, Span, Symbol};

id!(NodeId);

#[derive(Default)]
pub struct Staged {
    pub nodes: Vec<Node>,
    /// The variants that are in use.
    pub definitions: BTreeMap<VariantId, Definition>,
    /// The code of the goal's body.
    pub goal: Option<NodeId>,
    /// What each top-level form computes, as code if it is left to the residual.
    pub initializers: Vec<(Option<GlobalId>, NodeId)>,
    /// The variables of the source, and then those that staging adds.
    pub names: Vec<Symbol>,
    /// The nodes that make static closures, and the calls that apply them.
    pub closures: BTreeMap<NodeId, ProcedureId>,
    pub applications: BTreeSet<NodeId>,
    /// Whether code may name a variable of the residual's top level.
    pub has_residual_globals: bool,
    /// Whether static values come back from the residual.
    pub keeps_shapes: bool,
    /// The nodes that may change the static store.
    pub writing: FxHashSet<NodeId>,
}

pub struct Definition {
    pub procedure: ProcedureId,
    pub parameters: Vec<(VariableId, Holding)>,
    pub body: NodeId,
}

/// What a variable of the extension holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Data,
    /// Pairs and structures, with code inside.
    Mixed,
    Code,
    /// A table of shapes, or a count of forks. It is no part of any key.
    Bookkeeping,
}

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub children: Vec<NodeId>,
    /// Whether the extension computes code here, rather than a static value.
    pub is_code: bool,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum Kind {
    Constant(Datum),
    Unspecified,
    Local(VariableId, Holding),
    /// A global or a library procedure, as a value of the extension.
    Global(Name),
    If,
    /// A static `or`.
    Either,
    Let(Option<VariableId>),
    Unfold(VariantId),
    /// A call that the extension makes.
    Run(Run),
    /// A procedure of the extension, for a library procedure to call.
    Callback(Vec<VariableId>),
    /// Code that is put in a box, to be part of a static value.
    Hold,
    /// A static object that exists once for the whole program.
    MarkConstant,
    /// Code that never returns, where a static value is wanted.
    Escape,
    /// A static value as code, by this procedure.
    Lift(&'static str),
    /// A residual name whose value never changes.
    Name(Symbol),
    /// A residual call of an operator, or with no name of its first child. A static last child is
    /// the list of the operands.
    Residual(Option<Symbol>, Weight),
    /// The residual reading of an assigned global.
    Read(Symbol),
    /// A residual `if`.
    Branch,
    /// A residual `and` or `or`, whose second child may never run.
    Connective(&'static str),
    /// Residual code that runs later or under other rules, with the variables that it binds.
    Lambda(Vec<VariableId>, Form),
    /// The static value whose dynamic parts its child gives. It binds the table of shapes.
    Join(VariableId),
    /// Code for the dynamic parts of its second child, whose shape goes in the first.
    Pack,
    /// The outcomes of a dynamic test, each in turn.
    Split,
    /// A field that may be cut. Its other children are the static data that it is known by.
    Link,
    /// What is read from a field that may be a link, and perhaps a slot.
    Reopen {
        may_change: bool,
    },
    /// Puts its second child in a slot.
    Assign,
    /// A call of a residual procedure, whose body is the child.
    Memo,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Lambda,
    /// A lambda whose last parameter is a rest list.
    Variadic,
    Delay,
    /// Its children are the body and the handler.
    Guard,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Name {
    Source(GlobalId),
    Library(Symbol),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Run {
    pub name: Symbol,
    pub may_fail: bool,
    pub size: Size,
}

/// How a result compares with the operands, for telling which recursions end.
#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    /// It is a proper part of the first. These letters tell it from the other parts: those of a
    /// `c...r`, the index of a field and then `;`, or `,` in a closure, or else `?`.
    Part(Symbol),
    /// It contains them.
    Whole,
    /// It is a number that differs from them.
    Step,
    Unknown,
}

/// What evaluating a piece of residual code involves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Weight {
    /// Nothing: it is a variable or a constant.
    #[default]
    Trivial,
    /// A computation that may fail or loop.
    Pure,
    Effect,
}

impl Staged {
    pub fn add(&mut self, kind: Kind, children: Vec<NodeId>, is_code: bool, span: Span) -> NodeId {
        self.nodes.push(Node { kind, children, is_code, span });
        NodeId::from(self.nodes.len() - 1)
    }

    /// The nodes that have no parent.
    pub fn roots(&self) -> impl Iterator<Item = NodeId> {
        let bodies = self.definitions.values().map(|definition| definition.body);
        bodies.chain(self.goal).chain(self.initializers.iter().map(|&(_, value)| value))
    }

    /// The nodes whose evaluation may reach one that is wanted, without passing one that stops it.
    pub fn above(
        &self,
        is_wanted: impl Fn(&Node) -> bool,
        stops: impl Fn(NodeId, &Node) -> bool,
    ) -> FxHashSet<NodeId> {
        let mut all = FxHashSet::default();
        let order: Vec<_> =
            self.roots().filter(|_| self.keeps_shapes).flat_map(|root| self.within(root)).collect();
        loop {
            let count = all.len();
            crate::effort::spend(order.len());
            for (id, node) in order.iter().rev().map(|&id| (id, &self[id])) {
                let body = match node.kind {
                    Kind::Unfold(callee) => Some(&self.definitions[&callee].body),
                    _ => None,
                };
                let is_above = node.children.iter().chain(body).any(|it| all.contains(it));
                if (is_wanted(node) || is_above) && !stops(id, node) {
                    all.insert(id);
                }
            }
            if all.len() == count {
                return all;
            }
        }
    }

    /// A node and all that is under it, each before its children.
    pub fn within(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        let mut pending = vec![root];
        std::iter::from_fn(move || {
            let id = pending.pop()?;
            pending.extend(self[id].children.iter().rev());
            Some(id)
        })
    }

    /// The variables that a node uses and does not bind.
    pub fn free_variables(&self, root: NodeId) -> BTreeMap<VariableId, Holding> {
        let (mut free, mut bound) = (BTreeMap::new(), Vec::new());
        for id in self.within(root) {
            match &self[id].kind {
                &Kind::Local(variable, holding) => _ = free.insert(variable, holding),
                Kind::Let(variable) => bound.extend(variable),
                &Kind::Join(table) => bound.push(table),
                Kind::Lambda(parameters, _) | Kind::Callback(parameters) => {
                    bound.extend(parameters)
                }
                _ => {}
            }
        }
        bound.iter().for_each(|variable| _ = free.remove(variable));
        free
    }
}

arenas!(Staged { nodes[NodeId]: Node });
