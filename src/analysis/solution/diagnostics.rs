//! What a solution shows to be wrong with its program, and what it had to give up.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::Solution;
use crate::analysis::Problem;
use crate::analysis::domain::{Set, Widening};
use crate::builtins::primitives::Primitive;
use crate::diagnostic::{Diagnostic, Doubt, Result};
use crate::semantics::{Code, Instruction, ProcedureId};

/// The most procedures that a warning names.
const NAMED: usize = 8;

impl Solution {
    /// A warning at the `set-car!` that lets anything into the result, if one does.
    pub fn rewriting_warning(&self, code: &Code) -> Option<Diagnostic> {
        let is_anything = |set| self.values().covers(set, self.unknown().pair);
        let place = self.state.widened.iter().find_map(|&(widening, site)| {
            let Widening::Store(cell) = widening else { return None };
            let is_head = matches!(
                code.instructions[site.at.index()],
                Instruction::Binary { primitive: Primitive::SetCar, .. }
            );
            (is_head && is_anything(self.result) && self.read(cell) == self.result)
                .then(|| self.contexts().place(code, site))
        })?;
        let warning = Diagnostic::warning(place, "this changes pairs in place, so the result may be anything")
            .note("a pair is taken to hold all that is ever stored in it, so no test of its head rules a form out")
            .help("a grammar of the input, with `--given`, keeps unknown data out of those pairs");
        Some(*warning)
    }

    /// The warnings, or the error of a name that the entry cannot do without.
    pub fn warnings(&self, problem: &Problem) -> Result<Vec<Diagnostic>> {
        let (code, entry, result) = (problem.code, problem.entry, self.result);
        let mut warnings = Vec::new();
        let mut reported = FxHashSet::default();
        let mut dead_ends = Vec::new();
        for &(global, site) in &self.state.unbound {
            if self.global(global) != Set::EMPTY {
                continue;
            }
            let problem = code.unbound(global, self.contexts().place(code, site));
            let in_loading = self.contexts().is_loading(site.context)
                && self.unbound_in_loading.contains(&site.at);
            match (reported.insert((site.at, in_loading)), in_loading) {
                // The expander has compiled all that loading evaluates.
                (true, true) if code.globals[global.index()].name.as_str() == "eval" => {}
                (true, true) => warnings.push(problem.into_warning()),
                (true, false) => dead_ends.push(problem),
                (false, _) => {}
            }
        }
        if result == Set::EMPTY && !dead_ends.is_empty() {
            let error = dead_ends.swap_remove(0);
            let labels = error.labels.clone();
            let others = warnings.iter().filter(|warning| warning.labels != labels).take(3);
            return Err(others.fold(error, |error, warning| {
                error.at(warning.labels[0].0, format!("while loading, {}", warning.message))
            }));
        }
        dead_ends.extend(self.misfits(code));
        warnings.extend(dead_ends.into_iter().map(|problem| {
            problem.note("the grammar leaves out the runs that get here").into_warning()
        }));

        for (&activation, form) in self.roots.forms.iter().zip(&code.forms) {
            let span = code.procedures[form.index()].span;
            let is_explained = warnings.iter().any(|warning| {
                let place = warning.labels[0].0;
                place.file == span.file && (span.start..span.end).contains(&place.start)
            });
            if self.read(self.state[activation].result) == Set::EMPTY && !is_explained {
                warnings
                    .push(*Diagnostic::warning(span, "this top-level form fails or never ends"));
            }
        }

        let (name, place) = (code.globals[entry.index()].name, code.globals[entry.index()].span);
        if self.global(entry) == Set::EMPTY {
            return Err(code.unbound(entry, place));
        }
        if self
            .values()
            .peek(self.global(entry))
            .iter()
            .all(|&id| self.values().as_closure(id).is_none())
        {
            return Err(Diagnostic::error(place, format!("`{name}` is not a procedure")));
        }
        if result == Set::EMPTY {
            let message = format!("`{name}` fails or never ends, whatever its input");
            warnings.push(*Diagnostic::warning(place, message));
        }
        Ok(warnings)
    }

    /// The calls that fail here, but that a real Scheme may allow, as Guile does `(eq? a b c)`.
    fn misfits(&self, code: &Code) -> impl Iterator<Item = Box<Diagnostic>> {
        let sites = self.state.activations.iter().flat_map(|activation| &activation.misfits);
        let places: BTreeSet<_> = sites.map(|&site| self.contexts().place(code, site)).collect();
        places.into_iter().filter(|place| place.is_known()).map(|place| {
            let message = "in absint, this built-in does not take this number of operands";
            Diagnostic::error(place, message).doubting(Doubt::Path)
        })
    }

    /// Names the procedures that were coarsened, and those whose pooled pairs are in the result.
    pub fn blur_warning(
        &self,
        problem: &Problem,
        mut blurred: FxHashSet<ProcedureId>,
    ) -> Option<Diagnostic> {
        let (code, store) = (problem.code, &self.state.store);
        if self.has_pool_in_result() {
            let sites =
                store.pooled_sites().filter_map(|site| store.contexts.user_site(code, site));
            blurred.extend(sites.map(|at| code.procedure_id_at(at)));
        }
        if blurred.is_empty() && !self.policy.input_absorbs {
            return None;
        }
        let mut procedures: Vec<_> =
            blurred.iter().map(|id| &code.procedures[id.index()]).collect();
        procedures.retain(|procedure| procedure.span.is_known());
        procedures.sort_by_key(|procedure| procedure.span);
        let mut seen = FxHashSet::default();
        let names = procedures.iter().filter_map(|it| it.owner).filter(|&name| seen.insert(name));
        let mut names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
        if names.len() > NAMED {
            let more = names.split_off(NAMED - 1).len();
            names.push(format!("and {more} more"));
        }
        let mut warning =
            Diagnostic::warning(problem.place(), "the analysis gave up some precision")
                .note("the grammar holds every output, but is looser than it could be");
        if !names.is_empty() {
            warning = warning.note(format!("it blurred {}", names.join(", ")));
        }
        Some(*warning.help("`--max-effort` allows a finer analysis"))
    }
}
