//! What a grammar knows of a name.

use crate::grammar::{Shape, Sort, has_stem, stem_text};
use crate::syntax::{Atom, Datum, Span, Symbol};

/// The symbols that can stand in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Exactly(Symbol),
    Stem(Symbol),
    Unknown,
}

impl Name {
    pub fn of(shape: &Shape) -> Option<Self> {
        match *shape {
            Shape::Atom(Atom::Symbol(name)) => Some(Self::Exactly(name)),
            Shape::Stem(stem) => Some(Self::Stem(stem)),
            Shape::Sort(Sort::Symbol | Sort::Any) => Some(Self::Unknown),
            _ => None,
        }
    }

    /// Whether the two can be one symbol.
    pub fn meets(self, other: Self) -> bool {
        match (self, other) {
            (Self::Unknown, _) | (_, Self::Unknown) => true,
            (Self::Exactly(a), Self::Exactly(b)) => a == b,
            (Self::Exactly(name), Self::Stem(stem)) | (Self::Stem(stem), Self::Exactly(name)) => {
                has_stem(name.as_str(), stem.as_str())
            }
            (Self::Stem(a), Self::Stem(b)) => {
                Shape::Stem(a).covers(&Shape::Stem(b)) || Shape::Stem(b).covers(&Shape::Stem(a))
            }
        }
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exactly(name) => write!(out, "{}", Datum::symbol(*name, Span::NONE)),
            Self::Stem(stem) => out.write_str(&stem_text(*stem)),
            Self::Unknown => write!(out, "<symbol>"),
        }
    }
}
