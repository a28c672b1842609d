//! The definitions that an extension needs, to run in a Scheme that does not have our builders.

use indexmap::IndexSet;

use crate::builtins::library;
use crate::diagnostic::Result;
use crate::syntax::{Datum, FileId, Symbol, read_all};

/// `residual-call` mentions these, but calls them only where a use of it holds the word before them.
/// Unused, they would look like entries.
const OPTIONAL: [(&str, &str); 5] = [
    ("mixed", "static-part"),
    ("mixed", "dynamic-parts"),
    ("mixed", "rename-parts"),
    ("mixed", "parameter-parts"),
    ("by-identity", "sharing"),
];

/// What the forms use of the builders: macros, then procedures, then variables.
pub fn support(forms: &[Datum]) -> Result<Vec<Datum>> {
    let portable = read_all(include_str!("portable.scm"), FileId::NONE)?;
    let mut names: IndexSet<_> = forms.iter().flat_map(symbols).collect();
    let (mut support, mut next) = (Vec::new(), 0);
    let headers = forms.iter().flat_map(parts).filter(|part| part.keyword() == "residual-call");
    let groups = headers.flat_map(|call| call.children().iter().take(5));
    let words: IndexSet<_> =
        groups.filter(|group| group.children().len() > 1).flat_map(symbols).collect();
    let is_unused = |name: &Symbol| {
        OPTIONAL
            .iter()
            .any(|&(word, own)| own == name.as_str() && !words.contains(&Symbol::new(word)))
    };
    while let Some(&name) = names.get_index(next) {
        next += 1;
        let own = portable.iter().find(|form| symbols(form).nth(1) == Some(name)).cloned();
        let topic = library::topic(name.as_str());
        let is_portable = |topic: &str| {
            ["builders", "staging", "tidying/"].iter().any(|start| topic.starts_with(start))
                && !["staging-host", "staging-model"].contains(&topic)
        };
        let is_builder = topic.is_some_and(is_portable) && name.as_str() != "gensym";
        if let Some(form) = own.or_else(|| library::definition(name).filter(|_| is_builder)) {
            let is_macro = form.keyword() == "define-syntax";
            names.extend(symbols(&form).filter(|used| !is_macro || !is_unused(used)));
            support.push(form);
        }
    }
    let is_variable = |form: &Datum| form.children()[1].as_symbol().is_some();
    support.sort_by_key(|form| (form.keyword() != "define-syntax", is_variable(form)));
    Ok(support)
}

/// The symbols of a form, from left to right.
fn symbols(form: &Datum) -> impl Iterator<Item = Symbol> + use<'_> {
    parts(form).filter_map(Datum::as_symbol)
}

/// Quoted data is left out: an earlier level quotes the builders that a later one calls.
fn parts(form: &Datum) -> impl Iterator<Item = &Datum> {
    let mut pending = vec![form];
    std::iter::from_fn(move || {
        let datum = pending.pop()?;
        if datum.keyword() != "quote" {
            pending.extend(datum.children().iter().rev());
        }
        Some(datum)
    })
}
