//! What must be known of the code before a name is followed: which procedures are recursive, and
//! which variable each box is.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::domain::ActivationId;
use crate::analysis::policy::Inlining;
use crate::builtins::primitives::Primitive;
use crate::scope::Solved;
use crate::semantics::{Capture, Code, Instruction, Label, Operand, ProcedureId, Source};
use crate::support::Components;

pub struct CodeFacts {
    pub recursive: FxHashSet<ProcedureId>,
    /// For each instruction that makes, reads or sets a box, the one that makes it.
    pub variables: FxHashMap<Label, Label>,
    /// The boxes of local procedures that call one another. Each is filled at once and for good, so
    /// it is no more exposed than the frame that it is made in.
    pub groups: FxHashSet<Label>,
    /// The procedures that run at most once, so that each of their variables is a single box.
    pub once: FxHashSet<ProcedureId>,
}

impl CodeFacts {
    pub fn of(solved: &Solved) -> Self {
        let Solved { code, observations, solution, .. } = *solved;
        let mut calls = Vec::new();
        for caller in (0..code.procedures.len()).map(ProcedureId::from) {
            for (at, instruction) in instructions(code, caller) {
                use Instruction::{Apply, Call, TailCall};
                let is_call = matches!(instruction, Call { .. } | TailCall { .. } | Apply { .. });
                let Some(observed) = observations.at(at).filter(|_| is_call) else { continue };
                calls.extend(observed.operands[0].procedures.iter().map(|&own| (caller, own)));
            }
        }
        let components = Components::of(calls.iter().copied());
        let recursive =
            calls.iter().filter(|call| components.together(call.0, call.1)).map(|call| call.0);

        let procedures = |activations: Vec<_>| -> FxHashSet<_> {
            let own = |id: ActivationId| solution.activations()[id.index()].procedure();
            activations.into_iter().filter_map(own).collect()
        };
        let in_loading = procedures(solution.called(&solution.roots().forms));
        let mut callers = FxHashMap::<_, Vec<_>>::default();
        observations.entries.iter().for_each(|&entry| _ = callers.insert(entry, vec![None]));
        calls.iter().for_each(|call| callers.entry(call.1).or_default().push(Some(call.0)));
        let runs_once = |&(mut id): &ProcedureId| {
            if let Source::Form(_) = code.procedures[id.index()].source {
                return true;
            }
            // A cycle that the entry reaches has a procedure with two callers.
            for _ in 0..callers.len() {
                // Loading has no activation for a procedure that it evaluates in place.
                let is_apart =
                    !in_loading.contains(&id) && solution.policy().inlining(id) == Inlining::Never;
                match callers.get(&id).filter(|_| is_apart).map(Vec::as_slice) {
                    Some(&[Some(caller)]) => id = caller,
                    only => return only == Some(&[None]),
                }
            }
            false
        };
        let jumps = code.instructions.iter().any(|own| matches!(own, Instruction::Throw { .. }));
        let variables = variables(code);
        let owners = variables.values().map(|&at| code.procedure_id_at(at)).filter(|_| !jumps);
        let (once, groups) = (owners.filter(runs_once).collect(), groups(code, &variables));
        Self { recursive: recursive.collect(), variables, groups, once }
    }
}

fn instructions(code: &Code, id: ProcedureId) -> impl Iterator<Item = (Label, Instruction)> {
    let procedure = &code.procedures[id.index()];
    let labels = (procedure.entry.0..procedure.entry.0 + procedure.size).map(Label);
    labels.map(|at| (at, code.instructions[at.index()]))
}

fn groups(code: &Code, variables: &FxHashMap<Label, Label>) -> FxHashSet<Label> {
    use Instruction::{Binary, Captured, Closure, Move};
    let instruction = |at: u32| code.instructions[at as usize];
    let is_empty = |at| {
        matches!(instruction(at), Instruction::Primitive { primitive: Primitive::EmptyBox, .. })
    };
    let is_store = |at| matches!(instruction(at), Binary { primitive: Primitive::SetBox, .. });
    let is_idle = |at| {
        is_empty(at)
            || is_store(at)
            || matches!(instruction(at), Closure { .. } | Captured { .. } | Move { .. })
    };
    let mut stores = FxHashMap::<_, Vec<_>>::default();
    variables
        .iter()
        .filter(|own| is_store(own.0.0))
        .for_each(|(at, &made)| stores.entry(made).or_default().push(at.0));
    let is_filled = |made: Label, at: u32| {
        let is_closure = matches!(instruction(at - 1), Closure { .. });
        is_empty(made.0) && made.0 < at && is_closure && (made.0..at).all(is_idle)
    };
    stores
        .into_iter()
        .filter(|(made, all)| matches!(all[..], [at] if is_filled(*made, at)))
        .map(|own| own.0)
        .collect()
}

/// A box is never a value of the program: it only passes from a slot into closures.
fn variables(code: &Code) -> FxHashMap<Label, Label> {
    let mut variables = FxHashMap::default();
    let closed = code.procedures.iter().zip(0..).filter(|own| own.0.captures.is_empty());
    let mut pending: Vec<(_, Vec<Option<Label>>)> =
        closed.map(|own| (ProcedureId(own.1), Vec::new())).collect();
    while let Some((id, captured)) = pending.pop() {
        let mut slots = FxHashMap::default();
        for (at, instruction) in instructions(code, id) {
            let held = |slot| slots.get(&slot).copied().flatten();
            match instruction {
                Instruction::Unary { primitive: Primitive::Box, to, .. }
                | Instruction::Primitive { primitive: Primitive::EmptyBox, to, .. } => {
                    variables.insert(at, at);
                    slots.insert(to, Some(at));
                }
                Instruction::Binary {
                    primitive: Primitive::Unbox | Primitive::SetBox,
                    left: Operand::Local(slot),
                    ..
                } => variables.extend(held(slot).map(|made| (at, made))),
                Instruction::Captured { to, index } => {
                    _ = slots.insert(to, captured[index as usize])
                }
                Instruction::Move { to, from: Operand::Local(from) } => {
                    _ = slots.insert(to, held(from))
                }
                // What is not a box may leave a stale entry, which no box operation asks for.
                Instruction::Closure { procedure, .. } => {
                    let own = code.procedures[procedure.index()].captures.iter();
                    let own = own.map(|capture| match *capture {
                        Capture::Local(slot) => held(slot),
                        Capture::Captured(index) => captured[index as usize],
                    });
                    let own: Vec<_> = own.collect();
                    pending.extend((!own.is_empty()).then_some((procedure, own)));
                }
                _ => {}
            }
        }
    }
    variables
}
