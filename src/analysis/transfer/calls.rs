//! Calls: the arguments join into the callee's parameters, and the answer is its nonterminal.

use smallvec::SmallVec;

use super::evaluation::{Evaluation, Step};
use super::facts::{Implied, Origin, Term};
use super::trace::Event;
use crate::analysis::domain::kinds::{NULL, PAIR};
use crate::analysis::domain::store::{CAR, CDR};
use crate::analysis::domain::{
    ActivationId, Body, Call, Class, Name, Object, ProducerId, Set, Snapshot, Snapshots,
};
use crate::analysis::policy::Policy;
use crate::semantics::Procedure;

/// The activations that serve one call.
type Entered = SmallVec<[ActivationId; 1]>;

#[derive(Clone, Copy)]
pub enum Arguments<'a> {
    Spread(&'a [Snapshot]),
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
        let arguments = self.hand_on_all(operands);
        let (answer, entered) = if self.values().len(callees) > self.limits().many_callees {
            let body = Body::Dispatch { callees, site: self.site() };
            let dispatch = self.state.activate(body, &arguments, 0);
            self.note_call(dispatch, &arguments);
            (self.answer(&[dispatch]), Entered::new())
        } else {
            self.call_each(callees, direct, Arguments::Spread(&arguments))
        };
        let result = self.value(answer)?;
        if self.values().len(callees) == 1 {
            // If the result gains a truth value, so that this changes, the callee's summary grows.
            let is_test = self.values().truths(answer.set) == [true; 2];
            self.learn_from(&entered, operands, (result, is_test))?;
        }
        Ok(result)
    }

    /// The result of a call so far, and the activations that give it.
    pub fn call_each(
        &mut self,
        callees: Set,
        direct: bool,
        arguments: Arguments,
    ) -> (Snapshot, Entered) {
        let mut entered = Entered::new();
        for &closure in self.values().members(callees).iter() {
            self.enter(closure, direct, arguments, &mut entered);
        }
        if entered.is_empty() {
            self.note_misfit(callees);
        }
        let answer = self.answer(&entered);
        if entered.len() > 1
            && self.values().len(callees) == 1
            && let Some((cell, procedure)) = answer.source.zip(self.state[entered[0]].procedure())
        {
            self.state.split_results.insert((cell, procedure));
        }
        (answer, entered)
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
        partition.each_case(context, &arguments, |context, arguments| {
            let context = self.state.store.contexts.intern(context);
            let callee = self.setting.activate(self.state, (closure, id), context, arguments);
            self.note_call(callee, arguments);
            all.push(callee);
        });
    }

    /// Notes that a call has the wrong number of operands, if it can only be of one built-in.
    pub fn note_misfit(&mut self, callees: Set) {
        let (code, site, values) = (self.code(), self.site(), self.values());
        let callee = values.only(callees).and_then(|only| values.as_closure(only));
        let callee = callee.map(|(id, _)| &code.procedures[id.index()]);
        if callee
            .is_some_and(|it| !it.span.is_known() && it.name.is_some() && it.captures.is_empty())
        {
            self.state.activations[self.activation.index()].misfits.push(site);
        }
    }

    fn note_call(&mut self, callee: ActivationId, arguments: &[Snapshot]) {
        let call = Call { site: self.site(), callee, arguments: arguments.into() };
        self.state.activations[self.activation.index()].calls.push(call);
        self.values().effort += 1;
    }

    fn answer(&mut self, entered: &[ActivationId]) -> Snapshot {
        if let &[only] = entered {
            let answer = self.answer_of(only);
            self.take_changes(if answer.set == Set::EMPTY { &[] } else { entered });
            return answer;
        }
        let (all, mut returned) =
            (self.state.cell(Name::Result(self.activation, self.site())), Vec::new());
        for &callee in entered {
            let answer = self.answer_of(callee);
            returned.extend((answer.set != Set::EMPTY).then_some(callee));
            self.state.store.copy(answer, all);
        }
        self.take_changes(&returned);
        self.state.store.snapshot(all)
    }

    /// The values of the callee's parameters.
    fn bind(&mut self, callee: &Procedure, arguments: Arguments) -> Option<Snapshots> {
        let (required, site) = (callee.required as usize, self.site());
        let store = &mut self.state.store;
        let (mut parameters, rest) = match arguments {
            Arguments::Spread(sets) if !callee.has_rest => {
                return (sets.len() == required).then(|| Snapshots::from_slice(sets));
            }
            Arguments::Spread(sets) => {
                let (first, more) = sets.split_at_checked(required)?;
                (first.into(), store.list(site, more))
            }
            // The rest list is described by the producers of the list that it is a copy of.
            Arguments::List(mut list) => {
                let mut first = Snapshots::new();
                for _ in 0..required {
                    first.push(store.of_pairs(list, CAR).into());
                    list = store.of_pairs(list, CDR);
                }
                (first, store.values.select(list, NULL | PAIR))
            }
        };
        let allowed = if callee.has_rest { NULL | PAIR } else { NULL };
        parameters.extend(callee.has_rest.then_some(rest.into()));
        (store.values.may_be(rest, allowed) && parameters.iter().all(|it| it.set != Set::EMPTY))
            .then_some(parameters)
    }

    /// Narrows the operands of a call that has returned by what the callee's tests established.
    fn learn_from(
        &mut self,
        cases: &[ActivationId],
        operands: &[Term],
        (result, is_test): (Term, bool),
    ) -> Step<()> {
        // An outcome fills the cells of all parameters at once, so the first tells which there are.
        let Some(first) = self.joint_summary(cases, 0, [true; 2]) else { return Ok(()) };
        let (outcomes, mut implied) = (first.map(|set| set != Set::EMPTY), Implied::default());
        for (index, &operand) in operands.iter().enumerate() {
            let Some(sets) = self.joint_summary(cases, index, outcomes) else { break };
            let either = self.values().union(sets[0], sets[1]);
            if either != Set::UNTESTED {
                self.narrow(operand, either)?;
            }
            for (facts, set) in implied.iter_mut().zip(sets).filter(|_| is_test) {
                facts.extend((set != either).then_some((operand, set)));
            }
        }
        self.implying(result, implied);
        Ok(())
    }

    /// What a parameter can be in any of these cases, when the result is false and when it is true.
    fn joint_summary(
        &mut self,
        cases: &[ActivationId],
        parameter: usize,
        outcomes: [bool; 2],
    ) -> Option<[Set; 2]> {
        let mut joint = cases.first().map(|_| [Set::EMPTY; 2])?;
        for &case in cases {
            let cells = self.state[case].summary(parameter)?;
            for truth in (0..2).filter(|&truth| outcomes[truth]) {
                let own = self.state.store.read(cells[truth]);
                joint[truth] = self.values().union(joint[truth], own);
            }
        }
        Some(joint)
    }

    /// Joins a value into the activation's result, and what is known of its parameters on this path
    /// into its summary.
    pub fn give_result(&mut self, value: Term) {
        let (cell, result) = (self.state[self.activation].result, self.hand_on(value, 0));
        self.state.store.copy(result, cell);
        self.give_changes();
        self.note(Event::Return(result.set));
        if self.state[self.activation].summarized == 0 {
            return;
        }
        // A summary holds the set of a parameter that is tested.
        if self.parameters.contains(&value) {
            self.current(value);
        }
        self.by_truth(value, |this| this.summarize_outcomes(value, result.set));
    }

    fn summarize_outcomes(&mut self, value: Term, set: Set) {
        let facts = self.facts.clone();
        let truths = self.values().truths(set);
        // Returning a parameter is no test of it, unless its truth is in doubt.
        let is_plain = truths != [true; 2] && self.parameters.contains(&value);
        for truth in [false, true].into_iter().filter(|&truth| truths[usize::from(truth)]) {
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
            if self.state.store.cells.peek(cells[usize::from(truth)]).0 == Set::UNTESTED {
                continue;
            }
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
