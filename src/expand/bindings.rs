//! The `let` family and `do`.

use rustc_hash::FxHashMap;

use super::emit::Lets;
use super::expander::Expander;
use super::keywords::Phrase;
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{ExpressionId, ExpressionKind};
use crate::syntax::{Datum, Span, Symbol};

/// `(name value)`, with the place of the name.
pub struct Pairing<'a> {
    pub name: Symbol,
    pub span: Span,
    pub value: &'a Datum,
    /// The third part, which only `do` has.
    step: Option<&'a Datum>,
}

impl Expander<'_> {
    pub fn parallel_let(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let span = phrase.span;
        let name = phrase.operands.first().and_then(Datum::as_symbol);
        let operands = &phrase.operands[usize::from(name.is_some())..];
        let (pairings, body) = self.distinct_pairings(phrase, operands)?;
        let values = self.values(&pairings)?;
        self.scoped(|this| {
            let name = name.map(|name| this.bind_variable(name, phrase.operands[0].span));
            let lets = this.bind_each(&pairings, values);
            let body = this.body(body, span)?;
            Ok(match name {
                Some(name) => this.iteration(name, lets, body, span),
                None => this.lets(lets, body, span),
            })
        })
    }

    pub fn sequential_let(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let (pairings, body) = pairings_and_body(phrase, phrase.operands)?;
        self.scoped(|this| {
            let mut lets = Vec::new();
            for pairing in &pairings {
                let value = this.named_value(pairing.name, pairing.value)?;
                lets.push((this.bind_variable(pairing.name, pairing.span), value));
            }
            let body = this.body(body, phrase.span)?;
            Ok(this.lets(lets, body, phrase.span))
        })
    }

    pub fn recursive_let(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let (pairings, body) = self.distinct_pairings(phrase, phrase.operands)?;
        self.scoped(|this| {
            let variables = pairings.iter().map(|p| this.bind_variable(p.name, p.span));
            let variables: Vec<_> = variables.collect();
            let mut bindings: Lets = variables.into_iter().zip(this.values(&pairings)?).collect();
            let body = this.body(body, phrase.span)?;
            if phrase.name.as_str() == "letrec" && !phrase.dialect.letrec_is_sequential() {
                bindings = this.assigned_together(bindings, phrase.span);
            }
            Ok(this.emit(ExpressionKind::Letrec(bindings, body), phrase.span))
        })
    }

    /// `letrec` assigns its variables only when all their values are known. That shows if a call
    /// among those returns twice: a variable that has changed since then gets its value again.
    fn assigned_together(&mut self, bindings: Lets, span: Span) -> Lets {
        let is_call =
            |part: ExpressionId| matches!(self.program[part].kind, ExpressionKind::Call(..));
        let may_return_twice = |&(_, value): &(_, ExpressionId)| {
            !self.program.is_lambda(value) && self.program.parts(value).any(is_call)
        };
        if !bindings.iter().any(|&(variable, _)| self.program[variable].assigned) {
            return bindings;
        }
        let last_call = bindings.iter().rposition(may_return_twice).unwrap_or(0);
        let (mut all, mut again) = (Vec::new(), Vec::new());
        for (index, (variable, value)) in bindings.into_iter().enumerate() {
            if index >= last_call || !self.program[variable].assigned {
                all.push((variable, value));
                continue;
            }
            let kept = self.temporary("value", span);
            all.extend([(kept, value), (variable, self.local(kept, span))]);
            let value = self.local(kept, span);
            let assignment = self.emit(ExpressionKind::SetLocal(variable, value), span);
            again.push((self.temporary("effect", span), assignment));
        }
        [all, again].concat()
    }

    /// Guile's `while`, in which `break` and `continue` are bound. Each costs a continuation, so
    /// it is bound only if the loop names it.
    pub fn while_loop(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let ([test, body @ ..], span) = (phrase.operands, phrase.span) else {
            return Err(phrase.malformed());
        };
        let [leave, next] = ["break", "continue"].map(|word| {
            let mut names = phrase.operands.iter().flat_map(Datum::parts);
            let is_free = |name| phrase.dialect == Dialect::Guile || self.word(name).is_some();
            names.find(|&name| self.spelling(name) == Some(word) && is_free(name))
        });
        let body = Datum::list(body.to_vec(), span);
        let mut whole = match next {
            Some(next) => {
                let text = "(let again ()
                              (and (call/cc (lambda (k)
                                     (let (($2 (lambda () (k #t)))) (and $0 (begin (begin #f . $1) #t)))))
                                   (again)))";
                self.rewrite(text, &[test, &body, next], span)?
            }
            None => {
                let text = "(let again () (and $0 (begin (begin #f . $1) (again))))";
                self.rewrite(text, &[test, &body], span)?
            }
        };
        if let Some(leave) = leave {
            let text = "(call/cc (lambda (k)
                          (let (($0 (lambda results (if (null? results) (k #t) (apply k results)))))
                            $1)))";
            whole = self.rewrite(text, &[leave, &whole], span)?;
        }
        self.expression(&whole)
    }

    pub fn do_loop(&mut self, phrase: Phrase) -> Result<ExpressionId> {
        let [variables, exit, body @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let Some([test, results @ ..]) = exit.as_list() else {
            return Err(phrase.expected(exit, "`(test result ...)`"));
        };
        let (pairings, span) = (pairings(phrase, variables, true)?, phrase.span);
        self.check_distinct(pairings.iter().map(|p| (p.name, p.span)))?;
        let values = self.values(&pairings)?;
        self.scoped(|this| {
            let name = this.temporary("loop", span);
            let lets = this.bind_each(&pairings, values);
            let (test, result) = (this.expression(test)?, this.body(results, span)?);
            let mut again = if body.is_empty() { vec![] } else { vec![this.body(body, span)?] };
            let mut steps = Vec::new();
            for (pairing, &(variable, _)) in pairings.iter().zip(&lets) {
                steps.push(match pairing.step {
                    Some(step) => this.expression(step)?,
                    None => this.local(variable, span),
                });
            }
            again.push(this.call_local(name, steps, span));
            let again = this.sequence(again, span);
            let body = this.branch(test, result, again, span);
            Ok(this.iteration(name, lets, body, span))
        })
    }

    /// An expression that is bound to a name.
    pub fn named_value(&mut self, name: Symbol, form: &Datum) -> Result<ExpressionId> {
        let value = self.expression(form)?;
        self.christen(value, name);
        Ok(value)
    }

    fn values(&mut self, pairings: &[Pairing]) -> Result<Vec<ExpressionId>> {
        pairings.iter().map(|pairing| self.named_value(pairing.name, pairing.value)).collect()
    }

    fn bind_each(&mut self, pairings: &[Pairing], values: Vec<ExpressionId>) -> Lets {
        pairings.iter().map(|p| self.bind_variable(p.name, p.span)).zip(values).collect()
    }

    pub fn distinct_pairings<'d>(
        &self,
        phrase: Phrase,
        operands: &'d [Datum],
    ) -> Result<(Vec<Pairing<'d>>, &'d [Datum])> {
        let (pairings, body) = pairings_and_body(phrase, operands)?;
        self.check_distinct(pairings.iter().map(|pairing| (pairing.name, pairing.span)))?;
        Ok((pairings, body))
    }

    pub fn check_distinct(&self, names: impl Iterator<Item = (Symbol, Span)>) -> Result<()> {
        let mut seen = FxHashMap::default();
        for (name, span) in names {
            if let Some(first) = seen.insert(name, span) {
                let message = format!("`{}` is bound twice", self.plain_name(name));
                return Err(Diagnostic::error(span, message).label(first, "first bound here"));
            }
        }
        Ok(())
    }
}

fn pairings_and_body<'d>(
    phrase: Phrase,
    operands: &'d [Datum],
) -> Result<(Vec<Pairing<'d>>, &'d [Datum])> {
    let [list, body @ ..] = operands else { return Err(phrase.malformed()) };
    let pairings = pairings(phrase, list, false)?;
    Ok((pairings, phrase.body(body)?))
}

fn pairings<'d>(phrase: Phrase, list: &'d Datum, with_steps: bool) -> Result<Vec<Pairing<'d>>> {
    let items = list.as_list().ok_or_else(|| phrase.expected(list, "a list of bindings"))?;
    let pairing = |item: &'d Datum| {
        let (name, value, step) = match item.as_list() {
            Some([name, value]) => (name, value, None),
            Some([name, value, step]) if with_steps => (name, value, Some(step)),
            _ => return Err(phrase.expected(item, "a binding `(name value)`")),
        };
        let symbol = name.as_symbol().ok_or_else(|| phrase.expected(name, "a name"))?;
        Ok(Pairing { name: symbol, span: name.span, value, step })
    };
    items.iter().map(pairing).collect()
}
