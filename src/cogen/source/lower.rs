//! From the core language to [`Source`]: only what the entry reaches, with assigned variables in
//! cells.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::calls::unhandled;
use super::lifting::{self, Lowering};
use super::{Access, Callable, Class, Kind, Operator, ProcedureId, Source, TermId};
use crate::builtins::primitives::Primitive;
use crate::cogen::declarations;
use crate::diagnostic::Result;
use crate::ir::{
    ExpressionId, ExpressionKind, GlobalId, LambdaId, Origin, Program, Signatures, VariableId,
};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

/// The program as seen from a call of `entry` on `count` arguments. The lambdas in `compared` are
/// closed once, and every mention of their names gives that closure.
pub fn lower(
    program: &Program,
    entry: GlobalId,
    count: usize,
    compared: &FxHashSet<LambdaId>,
) -> Result<Source> {
    let mut forms = FxHashMap::<_, Vec<_>>::default();
    for (index, form) in program.forms.iter().enumerate() {
        forms.entry(form.defines).or_default().push(index);
    }
    let library = program.globals.iter().enumerate().filter(|(_, g)| g.origin == Origin::Library);
    let mut lowering = Lowering {
        program,
        source: Source { variables: program.variables.clone(), ..Source::default() },
        forms,
        compared,
        signatures: Signatures::new(program),
        unfoldings: library.map(|(index, global)| (global.name, index.into())).collect(),
        imported: declarations::imported_meanings(program),
        operators: IndexSet::with_hasher(FxBuildHasher),
        known: FxHashMap::default(),
        lambdas: FxHashMap::default(),
        pending: Vec::new(),
        needed: Default::default(),
        owner: (program[entry].name, Span::NONE),
    };
    lowering.goal(entry, count)?;
    lowering.finish(entry)?;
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
        let operator = self.global(entry, true, span)?;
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
            &ExpressionKind::Global(global) => self.global(global, false, span),
            &ExpressionKind::SetLocal(variable, value) => {
                let value = self.expression(value)?;
                Ok(self.assignment(variable, value, span))
            }
            &ExpressionKind::SetGlobal(global, value) => {
                self.global(global, false, span)?;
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
                let place = self.program[*operator].span;
                let operator = match self.program[*operator].kind {
                    ExpressionKind::Global(global) => self.global(global, true, place)?,
                    ExpressionKind::Local(variable) if self.known.contains_key(&variable) => {
                        self.closure(Callable::Procedure(self.known[&variable]), place)
                    }
                    _ => self.expression(*operator)?,
                };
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
        if let Some(&procedure) = self.known.get(&variable)
            && self.source[procedure].lambda.is_none_or(|lambda| !self.compared.contains(&lambda))
        {
            return self.mention(procedure, span);
        }
        let local = self.local(variable, span);
        if !self.source[variable].assigned {
            return local;
        }
        let operands = vec![local, self.zero(span)];
        self.operate(Operator::on_cell("vector-ref", Class::Dynamic, Access::Read), operands, span)
    }

    /// A variable that names a lambda for good becomes a procedure, which is called directly. It is
    /// also bound to a closure if that may be compared: last of all, or else through a cell.
    fn bindings(
        &mut self,
        bindings: &[(VariableId, ExpressionId)],
        body: ExpressionId,
        span: Span,
    ) -> Result<TermId> {
        let (mut others, mut last, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for &(variable, value) in bindings {
            if let ExpressionKind::Lambda(lambda) = self.program[value].kind
                && !self.program[variable].assigned
            {
                let procedure = self.lambda(lambda);
                self.known.insert(variable, procedure);
                if !self.compared.contains(&lambda) {
                    continue;
                } else if !bindings.iter().any(|binding| self.uses_as_value(binding.1, variable)) {
                    last.push((variable, value));
                    continue;
                }
                self.source.variables[variable.index()].assigned = true;
                cells.push(variable);
            }
            others.push((variable, value));
        }
        others.append(&mut last);
        let values = others.iter().map(|&(_, value)| self.expression(value));
        let values = values.collect::<Result<Vec<_>>>()?;
        let mut body = self.expression(body)?;
        for (&(variable, _), value) in others.iter().zip(values).rev() {
            body = if cells.contains(&variable) {
                let assignment = self.assignment(variable, value, span);
                self.term(Kind::Let(None), vec![assignment, body], span)
            } else {
                self.bind(variable, value, body, span)
            };
        }
        Ok(cells.into_iter().rfold(body, |body, variable| {
            let placeholder = self.zero(span);
            self.bind(variable, placeholder, body, span)
        }))
    }

    /// Whether an expression mentions a variable other than to call it.
    fn uses_as_value(&self, root: ExpressionId, variable: VariableId) -> bool {
        let program = self.program;
        let is_it = |id: ExpressionId| matches!(program[id].kind, ExpressionKind::Local(v) if v == variable);
        let calls_it =
            |id: ExpressionId| matches!(program[id].kind, ExpressionKind::Call(f, _) if is_it(f));
        program.parts(root).filter(|&id| is_it(id)).count()
            > program.parts(root).filter(|&id| calls_it(id)).count()
    }

    fn assignment(&mut self, variable: VariableId, value: TermId, span: Span) -> TermId {
        let operands = vec![self.local(variable, span), self.zero(span), value];
        let access = Access::Write(Operator::cell_kind(), 0);
        self.operate(Operator::on_cell("vector-set!", Class::Effect(None), access), operands, span)
    }

    /// A cell can be passed to a residual procedure, which an assigned variable cannot.
    fn bind(&mut self, variable: VariableId, value: TermId, body: TermId, span: Span) -> TermId {
        let maker = Operator::on_cell("vector", Class::Dynamic, Access::Make);
        let value = match self.source[variable].assigned {
            true => self.operate(maker, vec![value], self.source[variable].span),
            false => value,
        };
        self.term(Kind::Let(Some(variable)), vec![value, body], span)
    }

    fn zero(&mut self, span: Span) -> TermId {
        self.constant(Datum::atom(Atom::Number(Number::Small(0)), span), span)
    }
}
