//! Expressions: names, calls, assignment, and the choice among the keywords.

use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use super::macros::Macro;
use super::scope::{Binding, Home};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ir::{ExpressionId, ExpressionKind, Global, GlobalId, Origin};
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

impl Expander<'_> {
    pub fn expression(&mut self, form: &Datum) -> Result<ExpressionId> {
        self.nested(form.span, |this| {
            this.expand_macros(form).and_then(|form| this.expanded(&form))
        })
    }

    /// An expression that is not the use of a macro.
    fn expanded(&mut self, form: &Datum) -> Result<ExpressionId> {
        if let Some(phrase) = self.phrase(form)? {
            return self.special(phrase, form);
        }
        let span = form.span;
        match &form.kind {
            &Kind::Atom(Atom::Symbol(name)) => self.reference(name, span),
            Kind::Atom(Atom::Null) => Err(Diagnostic::error(span, "`()` is not an expression")
                .help("the empty list is written `'()`")),
            Kind::Atom(_) | Kind::Vector(_) | Kind::Record(_) => self.constant(form, span),
            Kind::List(items) => {
                if !self.is_unknown(&items[0])?
                    && let Some(reordered) = self.with_keywords_last(items, span)?
                {
                    return self.expression(&reordered);
                }
                let operands = match self.expressions(&items[1..]) {
                    // The operator must be a macro that is missing, which is the real fault.
                    Err(error)
                        if error.severity != Severity::Limit && self.is_unknown(&items[0])? =>
                    {
                        Vec::new()
                    }
                    operands => operands?,
                };
                self.call(&items[0], operands, span)
            }
            Kind::Dotted(_) => Err(Diagnostic::error(span, "a call cannot have a dotted tail")
                .help("`apply` calls a procedure on a list of operands")),
            Kind::Labelled(..) | Kind::Reference(_) => {
                Err(Diagnostic::error(span, "a datum label can stand only in quoted data"))
            }
        }
    }

    pub fn expressions(&mut self, forms: &[Datum]) -> Result<Vec<ExpressionId>> {
        forms.iter().map(|form| self.expression(form)).collect()
    }

    /// The form as a use of a keyword, if it is one.
    pub fn phrase<'d>(&mut self, form: &'d Datum) -> Result<Option<Phrase<'d>>> {
        let Some((name, Binding::Keyword(keyword))) = self.head(form)? else { return Ok(None) };
        let dialect = self.dialect_of(name);
        let (name, operands) = (self.plain_name(name), &form.children()[1..]);
        let phrase = Phrase { keyword, name, dialect, operands, span: form.span };
        if form.as_list().is_none() { Err(phrase.malformed()) } else { Ok(Some(phrase)) }
    }

    /// The name that a list starts with, and its meaning.
    pub fn head(&mut self, form: &Datum) -> Result<Option<(Symbol, Binding)>> {
        let (Kind::List(items) | Kind::Dotted(items)) = &form.kind else { return Ok(None) };
        let Some(name) = items[0].as_symbol() else { return Ok(None) };
        Ok(self.lookup(name)?.map(|binding| (name, binding)))
    }

    fn special(&mut self, phrase: Phrase, form: &Datum) -> Result<ExpressionId> {
        use Keyword::*;
        let Phrase { name, span, .. } = phrase;
        let misplaced = |text: &str| Diagnostic::error(span, format!("`{name}` {text}"));
        match (phrase.keyword, phrase.operands) {
            (Quote, [datum]) if Keyword::named(datum.keyword()) == Some(HashTable) => {
                self.expression(datum)
            }
            (HashTable, [entries]) => {
                let text = match name.as_str() {
                    "#hash" => "(make-immutable-hash '$0)",
                    _ => "(make-immutable-hasheq '$0)",
                };
                let rewritten = self.rewrite(text, &[entries], span)?;
                self.expression(&rewritten)
            }
            (Quote, [datum]) => self.constant(datum, span),
            (Quasiquote, [template]) => self.quasiquote(template),
            (Syntax, [template]) => self.syntax_template(template),
            (Quasisyntax, [template]) => self.quasisyntax(template),
            (SyntaxCase, _) => self.syntax_case(phrase),
            (SyntaxParse, _) => {
                let rewritten = self.as_syntax_case(phrase)?;
                self.expression(&rewritten)
            }
            (Unknown, [name @ .., advice]) => {
                let name = name.first().and_then(Datum::as_symbol);
                let name = name.unwrap_or_else(|| Symbol::new(Global::REFUSAL));
                let advice = Some(advice.to_string().trim_matches('"').into());
                let global = self.global(name, span, Origin::Unknown { advice });
                Ok(self.emit(ExpressionKind::Global(global), span))
            }
            (Quote | Quasiquote | Syntax | Quasisyntax | Unknown | HashTable, _) => {
                Err(phrase.malformed())
            }
            (Unquote, _) => Err(misplaced("stands outside a quasiquotation")
                .help("a comma needs a backquote around it, as in `(a ,b)")),
            (Lambda, _) => self.lambda(phrase),
            (CaseLambda, _) => self.case_lambda(phrase),
            (Set, _) => self.assignment(phrase, form),
            (If, _) => self.conditional(phrase),
            (When | Unless, _) => self.one_armed(phrase),
            (Cond, _) => self.cond(phrase),
            (Case, _) => self.case(phrase),
            (And, tests) => self.expressions(tests).map(|tests| self.conjunction(tests, span)),
            (Or, tests) => self.expressions(tests).map(|tests| self.disjunction(tests, span)),
            (Let, _) => self.parallel_let(phrase),
            (LetStar, _) => self.sequential_let(phrase),
            (Letrec, _) => self.recursive_let(phrase),
            (Do, _) => self.do_loop(phrase),
            (While, _) => self.while_loop(phrase),
            (LetSyntax | LetrecSyntax, _) => self.let_syntax(phrase),
            (Match, _) => self.match_form(phrase),
            (MatchLambda | MatchLambdaStar | MatchLet | MatchLetStar, _) => {
                let rewritten = self.as_match(phrase)?;
                self.expression(&rewritten)
            }
            (StructCopy, _) => {
                let rewritten = self.structure_copy(phrase)?;
                self.expression(&rewritten)
            }
            (Guest(form), _) if !form.is_declaration() => {
                let rewritten = form.expression(self, phrase)?;
                self.expression(&rewritten)
            }
            (Begin | CondExpand | Include | EvalWhen, _) => {
                self.body(std::slice::from_ref(form), span)
            }
            (SyntaxRules, _) => {
                let rules = self.rules(phrase, self.context.scope)?;
                self.rules_procedure(&rules, span)
            }
            (Import | Export | Library | Module | DefineModule | Aside, _) => {
                Err(misplaced("belongs at top level"))
            }
            (
                Define | DefineValues | DefineRecordType | DefineSyntax | DefineSyntaxRule
                | DefineMacro | Defmacro | Struct | DefineStruct | MatchDefine | Guest(_)
                | DefineProperty,
                _,
            ) => Err(misplaced("stands where an expression is needed")
                .help("a definition belongs at top level or in a body; is a `)` missing above?")),
        }
    }

    fn reference(&mut self, name: Symbol, span: Span) -> Result<ExpressionId> {
        let plain = self.plain_name(name);
        let global = match self.lookup(name)? {
            Some(Binding::Local(variable)) => return Ok(self.local(variable, span)),
            Some(Binding::Global(global)) => global,
            Some(Binding::Primitive(primitive)) => self.wrapper(primitive),
            Some(Binding::Keyword(keyword)) if !keyword.is_standard() => {
                let advice = format!("`{plain}` is only a keyword, so it has no value");
                self.global(name, span, Origin::Unknown { advice: Some(advice) })
            }
            Some(Binding::Pattern(..)) => {
                let error = Diagnostic::error(span, format!("`{plain}` is a pattern variable"));
                return Err(error.help(format!("only a template can use it, as in `#'{plain}`")));
            }
            Some(_) => {
                let error = Diagnostic::error(span, format!("`{plain}` is syntax, not a value"));
                return Err(error.help(format!("wrap it, as in `(lambda (a b) ({plain} a b))`")));
            }
            None if self.is_keyword(name) => {
                return Ok(self.atom(Atom::Symbol(plain), span));
            }
            None => self.unknown(plain, span),
        };
        Ok(self.emit(ExpressionKind::Global(global), span))
    }

    fn is_unknown(&mut self, form: &Datum) -> Result<bool> {
        Ok(form.as_symbol().map(|name| self.lookup(name)).transpose()? == Some(None))
    }

    fn unknown(&mut self, name: Symbol, span: Span) -> GlobalId {
        let advice = self.advice(name);
        self.global(name, span, Origin::Unknown { advice })
    }

    pub fn call(
        &mut self,
        operator: &Datum,
        operands: Vec<ExpressionId>,
        span: Span,
    ) -> Result<ExpressionId> {
        let binding = operator.as_symbol().map(|name| self.lookup(name)).transpose()?.flatten();
        if let Some(Binding::Macro(_) | Binding::Keyword(_)) = binding {
            return self.use_on_values(operator, operands, span);
        }
        let kind = match binding {
            Some(Binding::Primitive(primitive))
                if primitive.arity().is_none_or(|arity| arity == operands.len()) =>
            {
                ExpressionKind::Primitive(primitive, operands)
            }
            Some(Binding::Control(control)) => ExpressionKind::Control(control, operands),
            _ => ExpressionKind::Call(self.expression(operator)?, operands),
        };
        Ok(self.emit(kind, span))
    }

    /// A use of a macro where a procedure is usual, as in the pattern `(? name)`.
    fn use_on_values(
        &mut self,
        name: &Datum,
        values: Vec<ExpressionId>,
        span: Span,
    ) -> Result<ExpressionId> {
        self.scoped(|this| {
            let (mut form, mut lets) = (vec![name.clone()], Vec::new());
            for value in values {
                let operand = this.library_name("operand", span);
                lets.extend(operand.as_symbol().map(|own| (this.bind_variable(own, span), value)));
                form.push(operand);
            }
            let body = this.expression(&Datum::list(form, span))?;
            Ok(this.lets(lets, body, span))
        })
    }

    fn assignment(&mut self, phrase: Phrase, form: &Datum) -> Result<ExpressionId> {
        let [target, value] = phrase.operands else { return Err(phrase.malformed()) };
        let name = target.as_symbol().ok_or_else(|| phrase.expected(target, "a name"))?;
        if let Some(Binding::Macro(index)) = self.lookup(name)?
            && let Macro::Procedure(transformer) = *self.macros[index]
        {
            self.count_expansion(self.plain_name(name), phrase.span)?;
            let expansion = self.transform(transformer, name, form)?;
            return self.expression(&expansion);
        }
        let value = self.expression(value)?;
        let global = match (self.lookup(name)?, self.home(name, self.context.scope)) {
            (Some(Binding::Local(variable)), _) => {
                self.program.variables[variable.index()].assigned = true;
                return Ok(self.emit(ExpressionKind::SetLocal(variable, value), phrase.span));
            }
            (Some(Binding::Global(global)), Home::Library(_)) => global,
            (Some(Binding::Global(global)), _) if self.program[global].origin == Origin::User => {
                global
            }
            (Some(Binding::Global(_) | Binding::Primitive(_)), Home::TopLevel(module, key)) => {
                self.take_over(module, key, target.span)
            }
            // In Chez and its ancestors, an assignment at top level defines.
            (None, Home::TopLevel(module, key)) if !self.context.in_lambda => {
                self.take_over(module, key, target.span)
            }
            (Some(_), _) => return Err(phrase.expected(target, "a variable, not syntax")),
            (None, _) => {
                // Reading the name is what reports it.
                let parts = vec![value, self.reference(name, target.span)?];
                return Ok(self.sequence(parts, phrase.span));
            }
        };
        self.program.globals[global.index()].assigned = true;
        Ok(self.emit(ExpressionKind::SetGlobal(global, value), phrase.span))
    }
}
