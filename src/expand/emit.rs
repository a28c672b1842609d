//! Shorthands for writing the core language, and for rewriting one form as another.

use std::cell::Cell;

use rustc_hash::FxHashMap;

use super::expander::Expander;
use super::identifiers::Maker;
use super::keywords::Keyword;
use super::scope::Scope;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Expression, ExpressionId, ExpressionKind, Lambda, LambdaId, VariableId};
use crate::syntax::{Atom, Datum, FileId, Kind, Number, Span, Symbol, read_all};

/// Variables with their values, each in the scope of those before it.
pub type Lets = Vec<(VariableId, ExpressionId)>;

impl Expander<'_> {
    pub fn emit(&mut self, kind: ExpressionKind, span: Span) -> ExpressionId {
        self.program.expressions.push(Expression { kind, span });
        ExpressionId::from(self.program.expressions.len() - 1)
    }

    pub fn atom(&mut self, atom: Atom, span: Span) -> ExpressionId {
        self.emit(ExpressionKind::Constant(Datum::atom(atom, span)), span)
    }

    pub fn boolean(&mut self, value: bool, span: Span) -> ExpressionId {
        self.atom(Atom::Boolean(value), span)
    }

    /// The datum as a value. The reader gives `#hash(...)` as a form, which cannot be inside one.
    pub fn constant(&mut self, datum: &Datum, span: Span) -> Result<ExpressionId> {
        let has_table = Cell::new(false);
        let plain = self.renamed(datum, &|this, identifier| {
            let name = this.plain_name(identifier);
            has_table
                .update(|has| has || Keyword::named(name.as_str()) == Some(Keyword::HashTable));
            name
        })?;
        if has_table.get() {
            return Err(Diagnostic::error(span, "a hash table cannot be a part of quoted data"));
        }
        Ok(self.emit(ExpressionKind::Constant(plain), span))
    }

    pub fn unspecified(&mut self, span: Span) -> ExpressionId {
        self.emit(ExpressionKind::Unspecified, span)
    }

    pub fn temporary(&mut self, name: &str, span: Span) -> VariableId {
        self.variable(Symbol::new(name), span)
    }

    pub fn local(&mut self, variable: VariableId, span: Span) -> ExpressionId {
        self.emit(ExpressionKind::Local(variable), span)
    }

    pub fn primitive(
        &mut self,
        primitive: Primitive,
        operands: impl Into<Vec<ExpressionId>>,
        span: Span,
    ) -> ExpressionId {
        self.emit(ExpressionKind::Primitive(primitive, operands.into()), span)
    }

    /// A primitive applied to a variable.
    pub fn unary(&mut self, primitive: Primitive, of: VariableId, span: Span) -> ExpressionId {
        let operand = self.local(of, span);
        self.primitive(primitive, [operand], span)
    }

    pub fn call_local(
        &mut self,
        procedure: VariableId,
        operands: Vec<ExpressionId>,
        span: Span,
    ) -> ExpressionId {
        let operator = self.local(procedure, span);
        self.emit(ExpressionKind::Call(operator, operands), span)
    }

    pub fn call_library(
        &mut self,
        name: &str,
        operands: impl Into<Vec<ExpressionId>>,
        span: Span,
    ) -> Result<ExpressionId> {
        let procedure = self.library_procedure(name)?;
        let operator = self.emit(ExpressionKind::Global(procedure), span);
        Ok(self.emit(ExpressionKind::Call(operator, operands.into()), span))
    }

    pub fn branch(
        &mut self,
        test: ExpressionId,
        yes: ExpressionId,
        no: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        self.emit(ExpressionKind::If(test, yes, no), span)
    }

    pub fn lets(&mut self, lets: Lets, body: ExpressionId, span: Span) -> ExpressionId {
        lets.into_iter().rfold(body, |body, (variable, value)| {
            self.emit(ExpressionKind::Let(variable, value, body), span)
        })
    }

    pub fn sequence(&mut self, parts: Vec<ExpressionId>, span: Span) -> ExpressionId {
        match *parts {
            [] => self.unspecified(span),
            [only] => only,
            _ => self.emit(ExpressionKind::Sequence(parts), span),
        }
    }

    pub fn conjunction(&mut self, mut tests: Vec<ExpressionId>, span: Span) -> ExpressionId {
        let last = tests.pop().unwrap_or_else(|| self.boolean(true, span));
        tests.into_iter().rfold(last, |rest, test| {
            let no = self.boolean(false, span);
            self.branch(test, rest, no, span)
        })
    }

    pub fn disjunction(&mut self, mut tests: Vec<ExpressionId>, span: Span) -> ExpressionId {
        let last = tests.pop().unwrap_or_else(|| self.boolean(false, span));
        tests.into_iter().rfold(last, |rest, test| {
            let value = self.temporary("value", span);
            let (tested, yes) = (self.local(value, span), self.local(value, span));
            let body = self.branch(tested, yes, rest, span);
            self.emit(ExpressionKind::Let(value, test, body), span)
        })
    }

    pub fn procedure(
        &mut self,
        parameters: Vec<VariableId>,
        rest: Option<VariableId>,
        body: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        self.program.lambdas.push(Lambda { name: None, parameters, rest, body, span });
        self.emit(ExpressionKind::Lambda(LambdaId::from(self.program.lambdas.len() - 1)), span)
    }

    /// Gives a name to the value, if it is a lambda that has none.
    pub fn christen(&mut self, value: ExpressionId, name: Symbol) {
        let name = self.plain_name(name);
        if let ExpressionKind::Lambda(lambda) = self.program[value].kind {
            self.program.lambdas[lambda.index()].name.get_or_insert(name);
        }
    }

    /// `(let name (binding ...) body)`
    pub fn iteration(
        &mut self,
        name: VariableId,
        bindings: Lets,
        body: ExpressionId,
        span: Span,
    ) -> ExpressionId {
        let (parameters, operands) = bindings.into_iter().unzip();
        let procedure = self.procedure(parameters, None, body, span);
        self.christen(procedure, self.program[name].name);
        let start = self.call_local(name, operands, span);
        self.emit(ExpressionKind::Letrec(vec![(name, procedure)], start), span)
    }

    /// A symbol with the library's meaning of `name`, which captures nothing if it is bound.
    pub fn library_name(&mut self, name: &str, span: Span) -> Datum {
        let scope = Scope { dialect: self.context.scope.dialect, ..Scope::LIBRARY };
        let mark = self.identifiers.mark(Maker::Macro);
        Datum::symbol(self.marked(Symbol::new(name), mark, scope), span)
    }

    /// The form that `text` spells, written as a library macro would write it, with the parts in
    /// place of `$0`, `$1` and so on.
    pub fn rewrite(&mut self, text: &str, parts: &[&Datum], span: Span) -> Result<Datum> {
        let template = read_all(text, FileId::NONE)?.remove(0);
        Ok(self.fill(&template, parts, &mut FxHashMap::default(), span))
    }

    fn fill(
        &mut self,
        template: &Datum,
        parts: &[&Datum],
        aliases: &mut FxHashMap<Symbol, Datum>,
        span: Span,
    ) -> Datum {
        if let Some(name) = template.as_symbol() {
            return match name.as_str().strip_prefix('$').and_then(|n| n.parse::<usize>().ok()) {
                Some(index) => parts[index].clone(),
                None => (aliases.entry(name))
                    .or_insert_with(|| self.library_name(name.as_str(), span))
                    .clone(),
            };
        }
        let items = template.children().iter().map(|item| self.fill(item, parts, aliases, span));
        let mut items: Vec<_> = items.collect();
        match items.pop_if(|_| matches!(template.kind, Kind::Dotted(_))) {
            Some(tail) => Datum::dotted(items, tail, span),
            None => Datum { span, ..template.with_children(items) },
        }
    }
}

pub fn integer(value: usize) -> Atom {
    Atom::Number(Number::Small(value as i64))
}
