//! Scheme data.

use std::fmt;
use std::str::FromStr;

use num_traits::ToPrimitive;

use super::Error;
use super::session::read;
use crate::diagnostic::{self, Diagnostic};
use crate::report;
use crate::syntax::{self, Atom, FileId, Kind, Number, Span, Symbol};

/// A Scheme datum: an argument, a result, or a piece of generated code.
///
/// It is parsed from Scheme text, and displays as that text on one line. Equality is `equal?`.
/// Cloning is cheap, and it may be nested to any depth.
///
/// ```
/// use absint::{Datum, DatumKind};
///
/// let sum = Datum::list([Datum::symbol("+"), 1.into(), "two".into()]);
/// assert_eq!(sum, "(+ 1 \"two\")".parse()?);
/// let DatumKind::List(items) = sum.kind() else { panic!() };
/// assert_eq!(items[0].kind(), DatumKind::Symbol("+"));
/// # Ok::<(), absint::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Datum(pub(super) syntax::Datum);

/// The outermost layer of a [`Datum`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum DatumKind<'a> {
    /// `#t` or `#f`.
    Boolean(bool),
    /// An exact integer of this size.
    Integer(i64),
    /// Any other number, as the nearest float. The datum displays it exactly.
    Number(f64),
    /// A character.
    Char(char),
    /// A string.
    String(&'a str),
    /// A symbol, by its name.
    Symbol(&'a str),
    /// A bytevector.
    Bytes(&'a [u8]),
    /// A proper list, which may be empty.
    List(Vec<Datum>),
    /// The elements before the dot, and the tail.
    Dotted(Vec<Datum>, Datum),
    /// A vector.
    Vector(Vec<Datum>),
    /// `#s(Name field ...)`: the type's name, then the fields.
    Record(Vec<Datum>),
    /// `#0=datum`, which is part of a cycle.
    Labelled(u32, Datum),
    /// `#0#`, which leads back to its label.
    Reference(u32),
    /// A value with no written form, such as a procedure.
    Opaque,
}

impl Datum {
    /// The symbol of this name.
    pub fn symbol(name: &str) -> Self {
        Self::atom(Atom::Symbol(Symbol::new(name)))
    }

    /// A proper list.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        Self(syntax::Datum::list(unwrapped(items), Span::NONE))
    }

    /// `(items ... . tail)`
    pub fn dotted(items: impl IntoIterator<Item = Self>, tail: Self) -> Self {
        Self(syntax::Datum::dotted(unwrapped(items), tail.0, Span::NONE))
    }

    /// A vector.
    pub fn vector(items: impl IntoIterator<Item = Self>) -> Self {
        Self(syntax::Datum::vector(unwrapped(items), Span::NONE))
    }

    pub(super) fn atom(atom: Atom) -> Self {
        Self(syntax::Datum::atom(atom, Span::NONE))
    }

    /// What it is, with its parts.
    pub fn kind(&self) -> DatumKind<'_> {
        match &self.0.kind {
            Kind::Atom(atom) => atom_kind(atom),
            Kind::List(items) => DatumKind::List(wrapped(items)),
            Kind::Dotted(items) => {
                let (tail, first) = items.split_last().expect("a dotted list has a tail");
                DatumKind::Dotted(wrapped(first), Self(tail.clone()))
            }
            Kind::Vector(items) => DatumKind::Vector(wrapped(items)),
            Kind::Record(items) => DatumKind::Record(wrapped(items)),
            Kind::Labelled(label, only) => DatumKind::Labelled(*label, Self(only[0].clone())),
            &Kind::Reference(label) => DatumKind::Reference(label),
        }
    }

    /// The text that `absint run` prints: laid out as code, and form by form if it is a program.
    pub fn pretty(&self) -> String {
        report::result(&self.0)
    }

    /// One that was taken apart or put together may have a reference without its label.
    pub(super) fn checked(&self) -> diagnostic::Result<syntax::Datum> {
        syntax::check_labels(&self.0).map(|()| self.0.clone())
    }
}

fn atom_kind(atom: &Atom) -> DatumKind<'_> {
    match atom {
        Atom::Null => DatumKind::List(Vec::new()),
        &Atom::Boolean(value) => DatumKind::Boolean(value),
        &Atom::Number(Number::Small(value)) => DatumKind::Integer(value),
        Atom::Number(Number::Big(value)) => DatumKind::Number(value.to_f64().unwrap_or(f64::NAN)),
        Atom::Number(Number::Ratio(value)) => DatumKind::Number(value.to_f64().unwrap_or(f64::NAN)),
        &Atom::Number(Number::Float(value)) => DatumKind::Number(value),
        &Atom::Char(value) => DatumKind::Char(value),
        Atom::String(text) => DatumKind::String(text),
        Atom::Symbol(name) => DatumKind::Symbol(name.as_str()),
        Atom::Bytes(bytes) => DatumKind::Bytes(bytes),
        Atom::Procedure(_) | Atom::Opaque(_) => DatumKind::Opaque,
    }
}

pub(super) fn checked(data: &[Datum]) -> diagnostic::Result<Vec<syntax::Datum>> {
    data.iter().map(Datum::checked).collect()
}

pub(super) fn wrapped(data: &[syntax::Datum]) -> Vec<Datum> {
    data.iter().cloned().map(Datum).collect()
}

fn unwrapped(data: impl IntoIterator<Item = Datum>) -> Vec<syntax::Datum> {
    data.into_iter().map(|datum| datum.0).collect()
}

/// The only one of the forms of a text.
pub(super) fn single(forms: Vec<syntax::Datum>, file: FileId) -> diagnostic::Result<syntax::Datum> {
    let place = forms.get(1).map_or(Span::whole(file), |second| second.span);
    let [only] =
        forms.try_into().map_err(|_| Diagnostic::error(place, "expected a single datum"))?;
    Ok(only)
}

impl FromStr for Datum {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let reader = |text: &str, file| single(syntax::read_all(text, file)?, file);
        // A datum outlives its text, so it has no places. An error needs them.
        let unplaced = reader(text, FileId::NONE);
        unplaced.or_else(|_| Ok(read("<datum>", text, reader)?.0)).map(Self)
    }
}

impl From<bool> for Datum {
    fn from(value: bool) -> Self {
        Self::atom(Atom::Boolean(value))
    }
}

impl From<i64> for Datum {
    fn from(value: i64) -> Self {
        Self::atom(Atom::Number(Number::Small(value)))
    }
}

impl From<f64> for Datum {
    fn from(value: f64) -> Self {
        Self::atom(Atom::Number(Number::Float(value)))
    }
}

impl From<char> for Datum {
    fn from(value: char) -> Self {
        Self::atom(Atom::Char(value))
    }
}

/// A string. To read Scheme text, use [`str::parse`].
impl From<&str> for Datum {
    fn from(text: &str) -> Self {
        Self::atom(Atom::String(text.into()))
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl fmt::Debug for Datum {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
