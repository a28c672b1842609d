//! What defines each global, and which globals an expression can reach.

use indexmap::IndexSet;

use super::{ExpressionId, GlobalId, Program};

pub struct Definitions<'a> {
    pub program: &'a Program,
    /// By global.
    values: Vec<Vec<ExpressionId>>,
}

impl<'a> Definitions<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut values = vec![Vec::new(); program.globals.len()];
        for form in &program.forms {
            form.defines.into_iter().for_each(|global| values[global.index()].push(form.value));
        }
        Self { program, values }
    }

    /// The values that a global is defined as, in order.
    pub fn of(&self, global: GlobalId) -> &[ExpressionId] {
        &self.values[global.index()]
    }

    /// The globals that these expressions can reach, through the definitions of those that `opens`.
    pub fn reached(
        &self,
        roots: &[ExpressionId],
        opens: impl Fn(GlobalId) -> bool,
    ) -> IndexSet<GlobalId> {
        let mut reached: IndexSet<_> =
            roots.iter().flat_map(|&root| self.program.mentions(root)).collect();
        let mut next = 0;
        while let Some(&global) = reached.get_index(next) {
            next += 1;
            let values = self.of(global).iter().filter(|_| opens(global));
            reached.extend(values.flat_map(|&value| self.program.mentions(value)));
        }
        reached
    }
}
