//! The special forms of Similix's source language. Each is rewritten to plain Scheme, with the
//! tools that the expander lends through [`Rewriter`] and [`Use`].

mod declarations;
mod matching;

pub use declarations::{Declared, file_name};

use std::path::Path;

use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{Atom, Datum, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Loadt,
    Defprim,
    Defconstr,
    Casematch,
}

const FORMS: [(&str, Form); 11] = [
    ("loadt", Form::Loadt),
    ("defprim", Form::Defprim),
    ("defprim-transparent", Form::Defprim),
    ("defprim-tin", Form::Defprim),
    ("defprim-dynamic", Form::Defprim),
    ("defprim-opaque", Form::Defprim),
    ("defprim-abort", Form::Defprim),
    ("defprim-abort-eoi", Form::Defprim),
    ("defconstr", Form::Defconstr),
    ("casematch", Form::Casematch),
    ("caseconstr", Form::Casematch),
];

impl Form {
    pub fn named(name: &str) -> Option<Self> {
        FORMS.iter().find(|(own, _)| *own == name).map(|&(_, form)| form)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        FORMS.iter().map(|&(name, _)| name)
    }

    /// What follows the keyword.
    pub fn shape(self) -> &'static str {
        match self {
            Self::Loadt => "\"file\"",
            Self::Defprim => "(name parameter ...) body)` or `(defprim [arity] name procedure",
            Self::Defconstr => "(constructor field ...) ...",
            Self::Casematch => "value (pattern body ...) ...",
        }
    }

    /// Whether it stands for definitions. If not, it stands for an expression.
    pub fn is_declaration(self) -> bool {
        self != Self::Casematch
    }

    pub fn definitions(self, writer: &mut impl Rewriter, phrase: impl Use) -> Result<Declared> {
        match self {
            Self::Defprim => declarations::primitive(writer, phrase),
            Self::Defconstr => declarations::constructors(writer, phrase),
            _ => declarations::load(writer, phrase),
        }
    }

    /// Those of its definitions that stand for it in other Schemes. A loaded file's have their own.
    pub fn portable(self, definitions: &[Datum]) -> &[Datum] {
        if self == Self::Loadt { &[] } else { definitions }
    }

    pub fn expression(self, writer: &mut impl Rewriter, phrase: impl Use) -> Result<Datum> {
        matching::as_cond(writer, phrase)
    }
}

/// What `if` and `cond` give in a file when no branch is taken. Only Similix's sources say.
pub fn missing_value(path: &Path, keyword: Symbol) -> Option<Atom> {
    let is_if = keyword.as_str() == "if";
    let value = if is_if { Atom::Symbol(Symbol::new("undefined")) } else { Atom::Boolean(false) };
    (path.extension()? == "sim").then_some(value)
}

/// Writes hygienic code.
pub trait Rewriter {
    /// The text, with `$0` and so on replaced by the parts, and other names meaning built-ins.
    fn rewrite(&mut self, text: &str, parts: &[&Datum], span: Span) -> Result<Datum>;

    /// A name that no name of the user's can capture.
    fn temporary_name(&mut self, name: &str, span: Span) -> Datum;

    /// A name of the user's, spelt as `shape` with a part for each `{}`.
    fn derived(&mut self, shape: &str, parts: &[&Datum], span: Span) -> Datum;

    fn spelling(&self, datum: &Datum) -> Option<&'static str>;

    /// The forms of a file, or none if it has been read before.
    fn load_once(&mut self, path: &str, at: Span) -> Result<Vec<Datum>>;

    /// Runs `work` one level further into the code.
    fn nested(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()>;
}

/// One use of a form, and the errors that it may have.
pub trait Use: Copy {
    fn parts(&self) -> (Symbol, &[Datum], Span);

    fn malformed(self) -> Box<Diagnostic>;

    /// The error for a part that is not `what` it should be.
    fn expected(self, part: &Datum, what: &str) -> Box<Diagnostic>;

    /// The forms of a body, which may not be empty.
    fn body(self, forms: &[Datum]) -> Result<&[Datum]>;
}

/// A procedure that gives its operand back, and tells the partial evaluator something about it.
#[derive(Clone, Copy)]
pub enum Annotation {
    Memoize,
    Generalize,
}

impl Annotation {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "_sim-memoize" => Some(Self::Memoize),
            "_sim-generalize" => Some(Self::Generalize),
            _ => None,
        }
    }
}
