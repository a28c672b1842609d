//! Makes a failing program small enough to read.

use super::read;
use crate::syntax::{Datum, Kind, Span};

/// Cuts parts out of the text for as long as it still `fails`.
pub fn shrink(text: &str, mut fails: impl FnMut(&str) -> bool) -> String {
    let mut text = text.to_owned();
    'smaller: loop {
        let mut pending = read(&text);
        while let Some(datum) = pending.pop() {
            for replacement in replacements(&text, &datum) {
                let Span { start, end, .. } = datum.span;
                let candidate =
                    [&text[..start as usize], replacement, &text[end as usize..]].concat();
                if crate::syntax::read_all(&candidate, datum.span.file).is_ok() && fails(&candidate)
                {
                    text = candidate;
                    continue 'smaller;
                }
            }
            pending.extend_from_slice(datum.children());
        }
        return text.lines().filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    }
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
