//! Which Scheme a file is written in.
//!
//! Where a dialect gives a built-in name another meaning, the library defines `%DIALECT:NAME`.

use std::fmt;
use std::str::FromStr;

use crate::syntax::{Datum, Symbol};

/// Where a file names several, the latest in this order counts: Guile can import R6RS and R7RS
/// libraries, and stays Guile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Dialect {
    /// That of a program which names none, and of the library itself: R7RS, then Guile, with the
    /// other Schemes' names and operand orders.
    #[default]
    Mixed,
    R7rs,
    /// R6RS counts as Chez.
    Chez,
    Guile,
    Racket,
}

impl Dialect {
    /// Those that a file or the command line can name.
    pub const NAMED: [Self; 4] = [Self::Guile, Self::Chez, Self::Racket, Self::R7rs];

    pub fn name(self) -> &'static str {
        match self {
            Self::Mixed => "mixed",
            Self::R7rs => "r7rs",
            Self::Chez => "chez",
            Self::Guile => "guile",
            Self::Racket => "racket",
        }
    }

    /// The text of a form that names this dialect at the head of a file.
    pub fn declaration(self) -> Option<&'static str> {
        match self {
            Self::Mixed => None,
            Self::R7rs => Some("(import (scheme base))"),
            Self::Chez => Some("(import (chezscheme))"),
            Self::Guile => Some("(use-modules (guile))"),
            Self::Racket => Some("(require racket)"),
        }
    }

    /// The dialect that a file's top-level forms name. The reader gives a `#lang` line as a form.
    pub fn named_by(forms: &[Datum]) -> Option<Self> {
        forms.iter().filter_map(Self::of_form).max()
    }

    fn of_form(form: &Datum) -> Option<Self> {
        let imported = |form: &Datum| {
            let sets = if form.keyword() == "import" { &form.children()[1..] } else { &[] };
            sets.iter().filter_map(Self::of_import_set).max()
        };
        match (form.keyword(), form.as_list()?) {
            ("use-modules" | "define-module", _) => Some(Self::Guile),
            ("module", [_, name, language, ..]) if name.as_symbol().is_some() => {
                Self::of_module_path(language.as_symbol()?.as_str())
            }
            ("require", [_, paths @ ..]) => (paths.iter().flat_map(Datum::parts))
                .find_map(|path| Self::of_module_path(path.as_symbol()?.as_str())),
            ("library", parts) => parts.iter().filter_map(imported).max().max(Some(Self::Chez)),
            ("define-library", parts) => {
                parts.iter().filter_map(imported).max().max(Some(Self::R7rs))
            }
            _ => imported(form),
        }
    }

    fn of_import_set(mut set: &Datum) -> Option<Self> {
        while let ("only" | "except" | "prefix" | "rename" | "for" | "library", [_, inner, ..]) =
            (set.keyword(), set.children())
        {
            set = inner;
        }
        match (set.keyword(), set.children().len()) {
            ("guile" | "ice-9", _) => Some(Self::Guile),
            ("chezscheme" | "rnrs", _) | ("scheme", 1) => Some(Self::Chez),
            ("scheme", _) => Some(Self::R7rs),
            _ => None,
        }
    }

    /// The dialect of a language that `#lang`, `module` or `require` names, such as `racket/base`.
    fn of_module_path(path: &str) -> Option<Self> {
        match path.split('/').next()? {
            "racket" | "scheme" | "typed" | "plai" => Some(Self::Racket),
            _ => None,
        }
    }

    /// Whether `case` compares with `equal?`, and not with `eqv?`.
    pub fn case_compares_contents(self) -> bool {
        matches!(self, Self::Chez | Self::Racket)
    }

    /// Whether `equal?` compares all records by their fields.
    pub fn has_transparent_records(self) -> bool {
        self == Self::Guile
    }

    /// Whether `letrec` is `letrec*`.
    pub fn letrec_is_sequential(self) -> bool {
        matches!(self, Self::Mixed | Self::Racket)
    }

    /// Whether an exact zero times a float is exact.
    pub fn exact_zero_absorbs(self) -> bool {
        matches!(self, Self::Chez | Self::Racket)
    }

    /// The library's name for what `name` would mean in this dialect, if it has its own meaning.
    pub fn variant(self, name: Symbol) -> Symbol {
        Symbol::new(&format!("%{self}:{name}"))
    }
}

/// What a program calls a library definition: `%racket:sort` is `sort` in Racket, and `%srfi-1:remove`
/// is `remove` where `(srfi 1)` is imported.
pub fn written_name(definition: &str) -> &str {
    let prefixed = definition.strip_prefix('%').and_then(|name| name.split_once(':'));
    let is_library =
        |prefix: &str| matches!(prefix.split_once('-'), Some(("srfi" | "rnrs" | "scheme", _)));
    let is_owner = |prefix: &str| prefix.parse::<Dialect>().is_ok() || is_library(prefix);
    prefixed.filter(|(prefix, _)| is_owner(prefix)).map_or(definition, |it| it.1)
}

impl fmt::Display for Dialect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Dialect {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = if text.eq_ignore_ascii_case("r6rs") { "chez" } else { text };
        (Self::NAMED.into_iter().find(|dialect| dialect.name().eq_ignore_ascii_case(text)))
            .ok_or("expected `guile`, `chez`, `racket` or `r7rs`")
    }
}

#[cfg(test)]
mod tests {
    use super::Dialect::{self, *};
    use crate::syntax::{FileId, read_program};

    fn named_by(text: &str) -> Option<Dialect> {
        Dialect::named_by(&read_program(text, FileId::NONE).unwrap().0)
    }

    #[test]
    fn a_file_names_its_dialect_in_its_module_lines() {
        for (text, dialect) in [
            (";; A comment.\n#lang racket/base\n(define x 1)", Some(Racket)),
            ("#lang r7rs\n(import (scheme base))", Some(R7rs)),
            ("(module m racket (define x 1))", Some(Racket)),
            ("(require (only-in racket/list first))", Some(Racket)),
            ("(define-module (m))", Some(Guile)),
            ("(import (rnrs) (ice-9 match))", Some(Guile)),
            ("(import (prefix (only (rnrs lists (6)) remp) r:))", Some(Chez)),
            ("(library (m) (export) (import (other)))", Some(Chez)),
            ("(define-library (m) (import (scheme base)))", Some(R7rs)),
            ("(import scheme (chicken base))", None),
            ("(module m (f) (import scheme))", None),
            ("(require 'sort) (import (srfi 1))", None),
            ("#lang sicp\n(define x 1)", None),
        ] {
            assert_eq!(named_by(text), dialect, "{text}");
        }
    }

    #[test]
    fn each_declaration_names_its_own_dialect() {
        for dialect in Dialect::NAMED {
            assert_eq!(named_by(dialect.declaration().unwrap()), Some(dialect));
        }
    }
}
