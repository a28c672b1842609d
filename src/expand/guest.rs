//! The hook for a guest language, whose forms are rewritten to plain Scheme outside the expander.

use super::declarations::Definitions;
use super::expander::Expander;
use super::keywords::Phrase;
use crate::diagnostic::{Diagnostic, Result};
pub use crate::similix::forms::Form;
use crate::similix::forms::{Declared, Rewriter, Use, file_name};
use crate::syntax::{Datum, Span, Symbol};

impl Expander<'_> {
    pub fn guest_definitions(&mut self, form: Form, phrase: Phrase) -> Result<Definitions> {
        let Declared { forms, roles } = form.definitions(self, phrase)?;
        Ok(Definitions { forms, roles, record: None })
    }

    /// The name of a file to load, which the guest may spell in a way of its own.
    pub fn file_name(&self, phrase: Phrase, operand: &Datum) -> Result<String> {
        file_name(self, phrase, operand)
    }
}

impl Rewriter for Expander<'_> {
    fn rewrite(&mut self, text: &str, parts: &[&Datum], span: Span) -> Result<Datum> {
        Expander::rewrite(self, text, parts, span)
    }

    fn temporary_name(&mut self, name: &str, span: Span) -> Datum {
        self.library_name(name, span)
    }

    fn derived(&mut self, shape: &str, parts: &[&Datum], span: Span) -> Datum {
        Expander::derived(self, shape, parts, span)
    }

    fn spelling(&self, datum: &Datum) -> Option<&'static str> {
        Expander::spelling(self, datum)
    }

    fn load_once(&mut self, path: &str, at: Span) -> Result<Vec<Datum>> {
        if self.required.insert(path.into()) { self.host.load(path, at) } else { Ok(Vec::new()) }
    }

    fn nested(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        Expander::nested(self, span, work)
    }
}

impl Use for Phrase<'_> {
    fn parts(&self) -> (Symbol, &[Datum], Span) {
        (self.name, self.operands, self.span)
    }

    fn malformed(self) -> Box<Diagnostic> {
        Phrase::malformed(self)
    }

    fn expected(self, part: &Datum, what: &str) -> Box<Diagnostic> {
        Phrase::expected(self, part, what)
    }

    fn body(self, forms: &[Datum]) -> Result<&[Datum]> {
        Phrase::body(self, forms)
    }
}
