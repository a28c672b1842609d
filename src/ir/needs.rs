//! The top-level forms that an entry depends on: by its variables, or by their effects.

use super::{ExpressionId, GlobalId, Origin, Signatures};
use crate::builtins::signature::Signature;

pub struct Needs {
    /// The indices of the user's forms that must run first, in order. A procedure's definition
    /// runs no code, and is not among them.
    pub forms: Vec<usize>,
    /// All that they and the entry can do.
    pub effects: Signature,
}

impl Signatures<'_> {
    /// A form that defines nothing of use, such as a test call, is needed only if it can change
    /// what the entry sees. What it prints on the console does not count.
    pub fn forms_needed(&mut self, entry: GlobalId) -> Needs {
        let program = self.definitions.program;
        let is_own = |global: GlobalId| {
            program[global].origin == Origin::User && program[global].role.is_none()
        };
        let runs_code = |&index: &usize| {
            let form = &program.forms[index];
            let is_value =
                |global: GlobalId| !program.is_lambda(form.value) || program[global].assigned;
            form.defines.is_none_or(|global| is_own(global) && is_value(global))
        };
        let mut others: Vec<_> = (0..program.forms.len()).filter(runs_code).collect();
        let mut roots: Vec<ExpressionId> = self.definitions.of(entry).to_vec();
        let (mut forms, mut own_effects) = (Vec::<usize>::new(), vec![None; program.forms.len()]);
        loop {
            let reached = self.definitions.reached(&roots, is_own);
            forms.extend(others.extract_if(.., |&mut index| {
                let defines = program.forms[index].defines;
                defines.is_some_and(|global| global == entry || reached.contains(&global))
            }));
            let (effects, count) = (self.of_code(&roots), roots.len());
            // With a parameter set or a continuation kept, any effect may be seen.
            let sees_all = effects.acts()
                && forms.iter().any(|&index| {
                    let own = self.of_form(index, &mut own_effects);
                    own.sets_parameters || own.jumps
                });
            let has_objects = !forms.is_empty();
            if has_objects || effects.acts() {
                forms.extend(others.extract_if(.., |&mut index| {
                    let own = self.of_form(index, &mut own_effects);
                    let leaves_state = own.writes_state || own.calls_kept;
                    let is_seen = own.has_other_state && effects.has_other_state
                        || own.sets_parameters && effects.acts()
                        || sees_all;
                    let is_needed = has_objects && own.writes != 0 || leaves_state && is_seen;
                    roots.extend(is_needed.then_some(program.forms[index].value));
                    is_needed
                }));
            }
            if roots.len() == count {
                forms.sort_unstable();
                return Needs { forms, effects };
            }
        }
    }

    fn of_form(&mut self, index: usize, known: &mut [Option<Signature>]) -> Signature {
        let value = self.definitions.program.forms[index].value;
        *known[index].get_or_insert_with(|| self.of_code(&[value]))
    }
}
