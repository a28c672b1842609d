//! Proper and dotted lists, taken apart and put together alike.

use super::{Datum, Kind, Span};

/// The elements of a list, and its tail if it is dotted. Anything else is all tail.
pub fn elements(datum: &Datum) -> (&[Datum], Option<&Datum>) {
    match (&datum.kind, datum.as_list()) {
        (_, Some(items)) => (items, None),
        (Kind::Dotted(items), _) => (&items[..items.len() - 1], items.last()),
        _ => (&[], Some(datum)),
    }
}

/// The list of these elements and tail: the inverse of [`elements`].
pub fn joined(items: &[Datum], tail: Option<&Datum>, span: Span) -> Datum {
    match tail {
        Some(tail) => Datum::dotted(items.to_vec(), tail.clone(), span),
        None => Datum::list(items.to_vec(), span),
    }
}
