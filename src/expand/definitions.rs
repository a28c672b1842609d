//! Finding the definitions among the forms of a body or a file.
//!
//! Every name is bound before any value is expanded, so a procedure may use a later definition.

use std::borrow::Cow;

use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use super::scope::Binding;
use super::top_level::{Definition, Source};
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ir::{ExpressionId, ExpressionKind, VariableId};
use crate::syntax::{Atom, Datum, Kind, Span, Symbol, elements, joined};

/// A form of a body: an expression, or the value that a variable is defined as.
pub struct Item {
    defines: Option<VariableId>,
    value: Datum,
}

impl Expander<'_> {
    pub fn body(&mut self, forms: &[Datum], span: Span) -> Result<ExpressionId> {
        self.scoped(|this| {
            let mut items = Vec::new();
            match forms {
                // With nothing beside it, `let-syntax` need not be spliced.
                [only] => this.scan_sole(only, &mut items)?,
                _ => this.scan_all(forms, &mut items)?,
            }
            if let Some(&Item { defines: Some(last), .. }) = items.last() {
                let error =
                    Diagnostic::error(this.program[last].span, "a body ends with a definition");
                return Err(error.help("an expression must follow, to give the body its value"));
            }
            let (mut bindings, mut statements) = (Vec::new(), Vec::new());
            for Item { defines, value } in items {
                let Some(variable) = defines else {
                    statements.push(this.expression(&value)?);
                    continue;
                };
                if !statements.is_empty() {
                    let effects = this.sequence(std::mem::take(&mut statements), span);
                    bindings.push((this.temporary("effect", span), effects));
                }
                bindings.push((variable, this.named_value(this.program[variable].name, &value)?));
            }
            let result = this.sequence(statements, span);
            if bindings.is_empty() {
                return Ok(result);
            }
            Ok(this.emit(ExpressionKind::Letrec(bindings, result), span))
        })
    }

    pub fn at_top_level(&self) -> bool {
        self.context.scope.number == 0
    }

    /// Binds what the forms define. A body's forms go to `items`, and a file's to `definitions`.
    pub fn scan_all(&mut self, forms: &[Datum], items: &mut Vec<Item>) -> Result<()> {
        for form in forms {
            match self.scan(form, items) {
                Err(error) if self.at_top_level() && error.severity != Severity::Limit => {
                    self.skip_form(form, self.blame(error));
                }
                result => result?,
            }
        }
        Ok(())
    }

    fn scan_sole(&mut self, form: &Datum, items: &mut Vec<Item>) -> Result<()> {
        let expansion = self.expand_macros(form)?;
        match self.phrase(&expansion)?.map(|phrase| phrase.keyword) {
            Some(Keyword::LetSyntax | Keyword::LetrecSyntax) => {
                self.statement(expansion.into_owned(), items);
                Ok(())
            }
            _ => self.scan_expanded(expansion, items),
        }
    }

    pub fn scan(&mut self, form: &Datum, items: &mut Vec<Item>) -> Result<()> {
        let expansion = self.expand_macros(form)?;
        self.scan_expanded(expansion, items)
    }

    fn scan_expanded(&mut self, form: Cow<Datum>, items: &mut Vec<Item>) -> Result<()> {
        use Keyword::*;
        let Some(phrase) = self.phrase(&form)? else {
            if self.at_top_level() && self.head(&form)?.is_none() {
                self.reserve_apparent_definitions(&form);
            }
            self.statement(form.into_owned(), items);
            return Ok(());
        };
        let (keyword, module) =
            (form.children()[0].as_symbol().unwrap_or(phrase.name), self.context.scope.module);
        let splices =
            self.at_top_level() || matches!(phrase.dialect, Dialect::Chez | Dialect::Guile);
        let forms = match phrase.keyword {
            Define => {
                let (name, value) = self.definition(phrase)?;
                if phrase.name.as_str() == "define-public" {
                    self.modules[module].export_specs.push(Datum::symbol(name.0, name.1));
                }
                return self.define(name, value, phrase.span, items);
            }
            DefineSyntax | DefineSyntaxRule | DefineMacro | Defmacro => {
                return self.define_macro(phrase);
            }
            DefineProperty => return self.define_property(phrase),
            Include if self.context.in_lambda && loads_computed_name(phrase) => {
                let text =
                    "(%unknown \"`load` of a file whose name is computed is not supported\")";
                vec![self.rewrite(text, &[], phrase.span)?]
            }
            Include => return self.include(phrase, keyword, items),
            Import => return self.import(phrase, keyword),
            Module => return self.module(phrase, &form, items),
            Begin => phrase.operands.to_vec(),
            DefineValues => self.define_values(phrase)?,
            MatchDefine => self.match_define(phrase)?,
            _ if phrase.keyword.declares_operators() => {
                let first = self.modules[module].definitions.len();
                self.declare(phrase, &form, items)?;
                let name = phrase.operands.iter().flat_map(Datum::parts).find_map(Datum::as_symbol);
                let name = name.map(|name| self.plain_name(name));
                let own = first..self.modules[module].definitions.len();
                self.modules[module]
                    .structures
                    .extend(name.filter(|_| !own.is_empty()).map(|name| (name, own)));
                return Ok(());
            }
            CondExpand => self.cond_expand(phrase)?,
            EvalWhen => phrase.operands.get(1..).ok_or_else(|| phrase.malformed())?.to_vec(),
            Library if self.at_top_level() => return self.library(phrase, &form),
            DefineModule if self.at_top_level() => return self.start_module(phrase, keyword),
            Export if self.at_top_level() => {
                self.modules[module].export_specs.extend_from_slice(phrase.operands);
                Vec::new()
            }
            Aside if self.at_top_level() || phrase.name.as_str().ends_with("declare") => Vec::new(),
            LetSyntax | LetrecSyntax if splices => self.splice_let_syntax(phrase)?,
            _ => {
                self.statement(form.into_owned(), items);
                return Ok(());
            }
        };
        self.nested(phrase.span, |this| this.scan_all(&forms, items))
    }

    fn statement(&mut self, value: Datum, items: &mut Vec<Item>) {
        if self.at_top_level() {
            let span = value.span;
            self.add_definition(Definition::new(None, Source::Datum(value), span));
        } else {
            items.push(Item { defines: None, value });
        }
    }

    fn define(
        &mut self,
        (name, place): (Symbol, Span),
        value: Result<Datum>,
        span: Span,
        items: &mut Vec<Item>,
    ) -> Result<()> {
        if self.at_top_level() {
            self.define_global(name, place, value.map_or_else(Source::Broken, Source::Datum), span);
        } else if let Some(Binding::Local(_)) = self.bound_here(name) {
            let again =
                self.rewrite("(set! $0 $1)", &[&Datum::symbol(name, place), &value?], span)?;
            self.statement(again, items);
        } else {
            items.push(Item { defines: Some(self.bind_variable(name, place)), value: value? });
        }
        Ok(())
    }

    /// The name that a `define` binds, with its place, and its value unless that is malformed.
    pub fn definition(&mut self, phrase: Phrase) -> Result<((Symbol, Span), Result<Datum>)> {
        let [header, body @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        let (mut target, span) = (header, phrase.span);
        let mut layers = Vec::new();
        while let (Kind::List(_) | Kind::Dotted(_), (items, tail)) =
            (&target.kind, elements(target))
        {
            layers.push(joined(&items[1..], tail, target.span));
            target = &items[0];
        }
        let name = target.as_symbol().ok_or_else(|| phrase.expected(target, "a name"))?;
        let value = match (body, layers.is_empty()) {
            ([], true) => self.rewrite("(if #f #f)", &[], span),
            ([value], true) => Ok(value.clone()),
            ([_, extra, ..], true) => Err(phrase.expected(extra, "only one value")),
            (_, false) => phrase.body(body).map(|body| {
                let lambda = self.library_name("lambda", span);
                let wrap = |body: Vec<Datum>, formals| {
                    let items = [lambda.clone(), formals].into_iter().chain(body);
                    vec![Datum::list(items.collect(), span)]
                };
                layers.into_iter().fold(body.to_vec(), wrap).remove(0)
            }),
        };
        Ok(((name, target.span), value))
    }

    fn define_values(&mut self, phrase: Phrase) -> Result<Vec<Datum>> {
        let [formals, value] = phrase.operands else { return Err(phrase.malformed()) };
        let (items, tail) = elements(formals);
        let names: Vec<_> = items.iter().chain(tail).cloned().collect();
        let text = "(call-with-values (lambda () $0) (lambda $1 (list . $2)))";
        let parts = [value, formals, &Datum::list(names.clone(), phrase.span)];
        let list = self.rewrite(text, &parts, phrase.span)?;
        self.define_elements(&names, list, phrase.span)
    }

    /// Definitions of the names as the elements of a list.
    pub fn define_elements(
        &mut self,
        names: &[Datum],
        list: Datum,
        span: Span,
    ) -> Result<Vec<Datum>> {
        let mut rest = self.library_name("values", span);
        let mut forms = vec![self.rewrite("(define $0 $1)", &[&rest, &list], span)?];
        for name in names {
            forms.push(self.rewrite("(define $0 (car $1))", &[name, &rest], span)?);
            rest = self.rewrite("(cdr $0)", &[&rest], span)?;
        }
        Ok(forms)
    }
}

fn loads_computed_name(phrase: Phrase) -> bool {
    let is_literal = |name: &Datum| matches!(name.as_atom(), Some(Atom::String(_)));
    phrase.name.as_str() == "load" && !phrase.operands.iter().all(is_literal)
}
