//! Scheme data with their places. Cloning is cheap, and nothing here recurses, so data may be
//! nested to any depth.

use std::ops::Deref;
use std::sync::Arc;

use super::{Number, Span, Symbol};

/// A datum. Equality is `equal?` and ignores places.
#[derive(Clone, Debug)]
pub struct Datum {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Atom(Atom),
    /// A proper list, never empty: that is [`Atom::Null`].
    List(Items),
    /// An improper list: at least two items, of which the last is the tail and is not a list.
    Dotted(Items),
    Vector(Items),
    /// `#s(Name field ...)`, with the type's name as the first item.
    Record(Items),
    /// `#n=datum`, with the datum as the only item.
    Labelled(u32, Items),
    /// `#n#`
    Reference(u32),
}

/// A datum with no data inside it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Atom {
    Null,
    Boolean(bool),
    Number(Number),
    Char(char),
    String(Arc<str>),
    Symbol(Symbol),
    Bytes(Arc<[u8]>),
    /// A procedure in a program's result, with its name if it has one. It cannot be read.
    Procedure(Option<Symbol>),
    /// Another result with no written form, printed as `#<name>`.
    Opaque(Symbol),
}

/// The shared elements of a list or vector.
#[derive(Clone, Debug)]
pub struct Items(Arc<[Datum]>);

impl Atom {
    /// The name of the opaque value that ends a file.
    pub const EOF: &str = "eof";

    /// Whether `write` gives text that reads back as it.
    pub fn is_written(&self) -> bool {
        !matches!(self, Self::Procedure(_) | Self::Opaque(_))
    }
}

impl Datum {
    pub fn atom(atom: Atom, span: Span) -> Self {
        Self { kind: Kind::Atom(atom), span }
    }

    pub fn symbol(name: Symbol, span: Span) -> Self {
        Self::atom(Atom::Symbol(name), span)
    }

    pub fn list(items: Vec<Datum>, span: Span) -> Self {
        let kind = if items.is_empty() { Kind::Atom(Atom::Null) } else { Kind::List(items.into()) };
        Self { kind, span }
    }

    /// `(items ... . tail)`, which is a proper list if the tail is one.
    pub fn dotted(mut items: Vec<Datum>, tail: Datum, span: Span) -> Self {
        if items.is_empty() {
            return tail;
        }
        if let Some(rest) = tail.as_list() {
            items.extend_from_slice(rest);
            return Self::list(items, span);
        }
        match &tail.kind {
            Kind::Dotted(rest) => items.extend_from_slice(rest),
            _ => items.push(tail),
        }
        Self { kind: Kind::Dotted(items.into()), span }
    }

    pub fn vector(items: Vec<Datum>, span: Span) -> Self {
        Self { kind: Kind::Vector(items.into()), span }
    }

    /// The record of a list of its type's name and its fields.
    pub fn record(list: &Self) -> Self {
        Self { kind: Kind::Record(list.children().to_vec().into()), span: list.span }
    }

    /// A datum of the same kind and place, with other data inside it. Lists are kept in normal
    /// form, as [`Self::list`] and [`Self::dotted`] keep them.
    pub(crate) fn with_children(&self, mut items: Vec<Datum>) -> Self {
        let span = self.span;
        match self.kind {
            Kind::Atom(_) | Kind::Reference(_) => self.clone(),
            Kind::Dotted(_) if let Some(tail) = items.pop() => Self::dotted(items, tail, span),
            Kind::List(_) | Kind::Dotted(_) => Self::list(items, span),
            Kind::Vector(_) => Self::vector(items, span),
            Kind::Record(_) => Self { kind: Kind::Record(items.into()), span },
            Kind::Labelled(label, _) => Self { kind: Kind::Labelled(label, items.into()), span },
        }
    }

    pub fn as_atom(&self) -> Option<&Atom> {
        match &self.kind {
            Kind::Atom(atom) => Some(atom),
            _ => None,
        }
    }

    pub fn as_symbol(&self) -> Option<Symbol> {
        match self.kind {
            Kind::Atom(Atom::Symbol(name)) => Some(name),
            _ => None,
        }
    }

    /// The elements of a proper list, which may be empty.
    pub fn as_list(&self) -> Option<&[Datum]> {
        match &self.kind {
            Kind::Atom(Atom::Null) => Some(&[]),
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The symbol that it starts with, or else nothing.
    pub fn keyword(&self) -> &'static str {
        self.children().first().and_then(Self::as_symbol).map_or("", Symbol::as_str)
    }

    /// This datum and all that is in it, in the order of their text.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let part = pending.pop()?;
            pending.extend(part.children().iter().rev());
            Some(part)
        })
    }

    /// The first part that no program could quote, such as `#!eof` or a record.
    pub fn unwritten_part(&self) -> Option<&Self> {
        self.parts().find(|part| part.is_record() || part.is_opaque())
    }

    pub fn is_record(&self) -> bool {
        matches!(self.kind, Kind::Record(_))
    }

    /// Whether it is a value with no written form.
    pub fn is_opaque(&self) -> bool {
        self.as_atom().is_some_and(|atom| !atom.is_written())
    }

    /// The data directly inside this one, a dotted tail included.
    pub fn children(&self) -> &[Datum] {
        match &self.kind {
            Kind::Atom(_) | Kind::Reference(_) => &[],
            Kind::List(items)
            | Kind::Dotted(items)
            | Kind::Vector(items)
            | Kind::Record(items)
            | Kind::Labelled(_, items) => items,
        }
    }
}

impl PartialEq for Datum {
    fn eq(&self, other: &Self) -> bool {
        let mut pending = Vec::new();
        let (mut a, mut b) = (self, other);
        loop {
            let alike = match (&a.kind, &b.kind) {
                (Kind::Atom(a), Kind::Atom(b)) => a == b,
                (Kind::Labelled(a, _), Kind::Labelled(b, _))
                | (Kind::Reference(a), Kind::Reference(b)) => a == b,
                (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
            };
            if !alike || a.children().len() != b.children().len() {
                return false;
            }
            if !std::ptr::eq(a.children(), b.children()) {
                pending.extend(a.children().iter().zip(b.children()));
            }
            let Some(next) = pending.pop() else { return true };
            (a, b) = next;
        }
    }
}

impl Eq for Datum {}

impl From<Vec<Datum>> for Items {
    fn from(items: Vec<Datum>) -> Self {
        Self(items.into())
    }
}

impl Deref for Items {
    type Target = [Datum];

    fn deref(&self) -> &[Datum] {
        &self.0
    }
}

impl Items {
    /// Moves the nested items out to `orphans`, unless these items are shared.
    fn release(&mut self, orphans: &mut Vec<Items>) {
        for item in Arc::get_mut(&mut self.0).unwrap_or_default() {
            if let Kind::List(items)
            | Kind::Dotted(items)
            | Kind::Vector(items)
            | Kind::Record(items)
            | Kind::Labelled(_, items) = std::mem::replace(&mut item.kind, Kind::Reference(0))
            {
                orphans.push(items);
            }
        }
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        let mut orphans = Vec::new();
        self.release(&mut orphans);
        while let Some(mut items) = orphans.pop() {
            items.release(&mut orphans);
        }
    }
}
