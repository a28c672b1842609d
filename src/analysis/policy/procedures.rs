//! What a procedure's instructions show of it, which decides how its calls are analysed.

use crate::builtins::primitives::Primitive;
use crate::semantics::{Capture, Code, Instruction, Operand, Procedure};

/// The most instructions of a selector, and of a local test.
const LARGEST_SELECTOR: u32 = 12;
const LARGEST_TEST: u32 = 40;
/// A dispatch on a message makes its first comparison within this many instructions.
const OPENING: usize = 4;

#[derive(Clone, Copy)]
pub struct Traits {
    /// It goes straight from its one parameter to its result and builds nothing, as `cadr` does.
    pub selects: bool,
    /// It is small, closes over something, and builds nothing.
    pub tests_captures: bool,
    /// If it is a pass over a tree, that is, a named procedure of the user's that recurses and
    /// branches, the first parameter that it examines.
    pub walks: Option<usize>,
    /// It uses its own closure as a value.
    pub names_itself: bool,
    /// It opens by comparing something with a constant, as an object does with its message.
    pub dispatches: bool,
}

impl Traits {
    pub fn of(code: &Code, procedure: &Procedure) -> Self {
        let body = &code.instructions[procedure.entry.index()..][..procedure.size as usize];
        let is_light = procedure.recursion_size == 0
            && !procedure.has_rest
            && procedure.size <= LARGEST_TEST
            && body.iter().all(only_looks);
        let branches =
            body.iter().any(|instruction| matches!(instruction, Instruction::Cond { .. }));
        let is_pass = procedure.span.is_known()
            && procedure.name.is_some()
            && procedure.recursion_size > 0
            && branches;
        Self {
            selects: is_light
                && procedure.required == 1
                && procedure.size <= LARGEST_SELECTOR
                && !branches,
            tests_captures: is_light && !procedure.captures.is_empty(),
            walks: first_examined(procedure, body).filter(|_| is_pass),
            names_itself: body.iter().any(|instruction| reads_closure(code, instruction)),
            dispatches: body.iter().take(OPENING).any(compares_with_constant),
        }
    }
}

/// Whether it neither builds an object nor needs an activation of its own. A call of a value does:
/// along a chain of continuations, each would otherwise be evaluated again for each before it.
fn only_looks(instruction: &Instruction) -> bool {
    use Instruction as I;
    use Primitive::*;
    match *instruction {
        I::Unary { primitive, .. }
        | I::Binary { primitive, .. }
        | I::Primitive { primitive, .. } => {
            !matches!(primitive, Cons | Append | Vector | Record | Box | EmptyBox)
        }
        I::Call { direct, .. } | I::TailCall { direct, .. } => direct,
        I::Closure { .. } | I::Apply { .. } | I::Continuation { .. } | I::Throw { .. } => false,
        _ => true,
    }
}

/// The first parameter to be the one operand of a primitive or a call, as in `(pair? e)`.
fn first_examined(procedure: &Procedure, body: &[Instruction]) -> Option<usize> {
    use Instruction as I;
    body.windows(2).find_map(|pair| match *pair {
        [I::Unary { operand: Operand::Local(slot), .. }, _]
        | [
            I::Move { from: Operand::Local(slot), .. },
            I::Call { count: 1, .. } | I::TailCall { count: 1, .. },
        ] => (1..=procedure.required).contains(&slot).then(|| slot as usize - 1),
        _ => None,
    })
}

fn reads_closure(code: &Code, instruction: &Instruction) -> bool {
    use Instruction as I;
    const CLOSURE: Operand = Operand::Local(0);
    match *instruction {
        I::Move { from, .. } | I::SetGlobal { from, .. } | I::Return { from } => from == CLOSURE,
        I::Unary { operand, .. } | I::Cond { test: operand, .. } => operand == CLOSURE,
        I::Binary { left, right, .. } | I::Throw { continuation: left, value: right } => {
            [left, right].contains(&CLOSURE)
        }
        I::Closure { procedure, .. } => (code.procedures[procedure.index()].captures.iter())
            .any(|capture| matches!(capture, Capture::Local(0))),
        I::Captured { .. } | I::Global { .. } | I::Primitive { .. } | I::Jump { .. } => false,
        I::Call { .. } | I::TailCall { .. } | I::Apply { .. } | I::Continuation { .. } => false,
    }
}

fn compares_with_constant(instruction: &Instruction) -> bool {
    use Primitive::*;
    let &Instruction::Binary { primitive, left, right, .. } = instruction else { return false };
    matches!(primitive, Eq | Eqv | Equal | Memq | Memv)
        && [left, right].iter().any(|operand| matches!(operand, Operand::Constant(_)))
}
