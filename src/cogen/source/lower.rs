//! From the core language to [`Source`]: only what the entry reaches, with assigned variables in
//! cells. What the partial evaluator does not handle is refused here.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::lifting::{self, Lowering};
use super::{Callable, Class, Initializer, Kind, Made, Operator, ProcedureId, Source, TermId};
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::{
    ExpressionId, ExpressionKind, GlobalId, Origin, Program, Role, VariableId, library,
};
use crate::primitives::Primitive;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

/// The program as seen from a call of `entry` on `count` arguments.
pub fn lower(program: &Program, entry: GlobalId, count: usize) -> Result<Source> {
    let mut forms = FxHashMap::<_, Vec<_>>::default();
    for (index, form) in program.forms.iter().enumerate() {
        forms.entry(form.defines).or_default().push(index);
    }
    let mut lowering = Lowering {
        program,
        source: Source { variables: program.variables.clone(), ..Source::default() },
        forms,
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

    /// Lowers procedures until none is left, with the top-level expressions that may change state.
    fn finish(&mut self) -> Result<()> {
        loop {
            while let Some((procedure, body)) = self.pending.pop() {
                self.define(procedure, body)?;
            }
            self.adapt();
            let statements = self.forms.get(&None).cloned().unwrap_or_default();
            for index in statements {
                if !self.needed.contains_key(&index) && self.touches_state(index) {
                    self.need(index);
                }
            }
            if self.pending.is_empty() {
                return Ok(());
            }
        }
    }

    /// Whether a form can reach both a variable that the entry uses and a way to change it.
    fn touches_state(&self, form: usize) -> bool {
        let program = self.program;
        let (mut reached, mut next) = (IndexSet::<GlobalId>::new(), 0);
        reached.extend(program.mentions(program.forms[form].value));
        while let Some(&global) = reached.get_index(next) {
            next += 1;
            for &index in self.definers(global).iter().filter(|_| program[global].role.is_none()) {
                if program[global].origin == Origin::User {
                    reached.extend(program.mentions(program.forms[index].value));
                }
            }
        }
        let is_used = |&global: &GlobalId| self.needed.values().any(|i| i.defines == Some(global));
        let changes = |&global: &GlobalId| match program[global].role {
            Some(role) => {
                matches!(Operator::declared(program[global].name, role).class, Class::Effect(_))
            }
            None => program[global].assigned || program[global].name.as_str().ends_with('!'),
        };
        let mutates = |global: &GlobalId| {
            program[*global].origin == Origin::User
                && self
                    .definers(*global)
                    .iter()
                    .any(|&index| self.mutates(program.forms[index].value))
        };
        reached.iter().any(is_used)
            && (reached.iter().any(|global| changes(global) || mutates(global))
                || self.mutates(program.forms[form].value))
    }

    fn mutates(&self, expression: ExpressionId) -> bool {
        self.program.parts(expression).any(|part| match &self.program[part].kind {
            ExpressionKind::Primitive(primitive, _) => primitive.name().ends_with('!'),
            ExpressionKind::SetLocal(..) => true,
            _ => false,
        })
    }

    fn need(&mut self, index: usize) {
        if self.needed.contains_key(&index) {
            return;
        }
        let form = &self.program.forms[index];
        let name =
            form.defines.map_or(Symbol::new("top-level"), |global| self.program[global].name);
        let procedure = self.procedure(Symbol::new(&format!("initial-{name}")), vec![], form.span);
        self.source.procedures[procedure.index()].home = form.span;
        self.needed.insert(index, Initializer { defines: form.defines, procedure });
        self.pending.push((procedure, form.value));
    }

    /// An assigned parameter arrives under another name, and is put in a cell.
    fn define(&mut self, procedure: ProcedureId, body: ExpressionId) -> Result<()> {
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

    fn expressions(&mut self, ids: &[ExpressionId]) -> Result<Vec<TermId>> {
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
                ExpressionKind::Lambda(lambda) if !self.source[variable].assigned => {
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
        self.operate(Operator { name: Symbol::new(name), class }, operands, span)
    }

    fn zero(&mut self, span: Span) -> TermId {
        self.constant(Datum::atom(Atom::Number(Number::Small(0)), span), span)
    }

    fn global(&mut self, id: GlobalId, span: Span) -> Result<TermId> {
        let (program, global) = (self.program, &self.program[id]);
        let name = global.name.as_str();
        let is_unfolding = name.starts_with('%') && name.contains('/');
        let operator = match (&global.origin, global.role, self.lambda_of(id)) {
            (Origin::Unknown { advice }, ..) => {
                let error = Diagnostic::error(span, format!("`{name}` is not defined"));
                return Err(advice.iter().fold(error, |error, advice| error.help(advice)));
            }
            (_, Some(role), _) => Operator::declared(global.name, role),
            (Origin::Library, ..) if !is_unfolding => {
                let value = self.definers(id).first().map(|&form| program.forms[form].value);
                match value.map(|value| &program[value].kind) {
                    _ if name.starts_with('%') => return Err(unhandled(span)),
                    Some(ExpressionKind::Constant(datum)) => {
                        return Ok(self.constant(datum.clone(), span));
                    }
                    _ => Operator::library(name),
                }
            }
            (.., Some(lambda)) => {
                let procedure = self.top_level(id, lambda);
                return Ok(self.closure(Callable::Procedure(procedure), span));
            }
            _ => {
                self.definers(id).to_vec().into_iter().for_each(|form| self.need(form));
                return Ok(self.term(Kind::Global(id), vec![], span));
            }
        };
        let operator = self.operators.insert_full(operator).0.into();
        Ok(self.closure(Callable::Operator(operator), span))
    }

    fn primitive(
        &mut self,
        primitive: Primitive,
        operands: &[ExpressionId],
        span: Span,
    ) -> Result<TermId> {
        let name = primitive.name().trim_start_matches('%');
        let (operator, operands) = match primitive {
            Primitive::Unspecified => return Ok(self.term(Kind::Unspecified, vec![], span)),
            Primitive::IsRecord | Primitive::RecordRef => {
                (self.record_operator(operands).ok_or_else(|| unhandled(span))?, &operands[..1])
            }
            Primitive::Record | Primitive::RecordSet => return Err(local_record(span)),
            _ if name == primitive.name() || library::topic(name).is_some() => {
                (Operator::library(name), operands)
            }
            _ => return Err(unhandled(span)),
        };
        let operands = self.expressions(operands)?;
        Ok(self.operate(operator, operands, span))
    }

    /// The declared predicate or accessor that does what a pattern does with a record.
    fn record_operator(&self, operands: &[ExpressionId]) -> Option<Operator> {
        let constant = |index: usize| match &self.program[*operands.get(index)?].kind {
            ExpressionKind::Constant(datum) => datum.as_atom(),
            _ => None,
        };
        let tag = constant(1)?;
        let index = |index: usize| Atom::Number(Number::Small(index as i64));
        self.program.globals.iter().find_map(|global| {
            let (structure, field) = match global.role? {
                Role::Predicate(structure) => (structure, None),
                Role::Selector(structure, field) => (structure, Some(index(field))),
                _ => return None,
            };
            (Atom::Symbol(structure.tag) == *tag && field.as_ref() == constant(2))
                .then_some(Operator::declared(global.name, global.role?))
        })
    }

    /// A call, which is direct if the operator is a name or a lambda.
    pub fn call(&mut self, operator: TermId, mut operands: Vec<TermId>, span: Span) -> TermId {
        let procedure = match self.source[operator].kind {
            Kind::Closure(Callable::Procedure(procedure)) => procedure,
            Kind::Closure(Callable::Operator(id)) => {
                return self.operate(self.operators[id.index()], operands, span);
            }
            _ => return self.term(Kind::Apply, [vec![operator], operands].concat(), span),
        };
        let (name, has_rest) = (self.source[procedure].name, self.source[procedure].has_rest);
        let required = self.source[procedure].parameters.len() - usize::from(has_rest);
        if operands.len() < required || operands.len() > required && !has_rest {
            let parts = [Atom::Symbol(name), Atom::String("wrong number of arguments".into())];
            let parts = parts.map(|atom| self.constant(Datum::atom(atom, span), span));
            return self.operate(
                Operator::library("error"),
                [&parts[..], &operands].concat(),
                span,
            );
        }
        if has_rest {
            let rest = operands.split_off(required);
            operands.push(self.operate(Operator::library("list"), rest, span));
        }
        self.term(Kind::Call(procedure), operands, span)
    }

    fn operate(&mut self, mut operator: Operator, operands: Vec<TermId>, span: Span) -> TermId {
        let first = operands.first().map(|&first| &self.source[first].kind);
        let makes_text = matches!(first, Some(Kind::Constant(datum))
            if matches!(datum.as_atom(), Some(Atom::Boolean(false) | Atom::String(_))));
        let arity = match operator.class {
            Class::Cons | Class::Comparison => 2,
            Class::Path(_) | Class::Test | Class::Is(_) | Class::Select(..) => 1,
            _ => operands.len(),
        };
        match (operator.name.as_str(), operands.len()) {
            ("_sim-memoize", 1) => return self.term(Kind::Memoize, operands, span),
            ("_sim-generalize", 1) => return self.term(Kind::Generalize, operands, span),
            ("void", 0) => return self.term(Kind::Unspecified, operands, span),
            ("format" | "simple-format", _) if makes_text => {
                operator.class = Class::Pure(Made::Strings);
            }
            (_, count) if count != arity => operator.class = Class::Dynamic,
            _ => {}
        }
        let unfolding = self.unfolding(operator, operands.len());
        let operator = self.operators.insert_full(operator).0.into();
        self.term(Kind::Operate(operator, unfolding), operands, span)
    }

    fn unfolding(&mut self, operator: Operator, count: usize) -> Option<ProcedureId> {
        let name = format!("%{}/{count}", operator.name);
        library::topic(&name)?;
        let mut globals = self.program.globals.iter();
        let global = GlobalId::from(globals.position(|global| global.name.as_str() == name)?);
        Some(self.top_level(global, self.lambda_of(global)?))
    }
}

fn unhandled(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, "the partial evaluator does not handle this form").note(
        "it takes no `guard`, `parameterize` or `delay`, nor a record type inside a procedure",
    )
}

fn local_record(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, "the partial evaluator takes record types only at top level")
}
