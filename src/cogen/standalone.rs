//! The definitions that an extension needs, to run in a Scheme that does not have our builders.

use indexmap::IndexSet;

use crate::builtins::library;
use crate::diagnostic::Result;
use crate::syntax::{Datum, FileId, Symbol, read_all};

/// `residual-call` mentions these, but calls them only for partly static values. Unused, they would
/// look like entries.
const FOR_MIXED: [&str; 4] = ["static-part", "dynamic-parts", "rename-parts", "parameter-parts"];

/// What the forms use of the builders, macros first.
pub fn support(forms: &[Datum]) -> Result<Vec<Datum>> {
    let portable = read_all(include_str!("portable.scm"), FileId::NONE)?;
    let mut names: IndexSet<_> = forms.iter().flat_map(symbols).collect();
    let (mut support, mut next) = (Vec::new(), 0);
    let has_mixed = forms.iter().flat_map(parts).any(|part| {
        matches!(part.children(), [head, _, ..] if head.as_symbol() == Some(Symbol::new("mixed")))
    });
    while let Some(&name) = names.get_index(next) {
        next += 1;
        let own = portable.iter().find(|form| symbols(form).nth(1) == Some(name)).cloned();
        let is_shared = matches!(library::topic(name.as_str()), Some("builders" | "staging"));
        let is_builder = is_shared && name.as_str() != "gensym";
        if let Some(form) = own.or_else(|| library::definition(name).filter(|_| is_builder)) {
            let uses_all = has_mixed || name.as_str() != "residual-call";
            names.extend(
                symbols(&form).filter(|used| uses_all || !FOR_MIXED.contains(&used.as_str())),
            );
            support.push(form);
        }
    }
    support.sort_by_key(|form| symbols(form).next() != Some(Symbol::new("define-syntax")));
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
