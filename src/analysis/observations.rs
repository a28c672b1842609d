//! What a solution says of each instruction that a call of the entry can reach, in any context.
//!
//! It is found by evaluating each activation once more. The proofs of size and termination take an
//! instruction that is not here to be unreachable, so every body that can run must be evaluated,
//! except as [`Observations::may_skip`] says.

use std::rc::Rc;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::domain::kinds::{Kinds, SYMBOL};
use super::domain::store::CDR;
use super::domain::{ActivationId, Class, Leaf, Producer, ProducerId, Set, Snapshot, State};
use super::transfer::{self, Engine, Setting};
use super::{Problem, Solution};
use crate::semantics::{Label, Procedure, ProcedureId};
use crate::support::Components;

/// A larger bound on a value's size is of no use.
const MOST_NODES: u32 = 1 << 16;

pub struct Observations {
    instructions: FxHashMap<Label, Observed>,
    /// The procedures that the entry may be, and its result.
    pub entries: Vec<ProcedureId>,
    pub result: Description,
    /// The symbols that primitives make up.
    pub made: FxHashSet<Leaf>,
    /// The procedures whose closures each procedure's closures hold directly.
    held: FxHashMap<ProcedureId, Vec<ProcedureId>>,
    nesting: FxHashSet<ProcedureId>,
}

/// Of a primitive, a call or a global. The operator of a call is its first operand.
#[derive(Default)]
pub struct Observed {
    pub operands: Vec<Description>,
    pub result: Description,
}

/// What all the values of a set have in common. The default has no values.
#[derive(Clone)]
pub struct Description {
    pub kinds: Kinds,
    /// The most pairs, slots and records in one of them, as a tree. A closure has none.
    pub nodes: Option<u32>,
    pub procedures: Rc<[ProcedureId]>,
    /// A bit for each field that may be stored into. The last stands for all later ones.
    changing: u64,
    /// Whether that holds of a pair that following `cdr` reaches.
    pub list_changes: bool,
    /// Whether it holds of any object inside, other than in a closure.
    pub changes: bool,
}

impl Default for Description {
    fn default() -> Self {
        let (kinds, procedures, changing, list_changes, changes) = Default::default();
        Self { kinds, nodes: Some(0), procedures, changing, list_changes, changes }
    }
}

impl Description {
    pub fn field_changes(&self, index: u32) -> bool {
        self.changing >> index.min(63) & 1 == 1
    }

    fn add(&mut self, other: &Self) {
        self.kinds |= other.kinds;
        self.nodes = self.nodes.zip(other.nodes).map(|(a, b)| a.max(b));
        if other.procedures.iter().any(|own| self.procedures.binary_search(own).is_err()) {
            let mut all = [&self.procedures[..], &other.procedures].concat();
            all.sort();
            all.dedup();
            self.procedures = all.into();
        }
        self.changing |= other.changing;
        self.list_changes |= other.list_changes;
        self.changes |= other.changes;
    }
}

impl Observations {
    pub fn of(problem: &Problem, solution: &Solution) -> Self {
        let setting = Setting { problem, policy: solution.policy() };
        let (state, mut observer) = (&mut solution.state().clone(), Observer::default());
        let (mut pending, mut seen) = (solution.roots().entries.clone(), FxHashSet::default());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                transfer::evaluate(setting, state, &mut observer, id);
                state.store.cells.take_log().for_each(drop);
                pending.extend(state[id].calls.iter().map(|call| call.callee));
            }
        }
        let mut producers = Producers::of(state);
        let mut instructions = FxHashMap::<Label, Observed>::default();
        let mut made = FxHashSet::default();
        for (at, position, set) in observer.0 {
            if position.is_none() && problem.code.makes_symbol(at) {
                let values = &state.store.values;
                let symbols = values.peek(set).iter().filter(|&&id| values.kind(id) == SYMBOL);
                made.extend(symbols.filter_map(|&id| match values.producer(id) {
                    Producer::Leaf(leaf) => Some(leaf.clone()),
                    Producer::Object(_) => None,
                }));
            }
            let Observed { operands, result } = instructions.entry(at).or_default();
            operands.resize_with(
                operands.len().max(position.map_or(0, |own| own + 1)),
                Default::default,
            );
            position.map_or(result, |own| &mut operands[own]).add(producers.describe(state, set));
        }
        let entries =
            solution.roots().entries.iter().filter_map(|&id| state[id].procedure()).collect();
        let result = producers.describe(state, solution.result()).clone();

        let mut held = FxHashMap::<_, Vec<_>>::default();
        for (id, object) in state.store.values.objects().collect::<Vec<_>>() {
            let Class::Closure(procedure) = object.class else { continue };
            for index in 0..object.fields {
                let field = state.store.field(id, index).0;
                held.entry(procedure)
                    .or_default()
                    .extend(&*producers.describe(state, field).procedures);
            }
        }
        for inner in held.values_mut() {
            inner.sort();
            inner.dedup();
        }
        let edges =
            || held.iter().flat_map(|(&outer, all)| all.iter().map(move |&own| (outer, own)));
        let components = Components::of(edges());
        let nesting =
            edges().filter(|&(a, b)| components.together(a, b)).map(|edge| edge.0).collect();
        Self { instructions, entries, result, made, held, nesting }
    }

    /// `None` if no call of the entry reaches it.
    pub fn at(&self, at: Label) -> Option<&Observed> {
        self.instructions.get(&at)
    }

    /// Whether a call of this procedure may be answered without its body, of which too little is then
    /// observed. Each such procedure is a test that ends, and changes nothing.
    pub fn may_skip(procedure: &Procedure) -> bool {
        transfer::comparison(procedure).is_some()
    }

    pub fn held_by(&self, procedure: ProcedureId) -> &[ProcedureId] {
        self.held.get(&procedure).map_or(&[], Vec::as_slice)
    }

    /// Whether a closure of this procedure can hold another of it, by way of closures.
    pub fn nests(&self, procedure: ProcedureId) -> bool {
        self.nesting.contains(&procedure)
    }
}

