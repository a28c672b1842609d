//! The notation as text: aligned rules, with long alternatives wrapped as Scheme code would be.

use std::convert::Infallible;

use pretty::{Arena, DocAllocator, DocBuilder, Render, RenderAnnotated};

use super::{Item, Notation, Pattern, PatternId, Production, ProductionId, Sequence, marks};
use crate::grammar::stem_text;
use crate::support::deeper;
use crate::syntax::Atom;

/// A run of text in one style.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub style: Style,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Parentheses, white space, and atoms that stand for themselves.
    Plain,
    /// The name before `::=`.
    Defined,
    /// The name of a rule, in a pattern.
    Name,
    /// `C`, `ID-x`, `<symbol>` and the other predefined classes.
    Class,
    /// `::=`, `|`, `...` and comments
    Mark,
}

type Doc<'a> = DocBuilder<'a, Arena<'a, Style>, Style>;

/// The usual width of a grammar. More is asked for only to save lines.
pub const WIDTH: usize = 100;
/// A longer name does not push the other rules' `::=` to the right.
const LONGEST_ALIGNED_NAME: usize = 28;
/// Operands line up after an operator of at most this length; after a longer one they are indented.
const LONGEST_HANGING_OPERATOR: usize = 6;
/// The forms whose first operand stays beside the keyword, with a body indented below.
const BINDERS: [&str; 11] = [
    "define",
    "lambda",
    "let",
    "let*",
    "letrec",
    "letrec*",
    "case",
    "do",
    "when",
    "unless",
    "define-record-type",
];

impl Notation {
    #[cfg(test)]
    pub fn to_text(&self, width: usize) -> String {
        self.pieces(width).into_iter().map(|piece| piece.text).collect()
    }

    /// Every rule, cut up for colouring, in lines of at most `width` characters where atoms allow.
    pub fn pieces(&self, width: usize) -> Vec<Piece> {
        self.remarked_pieces(width, &|_, _| None)
    }

    /// `remark` gives the comment, if any, on each choice of each production.
    pub fn remarked_pieces(
        &self,
        width: usize,
        remark: &dyn Fn(usize, usize) -> Option<&'static str>,
    ) -> Vec<Piece> {
        let lengths = self.productions.iter().map(|rule| rule.name.as_str().chars().count());
        let column = lengths.filter(|&length| length <= LONGEST_ALIGNED_NAME).max().unwrap_or(0);
        let mut pieces = Pieces::default();
        for (index, production) in self.productions.iter().enumerate() {
            let arena = Arena::new();
            let layout = Layout { notation: self, arena: &arena };
            let remarks: Vec<_> =
                (0..production.choices.len()).map(|at| remark(index, at)).collect();
            let doc = layout.production(production, &remarks, column, width > WIDTH);
            let Ok(()) = doc.render_raw(width, &mut pieces);
        }
        pieces.done
    }

    /// `<name>`
    pub fn name_text(&self, production: ProductionId) -> String {
        format!("<{}>", self[production].name)
    }

    /// One pattern, on one line.
    pub fn pattern_text(&self, pattern: PatternId) -> String {
        self.pattern_pieces(pattern, u32::MAX as usize)
            .into_iter()
            .map(|piece| piece.text)
            .collect()
    }

    pub fn pattern_pieces(&self, pattern: PatternId, width: usize) -> Vec<Piece> {
        let arena = Arena::new();
        let mut pieces = Pieces::default();
        let doc = Layout { notation: self, arena: &arena }.pattern(pattern);
        let Ok(()) = doc.render_raw(width, &mut pieces);
        pieces.done
    }
}

struct Layout<'a> {
    notation: &'a Notation,
    arena: &'a Arena<'a, Style>,
}

