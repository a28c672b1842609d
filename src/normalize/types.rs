//! Simple types: functions, pairs and base types.

use std::fmt;

use crate::diagnostic::{Diagnostic, Result};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Symbol};

#[derive(Debug, PartialEq)]
pub enum Type {
    Base(Symbol),
    Pair(Box<[Type; 2]>),
    Function { parameters: Vec<Type>, result: Box<Type> },
}

/// A type is written on a command line, and nothing here need guard against a deeper one.
const DEEPEST: usize = 500;

impl Type {
    pub fn parse(datum: &Datum) -> Result<Self> {
        Self::at_depth(datum, 0)
    }

    fn at_depth(datum: &Datum, depth: usize) -> Result<Self> {
        if depth > DEEPEST {
            return Err(Diagnostic::error(
                datum.span,
                format!("a type may be nested {DEEPEST} deep"),
            ));
        }
        let part = |part| deeper(|| Self::at_depth(part, depth + 1));
        let head = datum.children().first().and_then(Datum::as_symbol).map(Symbol::as_str);
        match (datum.as_symbol(), head, datum.as_list()) {
            (Some(name), ..) if !matches!(name.as_str(), "->" | "*") => Ok(Self::Base(name)),
            (_, Some("->"), Some([_, parameters @ .., result])) => Ok(Self::Function {
                parameters: parameters.iter().map(part).collect::<Result<_>>()?,
                result: Box::new(part(result)?),
            }),
            (_, Some("*" | "pair" | "cons"), Some([_, first, second])) => {
                Ok(Self::Pair(Box::new([part(first)?, part(second)?])))
            }
            _ => Err(Diagnostic::error(datum.span, "expected a type")
                .help("a type is a name, `(-> parameter ... result)` or `(* first second)`")),
        }
    }

    /// A name of one letter is a type variable, which no constant has. The usual names have their
    /// own constants, and any other name is taken to have them all.
    pub fn has_constant(&self, constant: &Datum) -> bool {
        let Self::Base(name) = self else { return false };
        match (name.as_str().to_lowercase().as_str(), constant.as_atom()) {
            ("number" | "num" | "real", atom) => matches!(atom, Some(Atom::Number(_))),
            ("integer" | "int" | "nat", atom) => {
                matches!(atom, Some(Atom::Number(n)) if n.is_exact_integer())
            }
            ("boolean" | "bool", atom) => matches!(atom, Some(Atom::Boolean(_))),
            ("string", atom) => matches!(atom, Some(Atom::String(_))),
            ("symbol", atom) => matches!(atom, Some(Atom::Symbol(_))),
            ("char", atom) => matches!(atom, Some(Atom::Char(_))),
            (name, _) => name.chars().count() > 1,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Base(name) => write!(out, "{name}"),
            Self::Pair(parts) => write!(out, "(* {} {})", parts[0], parts[1]),
            Self::Function { parameters, result } => {
                write!(out, "(->")?;
                parameters.iter().try_for_each(|parameter| write!(out, " {parameter}"))?;
                write!(out, " {result})")
            }
        }
    }
}
