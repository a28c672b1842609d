//! One self-contained HTML page. All text goes through `maud`, or through the escaping of the
//! crate that draws it, so a program's text stays text.

mod calls;
mod railroads;
mod rules;
mod source;
mod verdicts;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Comparison;
use super::summary::tables;
use super::visible::visible;
use crate::claims::summarize;
use crate::driver::{Conditions, Proof};
use crate::grammar::{self, Grammar};
use crate::syntax::Sources;

pub struct Page<'a> {
    /// Each with the name of its subject.
    pub grammars: &'a [(String, &'a Grammar)],
    pub proofs: Option<(&'a [Proof], &'a Conditions)>,
    pub comparison: Option<&'a Comparison>,
}

/// The page needs nothing from anywhere, and says so to the browser.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn page(page: &Page, sources: &Sources) -> String {
    let names: Vec<_> = page.grammars.iter().map(|(name, _)| name.as_str()).collect();
    let (title, has_verdicts) =
        (names.join(" and "), page.proofs.is_some() || page.comparison.is_some());
    let is_single = names.len() == 1;
    let markup = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · absint" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { (title) }
                    nav aria-label="Sections" {
                        @if has_verdicts { a href="#verdicts" { "Verdicts" } }
                        @for (index, name) in names.iter().enumerate() {
                            a href={"#grammar-" (index)} { @if is_single { "Grammar" } @else { (name) } }
                        }
                        @if is_single { a href="#summary-0" { "Summary" } }
                        a href="#source" { "Source" }
                    }
                }
                div.columns {
                    main {
                        @if has_verdicts {
                            section #verdicts {
                                h2 { "Verdicts" }
                                @if let Some((proofs, conditions)) = page.proofs {
                                    @for proof in proofs { (verdicts::proof(proof, sources)) }
                                    (verdicts::conditions(conditions, sources))
                                }
                                @if let Some(comparison) = page.comparison { (verdicts::comparison(comparison, sources)) }
                            }
                        }
                        @for (index, (name, grammar)) in page.grammars.iter().enumerate() {
                            (subject(index, (!is_single).then_some(name), grammar, sources))
                        }
                    }
                    (source::pane(sources))
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    visible(&markup.into_string()) + "\n"
}

fn subject(index: usize, name: Option<&String>, grammar: &Grammar, sources: &Sources) -> Markup {
    let (notation, summary) = (grammar::present(grammar), summarize(grammar));
    html! {
        section id={"grammar-" (index)} {
            h2 { "Grammar" @if let Some(name) = name { " of " (name) } }
            p.hint {
                "Choose an alternative to see the lines that build it. "
                code { "C" } " is any constant, " code { "ID-x" } " any name made from the stem x, and "
                code { "..." } " repeats what is before it."
            }
            (rules::rules(&notation, index, sources))
        }
        section id={"summary-" (index)} {
            h2 { "Summary" @if let Some(name) = name { " of " (name) } }
            @if let Some(picture) = calls::graph(&summary.procedures) {
                h3 { "Calls between residual procedures" }
                div.calls.scrolls role="img" aria-label="The calls that the table of procedures lists" { (PreEscaped(picture)) }
            }
            @for rows in tables(&summary, sources) {
                div.scrolls {
                    table {
                        thead { tr { @for cell in &rows[0] { th scope="col" { (cell) } } } }
                        tbody { @for row in &rows[1..] { tr { @for cell in row { td { (cell) } } } } }
                    }
                }
            }
        }
    }
}
