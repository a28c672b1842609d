//! Top-level forms: expanding each when it is needed, and putting the needed ones in order.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expander::Expander;
use super::identifiers::Key;
use super::modules::ModuleId;
use super::phase::Progress;
use super::scope::{Binding, Context, Scope};
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::Primitive;
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::ir::{ExpressionId, ExpressionKind, Form, GlobalId, Origin, Program};
use crate::syntax::{Datum, Span, Symbol};

/// A top-level definition or expression.
pub struct Definition {
    pub global: Option<GlobalId>,
    pub source: Source,
    pub span: Span,
    pub in_library: bool,
    /// Whether it is a transformer, which is in the program proper only if something needs it.
    pub is_for_macro: bool,
    pub scope: Scope,
    /// Decides which definitions it sees: those up to this index. It is its own index, unless the
    /// expansion of another form in its module made it, and then it is that form's.
    pub position: usize,
    /// Decides when it runs. It is its own index, unless the expansion of another form made it, and
    /// then it runs just before that form, whose index this is.
    pub anchor: usize,
    pub state: State,
    /// Whether a name in it has changed its meaning since it was expanded.
    pub is_stale: bool,
    pub progress: Progress,
}

#[derive(Clone)]
pub enum Source {
    Datum(Datum),
    Wrapper(Primitive),
    Expanded(ExpressionId),
    Broken(Box<Diagnostic>),
}

pub enum State {
    Waiting,
    Expanding,
    /// With the globals that it mentions, once each.
    Done {
        value: Result<ExpressionId>,
        mentions: Vec<GlobalId>,
    },
}

impl Definition {
    pub fn new(global: Option<GlobalId>, source: Source, span: Span) -> Self {
        let (in_library, is_for_macro, position, anchor, is_stale) = Default::default();
        let (scope, state, progress) = (Scope::LIBRARY, State::Waiting, Progress::Absent);
        Self {
            global,
            source,
            span,
            in_library,
            is_for_macro,
            scope,
            position,
            anchor,
            state,
            is_stale,
            progress,
        }
    }

    /// Whether it is a form that the user's program runs.
    pub fn is_users(&self) -> bool {
        !self.in_library && !self.is_for_macro
    }

    pub fn mentions(&self) -> &[GlobalId] {
        match &self.state {
            State::Done { mentions, .. } => mentions,
            _ => &[],
        }
    }
}

impl Context {
    /// The context in which a top-level form is expanded.
    pub fn of(expander: &Expander, index: usize) -> Self {
        let Definition { scope, in_library, position, anchor, .. } = expander.definitions[index];
        let mut context = Self::at(Scope { in_library, ..scope }, position, anchor);
        context.form = (!in_library).then_some(index);
        context
    }
}

