//! The machine on which transformers run, and loading onto it what they need.
//!
//! Phases are implicit: a definition runs there once a transformer reaches it, and only once. The
//! program proper starts afresh on another machine.

use rustc_hash::{FxHashMap, FxHashSet};

use super::evaluations::Evaluation;
use super::expander::Expander;
use super::modules::ModuleId;
use super::scope::{Binding, Context};
use super::syntax_objects::Origins;
use super::top_level::{Definition, State};
use super::transformers::{Conversation, Transformer};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ir::{Evaluator, ExpressionKind, Form, GlobalId, Object, Origin};
use crate::syntax::{Datum, Span, Symbol};

#[derive(Default)]
pub struct Phase {
    pub evaluator: Option<Box<dyn Evaluator>>,
    /// By the bindings of a name and a key.
    pub properties: FxHashMap<(Binding, Binding), Transformer>,
    pub origins: Origins,
    pub conversations: usize,
    pub evaluations: Vec<Evaluation>,
    /// The outermost procedural macro that was used at each place.
    pub uses: FxHashMap<Span, Symbol>,
    /// For each module, the index in `Expander::definitions` before which all its forms have run.
    loaded_to: FxHashMap<ModuleId, usize>,
    /// Why a definition has no value.
    failures: FxHashMap<usize, Box<Diagnostic>>,
}

/// How far a definition has got on the machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Absent,
    Run,
    /// All that it reaches has run too, and is in finished modules, so it need not be visited again.
    Settled,
}

/// What a definition reaches.
#[derive(Default)]
struct Reach {
    /// Dependencies first.
    definitions: Vec<usize>,
    /// The modules whose variables it reads, which any of their forms may have changed.
    stateful: Vec<ModuleId>,
    /// The variables that have no definition before this point.
    early: Vec<GlobalId>,
}

