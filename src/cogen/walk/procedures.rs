//! How pieces pass through the procedures that are values of the residual.
//!
//! A call of such a value hands its arguments to each procedure that it may be, as in 0-CFA, and so
//! do `map`, the folds and their like. A procedure *escapes* where other code may call it, and is
//! then handed input too. So a piece that passes through a promise, a continuation or a `raise` is
//! noticed only if it is unread.

use super::{Flow, Place, Walker, union};
use crate::builtins::signature::Signature;
use crate::cogen::binding_times::{Shape, Site, VariantId};
use crate::cogen::source::{Class, Operator, OperatorId};

/// The position of a rest list among the objects that a lambda's body builds.
const REST: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Procedure {
    Lambda(VariantId),
    Operator(OperatorId),
}

impl Walker<'_> {
    /// A residual call.
    pub(super) fn apply(&mut self, site: Site, operator: &Flow, arguments: &[Flow]) -> Flow {
        let mut result = Flow::default();
        for &index in &operator.procedures {
            result.add(&match self.flows.procedures[index] {
                Procedure::Lambda(id) => self.pass(id, arguments),
                Procedure::Operator(id) => match (self.bta.source[id], arguments) {
                    (selector, [_])
                        if matches!(selector.class, Class::Path(_) | Class::Select(..)) =>
                    {
                        self.operate(site, selector, arguments)
                    }
                    _ => {
                        let all = union(arguments.iter().cloned());
                        union([
                            Flow::OTHER,
                            self.unread_in(&all),
                            self.escape(&all, &Flow::default()),
                        ])
                    }
                },
            });
        }
        if operator.other || operator.procedures.is_empty() {
            arguments.iter().for_each(|argument| self.throw(argument));
            result.other = true;
        }
        result
    }

    /// Hands a value to code that is not known, which may be a continuation or a handler.
    pub(super) fn throw(&mut self, value: &Flow) {
        self.escape(value, &Flow::default());
        self.store(Place::Thrown, &self.unread_in(value));
    }

    /// Lets a built-in have its operands, and gives the unread pieces that it gets from calls.
    pub(super) fn call_back(
        &mut self,
        site: Site,
        operator: Operator,
        signature: Signature,
        operands: &[Flow],
    ) -> Flow {
        if let Some(result) = self.go_over(site, operator, signature, operands) {
            return union([self.unread_in(&result), self.escape(&result, &Flow::default())]);
        }
        let all = union(operands.iter().cloned());
        if !signature.calls_kept && !(0..operands.len()).any(|it| signature.calls.has(it)) {
            self.escape(&all, &Flow::default());
            return Flow::default();
        }
        let thrown = if signature.jumps { self.read(Place::Thrown) } else { Flow::default() };
        let handed = union([self.unread_in(&all), thrown.clone()]);
        union([self.escape(&all, &handed), thrown])
    }

    /// Calls each lambda in a value on input and on `handed`, and gives the unread pieces in their
    /// results.
    pub(super) fn escape(&mut self, value: &Flow, handed: &Flow) -> Flow {
        let argument = union([Flow::OTHER, handed.clone()]);
        let (mut all, mut unread) = (self.inside(value).procedures, Flow::default());
        let mut pending = Vec::from_iter(all.iter().copied());
        while let Some(index) = pending.pop() {
            let Procedure::Lambda(id) = self.flows.procedures[index] else { continue };
            let count = self.bta.source[self.bta.procedure(id)].own_parameters().len();
            let result = self.pass(id, &vec![argument.clone(); count]);
            unread.add(&self.unread_in(&result));
            pending
                .extend(self.inside(&result).procedures.into_iter().filter(|&it| all.insert(it)));
        }
        unread
    }

    /// The lambda's body is evaluated where the lambda is.
    fn pass(&mut self, id: VariantId, arguments: &[Flow]) -> Flow {
        let (procedure, first) =
            (&self.bta.source[self.bta.procedure(id)], self.bta.first_variant(id));
        let required = procedure.own_parameters().len() - usize::from(procedure.has_rest);
        if arguments.len() < required || arguments.len() > required && !procedure.has_rest {
            return Flow::default();
        }
        let rest = procedure.has_rest.then(|| {
            let elements = union(arguments[required..].iter().cloned());
            self.build(Site { variant: id, term: procedure.body }, REST, Shape::Blob, &[elements])
        });
        for (index, argument) in arguments[..required].iter().chain(&rest).enumerate() {
            self.store(Place::Parameter(first, procedure.captured + index), argument);
        }
        self.read(Place::Result(id))
    }

    /// The results of the calls that `map`, a fold or their like makes, if the operator is one.
    fn go_over(
        &mut self,
        site: Site,
        operator: Operator,
        signature: Signature,
        operands: &[Flow],
    ) -> Option<Flow> {
        let (procedure, rest) = operands.split_first()?;
        let takes_as_many = |&index: &usize| match self.flows.procedures[index] {
            Procedure::Lambda(id) => {
                self.bta.source[self.bta.procedure(id)].own_parameters().len() == rest.len()
            }
            Procedure::Operator(_) => false,
        };
        let goes_over = signature.calls.has(0) && signature.reads != 0 && !signature.acts();
        if !goes_over || rest.is_empty() || !procedure.procedures.iter().all(takes_as_many) {
            return None;
        }
        let mut arguments: Vec<_> = rest.iter().map(|list| self.elements(list)).collect();
        let seed_position = match operator.name.as_str() {
            "fold" | "fold-right" | "foldl" | "foldr" | "reduce" => rest.len() - 1,
            "fold-left" => 0,
            "apply" => return None,
            _ if (1..operands.len())
                .all(|it| signature.examines.has(it) && !signature.calls.has(it)) =>
            {
                return Some(self.apply(site, procedure, &arguments));
            }
            _ => return None,
        };
        arguments.remove(0);
        arguments.insert(seed_position, rest[0].clone());
        arguments[seed_position] = self.apply(site, procedure, &arguments);
        Some(self.apply(site, procedure, &arguments))
    }

    /// Those of a list, or of what a built-in has made.
    fn elements(&self, list: &Flow) -> Flow {
        let mut tails = list.clone();
        loop {
            let before = tails.height();
            tails.add(&self.select(&tails, Shape::Pair, 1));
            if tails.height() == before {
                return self.select(&tails, Shape::Pair, 0);
            }
        }
    }

    fn unread_in(&self, value: &Flow) -> Flow {
        let unread = self.inside(value).unread;
        Flow { piece: unread, unread, ..Flow::default() }
    }
}