impl Expander<'_> {
    pub fn whole_program(mut self, forms: &[Datum]) -> Result<(Program, Vec<Diagnostic>)> {
        self.program.dialect = self.host.dialect().or(Dialect::named_by(forms)).unwrap_or_default();
        self.context.scope.dialect = self.program.dialect;
        self.scan_file(forms, None, Span::NONE, &mut Vec::new())?;
        let forms = self.expand_all()?;
        let mut entry = self.find_entry()?;
        self.rehearse(&forms)?;
        if self.program.entry.is_none() {
            entry = self.find_entry()?;
        }
        let mut roots = self.expand_all()?;
        self.fatal.take().map_or(Ok(()), Err)?;
        for index in 0..self.definitions.len() {
            self.skip_if_broken(index);
        }
        roots.extend(entry);
        let mut needed = self.needed(roots)?;
        if self.keeps_unfoldings {
            needed = self.with_unfoldings(needed.into_iter().map(|(index, _)| index).collect())?;
        }
        self.assemble(needed)?;
        self.leave_phase();
        self.warn_of_loans();
        self.conclude_skipping();
        Ok((self.program, self.warnings))
    }

    /// Gives the user's forms. Expansion can add forms, and change what earlier ones mean.
    fn expand_all(&mut self) -> Result<Vec<usize>> {
        loop {
            // A macro of the program's own that nothing uses may still be malformed, or have helpers.
            let is_wanted = |own: &Definition| {
                own.is_users() || !own.in_library && !self.modules[own.scope.module].is_imported
            };
            let forms =
                (0..self.definitions.len()).filter(|&own| is_wanted(&self.definitions[own]));
            let (forms, mut is_final): (Vec<_>, _) = (forms.collect(), true);
            for &index in &forms {
                let Definition { state, is_stale, .. } = &self.definitions[index];
                is_final &= !is_stale && matches!(state, State::Done { .. });
                self.value(index)?;
            }
            if is_final {
                return Ok(forms
                    .into_iter()
                    .filter(|&own| self.definitions[own].is_users())
                    .collect());
            }
        }
    }

    /// Adds the versions of each built-in in use that the partial evaluator can unfold, such as
    /// `%map/2`; see `unfoldings.scm`.
    fn with_unfoldings(&mut self, mut roots: Vec<usize>) -> Result<Vec<(usize, ExpressionId)>> {
        let used = roots.iter().map(|&index| &self.definitions[index]).filter(|d| d.in_library);
        let globals = used.filter_map(|d| Some(self.program[d.global?].name.as_str()));
        let primitives = self.program.expressions.iter().filter_map(|each| match each.kind {
            ExpressionKind::Primitive(primitive, _) => Some(primitive.name().trim_matches('%')),
            _ => None,
        });
        let names: BTreeSet<_> = globals.chain(primitives).collect();
        let forms = "2 3 4 spine1 spine2 spine3 store0 store1 store2 store3 store4".split(' ');
        for (name, form) in
            names.into_iter().flat_map(|name| forms.clone().map(move |it| (name, it)))
        {
            let name = name.trim_start_matches(|c| c == '%' && name.contains(':'));
            if let Some(Binding::Global(global)) =
                self.builtin(Symbol::new(&format!("%{name}/{form}")))?
            {
                roots.extend(&self.definers[&global]);
            }
        }
        self.needed(roots)
    }

    pub fn add_definition(&mut self, definition: Definition) -> usize {
        let index = self.definitions.len();
        if let Some(global) = definition.global {
            self.definers.entry(global).or_default().push(index);
        }
        let Context { scope, position, anchor, .. } = self.context;
        let (scope, position, anchor) = (scope.top_level(), position.min(index), anchor.min(index));
        self.definitions.push(Definition { scope, position, anchor, ..definition });
        index
    }

    pub fn define_global(&mut self, name: Symbol, place: Span, source: Source, span: Span) {
        let global = match self.bound_here(name) {
            Some(Binding::Global(global)) if self.program[global].origin == Origin::User => {
                self.program.globals[global.index()].assigned = true;
                global
            }
            _ => self.global(name, place, Origin::User),
        };
        self.add_definition(Definition::new(Some(global), source, span));
        self.bind(name, Binding::Global(global));
    }

    /// Gives the program a variable of its own for a name that it assigns and has not defined.
    pub fn take_over(&mut self, module: ModuleId, key: Key, span: Span) -> GlobalId {
        let slot = self.names.top_level.get(&(module, key));
        let global = match slot.and_then(|slot| slot.definitions.first()) {
            Some(&(_, Binding::Global(global))) => global,
            _ => self.global(key.0, span, Origin::User),
        };
        self.bind_top_level(module, key, 0, Binding::Global(global));
        global
    }

    /// The order in which the user's forms run.
    pub fn order(&self, index: usize) -> (usize, bool, usize) {
        let anchor = self.definitions[index].anchor;
        (anchor, anchor == index, index)
    }

    /// A form's expansion, or `None` if it is a user's form that is malformed.
    pub fn value(&mut self, index: usize) -> Result<Option<ExpressionId>> {
        let Definition { global, span, in_library, is_stale, .. } = self.definitions[index];
        match &self.definitions[index].state {
            State::Done { value, .. } if !is_stale => return Ok(value.as_ref().ok().copied()),
            State::Expanding => {
                let message = "a macro is needed to expand its own definition";
                return Err(Diagnostic::error(span, message));
            }
            _ => {}
        }
        let definition = &mut self.definitions[index];
        (definition.state, definition.is_stale) = (State::Expanding, false);
        let source = definition.source.clone();
        let value = self.within(Context::of(self, index), |this| match source {
            Source::Datum(datum) => this.expression(&datum).map_err(|error| this.blame(error)),
            Source::Wrapper(primitive) => Ok(this.wrap(primitive)),
            Source::Expanded(value) => Ok(value),
            Source::Broken(error) => Err(error),
        });
        let name = global.map(|global| self.program[global].name);
        match (&value, name) {
            (Err(error), _) if error.severity == Severity::Limit => return Err(error.clone()),
            (Err(error), Some(name)) if in_library => {
                return Err(error.clone().note(format!("in the built-in definition of `{name}`")));
            }
            (&Ok(value), Some(name)) => self.christen(value, name),
            _ => {}
        }
        let (result, mut seen) = (value.as_ref().ok().copied(), FxHashSet::default());
        let mut mentions = result.map(|value| self.program.mentions(value)).unwrap_or_default();
        mentions.retain(|&global| seen.insert(global));
        // A procedure that has changed can be defined again on the machine, with no harm done.
        if is_stale && result.is_some_and(|value| self.program.is_lambda(value)) {
            self.definitions[index].progress = Progress::Absent;
        }
        self.definitions[index].state = State::Done { value, mentions };
        Ok(result)
    }

    /// The roots and the definitions that they reach, dependencies first. Those that are malformed
    /// are left out.
    pub fn needed(&mut self, roots: Vec<usize>) -> Result<Vec<(usize, ExpressionId)>> {
        let (mut seen, mut needed) = (FxHashSet::default(), Vec::new());
        let mut pending: Vec<_> = roots.into_iter().rev().map(|index| (index, None)).collect();
        while let Some((index, finished)) = pending.pop() {
            if let Some(value) = finished {
                needed.push((index, value));
            } else if seen.insert(index)
                && let Some(value) = self.value(index)?
            {
                pending.push((index, Some(value)));
                for global in self.definitions[index].mentions() {
                    let definers = self.definers.get(global).into_iter().flatten();
                    pending.extend(definers.map(|&definer| (definer, None)));
                }
            }
        }
        Ok(needed)
    }

    /// Makes these definitions the program's forms, with the library's that they need.
    pub fn assemble(&mut self, needed: Vec<(usize, ExpressionId)>) -> Result<()> {
        let (library, mut user): (Vec<_>, Vec<_>) =
            needed.into_iter().partition(|&(index, _)| self.definitions[index].in_library);
        user.sort_by_key(|&(index, _)| self.order(index));
        let mut user_forms = self.forms(&user);
        let mut roots: Vec<_> = library.iter().map(|&(index, _)| index).collect();
        roots.extend(self.unwind_after_failures(&library, &mut user_forms)?);
        for (global, builtin) in self.builtins_used_early(&user_forms)? {
            roots.extend(&self.definers[&builtin]);
            self.program.globals[global.index()].assigned = true;
            let span = self.program[global].span;
            let value = self.emit(ExpressionKind::Global(builtin), span);
            user_forms.insert(0, Form { defines: Some(global), value, span });
        }
        let library = self.needed(roots)?;
        let mut forms = self.forms(&library);
        let installer = Symbol::new("with-exception-handler");
        let mut signal = None;
        if forms.iter().filter_map(|form| form.defines).any(|g| self.program[g].name == installer) {
            let global = *signal.insert(self.library_procedure("%signal")?);
            let roots =
                library.iter().map(|&(index, _)| index).chain(self.definers[&global].clone());
            let library = self.needed(roots.collect())?;
            forms = self.forms(&library);
        }
        // Making a procedure needs nothing, so a cycle through procedures constrains no order.
        forms.sort_by_key(|form| !self.program.is_lambda(form.value));
        forms.extend(user_forms);
        (self.program.forms, self.program.signal) = (forms, signal);
        Ok(())
    }

    fn forms(&self, needed: &[(usize, ExpressionId)]) -> Vec<Form> {
        let form = |&(index, value): &(usize, ExpressionId)| {
            let Definition { global, span, .. } = self.definitions[index];
            Form { defines: global, value, span }
        };
        needed.iter().map(form).collect()
    }

    /// The user's globals that hide a builtin and may be read before they are defined, each with
    /// that builtin. The others never hold it, so their analysis is not blurred by it.
    fn builtins_used_early(&mut self, forms: &[Form]) -> Result<Vec<(GlobalId, GlobalId)>> {
        let program = &self.program;
        let mut values = FxHashMap::<_, Vec<_>>::default();
        let (mut reached, mut early, mut pending) = (FxHashSet::default(), Vec::new(), Vec::new());
        let is_never_defined = |&global: &GlobalId| {
            program[global].origin == Origin::User && !self.definers.contains_key(&global)
        };
        early.extend((0..program.globals.len()).map(GlobalId::from).filter(is_never_defined));
        reached.extend(early.iter().copied());
        for form in forms {
            if !program.is_lambda(form.value) {
                pending.push(form.value);
                while let Some(value) = pending.pop() {
                    for global in program.mentions(value).into_iter().filter(|&g| reached.insert(g))
                    {
                        match values.get(&global) {
                            Some(known) => pending.extend(known),
                            None if program[global].origin == Origin::User => early.push(global),
                            None => {}
                        }
                    }
                }
            }
            if let Some(global) = form.defines {
                values.entry(global).or_default().push(form.value);
                pending.extend(reached.contains(&global).then_some(form.value));
            }
        }
        let mut pairs = Vec::new();
        for global in early {
            pairs.extend(self.hidden_builtin(global)?.map(|builtin| (global, builtin)));
        }
        Ok(pairs)
    }

    /// The builtin that a user's global hides. One whose definition was skipped has none.
    pub fn hidden_builtin(&mut self, global: GlobalId) -> Result<Option<GlobalId>> {
        Ok(match self.public_builtin(self.program[global].name, self.program.dialect)? {
            _ if self.skipped.contains(&global) => None,
            Some(Binding::Global(builtin)) => Some(builtin),
            Some(Binding::Primitive(primitive)) => Some(self.wrapper(primitive)),
            _ => None,
        })
    }
}
