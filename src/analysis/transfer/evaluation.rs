//! The grammar interpretation: the paper's **Figure 3**, second half.
//!
//! One `Evaluation` takes the core once through one procedure's body, along every path.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::calls::Arguments;
use super::facts::{Facts, Origin, Term, Terms};
use super::trace::{Event, Point, Trace};
use super::{Engine, Setting, primitives};
use crate::analysis::domain::kinds::PROCEDURE;
use crate::analysis::domain::store::Which;
use crate::analysis::domain::{
    Activation, ActivationId, Body, Class, ContextId, Flag, Object, Set, Site, Snapshots, State,
    Values, Widening,
};
use crate::analysis::policy::Limits;
use crate::builtins::primitives::Primitive;
use crate::ir::GlobalId;
use crate::semantics::{
    Branch, Callee, Code, ConstantId, Interpretation, Label, ProcedureId, Stack,
};

use crate::standard::Folder;

/// The first term of an evaluation. Those of its parameters and its captured variables follow.
const OWN_CLOSURE: Term = Term(0);

/// The path has given its result, or no standard run can get further along it.
pub struct Stopped;

pub type Step<T> = Result<T, Stopped>;

pub struct Evaluation<'a> {
    pub setting: Setting<'a>,
    pub state: &'a mut State,
    pub engine: &'a mut dyn Engine,
    pub terms: Terms,
    pub facts: Facts,
    pub activation: ActivationId,
    pub context: ContextId,
    pub parameters: SmallVec<[Term; 8]>,
    /// The terms of the globals that never change, so that tests of them narrow too.
    pub globals: FxHashMap<GlobalId, Term>,
    /// The activations that it has called so far.
    pub called: FxHashSet<ActivationId>,
    /// The closures that this body has made, each with its instruction and its variables.
    pub closures: FxHashMap<Term, (ProcedureId, Label, Vec<Term>)>,
    /// For each callee that is being evaluated in place, the paths that have returned from it.
    pub returns: Vec<Vec<(Facts, Option<Term>)>>,
    pub trace: Option<Trace>,
}

/// Adds to the state all that an activation can do with what its parameters now hold.
pub fn evaluate(setting: Setting, state: &mut State, engine: &mut dyn Engine, id: ActivationId) {
    run(setting, state, engine, id, None);
}

/// The same, giving the paths that it takes.
pub fn trace(
    setting: Setting,
    state: &mut State,
    engine: &mut dyn Engine,
    id: ActivationId,
) -> Trace {
    run(setting, state, engine, id, Some(Trace::default())).unwrap_or_default()
}

fn run(
    setting: Setting,
    state: &mut State,
    engine: &mut dyn Engine,
    id: ActivationId,
    trace: Option<Trace>,
) -> Option<Trace> {
    let (body, code) = (state[id].body, setting.problem.code);
    let Activation { calls, misfits, .. } = &mut state.activations[id.index()];
    calls.clear();
    misfits.clear();
    let parameters =
        (0..state[id].parameters).map(|i| state.store.snapshot(state[id].parameter(i)));
    let arguments: Snapshots = parameters.collect();
    let (at, size, captures) = match body {
        Body::Procedure { procedure, .. } => {
            let procedure = &code.procedures[procedure.index()];
            (procedure.entry, procedure.size, procedure.captures.len())
        }
        Body::Dispatch { site, .. } => (site.at, 0, 0),
    };
    let mut evaluation = Evaluation {
        setting,
        context: state[id].context(),
        state,
        engine,
        terms: Terms::with_capacity(size as usize + 1 + arguments.len() + captures),
        facts: Facts {
            known: im::OrdMap::new(),
            variables: Default::default(),
            at,
            point: Point(0),
        },
        activation: id,
        parameters: SmallVec::new(),
        globals: FxHashMap::default(),
        called: FxHashSet::default(),
        closures: FxHashMap::default(),
        returns: Vec::new(),
        trace,
    };
    match body {
        Body::Procedure { procedure, closure, .. } => {
            let procedure = &code.procedures[procedure.index()];
            let mut slots = Vec::with_capacity(procedure.frame_size as usize);
            let own = evaluation.values().single(closure);
            slots.push(evaluation.term(own, Origin::Unknown));
            slots.extend(arguments.iter().map(|&value| evaluation.term(value, Origin::Unknown)));
            evaluation.parameters = SmallVec::from_slice(&slots[1..]);
            for cell in evaluation.values().as_object(closure).iter().flat_map(Object::cells) {
                let value = evaluation.state.store.snapshot(cell);
                evaluation.term(value, Origin::Unknown);
            }
            evaluation.evaluate(procedure, slots);
        }
        Body::Dispatch { callees, .. } => {
            let result = evaluation.noting_call(&[], |e| {
                let (result, _) = e.call_each(callees, false, Arguments::Spread(&arguments));
                e.value(result)
            });
            result.into_iter().for_each(|result| evaluation.give_result(result));
        }
    }
    evaluation.trace
}

