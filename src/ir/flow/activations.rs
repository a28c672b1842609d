//! Calls in the flow analysis. Each chain of call sites has an activation of its own, so that what
//! `+` hands its helper is not mixed with what `fold` does.

use super::Flow;
use super::values::{ObjectId, Value};
use crate::builtins::signature::{Signature, sorts};
use crate::ir::{ExpressionId, ExpressionKind, Lambda};
use crate::support::{deeper, id};

id!(ActivationId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Phase {
    /// The library's top-level definitions.
    Load,
    /// The call in question.
    Call,
    /// Calls from outside, of the procedures that it has let out.
    Later,
}

impl Phase {
    /// The activation that has no procedure, from which the others of this phase descend.
    pub fn root(self) -> ActivationId {
        ActivationId(self as u32)
    }
}

pub struct Activation {
    pub phase: Phase,
    /// Its caller and its procedure, unless it is a root.
    pub origin: Option<(ActivationId, ObjectId)>,
    pub result: Value,
    effects: Signature,
    /// The last round in which its body was evaluated.
    round: u32,
}

impl Activation {
    pub fn new(phase: Phase, origin: Option<(ActivationId, ObjectId)>) -> Self {
        Self { phase, origin, result: Value::default(), effects: Signature::default(), round: 0 }
    }
}

#[derive(Clone, Default)]
pub struct Arguments {
    pub first: Vec<Value>,
    /// What any number of further ones may be.
    pub more: Option<Value>,
}

/// Past this many activations, a procedure gets one for all its further calls.
const MOST_ACTIVATIONS: usize = 400;

/// `apply` tells this many arguments apart.
const MOST_SPREAD: usize = 8;

impl<'a> Flow<'a> {
    pub fn phase(&self, activation: ActivationId) -> Phase {
        self.activations[activation.index()].phase
    }

    pub fn lambda(&self, object: ObjectId) -> Option<&'a Lambda> {
        match self.program[self.site(object).0].kind {
            ExpressionKind::Lambda(lambda) => Some(&self.program[lambda]),
            _ => None,
        }
    }

    pub fn call(
        &mut self,
        (site, caller): (ExpressionId, ActivationId),
        operator: &Value,
        arguments: &Arguments,
    ) -> Value {
        let mut result = Value::default();
        self.effects.may_fail |= self.sorts(operator) != sorts::PROCEDURE;
        if self.outside_sorts(operator) & sorts::PROCEDURE != 0 {
            self.effects.calls = self.effects.calls.with(self.callable(operator));
            self.effects.calls_kept |=
                operator.is_hidden || operator.is_foreign || !operator.kept_in.is_empty();
            self.effects.has_other_state |= self.effects.calls_kept;
            self.effects.changes = self.effects.changes.with(operator.kept_in);
            self.effects.may_fail = true;
            arguments.first.iter().chain(&arguments.more).for_each(|a| self.escape(a, true));
            result.is_tail_result = true;
        }
        for &closure in &operator.objects {
            if self.objects[closure.index()].sort == sorts::PROCEDURE {
                let activation = self.activation(site, caller, closure);
                result.join(&self.enter(activation, closure, arguments));
            }
        }
        result
    }

    /// Calls a procedure on the elements of a list, once for each length that it may have.
    pub fn apply(
        &mut self,
        at: (ExpressionId, ActivationId),
        operator: &Value,
        mut list: Value,
    ) -> Value {
        let (mut arguments, mut result) = (Arguments::default(), Value::default());
        self.effects.may_fail = true;
        while !list.is_empty() {
            let rest = self.field(&list, sorts::PAIR, Some(1));
            if rest == list || arguments.first.len() == MOST_SPREAD {
                arguments.more = Some(self.elements(&list, sorts::LIST));
                return result.with(&self.call(at, operator, &arguments));
            }
            if self.sorts(&list) & sorts::NULL != 0 {
                result.join(&self.call(at, operator, &arguments));
            }
            arguments.first.push(self.field(&list, sorts::PAIR, Some(0)));
            list = rest;
        }
        result
    }

    /// Calls a procedure that has escaped, on anything.
    pub fn call_later(&mut self, closure: ObjectId) {
        let activation = self.activation(self.site(closure).0, Phase::Later.root(), closure);
        let is_first = self.activations[activation.index()].round != self.round;
        let arguments = Arguments { first: Vec::new(), more: Some(Value::foreign()) };
        let result = self.enter(activation, closure, &arguments);
        if is_first {
            deeper(|| self.escape(&result, true));
            let own = &mut self.activations[activation.index()].effects;
            *own = own.with(Signature { stores: result.sources(), ..Signature::default() });
        }
    }

    fn activation(
        &mut self,
        site: ExpressionId,
        caller: ActivationId,
        closure: ObjectId,
    ) -> ActivationId {
        if let Some(&known) = self.callees.get(&(site, caller, closure)) {
            return known;
        }
        let (phase, body) = (self.phase(caller), self.site(closure).0);
        let origin = |id: &ActivationId| self.activations[id.index()].origin;
        let chain = std::iter::successors(Some(caller), |id| Some(origin(id)?.0));
        // A recursion is unrolled once, since `apply` and `%map` are often inside themselves.
        let mut same = chain.filter(|id| origin(id).is_some_and(|(_, own)| own == closure));
        let found = match (same.next(), same.next()) {
            (Some(inner), Some(_)) => inner,
            _ if self.activations.len() > MOST_ACTIVATIONS
                && (site, caller) != (body, phase.root()) =>
            {
                self.activation(body, phase.root(), closure)
            }
            _ => {
                self.activations.push(Activation::new(phase, Some((caller, closure))));
                ActivationId::from(self.activations.len() - 1)
            }
        };
        self.callees.insert((site, caller, closure), found);
        found
    }

    /// Binds the parameters, and evaluates the body if this round has not.
    fn enter(&mut self, id: ActivationId, closure: ObjectId, arguments: &Arguments) -> Value {
        let Some(lambda) = self.lambda(closure) else { return Value::default() };
        let (count, Arguments { first, more }) = (lambda.parameters.len(), arguments);
        let is_wrong =
            first.len() < count && more.is_none() || first.len() > count && lambda.rest.is_none();
        if is_wrong {
            self.effects.may_fail = true;
            return Value::default();
        }
        for (&parameter, value) in
            lambda.parameters.iter().zip(first.iter().chain(more.iter().cycle()))
        {
            self.bind(parameter, id, value);
        }
        if let Some(rest) = lambda.rest {
            let mut list = Value::atom(sorts::NULL);
            if let Some(more) = more {
                let site = (lambda.body, usize::MAX, id);
                list.join(&self.make(site, sorts::PAIR, &[]));
                self.make(site, sorts::PAIR, &[more.clone(), list.clone()]);
            }
            for (index, value) in first.iter().enumerate().skip(count).rev() {
                let site = (lambda.body, usize::MAX - 1 - index, id);
                list = self.make(site, sorts::PAIR, &[value.clone(), list]);
            }
            self.bind(rest, id, &list);
        }
        if std::mem::replace(&mut self.activations[id.index()].round, self.round) != self.round {
            let (result, effects) = self.apart(|flow| flow.evaluate(lambda.body, id));
            let own = &mut self.activations[id.index()];
            let effects = own.effects.with(effects);
            self.has_grown |= own.result.join(&result) | (own.effects != effects);
            own.effects = effects;
        }
        let Activation { result, effects, .. } = &self.activations[id.index()];
        let result = result.clone();
        self.note(*effects, &result);
        result
    }
}
