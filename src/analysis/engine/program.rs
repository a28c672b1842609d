//! The meaning of a whole program: its top-level forms, and then its entry on unknown input.

use rustc_hash::FxHashSet;

use crate::analysis::domain::kinds::STRING;
use crate::analysis::domain::{Class, ProducerId, Set};
use crate::analysis::engine::cells::ActivationId;
use crate::analysis::engine::solver::{Exhausted, Solver};
use crate::analysis::policy::contexts::ContextId;
use crate::diagnostic::{Diagnostic, Result};
use crate::grammar::Grammar;
use crate::ir::GlobalId;
use crate::semantics::{Label, ProcedureId};
use crate::syntax::Symbol;

/// The roots of a fixed point.
pub struct Outcome {
    forms: Vec<ActivationId>,
    entries: Vec<ActivationId>,
    /// The uses of a global that loading alone had found to have no value.
    unbound_in_loading: FxHashSet<Label>,
}

impl Solver<'_> {
    pub fn run_program(
        &mut self,
        entry: GlobalId,
        given: &[(Symbol, Grammar)],
    ) -> std::result::Result<Outcome, Exhausted> {
        let code = self.code;
        let mut forms = Vec::new();
        for &form in &code.forms {
            let closure = self.store.add(Class::Closure(form), 0, None);
            forms.push(self.start(closure, form, ContextId::LOADING, &[]));
            self.solve()?;
        }
        // Any primitive may fail, and hand its message to whichever handler is installed.
        let message = self.store.values.sort(STRING);
        for (closure, procedure) in code.signal.map(|g| self.closures(g)).unwrap_or_default() {
            self.start(closure, procedure, ContextId::LOADING, &[message]);
        }
        self.solve()?;
        let unbound_in_loading = self.unbound.iter().map(|(_, site)| site.at).collect();

        let given: Vec<_> =
            given.iter().map(|(name, grammar)| (*name, self.store.given(grammar))).collect();
        let mut entries = Vec::new();
        for (closure, id) in self.closures(entry) {
            let procedure = &code.procedures[id.index()];
            let inputs = (0..).zip(&procedure.parameters).map(|(index, name)| {
                let unknown = self.store.unknown;
                let default = if index < procedure.required { unknown.datum } else { unknown.list };
                given.iter().find(|(given, _)| given == name).map_or(default, |&(_, set)| set)
            });
            let inputs: Vec<_> = inputs.collect();
            if !inputs.contains(&Set::EMPTY) {
                entries.extend(self.start_cases(closure, id, ContextId::ENTRY, inputs));
            }
        }
        self.solve()?;
        Ok(Outcome { forms, entries, unbound_in_loading })
    }

    fn closures(&mut self, global: GlobalId) -> Vec<(ProducerId, ProcedureId)> {
        let set = self.store.read(self.global_cell(global));
        let members = self.store.values.members(set);
        let closures =
            members.iter().filter_map(|&id| match self.store.values.as_object(id)?.class {
                Class::Closure(procedure) => Some((id, procedure)),
                _ => None,
            });
        closures.collect()
    }

    /// The entry's results with the warnings, or the error of a name that the entry cannot do without.
    pub fn conclude(
        &mut self,
        entry: GlobalId,
        outcome: Outcome,
    ) -> Result<(Set, Vec<Diagnostic>)> {
        let code = self.code;
        let mut warnings = Vec::new();
        let mut reported = FxHashSet::default();
        let mut dead_ends = Vec::new();
        for (global, site) in std::mem::take(&mut self.unbound) {
            if !self.store.cells.is_empty(self.global_cell(global)) {
                continue;
            }
            let problem = code.unbound(global, self.contexts.place(code, site));
            let in_loading = self.is_loading(site) && outcome.unbound_in_loading.contains(&site.at);
            match (reported.insert((site.at, in_loading)), in_loading) {
                (true, true) => warnings.push(problem.into_warning()),
                (true, false) => dead_ends.push(problem),
                (false, _) => {}
            }
        }
        let results = outcome.entries.iter().map(|&id| self.store.read(self.result(id))).collect();
        let result = self.store.values.union_all(results);
        if result == Set::EMPTY && !dead_ends.is_empty() {
            let error = dead_ends.swap_remove(0);
            let labels = error.labels.clone();
            let others = warnings.iter().filter(|warning| warning.labels != labels).take(3);
            return Err(others.fold(error, |error, warning| {
                error.at(warning.labels[0].0, format!("while loading, {}", warning.message))
            }));
        }
        warnings.extend(dead_ends.into_iter().map(|problem| {
            problem.note("the grammar leaves out the runs that get here").into_warning()
        }));

        for (&activation, form) in outcome.forms.iter().zip(&code.forms) {
            let span = code.procedures[form.index()].span;
            let is_explained = warnings.iter().any(|warning| {
                let place = warning.labels[0].0;
                place.file == span.file && (span.start..span.end).contains(&place.start)
            });
            if self.store.cells.is_empty(self.result(activation)) && !is_explained {
                warnings
                    .push(*Diagnostic::warning(span, "this top-level form fails or never ends"));
            }
        }

        let (name, place) = (code.globals[entry.index()].name, code.globals[entry.index()].span);
        if self.store.cells.is_empty(self.global_cell(entry)) {
            return Err(code.unbound(entry, place));
        }
        if self.closures(entry).is_empty() {
            return Err(Diagnostic::error(place, format!("`{name}` is not a procedure")));
        }
        if result == Set::EMPTY {
            let message = format!("`{name}` fails or never ends, whatever its input");
            warnings.push(*Diagnostic::warning(place, message));
        }
        Ok((result, warnings))
    }
}
