//! The rules for library procedures that look only at the spine of a list, or at its keys.

use super::privacy::Place;
use super::run::{Event, Next, Run, World};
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
    let run = (!is_private).then_some(run);
    let terms = &mut world.terms;
    let value = match (name, operands) {
        ("length", &[list]) => {
            terms.atom(Atom::Number(Number::Small(spine(terms, list)?.len() as i64)))
        }
        ("list?", &[list]) => spine(terms, list).map(|_| terms.boolean(true))?,
        ("last", &[list]) => *spine(terms, list)?.last()?,
        ("reverse", &[list]) => reversed(terms, list, None)?,
        ("append-reverse", &[list, tail]) => reversed(terms, list, Some(tail))?,
        ("append" | "%append", _) => appended(terms, run, operands)?,
        ("concatenate", &[lists]) => appended(terms, run, &spine(terms, lists)?)?,
        ("take" | "list-head" | "drop", &[list, count]) => {
            let Head::Atom(Atom::Number(Number::Small(count @ 0..))) = terms[count].head else {
                return None;
            };
            match (name, spine(terms, list)?.split_at_checked(count as usize)) {
                (_, None) => return Some(Next::Stop(Event::Fails(None))),
                ("drop", Some((_, rest))) => terms.list(rest, None),
                (_, Some((first, _))) => terms.list(first, None),
            }
        }
        ("assq" | "assv" | "assoc" | "%assoc", &[key, list]) => search(terms, key, list, true)?,
        ("memq" | "memv" | "member" | "%member", &[key, list]) => search(terms, key, list, false)?,
        _ => return None,
    };
    if copies && is_private {
        world.privacy.made_spine(terms, value, place);
    }
    Some(Next::Return(value))
}

fn spine(terms: &Terms, list: TermId) -> Option<Vec<TermId>> {
    let (items, end) = terms.items(list);
    (terms[end].head == Head::Atom(Atom::Null)).then_some(items)
}

fn reversed(terms: &mut Terms, list: TermId, tail: Option<TermId>) -> Option<TermId> {
    let mut items = spine(terms, list)?;
    items.reverse();
    Some(terms.list(&items, tail))
}

/// Two at a time, from the right. With no run to record it in, no call may be left over.
fn appended(terms: &mut Terms, mut run: Option<&mut Run>, lists: &[TermId]) -> Option<TermId> {
    let (&last, earlier) = lists.split_last()?;
    let is_unknown = |&list: &TermId| terms.is_symbolic(terms.items(list).1);
    let may_stay = run.is_some() && lists.iter().all(|&list| !terms.traits(list).has_closure);
    if !earlier.iter().all(|list| spine(terms, *list).is_some() || may_stay && is_unknown(list)) {
        return None;
    }
    Some(earlier.iter().rfold(last, |tail, &list| match spine(terms, list) {
        Some(items) => terms.list(&items, Some(tail)),
        None => {
            let result = terms.make(Head::Result(Name::built_in("append")), vec![list, tail]);
            run.iter_mut().for_each(|run| _ = run.done.entry(result).or_insert(run.at));
            result
        }
    }))
}

/// For a key on which `eq?`, `eqv?` and `equal?` agree, as long as the keys are known.
fn search(terms: &mut Terms, key: TermId, mut list: TermId, has_entries: bool) -> Option<TermId> {
    let Head::Atom(Atom::Symbol(_) | Atom::Char(_) | Atom::Number(Number::Small(_))) =
        terms[key].head
    else {
        return None;
    };
    while terms[list].head == Head::Pair {
        let item = terms[list].parts[0];
        let own = match has_entries {
            true => (terms[item].head == Head::Pair).then(|| terms[item].parts[0])?,
            false => item,
        };
        if own == key {
            return Some(if has_entries { item } else { list });
        }
        list = (!terms.is_symbolic(own)).then_some(terms[list].parts[1])?;
    }
    (terms[list].head == Head::Atom(Atom::Null)).then(|| terms.boolean(false))
}
