//! The grammar interpretation: the paper's **Figure 3**, second half.
//!
//! One `Evaluation` takes the core once through one procedure's body, along every path.

use rustc_hash::FxHashMap;

use crate::analysis::domain::kinds::{FALSE, PROCEDURE};
use crate::analysis::domain::store::Which;
use crate::analysis::domain::{Class, Set, Values};
use crate::analysis::engine::calls::Arguments;
use crate::analysis::engine::cells::ActivationId;
use crate::analysis::engine::solver::Solver;
use crate::analysis::policy::contexts::{ContextId, Site};
use crate::analysis::transfer::facts::{Facts, Implied, Origin, Term, Terms};
use crate::analysis::transfer::primitives;
use crate::builtins::primitives::Primitive;
use crate::ir::GlobalId;
use crate::semantics::{
    Branch, Callee, ConstantId, Interpretation, Label, Procedure, ProcedureId, Stack,
};

/// A coarse attempt cannot afford to carry each key of a large table in place of a sort.
const LARGEST_COARSE_SUMMARY: usize = 32;

/// The path has given its result, or no standard run can get further along it.
pub struct Stopped;

pub type Step<T> = Result<T, Stopped>;

pub struct Evaluation<'solver, 'code> {
    pub solver: &'solver mut Solver<'code>,
    pub terms: Terms,
    pub facts: Facts,
    activation: ActivationId,
    pub context: ContextId,
    parameters: Vec<Term>,
    /// The terms of the globals that never change, so that tests of them narrow too.
    globals: FxHashMap<GlobalId, Term>,
    /// The closures that this body has made, each with its instruction and its variables.
    pub closures: FxHashMap<Term, (ProcedureId, Label, Vec<Term>)>,
    /// For each helper that is being evaluated in place, the paths that have returned from it.
    pub returns: Vec<Vec<(Facts, Option<Term>)>>,
}

impl<'solver, 'code> Evaluation<'solver, 'code> {
    /// Runs a procedure on the values of its closure and its parameters.
    pub fn run(
        solver: &'solver mut Solver<'code>,
        activation: ActivationId,
        context: ContextId,
        procedure: &Procedure,
        frame: &[Set],
    ) {
        let mut evaluation = Self {
            solver,
            terms: Terms::default(),
            facts: Facts { known: im::OrdMap::new(), at: procedure.entry },
            activation,
            context,
            parameters: Vec::new(),
            globals: FxHashMap::default(),
            closures: FxHashMap::default(),
            returns: Vec::new(),
        };
        let slots: Vec<_> =
            frame.iter().map(|&set| evaluation.term(set, Origin::Unknown)).collect();
        evaluation.parameters = slots[1..].to_vec();
        evaluation.evaluate(procedure, slots);
    }

    pub fn values(&mut self) -> &mut Values {
        &mut self.solver.store.values
    }

    pub fn site(&self) -> Site {
        Site { at: self.facts.at, context: self.context }
    }

    /// The one object that this site makes, from these terms.
    pub fn make(&mut self, class: Class, fields: &[Term]) -> Term {
        let (site, fields) = (self.site(), self.export_all(fields));
        let set = self.solver.store.make(site, Which::Only, class, &fields);
        self.term(set, Origin::Unknown)
    }

    /// Narrows the operands of a call that has returned by what the callee's tests established.
    fn learn_from(
        &mut self,
        callees: &[ActivationId],
        operands: &[Term],
        result: Term,
    ) -> Step<()> {
        let mut implied = Implied::default();
        for (index, &operand) in operands.iter().enumerate() {
            let Some(sets) = self.solver.joint_summary(callees, index) else { break };
            let either = self.values().union(sets[0], sets[1]);
            if either != Set::UNTESTED {
                self.narrow(operand, either)?;
            }
            for (facts, set) in implied.iter_mut().zip(sets) {
                facts.extend((set != either).then_some((operand, set)));
            }
        }
        self.implying(result, implied);
        Ok(())
    }

    /// Records what is known of the parameters, given that the result has this truth.
    fn summarize(&mut self, truth: bool) {
        for index in 0..self.parameters.len() {
            let Some(cells) = self.solver.summary(self.activation, index) else { break };
            let parameter = self.parameters[index];
            let operand = 1 + 2 * index + usize::from(truth);
            let is_tested = self.is_tested(parameter);
            let mut set = if is_tested { self.export(parameter, operand) } else { Set::UNTESTED };
            if self.values().input_absorbs && self.values().len(set) > LARGEST_COARSE_SUMMARY {
                set = Set::UNTESTED;
            }
            self.solver.store.join(cells[usize::from(truth)], set);
        }
    }
}

