//! What identifiers mean: local scopes, and the top level of each module.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::expander::Expander;
use super::identifiers::{Key, Maker};
use super::keywords::Keyword;
use super::modules::ModuleId;
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::{Control, Primitive};
use crate::diagnostic::Result;
use crate::ir::{GlobalId, Variable, VariableId};
use crate::syntax::{Datum, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    Local(VariableId),
    Global(GlobalId),
    Primitive(Primitive),
    Control(Control),
    Keyword(Keyword),
    /// An index in `Expander::macros`.
    Macro(usize),
    /// A pattern variable of `syntax-case`, with the number of ellipses that follow it.
    Pattern(VariableId, usize),
    /// What Chez's `module` names.
    Module(ModuleId),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Scope {
    /// 0 at top level. Local scopes are numbered as they are opened, and expansion is depth first,
    /// so the open scopes around one are those with lower numbers.
    pub number: usize,
    pub module: ModuleId,
    /// Whether it is in the built-in library.
    pub in_library: bool,
    /// The dialect of the file that the scope is in.
    pub dialect: Dialect,
}

impl Scope {
    pub const LIBRARY: Self =
        Self { number: 0, module: ModuleId::PROGRAM, in_library: true, dialect: Dialect::Mixed };

    pub fn top_level(self) -> Self {
        Self { number: 0, ..self }
    }
}

/// The bindings of one name, each with the scope or position from which it holds, in order.
type Bindings = SmallVec<[(usize, Binding); 1]>;

/// Where the expander is, within one top-level form.
pub struct Context {
    pub scope: Scope,
    /// The form's index in `Expander::definitions`. There is none while a file is scanned.
    pub form: Option<usize>,
    /// The form's place among the top-level forms, which decides what definitions it sees.
    pub position: usize,
    /// See `Definition::anchor`.
    pub anchor: usize,
    pub in_lambda: bool,
    /// Inside a local macro's transformer: the scope of the macro, and so of its templates.
    pub macro_scope: Option<Scope>,
    locals: FxHashMap<Key, Bindings>,
    /// The names in `locals`, in the order in which they were bound.
    pub trail: Vec<Key>,
}

impl Context {
    pub fn top_level(position: usize, in_library: bool, dialect: Dialect) -> Self {
        Self::at(Scope { in_library, dialect, ..Scope::LIBRARY }, position, position)
    }

    pub fn at(scope: Scope, position: usize, anchor: usize) -> Self {
        let (form, in_lambda, macro_scope, locals, trail) = Default::default();
        Self { scope, form, position, anchor, in_lambda, macro_scope, locals, trail }
    }

    fn local(&self, key: Key, scope: Scope) -> Option<(usize, Binding)> {
        let bindings = self.locals.get(&key)?;
        bindings[..bindings.partition_point(|&(bound, _)| bound <= scope.number)].last().copied()
    }
}

/// What outlives a top-level form.
#[derive(Default)]
pub struct Names {
    pub top_level: FxHashMap<(ModuleId, Key), Slot>,
    /// The forms that have looked for a definition of each name, and found none before them.
    missed: FxHashMap<(ModuleId, Key), Vec<usize>>,
    scopes: usize,
}

#[derive(Default)]
pub struct Slot {
    pub definitions: Bindings,
    pub imported: Option<Binding>,
}

impl Slot {
    pub fn latest(&self) -> Option<Binding> {
        self.definitions.last().map(|own| own.1).or(self.imported)
    }
}

/// Where the search for a name's binding ends.
#[derive(Clone, Copy)]
pub enum Home {
    Local(Binding),
    TopLevel(ModuleId, Key),
    Library(Symbol),
}

impl Expander<'_> {
    pub fn lookup(&mut self, name: Symbol) -> Result<Option<Binding>> {
        match self.home(name, self.context.scope) {
            Home::Local(binding) => Ok(Some(binding)),
            Home::Library(name) => self.builtin(name),
            Home::TopLevel(module, key) => self.top_level_binding(module, key, name),
        }
    }

    /// Looks for a binding of the identifier's name and marks. While there is none, it takes off the
    /// outermost layer and looks again in that layer's scope.
    pub fn home(&self, identifier: Symbol, mut scope: Scope) -> Home {
        let (name, mut wrap) = self.identifiers.split(identifier);
        loop {
            let key = Key(name, self.identifiers.marks(wrap));
            let layer = self.identifiers.outermost(wrap);
            // The outermost scope whose bindings of the macros' marks alone can capture it.
            let (first, is_kept) = match layer.map(|layer| (layer.mark.maker, layer.scope)) {
                Some((Maker::Keeper(number), _)) => (number, true),
                Some((Maker::Module | Maker::Splice, around)) => (around.number + 1, false),
                _ => (0, false),
            };
            let local = self.context.local(Key(name, self.identifiers.macro_marks(wrap)), scope);
            let own = || self.context.local(key, scope).filter(|_| first > 0 && !is_kept);
            if let Some((_, binding)) = local.filter(|own| own.0 >= first).or_else(own) {
                return Home::Local(binding);
            }
            let is_defined = || {
                !(is_kept && first > 0) && self.names.top_level.contains_key(&(scope.module, key))
            };
            match layer {
                Some(layer) if !is_defined() => {
                    (wrap, scope) = (layer.inner, layer.scope);
                }
                _ if scope.in_library => return Home::Library(name),
                _ => return Home::TopLevel(scope.module, key),
            }
        }
    }

    /// The module's latest definition. Before the first, code that runs at once means the import or
    /// the builtin, as in `(define old-car car)`, and a procedure means the definition to come.
    fn top_level_binding(
        &mut self,
        module: ModuleId,
        key: Key,
        identifier: Symbol,
    ) -> Result<Option<Binding>> {
        let Context { in_lambda, scope, form, .. } = self.context;
        let position = if module == scope.module { self.context.position } else { usize::MAX };
        let slot = self.names.top_level.get(&(module, key));
        let bindings = slot.map_or(&[][..], |slot| &slot.definitions);
        let count = bindings.partition_point(|&(from, _)| from <= position);
        if let Some(&(_, binding)) = bindings[..count].last() {
            return Ok(Some(binding));
        }
        let (name, later) = (key.0, bindings.first().map(|&(_, binding)| binding));
        let is_standard = || Keyword::named(name.as_str()).is_some_and(Keyword::is_standard);
        if later.is_some() && in_lambda && !is_standard() {
            return Ok(later);
        }
        let imported = slot.and_then(|slot| slot.imported);
        if let Some(form) = form {
            let forms = self.names.missed.entry((module, key)).or_default();
            forms.extend((forms.last() != Some(&form)).then_some(form));
        }
        if imported.is_some() {
            return Ok(imported);
        }
        let dialect = self.dialect_of(identifier);
        let binding = self.public_builtin(name, dialect)?.or(later);
        let prefixes = &self.modules[module].prefixes;
        match (binding, prefixes.iter().find_map(|prefix| name.as_str().strip_prefix(prefix))) {
            (None, Some(bare)) => self.public_builtin(Symbol::new(bare), dialect),
            (None, None) => Ok(self.borrowed(name, module)),
            _ => Ok(binding),
        }
    }

    /// What a binding of the identifier captures. Of the marks that stand only for scopes, it keeps
    /// just that of a module whose body this scope is.
    pub fn defined_key(&self, identifier: Symbol) -> Key {
        let (name, mut wrap) = self.identifiers.split(identifier);
        while let Some(layer) = self.identifiers.outermost(wrap)
            && (layer.mark.maker == Maker::Splice
                || layer.mark.maker == Maker::Module
                    && layer.scope.number != self.context.scope.number)
        {
            wrap = layer.inner;
        }
        Key(name, self.identifiers.marks(wrap))
    }

    /// Binds a name in the innermost scope. At top level it holds from the next form on.
    pub fn bind(&mut self, name: Symbol, binding: Binding) {
        self.bind_key(self.defined_key(name), binding);
    }

    pub fn bind_key(&mut self, key: Key, binding: Binding) {
        let Context { scope, position, .. } = self.context;
        if scope.number == 0 {
            let from = position.min(self.definitions.len());
            return self.bind_top_level(scope.module, key, from, binding);
        }
        self.context.locals.entry(key).or_default().push((scope.number, binding));
        self.context.trail.push(key);
    }

    pub fn bind_top_level(&mut self, module: ModuleId, key: Key, from: usize, binding: Binding) {
        let bindings = &mut self.slot(module, key).definitions;
        bindings.insert(bindings.partition_point(|&(other, _)| other <= from), (from, binding));
        self.modules.note_definition(module, key, binding);
    }

    /// An import takes the place of any earlier definition, as it does at a prompt.
    pub fn bind_import(&mut self, name: Symbol, binding: Binding) {
        let (key, scope) = (self.defined_key(name), self.context.scope);
        if scope.number == 0 {
            let slot = self.slot(scope.module, key);
            slot.imported = Some(binding);
            if slot.definitions.is_empty() {
                return;
            }
        }
        self.bind_key(key, binding);
    }

    /// A name's slot, about to be changed. The forms that have looked for the name in vain are marked
    /// stale, to be expanded again.
    fn slot(&mut self, module: ModuleId, key: Key) -> &mut Slot {
        for form in self.names.missed.remove(&(module, key)).unwrap_or_default() {
            self.definitions[form].is_stale = true;
        }
        self.names.top_level.entry((module, key)).or_default()
    }

    /// What the innermost scope itself defines the name as.
    pub fn bound_here(&self, name: Symbol) -> Option<Binding> {
        let (key, scope) = (self.defined_key(name), self.context.scope);
        if scope.number > 0 {
            return self.context.local(key, scope).filter(|own| own.0 == scope.number).map(|b| b.1);
        }
        let slot = self.names.top_level.get(&(scope.module, key))?;
        slot.latest().filter(|&binding| Some(binding) != slot.imported)
    }

    /// A variable that no name refers to.
    pub fn variable(&mut self, name: Symbol, span: Span) -> VariableId {
        let name = self.plain_name(name);
        self.program.variables.push(Variable { name, span, assigned: false });
        VariableId::from(self.program.variables.len() - 1)
    }

    pub fn bind_variable(&mut self, name: Symbol, span: Span) -> VariableId {
        let variable = self.variable(name, span);
        self.bind(name, Binding::Local(variable));
        variable
    }

    /// Runs `work` in a new scope.
    pub fn scoped<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let first = self.context.trail.len();
        self.names.scopes += 1;
        let outer = std::mem::replace(&mut self.context.scope.number, self.names.scopes);
        let result = work(self);
        self.context.scope.number = outer;
        for key in self.context.trail.drain(first..) {
            self.context.locals.entry(key).or_default().pop();
        }
        result
    }

    /// Runs `work` in another top-level form, in the midst of this one.
    pub fn within<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    /// The spelling of a symbol that no local binding hides, for words such as `else`.
    pub fn word(&self, datum: &Datum) -> Option<&'static str> {
        match self.home(datum.as_symbol()?, self.context.scope) {
            Home::Local(_) => None,
            Home::TopLevel(..) | Home::Library(_) => self.spelling(datum),
        }
    }

    /// Whether two identifiers mean the same here: `free-identifier=?`. Every built-in name is there
    /// without an import, so two that are not both defined are compared by their spelling.
    pub fn mean_the_same(&self, a: Symbol, b: Symbol) -> bool {
        let defined = |module, key| self.names.top_level.get(&(module, key))?.latest();
        let is_spelt_alike = self.plain_name(a) == self.plain_name(b);
        match [a, b].map(|name| self.home(name, self.context.scope)) {
            [Home::Local(a), Home::Local(b)] => a == b,
            [Home::Local(a), Home::TopLevel(module, key)]
            | [Home::TopLevel(module, key), Home::Local(a)] => defined(module, key) == Some(a),
            [Home::Local(_), _] | [_, Home::Local(_)] => false,
            [Home::TopLevel(m, a), Home::TopLevel(n, b)] => {
                defined(m, a).zip(defined(n, b)).map_or(is_spelt_alike, |(a, b)| a == b)
            }
            _ => is_spelt_alike,
        }
    }
}
