//! The pure part of a program, lent to the analysis to run on known atoms.
//!
//! It is the program's code with a failure in place of each effect, and with only those globals that
//! are defined once, as a procedure or a constant. So a call that returns here returns the same in
//! every run of the program, as long as none of its constants is changed.

use super::{Options, Runner, Silent};
use crate::builtins::primitives::Primitive;
use crate::builtins::signature::Action;
use crate::ir::{ExpressionKind, GlobalId, Program};
use crate::semantics::{Code, Instruction, Source};
use crate::syntax::{Atom, Datum, Span};

pub struct Sandbox {
    code: Code,
}

impl Sandbox {
    pub fn new(program: &Program, code: &Code) -> Self {
        use Instruction as I;
        let mut pure = Code { signal: None, ..code.clone() };
        for (at, instruction) in pure.instructions.iter_mut().enumerate() {
            let has_effect = match *instruction {
                I::Unary { primitive, .. }
                | I::Binary { primitive, .. }
                | I::Primitive { primitive, .. } => {
                    // Every box that such a call can reach is its own. A hash may differ by run.
                    primitive != Primitive::SetBox
                        && matches!(primitive.row().action, Action::Changes(_) | Action::Acts)
                        || matches!(primitive, Primitive::Hash | Primitive::HashEqv)
                }
                I::SetGlobal { .. } => {
                    matches!(code.procedure_at(at.into()).source, Source::Lambda(_))
                }
                _ => false,
            };
            if has_effect {
                // Slot 0 holds the running closure, which has no `car`.
                *instruction = I::Primitive { primitive: Primitive::Car, to: 0, count: 1 };
            }
        }
        pure.forms.retain(|form| match code.procedures[form.index()].source {
            Source::Form(index) => {
                use ExpressionKind::{Constant, Global, Lambda};
                let form = &program.forms[index];
                form.defines.is_some_and(|global| !program[global].assigned)
                    && matches!(program[form.value].kind, Lambda(_) | Constant(_) | Global(_))
            }
            _ => true,
        });
        Self { code: pure }
    }

    /// What each call gives, if it gives an atom within `steps`, and the work that they all took.
    pub fn call_each(
        &self,
        global: GlobalId,
        calls: &[Vec<Atom>],
        steps: u64,
    ) -> (Vec<Option<Atom>>, u64) {
        let options = Options { max_heap: 1 << 24, ..Options::default() };
        let mut console = Silent;
        let mut runner = Runner::new(&self.code, options, &mut console);
        // A definition that does not load leaves its name unbound, and a call that needs it fails.
        let is_loaded = runner.load().is_ok();
        runner.limit_steps(steps);
        let mut work = (self.code.forms.len() + self.code.constants.len()) as u64;
        let mut call = |operands: &Vec<Atom>| {
            let data: Vec<_> =
                operands.iter().map(|it| Datum::atom(it.clone(), Span::NONE)).collect();
            let result = runner.call(global, &data).ok().filter(|_| is_loaded);
            work += runner.statistics().steps.min(steps);
            result?.as_atom().filter(|atom| atom.is_written()).cloned()
        };
        let answers = calls.iter().map(&mut call).collect();
        (answers, work)
    }
}
