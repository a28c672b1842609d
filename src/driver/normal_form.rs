//! From a file to the normal form of the term in it.

use std::path::Path;

use super::Workspace;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand;
use crate::normalize::{self, Type};
use crate::syntax::{self, Datum, Span, Symbol};

impl Workspace<'_> {
    pub fn normalize(
        &mut self,
        path: &Path,
        entry: Option<&str>,
        wanted: Option<&str>,
    ) -> Result<Datum> {
        let wanted = wanted.map(|text| self.read_type(text)).transpose()?;
        let file = self.open(path)?;
        let mut text = self.forms(file, path)?;
        let entry = choose_term(&mut text.forms, entry);
        let (program, entry) = self
            .expand(text, entry.as_deref(), expand::expand_source)
            .map_err(|error| error.within(file))?;
        normalize::normalize(&program, entry, wanted.as_ref(), self.limits.run)
    }

    fn read_type(&mut self, text: &str) -> Result<Type> {
        let file = self.sources.add("<type>", text);
        match &syntax::read_all(text, file)?[..] {
            [datum] => Type::parse(datum),
            _ => Err(Diagnostic::error(Span::whole(file), "expected one type, such as `(-> a b)`")),
        }
    }
}

/// The definition to normalize, or `None` for the usual entry. An expression that ends the file is
/// made into one.
fn choose_term(forms: &mut Vec<Datum>, entry: Option<&str>) -> Option<String> {
    let may_be_expression = entry.is_none() || !forms.iter().any(is_definition);
    if let Some(term) = forms.pop_if(|last| may_be_expression && !is_definition(last)) {
        let (name, span) = (entry.unwrap_or("the term"), term.span);
        let [define, target] = ["define", name].map(|word| Datum::symbol(Symbol::new(word), span));
        forms.push(Datum::list(vec![define, target, term], span));
        return Some(name.into());
    }
    let defines_main = |form: &Datum| {
        let name = form.children().get(1).map(|target| target.children().first().unwrap_or(target));
        name.and_then(Datum::as_symbol) == Some(Symbol::new("main"))
    };
    match (entry, forms.last().and_then(Datum::as_list)) {
        (None, Some([_, name, _])) if !forms.iter().any(defines_main) => {
            name.as_symbol().map(|name| name.to_string())
        }
        _ => entry.map(str::to_owned),
    }
}

fn is_definition(form: &Datum) -> bool {
    let head = form.keyword();
    head.starts_with("define-") || matches!(head, "define" | "defmacro")
}
