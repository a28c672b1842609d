//! `lambda`, with optional and keyword parameters, and `case-lambda`.

use super::conditionals::Arm;
use super::emit::{Lets, elements};
use super::expander::Expander;
use super::keywords::Phrase;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, VariableId};
use crate::syntax::{Atom, Datum, Span, Symbol};

#[derive(Default)]
struct Formals<'a> {
    required: Vec<Parameter<'a>>,
    optional: Vec<Parameter<'a>>,
    keyed: Vec<Parameter<'a>>,
    rest: Option<Parameter<'a>>,
}

#[derive(Clone, Copy)]
struct Parameter<'a> {
    name: Symbol,
    span: Span,
    default: Option<&'a Datum>,
}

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
        let otherwise = self.raise("wrong number of arguments:", vec![given], phrase.span)?;
        let body = self.chain(arms, otherwise);
        Ok(self.procedure(Vec::new(), Some(operands), body, phrase.span))
    }

    /// What is left of a list after `count` elements, or a primitive applied to that.
    fn after(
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

    /// Binds the parameters after the required ones, from the list `rest`.
    fn bind_options(
        &mut self,
        formals: &Formals,
        mut rest: VariableId,
        lets: &mut Lets,
        span: Span,
    ) -> Result<()> {
        let key_of = |p: &Parameter| Symbol::new(&format!("#:{}", self.plain_name(p.name)));
        let keys: Vec<_> = formals.keyed.iter().map(|p| Datum::symbol(key_of(p), span)).collect();
        for parameter in &formals.optional {
            let mut tests = vec![self.unary(Primitive::IsPair, rest, span)];
            if !keys.is_empty() {
                let next = self.unary(Primitive::Car, rest, span);
                let keys = self.constant(&Datum::list(keys.clone(), span), span)?;
                let is_key = self.primitive(Primitive::Memq, [next, keys], span);
                tests.push(self.primitive(Primitive::Not, [is_key], span));
            }
            let given = self.temporary("given", span);
            lets.push((given, self.conjunction(tests, span)));
            let value = self.unary(Primitive::Car, rest, span);
            lets.push(self.bind_option(parameter, given, value)?);
            let (test, later) = (self.local(given, span), self.unary(Primitive::Cdr, rest, span));
            let same = self.local(rest, span);
            rest = self.temporary("options", span);
            lets.push((rest, self.branch(test, later, same, span)));
        }
        for (parameter, key) in formals.keyed.iter().zip(&keys) {
            let operands = [self.constant(key, span)?, self.local(rest, span)];
            let given = self.temporary("given", span);
            lets.push((given, self.primitive(Primitive::Memq, operands, span)));
            let value = self.after(Some(Primitive::Car), 1, given, span);
            lets.push(self.bind_option(parameter, given, value)?);
        }
        let left = self.local(rest, span);
        if let Some(parameter) = formals.rest {
            lets.push((self.bind_variable(parameter.name, parameter.span), left));
        } else if keys.is_empty() {
            let error = self.raise("too many arguments:", vec![left], span)?;
            let (test, nothing) =
                (self.unary(Primitive::IsPair, rest, span), self.unspecified(span));
            lets.push((self.temporary("checked", span), self.branch(test, error, nothing, span)));
        }
        Ok(())
    }

    fn bind_option(
        &mut self,
        parameter: &Parameter,
        given: VariableId,
        value: ExpressionId,
    ) -> Result<(VariableId, ExpressionId)> {
        let Parameter { name, span, default } = *parameter;
        let default = match default {
            Some(default) => self.expression(default)?,
            None => self.atom(Atom::Boolean(false), span),
        };
        let test = self.local(given, span);
        Ok((self.bind_variable(name, span), self.branch(test, value, default, span)))
    }

    fn formals<'d>(&self, phrase: Phrase, list: &'d Datum) -> Result<Formals<'d>> {
        let (items, tail) = elements(list);
        let parameter = |item: &'d Datum| {
            let (name, default) = match item.as_list() {
                Some([name, default]) => (name, Some(default)),
                _ => (item, None),
            };
            let symbol = name.as_symbol().ok_or_else(|| phrase.expected(item, "a parameter"))?;
            Ok::<_, Box<_>>(Parameter { name: symbol, span: name.span, default })
        };
        let mut formals = Formals { rest: tail.map(parameter).transpose()?, ..Formals::default() };
        let mut section = "";
        for item in items {
            let spelling = self.spelling(item).unwrap_or_default();
            if let Some(marker) = spelling.strip_prefix("#:").or(spelling.strip_prefix("#!")) {
                match marker {
                    "optional" | "key" | "rest" => section = marker,
                    "allow-other-keys" => {}
                    _ => return Err(phrase.expected(item, "`#:optional`, `#:key` or `#:rest`")),
                }
                continue;
            }
            let parameter = parameter(item)?;
            match section {
                "rest" if formals.rest.is_none() => formals.rest = Some(parameter),
                "key" => formals.keyed.push(parameter),
                "" if parameter.default.is_none() && formals.optional.is_empty() => {
                    formals.required.push(parameter);
                }
                "" if parameter.default.is_some() => formals.optional.push(parameter),
                "optional" => formals.optional.push(parameter),
                _ => return Err(phrase.expected(item, "no further required parameter")),
            }
        }
        let all = formals.required.iter().chain(&formals.optional).chain(&formals.keyed);
        self.check_distinct(all.chain(&formals.rest).map(|p| (p.name, p.span)))?;
        Ok(formals)
    }
}
