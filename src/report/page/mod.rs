//! One self-contained HTML page. All text goes through `maud`, or through the escaping of the
//! crate that draws it, so a program's text stays text.
//!
//! The page never says less than the terminal. Its words come from the modules that write the
//! terminal's, and it lists what they cut short.
//!
//! | Files | Part of the page |
//! |---|---|
//! | `verdicts`, `growth`, `notes` | What the command found, with its conditions and explanations |
//! | `rules`, `text`, `railroads` | A grammar of data or of text, with its diagrams |
//! | `summary`, `calls` | The summary, and its call graph |
//! | `source`, `places` | The pane with the source, and the links into it |

mod calls;
mod growth;
mod notes;
mod places;
mod railroads;
mod rules;
mod source;
mod summary;
mod text;
mod verdicts;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use places::Places;
pub use rules::Printed;

use super::Comparison;
use super::visible::visible;
use crate::claims::summarize;
use crate::driver::{Conditions, Growth, Proof};
use crate::grammar::{self, Grammar};
use crate::syntax::Sources;

/// A subject, as the page shows it.
pub struct Shown<'a> {
    name: String,
    grammar: Rules<'a>,
    conditions: Conditions,
}

enum Rules<'a> {
    Data(&'a Grammar, Option<Printed<'a>>),
    Text(&'a crate::text::Grammar),
}

impl<'a> Shown<'a> {
    pub fn new(name: String, grammar: &'a Grammar, conditions: Conditions) -> Self {
        Self { name, grammar: Rules::Data(grammar, None), conditions }
    }

    /// Shows a grammar of data in this form.
    pub fn with_printed(mut self, printed: Printed<'a>) -> Self {
        if let Rules::Data(_, own) = &mut self.grammar {
            *own = Some(printed);
        }
        self
    }

    pub fn of_text(
        name: String,
        grammar: &'a crate::text::Grammar,
        conditions: Conditions,
    ) -> Self {
        Self { name, grammar: Rules::Text(grammar), conditions }
    }
}

/// What a command found out about its subjects, beside their grammars.
pub enum Findings<'a> {
    None,
    Proofs(&'a [Proof]),
    Comparison(&'a Comparison),
    Growth(&'a Growth),
}

/// The page needs nothing from anywhere, and says so to the browser.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn page(subjects: &[Shown], findings: Findings, sources: &Sources) -> String {
    let names: Vec<_> = subjects.iter().map(|subject| subject.name.as_str()).collect();
    let (title, is_single) = (names.join(" and "), names.len() == 1);
    let places = Places::new(sources);
    let conditions = notes::conditions(subjects, &places);
    let entry = subjects[0].conditions.entry.as_ref();
    let heading = if matches!(findings, Findings::Growth(_)) { "Size" } else { "Verdicts" };
    let verdicts = match findings {
        Findings::None => None,
        Findings::Proofs(proofs) => Some(verdicts::proofs(proofs, entry, &conditions, &places)),
        Findings::Growth(own) => Some(growth::growth(own, entry, &conditions, &places)),
        Findings::Comparison(own) => Some(verdicts::comparison(own, &conditions, &places)),
    };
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
                        @if verdicts.is_some() { a href="#verdicts" { (heading) } }
                        @for (index, name) in names.iter().enumerate() {
                            a href={"#grammar-" (index)} { @if is_single { "Grammar" } @else { (name) } }
                        }
                        @if let [Shown { grammar: Rules::Data(..), .. }] = subjects { a href="#summary-0" { "Summary" } }
                        a href="#source" { "Source" }
                    }
                }
                main {
                    @if let Some(verdicts) = verdicts {
                        section #verdicts tabindex="-1" { h2 { (heading) } (verdicts) }
                    } @else if !conditions.0.is_empty() {
                        div.card { (conditions) }
                    }
                    @for (index, shown) in subjects.iter().enumerate() {
                        (subject(index, shown, is_single, &places))
                    }
                }
                (source::pane(sources, &names, &places.into_linked()))
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    visible(&markup.into_string()) + "\n"
}

fn subject(index: usize, shown: &Shown, is_single: bool, places: &Places) -> Markup {
    let entry = shown.conditions.entry.as_ref();
    let of = html! { @if !is_single { " of " (shown.name) } };
    html! {
        section id={"grammar-" (index)} tabindex="-1" {
            h2 { "Grammar" (of) }
            @match shown.grammar {
                Rules::Data(_, Some(printed)) => (rules::rules(printed, entry, index, places)),
                Rules::Data(own, None) => {
                    @let notation = &grammar::present(own);
                    (rules::rules(Printed { notation, brief: None, inputs: None, hints: &[] }, entry, index, places))
                }
                Rules::Text(own) => (text::rules(own, index, places)),
            }
        }
        @if let Rules::Data(own, _) = shown.grammar {
            section id={"summary-" (index)} tabindex="-1" {
                h2 { "Summary" (of) }
                (summary::summary(&summarize(own), places))
            }
        }
    }
}