/// Answers each call from the solution, and keeps the sets that it is shown.
#[derive(Default)]
struct Observer(FxHashSet<(Label, Option<usize>, Set)>);

impl Engine for Observer {
    fn answer(&mut self, state: &mut State, callee: ActivationId) -> Snapshot {
        state.store.snapshot(state[callee].result)
    }

    fn observes(&self) -> bool {
        true
    }

    fn observe(&mut self, at: Label, operands: &[Set], result: Set) {
        self.0.extend(operands.iter().enumerate().map(|(index, &set)| (at, Some(index), set)));
        self.0.insert((at, None, result));
    }
}

/// A description of each object, and of the sets that have been asked about.
struct Producers {
    objects: FxHashMap<ProducerId, Description>,
    sets: FxHashMap<Set, Description>,
}

/// In the graph of what holds what.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Object(ProducerId),
    Set(Set),
}

impl Producers {
    fn of(state: &mut State) -> Self {
        let (mut graph, mut indices) = (DiGraph::<Node, u32>::new(), FxHashMap::default());
        let mut objects = FxHashMap::default();
        let mut index = |graph: &mut DiGraph<_, _>, node| -> (NodeIndex, bool) {
            let is_new = !indices.contains_key(&node);
            (*indices.entry(node).or_insert_with(|| graph.add_node(node)), is_new)
        };
        for (id, object) in state.store.values.objects().collect::<Vec<_>>() {
            let mut own = Description { kinds: state.store.values.kind(id), ..Default::default() };
            let (outer, _) = index(&mut graph, Node::Object(id));
            if let Class::Closure(procedure) = object.class {
                own.procedures = [procedure].into();
            }
            for field in (0..object.fields).filter(|_| own.procedures.is_empty()) {
                let (set, changes) = state.store.field(id, field);
                own.changing |= u64::from(changes) << field.min(63);
                let (inner, is_new) = index(&mut graph, Node::Set(set));
                graph.add_edge(outer, inner, field);
                for &member in state.store.values.members(set).iter().filter(|_| is_new) {
                    let (member, _) = index(&mut graph, Node::Object(member));
                    graph.add_edge(inner, member, CDR);
                }
            }
            objects.insert(id, own);
        }

        // What holds a changed object changes. Along `cdr` alone, so does the list.
        let changed = |index: &NodeIndex| matches!(graph[*index], Node::Object(id) if objects.get(&id).is_some_and(|own| own.changing != 0));
        let holders = |follows: fn(u32) -> bool| {
            let mut pending: Vec<_> = graph.node_indices().filter(changed).collect();
            let mut found = FxHashSet::default();
            while let Some(inner) = pending.pop() {
                let edges = graph.edges_directed(inner, petgraph::Incoming);
                let outer = edges.filter(|edge| follows(*edge.weight())).map(|edge| edge.source());
                pending.extend(found.insert(inner).then_some(outer).into_iter().flatten());
            }
            found
        };
        let (deep, along) = (holders(|_| true), holders(|field| field == CDR));

        // Components come innermost first, and what lies on a cycle has no bound.
        let mut nodes = vec![None; graph.node_count()];
        for component in kosaraju_scc(&graph) {
            let [only] = component[..] else { continue };
            let mut inside = graph.neighbors(only).map(|inner| nodes[inner.index()]);
            let count = match graph[only] {
                Node::Set(_) => inside.try_fold(0, |most: u32, own| Some(most.max(own?))),
                Node::Object(id) => {
                    let own = objects.get(&id).is_some_and(|own| own.procedures.is_empty());
                    inside.try_fold(u32::from(own), |sum, own| sum.checked_add(own?))
                }
            };
            nodes[only.index()] = count.filter(|&count| count <= MOST_NODES);
        }
        for index in graph.node_indices() {
            if let Node::Object(id) = graph[index]
                && let Some(own) = objects.get_mut(&id)
            {
                own.nodes = nodes[index.index()];
                (own.changes, own.list_changes) = (deep.contains(&index), along.contains(&index));
            }
        }
        Self { objects, sets: FxHashMap::default() }
    }

    fn describe(&mut self, state: &mut State, set: Set) -> &Description {
        self.sets.entry(set).or_insert_with(|| {
            let values = &mut state.store.values;
            let mut all = Description { kinds: values.kinds(set), ..Default::default() };
            values
                .members(set)
                .iter()
                .filter_map(|id| self.objects.get(id))
                .for_each(|own| all.add(own));
            all
        })
    }
}
