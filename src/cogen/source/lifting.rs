//! Making procedures: one for each lambda, and closing each over the variables that it uses.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Callable, Initializer, Kind, Operator, Procedure, ProcedureId, Source, Term, TermId};
use crate::builtins::dialect::written_name;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{
    ExpressionId, ExpressionKind, GlobalId, LambdaId, Program, Signatures, Variable, VariableId,
};
use crate::syntax::{Datum, Span, Symbol};

pub struct Lowering<'a> {
    pub program: &'a Program,
    pub source: Source,
    /// The lambdas whose identity may be tested, and which are therefore closed only once.
    pub compared: &'a FxHashSet<LambdaId>,
    pub signatures: Signatures<'a>,
    /// The library's unfoldings, by name.
    pub unfoldings: FxHashMap<Symbol, GlobalId>,
    /// The library's definitions that the residual's imports give to names.
    pub imported: FxHashMap<Symbol, Symbol>,
    /// The indices of the forms that define each global, and of those that define nothing.
    pub forms: FxHashMap<Option<GlobalId>, Vec<usize>>,

    pub operators: IndexSet<Operator, FxBuildHasher>,
    /// The local variables that name procedures.
    pub known: FxHashMap<VariableId, ProcedureId>,
    pub lambdas: FxHashMap<LambdaId, ProcedureId>,
    /// The procedures whose bodies are still to be lowered.
    pub pending: Vec<(ProcedureId, ExpressionId)>,
    /// By the index of the form.
    pub needed: BTreeMap<usize, Initializer>,
    /// The name and the top-level form of the procedure being lowered.
    pub owner: (Symbol, Span),
}

impl Lowering<'_> {
    pub fn term(&mut self, kind: Kind, operands: Vec<TermId>, span: Span) -> TermId {
        self.source.terms.push(Term { kind, operands, span });
        TermId::from(self.source.terms.len() - 1)
    }

    pub fn constant(&mut self, datum: Datum, span: Span) -> TermId {
        self.term(Kind::Constant(datum), Vec::new(), span)
    }

    pub fn local(&mut self, variable: VariableId, span: Span) -> TermId {
        self.term(Kind::Local(variable), Vec::new(), span)
    }

    pub fn closure(&mut self, callable: Callable, span: Span) -> TermId {
        self.term(Kind::Closure(callable), Vec::new(), span)
    }

    pub fn variable(&mut self, name: Symbol, span: Span) -> VariableId {
        self.source.variables.push(Variable { name, span, assigned: false });
        VariableId::from(self.source.variables.len() - 1)
    }

    pub fn copy(&mut self, variable: VariableId) -> VariableId {
        self.variable(self.source[variable].name, self.source[variable].span)
    }

    /// A procedure whose body is still to be set.
    pub fn procedure(
        &mut self,
        name: Symbol,
        parameters: Vec<VariableId>,
        span: Span,
    ) -> ProcedureId {
        let (body, home) = (self.term(Kind::Unspecified, Vec::new(), span), self.owner.1);
        let procedure = Procedure {
            name,
            parameters,
            captured: 0,
            has_rest: false,
            body,
            span,
            home,
            lambda: None,
        };
        self.source.procedures.push(procedure);
        ProcedureId::from(self.source.procedures.len() - 1)
    }

    pub fn definers(&self, global: GlobalId) -> &[usize] {
        self.forms.get(&Some(global)).map_or(&[], Vec::as_slice)
    }

    /// The lambda that a global holds for good.
    pub fn lambda_of(&self, global: GlobalId) -> Option<LambdaId> {
        let &[form] = self.definers(global) else { return None };
        match self.program[self.program.forms[form].value].kind {
            ExpressionKind::Lambda(lambda) if !self.program[global].assigned => Some(lambda),
            _ => None,
        }
    }

    /// A closure that stands for a procedure's name.
    pub fn mention(&mut self, procedure: ProcedureId, span: Span) -> TermId {
        let closure = self.closure(Callable::Procedure(procedure), span);
        self.source.mentions.insert(closure);
        closure
    }

    pub fn top_level(&mut self, global: GlobalId, lambda: LambdaId) -> ProcedureId {
        let procedure = self.lambda(lambda);
        let home = self.program.forms[self.definers(global)[0]].span;
        self.source.procedures[procedure.index()].home = home;
        procedure
    }

    pub fn lambda(&mut self, id: LambdaId) -> ProcedureId {
        if let Some(&procedure) = self.lambdas.get(&id) {
            return procedure;
        }
        let lambda = &self.program[id];
        let name = match lambda.name.map(Symbol::as_str) {
            // An unfolding goes by the name of what it stands for.
            Some(name) if !lambda.span.is_known() => {
                let name = written_name(name).trim_start_matches('%');
                name.split('/').next().unwrap_or(name).to_owned()
            }
            Some(name) => name.to_owned(),
            None => format!("{}-lambda", self.owner.0.as_str().trim_end_matches("-lambda")),
        };
        let parameters = lambda.parameters.iter().copied().chain(lambda.rest).collect();
        let procedure = self.procedure(Symbol::new(&name), parameters, lambda.span);
        self.source.procedures[procedure.index()].has_rest = lambda.rest.is_some();
        self.source.procedures[procedure.index()].lambda = Some(id);
        self.lambdas.insert(id, procedure);
        self.pending.push((procedure, lambda.body));
        procedure
    }
}