impl Interpretation for Evaluation<'_, '_> {
    type Value = Term;
    type Facts = Facts;
    type Stop = Stopped;

    const FORKS: bool = true;

    fn constant(&mut self, at: Label, constant: ConstantId) -> Term {
        let set = self.solver.constant(constant);
        let is_atom = self.solver.code.constants[constant.index()].as_atom().is_some();
        let place = self.solver.code.spans[at.index()];
        self.term(set, if is_atom { Origin::Constant(place) } else { Origin::Unknown })
    }

    fn global(&mut self, at: Label, global: GlobalId) -> Step<Term> {
        if let Some(&term) = self.globals.get(&global) {
            return Ok(term);
        }
        let set = self.solver.global(global, Site { at, context: self.context });
        let term = self.value(set)?;
        if self.solver.is_fixed(global) {
            self.globals.insert(global, term);
        }
        Ok(term)
    }

    fn set_global(&mut self, global: GlobalId, value: Term) {
        let (cell, set) = (self.solver.global_cell(global), self.export(value, 0));
        self.solver.store.join(cell, set);
    }

    fn closure(&mut self, at: Label, procedure: ProcedureId, captured: &[Term]) -> Term {
        self.facts.at = at;
        let closure = self.make(Class::Closure(procedure), captured);
        self.closures.insert(closure, (procedure, at, captured.to_vec()));
        closure
    }

    fn captured(&mut self, closure: Term, index: u32) -> Term {
        if let Some((.., captured)) = self.closures.get(&closure) {
            return captured[index as usize];
        }
        self.part(closure, index).unwrap_or_else(|Stopped| self.term(Set::EMPTY, Origin::Unknown))
    }

    fn primitive(&mut self, at: Label, primitive: Primitive, operands: &[Term]) -> Step<Term> {
        self.facts.at = at;
        primitives::apply(self, primitive, operands)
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
        self.facts.at = at;
        let frame = &stack.values[callee..][..=count as usize];
        let (operands, callees) = (&frame[1..], self.require(frame[0], PROCEDURE)?);
        if let Some(result) = self.call_in_place(callees, direct, frame) {
            return result.map(Callee::Result);
        }
        let callees = self.as_now_known(frame[0], operands.len()).unwrap_or(callees);
        let (site, arguments) = (self.site(), self.export_all(operands));
        let (set, entered) = self.solver.call(site, direct, callees, Arguments::Spread(&arguments));
        let result = self.value(set)?;
        self.learn_from(&entered, operands, result)?;
        Ok(Callee::Result(result))
    }

    fn apply(&mut self, at: Label, stack: &mut Stack<Term>, callee: usize) -> Step<Callee<Term>> {
        self.facts.at = at;
        let callees = self.require(stack.values[callee], PROCEDURE)?;
        let (site, list) = (self.site(), self.export(stack.values[callee + 1], 0));
        let (set, _) = self.solver.call(site, false, callees, Arguments::List(list));
        self.value(set).map(Callee::Result)
    }

    fn continuation(&mut self, _: &Stack<Term>, _: usize) -> Term {
        let set = self.solver.continuation(self.activation);
        self.solver.note_continuation(self.site());
        self.term(set, Origin::Unknown)
    }

    fn throw(&mut self, _: &mut Stack<Term>, continuation: Term, value: Term) -> Step<usize> {
        let (targets, value) = (self.current(continuation), self.export(value, 0));
        for &target in self.values().members(targets).iter() {
            if self.values().as_object(target).is_some_and(|o| o.class == Class::Continuation) {
                self.solver.store.fill(target, &[value]);
            }
        }
        Err(Stopped)
    }

    fn finish(&mut self, value: Term) -> Stopped {
        if let Some(paths) = self.returns.last_mut() {
            paths.push((self.facts.clone(), Some(value)));
            return Stopped;
        }
        let (cell, set) = (self.solver.result(self.activation), self.export(value, 0));
        self.solver.store.join(cell, set);
        if self.solver.summary(self.activation, 0).is_some() {
            let facts = self.facts.clone();
            for (truth, kinds) in [(false, FALSE), (true, !FALSE)] {
                // Returning a parameter is no test of it, unless its truth is in doubt.
                let is_certain = self.values().select(set, kinds) == set;
                let is_plain = is_certain && self.parameters.contains(&value);
                if is_plain || self.assume(value, truth).is_ok() {
                    self.summarize(truth);
                }
                self.facts = facts.clone();
            }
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
