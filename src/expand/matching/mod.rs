//! Wright's `match` and its variants.
//!
//! A clause becomes `(if tests (let (bindings) body) next-clause)`, all in the enclosing procedure,
//! so that the analysis narrows the value as it does for tests written by hand.

mod compile;
mod pattern;
mod repeats;

use super::conditionals::Arm;
use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use crate::builtins::dialect::Dialect;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, ExpressionKind, VariableId};
use crate::syntax::Datum;
use compile::{Compiler, Place};
use pattern::Patterns;

impl Expander<'_> {
    pub fn match_form(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let [value, clauses @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let (value, span) = (self.expression(value)?, phrase.span);
        let subject = self.temporary("subject", span);
        let arms = clauses.iter().map(|clause| self.match_clause(phrase, clause, subject));
        let arms = arms.collect::<Result<Vec<_>>>()?;
        let mut rest = self.no_match(phrase, subject)?;
        for (mut arm, failure) in arms.into_iter().rev() {
            if let Some(failure) = failure {
                arm.shared = Some((failure, self.procedure(Vec::new(), None, rest, arm.span)));
                rest = self.call_local(failure, Vec::new(), arm.span);
            }
            rest = self.chain(vec![arm], rest);
        }
        Ok(self.emit(ExpressionKind::Let(subject, value, rest), span))
    }

    fn no_match(&mut self, phrase: Phrase, subject: VariableId) -> Result<ExpressionId> {
        let span = phrase.span;
        let irritant = self.local(subject, span);
        if phrase.dialect != Dialect::Guile {
            return self.raise("match: no matching pattern for", vec![irritant], span);
        }
        let parts =
            self.rewrite("(throw 'match-error \"match\" \"no matching pattern\")", &[], span)?;
        let mut operands = self.expressions(&parts.children()[1..])?;
        operands.push(irritant);
        self.call(&parts.children()[0], operands, span)
    }

    /// The clause, and the variable that its `(=> name)` binds to the later clauses.
    fn match_clause(
        &mut self,
        phrase: Phrase,
        clause: &Datum,
        subject: VariableId,
    ) -> Result<(Arm, Option<VariableId>)> {
        let Some([pattern, body @ ..]) = clause.as_list() else {
            return Err(phrase.expected(clause, "a clause `(pattern body ...)`"));
        };
        let (patterns, root) = Patterns::parse(self, phrase.dialect, pattern, body)?;
        let (guard, body) = match body {
            [word, guard, body @ ..] if self.spelling(word) == Some("#:when") => {
                (Some(guard), body)
            }
            _ => (None, body),
        };
        let (escape, body) = match body.first().and_then(Datum::as_list) {
            Some([arrow, name]) if self.word(arrow) == Some("=>") => (name.as_symbol(), &body[1..]),
            _ => (None, body),
        };
        let (place, span) = (Place::of(subject), clause.span);
        let compiler = Compiler { patterns: &patterns, dialect: phrase.dialect, span };
        let mut tests = vec![compiler.test(self, root, &place)?];
        if let Some(guard) = guard {
            tests.push(compiler.with_bindings(self, root, &place, |this| this.expression(guard))?);
        }
        let mut failure = None;
        let body = compiler.with_bindings(self, root, &place, |this| {
            failure = escape.map(|name| this.bind_variable(name, span));
            this.body(body, span)
        })?;
        Ok((Arm { shared: None, test: self.conjunction(tests, span), body, span }, failure))
    }

    /// `match-lambda`, `match-let` or a starred one, in terms of `match`.
    pub fn as_match(&mut self, phrase: Phrase) -> Result<Datum> {
        let span = phrase.span;
        let list = |items: &[Datum]| Datum::list(items.to_vec(), span);
        let clauses = &list(phrase.operands);
        let (name, bindings, body) = match (phrase.keyword, phrase.operands) {
            (Keyword::MatchLambda, _) => {
                return self.rewrite("(lambda (value) (match value . $0))", &[clauses], span);
            }
            (Keyword::MatchLambdaStar, _) => {
                return self.rewrite("(lambda operands (match operands . $0))", &[clauses], span);
            }
            (Keyword::MatchLet, [name, bindings, body @ ..]) if name.as_symbol().is_some() => {
                (Some(name), bindings, body)
            }
            (_, [bindings, body @ ..]) => (None, bindings, body),
            _ => return Err(phrase.malformed()),
        };
        let bindings = bindings.as_list().ok_or_else(|| phrase.expected(bindings, "a list"))?;
        let mut body = self.rewrite("(let () . $0)", &[&list(phrase.body(body)?)], span)?;
        let mut lets = Vec::new();
        for binding in bindings.iter().rev() {
            let Some([pattern, value]) = binding.as_list() else {
                return Err(phrase.expected(binding, "a binding `(pattern value)`"));
            };
            let mut subject = value.clone();
            if phrase.keyword == Keyword::MatchLet {
                subject = self.library_name("value", binding.span);
                lets.push(list(&[subject.clone(), value.clone()]));
            }
            body = self.rewrite("(match $0 ($1 $2))", &[&subject, pattern, &body], binding.span)?;
        }
        lets.reverse();
        match name {
            Some(name) => self.rewrite("(let $0 $1 $2)", &[name, &list(&lets), &body], span),
            None => self.rewrite("(let $0 $1)", &[&list(&lets), &body], span),
        }
    }

    pub fn match_define(&mut self, phrase: Phrase) -> Result<Vec<Datum>> {
        let ([pattern, value], span) = (phrase.operands, phrase.span) else {
            return Err(phrase.malformed());
        };
        let (patterns, root) = Patterns::parse(self, phrase.dialect, pattern, &[])?;
        let names = patterns[root].names.iter().map(|&(name, span)| Datum::symbol(name, span));
        let names: Vec<_> = names.collect();
        let parts = [value, pattern, &Datum::list(names.clone(), span)];
        let list = self.rewrite("(match $0 ($1 (list . $2)))", &parts, span)?;
        self.define_elements(&names, list, span)
    }
}
