//! `if`, `when`, `unless`, `cond` and `case`.

use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, VariableId};
use crate::syntax::{Atom, Datum, Span};

/// One clause of a chain of tests.
pub struct Arm {
    /// A variable that the test and the body share, and its value.
    pub shared: Option<(VariableId, ExpressionId)>,
    pub test: ExpressionId,
    pub body: ExpressionId,
    pub span: Span,
}

impl Expander<'_> {
    pub fn conditional(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        match *self.expressions(phrase.operands)? {
            [test, yes] => {
                let no = self.missing(phrase);
                Ok(self.branch(test, yes, no, phrase.span))
            }
            [test, yes, no] => Ok(self.branch(test, yes, no, phrase.span)),
            _ => Err(phrase.malformed()),
        }
    }

    pub fn one_armed(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let [test, body @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let span = phrase.span;
        let (test, body) = (self.expression(test)?, self.body(body, span)?);
        let nothing = self.unspecified(span);
        let (yes, no) =
            if phrase.keyword == Keyword::When { (body, nothing) } else { (nothing, body) };
        Ok(self.branch(test, yes, no, span))
    }

    pub fn cond(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let mut arms = Vec::new();
        for (index, clause) in phrase.operands.iter().enumerate() {
            let Some([test, body @ ..]) = clause.as_list() else {
                return Err(phrase.expected(clause, "a clause `(test body ...)`"));
            };
            let span = clause.span;
            if self.is_else(phrase, test, &phrase.operands[index + 1..])? {
                let otherwise = self.body(body, span)?;
                return Ok(self.chain(arms, otherwise));
            }
            let test = self.expression(test)?;
            if body.first().is_some_and(|first| self.word(first) != Some("=>")) {
                arms.push(Arm { shared: None, test, body: self.body(body, span)?, span });
                continue;
            }
            let value = self.temporary("value", span);
            let body = match body {
                [] => self.local(value, span),
                _ => self.consequent(phrase, body, value, span)?,
            };
            arms.push(Arm {
                shared: Some((value, test)),
                test: self.local(value, span),
                body,
                span,
            });
        }
        let otherwise = self.missing(phrase);
        Ok(self.chain(arms, otherwise))
    }

    /// The value of a branch that is left out.
    fn missing(&mut self, phrase: Phrase) -> ExpressionId {
        match self.host.missing_value(phrase.name, phrase.span) {
            Some(value) => self.atom(value, phrase.span),
            None => self.unspecified(phrase.span),
        }
    }

    pub fn case(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let [subject, clauses @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let subject = self.expression(subject)?;
        let key = self.temporary("key", phrase.span);
        let (mut arms, mut otherwise) = (Vec::new(), None);
        for (index, clause) in clauses.iter().enumerate() {
            let Some([data, body @ ..]) = clause.as_list() else {
                return Err(phrase.expected(clause, "a clause `((datum ...) body ...)`"));
            };
            let (body, span) = (self.consequent(phrase, body, key, clause.span)?, clause.span);
            if self.is_else(phrase, data, &clauses[index + 1..])? {
                otherwise = Some(body);
                break;
            }
            let mut tests = Vec::new();
            // Chez lets a lone datum stand for the list of it.
            for datum in data.as_list().unwrap_or(std::slice::from_ref(data)) {
                let operands = [self.local(key, span), self.constant(datum, span)?];
                let is_object =
                    matches!(datum.as_atom(), None | Some(Atom::String(_) | Atom::Bytes(_)));
                let by_contents = is_object && phrase.dialect.case_compares_contents();
                let same = if by_contents { Primitive::Equal } else { Primitive::Eqv };
                tests.push(self.primitive(same, operands, span));
            }
            arms.push(Arm { shared: None, test: self.disjunction(tests, span), body, span });
        }
        let otherwise = otherwise.unwrap_or_else(|| self.unspecified(phrase.span));
        let body = self.chain(arms, otherwise);
        Ok(self.lets(vec![(key, subject)], body, phrase.span))
    }

    fn is_else(&self, phrase: Phrase, test: &Datum, later: &[Datum]) -> Result<bool> {
        match (self.word(test) == Some("else"), later) {
            (true, [next, ..]) => Err(phrase.expected(next, "no clause after `else`")),
            (is_else, _) => Ok(is_else),
        }
    }

    /// A clause's body, or its `=> receiver` applied to `value`.
    fn consequent(
        &mut self,
        phrase: Phrase,
        body: &[Datum],
        value: VariableId,
        span: Span,
    ) -> Result<ExpressionId> {
        match body {
            [arrow, rest @ ..] if self.word(arrow) == Some("=>") => {
                let [receiver] = rest else {
                    return Err(phrase.expected(arrow, "one procedure after `=>`"));
                };
                let operand = self.local(value, span);
                self.call(receiver, vec![operand], span)
            }
            _ => self.body(body, span),
        }
    }

    pub fn chain(&mut self, arms: Vec<Arm>, otherwise: ExpressionId) -> ExpressionId {
        arms.into_iter().rfold(otherwise, |rest, arm| {
            let choice = self.branch(arm.test, arm.body, rest, arm.span);
            self.lets(arm.shared.into_iter().collect(), choice, arm.span)
        })
    }
}
