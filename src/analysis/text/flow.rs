//! What is worked out once about a solution: the paths of its activations, how each can end, and
//! which objects hold which.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::effects::THUNK;
use crate::analysis::domain::kinds::{NULL, PAIR};
use crate::analysis::domain::store::CDR;
use crate::analysis::domain::{ActivationId, Body, Class, ProducerId, Set, State};
use crate::analysis::transfer::{self, Event, Printing, Setting, Trace};
use crate::analysis::verify::Lookup;
use crate::analysis::{Problem, Solution};
use crate::effort::spend;
use crate::ir::GlobalId;
use crate::semantics::Code;

pub struct Flow {
    pub printing: Printing,
    /// Of the activations that the entry or a handler can call.
    pub traces: IndexMap<ActivationId, Trace, FxBuildHasher>,
    /// The activations that the top-level forms can call.
    pub loading: FxHashSet<ActivationId>,
    pub callers: FxHashMap<ActivationId, BTreeSet<ActivationId>>,
    /// What can happen in the course of each.
    pub effects: FxHashMap<ActivationId, BTreeSet<Effect>>,
    /// Whether only `parameterize` changes the current port, which then follows the calls.
    pub is_port_scoped: bool,
    /// The set that `(current-output-port)` gives, if such a value is always the port that is
    /// current when it is used.
    pub always_current: Option<Set>,
    /// The continuations that are thrown to, and may be once their activation has ended.
    pub reentrant: BTreeSet<ProducerId>,
    /// The objects from which unknown input, or a field that is assigned, can be reached.
    pub may_hold_cycle: FxHashSet<ProducerId>,
    /// For each object, those that have it in a field.
    holders: FxHashMap<ProducerId, Vec<ProducerId>>,
    globals: Vec<(GlobalId, Set)>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    Writes,
    Reads(ProducerId),
    Throws(ProducerId),
    /// It takes this continuation, or empties this port. A text can go on from either place.
    Takes(ProducerId),
}

/// The objects from which one can be reached, itself included.
pub struct Holders(pub FxHashSet<ProducerId>);

impl Holders {
    pub fn in_set(&self, solution: &Solution, set: Set) -> bool {
        spend(solution.values().len(set));
        solution.values().peek(set).iter().any(|id| self.0.contains(id))
    }

    /// Whether the activation is handed one, as its closure or as an argument.
    pub fn in_frame(&self, solution: &Solution, id: ActivationId) -> bool {
        let activation = &solution.activations()[id.index()];
        let in_closure = match activation.body {
            Body::Procedure { closure, .. } => self.0.contains(&closure),
            Body::Dispatch { callees, .. } => self.in_set(solution, callees),
        };
        in_closure
            || (0..activation.parameters)
                .any(|at| self.in_set(solution, solution.read(activation.parameter(at))))
    }

    pub fn in_result(&self, solution: &Solution, id: ActivationId) -> bool {
        self.in_set(solution, solution.read(solution.activations()[id.index()].result))
    }
}

impl Flow {
    pub fn of(problem: &Problem, solution: &Solution, state: &mut State) -> Self {
        let printing = problem.text.unwrap_or_else(|| Printing::of(problem.code));
        let (setting, roots) = (Setting { problem, policy: solution.policy() }, solution.roots());
        let mut traces = IndexMap::default();
        for id in solution.called(&[&roots.entries[..], &roots.signals].concat()) {
            traces.insert(id, transfer::trace(setting, state, &mut Lookup, id));
            state.store.cells.take_log().for_each(drop);
        }
        let globals = (0..problem.code.globals.len()).map(GlobalId::from);
        let mut flow = Self {
            printing,
            is_port_scoped: traces.values().all(|trace: &Trace| trace.bindings.is_empty())
                && !sets_port(printing, solution, state),
            traces,
            loading: solution.called(&roots.forms).into_iter().collect(),
            callers: FxHashMap::default(),
            effects: FxHashMap::default(),
            always_current: None,
            reentrant: BTreeSet::new(),
            may_hold_cycle: FxHashSet::default(),
            holders: FxHashMap::default(),
            globals: globals.map(|global| (global, solution.global(global))).collect(),
        };
        flow.find_effects(solution, state);
        flow.find_holders(solution, state);
        flow.find_reentrant(solution, state);
        let ports = printing.current_ports(state);
        let members = state.store.values.peek(ports).to_vec();
        flow.always_current =
            flow.stay_in_their_extents(problem.code, solution, members).then_some(ports);
        flow
    }

