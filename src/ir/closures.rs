//! What a program's expressions close over, once its local procedures are lambda-lifted.
//!
//! A variable that names a local procedure for good is then never in an environment. Its closure
//! can be made afresh from the variables that the procedure needs, so no closure is cyclic.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{ExpressionId, ExpressionKind, LambdaId, Program, VariableId, VariableUses};
use crate::effort;

pub struct Closures<'a> {
    program: &'a Program,
    uses: VariableUses,
    pub procedures: FxHashMap<VariableId, LambdaId>,
    of_branches: FxHashMap<[ExpressionId; 2], Rc<[VariableId]>>,
    captured: FxHashMap<LambdaId, Rc<[VariableId]>>,
}

impl<'a> Closures<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (uses, mut procedures) = (VariableUses::of(program), FxHashMap::default());
        for expression in &program.expressions {
            let ExpressionKind::Letrec(bindings, _) = &expression.kind else { continue };
            let early = run_early(program, bindings);
            let variables =
                bindings.iter().map(|binding| binding.0).filter(|it| !early.contains(it));
            procedures
                .extend(variables.filter_map(|it| Some((it, uses.variables[it.index()].lambda?))));
        }
        let (of_branches, captured) = Default::default();
        Self { program, uses, procedures, of_branches, captured }
    }

    pub fn captured(&mut self, lambda: LambdaId) -> Rc<[VariableId]> {
        if !self.captured.contains_key(&lambda) {
            self.captured.insert(lambda, self.needed(self.uses.free[lambda.index()].clone()));
        }
        self.captured[&lambda].clone()
    }

    /// The variables that the branches of a conditional need.
    pub fn of_branches(&mut self, yes: ExpressionId, no: ExpressionId) -> Rc<[VariableId]> {
        if !self.of_branches.contains_key(&[yes, no]) {
            let free = [yes, no].map(|branch| self.program.free_variables(branch));
            self.of_branches.insert([yes, no], self.needed(free.concat()));
        }
        self.of_branches[&[yes, no]].clone()
    }

    /// These variables, with what each local procedure among them needs in its place.
    fn needed(&self, mut pending: Vec<VariableId>) -> Rc<[VariableId]> {
        let (mut needed, mut seen) = (BTreeSet::new(), FxHashSet::default());
        while let Some(variable) = pending.pop() {
            effort::spend(1);
            match self.procedures.get(&variable) {
                Some(&lambda) if seen.insert(lambda) => {
                    pending.extend(&self.uses.free[lambda.index()])
                }
                Some(_) => {}
                None => _ = needed.insert(variable),
            }
        }
        needed.into_iter().collect()
    }
}

/// The variables of a `letrec*` that an earlier binding may use as it runs, and so find without a value.
fn run_early(program: &Program, bindings: &[(VariableId, ExpressionId)]) -> FxHashSet<VariableId> {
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
