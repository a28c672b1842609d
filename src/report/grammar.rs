//! Grammars as BNF.

use anstyle::{AnsiColor, Style};

use crate::grammar::{self, Brief, Notation, Piece, WIDTH};
use crate::syntax::Datum;

/// For each choice of each production, the arguments of a run that uses it, if any were found.
pub type Inputs = [Vec<Option<Vec<Datum>>>];

pub(super) const NO_INPUT: &str = "no input found";

const DEFINED: Style = AnsiColor::Cyan.on_default().bold();
pub const NAME: Style = AnsiColor::Cyan.on_default();
const CLASS: Style = AnsiColor::Magenta.on_default();
pub const FAINT: Style = Style::new().dimmed();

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
