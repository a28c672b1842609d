//! A source program with its dynamic parts marked.

use std::collections::BTreeMap;
use std::fmt::Write;

use anstyle::AnsiColor;
use rustc_hash::FxHashSet;

use crate::cogen::{Annotation, Reason};
use crate::syntax::{Sources, Span};

const LEGEND: &str = ";; `_` marks what is left to the residual program, and `@` where a residual procedure starts.\n";

pub fn annotations(annotations: &[Annotation], sources: &Sources) -> String {
    let (mut text, mut explained) = (String::from(LEGEND), FxHashSet::default());
    for annotation in annotations {
        let _ = writeln!(text, "\n{}", marked(annotation, sources));
        for (procedure, parameter, chain) in &annotation.parameters {
            let _ = writeln!(text, ";; `{parameter}` of `{procedure}` is dynamic:");
            for Reason { span, text: reason, .. } in chain.iter() {
                let Some(place) = sources.position(*span) else { continue };
                let _ = writeln!(text, ";;   {place}: {reason}");
            }
        }
        for (span, remedy) in annotation.remedies.iter().filter(|&it| explained.insert(it)) {
            let place = sources.position(*span).map(|place| format!("{place}: "));
            let _ = writeln!(text, ";; {}{remedy}", place.unwrap_or_default());
        }
    }
    text
}

/// The text of the form, as the user laid it out.
pub fn marked(annotation: &Annotation, sources: &Sources) -> String {
    let form = annotation.form.unwrap_or(Span::NONE);
    let Some(file) = sources.get(form.file) else { return String::new() };
    let is_inside =
        |span: &&Span| span.file == form.file && (form.start..form.end).contains(&span.start);
    let mut marks = BTreeMap::new();
    for span in annotation.dynamic.iter().filter(is_inside) {
        // A form is marked at its operator. A `cond` clause has none, and its test is marked.
        let start = span.start as usize;
        let operator = start + usize::from(file.text[start..].starts_with(['(', '[']));
        if !file.text[operator..].starts_with(['(', '[']) {
            marks.insert((operator, 1), '_');
        }
    }
    marks.extend(
        annotation.memo_points.iter().filter(is_inside).map(|span| ((span.start as usize, 0), '@')),
    );
    let style = AnsiColor::Red.on_default().bold();
    let (mut text, mut done) = (String::new(), form.start as usize);
    for ((offset, _), mark) in marks {
        let _ = write!(text, "{}{style}{mark}{style:#}", &file.text[done..offset]);
        done = offset;
    }
    text + &file.text[done..form.end as usize]
}
