//! Identifiers, with hygiene by marks (Dybvig, Hieb and Bruggeman, *Syntactic Abstraction in
//! Scheme*).
//!
//! Each step of expansion has a *mark*. An identifier that the step introduces gains a *layer*:
//! that mark, and the scope in which the identifier was written. A binding captures the identifiers
//! with its name and its marks. One that nothing captures means what it does without its outermost
//! layer, in that layer's scope.
//!
//! An identifier with layers is an *alias*, a symbol that no text spells. So code is plain data.

use rustc_hash::FxHashMap;

use super::expander::Expander;
use super::scope::Scope;
use crate::builtins::dialect::Dialect;
use crate::diagnostic::Result;
use crate::support::deeper;
use crate::syntax::{Datum, Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mark {
    number: u32,
    pub maker: Maker,
}

impl Mark {
    pub fn made_by(self, maker: Maker) -> Self {
        Self { maker, ..self }
    }
}

/// What made a mark. Only a macro's marks are for hygiene. The others imitate a scope, so they are
/// dropped from an identifier's key when a macro's template later introduces it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Maker {
    Macro,
    /// It hides the definitions in the body of Chez's `module`.
    Module,
    /// It keeps the macros of a `let-syntax` to its body, whose definitions shed it.
    Splice,
    /// A transformer saved the identifier from the input of an earlier use, and has now written it
    /// in the scope with this number. Bindings in that scope or inside it capture it, as they would
    /// capture input. Otherwise it means what it did where it was saved.
    Keeper(usize),
}

/// An identifier's layers: 0 for none, or else the number of the outermost.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Wrap(u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layer {
    pub mark: Mark,
    pub scope: Scope,
    pub inner: Wrap,
}

/// What a binding captures: a name, and the number of a sequence of marks.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(pub Symbol, pub u32);

#[derive(Default)]
pub struct Identifiers {
    parts: FxHashMap<Symbol, (Symbol, Wrap)>,
    aliases: FxHashMap<(Symbol, Wrap), Symbol>,
    /// By wrap: its outermost layer, the number that stands for its sequence of marks, and the
    /// number for the macros' marks alone. Equal sequences have equal numbers.
    layers: Vec<(Layer, u32, u32)>,
    wraps: FxHashMap<Layer, Wrap>,
    sequences: FxHashMap<(u32, Mark), u32>,
    marks: u32,
}

impl Identifiers {
    pub fn mark(&mut self, maker: Maker) -> Mark {
        self.marks += 1;
        Mark { number: self.marks, maker }
    }

    pub fn split(&self, identifier: Symbol) -> (Symbol, Wrap) {
        self.parts.get(&identifier).copied().unwrap_or((identifier, Wrap(0)))
    }

    pub fn join(&mut self, name: Symbol, wrap: Wrap) -> Symbol {
        if wrap == Wrap(0) {
            return name;
        }
        *self.aliases.entry((name, wrap)).or_insert_with(|| {
            // The spelling holds only a number, so that later expansions reuse the symbols.
            let alias = Symbol::new(&format!("\0\u{ffff}{}", self.parts.len()));
            self.parts.insert(alias, (name, wrap));
            alias
        })
    }

    pub fn outermost(&self, wrap: Wrap) -> Option<Layer> {
        Some(self.layers[(wrap.0 as usize).checked_sub(1)?].0)
    }

    pub fn marks(&self, wrap: Wrap) -> u32 {
        (wrap.0 as usize).checked_sub(1).map_or(0, |index| self.layers[index].1)
    }

    pub fn macro_marks(&self, wrap: Wrap) -> u32 {
        (wrap.0 as usize).checked_sub(1).map_or(0, |index| self.layers[index].2)
    }

    pub fn wrap(&mut self, layer: Layer) -> Wrap {
        let is_kept = matches!(layer.mark.maker, Maker::Keeper(_));
        let (is_macro, of_macros) =
            (layer.mark.maker == Maker::Macro, self.macro_marks(layer.inner));
        let inner = if is_macro { of_macros } else { self.marks(layer.inner) };
        *self.wraps.entry(layer).or_insert_with(|| {
            let fresh = self.sequences.len() as u32 + 1;
            let marks = match is_kept {
                true => of_macros,
                false => *self.sequences.entry((inner, layer.mark)).or_insert(fresh),
            };
            self.layers.push((layer, marks, if is_macro { marks } else { of_macros }));
            Wrap(self.layers.len() as u32)
        })
    }
}

impl Expander<'_> {
    /// The identifier as a step with this mark introduces it from `scope`.
    pub fn marked(&mut self, identifier: Symbol, mark: Mark, scope: Scope) -> Symbol {
        let (name, inner) = self.identifiers.split(identifier);
        let wrap = self.identifiers.wrap(Layer { mark, scope, inner });
        self.identifiers.join(name, wrap)
    }

    /// Likewise for each identifier in a form.
    pub fn all_marked(&mut self, form: &Datum, mark: Mark, scope: Scope) -> Result<Datum> {
        self.renamed(form, &|this, name| this.marked(name, mark, scope))
    }

    /// The identifier that `name` would be, had it been written where `model` was.
    pub fn in_context_of(&mut self, model: Symbol, name: Symbol) -> Symbol {
        self.identifiers.join(name, self.identifiers.split(model).1)
    }

    pub fn key(&self, identifier: Symbol) -> Key {
        let (name, wrap) = self.identifiers.split(identifier);
        Key(name, self.identifiers.marks(wrap))
    }

    pub fn plain_name(&self, identifier: Symbol) -> Symbol {
        self.identifiers.split(identifier).0
    }

    /// How a symbol is spelt, whatever it is bound to.
    pub fn spelling(&self, datum: &Datum) -> Option<&'static str> {
        Some(self.plain_name(datum.as_symbol()?).as_str())
    }

    /// How the symbol that a list starts with is spelt, or else nothing.
    pub fn first_word(&self, datum: &Datum) -> &'static str {
        datum.as_list().and_then(|items| self.spelling(items.first()?)).unwrap_or_default()
    }

    /// The dialect of the file in which a name was written, be it in a macro's template.
    pub fn dialect_of(&self, identifier: Symbol) -> Dialect {
        let (mut wrap, mut scope) = (self.identifiers.split(identifier).1, self.context.scope);
        while let Some(layer) = self.identifiers.outermost(wrap) {
            (wrap, scope) = (layer.inner, layer.scope);
        }
        scope.dialect
    }

    /// The datum with each alias put back to its plain name.
    pub fn plain(&mut self, datum: &Datum) -> Result<Datum> {
        self.renamed(datum, &|this, name| this.plain_name(name))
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
        Ok(items.map(|items| datum.with_children(items)))
    }
}

type Renaming<'a, E> = &'a dyn Fn(&mut E, Symbol) -> Symbol;
