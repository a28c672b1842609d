//! Activations: procedures in contexts, with a nonterminal for each parameter and the result.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use crate::analysis::domain::kinds::{NULL, PAIR};
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{CellId, Class, Object, ProducerId, Set};
use crate::analysis::engine::cells::ActivationId;
use crate::analysis::engine::solver::Solver;
use crate::analysis::policy::contexts::{ContextId, Site};
use crate::analysis::transfer::evaluation::Evaluation;
use crate::semantics::{Procedure, ProcedureId};
use crate::support::deeper;

/// A procedure of at most this many instructions tells its callers what its tests established.
const SMALL: u32 = 120;
/// Calls of more procedures than this share the work of passing their arguments to each.
const MANY_CALLEES: usize = 16;

/// The activations that serve one call of one closure.
pub type Entered = SmallVec<[ActivationId; 1]>;

#[derive(Default)]
pub struct Activations {
    pub all: Vec<Activation>,
    /// The results that no one activation holds: of calls split into cases, or evaluated in place.
    pub other_results: IndexSet<(Set, ProcedureId), FxBuildHasher>,
    by_closure: FxHashMap<(ProducerId, ContextId), ActivationId>,
    by_callees: FxHashMap<(Set, usize), ActivationId>,
}

#[derive(Clone, Copy)]
pub struct Activation {
    pub body: Body,
    /// The result, followed by the parameters and then by two cells for each one summarized.
    pub result: CellId,
    pub parameters: u32,
    summarized: u32,
    continuation: Option<Set>,
    is_running: bool,
}

#[derive(Clone, Copy)]
pub enum Body {
    Procedure {
        procedure: ProcedureId,
        closure: Set,
        context: ContextId,
    },
    /// Calls each of many procedures. With n continuations called from n places, this makes the
    /// work linear.
    Dispatch {
        callees: Set,
        site: Site,
    },
}

#[derive(Clone, Copy)]
pub enum Arguments<'a> {
    Spread(&'a [Set]),
    List(Set),
}

impl Activation {
    pub fn parameter(&self, index: u32) -> CellId {
        CellId(self.result.0 + 1 + index)
    }
}

