//! Makes a witness as small as it will go, one change at a time.

use super::Witness;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Number, Span};

/// `confirm` gives a witness if this input still breaks the claim.
pub fn shrink(
    mut best: Witness,
    confirm: &mut dyn FnMut(Vec<Datum>) -> Option<Witness>,
) -> Witness {
    loop {
        let inputs = (0..best.input.len()).flat_map(|index| {
            let input = &best.input;
            smaller(&input[index]).into_iter().map(move |datum| replaced(input, index, Some(datum)))
        });
        let better =
            inputs.filter_map(&mut *confirm).find(|other| other.is_clean || !best.is_clean);
        match better {
            Some(better) => best = better,
            None => return best,
        }
    }
}

pub fn replaced(items: &[Datum], index: usize, item: Option<Datum>) -> Vec<Datum> {
    items[..index].iter().cloned().chain(item).chain(items[index + 1..].iter().cloned()).collect()
}

/// Data that are each a step simpler, the boldest steps first.
fn smaller(datum: &Datum) -> Vec<Datum> {
    let (items, span) = (datum.children(), Span::NONE);
    let atom = |atom| Datum::atom(atom, span);
    match &datum.kind {
        Kind::Atom(Atom::Number(Number::Small(number))) => {
            let nearer = [0, number / 2, number - number.signum()]
                .into_iter()
                .filter(|other| other != number);
            nearer.map(|other| atom(Atom::Number(Number::Small(other)))).collect()
        }
        Kind::Atom(Atom::String(text)) => {
            let without =
                |(at, c): (usize, char)| [&text[..at], &text[at + c.len_utf8()..]].concat();
            text.char_indices().map(|place| atom(Atom::String(without(place).into()))).collect()
        }
        Kind::Atom(_) => Vec::new(),
        _ => {
            let mut all = items.to_vec();
            if let Kind::Dotted(_) = datum.kind {
                all.push(Datum::list(items[..items.len() - 1].to_vec(), span));
            }
            all.extend(
                (0..items.len()).map(|index| datum.with_children(replaced(items, index, None))),
            );
            for (index, item) in items.iter().enumerate() {
                let parts = deeper(|| smaller(item)).into_iter();
                all.extend(
                    parts.map(|part| datum.with_children(replaced(items, index, Some(part)))),
                );
            }
            all
        }
    }
}