impl<'a> Layout<'a> {
    fn styled(&self, style: Style, text: impl Into<String>) -> Doc<'a> {
        self.arena.text(text.into()).annotate(style)
    }

    /// If it `is_packed`, lists run on as words do.
    fn production(
        &self,
        production: &Production,
        remarks: &[Option<&str>],
        column: usize,
        is_packed: bool,
    ) -> Doc<'a> {
        let arena = self.arena;
        let length = production.name.as_str().chars().count();
        // Words run on, as in `+ | - | *`, unless they are one or two among lists.
        let words = production.choices.iter().take_while(|c| self.is_word(c.pattern)).count();
        let running = if words > 2 || words == production.choices.len() { words } else { 0 };
        let running = if is_packed { production.choices.len() } else { running };
        let mut choices = arena.nil();
        for (index, choice) in production.choices.iter().enumerate() {
            let pattern = self.pattern(choice.pattern);
            let bar = self.styled(Style::Mark, "|") + " ";
            choices += match index {
                0 => pattern,
                _ if index < running && remarks[index - 1].or(remarks[index]).is_none() => {
                    (arena.line() + bar + pattern).group()
                }
                _ => arena.hardline() + bar + pattern,
            };
            choices += remarks[index].map(|text| self.styled(Style::Mark, format!("  ; {text}")));
        }
        self.styled(Style::Defined, format!("<{}>", production.name))
            + arena.text(" ".repeat(column.saturating_sub(length) + 1))
            + self.styled(Style::Mark, "::=")
            + " "
            + choices.nest((column.max(length) + "<> ::".len()) as isize)
            + arena.hardline()
    }

    fn is_word(&self, pattern: PatternId) -> bool {
        let Some(sequence) = self.notation[pattern].sequence() else { return true };
        let quoted = self.notation.quoted(sequence);
        quoted.is_some_and(|datum| self.notation[datum].sequence().is_none())
    }

    fn pattern(&self, pattern: PatternId) -> Doc<'a> {
        deeper(|| match &self.notation[pattern] {
            Pattern::Atom(atom) => self.arena.text(marks::literal(atom)),
            Pattern::Stem(stem) => self.styled(Style::Class, stem_text(*stem)),
            Pattern::Constant => self.styled(Style::Class, "C"),
            class @ (Pattern::Sort(_) | Pattern::Nothing) => {
                self.styled(Style::Class, format!("<{}>", marks::predefined_name(class)))
            }
            Pattern::Production(id) => self.styled(Style::Name, self.notation.name_text(*id)),
            Pattern::List(sequence) => match self.notation.quoted(sequence) {
                Some(datum) => self.arena.text("'") + self.pattern(datum),
                None => self.sequence("(", sequence),
            },
            Pattern::Vector(sequence) => self.sequence("#(", sequence),
            Pattern::Record(sequence) => self.sequence("#s(", sequence),
            Pattern::Bytes(sequence) => self.sequence("#u8(", sequence),
        })
    }

    fn sequence(&self, opener: &'static str, sequence: &Sequence) -> Doc<'a> {
        let arena = self.arena;
        let items = sequence.items.iter().map(|item| match item.is_repeated {
            true => self.pattern(item.pattern) + " " + self.styled(Style::Mark, "..."),
            false => self.pattern(item.pattern),
        });
        let mut parts =
            items.chain(sequence.tail.map(|tail| arena.text(". ") + self.pattern(tail)));
        // Short lists of words, such as a record's fields, run on as words do.
        let is_flat = |item: &Item| {
            let mut parts =
                self.notation[item.pattern].sequence().into_iter().flat_map(|s| &s.items);
            parts.all(|part| matches!(self.notation[part.pattern], Pattern::Atom(_)))
        };
        let fills = sequence.items.iter().all(|item| self.is_word(item.pattern) || is_flat(item));
        let gap = if fills { arena.softline() } else { arena.line() };
        let operator = match &sequence.items[..] {
            [head, _, ..] if opener == "(" && !head.is_repeated => {
                match self.notation[head.pattern] {
                    Pattern::Atom(Atom::Symbol(name)) => Some(name.as_str()),
                    _ => None,
                }
            }
            _ => None,
        };
        let mut next = || parts.next().unwrap_or_else(|| arena.nil());
        let inside = match operator {
            Some(keyword) if BINDERS.contains(&keyword) => {
                let is_named_let = keyword == "let"
                    && matches!(sequence.items[..], [_, name, bindings, _, ..]
                        if self.is_word(name.pattern) && !self.is_word(bindings.pattern));
                let mut heading = next() + " " + next();
                if is_named_let {
                    heading += arena.space() + next();
                }
                heading + arena.concat(parts.map(|part| gap.clone() + part)).nest(2)
            }
            Some(short) if short.len() <= LONGEST_HANGING_OPERATOR => {
                next() + " " + arena.intersperse(parts, gap).align()
            }
            Some(_) => arena.intersperse(parts, gap).nest(2),
            None => arena.intersperse(parts, gap).align(),
        };
        (arena.text(opener) + inside + ")").align().group()
    }
}

#[derive(Default)]
struct Pieces {
    done: Vec<Piece>,
    /// Annotations are never nested.
    style: Option<Style>,
}

impl Render for Pieces {
    type Error = Infallible;

    fn write_str(&mut self, text: &str) -> Result<usize, Infallible> {
        let style = self.style.unwrap_or(Style::Plain);
        match self.done.last_mut() {
            Some(last) if last.style == style => last.text.push_str(text),
            _ => self.done.push(Piece { style, text: text.to_owned() }),
        }
        Ok(text.len())
    }

    fn fail_doc(&self) -> Infallible {
        unreachable!("no layout here can fail")
    }
}

impl RenderAnnotated<'_, Style> for Pieces {
    fn push_annotation(&mut self, style: &Style) -> Result<(), Infallible> {
        self.style = Some(*style);
        Ok(())
    }

    fn pop_annotation(&mut self) -> Result<(), Infallible> {
        self.style = None;
        Ok(())
    }
}
