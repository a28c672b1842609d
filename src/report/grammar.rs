//! Grammars, and the answers that `check` gives in their terms.

use anstyle::{AnsiColor, Style};

use crate::grammar::{self, Brief, Notation, Piece, Rejection, Step, WIDTH};
use crate::syntax::Datum;

/// A derivation's steps are indented no deeper than this, so that its text stays linear.
const DEEPEST_INDENT: usize = 16;

/// For each choice of each production, the arguments of a run that uses it, if any were found.
pub type Inputs = [Vec<Option<Vec<Datum>>>];

pub(super) const NO_INPUT: &str = "no input found";

const DEFINED: Style = AnsiColor::Cyan.on_default().bold();
pub const NAME: Style = AnsiColor::Cyan.on_default();
const CLASS: Style = AnsiColor::Magenta.on_default();
pub const FAINT: Style = Style::new().dimmed();
const YES: Style = AnsiColor::Green.on_default().bold();
const NO: Style = AnsiColor::Red.on_default().bold();

pub fn grammar(notation: &Notation) -> String {
    painted(notation.pieces(WIDTH))
}

pub fn text_grammar(grammar: &crate::text::Grammar) -> String {
    painted(grammar.pieces())
}

/// With a comment on each alternative that has no input, and a count at the end.
pub fn witnessed_grammar(notation: &Notation, inputs: &Inputs) -> String {
    let remark = |rule: usize, choice: usize| inputs[rule][choice].is_none().then_some(NO_INPUT);
    painted(notation.remarked_pieces(WIDTH, &remark)) + &comment(&count_of(inputs))
}

pub(super) fn count_of(inputs: &Inputs) -> String {
    let (found, all) = (inputs.iter().flatten().flatten().count(), inputs.iter().flatten().count());
    format!("An input was found for {found} of {all} alternatives.")
}

pub fn brief_grammar(brief: &Brief) -> String {
    comment(heading_of(brief)) + &painted(brief.notation.pieces(brief.width))
}

pub(super) fn heading_of(brief: &Brief) -> &'static str {
    match brief.is_wider {
        true => "Wider than the full grammar: similar rules are merged, but no operator is added.",
        false => "The full grammar, since it is brief already.",
    }
}

fn comment(text: &str) -> String {
    format!("{FAINT}; {text}{FAINT:#}\n")
}

fn painted(pieces: Vec<Piece>) -> String {
    let painted = |Piece { style, text }| {
        let style = match style {
            grammar::Style::Plain => return text,
            grammar::Style::Defined => DEFINED,
            grammar::Style::Name => NAME,
            grammar::Style::Class => CLASS,
            grammar::Style::Mark => FAINT,
        };
        format!("{style}{text}{style:#}")
    };
    pieces.into_iter().map(painted).collect()
}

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
