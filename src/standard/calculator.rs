//! The built-in and declared operators of a program, applied to data, for the symbolic evaluators.

use super::export::export;
use super::fault::Fault;
use super::import::import;
use super::primitives::{self, World};
use super::{Options, Runner, Silent};
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Doubt, Severity};
use crate::effort;
use crate::ir::{GlobalId, Operator, Origin, Program};
use crate::semantics::{self, Code};
use crate::syntax::Datum;

#[derive(Clone)]
pub enum Calculated {
    Value(Datum),
    Fails,
    /// It fails here, but may not in a real Scheme.
    Unsupported,
    /// It reached a limit.
    Unknown,
}

/// The steps and the memory of one application.
const OPTIONS: Options = Options {
    max_heap: 1 << 26,
    max_steps: Some(10_000_000),
    space_overhead: None,
    max_procedures: 0,
};

pub struct Calculator<'a> {
    runner: Runner<'a>,
    dialect: Dialect,
}

impl<'a> Calculator<'a> {
    /// The program without the user's own forms, which need not even end.
    pub fn code(program: &Program) -> Code {
        let mut operators = program.clone();
        let is_operator = |global: GlobalId| {
            program[global].origin == Origin::Library || program[global].role.is_some()
        };
        operators.forms.retain(|form| form.defines.is_some_and(is_operator));
        semantics::lower(&operators)
    }

    pub fn new(code: &'a Code, console: &'a mut Silent) -> Self {
        let mut runner = Runner::new(code, OPTIONS, console);
        // An operator that did not load is unbound, and then gives no value.
        let _ = runner.load();
        Self { runner, dialect: code.dialect }
    }

    pub fn apply(&mut self, operator: Operator, operands: &[Datum]) -> Calculated {
        let before = self.runner.statistics().steps;
        let calculated = self.calculate(operator, operands);
        effort::spend(self.runner.statistics().steps.saturating_sub(before) as usize);
        calculated
    }

    fn calculate(&mut self, operator: Operator, operands: &[Datum]) -> Calculated {
        match operator {
            Operator::Global(global) if !self.runner.is_bound(global) => Calculated::Unknown,
            Operator::Global(global) => match self.runner.call(global, operands) {
                Ok(value) => Calculated::Value(value),
                Err(error) if error.severity == Severity::Limit => Calculated::Unknown,
                Err(error) if error.doubt != Doubt::None => Calculated::Unsupported,
                Err(_) => Calculated::Fails,
            },
            Operator::Primitive(primitive) => {
                let world = &mut World::detached(OPTIONS, self.dialect);
                let operands = operands
                    .iter()
                    .map(|operand| import(world, operand))
                    .collect::<Result<Vec<_>, _>>();
                let value =
                    operands.and_then(|operands| primitives::apply(world, primitive, &operands));
                match value.and_then(|value| export(world, value, false)) {
                    Ok(value) => Calculated::Value(value),
                    Err(fault) if matches!(*fault, Fault::Limit(_)) => Calculated::Unknown,
                    Err(fault) if fault.is_unsupported() => Calculated::Unsupported,
                    Err(_) => Calculated::Fails,
                }
            }
        }
    }
}
