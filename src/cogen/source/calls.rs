//! Global names, calls and operators. What the partial evaluator does not handle is refused here.

use super::lifting::Lowering;
use super::{Access, Callable, Class, Kind, Operator, ProcedureId, TermId, Use};
use crate::builtins::dialect::written_name;
use crate::builtins::library;
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::{Signature, sorts};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{self, ExpressionId, ExpressionKind, GlobalId, Origin, Role, sort_of};
use crate::similix::forms::Annotation;
use crate::syntax::{Atom, Datum, Number, Span, Symbol};

impl Lowering<'_> {
    /// `is_called` is whether the name is the operator of a call.
    pub fn global(&mut self, id: GlobalId, is_called: bool, span: Span) -> Result<TermId> {
        let (program, global) = (self.program, &self.program[id]);
        let name = global.name.as_str();
        let is_unfolding = name.starts_with('%') && name.contains('/');
        let operator = match (&global.origin, global.role, self.lambda_of(id)) {
            (Origin::Unknown { advice }, ..) => {
                let error = Diagnostic::error(span, format!("`{name}` is not defined"));
                return Err(advice.iter().fold(error, |error, advice| error.help(advice)));
            }
            (_, Some(role), _) => {
                let mut operator = Operator::declared(global.name, role);
                if let Role::Primitive(_) = role {
                    operator.signature = self.signatures.of(ir::Operator::Global(id));
                }
                operator
            }
            (Origin::Library, ..) if !is_unfolding => {
                let value = self.definers(id).first().map(|&form| program.forms[form].value);
                match value.map(|value| &program[value].kind) {
                    // The forms that expand to these are left to the residual as they were.
                    _ if matches!(name, "%guard" | "%delay") => Operator::library(name),
                    _ if written_name(name).starts_with('%') => {
                        Operator::private(name).ok_or_else(|| private(name, span))?
                    }
                    Some(ExpressionKind::Constant(datum)) => {
                        return Ok(self.constant(datum.clone(), span));
                    }
                    Some(
                        ExpressionKind::Unspecified
                        | ExpressionKind::Primitive(Primitive::Unspecified, _),
                    ) => return Ok(self.term(Kind::Unspecified, vec![], span)),
                    _ => Operator::library(name),
                }
            }
            (.., Some(lambda)) if is_called || !self.compared.contains(&lambda) => {
                let procedure = self.top_level(id, lambda);
                return Ok(self.mention(procedure, span));
            }
            _ => {
                self.definers(id).to_vec().into_iter().for_each(|form| self.need(form));
                return Ok(self.term(Kind::Global(id), vec![], span));
            }
        };
        if !operator.is_declared {
            self.check_meaning(operator, global.name, span)?;
        }
        let operator = self.operators.insert_full(operator).0.into();
        Ok(self.closure(Callable::Operator(operator), span))
    }

    /// The name of a built-in must stand for the same `definition` in the residual.
    fn check_meaning(&self, operator: Operator, definition: Symbol, span: Span) -> Result<()> {
        let (dialect, name) =
            (self.program.dialect, Symbol::new(written_name(definition.as_str())));
        let meant = match (self.imported.get(&name), operator.dialect()) {
            // Derived forms call the common `error`, and any other fails as well.
            _ if definition.as_str() == "error" => return Ok(()),
            (Some(&imported), _) => imported,
            (None, Some(own)) if own != dialect => {
                let message = format!("this `{name}` is that of the dialect `{own}`");
                let note =
                    format!("the residual program is one file, whose dialect is `{dialect}`");
                return Err(Diagnostic::error(span, message).note(note));
            }
            _ if definition == name => return Ok(()),
            _ if library::is_built_in(dialect.variant(name).as_str()) => dialect.variant(name),
            _ => name,
        };
        if library::unaliased(meant) == library::unaliased(definition) {
            return Ok(());
        }
        Err(Diagnostic::error(span, format!("`{name}` would mean something else in the residual"))
            .note("the residual program is one file, which imports each standard library whole")
            .help(format!("define a procedure that does what this `{name}` does")))
    }

    pub fn primitive(
        &mut self,
        primitive: Primitive,
        operands: &[ExpressionId],
        span: Span,
    ) -> Result<TermId> {
        let name = primitive.name().trim_start_matches('%');
        let (operator, operands) = match primitive {
            Primitive::Unspecified => return Ok(self.term(Kind::Unspecified, vec![], span)),
            Primitive::IsRecord | Primitive::RecordRef => {
                (self.record_operator(operands).ok_or_else(|| local_record(span))?, &operands[..1])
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
        let has_rest = self.source[procedure].has_rest;
        let required = self.source[procedure].parameters.len() - usize::from(has_rest);
        if operands.len() < required || operands.len() > required && !has_rest {
            return self.wrong_count(procedure, operands, span);
        }
        if has_rest {
            let rest = operands.split_off(required);
            operands.push(self.operate(Operator::library("list"), rest, span));
        }
        self.term(Kind::Call(procedure), operands, span)
    }

    pub fn wrong_count(&mut self, id: ProcedureId, operands: Vec<TermId>, span: Span) -> TermId {
        let name = self.source[id].name;
        let parts = [Atom::Symbol(name), Atom::String("wrong number of arguments".into())];
        let parts = parts.map(|atom| self.constant(Datum::atom(atom, span), span));
        self.operate(Operator::library("error"), [&parts[..], &operands].concat(), span)
    }

    pub fn operate(
        &mut self,
        mut operator: Operator,
        mut operands: Vec<TermId>,
        span: Span,
    ) -> TermId {
        let sort = |&operand: &TermId| match &self.source[operand].kind {
            Kind::Constant(datum) => sort_of(datum),
            Kind::Closure(_) => sorts::PROCEDURE,
            _ => sorts::ANY,
        };
        operator = operator.called_on(&operands.iter().map(sort).collect::<Vec<_>>());
        let arity = match operator.class {
            Class::Cons | Class::Comparison => 2,
            Class::Path(_) | Class::Test | Class::Is(_) | Class::Select(..) => 1,
            _ => operands.len(),
        };
        if operator.signature != Signature::default() || operator.is_declared {
            let wanted = if let Some(Access::Write(..)) = operator.access { 2 } else { 1 };
            operator.access = operator.access.filter(|_| operands.len() == wanted);
        }
        let only_calls = |&position: &usize| {
            operator.signature.calls.has(position) && operator.usage(position, true) == Use::Read
        };
        for position in (0..operands.len()).filter(only_calls) {
            self.source.mentions.remove(&operands[position]);
        }
        let name = if operator.is_declared { "" } else { operator.name.as_str() };
        match (name, operands.len()) {
            (name, 1) if let Some(annotation) = Annotation::named(name) => {
                let kind = match annotation {
                    Annotation::Memoize => Kind::Memoize,
                    Annotation::Generalize => Kind::Generalize,
                };
                return self.term(kind, operands, span);
            }
            ("values", 1) => return operands[0],
            ("values", count) => {
                operator.class = Class::Construct(Operator::values(count));
            }
            ("%guard", 2) => operands[1] = self.guard_handler(operands[1], span),
            ("void", 0) => return self.term(Kind::Unspecified, operands, span),
            // Only the library has something to fill it with.
            ("make-list", 1) => operator.class = Class::Dynamic,
            (_, count) if count != arity => operator.class = Class::Dynamic,
            _ => {}
        }
        let unfolding = match (name, &operands[..]) {
            _ if name.is_empty() || operator.access.is_some() => None,
            ("call-with-values", &[_, consumer]) => self.receiver(consumer),
            _ => self.unfolding(operator, operands.len()),
        };
        let operator = self.operators.insert_full(operator).0.into();
        self.term(Kind::Operate(operator, unfolding), operands, span)
    }

    /// A dialect's own definition differs from the common one, which is what the unfolding does.
    fn unfolding(&mut self, operator: Operator, count: usize) -> Option<ProcedureId> {
        let on_cells = Symbol::new(&format!("%{}/store{count}", operator.library_name()));
        if let Some(&global) = self.unfoldings.get(&on_cells) {
            let procedure = self.top_level(global, self.lambda_of(global)?);
            self.source.cell_unfoldings.insert(procedure);
            return Some(procedure);
        }
        if operator.is_variant() {
            return None;
        }
        let names = ["", "spine"].map(|form| format!("%{}/{form}{count}", operator.name));
        let global =
            names.iter().find_map(|name| self.unfoldings.get(&Symbol::new(name)).copied())?;
        Some(self.top_level(global, self.lambda_of(global)?))
    }
}

/// Refuses a form that expands to a private name of the library, which no residual could call.
fn private(name: &str, span: Span) -> Box<Diagnostic> {
    let (forms, advice) = match name {
        "%parameter-swapper" => ("`parameterize`", "pass the value as an argument"),
        "%lazy" => ("`delay-force`", "use `delay` and `force`"),
        _ if library::topic(name) == Some("loops") => {
            ("Racket's `for` loops", "use `map`, `fold` or a named `let`")
        }
        _ => return unhandled(span),
    };
    Diagnostic::error(span, format!("the partial evaluator does not handle {forms}")).help(advice)
}

pub fn unhandled(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, "the partial evaluator does not handle this form")
}

fn local_record(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, "the partial evaluator takes record types only at top level")
        .note("a pattern may use only the predicate and the accessors that its type declares")
}
