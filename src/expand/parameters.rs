//! Optional and keyword parameters, as in Guile, Racket and Gambit.
//!
//! A keyword is a symbol that evaluates to itself. It and its value are two more operands, which
//! follow the positional ones.

use super::emit::Lets;
use super::expander::Expander;
use super::keywords::Phrase;
use super::scope::Binding;
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, VariableId};
use crate::syntax::{Datum, Span, Symbol, elements};

#[derive(Default)]
pub struct Formals<'a> {
    pub required: Vec<Parameter<'a>>,
    pub optional: Vec<Parameter<'a>>,
    pub keyed: Vec<Keyed<'a>>,
    pub rest: Option<Parameter<'a>>,
    convention: Convention,
    allows_other_keys: bool,
}

#[derive(Clone, Copy)]
pub struct Parameter<'a> {
    pub name: Symbol,
    pub span: Span,
    default: Option<&'a Datum>,
}

pub struct Keyed<'a> {
    keyword: Symbol,
    parameter: Parameter<'a>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Convention {
    /// `#:key name`. The last of equal keywords counts, and the rest parameter holds them all.
    #[default]
    Guile,
    /// `#!key name`. The first counts. In Gambit it is written `name:`.
    Dsssl,
    /// `#:keyword name`. One with no default is required, and the rest parameter holds none.
    Racket,
}

