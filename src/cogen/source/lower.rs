//! From the core language to [`Source`]: only what the entry reaches, with assigned variables in
//! cells.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::calls::unhandled;
use super::lifting::{self, Lowering};
use super::{Callable, Class, Kind, Operator, ProcedureId, Source, TermId};
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, ExpressionKind, GlobalId, Program, VariableId};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

/// The program as seen from a call of `entry` on `count` arguments. The lambdas at the places in
/// `compared` are closed once, and named like any other value.
pub fn lower(
    program: &Program,
    entry: GlobalId,
    count: usize,
    compared: &[Span],
) -> Result<Source> {
    let mut forms = FxHashMap::<_, Vec<_>>::default();
    for (index, form) in program.forms.iter().enumerate() {
        forms.entry(form.defines).or_default().push(index);
    }
    let mut lowering = Lowering {
        program,
        source: Source { variables: program.variables.clone(), ..Source::default() },
        forms,
        compared,
        declared: program.globals.iter().filter(|g| g.role.is_some()).map(|g| g.name).collect(),
        operators: IndexSet::with_hasher(FxBuildHasher),
        known: FxHashMap::default(),
        lambdas: FxHashMap::default(),
        pending: Vec::new(),
        needed: Default::default(),
        owner: (program[entry].name, Span::NONE),
    };
    lowering.goal(entry, count)?;
    lowering.finish()?;
    let mut source = lowering.source;
    source.operators = lowering.operators.into_iter().collect();
    source.initializers = lowering.needed.into_values().collect();
    lifting::close(&mut source)?;
    Ok(source)
}

