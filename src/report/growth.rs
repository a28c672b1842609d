//! The answer of `size`.

use std::fmt::Write;

use super::conditions::{Row, with_conditions};
use super::proofs::{first_notes, labelled};
use crate::diagnostic::Diagnostic;
use crate::driver::{Conditions, Growth};
use crate::size::{Measurement, Point};
use crate::syntax::{Sources, pretty};

/// How many members of the family are shown.
pub(super) const MEMBERS: usize = 3;

/// The two answers, in the words that every format uses.
pub(super) fn answers(growth: &Growth) -> [Row; 2] {
    let measured = growth.measured.as_ref().map(|measured| measured.class);
    [
        ("proved", growth.proved.map_or("nothing".into(), |class| format!("at most {class}"))),
        ("measured", measured.map_or("nothing".into(), |class| class.to_string())),
    ]
}

/// Whether they meet.
pub(super) fn conclusion(growth: &Growth) -> &'static str {
    match (growth.proved, growth.measured.as_ref().map(|measured| measured.class)) {
        (_, None) => {
            "No input was found for which the generator returns. Try `--given`, or more `--witness-steps`."
        }
        (None, _) => {
            "No upper bound was found, so other inputs may grow faster than those measured."
        }
        (Some(proved), Some(measured)) if proved == measured => "The two meet.",
        (Some(proved), Some(measured)) if proved < measured => {
            "The bound holds of large inputs, so this family must level off."
        }
        _ => "The two do not meet: either other inputs grow faster, or the bound is loose.",
    }
}

/// The points of the table: those at which `n` doubles, and the last.
pub(super) fn rows(measured: &Measurement) -> impl Iterator<Item = &Point> {
    let last = measured.points.last().map(|point| point.n);
    measured.points.iter().filter(move |point| point.n.is_power_of_two() || Some(point.n) == last)
}

pub(super) fn explanations(growth: &Growth) -> impl Iterator<Item = &Diagnostic> {
    growth.blame.iter().chain(&growth.obstacles)
}

pub fn growth(growth: &Growth, conditions: &Conditions, sources: &Sources) -> String {
    let bold = anstyle::Style::new().bold();
    let mut text = String::new();
    for (label, answer) in answers(growth) {
        let _ = writeln!(text, "{:10}{bold}{answer}{bold:#}", format!("{label}:"));
    }
    let _ = writeln!(text, "{}\n", conclusion(growth));
    if let Some(measured) = &growth.measured {
        let _ = writeln!(text, "{bold}{:>5}{:>12}{:>14}{bold:#}", "n", "input size", "output size");
        for point in rows(measured) {
            let _ = writeln!(text, "{:5}{:12}{:>14}", point.n, point.input, point.written_output());
        }
        text.push('\n');
        for (point, arguments) in measured.points.iter().zip(&measured.members).take(MEMBERS) {
            let arguments: Vec<_> = arguments.iter().map(|own| pretty(own, 80)).collect();
            text += &labelled(&format!("n = {}", point.n), &arguments.join("\n"));
        }
        text.push('\n');
    }
    text += &first_notes(explanations(growth), sources);
    with_conditions(&text, conditions, sources)
}
