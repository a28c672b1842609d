//! Which names the *foreign* forms of an output may bind.
//!
//! A foreign form is headed by a word that neither Scheme nor the output defines. It may be a call,
//! but also a macro or a form of another language, as in `(fn (x) x)` or `(label x)`.

use rustc_hash::FxHashSet;

use crate::scope::is_binder;
use crate::syntax::{Datum, Symbol};

/// The names in the operands of foreign forms, except inside a binding form of Scheme's: that is
/// code, and no pattern or list of parameters. Each binding in `resolved` has a name of its own,
/// and it is those names that are given. `code` is the same datum as it is spelled.
pub fn foreign_names(
    code: &Datum,
    resolved: &Datum,
    is_foreign: impl Fn(Symbol) -> bool,
) -> FxHashSet<Symbol> {
    let (mut names, mut pending) = (FxHashSet::default(), vec![(code, resolved, false)]);
    while let Some((spelled, form, is_operand)) = pending.pop() {
        let Some(head) = form.children().first() else {
            names.extend(form.as_symbol().filter(|_| is_operand));
            continue;
        };
        // The foreign form may splice a definition into the body around it.
        if is_operand && let ("define", [_, target, ..]) = (spelled.keyword(), spelled.children()) {
            names.extend(first_word(target));
        }
        let is_inside = is_operand && !head.as_symbol().is_some_and(is_binder);
        // A list that starts with a foreign form may be one of instructions and labels.
        let opens = first_word(head).is_some_and(&is_foreign);
        for (index, (spelled, part)) in spelled.children().iter().zip(form.children()).enumerate() {
            pending.push((spelled, part, is_inside || opens && index > 0));
        }
    }
    names
}

/// A symbol, or the one that heads a list.
fn first_word(datum: &Datum) -> Option<Symbol> {
    datum.children().first().unwrap_or(datum).as_symbol()
}