impl Lowering<'_> {
    fn goal(&mut self, entry: GlobalId, count: usize) -> Result<()> {
        let (name, span) = (self.program[entry].name, self.program[entry].span);
        let declared = self.lambda_of(entry).map(|lambda| &self.program[lambda].parameters);
        let parameters: Vec<_> = (0..count)
            .map(|index| match declared.and_then(|declared| declared.get(index)) {
                Some(&parameter) => self.copy(parameter),
                None => self.variable(Symbol::new("argument"), span),
            })
            .collect();
        let goal = self.procedure(name, parameters.clone(), span);
        let operands = parameters.iter().map(|&name| self.local(name, span)).collect();
        let operator = self.global(entry, span)?;
        self.source.procedures[goal.index()].body = self.call(operator, operands, span);
        Ok(())
    }

    /// An assigned parameter arrives under another name, and is put in a cell.
    pub fn define(&mut self, procedure: ProcedureId, body: ExpressionId) -> Result<()> {
        let span = self.source[procedure].span;
        self.owner = (self.source[procedure].name, self.source[procedure].home);
        let mut body = self.expression(body)?;
        for index in 0..self.source[procedure].parameters.len() {
            let parameter = self.source[procedure].parameters[index];
            if self.source[parameter].assigned {
                let given = self.copy(parameter);
                self.source.procedures[procedure.index()].parameters[index] = given;
                let value = self.local(given, span);
                body = self.bind(parameter, value, body, span);
            }
        }
        self.source.procedures[procedure.index()].body = body;
        Ok(())
    }

    fn expression(&mut self, id: ExpressionId) -> Result<TermId> {
        let span = self.program[id].span;
        deeper(|| match &self.program[id].kind {
            ExpressionKind::Constant(datum) => Ok(self.constant(datum.clone(), span)),
            ExpressionKind::Unspecified => Ok(self.term(Kind::Unspecified, vec![], span)),
            &ExpressionKind::Local(variable) => Ok(self.reference(variable, span)),
            &ExpressionKind::Global(global) => self.global(global, span),
            &ExpressionKind::SetLocal(variable, value) => {
                let (cell, value) = (self.local(variable, span), self.expression(value)?);
                let operands = vec![cell, self.zero(span), value];
                Ok(self.on_cell("vector-set!", Class::Effect(None), operands, span))
            }
            &ExpressionKind::SetGlobal(global, value) => {
                self.global(global, span)?;
                let value = self.expression(value)?;
                Ok(self.term(Kind::Assign(global), vec![value], span))
            }
            // `match` repeats, for the analysis, tests that are known to pass.
            &ExpressionKind::If(_, yes, no)
                if matches!(
                    self.program[no].kind,
                    ExpressionKind::Primitive(Primitive::Abort, _)
                ) =>
            {
                self.expression(yes)
            }
            &ExpressionKind::If(test, yes, no) => {
                let operands = self.expressions(&[test, yes, no])?;
                Ok(self.term(Kind::If, operands, span))
            }
            &ExpressionKind::Let(variable, value, body) => {
                self.bindings(&[(variable, value)], body, span)
            }
            ExpressionKind::Letrec(bindings, body) => self.bindings(bindings, *body, span),
            ExpressionKind::Sequence(parts) => {
                let parts = self.expressions(parts)?.into_iter().rev();
                let sequence = |rest, part| self.term(Kind::Let(None), vec![part, rest], span);
                parts.reduce(sequence).ok_or_else(|| unhandled(span))
            }
            &ExpressionKind::Lambda(lambda) => {
                let procedure = self.lambda(lambda);
                Ok(self.closure(Callable::Procedure(procedure), span))
            }
            ExpressionKind::Call(operator, operands) => {
                let operator = self.expression(*operator)?;
                let operands = self.expressions(operands)?;
                Ok(self.call(operator, operands, span))
            }
            ExpressionKind::Primitive(primitive, operands) => {
                self.primitive(*primitive, operands, span)
            }
            ExpressionKind::Control(..) => Err(unhandled(span)),
        })
    }

    pub fn expressions(&mut self, ids: &[ExpressionId]) -> Result<Vec<TermId>> {
        ids.iter().map(|&id| self.expression(id)).collect()
    }

    fn reference(&mut self, variable: VariableId, span: Span) -> TermId {
        if let Some(&procedure) = self.known.get(&variable) {
            return self.closure(Callable::Procedure(procedure), span);
        }
        let local = self.local(variable, span);
        if !self.source[variable].assigned {
            return local;
        }
        let operands = vec![local, self.zero(span)];
        self.on_cell("vector-ref", Class::Dynamic, operands, span)
    }

    /// A variable that names a lambda for good becomes a procedure, and is bound to nothing.
    fn bindings(
        &mut self,
        bindings: &[(VariableId, ExpressionId)],
        body: ExpressionId,
        span: Span,
    ) -> Result<TermId> {
        let mut others = Vec::new();
        for &(variable, value) in bindings {
            match self.program[value].kind {
                ExpressionKind::Lambda(lambda)
                    if !self.source[variable].assigned && !self.is_compared(lambda) =>
                {
                    let procedure = self.lambda(lambda);
                    self.known.insert(variable, procedure);
                }
                _ => others.push((variable, value)),
            }
        }
        let values = others.iter().map(|&(_, value)| self.expression(value));
        let values = values.collect::<Result<Vec<_>>>()?;
        let body = self.expression(body)?;
        Ok((others.iter().zip(values))
            .rfold(body, |body, (&(variable, _), value)| self.bind(variable, value, body, span)))
    }

    /// A cell can be passed to a residual procedure, which an assigned variable cannot.
    fn bind(&mut self, variable: VariableId, value: TermId, body: TermId, span: Span) -> TermId {
        let value = match self.source[variable].assigned {
            true => self.on_cell("vector", Class::Dynamic, vec![value], self.source[variable].span),
            false => value,
        };
        self.term(Kind::Let(Some(variable)), vec![value, body], span)
    }

    fn on_cell(&mut self, name: &str, class: Class, operands: Vec<TermId>, span: Span) -> TermId {
        self.operate(Operator::of_class(Symbol::new(name), class), operands, span)
    }

    fn zero(&mut self, span: Span) -> TermId {
        self.constant(Datum::atom(Atom::Number(Number::Small(0)), span), span)
    }
}
