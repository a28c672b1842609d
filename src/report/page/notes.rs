//! Messages: warnings, explanations and conditions.

use maud::{Markup, html};

use super::{Places, Shown};
use crate::diagnostic::{Diagnostic, Note};
use crate::driver::Entry;
use crate::report::conditions::all_assumptions;
use crate::report::diagnostics::notes_to_show;
use crate::syntax::{Datum, pretty};

/// What the answer rests on, and every warning of the command.
pub fn conditions(subjects: &[Shown], places: &Places) -> Markup {
    let warnings = subjects.last().map_or(&[][..], |last| &last.conditions.warnings);
    html! {
        @for Shown { name, conditions, .. } in subjects {
            @let rows = all_assumptions(conditions);
            @if !rows.is_empty() {
                h4 { "Conditions" @if subjects.len() > 1 { " of " (name) } }
                @for (label, text) in &rows { (labelled(label, html! { span { (prose(text)) } })) }
            }
        }
        @for warning in warnings {
            div.warning { (labelled(html! { span.badge.unknown { "warning" } }, diagnostic(warning, places))) }
        }
    }
}

/// The message, and under it all that the terminal draws around the source.
pub fn diagnostic(diagnostic: &Diagnostic, places: &Places) -> Markup {
    let (bare, others): (Vec<_>, Vec<_>) =
        diagnostic.labels.iter().partition(|(_, text)| text.is_empty());
    let first = diagnostic.labels.first().into_iter().chain(bare);
    let spans: Vec<_> = first.map(|label| label.0).collect();
    let detail = |word: &str, text: &str| {
        html! { span.detail { span.mark { (word) } (prose(text)) } }
    };
    html! {
        ul.note {
            (places.choice(html! { span { (prose(&diagnostic.message)) } }, &spans))
            @for (span, text) in others { (places.choice(detail("", text), &[*span])) }
            @for note in notes_to_show(diagnostic) {
                @match note {
                    Note::At(span, text) => (places.choice(detail("↳ ", text), &[*span])),
                    Note::Fact(text) => (places.choice(detail("note: ", text), &[])),
                    Note::Help(text) => (places.choice(detail("help: ", text), &[])),
                }
            }
        }
    }
}

pub fn labelled(label: impl maud::Render, content: Markup) -> Markup {
    html! { div.labelled { span.label { (label) } (content) } }
}

/// A row for each argument of a run, with the name of its parameter. The first has the label.
pub fn arguments(label: &str, input: &[Datum], entry: Option<&Entry>) -> Markup {
    html! {
        @if input.is_empty() { (labelled(label, html! { span.hint { "no arguments" } })) }
        @for (index, argument) in input.iter().enumerate() {
            (labelled(if index == 0 { label } else { "" }, html! {
                @if let Some(name) = entry.and_then(|entry| entry.input(index)) {
                    code.parameter { (name) " = " }
                }
                code { (pretty(argument, 80)) }
            }))
        }
    }
}

/// A message, whose backquotes set off code. One with a stray backquote is left as it is.
pub fn prose(text: &str) -> Markup {
    html! {
        @if text.matches('`').count() % 2 == 1 {
            (text)
        } @else {
            @for (index, part) in text.split('`').enumerate() {
                @if index % 2 == 1 { code { (part) } } @else { (part) }
            }
        }
    }
}