/// Lambda lifting: each procedure takes the variables that it captures before its own.
pub fn close(source: &mut Source) -> Result<()> {
    let ids = || (0..source.procedures.len()).map(ProcedureId::from);
    let bodies: Vec<_> = ids().map(|id| source.body(id)).collect();
    let mut owners = FxHashMap::default();
    let mut users = vec![Vec::new(); bodies.len()];
    let mut pending = Vec::new();
    for (id, body) in ids().zip(&bodies) {
        owners.extend(source[id].parameters.iter().map(|&parameter| (parameter, id)));
        for &term in body {
            match &source[term].kind {
                &Kind::Let(Some(variable)) => _ = owners.insert(variable, id),
                &Kind::Local(variable) => pending.push((id, variable)),
                kind => kind.procedure().into_iter().for_each(|used| users[used.index()].push(id)),
            }
        }
    }
    let mut captured = vec![BTreeSet::new(); bodies.len()];
    while let Some((id, variable)) = pending.pop() {
        if owners.get(&variable) != Some(&id) && captured[id.index()].insert(variable) {
            pending.extend(users[id.index()].iter().map(|&user| (user, variable)));
        }
    }
    for &term in bodies.iter().flatten() {
        let Some(used) = source[term].kind.procedure() else { continue };
        let (span, first) = (source[term].span, source.terms.len());
        let local = |&variable| Term { kind: Kind::Local(variable), operands: Vec::new(), span };
        source.terms.extend(captured[used.index()].iter().map(local));
        let added = (first..source.terms.len()).map(TermId::from);
        source.terms[term.index()].operands.splice(..0, added);
    }
    for (procedure, captured) in source.procedures.iter_mut().zip(captured) {
        procedure.captured = captured.len();
        procedure.parameters.splice(..0, captured);
    }
    (0..bodies.len()).try_for_each(|id| check_scope(source, id.into()))
}

/// An internal definition can mention a variable that is not bound until later.
fn check_scope(source: &Source, procedure: ProcedureId) -> Result<()> {
    let mut bound: FxHashSet<_> = source[procedure].parameters.iter().copied().collect();
    let mut pending = vec![(None, source[procedure].body)];
    while let Some((binds, term)) = pending.pop() {
        bound.extend(binds);
        match (&source[term].kind, &source[term].operands[..]) {
            (&Kind::Local(variable), _) if !bound.contains(&variable) => {
                let Variable { name, span, .. } = source[variable];
                let message = format!("`{name}` is captured before its definition has run");
                return Err(Diagnostic::error(source[term].span, message)
                    .label(span, "it is defined here")
                    .note("the partial evaluator takes recursive definitions of procedures only"));
            }
            (&Kind::Let(variable), &[value, body]) => {
                pending.extend([(variable, body), (None, value)])
            }
            (_, operands) => pending.extend(operands.iter().rev().map(|&operand| (None, operand))),
        }
    }
    Ok(())
}
