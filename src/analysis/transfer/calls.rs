//! Calls: the arguments join into the callee's parameters, and the answer is its nonterminal.

use smallvec::SmallVec;

use super::evaluation::{Evaluation, Step};
use super::facts::{Implied, Origin, Term};
use super::trace::Event;
use crate::analysis::domain::kinds::{FALSE, NULL, PAIR};
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{ActivationId, Body, Call, Class, Object, ProducerId, Set, Sets};
use crate::analysis::policy::Policy;
use crate::semantics::Procedure;

/// The activations that serve one call.
type Entered = SmallVec<[ActivationId; 1]>;

#[derive(Clone, Copy)]
pub enum Arguments<'a> {
    Spread(&'a [Set]),
    List(Set),
}

impl Evaluation<'_> {
    /// `frame` is the callee's term followed by those of its operands.
    pub fn call_terms(&mut self, callees: Set, direct: bool, frame: &[Term]) -> Step<Term> {
        let model = self.model_of_call(callees, &frame[1..]);
        if let Some(result) = model.or_else(|| self.call_in_place(callees, direct, frame)) {
            return result;
        }
        let result = self.noting_call(frame, |e| e.call_activations(callees, direct, frame))?;
        self.run_on_atoms(frame, result)
    }

    /// The frame of an `apply`, if the callee takes a fixed number of operands. They are then parts
    /// of the list, and what the callee finds out about them is known of the list.
    pub fn spread(
        &mut self,
        callees: Set,
        callee: Term,
        mut list: Term,
    ) -> Option<Step<Vec<Term>>> {
        let only = self.values().only(callees)?;
        let procedure = &self.code().procedures[self.values().as_closure(only)?.0.index()];
        (!procedure.has_rest).then(|| {
            let mut frame = vec![callee];
            for _ in 0..procedure.required {
                self.require(list, PAIR)?;
                frame.push(self.part(list, CAR)?);
                list = self.part(list, CDR)?;
            }
            self.require(list, NULL).map(|_| frame)
        })
    }

    fn call_activations(&mut self, callees: Set, direct: bool, frame: &[Term]) -> Step<Term> {
        let operands = &frame[1..];
        let callees = self.as_now_known(frame[0], operands.len()).unwrap_or(callees);
        let arguments = self.export_all(operands);
        let (set, entered) = if self.values().len(callees) > self.limits().many_callees {
            let body = Body::Dispatch { callees, site: self.site() };
            let dispatch = self.state.activate(body, &arguments, 0);
            self.note_call(dispatch, &arguments);
            (self.answer(&[dispatch]), Entered::new())
        } else {
            self.call_each(callees, direct, Arguments::Spread(&arguments))
        };
        let result = self.value(set)?;
        if self.values().len(callees) == 1 {
            self.learn_from(&entered, operands, result)?;
        }
        Ok(result)
    }

    /// The result of a call so far, and the activations that give it.
    pub fn call_each(
        &mut self,
        callees: Set,
        direct: bool,
        arguments: Arguments,
    ) -> (Set, Entered) {
        let mut entered = Entered::new();
        for &closure in self.values().members(callees).iter() {
            self.enter(closure, direct, arguments, &mut entered);
        }
        let set = self.answer(&entered);
        if entered.len() > 1
            && self.values().len(callees) == 1
            && let Some(procedure) = self.state[entered[0]].procedure()
        {
            self.state.other_results.insert((set, procedure));
        }
        (set, entered)
    }

    /// Passes the arguments to a closure, in each of their cases, unless their number is wrong.
    fn enter(&mut self, closure: ProducerId, direct: bool, given: Arguments, all: &mut Entered) {
        let Some((id, home)) = self.values().as_closure(closure) else { return };
        let (code, policy, call) = (self.code(), self.setting.policy, (self.site(), direct));
        let Some(arguments) = self.bind(&code.procedures[id.index()], given) else { return };
        let owner = Policy::owner(code, &self.state.store.contexts, id, call.0);
        let mut sensitivity = policy.sensitivity[owner.index()];
        let level = sensitivity.partitioning;
        let partition = policy.partition(code, self.state, Some(call), (id, &arguments), level);
        sensitivity.is_cloned |= partition.unfolds;
        let contexts = &mut self.state.store.contexts;
        let context = policy.context(code, contexts, call, (id, home), sensitivity);
        for (context, arguments) in partition.cases(context, arguments) {
            let context = self.state.store.contexts.intern(context);
            let callee = self.setting.activate(self.state, (closure, id), context, &arguments);
            self.note_call(callee, &arguments);
            all.push(callee);
        }
    }

    fn note_call(&mut self, callee: ActivationId, arguments: &[Set]) {
        let call = Call { site: self.site(), callee, arguments: arguments.into() };
        self.state.activations[self.activation.index()].calls.push(call);
        self.values().effort += 1;
    }

    fn answer(&mut self, entered: &[ActivationId]) -> Set {
        if let &[only] = entered {
            let answer = self.answer_of(only);
            self.take_changes(if answer == Set::EMPTY { &[] } else { entered });
            return answer;
        }
        let answers: Vec<_> = entered.iter().map(|&callee| self.answer_of(callee)).collect();
        let returned = entered.iter().zip(&answers).filter(|(_, answer)| **answer != Set::EMPTY);
        self.take_changes(&returned.map(|(&callee, _)| callee).collect::<Entered>());
        self.values().union_all(answers)
    }

    /// The values of the callee's parameters.
    fn bind(&mut self, callee: &Procedure, arguments: Arguments) -> Option<Sets> {
        let (required, site) = (callee.required as usize, self.site());
        let store = &mut self.state.store;
        let (mut parameters, rest) = match arguments {
            Arguments::Spread(sets) if !callee.has_rest => {
                return (sets.len() == required).then(|| sets.into());
            }
            Arguments::Spread(sets) => {
                let (first, more) = sets.split_at_checked(required)?;
                (first.into(), store.list(site, more))
            }
            // The rest list is described by the producers of the list that it is a copy of.
            Arguments::List(mut list) => {
                let mut first = Sets::new();
                for _ in 0..required {
                    first.push(store.of_pairs(list, CAR));
                    list = store.of_pairs(list, CDR);
                }
                (first, store.values.select(list, NULL | PAIR))
            }
        };
        let allowed = if callee.has_rest { NULL | PAIR } else { NULL };
        parameters.extend(callee.has_rest.then_some(rest));
        (store.values.may_be(rest, allowed) && !parameters.contains(&Set::EMPTY))
            .then_some(parameters)
    }

    /// Narrows the operands of a call that has returned by what the callee's tests established.
    fn learn_from(&mut self, cases: &[ActivationId], operands: &[Term], result: Term) -> Step<()> {
        let mut implied = Implied::default();
        for (index, &operand) in operands.iter().enumerate() {
            let Some(sets) = self.joint_summary(cases, index) else { break };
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

    /// What a parameter can be in any of these cases, when the result is false and when it is true.
    fn joint_summary(&mut self, cases: &[ActivationId], parameter: usize) -> Option<[Set; 2]> {
        let mut joint = cases.first().map(|_| [Set::EMPTY; 2])?;
        for &case in cases {
            for (set, cell) in joint.iter_mut().zip(self.state[case].summary(parameter)?) {
                let own = self.state.store.read(cell);
                *set = self.values().union(*set, own);
            }
        }
        Some(joint)
    }

    /// Joins a value into the activation's result, and what is known of its parameters on this path
    /// into its summary.
    pub fn give_result(&mut self, value: Term) {
        let (cell, set) = (self.state[self.activation].result, self.export(value, 0));
        self.state.store.join(cell, set);
        self.give_changes();
        self.note(Event::Return(set));
        if self.state[self.activation].summarized == 0 {
            return;
        }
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

    /// Records what is known of the parameters, given that the result has this truth.
    fn summarize(&mut self, truth: bool) {
        for index in 0..self.parameters.len() {
            let Some(cells) = self.state[self.activation].summary(index) else { break };
            let parameter = self.parameters[index];
            let operand = 1 + 2 * index + usize::from(truth);
            let is_tested = self.is_tested(parameter);
            let mut set = if is_tested { self.export(parameter, operand) } else { Set::UNTESTED };
            let most = self.limits().largest_coarse_summary;
            if self.setting.policy.input_absorbs && self.values().len(set) > most {
                set = Set::UNTESTED;
            }
            self.state.store.join(cells[usize::from(truth)], set);
        }
    }

    /// Throwing to an activation's continuation joins into its result, whatever it has tested.
    pub fn own_continuation(&mut self) -> Term {
        let activation = &mut self.state.activations[self.activation.index()];
        let store = &mut self.state.store;
        for cell in (0..).map_while(|parameter| activation.summary(parameter)).flatten() {
            store.join(cell, Set::UNTESTED);
        }
        let first = activation.result;
        let set = *activation.continuation.get_or_insert_with(|| {
            let object = Object { class: Class::Continuation, first, fields: 1, site: None };
            let producer = store.values.add_object(object, &[]);
            store.values.single(producer)
        });
        self.term(set, Origin::Unknown)
    }
}