impl Expander<'_> {
    pub fn call_evaluator(&mut self, name: &str, operands: &[Datum], at: Span) -> Result<Datum> {
        let procedure = self.loaded(name, at)?;
        self.evaluator(at)?.call(procedure, operands, at)
    }

    /// A library procedure, on the machine.
    pub fn loaded(&mut self, name: &str, at: Span) -> Result<Object> {
        let global = self.library_procedure(name)?;
        self.instantiate(self.definers[&global][0], at)?;
        Ok(Object::Global(global))
    }

    pub fn evaluator(&mut self, at: Span) -> Result<&mut dyn Evaluator> {
        if self.phase.evaluator.is_none() {
            self.phase.evaluator = self.host.evaluator();
            if self.phase.evaluator.is_some() {
                self.call_evaluator("%start-expanding", &[], at)?;
            }
        }
        match &mut self.phase.evaluator {
            Some(evaluator) => Ok(&mut **evaluator),
            None => Err(Diagnostic::error(at, "a macro's code cannot be run here")),
        }
    }

    /// Runs a definition and what it needs, unless they have run. Tells whether it may change
    /// variables of the module that is being expanded.
    pub fn instantiate(&mut self, index: usize, at: Span) -> Result<bool> {
        let mut changes = false;
        if self.definitions[index].progress != Progress::Settled {
            self.evaluator(at)?;
            let reach = self.nested(at, |this| this.reach(vec![index]))?;
            let has_state = reach.stateful.contains(&self.context.scope.module);
            changes = has_state && reach.definitions.iter().any(|&own| self.has_effects(own));
            self.load(reach, at)?;
        }
        match (&self.definitions[index].state, self.phase.failures.get(&index)) {
            (State::Done { value: Err(error), .. }, _) | (_, Some(error)) => {
                Err(error.clone().label(at, "used here"))
            }
            _ => Ok(changes),
        }
    }

    pub fn run_all(&mut self, forms: Vec<usize>) -> Result<()> {
        self.evaluator(Span::NONE)?;
        let reach = self.reach(forms)?;
        self.load(reach, Span::NONE)
    }

    /// Whether the user's own code in a definition assigns or changes anything.
    fn has_effects(&self, index: usize) -> bool {
        let Definition { in_library, state, .. } = &self.definitions[index];
        let (false, &State::Done { value: Ok(value), .. }) = (in_library, state) else {
            return false;
        };
        let changes =
            |name: &str| name.ends_with('!') || matches!(name, "putprop" | "make-parameter");
        self.program.parts(value).any(|part| match self.program[part].kind {
            ExpressionKind::SetGlobal(..) | ExpressionKind::SetLocal(..) => true,
            ExpressionKind::Primitive(primitive, _) => changes(primitive.name()),
            ExpressionKind::Global(global) => changes(self.program[global].name.as_str()),
            _ => false,
        })
    }

    fn reach(&mut self, roots: Vec<usize>) -> Result<Reach> {
        let (mut seen, mut reach) = (FxHashSet::default(), Reach::default());
        let mut pending: Vec<_> = roots.into_iter().rev().map(|index| (index, false)).collect();
        while let Some((index, is_finished)) = pending.pop() {
            if is_finished {
                reach.definitions.push(index);
                continue;
            }
            if self.definitions[index].progress == Progress::Settled || !seen.insert(index) {
                continue;
            }
            let Some(value) = self.value(index)? else { continue };
            let Definition { global, scope, in_library, is_for_macro, .. } =
                self.definitions[index];
            let is_assigned = global.is_some_and(|global| self.program[global].assigned);
            let is_variable = is_assigned || !self.program.is_lambda(value);
            if is_variable
                && !in_library
                && !is_for_macro
                && !reach.stateful.contains(&scope.module)
            {
                reach.stateful.push(scope.module);
            }
            pending.push((index, true));
            for &global in self.definitions[index].mentions() {
                let definers = self.definers.get(&global).into_iter().flatten();
                let count = pending.len();
                pending
                    .extend(definers.filter(|&&own| self.has_passed(own)).map(|&own| (own, false)));
                if pending.len() == count && self.program[global].origin == Origin::User {
                    reach.early.push(global);
                }
            }
        }
        Ok(reach)
    }

    /// Whether a definition comes before the form that is being expanded.
    fn has_passed(&self, index: usize) -> bool {
        self.definitions[index].in_library
            || self.context.form.is_none_or(|form| self.order(index) < self.order(form))
    }

    /// Runs what is reached, with all the earlier forms of each module whose variables it reads.
    fn load(&mut self, mut reach: Reach, at: Span) -> Result<()> {
        let mut modules = std::mem::take(&mut reach.stateful);
        let own = reach.definitions.clone();
        let mut seen = FxHashSet::default();
        while let Some(module) = modules.pop() {
            if !seen.insert(module) {
                continue;
            }
            let forms = self.next_forms(module);
            if !forms.is_empty() {
                let more = self.nested(at, |this| this.reach(forms))?;
                reach.definitions.extend(more.definitions);
                reach.early.extend(more.early);
                modules.extend(more.stateful);
            }
        }
        self.lend_builtins(&reach.early, at)?;
        self.run(reach.definitions, at)?;
        let is_final = |this: &Self, index: usize| {
            let Definition { in_library, scope, .. } = this.definitions[index];
            in_library || this.modules[scope.module].is_finished
        };
        let is_whole = reach.early.is_empty();
        for index in own {
            if is_final(self, index) && (is_whole || self.definitions[index].in_library) {
                self.definitions[index].progress = Progress::Settled;
            }
        }
        Ok(())
    }

    /// The forms of a module that come before this point, and have not been asked for yet.
    fn next_forms(&mut self, module: ModuleId) -> Vec<usize> {
        let first = self.phase.loaded_to.get(&module).copied().unwrap_or(0);
        let is_own = |index: &usize| {
            let form = &self.definitions[*index];
            form.scope.module == module && form.is_users() && form.progress == Progress::Absent
        };
        let (mut forms, later): (Vec<_>, Vec<_>) =
            (first..self.definitions.len()).filter(is_own).partition(|&own| self.has_passed(own));
        forms.retain(|&own| !matches!(self.definitions[own].state, State::Expanding));
        let end = later.first().copied().unwrap_or(self.definitions.len());
        self.phase.loaded_to.insert(module, end);
        forms
    }

    /// Until its definition runs, a variable that hides a builtin holds that.
    fn lend_builtins(&mut self, early: &[GlobalId], at: Span) -> Result<()> {
        for &global in early {
            let is_set = self.evaluator(at)?.arity(Object::Global(global)).is_some();
            if !is_set && let Some(builtin) = self.hidden_builtin(global)? {
                self.instantiate(self.definers[&builtin][0], at)?;
                let value = self.emit(ExpressionKind::Global(builtin), at);
                let thunks = self.add_forms(&[Form { defines: Some(global), value, span: at }])?;
                self.evaluator(at)?.call(thunks[0], &[], at)?;
            }
        }
        Ok(())
    }

    fn add_forms(&mut self, forms: &[Form]) -> Result<Vec<Object>> {
        let evaluator = self.phase.evaluator.as_mut();
        evaluator.map_or(Ok(Vec::new()), |evaluator| evaluator.add(&self.program, forms))
    }

    /// A form that fails is passed over. It runs again with the whole program, and warns then.
    fn run(&mut self, definitions: Vec<usize>, at: Span) -> Result<()> {
        let installs = |&index: &usize| {
            let global = self.definitions[index].global;
            global.is_some_and(|own| self.program[own].name.as_str() == "with-exception-handler")
        };
        if self.program.signal.is_none() && definitions.iter().any(installs) {
            self.program.signal = Some(self.library_procedure("%signal")?);
            self.loaded("%signal", at)?;
        }
        let mut forms: Vec<(usize, Form)> = Vec::new();
        for index in definitions {
            let Definition { global, span, progress, ref state, .. } = self.definitions[index];
            if let (Progress::Absent, &State::Done { value: Ok(value), .. }) = (progress, state) {
                self.definitions[index].progress = Progress::Run;
                forms.push((index, Form { defines: global, value, span }));
            }
        }
        if forms.is_empty() {
            return Ok(());
        }
        forms.sort_by_key(|(index, form)| match self.definitions[*index].in_library {
            true => (usize::from(!self.program.is_lambda(form.value)), (0, false, 0)),
            false => (2, self.order(*index)),
        });
        let (indices, forms): (Vec<usize>, Vec<Form>) = forms.into_iter().unzip();
        let thunks = self.add_forms(&forms)?;
        for ((index, form), thunk) in indices.into_iter().zip(&forms).zip(thunks) {
            let result =
                match self.definitions[index].in_library || self.program.is_lambda(form.value) {
                    true => self.evaluator(at)?.call(thunk, &[], form.span),
                    false => self.run_form(index, thunk),
                };
            match result {
                Err(error) if error.severity == Severity::Limit => return Err(error),
                Err(error) => drop(self.phase.failures.insert(index, error)),
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// Rids the program proper of the traces of the machine: the library's variables that only
    /// expansion assigns, and quoted values that exist only there.
    pub fn leave_phase(&mut self) {
        if self.phase.evaluator.take().is_none() {
            return;
        }
        let program = &mut self.program;
        let library = program.globals.iter_mut().filter(|global| global.origin == Origin::Library);
        library.for_each(|global| global.assigned = false);
        let parts: Vec<_> =
            program.forms.iter().flat_map(|form| program.parts(form.value)).collect();
        for part in parts {
            match self.program[part].kind {
                ExpressionKind::SetGlobal(global, _) => {
                    self.program.globals[global.index()].assigned = true
                }
                ExpressionKind::Constant(ref datum)
                    if datum.parts().any(|own| Object::of(own).is_some()) =>
                {
                    let advice = "a macro has put a procedure or a record in its expansion, which is not supported";
                    let origin = Origin::Unknown { advice: Some(advice.into()) };
                    let global =
                        self.global(Symbol::new("#<object>"), self.program[part].span, origin);
                    self.program.expressions[part.index()].kind = ExpressionKind::Global(global);
                }
                _ => {}
            }
        }
    }

    fn run_form(&mut self, index: usize, thunk: Object) -> Result<Datum> {
        let Definition { scope, span, is_for_macro, .. } = self.definitions[index];
        let procedure = self.loaded("%for-effect", span)?;
        let talk = |this: &mut Self| {
            let mut conversation = Conversation::new(this, scope, span, true);
            conversation.is_program = !is_for_macro;
            this.converse(&mut conversation, procedure, vec![thunk.datum()])
        };
        if is_for_macro { talk(self) } else { self.within(Context::of(self, index), talk) }
    }
}
