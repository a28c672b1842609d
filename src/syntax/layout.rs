//! Data to indented text, laid out as Scheme code is.
//!
//! Indentation stops at three fifths of the width, and whatever lies deeper is filled like prose.
//! The text is therefore linear in the datum, and the recursion here is bounded by the width.

use pretty::{Arena, DocAllocator, DocBuilder};

use super::{Datum, Kind, writer};

/// The datum as text that reads back as itself, in lines of `width` columns where it can be.
pub fn pretty(datum: &Datum, width: usize) -> String {
    let arena = Arena::new();
    let layout = Layout { arena: &arena, width };
    layout.datum(datum, 0).pretty(width).to_string()
}

/// A longer operator puts its operands under itself rather than beside it.
const LONGEST_HANGING_OPERATOR: usize = 14;

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

struct Layout<'a> {
    arena: &'a Arena<'a>,
    width: usize,
}

/// In each method, `column` is where the text starts if every list around it is broken.
impl<'a> Layout<'a> {
    fn datum(&self, datum: &Datum, column: usize) -> Doc<'a> {
        if datum.children().is_empty() {
            return self.arena.text(datum.to_string());
        }
        if column > self.width * 3 / 5 {
            return self.filled(datum, column);
        }
        if let Some((prefix, quoted)) = writer::abbreviation(datum) {
            return self.after(prefix.to_owned(), column, |column| self.datum(quoted, column));
        }
        let items = datum.children();
        let inside = match &datum.kind {
            Kind::Labelled(label, _) => {
                let labelled = |column| self.datum(&items[0], column);
                return self.after(format!("#{label}="), column, labelled);
            }
            Kind::Vector(_) => self.after("#(".into(), column, |column| self.stack(items, column)),
            Kind::Record(_) => self.after("#s".into(), column, |column| self.form(items, column)),
            Kind::Dotted(_) => self.after("(".into(), column, |column| self.dotted(items, column)),
            _ => self.form(items, column),
        };
        inside.append(")").group()
    }

    /// The text, with all the lines of what follows it aligned after it.
    fn after(&self, text: String, column: usize, rest: impl FnOnce(usize) -> Doc<'a>) -> Doc<'a> {
        let length = text.chars().count();
        self.arena.text(text).append(rest(column + length).nest(length as isize))
    }

    /// A proper list, without its closer.
    fn form(&self, items: &[Datum], column: usize) -> Doc<'a> {
        let (operator, operands) = (&items[0], &items[1..]);
        let Some(name) = operator.as_symbol().filter(|_| !operands.is_empty()) else {
            return self.after("(".into(), column, |column| self.stack(items, column));
        };
        let opening = format!("({operator}");
        let is_long = opening.len() > LONGEST_HANGING_OPERATOR + 1;
        let header_length = header_length(name.as_str(), operands);
        let Some(header_length) = header_length.or(is_long.then_some(0)) else {
            return self.after(opening + " ", column, |column| self.stack(operands, column));
        };
        let (header, body) = operands.split_at(header_length.min(operands.len()));
        let header = match header {
            [] => self.arena.text(opening),
            [label, bindings] if label.as_symbol().is_some() => {
                self.after(format!("{opening} {label} "), column, |at| self.datum(bindings, at))
            }
            _ => self.after(opening + " ", column, |column| self.stack(header, column)),
        };
        if body.is_empty() {
            return header;
        }
        header.append(self.arena.line().append(self.stack(body, column + 2)).nest(2))
    }

    fn dotted(&self, items: &[Datum], column: usize) -> Doc<'a> {
        let (items, tail) = items.split_at(items.len() - 1);
        let tail = self.after(". ".into(), column, |column| self.datum(&tail[0], column));
        self.stack(items, column).append(self.arena.line()).append(tail)
    }

    /// Items one under another; or, if they are all atoms, as many to a line as fit.
    fn stack(&self, items: &[Datum], column: usize) -> Doc<'a> {
        let are_atoms = items.iter().all(|item| item.children().is_empty());
        let gap = if are_atoms { self.arena.softline() } else { self.arena.line() };
        self.arena.intersperse(items.iter().map(|item| self.datum(item, column)), gap.into_doc())
    }

    /// The datum with no indentation of its own.
    fn filled(&self, datum: &Datum, column: usize) -> Doc<'a> {
        let room = self.width.saturating_sub(column).max(self.width / 3);
        let mut lines: Vec<String> = Vec::new();
        for word in writer::word_to_a_line(datum).lines() {
            match lines.last_mut().filter(|line| line.len() + word.len() < room) {
                Some(line) => line.extend([" ", word]),
                None => lines.push(word.to_owned()),
            }
        }
        self.arena.intersperse(lines, self.arena.line().into_doc()).group()
    }
}

/// For a form with a body, how many operands come before the body.
fn header_length(keyword: &str, operands: &[Datum]) -> Option<usize> {
    match keyword {
        "begin" | "speculate" | "with-bindings" | "case-lambda" | "delay" => Some(0),
        "let" if operands[0].as_symbol().is_some() => Some(2),
        "do" | "receive" => Some(2),
        "residual-call" | "shaped-call" => Some(4),
        "shaped-return" => Some(5),
        "residual-let" => Some(1),
        "lambda" | "λ" | "let" | "let*" | "letrec" | "letrec*" | "let-values" | "let*-values"
        | "let-syntax" | "letrec-syntax" | "fluid-let" | "parameterize" | "when" | "unless"
        | "case" | "match" | "guard" | "syntax-rules" => Some(1),
        _ => keyword.starts_with("define").then_some(1),
    }
}
