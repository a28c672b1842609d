//! The top-level forms, other than procedures, that go into the extension or the residual.
//!
//! A definition is kept if the entry uses it. So is a form that may change what the entry uses, and
//! one with an effect of its own. A form that calls the entry is taken for a test of it, and is kept
//! only if the entry could tell that it has run.

use rustc_hash::FxHashSet;

use super::Initializer;
use super::lifting::Lowering;
use crate::diagnostic::Result;
use crate::ir::{ExpressionKind, GlobalId, Origin, Program};
use crate::syntax::Symbol;

/// Which top-level forms can run which others. Forms are known by their indices.
struct Dependencies<'a> {
    program: &'a Program,
    /// For each global, the user's forms that mention it.
    users: Vec<Vec<usize>>,
}

impl<'a> Dependencies<'a> {
    fn of(program: &'a Program) -> Self {
        let mut users = vec![Vec::new(); program.globals.len()];
        for index in user_forms(program) {
            for global in program.mentions(program.forms[index].value) {
                users[global.index()].push(index);
            }
        }
        Self { program, users }
    }

    /// These forms, and all that can run one of them.
    fn reaching(&self, forms: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
        let (mut all, mut pending) = (FxHashSet::default(), Vec::from_iter(forms));
        while let Some(index) = pending.pop() {
            if let (true, Some(global)) = (all.insert(index), self.program.forms[index].defines) {
                pending.extend(&self.users[global.index()]);
            }
        }
        all
    }

    fn mentioning(&self, globals: impl IntoIterator<Item = GlobalId>) -> FxHashSet<usize> {
        self.reaching(globals.into_iter().flat_map(|g| &self.users[g.index()]).copied())
    }
}

fn user_forms(program: &Program) -> impl Iterator<Item = usize> {
    (0..program.forms.len()).filter(move |&index| is_users(program, index))
}

/// The expander adds expressions of its own, which have no place, to clean up after a form that
/// fails. It does so again for the residual.
fn is_users(program: &Program, index: usize) -> bool {
    let form = &program.forms[index];
    form.defines.map_or(form.span.is_known(), |global| program[global].origin == Origin::User)
}

impl Lowering<'_> {
    /// Lowers procedures until none is left, with the top-level forms that must be kept.
    pub fn finish(&mut self, entry: GlobalId) -> Result<()> {
        let program = self.program;
        let candidates: Vec<_> = user_forms(program).filter(|&i| self.runs_code(i)).collect();
        let dependencies = Dependencies::of(program);
        let (mut mutators, mut writers) = (Vec::new(), Vec::new());
        for index in user_forms(program).filter(|_| !candidates.is_empty()) {
            let signature = self.signatures.within(program.forms[index].value);
            mutators.extend((signature.writes != 0 || signature.writes_state).then_some(index));
            writers.extend(signature.writes_state.then_some(index));
        }
        let [mutators, writers] = [mutators, writers].map(|forms| dependencies.reaching(forms));
        let tests = dependencies.mentioning([entry]);
        let globals = (0..program.globals.len()).map(GlobalId::from);
        let unknown = globals.filter(|&g| matches!(program[g].origin, Origin::Unknown { .. }));
        let unrunnable = dependencies.mentioning(unknown);
        for index in self.signatures.forms_needed(entry).forms {
            let is_expression = program.forms[index].defines.is_none();
            if is_expression && is_users(program, index) || writers.contains(&index) {
                self.need(index);
            }
        }
        loop {
            while let Some((procedure, body)) = self.pending.pop() {
                self.define(procedure, body)?;
            }
            self.adapt();
            let sharing = dependencies.mentioning(self.needed.values().filter_map(|i| i.defines));
            for &index in &candidates {
                let is_left_out = tests.contains(&index) || unrunnable.contains(&index);
                if mutators.contains(&index) && sharing.contains(&index)
                    || writers.contains(&index) && !is_left_out
                {
                    self.need(index);
                }
            }
            if self.pending.is_empty() {
                return Ok(());
            }
        }
    }

    /// Whether a form is an expression, or defines a name as the value of one.
    fn runs_code(&self, index: usize) -> bool {
        let (program, form) = (self.program, &self.program.forms[index]);
        form.defines.is_none_or(|global| {
            program[global].role.is_none()
                && !matches!(program[form.value].kind, ExpressionKind::Lambda(_))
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
