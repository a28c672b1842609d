//! Adding code that was lowered on its own to code that may already be running.

use super::{Code, Instruction, Operand, Procedure, ProcedureId};
use crate::ir::GlobalId;

impl Code {
    /// Appends the procedures of `more`, and gives those of its forms. `globals` says which global
    /// here each of its own is.
    pub fn link(&mut self, more: Code, globals: &[GlobalId]) -> Vec<ProcedureId> {
        use Instruction::*;
        let labels = self.instructions.len() as u32;
        let (procedures, constants) = (self.procedures.len() as u32, self.constants.len() as u32);
        let shift = |operand: &mut Operand| {
            if let Operand::Constant(constant) = operand {
                constant.0 += constants;
            }
        };
        for mut instruction in more.instructions {
            match &mut instruction {
                Move { from, .. } | Return { from } | Unary { operand: from, .. } => shift(from),
                Binary { left, right, .. } | Throw { continuation: left, value: right } => {
                    shift(left);
                    shift(right);
                }
                Global { global, .. } => *global = globals[global.index()],
                SetGlobal { global, from } => {
                    *global = globals[global.index()];
                    shift(from);
                }
                Closure { procedure, .. } => procedure.0 += procedures,
                Cond { test, otherwise, .. } => {
                    shift(test);
                    otherwise.0 += labels;
                }
                Jump { to, .. } => to.0 += labels,
                Captured { .. }
                | Primitive { .. }
                | Call { .. }
                | TailCall { .. }
                | Apply { .. }
                | Continuation { .. } => {}
            }
            self.instructions.push(instruction);
        }
        self.fuse();
        self.spans.extend(more.spans);
        self.constants.extend(more.constants);
        self.procedures.extend(more.procedures.into_iter().map(|procedure| Procedure {
            entry: (procedure.entry.index() + labels as usize).into(),
            ..procedure
        }));
        more.forms.into_iter().map(|form| ProcedureId(form.0 + procedures)).collect()
    }
}
