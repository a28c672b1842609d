//! Procedures that the source does not have, which stand between a call and what it calls.

use std::collections::BTreeSet;

use super::lifting::Lowering;
use super::{Callable, Class, Kind, Operands, Operator, ProcedureId, TermId};
use crate::ir::VariableId;
use crate::syntax::{Span, Symbol};

impl Lowering<'_> {
    /// Gives each procedure that is used as a value an adapter for each way in which the program
    /// calls values, unless it takes its operands in that way itself.
    pub fn adapt(&mut self) {
        let (mut ways, mut callables) = (BTreeSet::new(), BTreeSet::new());
        let procedures = (0..self.source.procedures.len()).map(ProcedureId::from);
        for term in procedures.flat_map(|procedure| self.source.body(procedure)) {
            match self.source[term].kind {
                Kind::Apply => ways.insert(Operands::Count(self.source[term].operands.len() - 1)),
                Kind::Operate(id, _) if self.operators[id.index()].name.as_str() == "apply" => {
                    ways.insert(Operands::Listed)
                }
                Kind::Closure(callable) => callables.insert(callable),
                _ => false,
            };
        }
        for (&callable, &way) in callables.iter().flat_map(|c| ways.iter().map(move |n| (c, n))) {
            let is_direct = way != Operands::Listed
                && matches!(callable, Callable::Procedure(id) if !self.source[id].has_rest);
            if !is_direct && !self.source.adapters.contains_key(&(callable, way)) {
                let adapter = self.adapter(callable, way);
                self.source.adapters.insert((callable, way), adapter);
            }
        }
    }

    fn adapter(&mut self, callable: Callable, way: Operands) -> ProcedureId {
        let name = match callable {
            Callable::Procedure(id) => self.source[id].name,
            Callable::Operator(id) => self.operators[id.index()].name,
        };
        let (verb, names) = match way {
            Operands::Count(count) => ("call", vec!["x"; count]),
            Operands::Listed => ("apply", vec!["operands"]),
        };
        self.made_up(Symbol::new(&format!("{verb}-{name}")), &names, |this, parameters| {
            let span = Span::NONE;
            let operands: Vec<_> = parameters.iter().map(|&name| this.local(name, span)).collect();
            let operator = this.closure(callable, span);
            let call = match (way, callable) {
                (Operands::Count(_), _) => this.call(operator, operands, span),
                (_, Callable::Procedure(id)) => this.unpacking_call(id, parameters[0]),
                _ => this.operate(Operator::library("apply"), vec![operator, operands[0]], span),
            };
            // Mentioning the closure makes the adapter capture what it does, whatever the call is.
            match this.source[call].kind {
                Kind::Operate(..) if matches!(callable, Callable::Procedure(_)) => {
                    this.term(Kind::Let(None), vec![operator, call], span)
                }
                _ => call,
            }
        })
    }

    /// A call on the elements of a list, once its length has been checked.
    fn unpacking_call(&mut self, id: ProcedureId, list: VariableId) -> TermId {
        let (span, has_rest) = (Span::NONE, self.source[id].has_rest);
        let required = self.source[id].parameters.len() - usize::from(has_rest);
        let on_tail = |this: &mut Self, depth: usize, last: Option<&'static str>| {
            let start = this.local(list, span);
            let steps = std::iter::repeat_n("cdr", depth).chain(last);
            steps.fold(start, |list, name| this.operate(Operator::library(name), vec![list], span))
        };
        let mut operands: Vec<_> = (0..required).map(|i| on_tail(self, i, Some("car"))).collect();
        operands.extend(has_rest.then(|| on_tail(self, required, None)));
        let call = self.term(Kind::Call(id), operands, span);
        let end = (!has_rest).then_some((required, "null?"));
        (0..required).map(|depth| (depth, "pair?")).chain(end).rfold(call, |call, (depth, test)| {
            let test = on_tail(self, depth, Some(test));
            let error = self.wrong_count(id, Vec::new(), span);
            self.term(Kind::If, vec![test, call, error], span)
        })
    }

    /// The unfolding of `call-with-values`, for a consumer of a fixed number of values but one. Its
    /// body binds what the producer gives.
    pub fn receiver(&mut self, consumer: TermId) -> Option<ProcedureId> {
        let Kind::Closure(Callable::Procedure(id)) = self.source[consumer].kind else {
            return None;
        };
        let count = self.source[id].parameters.len();
        if count == 1 || self.source[id].has_rest {
            return None;
        }
        let (name, span) = (Symbol::new("receive-values"), Span::NONE);
        Some(self.made_up(name, &["producer", "consumer"], |this, parameters| {
            let results = this.variable(Symbol::new("results"), span);
            let [producer, consumer] = [0, 1].map(|index| this.local(parameters[index], span));
            let mut operands = vec![consumer];
            for index in 0..count {
                let class = Class::Select(Operator::values(count), index);
                let whole = this.local(results, span);
                operands.push(this.operate(Operator::of_class(name, class), vec![whole], span));
            }
            let parts = [vec![producer], operands].map(|all| this.term(Kind::Apply, all, span));
            this.term(Kind::Let(Some(results)), parts.into(), span)
        }))
    }

    /// A procedure of the raised object, from the clauses of a `guard`, which take a thunk too.
    pub fn guard_handler(&mut self, clauses: TermId, span: Span) -> TermId {
        let handler = self.made_up(Symbol::new("handler"), &["raised"], |this, parameters| {
            let again = this.made_up(Symbol::new("raise-again"), &[], |this, _| {
                let raised = this.local(parameters[0], span);
                this.operate(Operator::library("raise"), vec![raised], span)
            });
            let operands = vec![
                this.local(parameters[0], span),
                this.closure(Callable::Procedure(again), span),
            ];
            this.call(clauses, operands, span)
        });
        self.closure(Callable::Procedure(handler), span)
    }

    fn made_up(
        &mut self,
        name: Symbol,
        parameters: &[&str],
        body: impl FnOnce(&mut Self, &[VariableId]) -> TermId,
    ) -> ProcedureId {
        let parameters: Vec<_> =
            parameters.iter().map(|name| self.variable(Symbol::new(name), Span::NONE)).collect();
        let id = self.procedure(name, parameters.clone(), Span::NONE);
        self.source.procedures[id.index()].body = body(self, &parameters);
        self.source.procedures[id.index()].home = Span::NONE;
        id
    }
}
