//! Makes a failing program small enough to read.

use super::read;
use crate::syntax::{Datum, Kind, Span};

/// Cuts parts out of the text for as long as it still `fails`.
pub fn shrink(text: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut text = text.to_owned();
    // A sweep goes on from where it cut, since what came before has just been tried.
    let (mut position, mut has_cut) = (0, false);
    loop {
        let Some(datum) = part(&text, position) else {
            if !std::mem::take(&mut has_cut) {
                return text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
            }
            position = 0;
            continue;
        };
        let Span { start, end, file } = datum.span;
        let smaller = (replacements(&text, &datum).into_iter())
            .map(|new| [&text[..start as usize], new, &text[end as usize..]].concat())
            .find(|candidate| crate::syntax::read_all(candidate, file).is_ok() && fails(candidate));
        match smaller {
            Some(smaller) => (text, has_cut) = (smaller, true),
            None => position += 1,
        }
    }
}

/// The datum at this position, counting from the end and each before its parts.
fn part(text: &str, position: usize) -> Option<Datum> {
    let mut pending = read(text);
    for _ in 0..position {
        let datum = pending.pop()?;
        pending.extend_from_slice(datum.children());
    }
    pending.pop()
}

fn replacements<'t>(text: &'t str, datum: &Datum) -> Vec<&'t str> {
    let mut all = vec![""];
    if !matches!(datum.kind, Kind::Atom(_)) {
        all.push("0");
        let inner = datum.children().iter().skip(1);
        all.extend(inner.map(|child| &text[child.span.start as usize..child.span.end as usize]));
    }
    all.retain(|new| new.len() < (datum.span.end - datum.span.start) as usize);
    all
}
