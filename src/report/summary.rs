//! The tables of `summary`.

use crate::claims::Summary;
use crate::grammar::{Bound, Extent};
use crate::syntax::{Sources, Span};

/// How many places a row shows.
const SHOWN: usize = 4;

pub(super) struct Table<'a> {
    pub headings: &'static [&'static str],
    /// The cells of each row. If there is one more heading, it is that of the places.
    pub rows: Vec<(Vec<String>, &'a [Span])>,
}

/// Those that have rows.
pub(super) fn tables(summary: &Summary) -> Vec<Table<'_>> {
    let known = summary.operators.iter().map(|operator| {
        (vec![operator.name.clone(), operator.most.to_string()], &operator.places[..])
    });
    let unknown =
        summary.unknown.iter().map(|at| (vec!["<symbol>".into(), "any other".into()], &at[..]));
    let procedures = summary.procedures.iter().map(|procedure| {
        let calls =
            if procedure.calls.is_empty() { "none".into() } else { procedure.calls.join(" ") };
        (vec![procedure.name.clone(), range(procedure.parameters), calls], &procedure.places[..])
    });
    let attributes = [("size in atoms", summary.size), ("depth", summary.depth)].map(
        |(name, Extent { smallest, largest })| {
            (vec![name.into(), smallest.to_string(), largest.to_string()], &[][..])
        },
    );
    let tables = [
        Table { headings: &["operator", "most", "built at"], rows: known.chain(unknown).collect() },
        Table {
            headings: &["procedure", "parameters", "calls", "built at"],
            rows: procedures.collect(),
        },
        Table { headings: &["attribute", "smallest", "largest"], rows: attributes.into() },
    ];
    tables.into_iter().filter(|table| !table.rows.is_empty()).collect()
}

pub fn summary(summary: &Summary, sources: &Sources) -> String {
    let bold = anstyle::Style::new().bold();
    let table = |Table { headings, rows }| {
        let headings: Vec<_> = headings.iter().map(|&word| word.to_owned()).collect();
        let rows: Vec<_> = rows
            .into_iter()
            .map(|(cells, at)| [cells, vec![places(at, sources)]].concat())
            .collect();
        let width = |column: usize| {
            let cells = rows.iter().chain([&headings]).map(|row| row[column].chars().count());
            cells.max().unwrap_or(0)
        };
        let widths: Vec<_> = (0..headings.len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
            cells.collect::<String>().trim_end().to_owned()
        };
        let body: String = rows.iter().map(|row| line(row) + "\n").collect();
        format!("{bold}{}{bold:#}\n{body}", line(&headings))
    };
    tables(summary).into_iter().map(table).collect::<Vec<_>>().join("\n")
}

fn range(extent: Extent) -> String {
    match extent.largest {
        Bound::Finite(most) if most == extent.smallest => most.to_string(),
        Bound::Finite(most) => format!("{} to {most}", extent.smallest),
        Bound::Unbounded => format!("{} or more", extent.smallest),
    }
}

/// A file is named once, before its lines.
fn places(spans: &[Span], sources: &Sources) -> String {
    let mut lines: Vec<_> = spans
        .iter()
        .filter_map(|&span| sources.position(span))
        .map(|at| (at.file, at.line))
        .collect();
    lines.dedup();
    let mut words = Vec::new();
    for (index, &(file, line)) in lines.iter().enumerate().take(SHOWN) {
        let is_same = index > 0 && lines[index - 1].0 == file;
        words.push(if is_same { line.to_string() } else { format!("{file}:{line}") });
    }
    words.extend((lines.len() > SHOWN).then(|| format!("and {} more", lines.len() - SHOWN)));
    words.join(", ")
}
