//! What names mean, with hygiene by renaming (Clinger and Rees, *Macros That Work*).
//!
//! Each name that a macro writes becomes an *alias*: a fresh symbol that, unless something binds
//! it, means what the original means where the macro was defined. Expansion is depth first, so
//! that place is always one of the scopes now open, and its depth identifies it.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::emit::with_children;
use super::expander::Expander;
use super::keywords::Keyword;
use crate::builtins::dialect::Dialect;
use crate::builtins::primitives::{Control, Primitive};
use crate::diagnostic::Result;
use crate::ir::{GlobalId, Variable, VariableId};
use crate::support::deeper;
use crate::syntax::{Datum, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    Local(VariableId),
    Global(GlobalId),
    Primitive(Primitive),
    Control(Control),
    Keyword(Keyword),
    /// An index in `Expander::macros`.
    Macro(usize),
}

/// An open scope. Depth 0 is the top level, of the library or of the user's program.
#[derive(Clone, Copy)]
pub struct Scope {
    pub depth: usize,
    pub in_library: bool,
    /// That of the file which the scope is in.
    pub dialect: Dialect,
}

impl Scope {
    pub const LIBRARY: Self = Self { depth: 0, in_library: true, dialect: Dialect::Mixed };
}

/// The bindings of one name, each with the depth or position from which it holds, in order.
type Bindings = SmallVec<[(usize, Binding); 1]>;

/// Where the expander is, within one top-level form.
pub struct Context {
    pub scope: Scope,
    /// The form's place among the top-level forms.
    pub position: usize,
    pub in_lambda: bool,
    locals: FxHashMap<Symbol, Bindings>,
    /// The names in `locals`, in the order in which they were bound.
    pub trail: Vec<Symbol>,
}

impl Context {
    pub fn top_level(position: usize, in_library: bool, dialect: Dialect) -> Self {
        let scope = Scope { depth: 0, in_library, dialect };
        Self { scope, position, in_lambda: false, locals: FxHashMap::default(), trail: Vec::new() }
    }

    fn local(&self, name: Symbol, depth: usize) -> Option<(usize, Binding)> {
        let bindings = self.locals.get(&name)?;
        bindings[..bindings.partition_point(|&(bound, _)| bound <= depth)].last().copied()
    }
}

/// What outlives a top-level form.
#[derive(Default)]
pub struct Names {
    pub top_level: FxHashMap<Symbol, Bindings>,
    /// What imports put before the names of builtins.
    pub prefixes: Vec<&'static str>,
    aliases: FxHashMap<Symbol, Alias>,
    /// The names that user code has looked up and found no definition of its own for.
    missed: FxHashSet<Symbol>,
}

struct Alias {
    original: Symbol,
    /// The name at the end of the chain of originals.
    plain: Symbol,
    scope: Scope,
}

/// Where the search for a name's binding ends.
#[derive(Clone, Copy)]
pub enum Home {
    Local(Binding),
    TopLevel(Symbol),
    Library(Symbol),
}