impl Expander<'_> {
    /// Whether a name that nothing binds is a keyword.
    pub fn is_keyword(&self, name: Symbol) -> bool {
        let text = self.plain_name(name).as_str();
        text.starts_with("#:") || text.ends_with(':') && self.dialect_of(name) == Dialect::Mixed
    }

    /// Racket lets keywords stand anywhere in a call. This gives the call with them last, if they
    /// are not. Its operands still run in the order in which they were written.
    pub fn with_keywords_last(&mut self, call: &[Datum], span: Span) -> Result<Option<Datum>> {
        let is_keyword = |this: &Self, item: &Datum| {
            item.as_symbol().is_some_and(|name| {
                this.plain_name(name).as_str().starts_with("#:")
                    && this.dialect_of(name) == Dialect::Racket
            })
        };
        let Some(first) = call.iter().position(|item| is_keyword(self, item)) else {
            return Ok(None);
        };
        let is_apply = self.word(&call[0]) == Some("apply");
        if first == 0 || !is_apply && call[first..].iter().step_by(2).all(|it| is_keyword(self, it))
        {
            return Ok(None);
        }
        let (mut bindings, mut operator, mut keyed) = (Vec::new(), call[0].clone(), Vec::new());
        if operator.as_symbol().is_none() {
            operator = self.library_name("operator", operator.span);
            bindings.push(Datum::list(vec![operator.clone(), call[0].clone()], span));
        }
        let mut positional = vec![operator];
        for (before, operand) in call.iter().zip(&call[1..]) {
            if is_keyword(self, operand) {
                keyed.push(self.rewrite("'$0", &[operand], span)?);
                continue;
            }
            let name = self.library_name("operand", operand.span);
            bindings.push(Datum::list(vec![name.clone(), operand.clone()], span));
            if is_keyword(self, before) { &mut keyed } else { &mut positional }.push(name);
        }
        if let Some(last) = positional.pop_if(|_| is_apply) {
            let keywords = Datum::list(keyed, span);
            keyed = vec![self.rewrite("(append $0 (list . $1))", &[&last, &keywords], span)?];
        }
        let [bindings, call] =
            [bindings, [positional, keyed].concat()].map(|it| Datum::list(it, span));
        self.rewrite("(let $0 $1)", &[&bindings, &call], span).map(Some)
    }

    /// Binds the parameters after the required ones, from the list `rest`.
    pub fn bind_options(
        &mut self,
        formals: &Formals,
        mut rest: VariableId,
        lets: &mut Lets,
        span: Span,
    ) -> Result<()> {
        let keys = formals.keyed.iter().flat_map(|keyed| formals.spellings(keyed.keyword, span));
        let keys = Datum::list(keys.collect(), span);
        for parameter in &formals.optional {
            let text = match (formals.keyed.is_empty(), formals.allows_other_keys) {
                (true, _) => "(pair? $0)",
                (_, false) => "(and (pair? $0) (not (memq (car $0) '$1)))",
                (_, true) => "(and (pair? $0) (not (keyword? (car $0))))",
            };
            let given = self.temporary("given", span);
            lets.push((given, self.over(text, rest, &keys, span)?));
            let value = self.unary(Primitive::Car, rest, span);
            lets.push(self.bind_option(parameter, given, value, None)?);
            let (test, later) = (self.local(given, span), self.unary(Primitive::Cdr, rest, span));
            let same = self.local(rest, span);
            rest = self.temporary("options", span);
            lets.push((rest, self.branch(test, later, same, span)));
        }
        let mut left = self.local(rest, span);
        if formals.convention == Convention::Racket && formals.rest.is_some() {
            let text = "(let more ((all $0))
                          (if (or (null? all) (memq (car all) '$1)) '() (cons (car all) (more (cdr all)))))";
            left = self.over(text, rest, &keys, span)?;
        }
        if !formals.keyed.is_empty() {
            self.bind_keyed(formals, rest, &keys, lets)?;
        }
        if let Some(parameter) = formals.rest {
            lets.push((self.bind_variable(parameter.name, parameter.span), left));
        } else if formals.keyed.is_empty() {
            let check = "(when (pair? $0) (error \"too many arguments:\" $0))";
            lets.push((self.temporary("checked", span), self.over(check, rest, &keys, span)?));
        }
        Ok(())
    }

    fn bind_keyed(
        &mut self,
        formals: &Formals,
        rest: VariableId,
        keys: &Datum,
        lets: &mut Lets,
    ) -> Result<()> {
        let span = keys.span;
        // Beside a rest parameter, what is no keyword stands alone.
        let (known, step) = match (formals.allows_other_keys, formals.rest.is_some()) {
            (false, false) => ("(memq (car all) '$1)", "(cddr all)"),
            (true, false) => ("(keyword? (car all))", "(cddr all)"),
            (false, true) => ("(or (memq (car all) '$1) (not (keyword? (car all))))", STEP),
            (true, true) => ("#t", STEP),
        };
        const STEP: &str = "(if (keyword? (car all)) (cddr all) (cdr all))";
        let check = format!(
            "(let more ((all $0))
               (unless (null? all)
                 (if {known} (more {step}) (error \"unknown keyword:\" (car all)))))"
        );
        lets.push((self.temporary("checked", span), self.over(&check, rest, keys, span)?));
        let found = match formals.convention {
            Convention::Guile => "(or (more (cddr all)) (cdr all))",
            _ => "(cdr all)",
        };
        let search = format!(
            "(let more ((all $0))
               (and (pair? all) (if (memq (car all) '$1) {found} (more {step}))))"
        );
        for Keyed { keyword, parameter } in &formals.keyed {
            let own = Datum::list(formals.spellings(*keyword, span), span);
            let given = self.temporary("given", span);
            lets.push((given, self.over(&search, rest, &own, span)?));
            let value = self.unary(Primitive::Car, given, span);
            let required = (formals.convention == Convention::Racket).then_some(*keyword);
            lets.push(self.bind_option(parameter, given, value, required)?);
        }
        Ok(())
    }

    /// The expression that `text` spells, with `$0` for a list of operands and `$1` for keywords.
    fn over(
        &mut self,
        text: &str,
        list: VariableId,
        keys: &Datum,
        span: Span,
    ) -> Result<ExpressionId> {
        let list = self.name_for(Binding::Local(list), span);
        let form = self.rewrite(text, &[&list, keys], span)?;
        self.expression(&form)
    }

    /// With no default it is `#f`, unless its keyword is `required`.
    fn bind_option(
        &mut self,
        parameter: &Parameter,
        given: VariableId,
        value: ExpressionId,
        required: Option<Symbol>,
    ) -> Result<(VariableId, ExpressionId)> {
        let Parameter { name, span, default } = *parameter;
        let default = match (default, required) {
            (Some(default), _) => self.expression(default)?,
            (None, Some(keyword)) => {
                self.raise(&format!("`{keyword}` is required"), vec![], span)?
            }
            (None, None) => self.boolean(false, span),
        };
        let test = self.local(given, span);
        Ok((self.bind_variable(name, span), self.branch(test, value, default, span)))
    }

    pub fn formals<'d>(&self, phrase: Phrase, list: &'d Datum) -> Result<Formals<'d>> {
        let (items, tail) = elements(list);
        let parameter = |item: &'d Datum| {
            let (name, default) = match item.as_list() {
                Some([name, default] | [name, default, _]) => (name, Some(default)),
                _ => (item, None),
            };
            let symbol = name.as_symbol().ok_or_else(|| phrase.expected(item, "a parameter"))?;
            Ok::<_, Box<_>>(Parameter { name: symbol, span: name.span, default })
        };
        let mut formals = Formals { rest: tail.map(parameter).transpose()?, ..Formals::default() };
        let (mut section, mut items) = ("", items.iter());
        while let Some(item) = items.next() {
            let spelling = self.spelling(item).unwrap_or_default();
            if let Some(marker) = spelling.strip_prefix("#:").or(spelling.strip_prefix("#!")) {
                let has_markers = phrase.dialect != Dialect::Racket;
                match marker {
                    "optional" | "key" | "rest" if has_markers => section = marker,
                    "allow-other-keys" if has_markers => formals.allows_other_keys = true,
                    _ if matches!(phrase.dialect, Dialect::Racket | Dialect::Mixed) => {
                        let next =
                            items.next().ok_or_else(|| phrase.expected(item, "a parameter"))?;
                        let (keyword, parameter) = (Symbol::new(spelling), parameter(next)?);
                        formals.keyed.push(Keyed { keyword, parameter });
                        formals.convention = Convention::Racket;
                    }
                    _ => return Err(phrase.expected(item, "`#:optional`, `#:key` or `#:rest`")),
                }
                if spelling == "#!key" {
                    formals.convention = Convention::Dsssl;
                }
                continue;
            }
            let (parameter, keyword) = (parameter(item)?, item.children().get(2));
            match section {
                "key" => {
                    let usual = format!("#:{}", self.plain_name(parameter.name));
                    let keyword = keyword.and_then(|it| self.spelling(it)).unwrap_or(&usual);
                    formals.keyed.push(Keyed { keyword: Symbol::new(keyword), parameter });
                }
                _ if keyword.is_some() => return Err(phrase.expected(item, "a parameter")),
                "rest" if formals.rest.is_none() => formals.rest = Some(parameter),
                "" if parameter.default.is_none() && formals.optional.is_empty() => {
                    formals.required.push(parameter);
                }
                "" if parameter.default.is_some() => formals.optional.push(parameter),
                "optional" => formals.optional.push(parameter),
                _ => return Err(phrase.expected(item, "no further required parameter")),
            }
        }
        let keyed = formals.keyed.iter().map(|keyed| &keyed.parameter);
        let all = formals.required.iter().chain(&formals.optional).chain(keyed);
        self.check_distinct(all.chain(&formals.rest).map(|p| (p.name, p.span)))?;
        Ok(formals)
    }
}

impl Formals<'_> {
    /// The ways in which a call may write a keyword.
    fn spellings(&self, keyword: Symbol, span: Span) -> Vec<Datum> {
        let name = keyword.as_str().trim_start_matches("#:");
        let gambit =
            (self.convention == Convention::Dsssl).then(|| Symbol::new(&format!("{name}:")));
        [keyword].into_iter().chain(gambit).map(|name| Datum::symbol(name, span)).collect()
    }
}
