//! What a program's expressions close over.
//!
//! A variable that names a local procedure for good is never in an environment. Its closure is made
//! afresh from the variables that the procedure needs, so no symbolic value is cyclic.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{ExpressionId, ExpressionKind, LambdaId, Program, VariableId};

pub struct Scopes<'a> {
    program: &'a Program,
    pub procedures: FxHashMap<VariableId, LambdaId>,
    free: FxHashMap<[ExpressionId; 2], Rc<[VariableId]>>,
    captured: FxHashMap<LambdaId, Rc<[VariableId]>>,
}

impl<'a> Scopes<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut procedures = FxHashMap::default();
        for expression in &program.expressions {
            let ExpressionKind::Letrec(bindings, _) = &expression.kind else { continue };
            let early = used_early(program, bindings);
            for &(variable, value) in bindings
                .iter()
                .filter(|(variable, _)| !program[*variable].assigned && !early.contains(variable))
            {
                if let ExpressionKind::Lambda(lambda) = program[value].kind {
                    procedures.insert(variable, lambda);
                }
            }
        }
        Self { program, procedures, free: FxHashMap::default(), captured: FxHashMap::default() }
    }

    pub fn captured(&mut self, lambda: LambdaId) -> Rc<[VariableId]> {
        if !self.captured.contains_key(&lambda) {
            self.captured.insert(lambda, self.needed(Vec::new(), Some(lambda)));
        }
        self.captured[&lambda].clone()
    }

    /// The variables that the branches of a conditional need.
    pub fn of_branches(&mut self, yes: ExpressionId, no: ExpressionId) -> Rc<[VariableId]> {
        if !self.free.contains_key(&[yes, no]) {
            self.free.insert([yes, no], self.needed(vec![yes, no], None));
        }
        self.free[&[yes, no]].clone()
    }

    /// What is free in these, or in a local procedure that they can reach.
    fn needed(&self, expressions: Vec<ExpressionId>, lambda: Option<LambdaId>) -> Rc<[VariableId]> {
        let program = self.program;
        let (mut needed, mut seen) = (BTreeSet::new(), FxHashSet::from_iter(lambda));
        let mut pending = vec![(expressions, lambda)];
        while let Some((roots, lambda)) = pending.pop() {
            let parameters = |lambda: LambdaId| {
                program[lambda].parameters.iter().chain(&program[lambda].rest).copied()
            };
            let mut bound: FxHashSet<_> = lambda.into_iter().flat_map(parameters).collect();
            let mut used = Vec::new();
            for part in roots
                .into_iter()
                .chain(lambda.map(|lambda| program[lambda].body))
                .flat_map(|root| program.parts(root))
            {
                match &program[part].kind {
                    &ExpressionKind::Local(variable) | &ExpressionKind::SetLocal(variable, _) => {
                        used.push(variable)
                    }
                    &ExpressionKind::Let(variable, ..) => _ = bound.insert(variable),
                    ExpressionKind::Letrec(bindings, _) => {
                        bound.extend(bindings.iter().map(|binding| binding.0))
                    }
                    &ExpressionKind::Lambda(inner) => bound.extend(parameters(inner)),
                    _ => {}
                }
            }
            for variable in used.into_iter().filter(|variable| !bound.contains(variable)) {
                match self.procedures.get(&variable) {
                    Some(&other) => {
                        pending.extend(seen.insert(other).then_some((Vec::new(), Some(other))))
                    }
                    None => _ = needed.insert(variable),
                }
            }
        }
        needed.into_iter().collect()
    }
}

/// The variables of a `letrec*` that an earlier binding may use, and so find without a value.
fn used_early(program: &Program, bindings: &[(VariableId, ExpressionId)]) -> FxHashSet<VariableId> {
    let places: FxHashMap<_, _> = bindings.iter().map(|binding| binding.0).zip(0..).collect();
    let (mut early, mut seen) = (FxHashSet::default(), FxHashSet::default());
    for (index, &(_, value)) in bindings.iter().enumerate() {
        let mut pending = Vec::from_iter(Some(value).filter(|&value| !program.is_lambda(value)));
        while let Some(root) = pending.pop() {
            for part in program.parts(root) {
                let ExpressionKind::Local(variable) = program[part].kind else { continue };
                if let Some(&place) = places.get(&variable).filter(|_| seen.insert(variable)) {
                    early.extend((place > index).then_some(variable));
                    pending.push(bindings[place].1);
                }
            }
        }
    }
    early
}