    pub fn can(&self, id: ActivationId, effect: Effect) -> bool {
        self.effects.get(&id).is_some_and(|effects| effects.contains(&effect))
    }

    fn find_effects(&mut self, solution: &Solution, state: &State) {
        let (values, mut pending) = (&state.store.values, Vec::new());
        for (&id, trace) in &self.traces {
            let each = |set, effect: fn(ProducerId) -> Effect| {
                values.peek(set).iter().map(move |&it| (id, effect(it)))
            };
            pending.extend(each(state[id].continuation.unwrap_or(Set::EMPTY), Effect::Takes));
            for (event, _) in trace.edges.iter().flatten() {
                let mut callees = &[][..];
                match event {
                    Event::Write { .. } => pending.push((id, Effect::Writes)),
                    &Event::Read(ports) => pending.extend(each(ports, Effect::Reads)),
                    &Event::Reset(ports) => pending.extend(each(ports, Effect::Takes)),
                    &Event::Throw(targets) => pending.extend(each(targets, Effect::Throws)),
                    Event::Call { callees: own, .. } => callees = own,
                    Event::Fail => callees = &solution.roots().signals,
                    Event::Join | Event::Return(_) => {}
                }
                callees
                    .iter()
                    .for_each(|&callee| _ = self.callers.entry(callee).or_default().insert(id));
            }
        }
        while let Some((id, effect)) = pending.pop() {
            spend(1);
            if self.effects.entry(id).or_default().insert(effect) {
                pending.extend(
                    self.callers.get(&id).into_iter().flatten().map(|&caller| (caller, effect)),
                );
            }
        }
    }

    /// Only what a program can get out of an object counts. It gets nothing out of a rope or a
    /// continuation, and the current port is followed in another way.
    fn find_holders(&mut self, solution: &Solution, state: &mut State) {
        let boxes = if self.is_port_scoped { self.printing.port_boxes(state) } else { Set::EMPTY };
        let (values, unknown) = (solution.values(), solution.unknown());
        let is_continuation = |&id: &ProducerId| {
            values.as_object(id).is_some_and(|it| it.class == Class::Continuation)
        };
        let mut changing = vec![unknown.pair, unknown.list_pair];
        for (id, object) in values.objects() {
            if matches!(object.class, Class::Rope(_) | Class::Continuation)
                || state.store.values.covers(boxes, id)
            {
                continue;
            }
            let mut fields: Vec<_> = solution.fields(id).collect();
            let takes = |set: &Set| values.peek(*set).iter().any(is_continuation);
            if fields.iter().any(takes) {
                fields.retain(takes);
            }
            for held in fields.into_iter().flat_map(|set| values.peek(set)) {
                spend(1);
                if values.as_object(*held).is_some() {
                    self.holders.entry(*held).or_default().push(id);
                }
            }
            changing.extend((values.kind(id) == PAIR && is_assigned(state, id)).then_some(id));
        }
        let vectors = values
            .objects()
            .filter(|(_, it)| matches!(it.class, Class::Vector(_) | Class::Record(_)));
        changing.extend(vectors.map(|(id, _)| id));
        self.may_hold_cycle = self.holders_of(changing).0;
    }

    pub fn holders_of(&self, mut pending: Vec<ProducerId>) -> Holders {
        let mut found = FxHashSet::default();
        while let Some(id) = pending.pop() {
            spend(1);
            if found.insert(id) {
                pending.extend(self.holders.get(&id).into_iter().flatten());
            }
        }
        Holders(found)
    }

