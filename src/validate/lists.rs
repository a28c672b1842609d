//! The rules for library procedures that look only at the spine of a list, or at its keys.

use super::privacy::Place;
use super::run::{Event, Next, Run, World};
use super::store::Store;
use super::terms::{Head, Name, TermId, Terms};
use crate::builtins::signature::{Signature, sorts};
use crate::syntax::{Atom, Number};

/// `None` unless enough of the list is known, or if the call must be an event.
pub fn on_spine(
    world: &mut World,
    run: &mut Run,
    place: Place,
    name: &str,
    signature: Signature,
    operands: &[TermId],
) -> Option<Next> {
    let (is_private, is_public) =
        (world.is_private(sorts::PAIR, place), world.is_public(sorts::PAIR, place));
    let copies = signature.makes & sorts::PAIR != 0;
    if copies && is_public {
        return None;
    }
    // An unknown list that can change must be read in its turn.
    let store = &run.store.clone();
    let run = (!is_private).then_some(run);
    let terms = &mut world.terms;
    let spine = |terms: &Terms, list| spine(terms, store, list);
    let value = match (name, operands) {
        ("length", &[list]) => terms.count(spine(terms, list)?.len()),
        ("list?", &[list]) => spine(terms, list).map(|_| terms.boolean(true))?,
        ("last", &[list]) => *spine(terms, list)?.last()?,
        ("reverse", &[list]) => reversed(terms, spine(terms, list)?, None),
        ("append-reverse", &[list, tail]) => reversed(terms, spine(terms, list)?, Some(tail)),
        ("append" | "%append", _) => appended(terms, store, run, operands)?,
        ("concatenate", &[lists]) => appended(terms, store, run, &spine(terms, lists)?)?,
        ("take" | "list-head" | "drop", &[list, count]) => {
            // The rest of a stored list must stay the same object.
            let count = terms.as_index(count).filter(|_| !terms.traits(list).has_stored)?;
            match (name, spine(terms, list)?.split_at_checked(count)) {
                (_, None) => return Some(Next::Stop(Event::Fails(None))),
                ("drop", Some((_, rest))) => terms.list(rest, None),
                (_, Some((first, _))) => terms.list(first, None),
            }
        }
        ("assq" | "assv" | "assoc" | "%assoc", &[key, list]) => {
            search(terms, store, key, list, true)?
        }
        ("memq" | "memv" | "member" | "%member", &[key, list]) => {
            search(terms, store, key, list, false)?
        }
        _ => return None,
    };
    if copies && is_private {
        world.privacy.made_spine(terms, value, place);
    }
    Some(Next::Return(value))
}

fn spine(terms: &Terms, store: &Store, list: TermId) -> Option<Vec<TermId>> {
    let (items, end) = store.items(terms, list);
    (terms[end].head == Head::Atom(Atom::Null)).then_some(items)
}

fn reversed(terms: &mut Terms, mut items: Vec<TermId>, tail: Option<TermId>) -> TermId {
    items.reverse();
    terms.list(&items, tail)
}

/// Two at a time, from the right. With no run to record it in, no call may be left over.
fn appended(
    terms: &mut Terms,
    store: &Store,
    mut run: Option<&mut Run>,
    lists: &[TermId],
) -> Option<TermId> {
    let (&last, earlier) = lists.split_last()?;
    let is_unknown = |&list: &TermId| terms.is_symbolic(terms.items(list).1);
    let is_plain =
        |&list: &TermId| !terms.traits(list).has_closure && !terms.traits(list).has_stored;
    let may_stay = run.is_some() && lists.iter().all(is_plain);
    if !earlier
        .iter()
        .all(|list| spine(terms, store, *list).is_some() || may_stay && is_unknown(list))
    {
        return None;
    }
    Some(earlier.iter().rfold(last, |tail, &list| match spine(terms, store, list) {
        Some(items) => terms.list(&items, Some(tail)),
        None => {
            let result = terms.make(Head::Result(Name::built_in("append")), vec![list, tail]);
            run.iter_mut().for_each(|run| _ = run.done.entry(result).or_insert(run.at));
            result
        }
    }))
}

/// For a key on which `eq?`, `eqv?` and `equal?` agree, as long as the keys are known.
fn search(
    terms: &mut Terms,
    store: &Store,
    key: TermId,
    mut list: TermId,
    has_entries: bool,
) -> Option<TermId> {
    let Head::Atom(Atom::Symbol(_) | Atom::Char(_) | Atom::Number(Number::Small(_))) =
        terms[key].head
    else {
        return None;
    };
    let pair = |term| {
        let term = &terms[store.contents(term).unwrap_or(term)];
        (term.head == Head::Pair).then(|| (term.parts[0], term.parts[1]))
    };
    let (items, end) = store.items(terms, list);
    for item in items {
        let own = if has_entries { pair(item)?.0 } else { item };
        if own == key {
            return Some(if has_entries { item } else { list });
        }
        list = pair(list).filter(|_| !terms.is_symbolic(own))?.1;
    }
    (terms[end].head == Head::Atom(Atom::Null)).then(|| terms.boolean(false))
}
