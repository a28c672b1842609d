//! Top-level forms: expanding each when it is needed, and putting the needed ones in order.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expander::Expander;
use super::scope::{Binding, Context};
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
    pub dialect: Dialect,
    /// Its own index, or that of the form whose expansion made it and which it runs before.
    pub position: usize,
    pub state: State,
}

#[derive(Clone)]
pub enum Source {
    Datum(Datum),
    Wrapper(Primitive),
    /// A call of a macro's transformer, made again for its effects.
    Transformation(GlobalId, Vec<Datum>),
    Broken(Box<Diagnostic>),
}

pub enum State {
    Waiting,
    Expanding,
    Done { revision: u32, value: Result<ExpressionId> },
}

impl Definition {
    pub fn new(global: Option<GlobalId>, source: Source, span: Span) -> Self {
        let dialect = Dialect::Mixed;
        Self {
            global,
            source,
            span,
            in_library: false,
            dialect,
            position: 0,
            state: State::Waiting,
        }
    }
}

impl Expander<'_> {
    pub fn whole_program(mut self, forms: &[Datum]) -> Result<(Program, Vec<Diagnostic>)> {
        self.program.dialect = self.host.dialect().or(Dialect::named_by(forms)).unwrap_or_default();
        self.context.scope.dialect = self.program.dialect;
        self.scan_all(forms, &mut Vec::new())?;
        // Expansion can add forms, and assigning a builtin changes what earlier forms mean.
        let user_forms = loop {
            let (user_forms, revision) = (self.user_forms(usize::MAX), self.revision);
            for &index in &user_forms {
                self.value(index)?;
            }
            if revision == self.revision && user_forms.len() == self.user_forms(usize::MAX).len() {
                break user_forms;
            }
        };
        user_forms.iter().for_each(|&index| self.skip_if_broken(index));
        let mut needed = self.needed(user_forms, usize::MAX)?;
        if self.keeps_unfoldings {
            needed = self.with_unfoldings(needed.into_iter().map(|(index, _)| index).collect())?;
        }
        self.assemble(needed)?;
        self.conclude_skipping();
        Ok((self.program, self.warnings))
    }

    fn with_unfoldings(&mut self, mut roots: Vec<usize>) -> Result<Vec<(usize, ExpressionId)>> {
        let used = roots.iter().map(|&index| &self.definitions[index]).filter(|d| d.in_library);
        let globals = used.filter_map(|d| Some(self.program[d.global?].name.as_str()));
        let primitives = self.program.expressions.iter().filter_map(|each| match each.kind {
            ExpressionKind::Primitive(primitive, _) => Some(primitive.name().trim_matches('%')),
            _ => None,
        });
        let names: BTreeSet<_> = globals.chain(primitives).collect();
        let forms = ["2", "3", "4", "spine1", "spine2", "spine3"];
        for (name, form) in names.into_iter().flat_map(|name| forms.map(|form| (name, form))) {
            if let Some(Binding::Global(global)) =
                self.builtin(Symbol::new(&format!("%{name}/{form}")))?
            {
                roots.extend(&self.definers[&global]);
            }
        }
        self.needed(roots, usize::MAX)
    }

    pub fn add_definition(&mut self, definition: Definition) -> usize {
        let index = self.definitions.len();
        if let Some(global) = definition.global {
            self.definers.entry(global).or_default().push(index);
        }
        let (position, dialect) = (self.context.position.min(index), self.context.scope.dialect);
        self.definitions.push(Definition { position, dialect, ..definition });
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
    pub fn take_over(&mut self, name: Symbol, span: Span) -> GlobalId {
        let later = self.names.top_level.get(&name).and_then(|bindings| bindings.first());
        let global = match later {
            Some(&(_, Binding::Global(global))) => global,
            _ => self.global(name, span, Origin::User),
        };
        self.bind_top_level(name, 0, Binding::Global(global));
        self.revision += 1;
        global
    }

    /// The user's forms that run before the one at `position`.
    pub fn user_forms(&self, position: usize) -> Vec<usize> {
        (0..self.definitions.len())
            .filter(|&index| !self.definitions[index].in_library && self.precedes(index, position))
            .collect()
    }

    fn precedes(&self, index: usize, position: usize) -> bool {
        let definition = &self.definitions[index];
        definition.in_library || self.order(index) < (position, true, 0)
    }

    fn order(&self, index: usize) -> (usize, bool, usize) {
        let position = self.definitions[index].position;
        (position, position == index, index)
    }

    /// A form's expansion, or `None` if it is a user's form that is malformed.
    pub fn value(&mut self, index: usize) -> Result<Option<ExpressionId>> {
        let Definition { global, span, in_library, dialect, position, .. } =
            self.definitions[index];
        match &self.definitions[index].state {
            State::Done { revision, value } if in_library || *revision == self.revision => {
                return Ok(value.as_ref().ok().copied());
            }
            State::Expanding => {
                return Err(Diagnostic::error(
                    span,
                    "a macro is needed to expand its own definition",
                ));
            }
            _ => self.definitions[index].state = State::Expanding,
        }
        let (source, revision) = (self.definitions[index].source.clone(), self.revision);
        let context = Context::top_level(position, in_library, dialect);
        let value = self.within(context, |this| match source {
            Source::Datum(datum) => this.expression(&datum),
            Source::Wrapper(primitive) => Ok(this.wrap(primitive)),
            Source::Transformation(transformer, operands) => {
                let operator = this.emit(ExpressionKind::Global(transformer), span);
                let operands = operands.iter().map(|operand| this.constant(operand, span));
                let operands = operands.collect::<Result<_>>()?;
                Ok(this.emit(ExpressionKind::Call(operator, operands), span))
            }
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
        let result = value.as_ref().ok().copied();
        self.definitions[index].state = State::Done { revision, value };
        Ok(result)
    }

    /// The roots and the definitions before `position` that they reach, dependencies first.
    /// Those that are malformed are left out.
    pub fn needed(
        &mut self,
        roots: Vec<usize>,
        position: usize,
    ) -> Result<Vec<(usize, ExpressionId)>> {
        let (mut seen, mut needed) = (FxHashSet::default(), Vec::new());
        let mut pending: Vec<_> = roots.into_iter().rev().map(|index| (index, None)).collect();
        while let Some((index, finished)) = pending.pop() {
            if let Some(value) = finished {
                needed.push((index, value));
            } else if seen.insert(index)
                && let Some(value) = self.value(index)?
            {
                pending.push((index, Some(value)));
                for global in self.program.mentions(value) {
                    let definers = self.definers.get(&global).into_iter().flatten();
                    let earlier = definers.filter(|&&definer| self.precedes(definer, position));
                    pending.extend(earlier.map(|&definer| (definer, None)));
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
        let library = self.needed(roots, 0)?;
        let mut forms = self.forms(&library);
        let installer = Symbol::new("with-exception-handler");
        let mut signal = None;
        if forms.iter().filter_map(|form| form.defines).any(|g| self.program[g].name == installer) {
            let global = *signal.insert(self.library_procedure("%signal")?);
            let roots =
                library.iter().map(|&(index, _)| index).chain(self.definers[&global].clone());
            let library = self.needed(roots.collect(), 0)?;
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
        for global in
            early.into_iter().filter(|global| !self.skipped.contains(global)).collect::<Vec<_>>()
        {
            match self.public_builtin(self.program[global].name, self.program.dialect)? {
                Some(Binding::Global(builtin)) => pairs.push((global, builtin)),
                Some(Binding::Primitive(primitive)) => {
                    pairs.push((global, self.wrapper(primitive)))
                }
                _ => {}
            }
        }
        Ok(pairs)
    }
}