impl Expander<'_> {
    pub fn lookup(&mut self, name: Symbol) -> Result<Option<Binding>> {
        match self.home(name, self.context.scope) {
            Home::Local(binding) => Ok(Some(binding)),
            Home::Library(name) => self.builtin(name),
            Home::TopLevel(plain) => self.top_level_binding(plain, self.dialect_of(name)),
        }
    }

    /// The dialect of the file in which a name was written, be it in a macro's template.
    pub fn dialect_of(&self, mut name: Symbol) -> Dialect {
        let mut scope = self.context.scope;
        while let Some(alias) = self.names.aliases.get(&name) {
            (name, scope) = (alias.original, alias.scope);
        }
        scope.dialect
    }

    pub fn home(&self, mut name: Symbol, mut scope: Scope) -> Home {
        loop {
            if let Some((_, binding)) = self.context.local(name, scope.depth) {
                return Home::Local(binding);
            }
            match self.names.aliases.get(&name) {
                Some(alias) if !self.names.top_level.contains_key(&name) => {
                    (name, scope) = (alias.original, alias.scope);
                }
                _ if scope.in_library => return Home::Library(name),
                _ => return Home::TopLevel(name),
            }
        }
    }

    /// The user's latest definition. Before the first, code that runs at once means the builtin,
    /// as in `(define old-car car)`, and a procedure means the definition to come.
    fn top_level_binding(&mut self, name: Symbol, dialect: Dialect) -> Result<Option<Binding>> {
        let Context { position, in_lambda, .. } = self.context;
        let bindings = self.names.top_level.get(&name).map_or(&[][..], |bindings| bindings);
        let count = bindings.partition_point(|&(from, _)| from <= position);
        if let Some(&(_, binding)) = bindings[..count].last() {
            return Ok(Some(binding));
        }
        let later = bindings.first().map(|&(_, binding)| binding);
        if later.is_none() {
            self.names.missed.insert(name);
        } else if in_lambda && !Keyword::named(name.as_str()).is_some_and(Keyword::is_standard) {
            return Ok(later);
        }
        let binding = self.public_builtin(name, dialect)?.or(later);
        let bare = self.names.prefixes.iter().find_map(|prefix| name.as_str().strip_prefix(prefix));
        match (binding, bare) {
            (None, Some(bare)) => self.public_builtin(Symbol::new(bare), dialect),
            _ => Ok(binding),
        }
    }

    /// Binds a name in the innermost scope. At top level it holds from the next form on.
    pub fn bind(&mut self, name: Symbol, binding: Binding) {
        match self.context.scope.depth {
            0 => self.bind_top_level(name, self.definitions.len(), binding),
            depth => {
                self.context.locals.entry(name).or_default().push((depth, binding));
                self.context.trail.push(name);
            }
        }
    }

    pub fn bind_top_level(&mut self, name: Symbol, from: usize, binding: Binding) {
        self.revision += u32::from(self.names.missed.remove(&name));
        let bindings = self.names.top_level.entry(name).or_default();
        bindings.insert(bindings.partition_point(|&(other, _)| other <= from), (from, binding));
    }

    /// What the innermost scope itself binds the name to.
    pub fn bound_here(&self, name: Symbol) -> Option<Binding> {
        match self.context.scope.depth {
            0 => Some(self.names.top_level.get(&name)?.last()?.1),
            depth => self.context.local(name, depth).filter(|b| b.0 == depth).map(|b| b.1),
        }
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
        let mark = self.context.trail.len();
        self.context.scope.depth += 1;
        let result = work(self);
        self.context.scope.depth -= 1;
        for name in self.context.trail.drain(mark..) {
            self.context.locals.entry(name).or_default().pop();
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

    pub fn alias(&mut self, original: Symbol, scope: Scope) -> Symbol {
        // The spelling holds only a number, so that later expansions reuse the interned symbols.
        let alias = Symbol::new(&format!("\0\u{ffff}{}", self.names.aliases.len()));
        let plain = self.plain_name(original);
        self.names.aliases.insert(alias, Alias { original, plain, scope });
        alias
    }

    pub fn plain_name(&self, name: Symbol) -> Symbol {
        self.names.aliases.get(&name).map_or(name, |alias| alias.plain)
    }

    /// How a symbol is spelt, whatever it is bound to.
    pub fn spelling(&self, datum: &Datum) -> Option<&'static str> {
        Some(self.plain_name(datum.as_symbol()?).as_str())
    }

    /// The spelling of a symbol that no local binding hides, for words such as `else`.
    pub fn word(&self, datum: &Datum) -> Option<&'static str> {
        match self.home(datum.as_symbol()?, self.context.scope) {
            Home::Local(_) => None,
            Home::TopLevel(_) | Home::Library(_) => self.spelling(datum),
        }
    }

    /// Whether a name here means what a macro's literal means in `scope`.
    pub fn is_literal(&self, name: Symbol, literal: Symbol, scope: Scope) -> bool {
        self.plain_name(name) == self.plain_name(literal)
            && match (self.home(name, self.context.scope), self.home(literal, scope)) {
                (Home::Local(a), Home::Local(b)) => a == b,
                (Home::Local(_), _) | (_, Home::Local(_)) => false,
                _ => true,
            }
    }

    /// The datum with each alias put back to its plain name.
    pub fn plain(&mut self, datum: &Datum) -> Result<Datum> {
        self.renamed(datum, &Self::plain_name)
    }

    pub fn renamed(&mut self, datum: &Datum, rename: Renaming<Self>) -> Result<Datum> {
        Ok(self.changed(datum, rename, datum.span)?.unwrap_or_else(|| datum.clone()))
    }

    /// `None` if no name in the datum changes.
    fn changed(
        &mut self,
        datum: &Datum,
        rename: Renaming<Self>,
        whole: Span,
    ) -> Result<Option<Datum>> {
        if let Some(name) = datum.as_symbol() {
            let new = rename(self, name);
            return Ok((new != name).then(|| Datum::symbol(new, datum.span)));
        }
        let children = datum.children();
        self.charge(children.len(), whole)?;
        let mut items = None;
        for (index, child) in children.iter().enumerate() {
            if let Some(new) = deeper(|| self.changed(child, rename, whole))? {
                items.get_or_insert_with(|| children.to_vec())[index] = new;
            }
        }
        Ok(items.map(|items| with_children(datum, items)))
    }
}

type Renaming<'a, E> = &'a dyn Fn(&E, Symbol) -> Symbol;
