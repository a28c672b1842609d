//! The tables of `summary`, and the picture of its calls.

use maud::{Markup, PreEscaped, html};

use super::{Places, calls};
use crate::claims::Summary;
use crate::report::summary::{Table, tables};

pub fn summary(summary: &Summary, places: &Places) -> Markup {
    html! {
        @if let Some(picture) = calls::graph(&summary.procedures) {
            h3 { "Calls between residual procedures" }
            div.calls.scrolls role="img" aria-label="The calls that the table of procedures lists" { (PreEscaped(picture)) }
        }
        @for Table { headings, rows } in tables(summary) {
            table {
                thead { tr { @for heading in headings { th scope="col" { (heading) } } } }
                tbody {
                    @for (cells, spans) in rows {
                        tr.choice {
                            @for cell in &cells { td { (cell) } }
                            @if cells.len() < headings.len() { td { (places.links(spans)) } }
                        }
                    }
                }
            }
        }
    }
}
