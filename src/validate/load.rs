//! Runs the top-level forms that an entry depends on.

use std::rc::Rc;

use super::Party;
use super::machine::Machine;
use super::run::{Environment, Frame, Next, Run, World, beyond};
use super::terms::TermId;
use crate::builtins::signature::{Signature, sorts};
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, GlobalId, Needs, Operator, Origin, Signatures};

/// The top-level forms that matter to an entry, and all that they and it can do.
pub struct Load {
    forms: Vec<(Option<GlobalId>, ExpressionId)>,
    pub effects: Signature,
    /// Whether it has an effect other than those of declared operators.
    pub is_strict: bool,
}

impl Load {
    pub fn of(signatures: &mut Signatures, Party { program, entry }: Party) -> Self {
        let Needs { forms, mut effects } = signatures.forms_needed(entry);
        let forms: Vec<_> = forms.into_iter().map(|index| &program.forms[index]).collect();
        let forms: Vec<_> = forms.into_iter().map(|form| (form.defines, form.value)).collect();
        let mut roots = signatures.definitions.of(entry).to_vec();
        roots.extend(forms.iter().map(|form| form.1));
        let is_own = |global: GlobalId| {
            program[global].origin == Origin::User && program[global].role.is_none()
        };
        let is_strict = signatures.definitions.reached(&roots, is_own).into_iter().any(|global| {
            program[global].origin == Origin::Library
                && signatures.of(Operator::Global(global)).acts()
        });
        if forms.iter().any(|form| form.0.is_some_and(|global| program[global].assigned)) {
            effects.writes |= sorts::VECTOR;
        }
        Self { forms, effects, is_strict }
    }

    pub fn run(
        &self,
        machine: &mut Machine,
        world: &mut World,
        entry: GlobalId,
        operands: Vec<TermId>,
    ) -> Result<Run> {
        let (program, span) = (machine.program, machine.program[entry].span);
        machine.globals.clear();
        machine.literals.clear();
        machine.calculated.clear();
        let mut run = Run::new(Next::Return(world.terms.unspecified()), span);
        run.stack.extend([Frame::Apply(operands), Frame::Global(entry)]);
        for &(global, value) in self.forms.iter().rev() {
            if global.is_some_and(|global| machine.signatures.definitions.of(global).len() > 1) {
                return Err(beyond(program[value].span, "a name that is defined twice"));
            }
            run.stack.extend(global.map(Frame::Define));
            run.stack
                .extend(global.filter(|&global| program[global].assigned).map(|_| Frame::Cell));
            run.stack.push(Frame::Then(Rc::new(Next::Evaluate(value, Environment::new()))));
        }
        Ok(run)
    }
}