impl Solver<'_> {
    /// The result of a call so far, and the activations that give it if there is only one callee.
    pub fn call(
        &mut self,
        site: Site,
        direct: bool,
        callees: Set,
        arguments: Arguments,
    ) -> (Set, Entered) {
        if let Some(closure) = self.store.values.only(callees) {
            let entered = self.enter(site, direct, closure, arguments).unwrap_or_default();
            return (self.joint_answer(&entered), entered);
        }
        let result = match arguments {
            Arguments::Spread(sets) if self.store.values.len(callees) > MANY_CALLEES => {
                let key = (callees, sets.len());
                let known = self.activations.by_callees.get(&key).copied();
                let dispatch = known.unwrap_or_else(|| {
                    self.activate(Body::Dispatch { callees, site }, sets.len() as u32, 0)
                });
                self.activations.by_callees.insert(key, dispatch);
                self.pass(dispatch, sets);
                self.answer(dispatch)
            }
            _ => self.call_each(site, direct, callees, arguments),
        };
        (result, Entered::new())
    }

    fn call_each(&mut self, site: Site, direct: bool, callees: Set, arguments: Arguments) -> Set {
        let mut results = Vec::new();
        for &closure in self.store.values.members(callees).iter() {
            if let Some(entered) = self.enter(site, direct, closure, arguments) {
                results.push(self.joint_answer(&entered));
            }
        }
        self.store.values.union_all(results)
    }

    /// Passes the arguments to a closure, unless their number is wrong.
    fn enter(
        &mut self,
        site: Site,
        direct: bool,
        closure: ProducerId,
        arguments: Arguments,
    ) -> Option<Entered> {
        let object = self.store.values.as_object(closure)?;
        let Class::Closure(id) = object.class else { return None };
        let procedure = &self.code.procedures[id.index()];
        let parameters = self.bind(site, procedure, arguments)?;
        let home = object.site?.context;
        let mut context = self.contexts.of_call(self.code, site, direct, procedure, home);
        if !direct && let Some(message) = self.message(id, &parameters) {
            context = self.contexts.with_case(context, Some(message));
        }
        Some(self.start_cases(closure, id, context, parameters))
    }

    pub fn start_cases(
        &mut self,
        closure: ProducerId,
        id: ProcedureId,
        context: ContextId,
        mut parameters: Vec<Set>,
    ) -> Entered {
        let Some((index, cases)) = self.cases(id, &parameters) else {
            return smallvec![self.start(closure, id, context, &parameters)];
        };
        let start = |(case, set)| {
            parameters[index] = set;
            let context = self.contexts.with_case(context, case);
            self.start(closure, id, context, &parameters)
        };
        cases.into_iter().map(start).collect()
    }

    pub fn start(
        &mut self,
        closure: ProducerId,
        id: ProcedureId,
        context: ContextId,
        parameters: &[Set],
    ) -> ActivationId {
        let known = self.activations.by_closure.get(&(closure, context)).copied();
        let activation = known.unwrap_or_else(|| {
            let procedure = &self.code.procedures[id.index()];
            let summarized = if procedure.size <= SMALL { procedure.required } else { 0 };
            let set = self.store.values.single(closure);
            let body = Body::Procedure { procedure: id, closure: set, context };
            let activation = self.activate(body, parameters.len() as u32, summarized);
            self.activations.by_closure.insert((closure, context), activation);
            activation
        });
        self.pass(activation, parameters);
        activation
    }

    fn bind(&mut self, site: Site, callee: &Procedure, arguments: Arguments) -> Option<Vec<Set>> {
        let required = callee.required as usize;
        let (mut parameters, rest) = match arguments {
            Arguments::Spread(sets) if !callee.has_rest => {
                return (sets.len() == required).then(|| sets.to_vec());
            }
            Arguments::Spread(sets) => {
                let (first, more) = sets.split_at_checked(required)?;
                (first.to_vec(), self.store.list(site, more))
            }
            // The rest list is described by the producers of the list that it is a copy of.
            Arguments::List(mut list) => {
                let mut first = Vec::new();
                for _ in 0..required {
                    first.push(self.store.of_pairs(list, CAR));
                    list = self.store.of_pairs(list, CDR);
                }
                (first, self.store.values.select(list, NULL | PAIR))
            }
        };
        let allowed = if callee.has_rest { NULL | PAIR } else { NULL };
        parameters.extend(callee.has_rest.then_some(rest));
        (self.store.values.may_be(rest, allowed) && !parameters.contains(&Set::EMPTY))
            .then_some(parameters)
    }

    fn activate(&mut self, body: Body, parameters: u32, summarized: u32) -> ActivationId {
        let id = ActivationId::from(self.activations.all.len());
        self.activations.all.push(Activation {
            body,
            result: self.store.cells.add(1 + parameters + 2 * summarized),
            parameters,
            summarized,
            continuation: None,
            is_running: false,
        });
        self.store.cells.schedule(id);
        id
    }

    fn pass(&mut self, callee: ActivationId, parameters: &[Set]) {
        let activation = self.activations.all[callee.index()];
        for (index, &set) in (0..).zip(parameters) {
            self.store.join(activation.parameter(index), set);
        }
    }

    /// The callee's result. It is brought up to date first if that is cheap or if there is none
    /// yet, which saves evaluating the caller again for each call that it makes.
    fn answer(&mut self, callee: ActivationId) -> Set {
        let Activation { result, summarized, is_running, .. } =
            self.activations.all[callee.index()];
        if is_running {
            return self.store.cells.read_lagging(&mut self.store.values, result);
        }
        if (summarized > 0 || self.store.cells.is_empty(result))
            && !self.is_exhausted()
            && self.store.cells.claim(callee)
        {
            deeper(|| self.evaluate(callee));
        }
        self.store.read(result)
    }

    fn joint_answer(&mut self, entered: &[ActivationId]) -> Set {
        if let &[only] = entered {
            return self.answer(only);
        }
        let answers = entered.iter().map(|&case| self.answer(case)).collect();
        let set = self.store.values.union_all(answers);
        if let Some(first) = entered.first()
            && let Body::Procedure { procedure, .. } = self.activations.all[first.index()].body
        {
            self.activations.other_results.insert((set, procedure));
        }
        set
    }

    pub fn evaluate(&mut self, id: ActivationId) {
        let activation = self.activations.all[id.index()];
        let caller = self.store.cells.reader.replace(id);
        self.activations.all[id.index()].is_running = true;
        self.store.cells.settle(&mut self.store.values, activation.result);
        let mut frame = vec![Set::EMPTY];
        frame.extend((0..activation.parameters).map(|i| self.store.read(activation.parameter(i))));
        match activation.body {
            Body::Procedure { procedure, closure, context } => {
                frame[0] = closure;
                let procedure = &self.code.procedures[procedure.index()];
                Evaluation::run(self, id, context, procedure, &frame);
            }
            Body::Dispatch { callees, site } => {
                let result = self.call_each(site, false, callees, Arguments::Spread(&frame[1..]));
                self.store.join(activation.result, result);
            }
        }
        self.activations.all[id.index()].is_running = false;
        self.store.cells.reader = caller;
    }

    pub fn result(&self, activation: ActivationId) -> CellId {
        self.activations.all[activation.index()].result
    }

    /// The cells that hold what a parameter can be when the result is false, and when it is true.
    pub fn summary(&self, activation: ActivationId, parameter: usize) -> Option<[CellId; 2]> {
        let activation = &self.activations.all[activation.index()];
        let first = activation.parameters + 2 * parameter as u32;
        (parameter < activation.summarized as usize)
            .then(|| [activation.parameter(first), activation.parameter(first + 1)])
    }

    /// What a parameter can be in any of these, when the result is false and when it is true.
    pub fn joint_summary(
        &mut self,
        entered: &[ActivationId],
        parameter: usize,
    ) -> Option<[Set; 2]> {
        let mut joint = entered.first().map(|_| [Set::EMPTY; 2])?;
        for &case in entered {
            for (set, cell) in joint.iter_mut().zip(self.summary(case, parameter)?) {
                let own = self.store.read(cell);
                *set = self.store.values.union(*set, own);
            }
        }
        Some(joint)
    }

    /// Throwing to an activation's continuation joins into its result, whatever it has tested.
    pub fn continuation(&mut self, id: ActivationId) -> Set {
        let Activation { result, summarized, continuation, .. } = self.activations.all[id.index()];
        if let Some(set) = continuation {
            return set;
        }
        for parameter in 0..summarized as usize {
            for cell in self.summary(id, parameter).into_iter().flatten() {
                self.store.join(cell, Set::UNTESTED);
            }
        }
        let object = Object { class: Class::Continuation, first: result, fields: 1, site: None };
        let producer = self.store.values.add_object(object, &[]);
        let set = self.store.values.single(producer);
        self.activations.all[id.index()].continuation = Some(set);
        set
    }
}
