//! Which definitions of a global are still in force. One that is replaced while the program loads
//! is dead by the time that the entry runs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{ExpressionId, ExpressionKind, GlobalId, Origin, Program};
use crate::semantics::{Code, Instruction, Label, Source};

#[derive(Clone, Default)]
pub struct Definitions {
    /// The user's globals that a procedure assigns.
    assigned_later: FxHashSet<GlobalId>,
    /// The other globals that are given a value more than once: the stores, in the order of forms.
    stores: FxHashMap<GlobalId, Vec<Store>>,
    /// By global: whether its only value is that of one `lambda`.
    is_procedure: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Store {
    at: Label,
    form: usize,
    /// Whether its form is sure to make it, and so to replace what came before.
    is_certain: bool,
}

impl Definitions {
    pub fn of(program: &Program, code: &Code) -> Self {
        let mut all = Self::default();
        let mut in_lambdas = FxHashSet::default();
        for (at, instruction) in code.instructions.iter().enumerate() {
            let &Instruction::SetGlobal { global, .. } = instruction else { continue };
            match code.procedure_at(at.into()).source {
                Source::Form(form) if code.globals[global.index()].assigned => {
                    let value = program.forms[form].value;
                    let is_certain = match program[value].kind {
                        ExpressionKind::SetGlobal(_, value) => cannot_fail(program, value),
                        _ => cannot_fail(program, value),
                    };
                    let store = Store { at: at.into(), form, is_certain };
                    all.stores.entry(global).or_default().push(store);
                }
                Source::Lambda(_) => _ = in_lambdas.insert(global),
                _ => {}
            }
        }
        all.stores.retain(|global, _| !in_lambdas.contains(global));
        in_lambdas.retain(|global| code.globals[global.index()].origin == Origin::User);
        // The globals beyond the program's are local procedures that close over nothing.
        all.is_procedure = (0..code.globals.len()).map(|it| it >= program.globals.len()).collect();
        for form in program.forms.iter().filter(|form| program.is_lambda(form.value)) {
            if let Some(global) = form.defines {
                all.is_procedure[global.index()] = !program[global].assigned;
            }
        }
        Self { assigned_later: in_lambdas, ..all }
    }

    pub fn is_assigned_later(&self, global: GlobalId) -> bool {
        self.assigned_later.contains(&global)
    }

    pub fn is_procedure(&self, global: GlobalId) -> bool {
        self.is_procedure[global.index()]
    }

    pub fn is_redefined(&self, global: GlobalId) -> bool {
        self.stores.contains_key(&global)
    }

    /// The stores whose value a redefined global may have during this form. `usize::MAX` is after all.
    pub fn in_force(&self, global: GlobalId, form: usize) -> impl Iterator<Item = Label> {
        let stores = self.stores.get(&global).map_or(&[][..], Vec::as_slice);
        let first = stores.iter().rposition(|store| store.is_certain && store.form < form);
        let stores = stores[first.unwrap_or(0)..].iter();
        stores.take_while(move |store| store.form <= form).map(|store| store.at)
    }
}

fn cannot_fail(program: &Program, value: ExpressionId) -> bool {
    matches!(program[value].kind, ExpressionKind::Lambda(_) | ExpressionKind::Constant(_))
}
