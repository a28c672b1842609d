//! The answer of `check`: a verdict for each file, its derivation, and the unused alternatives.

use anstyle::{AnsiColor, Style};

use super::comparison::place_lines;
use super::grammar::{FAINT, NAME};
use crate::grammar::{Coverage, Notation, Rejection, Step};
use crate::syntax::Sources;

/// A derivation's steps are indented no deeper than this, so that its text stays linear.
const DEEPEST_INDENT: usize = 16;

const YES: Style = AnsiColor::Green.on_default().bold();
const NO: Style = AnsiColor::Red.on_default().bold();

/// Whether a file is a member, with its derivation if one was asked for.
pub struct Verdict<'a> {
    pub file: &'a str,
    /// Which of a Similix extension's grammars it was held to.
    pub reading: Option<&'static str>,
    pub notation: &'a Notation,
    pub outcome: Result<Vec<Step<'a>>, Rejection>,
}

/// A line for each file, and under it a line for each step.
pub fn verdicts(verdicts: &[Verdict]) -> String {
    let mut text = String::new();
    for Verdict { file, reading, notation, outcome } in verdicts {
        let (style, words) = if outcome.is_ok() { (YES, "member") } else { (NO, "not a member") };
        let reading = reading.map(|name| format!(", read as a {name} program")).unwrap_or_default();
        text += &format!("{file}: {style}{words}{style:#}{reading}\n");
        text.extend(outcome.iter().flatten().map(|step| step_line(step, notation)));
    }
    text
}

fn step_line(step: &Step, notation: &Notation) -> String {
    let Step { depth, production, choice, part, .. } = *step;
    let indent = "  ".repeat(1 + depth.min(DEEPEST_INDENT));
    let level = if depth > DEEPEST_INDENT { format!("[{depth}] ") } else { String::new() };
    let name = notation.name_text(production);
    let pattern = notation.pattern_text(notation[production].choices[choice].pattern);
    format!("{indent}{level}{NAME}{name}{NAME:#} ::= {pattern}  {FAINT}; {part}{FAINT:#}\n")
}

/// Each coverage comes with the name of its reading, if the subject has several.
pub fn coverage(coverages: &[(Option<&str>, Coverage)], sources: &Sources) -> String {
    let mut text = String::new();
    for (reading, Coverage { notation, total, unused }) in coverages {
        let of = reading.map(|name| format!(" for {name} programs")).unwrap_or_default();
        let ending = if unused.is_empty() { "" } else { " Never used:" };
        text += &format!("\nAlternatives used{of}: {} of {total}.{ending}\n", total - unused.len());
        for &(production, choice) in unused {
            let (name, pattern) =
                (notation.name_text(production), notation.pattern_text(choice.pattern));
            text += &format!("  {NAME}{name}{NAME:#} ::= {pattern}\n");
            let places = place_lines(&choice.places, sources);
            text.extend(places.iter().map(|line| format!("      {line}\n")));
        }
    }
    text
}
