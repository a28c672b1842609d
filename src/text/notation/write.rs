//! A grammar as text.

use std::fmt::{self, Write};

use crate::grammar::{Piece, Style};
use crate::support::deeper;
use crate::syntax::is_active;
use crate::text::{Grammar, Pattern, RuleId};

const WIDTH: usize = 100;
/// A rule with more alternatives than this puts several on a line.
const MOST_LINES: usize = 12;
/// A longer literal is written as one for each of its lines.
const LONGEST_LITERAL: usize = 70;

/// A literal as the notation has it.
pub fn quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' | '\r' => quoted.extend(c.escape_default()),
            _ if c.is_control() || is_active(c) => _ = write!(quoted, "\\x{:x};", c as u32),
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}

/// How tightly the surroundings of a pattern bind.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Choice,
    Sequence,
    Suffix,
}

fn piece(style: Style, text: impl Into<String>) -> Piece {
    Piece { style, text: text.into() }
}

fn width(pieces: &[Piece]) -> usize {
    pieces.iter().map(|piece| piece.text.chars().count()).sum()
}

/// Adds a line from this column on, broken at its spaces where it is too wide, and gives the
/// column at which it ends.
fn fill(
    line: &[Piece],
    mut column: usize,
    indent: usize,
    most: usize,
    out: &mut Vec<Piece>,
) -> usize {
    for (position, word) in line.split(|piece| piece.text == " ").enumerate() {
        if position > 0 {
            let fits = column + 1 + width(word) <= most;
            out.push(piece(
                Style::Plain,
                if fits { " ".into() } else { format!("\n{:indent$}", "") },
            ));
            column = if fits { column + 1 } else { indent };
        }
        column += width(word);
        out.extend_from_slice(word);
    }
    column
}

impl Grammar {
    /// With its angle brackets.
    pub fn name(&self, rule: RuleId) -> String {
        match self[rule].hint {
            Some(hint) => format!("<{}>", hint.name.as_str()),
            None => format!("<{}>", rule.0),
        }
    }

    /// A pattern in lines of this width, where it can be broken.
    pub fn pattern_pieces(&self, pattern: &Pattern, width: usize) -> Vec<Piece> {
        let mut pieces = Vec::new();
        fill(&self.on_one_line(pattern), 0, 2, width, &mut pieces);
        pieces
    }

    fn on_one_line(&self, pattern: &Pattern) -> Vec<Piece> {
        let mut pieces = Vec::new();
        self.write(pattern, Binding::Choice, &mut pieces);
        pieces
    }

    /// The whole grammar, in lines.
    pub fn pieces(&self) -> Vec<Piece> {
        let mut all = Vec::new();
        for (index, rule) in self.rules.iter().enumerate() {
            let name = self.name(index.into());
            let margin = name.chars().count() + " ::= ".len();
            all.extend([piece(Style::Defined, name), piece(Style::Mark, " ::= ")]);
            let mut alternatives: Vec<_> =
                rule.body.alternatives().iter().map(|one| self.on_one_line(one)).collect();
            alternatives.extend(rule.body.is_nothing().then(|| self.on_one_line(&rule.body)));
            let total: usize = alternatives.iter().map(|one| width(one) + " | ".len()).sum();
            let is_packed = margin + total <= WIDTH || alternatives.len() > MOST_LINES;
            let mut column = margin;
            for (position, alternative) in alternatives.into_iter().enumerate() {
                if position > 0 {
                    let fits = is_packed && column + " | ".len() + width(&alternative) <= WIDTH;
                    let gap = if fits { " ".into() } else { format!("\n{:1$}", "", margin - 2) };
                    all.extend([piece(Style::Plain, gap), piece(Style::Mark, "| ")]);
                    column = if fits { column + " | ".len() } else { margin };
                }
                column = fill(&alternative, column, margin + 2, WIDTH, &mut all);
            }
            all.push(piece(Style::Plain, "\n"));
        }
        all
    }

    fn write(&self, pattern: &Pattern, around: Binding, out: &mut Vec<Piece>) {
        let mark = |text| piece(Style::Mark, text);
        let write = |part: &Pattern, around, out: &mut _| deeper(|| self.write(part, around, out));
        let is_optional = pattern.alternatives().iter().any(Pattern::is_empty);
        let needs_group = match pattern {
            _ if pattern.is_empty() || pattern.is_nothing() => false,
            Pattern::Choice(_) if !is_optional => around > Binding::Choice,
            Pattern::Choice(_) | Pattern::Sequence(_) | Pattern::Repeat(_) => {
                around == Binding::Suffix
            }
            _ => false,
        };
        out.extend(needs_group.then(|| mark("(")));
        match pattern {
            _ if pattern.is_empty() => out.push(piece(Style::Plain, "\"\"")),
            _ if pattern.is_nothing() => out.push(piece(Style::Class, "<nothing>")),
            Pattern::Literal(text, _)
                if text.len() > LONGEST_LITERAL && around < Binding::Suffix =>
            {
                for (position, line) in text.split_inclusive('\n').enumerate() {
                    out.extend((position > 0).then(|| piece(Style::Plain, " ")));
                    out.push(piece(Style::Plain, quoted(line)));
                }
            }
            Pattern::Literal(text, _) => out.push(piece(Style::Plain, quoted(text))),
            Pattern::Class(chars, _) => out.push(piece(Style::Class, chars.to_string())),
            Pattern::Sort(sort, _) => out.push(piece(Style::Class, format!("<{}>", sort.name()))),
            &Pattern::Rule(rule, _) => out.push(piece(Style::Name, self.name(rule))),
            Pattern::Repeat(item) => {
                write(item, Binding::Suffix, out);
                out.push(mark("*"));
            }
            Pattern::Choice(choices) if is_optional => {
                let others = choices.iter().filter(|one| !one.is_empty()).cloned();
                write(&Pattern::choice(others), Binding::Suffix, out);
                out.push(mark("?"));
            }
            Pattern::Choice(choices) => {
                for (position, one) in choices.iter().enumerate() {
                    if position > 0 {
                        out.extend([piece(Style::Plain, " "), mark("| ")]);
                    }
                    write(one, Binding::Sequence, out);
                }
            }
            Pattern::Sequence(items) => {
                for (position, (item, is_repeated)) in with_pluses(items).into_iter().enumerate() {
                    out.extend((position > 0).then(|| piece(Style::Plain, " ")));
                    write(item, if is_repeated { Binding::Suffix } else { Binding::Sequence }, out);
                    out.extend(is_repeated.then(|| mark("+")));
                }
            }
        }
        out.extend(needs_group.then(|| mark(")")));
    }
}

/// The items of a sequence, in which `x x*` is one that is marked as repeated.
fn with_pluses(mut items: &[Pattern]) -> Vec<(&Pattern, bool)> {
    let mut backwards = Vec::new();
    while let [before @ .., last] = items {
        let repeated = if let Pattern::Repeat(item) = last { Some(&**item) } else { None };
        let repeated = repeated.filter(|item| before.ends_with(item.items()));
        backwards.push((repeated.unwrap_or(last), repeated.is_some()));
        items = &before[..before.len() - repeated.map_or(0, |item| item.items().len())];
    }
    backwards.reverse();
    backwards
}

impl fmt::Display for Grammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pieces().iter().try_for_each(|piece| out.write_str(&piece.text))
    }
}