impl<'a> Evaluation<'a> {
    pub fn code(&self) -> &'a Code {
        self.setting.problem.code
    }

    pub fn limits(&self) -> &'a Limits {
        &self.setting.policy.limits
    }

    pub fn folder(&self) -> Folder {
        Folder::new(self.code().dialect)
    }

    pub fn values(&mut self) -> &mut Values {
        &mut self.state.store.values
    }

    pub fn site(&self) -> Site {
        Site { at: self.facts.at, context: self.context }
    }

    /// Carries out an instruction, and shows its operands and result to an engine that asks.
    fn observed(
        &mut self,
        at: Label,
        operands: &[Term],
        step: impl FnOnce(&mut Self) -> Step<Term>,
    ) -> Step<Term> {
        self.facts.at = at;
        if !self.engine.observes() {
            return step(self);
        }
        let operands: Vec<_> = operands.iter().map(|&term| self.current(term)).collect();
        let result = step(self);
        let set = result.as_ref().map_or(Set::EMPTY, |&term| self.current(term));
        self.engine.observe(at, &operands, set);
        result
    }

    /// The one object that this site makes, from these terms.
    pub fn make(&mut self, class: Class, fields: &[Term]) -> Term {
        let (site, fields) = (self.site(), self.hand_on_all(fields));
        let set = self.state.store.make(site, Which::Only, class, &fields);
        self.term(set, Origin::Unknown)
    }

    /// Stores into a field of each target, which goes on holding its earlier values too.
    pub fn assign(&mut self, targets: Set, index: u32, value: Set) {
        let values = &self.state.store.values;
        let mut objects = values.peek(targets).iter().filter_map(|&id| values.as_object(id));
        // A large constant is described as input is.
        if objects.any(|it| it.class != Class::Box && (it.site.is_none() || it.is_input())) {
            self.state.raise(Flag::ConstantChanged);
        }
        let (site, cells) = (self.site(), self.state.store.assign(targets, index, value));
        self.state.widened.extend(cells.into_iter().map(|cell| (Widening::Store(cell), site)));
    }
}

