//! The tables of `summary`.

use crate::claims::Summary;
use crate::grammar::{Bound, Extent};
use crate::syntax::{Sources, Span};

/// How many places a row shows.
const SHOWN: usize = 4;

/// Each table's rows, its heading first.
pub fn tables(summary: &Summary, sources: &Sources) -> Vec<Vec<Vec<String>>> {
    let heading = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>();
    let mut operators = vec![heading(&["operator", "most", "built at"])];
    operators.extend(summary.operators.iter().map(|operator| {
        vec![operator.name.clone(), operator.most.to_string(), places(&operator.places, sources)]
    }));
    operators.extend(
        summary
            .unknown
            .iter()
            .map(|at| vec!["<symbol>".into(), "any other".into(), places(at, sources)]),
    );
    let mut procedures = vec![heading(&["procedure", "parameters", "calls", "built at"])];
    procedures.extend(summary.procedures.iter().map(|procedure| {
        let calls =
            if procedure.calls.is_empty() { "none".into() } else { procedure.calls.join(" ") };
        vec![
            procedure.name.clone(),
            range(procedure.parameters),
            calls,
            places(&procedure.places, sources),
        ]
    }));
    let mut attributes = vec![heading(&["attribute", "smallest", "largest"])];
    attributes.extend([("size in atoms", summary.size), ("depth", summary.depth)].map(
        |(name, extent)| vec![name.into(), extent.smallest.to_string(), extent.largest.to_string()],
    ));
    [operators, procedures, attributes].into_iter().filter(|rows| rows.len() > 1).collect()
}

pub fn summary(summary: &Summary, sources: &Sources) -> String {
    let bold = anstyle::Style::new().bold();
    let table = |rows: Vec<Vec<String>>| {
        let width =
            |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
            cells.collect::<String>().trim_end().to_owned()
        };
        let body: String = rows[1..].iter().map(|row| line(row) + "\n").collect();
        format!("{bold}{}{bold:#}\n{body}", line(&rows[0]))
    };
    tables(summary, sources).into_iter().map(table).collect::<Vec<_>>().join("\n")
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
