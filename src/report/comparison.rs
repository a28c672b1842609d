//! What `diff` found.

use anstyle::{AnsiColor, Style};

use super::grammar::FAINT;
use crate::grammar::{Counterexample, Surplus};
use crate::syntax::{Datum, Sources, Span, pretty};

const WIDTH: usize = 96;
/// The places that are shown for one thing. JSON has them all.
const MOST_PLACES: usize = 3;
/// The characters of source that are shown for a place.
const LONGEST_EXCERPT: usize = 48;

const GONE: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();
const HEADING: Style = Style::new().bold();

pub(super) const HAS_MORE: &str = "and more, which `-n` shows";

pub struct Comparison {
    pub old: Side,
    pub new: Side,
    /// Whether both subjects are grammars, rather than programs that grammars approximate.
    pub is_exact: bool,
}

pub struct Side {
    pub file: String,
    pub surplus: Surplus,
    /// For a program, the inputs that give its first examples. The others may not be real outputs.
    pub inputs: Option<Vec<Vec<Datum>>>,
}

impl Side {
    /// The arguments that give an example, if any are known.
    pub fn input(&self, example: usize) -> Option<&[Datum]> {
        Some(self.inputs.as_ref()?.get(example)?)
    }

    /// What is known of whether an example is a real output. Nothing is said of a grammar's.
    pub fn evidence(&self, example: usize) -> Option<String> {
        self.inputs.as_ref()?;
        let words = |input: &[Datum]| input.iter().map(|it| format!(" {it}")).collect::<String>();
        Some(match self.input(example) {
            Some([]) => "a real output".into(),
            Some(input) => format!("a real output, for the input{}", words(input)),
            None => "only a member of the grammar: no input was found that gives it".into(),
        })
    }
}

impl Comparison {
    pub fn is_same(&self) -> bool {
        self.old.surplus.examples.is_empty() && self.new.surplus.examples.is_empty()
    }

    /// The last word on it: that the two are the same, or how far a difference is to be believed.
    pub(super) fn conclusion(&self) -> Option<String> {
        let same = "No difference: the two grammars have the same members.";
        match (self.is_same(), self.is_exact) {
            (true, true) => Some(same.into()),
            (true, false) => Some(format!("{same} The programs' real outputs may still differ.")),
            (false, true) => None,
            (false, false) => Some(
                "This compares grammars, which may hold more than a program really generates."
                    .into(),
            ),
        }
    }
}

pub fn comparison(comparison: &Comparison, sources: &Sources) -> String {
    let Comparison { old, new, .. } = comparison;
    let conclusion = comparison.conclusion().map(|text| text + "\n");
    if comparison.is_same() {
        return conclusion.unwrap_or_default();
    }
    let sides = [(old, '-', GONE), (new, '+', NEW)];
    let mut parts = Vec::new();
    let operators = sides.iter().flat_map(|&(side, sign, style)| {
        side.surplus
            .operators
            .iter()
            .map(move |(operator, places)| (sign, style, operator.to_string(), places))
    });
    if let Some(width) = operators.clone().map(|row| row.2.chars().count()).max() {
        let rows = operators.map(|(sign, style, name, places)| {
            let name = format!("{style}{sign} {name:width$}{style:#}  ");
            let lines = place_lines(places, sources).join(&format!("\n{:1$}", "", width + 4));
            format!("{}\n", (name + &lines).trim_end())
        });
        let rows: String = rows.collect();
        parts.push(format!("{HEADING}Operators that went (-) and came (+):{HEADING:#}\n{rows}"));
    }
    for (side @ Side { file, surplus, .. }, sign, style) in sides {
        let mut text = match surplus.examples.is_empty() {
            true => format!("{HEADING}Only in {file}:{HEADING:#} nothing\n"),
            false => format!("{HEADING}Only in {file}:{HEADING:#}\n"),
        };
        for (index, Counterexample { datum, places }) in surplus.examples.iter().enumerate() {
            let lines = pretty(datum, WIDTH);
            text.extend(lines.lines().map(|line| format!("{style}{sign} {line}{style:#}\n")));
            text.extend(side.evidence(index).map(|evidence| format!("    {evidence}\n")));
            text.extend(place_lines(places, sources).iter().map(|line| format!("    {line}\n")));
        }
        if surplus.has_more {
            text += &format!("  {FAINT}{HAS_MORE}{FAINT:#}\n");
        }
        parts.push(text);
    }
    parts.extend(conclusion);
    parts.join("\n")
}

/// The first few places, each with the start of its source text.
pub fn place_lines(places: &[Span], sources: &Sources) -> Vec<String> {
    let line = |&span: &Span| {
        let position = sources.position(span)?;
        let source = sources.get(span.file)?.text.get(span.start as usize..span.end as usize)?;
        let mut shown: String = source.lines().next()?.chars().take(LONGEST_EXCERPT).collect();
        if shown.len() < source.len() {
            shown = format!("{}…", shown.trim_end());
        }
        Some(format!("{FAINT}{position}:{FAINT:#} {shown}"))
    };
    let mut lines: Vec<_> = places.iter().filter_map(line).collect();
    if lines.len() > MOST_PLACES + 1 {
        let more = lines.split_off(MOST_PLACES).len();
        lines.push(format!("{FAINT}and {more} more{FAINT:#}"));
    }
    lines
}
