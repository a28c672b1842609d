//! Top-level forms that are left out, or that fail as they run.

use rustc_hash::{FxHashMap, FxHashSet};

use super::expander::Expander;
use super::keywords::Keyword;
use super::scope::Binding;
use super::top_level::{Definition, Source, State};
use crate::diagnostic::{Diagnostic, Doubt, Result};
use crate::ir::{ExpressionId, Form, GlobalId, Origin};
use crate::syntax::{Datum, Span, Symbol};

impl Expander<'_> {
    /// Leaves out a form of which it is not even known what it defines.
    pub fn skip_form(&mut self, form: &Datum, error: Box<Diagnostic>) {
        let error = error.note("this top-level form is skipped").doubting(Doubt::Program);
        self.warnings.push(error.into_warning());
        self.reserve_apparent_definitions(form);
    }

    /// A macro's definition has no effect but on its uses, which fail in their turn.
    pub fn skip_macro(&mut self, name: Symbol, error: Box<Diagnostic>) {
        let note = format!("this definition of `{}` is skipped", self.plain_name(name));
        self.warnings.push(error.note(note).into_warning());
    }

    /// Warns of a form that could not be expanded.
    pub fn skip_if_broken(&mut self, index: usize) {
        let Definition { global, source, state, is_for_macro, .. } = &self.definitions[index];
        let State::Done { value: Err(error), .. } = state else { return };
        if *is_for_macro {
            let error = error.clone().note("the definition of this macro is skipped");
            return self.warnings.push(error.into_warning());
        }
        let Some(global) = *global else {
            let error = error.clone().note("this top-level form is skipped");
            return self.warnings.push(error.doubting(Doubt::Program).into_warning());
        };
        // The only definition of a procedure matters only to the code that reaches its name.
        let is_procedure =
            matches!(source, Source::Datum(value) if self.first_word(value) == "lambda");
        let is_harmless = is_procedure && !self.program[global].assigned;
        let doubt = if is_harmless { Doubt::None } else { Doubt::Program };
        let note = format!("this definition of `{}` is skipped", self.program[global].name);
        self.warnings.push(error.clone().note(note).doubting(doubt).into_warning());
        self.program.faults.push((global, (**error).clone()));
        self.skipped.insert(global);
    }

    /// Keeps the names that a form seems to define from meaning the built-ins of those names. The
    /// form is one that cannot be expanded, or that starts with an unknown name.
    pub fn reserve_apparent_definitions(&mut self, form: &Datum) {
        let mut pending = vec![form];
        while let Some(form) = pending.pop() {
            let Some([head, operands @ ..]) = form.as_list() else { continue };
            let word = self.spelling(head).unwrap_or("lambda");
            let defines = |part| matches!(part, "define" | "def" | "defn" | "defun" | "defmacro");
            if !word.split(['-', '/', '*', ':']).any(defines) {
                let has_own_scope = word.starts_with("let") || word.ends_with("quote");
                pending.extend(operands.iter().filter(|_| !has_own_scope && word != "lambda"));
                continue;
            }
            let Some(target) = operands.first().filter(|_| !word.ends_with('!')) else { continue };
            let target = target.parts().find(|part| part.children().is_empty()).unwrap_or(target);
            if let Some(name) = target.as_symbol()
                && self.bound_here(name).is_none()
                && Keyword::named(name.as_str()).is_none()
            {
                let global = self.global(name, target.span, Origin::User);
                self.skipped.insert(global);
                self.bind(name, Binding::Global(global));
            }
        }
    }

    /// Makes unknown each global that is left with no definition, and puts the warnings in order.
    pub fn conclude_skipping(&mut self) {
        let defined: FxHashSet<_> = self.program.forms.iter().filter_map(|f| f.defines).collect();
        let faults: FxHashMap<_, _> = self.program.faults.iter().map(|(g, f)| (*g, f)).collect();
        for global in self.skipped.difference(&defined) {
            let advice = Some(match faults.get(global) {
                Some(fault) => format!("its definition was skipped: {fault}"),
                None => "it seems to be defined by a form that absint could not run".into(),
            });
            self.program.globals[global.index()].origin = Origin::Unknown { advice };
        }
        self.warnings.sort_by_key(|warning| warning.labels.first().map(|label| label.0));
        // Each use of a malformed macro fails as its definition did.
        self.warnings.dedup_by(|later, first| {
            let is_repeated = later.has_same_cause(first);
            first.doubt = first.doubt.max(if is_repeated { later.doubt } else { Doubt::None });
            is_repeated
        });
    }

    /// Follows each form that could fail inside `dynamic-wind` or a handler's extent with a call
    /// that leaves those. Gives the library definitions that the calls need.
    pub fn unwind_after_failures(
        &mut self,
        library: &[(usize, ExpressionId)],
        forms: &mut Vec<Form>,
    ) -> Result<Vec<usize>> {
        let library =
            library.iter().filter_map(|&(i, value)| Some((self.definitions[i].global?, value)));
        let Some(first) = self.first_to_enter_extent(library.collect(), forms) else {
            return Ok(Vec::new());
        };
        let unwind = self.library_procedure("%unwind")?;
        for form in forms.split_off(first) {
            let may_fail = !self.program.is_lambda(form.value);
            forms.push(form);
            if may_fail {
                let value = self.call_library("%unwind", [], Span::NONE)?;
                forms.push(Form { defines: None, value, span: Span::NONE });
            }
        }
        Ok(self.definers[&unwind].clone())
    }

    fn first_to_enter_extent(
        &self,
        library: Vec<(GlobalId, ExpressionId)>,
        forms: &[Form],
    ) -> Option<usize> {
        let program = &self.program;
        let enters = |global: GlobalId| {
            program[global].origin == Origin::Library
                && matches!(
                    program[global].name.as_str(),
                    "dynamic-wind" | "with-exception-handler"
                )
        };
        library.iter().find(|&&(global, _)| enters(global))?;
        let mut values = FxHashMap::<_, Vec<_>>::default();
        let own = forms.iter().filter_map(|form| Some((form.defines?, form.value)));
        for (global, value) in library.into_iter().chain(own) {
            values.entry(global).or_default().push(value);
        }
        forms.iter().position(|form| {
            let mut pending = Vec::from_iter(Some(form.value).filter(|&v| !program.is_lambda(v)));
            while let Some(value) = pending.pop() {
                for global in program.mentions(value) {
                    if enters(global) {
                        return true;
                    }
                    pending.extend(values.remove(&global).unwrap_or_default());
                }
            }
            false
        })
    }
}
