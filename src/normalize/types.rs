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
        match (datum.as_symbol(), datum.keyword(), datum.as_list()) {
            (Some(name), ..) if !matches!(name.as_str(), "->" | "*") => Ok(Self::Base(name)),
            (_, "->", Some([_, parameters @ .., result])) => Ok(Self::Function {
                parameters: parameters.iter().map(part).collect::<Result<_>>()?,
                result: Box::new(part(result)?),
            }),
            (_, "*" | "pair" | "cons", Some([_, first, second])) => {
                Ok(Self::Pair(Box::new([part(first)?, part(second)?])))
            }
            _ => Err(Diagnostic::error(datum.span, "expected a type")
                .help("a type is a name, `(-> parameter ... result)` or `(* first second)`")),
        }
    }

    /// Whether each value of this type has the other.
    pub fn is_within(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Pair(own), Self::Pair(others)) => {
                own[0].is_within(&others[0]) && own[1].is_within(&others[1])
            }
            (
                Self::Function { parameters, result },
                Self::Function { parameters: others, result: other },
            ) => {
                parameters.len() == others.len()
                    && others.iter().zip(parameters).all(|(other, own)| other.is_within(own))
                    && result.is_within(other)
            }
            _ => {
                self == other
                    || self
                        .sort()
                        .zip(other.sort())
                        .is_some_and(|(own, other)| own.is_within(other))
            }
        }
    }

    pub fn has_constant(&self, constant: &Datum) -> bool {
        self.is_abstract()
            || self.sort().zip(Sort::of(constant)).is_some_and(|(own, other)| other.is_within(own))
    }

    /// Whether it has some values of that sort, since `+` may give an integer.
    pub fn meets(&self, sort: Sort) -> bool {
        self.is_abstract() || self.sort().is_some_and(|own| own.meets(sort))
    }

    /// A name of one letter is a type variable, which no constant has. A longer one that is not
    /// known is taken to have them all.
    fn is_abstract(&self) -> bool {
        matches!(self, Self::Base(name) if name.as_str().chars().count() > 1)
            && self.sort().is_none()
    }

    fn sort(&self) -> Option<Sort> {
        let Self::Base(name) = self else { return None };
        Some(match name.as_str().to_lowercase().as_str() {
            "number" | "num" | "real" => Sort::Number,
            "integer" | "int" | "nat" => Sort::Integer,
            "boolean" | "bool" => Sort::Boolean,
            "string" => Sort::String,
            "symbol" => Sort::Symbol,
            "char" => Sort::Character,
            _ => return None,
        })
    }
}

/// The base types whose values are known.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Number,
    Integer,
    Boolean,
    String,
    Symbol,
    Character,
}

impl Sort {
    pub fn of(constant: &Datum) -> Option<Self> {
        Some(match constant.as_atom()? {
            Atom::Number(number) if number.is_exact_integer() => Self::Integer,
            Atom::Number(_) => Self::Number,
            Atom::Boolean(_) => Self::Boolean,
            Atom::String(_) => Self::String,
            Atom::Symbol(_) => Self::Symbol,
            Atom::Char(_) => Self::Character,
            _ => return None,
        })
    }

    /// What each operand of a primitive must be, and what its result is, as far as these are known.
    pub fn signature(name: &str) -> (Option<Self>, Option<Self>) {
        let (operands, result) = match name {
            "+" | "-" | "*" | "/" | "quotient" | "remainder" | "modulo" | "abs" | "min" | "max"
            | "expt" | "sqrt" | "gcd" | "lcm" => (Self::Number, Self::Number),
            "=" | "<" | ">" | "<=" | ">=" | "zero?" | "positive?" | "negative?" | "odd?"
            | "even?" => (Self::Number, Self::Boolean),
            "string-append" => (Self::String, Self::String),
            "string-length" => (Self::String, Self::Integer),
            "string=?" | "string<?" => (Self::String, Self::Boolean),
            "string->symbol" => (Self::String, Self::Symbol),
            "symbol->string" => (Self::Symbol, Self::String),
            "number->string" => (Self::Number, Self::String),
            "char->integer" => (Self::Character, Self::Integer),
            "length" | "vector-length" => return (None, Some(Self::Integer)),
            _ => return (None, (name == "not" || name.ends_with('?')).then_some(Self::Boolean)),
        };
        (Some(operands), Some(result))
    }

    fn is_within(self, other: Self) -> bool {
        self == other || (self, other) == (Self::Integer, Self::Number)
    }

    pub fn meets(self, other: Self) -> bool {
        self.is_within(other) || other.is_within(self)
    }
}

impl fmt::Display for Sort {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Number => "number",
            Self::Integer => "integer",
            Self::Boolean => "boolean",
            Self::String => "string",
            Self::Symbol => "symbol",
            Self::Character => "char",
        })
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
