//! The values of local and global variables.

use super::machine::Machine;
use super::run::{Environment, Event, Next, Run, World, beyond};
use super::terms::{Head, Name, TermId};
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, ExpressionKind, GlobalId, LambdaId, Origin, Role, VariableId};
use crate::syntax::{Atom, Number};

impl Machine<'_> {
    pub fn local(
        &mut self,
        world: &mut World,
        run: &Run,
        variable: VariableId,
        environment: &Environment,
    ) -> Result<TermId> {
        match self.closures.procedures.get(&variable) {
            Some(&lambda) => self.closure(world, run, lambda, environment),
            None => environment
                .get(&variable)
                .copied()
                .ok_or_else(|| beyond(run.at, "a variable that is used before its definition")),
        }
    }

    pub fn closure(
        &mut self,
        world: &mut World,
        run: &Run,
        lambda: LambdaId,
        environment: &Environment,
    ) -> Result<TermId> {
        let captured = self.closures.captured(lambda);
        let values = captured
            .iter()
            .map(|&variable| self.local(world, run, variable, environment))
            .collect::<Result<_>>()?;
        Ok(world.terms.make(Head::Closure(self.side, lambda), values))
    }

    /// A literal is one object, however often it is evaluated.
    pub fn literal(&mut self, world: &mut World, run: &Run, id: ExpressionId) -> Result<TermId> {
        if let Some(&known) = self.literals.get(&id) {
            return Ok(known);
        }
        let ExpressionKind::Constant(datum) = &self.program[id].kind else {
            return Err(beyond(run.at, "this constant"));
        };
        let term = world.terms.constant(datum).ok_or_else(|| beyond(run.at, "cyclic data"))?;
        world.constants.add(&world.terms, self.side, term, run.at);
        self.literals.insert(id, term);
        Ok(term)
    }

    pub fn read(&mut self, world: &mut World, run: &mut Run, global: GlobalId) -> Result<Next> {
        Ok(match self.global(world, run, global)? {
            Some(cell) if self.program[global].assigned => {
                on_cell(world, run, "vector-ref", cell, None)
            }
            Some(value) => Next::Return(value),
            None => return Err(beyond(run.at, "a name that is used before its definition")),
        })
    }

    pub fn is_operator(&self, id: GlobalId) -> bool {
        let global = &self.program[id];
        global.origin == Origin::Library || matches!(global.role, Some(Role::Primitive(_)))
    }

    /// The lambda that an operator is defined as, perhaps under another name.
    pub fn lambda_of(&self, id: GlobalId) -> Option<LambdaId> {
        let definition = |global| self.signatures.definitions.of(global).last().copied();
        let aliases =
            std::iter::successors(definition(id), |&value| match self.program[value].kind {
                ExpressionKind::Global(other) => definition(other),
                _ => None,
            });
        self.program.final_lambda(aliases.take(self.program.globals.len()).last()?)
    }

    /// `None` if it has no value.
    pub fn global(&mut self, world: &mut World, run: &Run, id: GlobalId) -> Result<Option<TermId>> {
        let (program, global) = (self.program, &self.program[id]);
        let value = self.signatures.definitions.of(id).last().map(|&value| &program[value].kind);
        let is_operator = self.is_operator(id);
        Ok(match (value, self.globals.get(&id)) {
            (_, Some(&value)) => Some(value),
            _ if matches!(global.origin, Origin::Unknown { .. }) => {
                return Err(beyond(run.at, &format!("`{}`, which is not defined", global.name)));
            }
            _ if global.assigned && is_operator => {
                return Err(beyond(run.at, "the library's own state"));
            }
            (Some(ExpressionKind::Constant(_)), _) if is_operator => {
                Some(self.literal(world, run, self.signatures.definitions.of(id)[0])?)
            }
            (Some(_), _) if is_operator => {
                let name = Name { symbol: global.name, is_declared: global.role.is_some() };
                self.operators.insert(name, id);
                // What is not plainly a procedure may be any value.
                let head = self.lambda_of(id).map_or(Head::Result(name), |_| Head::Operator(name));
                Some(world.terms.make(head, Vec::new()))
            }
            (Some(&ExpressionKind::Lambda(lambda)), _) if !global.assigned => {
                Some(self.closure(world, run, lambda, &Environment::new())?)
            }
            _ => None,
        })
    }
}

/// An assigned variable is a vector of one element.
pub fn on_cell(
    world: &mut World,
    run: &mut Run,
    name: &str,
    cell: TermId,
    value: Option<TermId>,
) -> Next {
    let zero = world.terms.atom(Atom::Number(Number::Small(0)));
    let operands: Vec<_> = [cell, zero].into_iter().chain(value).collect();
    let known = run.store.changed(world, name, &operands).or_else(|| {
        let contents = run.store.contents(cell)?;
        Some(world.terms[contents].parts[0])
    });
    known.map_or_else(|| Next::Stop(Event::built_in(name, operands)), Next::Return)
}