impl Interpretation for Evaluation<'_> {
    type Value = Term;
    type Facts = Facts;
    type Stop = Stopped;

    const FORKS: bool = true;

    fn constant(&mut self, at: Label, constant: ConstantId) -> Term {
        let (datum, place) =
            (&self.code().constants[constant.index()], self.code().spans[at.index()]);
        let State { constants, store, .. } = &mut *self.state;
        let set = *constants[constant.index()].get_or_insert_with(|| store.constant(datum));
        self.term(
            set,
            if datum.as_atom().is_some() { Origin::Constant(place) } else { Origin::Unknown },
        )
    }

    fn global(&mut self, at: Label, global: GlobalId) -> Step<Term> {
        self.observed(at, &[], |this| this.read_global(global))
    }

    fn set_global(&mut self, at: Label, global: GlobalId, value: Term) {
        self.facts.at = at;
        self.write_global(global, value);
    }

    fn closure(&mut self, at: Label, procedure: ProcedureId, captured: &[Term]) -> Term {
        self.facts.at = at;
        captured.iter().for_each(|&variable| self.share_variable(variable));
        let closure = self.make(Class::Closure(procedure), captured);
        self.closures.insert(closure, (procedure, at, captured.to_vec()));
        closure
    }

    fn captured(&mut self, closure: Term, index: u32) -> Term {
        if let Some((.., captured)) = self.closures.get(&closure) {
            return captured[index as usize];
        }
        if closure == OWN_CLOSURE {
            return Term(closure.0 + 1 + self.parameters.len() as u32 + index);
        }
        self.part(closure, index).unwrap_or_else(|Stopped| self.term(Set::EMPTY, Origin::Unknown))
    }

    fn primitive(&mut self, at: Label, primitive: Primitive, operands: &[Term]) -> Step<Term> {
        self.observed(at, operands, |this| {
            this.note_primitive(primitive, operands);
            primitives::apply(this, primitive, operands)
        })
    }

    fn cond(&mut self, test: Term, expected: bool) -> Step<Branch<Facts>> {
        let before = self.facts.clone();
        let can_fail = self.assume(test, !expected).is_ok();
        let otherwise = std::mem::replace(&mut self.facts, before);
        match (self.assume(test, expected).is_ok(), can_fail) {
            (true, true) => Ok(Branch::Both(otherwise)),
            (true, false) => Ok(Branch::Then),
            (false, true) => {
                self.facts = otherwise;
                Ok(Branch::Else)
            }
            (false, false) => Err(Stopped),
        }
    }

    fn call(
        &mut self,
        at: Label,
        stack: &mut Stack<Term>,
        callee: usize,
        count: u32,
        direct: bool,
    ) -> Step<Callee<Term>> {
        let frame = &stack.values[callee..][..=count as usize];
        let result = self.observed(at, frame, |this| {
            this.note_operator(frame[0], Some(count));
            let callees = this.require(frame[0], PROCEDURE)?;
            this.call_terms(callees, direct, frame)
        });
        result.map(Callee::Result)
    }

    fn apply(&mut self, at: Label, stack: &mut Stack<Term>, callee: usize) -> Step<Callee<Term>> {
        let (operator, list) = (stack.values[callee], stack.values[callee + 1]);
        let result = self.observed(at, &[operator, list], |this| {
            this.note_operator(operator, None);
            let callees = this.require(operator, PROCEDURE)?;
            if let Some(frame) = this.spread(callees, operator, list) {
                let frame = frame.inspect_err(|Stopped| this.note_misfit(callees))?;
                return this.call_terms(callees, false, &frame);
            }
            let list = this.export(list, 0);
            this.noting_call(&[], |this| {
                let (result, _) = this.call_each(callees, false, Arguments::List(list));
                this.value(result)
            })
        });
        result.map(Callee::Result)
    }

    fn continuation(&mut self, _: &Stack<Term>, _: usize) -> Term {
        if self.state.store.contexts.is_loading(self.context) {
            self.state.raise(Flag::Reentry);
        }
        self.note_continuation();
        self.own_continuation()
    }

    fn throw(&mut self, _: &mut Stack<Term>, continuation: Term, value: Term) -> Step<usize> {
        let (targets, value) = (self.current(continuation), self.export(value, 0));
        self.note(Event::Throw(targets));
        for &target in self.values().members(targets).iter() {
            if self.values().as_object(target).is_some_and(|o| o.class == Class::Continuation) {
                self.state.store.fill(target, &[value]);
            }
        }
        Err(Stopped)
    }

    fn finish(&mut self, value: Term) -> Stopped {
        match self.returns.last_mut() {
            Some(paths) => paths.push((self.facts.clone(), Some(value))),
            None => self.give_result(value),
        }
        Stopped
    }

    fn suspend(&mut self) -> Facts {
        self.facts.clone()
    }

    fn join(&mut self, paths: Vec<(Facts, Option<Term>)>) -> Option<Term> {
        self.merge(paths)
    }
}