    /// The list of the calls of `dynamic-wind` does not count, since it follows the calls. Nor does
    /// the handler, unless it is asked for.
    pub fn is_global(&self, solution: &Solution, holders: &Holders, with_handler: bool) -> bool {
        let counts = |global| {
            Some(global) != self.printing.winds
                && (with_handler || Some(global) != self.printing.handler)
        };
        self.globals.iter().any(|&(global, set)| counts(global) && holders.in_set(solution, set))
    }

    /// The activations whose continuation is taken, each with that.
    pub fn takers<'s>(
        &'s self,
        solution: &'s Solution,
    ) -> impl Iterator<Item = (ActivationId, ProducerId)> + 's {
        let activations = solution.activations().iter().enumerate();
        activations
            .filter_map(|(id, it)| Some((id.into(), solution.values().only(it.continuation?)?)))
    }

    /// Whether only the library rebinds the current port, and none of these ports is kept in a
    /// global or passes into or out of the extent of such a binding.
    fn stay_in_their_extents(
        &self,
        code: &Code,
        solution: &Solution,
        ports: Vec<ProducerId>,
    ) -> bool {
        let holders = self.holders_of(ports);
        let activation = |id: ActivationId| &solution.activations()[id.index()];
        let is_sealed = |caller: ActivationId, &wind: &ActivationId| {
            activation(caller)
                .procedure()
                .is_some_and(|id| !code.procedures[id.index()].span.is_known())
                && !holders.in_result(solution, wind)
                && !holders
                    .in_set(solution, solution.read(activation(wind).parameter(THUNK as u32)))
        };
        let are_sealed = self.traces.iter().all(|(&caller, trace)| {
            trace.edges.iter().flatten().all(|(event, _)| match event {
                Event::Call { callees, binding: Some(_), .. } => {
                    callees.iter().all(|wind| is_sealed(caller, wind))
                }
                _ => true,
            })
        });
        self.is_port_scoped
            && are_sealed
            && !self.is_global(solution, &holders, true)
            && !self.takers(solution).any(|(taker, _)| holders.in_result(solution, taker))
    }

    /// A continuation outlives its activation only by way of a result, a global or an assignment.
    fn find_reentrant(&mut self, solution: &Solution, state: &mut State) {
        let thrown: FxHashSet<_> = self
            .effects
            .values()
            .flatten()
            .filter_map(|&it| if let Effect::Throws(to) = it { Some(to) } else { None })
            .collect();
        let takers: Vec<_> = self.takers(solution).collect();
        for &(taker, continuation) in takers.iter().filter(|(_, it)| thrown.contains(it)) {
            let holders = self.holders_of(vec![continuation]);
            let is_stored = holders.in_frame(solution, taker)
                && holders.0.iter().any(|&id| is_assigned(state, id));
            if is_stored
                || self.is_global(solution, &holders, false)
                || takers.iter().any(|&(other, _)| holders.in_result(solution, other))
            {
                self.reentrant.insert(continuation);
            }
        }
    }
}

fn is_assigned(state: &mut State, id: ProducerId) -> bool {
    let object = state.store.values.as_object(id).filter(|it| it.class != Class::Continuation);
    (0..object.map_or(0, |it| it.fields)).any(|index| state.store.field(id, index).1)
}

/// Whether `current-output-port` is ever called on one operand, which sets it.
fn sets_port(printing: Printing, solution: &Solution, state: &mut State) -> bool {
    let parameter = printing.parameter(state);
    solution.activations().iter().any(|activation| {
        let Body::Procedure { closure, .. } = activation.body else { return false };
        state.store.values.covers(parameter, closure) && {
            let rest = state.store.of_pairs(solution.read(activation.parameter(0)), CDR);
            state.store.values.may_be(rest, NULL)
        }
    })
}
