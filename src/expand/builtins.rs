//! The names that a program starts with: keywords, primitives and the library's definitions.

use super::expander::Expander;
use super::keywords::Keyword;
use super::scope::{Binding, Context};
use super::top_level::{Definition, Source};
use crate::builtins::dialect::Dialect;
use crate::builtins::library;
use crate::builtins::primitives::{Control, Primitive};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{ExpressionId, Global, GlobalId, Origin};
use crate::syntax::{Atom, Datum, Span, Symbol};

impl Expander<'_> {
    /// What a name means in the library. A definition is noted now, and expanded if it is needed.
    pub fn builtin(&mut self, name: Symbol) -> Result<Option<Binding>> {
        if let Some(&binding) = self.builtins.get(&name) {
            return Ok(binding);
        }
        let text = name.as_str();
        let native = (Keyword::named(text).map(Binding::Keyword))
            .or_else(|| Primitive::named(text).map(Binding::Primitive))
            .or_else(|| control(text).map(Binding::Control));
        let binding = match native {
            Some(binding) => Some(binding),
            None => library::definition(name).map(|form| self.adopt(name, &form)).transpose()?,
        };
        self.builtins.insert(name, binding);
        Ok(binding)
    }

    /// What a name means in a dialect, to a program that does not define it.
    pub fn public_builtin(&mut self, name: Symbol, dialect: Dialect) -> Result<Option<Binding>> {
        if let Some(&binding) = self.public_builtins.get(&(name, dialect)) {
            return Ok(binding);
        }
        if name.as_str().starts_with('%') {
            return Ok(None);
        }
        // Gambit's `##car` is `car` without its checks.
        let bare = name
            .as_str()
            .strip_prefix("##")
            .filter(|bare| !bare.starts_with('%'))
            .map_or(name, Symbol::new);
        let binding = match self.builtin(dialect.variant(bare))? {
            None => self.builtin(bare)?,
            own => own,
        };
        self.public_builtins.insert((name, dialect), binding);
        Ok(binding)
    }

    /// Takes a library definition into the program.
    fn adopt(&mut self, name: Symbol, form: &Datum) -> Result<Binding> {
        self.within(Context::top_level(0, true, Dialect::Mixed), |this| {
            let phrase = this.phrase(form)?.ok_or_else(|| missing(name))?;
            if let (Keyword::DefineSyntax, [_, rules]) = (phrase.keyword, phrase.operands) {
                return this.transformer(name, rules, this.context.scope);
            }
            let value = this.definition(phrase)?.1?;
            Ok(Binding::Global(this.library_global(name, Source::Datum(value))))
        })
    }

    fn library_global(&mut self, name: Symbol, source: Source) -> GlobalId {
        let global = self.global(name, Span::NONE, Origin::Library);
        let definition = Definition::new(Some(global), source, Span::NONE);
        self.add_definition(Definition { in_library: true, ..definition });
        global
    }

    pub fn global(&mut self, name: Symbol, span: Span, origin: Origin) -> GlobalId {
        let name = self.plain_name(name);
        self.program.globals.push(Global { name, span, origin, assigned: false, role: None });
        GlobalId::from(self.program.globals.len() - 1)
    }

    /// The global that holds a primitive as a procedure.
    pub fn wrapper(&mut self, primitive: Primitive) -> GlobalId {
        let key = Symbol::new(&format!("%wrapped {}", primitive.name()));
        if let Some(&Some(Binding::Global(global))) = self.builtins.get(&key) {
            return global;
        }
        let global = self.library_global(Symbol::new(primitive.name()), Source::Wrapper(primitive));
        self.builtins.insert(key, Some(Binding::Global(global)));
        global
    }

    /// The code of a [`Self::wrapper`]: a lambda that applies the primitive to its parameters.
    pub fn wrap(&mut self, primitive: Primitive) -> ExpressionId {
        let span = Span::NONE;
        let names = ["a", "b", "c", "d"].into_iter().take(primitive.arity().unwrap_or(0));
        let parameters: Vec<_> = names.map(|name| self.temporary(name, span)).collect();
        let operands: Vec<_> = parameters.iter().map(|&name| self.local(name, span)).collect();
        let body = self.primitive(primitive, operands, span);
        self.procedure(parameters, None, body, span)
    }

    /// The global of a library procedure that the expander itself relies on.
    pub fn library_procedure(&mut self, name: &str) -> Result<GlobalId> {
        let name = Symbol::new(name);
        match self.builtin(name)? {
            Some(Binding::Global(global)) => Ok(global),
            _ => Err(missing(name)),
        }
    }

    /// A call of the library's `error`.
    pub fn raise(
        &mut self,
        message: &str,
        irritants: Vec<ExpressionId>,
        span: Span,
    ) -> Result<ExpressionId> {
        let message = self.atom(Atom::String(message.into()), span);
        self.call_library("error", [vec![message], irritants].concat(), span)
    }
}

fn control(name: &str) -> Option<Control> {
    match name {
        "%apply" => Some(Control::Apply),
        "%continuation" => Some(Control::Continuation),
        "%throw" => Some(Control::Throw),
        _ => None,
    }
}

fn missing(name: Symbol) -> Box<Diagnostic> {
    Diagnostic::error(Span::NONE, format!("the built-in library does not define `{name}`"))
}
