//! The top-level forms, other than procedures, that the entry depends on.

use indexmap::IndexSet;

use super::lifting::Lowering;
use super::{Class, Initializer, Operator};
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, ExpressionKind, GlobalId, Origin};
use crate::syntax::Symbol;

impl Lowering<'_> {
    /// Lowers procedures until none is left, with the top-level expressions that may change state.
    pub fn finish(&mut self) -> Result<()> {
        loop {
            while let Some((procedure, body)) = self.pending.pop() {
                self.define(procedure, body)?;
            }
            self.adapt();
            for index in 0..self.program.forms.len() {
                if self.runs_code(index)
                    && !self.needed.contains_key(&index)
                    && self.touches_state(index)
                {
                    self.need(index);
                }
            }
            if self.pending.is_empty() {
                return Ok(());
            }
        }
    }

    /// Whether a form is an expression of the user's, or defines a name as the value of one.
    fn runs_code(&self, index: usize) -> bool {
        let (program, form) = (self.program, &self.program.forms[index]);
        form.defines.is_none_or(|global| {
            program[global].origin == Origin::User
                && program[global].role.is_none()
                && !matches!(program[form.value].kind, ExpressionKind::Lambda(_))
        })
    }

    /// Whether a form can reach both a variable that the entry uses and a way to change it.
    fn touches_state(&self, form: usize) -> bool {
        let program = self.program;
        let (mut reached, mut next) = (IndexSet::<GlobalId>::new(), 0);
        reached.extend(program.mentions(program.forms[form].value));
        while let Some(&global) = reached.get_index(next) {
            next += 1;
            for &index in self.definers(global).iter().filter(|_| program[global].role.is_none()) {
                if program[global].origin == Origin::User {
                    reached.extend(program.mentions(program.forms[index].value));
                }
            }
        }
        let is_used = |&global: &GlobalId| self.needed.values().any(|i| i.defines == Some(global));
        let changes = |&global: &GlobalId| match program[global].role {
            Some(role) => {
                matches!(Operator::declared(program[global].name, role).class, Class::Effect(_))
            }
            None => program[global].assigned || program[global].name.as_str().ends_with('!'),
        };
        let mutates = |global: &GlobalId| {
            program[*global].origin == Origin::User
                && self
                    .definers(*global)
                    .iter()
                    .any(|&index| self.mutates(program.forms[index].value))
        };
        reached.iter().any(is_used)
            && (reached.iter().any(|global| changes(global) || mutates(global))
                || self.mutates(program.forms[form].value))
    }

    fn mutates(&self, expression: ExpressionId) -> bool {
        self.program.parts(expression).any(|part| match &self.program[part].kind {
            ExpressionKind::Primitive(primitive, _) => primitive.name().ends_with('!'),
            ExpressionKind::SetLocal(..) => true,
            _ => false,
        })
    }

    pub fn need(&mut self, index: usize) {
        if self.needed.contains_key(&index) {
            return;
        }
        let form = &self.program.forms[index];
        let name =
            form.defines.map_or(Symbol::new("top-level"), |global| self.program[global].name);
        let procedure = self.procedure(Symbol::new(&format!("initial-{name}")), vec![], form.span);
        self.source.procedures[procedure.index()].home = form.span;
        self.needed.insert(index, Initializer { defines: form.defines, procedure });
        self.pending.push((procedure, form.value));
    }
}
