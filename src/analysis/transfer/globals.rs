//! Globals: the procedure environment that `mk-penv` builds, with a nonterminal for each name.

use super::Setting;
use super::evaluation::{Evaluation, Step, Stopped};
use super::facts::{Origin, Term};
use crate::analysis::domain::{Flag, Name, Set, State, Widening};
use crate::ir::GlobalId;
use crate::semantics::Source;

impl Setting<'_> {
    /// What a global may hold while a top-level form runs, or with `usize::MAX` after them all.
    /// With `None`, that is at any time.
    pub(super) fn global(self, state: &mut State, global: GlobalId, form: Option<usize>) -> Set {
        let definitions = &self.policy.definitions;
        match form.filter(|_| definitions.is_redefined(global)) {
            // A continuation can run a definition again.
            Some(form) if !state.is_raised(Flag::Reentry) => {
                let stores = definitions.in_force(global, form);
                let sets = stores.map(|at| state.read(Name::Definition(at))).collect();
                state.store.values.union_all(sets)
            }
            _ => state.store.read(state.global_cell(global)),
        }
    }
}

impl Evaluation<'_> {
    pub fn read_global(&mut self, global: GlobalId) -> Step<Term> {
        // A procedure that has been defined can gain no other value, so its reading is not logged.
        let (known, _) = self.state.store.cells.peek(self.state.global_cell(global));
        if known != Set::EMPTY && self.setting.policy.definitions.is_procedure(global) {
            return Ok(self.term(known, Origin::Global(global)));
        }
        if let Some(&term) = self.globals.get(&global) {
            return Ok(term);
        }
        let value = match self.global_variable(global) {
            Some(variable) => self.read_variable(variable),
            None => {
                let set = self.setting.global(self.state, global, self.form());
                self.value(set)
            }
        };
        let term =
            value.inspect_err(|Stopped| _ = self.state.unbound.insert((global, self.site())))?;
        if !self.code().globals[global.index()].assigned && !self.state.is_raised(Flag::Reentry) {
            let set = self.current(term);
            let term = self.term(set, Origin::Global(global));
            self.globals.insert(global, term);
            return Ok(term);
        }
        Ok(term)
    }

    pub fn write_global(&mut self, global: GlobalId, value: Term) {
        if let Some(variable) = self.global_variable(global) {
            return self.write_variable(variable, value);
        }
        let (cell, set) = (self.state.global_cell(global), self.export(value, 0));
        self.state.store.join(cell, set);
        if self.setting.policy.definitions.is_redefined(global) {
            self.state.join(Name::Definition(self.facts.at), set);
        } else if self.code().globals[global.index()].assigned {
            self.state.widened.insert((Widening::Store(cell), self.site()));
        }
    }

    /// The top-level form during which this activation runs, if that is known.
    fn form(&self) -> Option<usize> {
        let procedure = self.state[self.activation].procedure()?;
        match self.code().procedures[procedure.index()].source {
            Source::Form(form) => Some(form),
            _ => (!self.state.store.contexts.is_loading(self.state[self.activation].context()))
                .then_some(usize::MAX),
        }
    }
}
