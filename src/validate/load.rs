//! Runs the top-level forms that an entry depends on.

use std::rc::Rc;

use super::Party;
use super::machine::Machine;
use super::run::{Environment, Frame, Next, Run, World, beyond};
use super::terms::TermId;
use crate::builtins::library;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, Form, GlobalId, Origin};
use crate::normalize::effects::{Effects, Survey, VECTORS};
use crate::standard::Operator;

/// The top-level forms that matter to an entry, and all that they and it can do.
pub struct Load {
    forms: Vec<(Option<GlobalId>, ExpressionId)>,
    pub effects: Effects,
    /// Whether it has an effect other than those of declared operators.
    pub is_strict: bool,
}

impl Load {
    pub fn of(survey: &mut Survey, Party { program, entry }: Party) -> Self {
        let is_own = |global: GlobalId| {
            program[global].origin == Origin::User && program[global].role.is_none()
        };
        let mut roots = survey.definitions(entry).to_vec();
        let mut reached = survey.reached(&roots, is_own);
        reached.insert(entry);
        let is_value =
            |global: GlobalId, value| !program.is_lambda(value) || program[global].assigned;
        let has_state = program.forms.iter().any(|form| {
            form.defines
                .is_some_and(|g| is_own(g) && reached.contains(&g) && is_value(g, form.value))
        });
        // An opaque primitive, a random number or a `gensym` has state that no variable shows.
        let has_hidden_state = |survey: &mut Survey, root: &[ExpressionId]| {
            survey.reached(root, is_own).into_iter().any(|global| {
                !is_own(global)
                    && library::topic(program[global].name.as_str()) != Some("ports")
                    && survey.of(Operator::Global(global)).acts
            })
        };
        let entry_has_hidden_state = has_hidden_state(survey, &roots);
        let runs = |form: &&Form| form.defines.is_none_or(|g| is_own(g) && is_value(g, form.value));
        // Any other form, such as a test call, matters only if it can change what the entry uses.
        let mut changing = Vec::new();
        for form in program.forms.iter().filter(runs) {
            if has_state && survey.of_code(&[form.value]).changes != 0
                || entry_has_hidden_state && has_hidden_state(survey, &[form.value])
            {
                changing.push(form.value);
            }
        }
        reached.extend(survey.reached(&changing, is_own));
        let matters = |form: &&Form| {
            form.defines.is_some_and(|g| reached.contains(&g)) || changing.contains(&form.value)
        };
        let forms = program.forms.iter().filter(runs).filter(matters);
        let forms: Vec<_> = forms.map(|form| (form.defines, form.value)).collect();
        roots.extend(forms.iter().map(|form| form.1));
        let built_in = survey
            .reached(&roots, is_own)
            .into_iter()
            .filter(|&global| program[global].origin == Origin::Library);
        let is_strict = built_in
            .collect::<Vec<_>>()
            .into_iter()
            .any(|global| survey.of(Operator::Global(global)).acts);
        let mut effects = survey.of_code(&roots);
        effects.changes |= if forms.iter().any(|form| form.0.is_some_and(|g| program[g].assigned)) {
            VECTORS
        } else {
            0
        };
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
        let mut run = Run::new(Next::Return(world.terms.unspecified()), span);
        run.stack.extend([Frame::Apply(operands), Frame::Global(entry)]);
        for &(global, value) in self.forms.iter().rev() {
            if global.is_some_and(|global| machine.survey.definitions(global).len() > 1) {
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
