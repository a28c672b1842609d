//! `lambda` and `case-lambda`.

use super::conditionals::Arm;
use super::expander::Expander;
use super::keywords::Phrase;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, VariableId};
use crate::syntax::Span;

impl Expander<'_> {
    pub fn lambda(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let [formals, body @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let (formals, body, span) =
            (self.formals(phrase, formals)?, phrase.body(body)?, phrase.span);
        self.in_procedure(|this| {
            let required = formals.required.iter().map(|p| this.bind_variable(p.name, p.span));
            let required = required.collect();
            let mut lets = Vec::new();
            let rest = if formals.optional.is_empty() && formals.keyed.is_empty() {
                formals.rest.map(|rest| this.bind_variable(rest.name, rest.span))
            } else {
                let rest = this.temporary("options", span);
                this.bind_options(&formals, rest, &mut lets, span)?;
                Some(rest)
            };
            let body = this.body(body, span)?;
            let body = this.lets(lets, body, span);
            Ok(this.procedure(required, rest, body, span))
        })
    }

    pub fn case_lambda(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let operands = self.temporary("operands", phrase.span);
        let mut arms = Vec::new();
        for clause in phrase.operands {
            let Some([list, body @ ..]) = clause.as_list() else {
                return Err(phrase.expected(clause, "a clause `((parameter ...) body ...)`"));
            };
            let (formals, span) = (self.formals(phrase, list)?, clause.span);
            if !formals.optional.is_empty() || !formals.keyed.is_empty() {
                return Err(phrase.expected(list, "no optional parameters"));
            }
            self.charge(formals.required.len().pow(2), span)?;
            arms.push(self.in_procedure(|this| -> Result<_> {
                let (mut tests, mut lets) = (Vec::new(), Vec::new());
                for (index, parameter) in formals.required.iter().enumerate() {
                    tests.push(this.after(Some(Primitive::IsPair), index, operands, span));
                    let value = this.after(Some(Primitive::Car), index, operands, span);
                    lets.push((this.bind_variable(parameter.name, parameter.span), value));
                }
                let count = formals.required.len();
                match formals.rest {
                    Some(rest) => {
                        let value = this.after(None, count, operands, span);
                        lets.push((this.bind_variable(rest.name, rest.span), value));
                    }
                    None => tests.push(this.after(Some(Primitive::IsNull), count, operands, span)),
                }
                let body = this.body(phrase.body(body)?, span)?;
                let (test, body) = (this.conjunction(tests, span), this.lets(lets, body, span));
                Ok(Arm { shared: None, test, body, span })
            })?);
        }
        let given = self.local(operands, phrase.span);
        let mut otherwise = self.raise("wrong number of arguments:", vec![given], phrase.span)?;
        let takes = |count: usize| {
            let mut formals = phrase.operands.iter().filter_map(|own| own.children().first());
            formals.any(|own| own.children().len() == count)
        };
        if takes(0) && takes(1) && !self.keeps_unfoldings {
            let given = self.local(operands, phrase.span);
            let doubt = self.call_library("%doubt-parameter", [given], phrase.span)?;
            otherwise = self.sequence(vec![doubt, otherwise], phrase.span);
        }
        let body = self.chain(arms, otherwise);
        Ok(self.procedure(Vec::new(), Some(operands), body, phrase.span))
    }

    /// What is left of a list after `count` elements, or a primitive applied to that.
    pub fn after(
        &mut self,
        primitive: Option<Primitive>,
        count: usize,
        list: VariableId,
        span: Span,
    ) -> ExpressionId {
        let list = self.local(list, span);
        let steps = std::iter::repeat_n(Primitive::Cdr, count).chain(primitive);
        steps.fold(list, |value, step| self.primitive(step, [value], span))
    }

    fn in_procedure<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context.in_lambda, true);
        let result = self.scoped(work);
        self.context.in_lambda = outer;
        result
    }
}
