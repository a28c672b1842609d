//! Messages about parentheses that do not pair up.
//!
//! Counting finds the fault only at the end of a form or of the file. Indentation shows what the
//! author meant, so each message also points at the first line where the two disagree.

use super::{FileId, Lexer, Mode, Span, Token};
use crate::diagnostic::Diagnostic;

/// The parenthesis at `opener` is still open at the end of the text.
pub fn unclosed(text: &str, file: FileId, mode: Mode, opener: usize) -> Box<Diagnostic> {
    let at = |offset| character_at(text, file, offset);
    let error = Diagnostic::error(at(opener), format!("unclosed `{}`", &text[opener..=opener]));
    let guess = file != FileId::NONE;
    match guess.then(|| left_open(text, mode, opener)).flatten() {
        Some((culprit, next)) if culprit == opener => {
            error.label(at(next), "by its indentation, this comes after it")
        }
        Some((culprit, next)) => error
            .label(at(culprit), "this may be the one that lacks its closer")
            .label(at(next), "by its indentation, this comes after it"),
        None => error.note("the text ends before it is closed"),
    }
}

/// The parenthesis at `closer` closes nothing.
pub fn unopened(text: &str, file: FileId, mode: Mode, closer: usize) -> Box<Diagnostic> {
    let at = |offset| character_at(text, file, offset);
    let message = format!("unexpected `{}`: nothing is open here", &text[closer..=closer]);
    let error = Diagnostic::error(at(closer), message);
    match (file != FileId::NONE).then(|| closed_early(&text[..closer], mode)).flatten() {
        Some(early) => error.label(at(early), "by the indentation, this ends the form too early"),
        None => error,
    }
}

/// A parenthesis is closed by a bracket, or the reverse.
pub fn mismatched(text: &str, file: FileId, opener: usize, closer: usize) -> Box<Diagnostic> {
    let at = |offset| character_at(text, file, offset);
    let (open, close) = (&text[opener..=opener], &text[closer..=closer]);
    Diagnostic::error(at(closer), format!("`{close}` cannot close `{open}`"))
        .label(at(opener), "opened here")
}

fn character_at(text: &str, file: FileId, offset: usize) -> Span {
    Span::new(file, offset, text.ceil_char_boundary(offset + 1))
}

/// A token with its place in the layout.
struct Placed {
    token: Token,
    start: usize,
    end: usize,
    column: usize,
    /// The column of the first token on its line.
    indent: usize,
}

impl Placed {
    fn opens(&self) -> bool {
        matches!(self.token, Token::Open | Token::OpenVector | Token::OpenBytes | Token::OpenRecord)
    }

    fn begins_line(&self) -> bool {
        self.column == self.indent && self.token != Token::Close
    }
}

fn placed(text: &str, mode: Mode) -> impl Iterator<Item = Placed> {
    let (mut seen, mut column, mut indent) = (0, 0, None);
    // Without a file the lexer makes no guess of its own, which would come back here.
    let tokens = Lexer::new(text, FileId::NONE, mode).map_while(Result::ok);
    tokens.map(move |(start, token, end)| {
        for character in text[seen..start].chars() {
            match character {
                '\n' | '\r' => (column, indent) = (0, None),
                '\t' => column += 8 - column % 8,
                _ => column += 1,
            }
        }
        seen = start;
        Placed { token, start, end, column, indent: *indent.get_or_insert(column) }
    })
}

/// The opener that most likely lacks its closer, and the start of the line that shows it.
///
/// A line indented no further than the line of its opener shows which form is at fault. Within
/// that form, the first line that starts no further right than its opener is a finer clue, though
/// too weak to trust alone: some people hang the body of a `lambda` there.
fn left_open(text: &str, mode: Mode, from: usize) -> Option<(usize, usize)> {
    let mut open: Vec<Placed> = Vec::new();
    let mut clues = Vec::new();
    for next in placed(text, mode).skip_while(|next| next.end <= from) {
        if let Some(top) = open.last().filter(|top| next.begins_line() && next.column <= top.column)
        {
            clues.push((top.end - 1, next.start));
            if next.column <= top.indent {
                return clues.into_iter().find(|&(opener, _)| opener >= top.start);
            }
        }
        if next.opens() {
            open.push(next);
        } else if next.token == Token::Close {
            open.pop();
        }
    }
    clues.first().copied()
}

/// The closer that ended the last unindented form, if indented lines follow it.
fn closed_early(text: &str, mode: Mode) -> Option<usize> {
    let (mut depth, mut closer, mut early) = (0usize, None, None);
    for next in placed(text, mode) {
        if depth == 0 && next.begins_line() {
            early = if next.column == 0 { None } else { early.or(closer) };
        }
        if next.opens() {
            depth += 1;
        } else if next.token == Token::Close {
            (depth, closer) = (depth.saturating_sub(1), Some(next.start));
        }
    }
    early
}
