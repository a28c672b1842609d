//! What `prove` and `diff` found.

use maud::{Markup, html};

use super::source::chooser;
use crate::claims::Verdict;
use crate::diagnostic::Note;
use crate::driver::{Conditions, Proof};
use crate::report::conditions::rows;
use crate::report::{Comparison, result};
use crate::syntax::{Sources, Span, pretty};

pub fn proof(
    Proof { claim, verdict, explanations, example, .. }: &Proof,
    sources: &Sources,
) -> Markup {
    let shown = |label: &str, text: String| html! { p.aside { span { (label) } code { (text.trim_end()) } } };
    html! {
        article.verdict {
            h3 { code { (claim) } " " span class={"badge " (verdict.word())} { (verdict.word()) } }
            @if let Verdict::Refuted { input, output } = verdict {
                @for argument in input.iter().flatten() { (shown("Input", pretty(argument, 80))) }
                (shown(if input.is_some() { "Output" } else { "Example" }, result(output)))
            }
            @if let Some(example) = example { (shown("Possible", result(example))) }
            ul {
                @for explanation in explanations {
                    (row(html! { (prose(&explanation.message)) }, &explanation.labels.iter().map(|label| label.0).collect::<Vec<_>>(), sources))
                    @for note in &explanation.notes {
                        @if let Note::At(span, text) = note { (row(html! { span.reason { span.mark { "because " } (prose(text)) } }, &[*span], sources)) }
                    }
                }
            }
        }
    }
}

pub fn conditions(conditions: &Conditions, sources: &Sources) -> Markup {
    let rows = rows(conditions, sources);
    html! {
        @if !rows.is_empty() {
            article.verdict {
                h3 { "Conditions" }
                @for (label, text) in &rows { p.aside { span { (label) } span { (prose(text)) } } }
            }
        }
    }
}

pub fn comparison(comparison: &Comparison, sources: &Sources) -> Markup {
    html! {
        @if comparison.is_same() {
            article.verdict { h3 { span.badge.proved { "no difference" } } }
        } @else {
            @for side in [&comparison.old, &comparison.new] {
                article.verdict {
                    h3 { "Only in " (side.file) }
                    @if side.surplus.examples.is_empty() { p.hint { "Nothing." } }
                    ul {
                        @for (operator, places) in &side.surplus.operators {
                            (row(html! { "the operator " code { (operator) } }, places, sources))
                        }
                        @for example in &side.surplus.examples {
                            (row(html! { code { (result(&example.datum).trim_end()) } }, &example.places, sources))
                        }
                    }
                }
            }
        }
        @if !comparison.is_exact { p.hint { "This compares grammars, which may hold more than a program really generates." } }
    }
}

fn row(text: Markup, places: &[Span], sources: &Sources) -> Markup {
    html! { li.choice { span { (text) } (chooser(places, sources)) } }
}

/// A message, whose backquotes set off code.
fn prose(text: &str) -> Markup {
    html! { @for (index, part) in text.split('`').enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}
