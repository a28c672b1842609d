//! Text to data. The parser keeps its own stack, so data may be nested to any depth.

use std::collections::VecDeque;

use lalrpop_util::{ParseError, lalrpop_mod};

use super::{Atom, Datum, FileId, Lexer, Mode, Number, Span, Token, labels};
use crate::diagnostic::{Diagnostic, Result};

lalrpop_mod!(parser, "/datum.rs");

/// Every datum in the text. With [`FileId::NONE`] no span is known.
pub fn read_all(text: &str, file: FileId) -> Result<Vec<Datum>> {
    parse(Lexer::new(text, file, Mode::Data).with_braces(is_racket(text)), text, file)
}

/// Every datum in the text, as if it began with `#!fold-case`.
pub fn read_folded(text: &str, file: FileId) -> Result<Vec<Datum>> {
    parse(Lexer::new(text, file, Mode::Data).with_braces(is_racket(text)).folding(), text, file)
}

/// The forms of a program, and whether they were folded to lower case. They are if it spells
/// `define` only with capitals, as was usual when Scheme ignored case.
pub fn read_program(text: &str, file: FileId) -> Result<(Vec<Datum>, bool)> {
    let mut forms = read_all(text, file)?;
    let suspects = if text.contains("#s(") { &forms[..] } else { &[] };
    if let Some(record) = suspects.iter().flat_map(Datum::parts).find(|part| part.is_record()) {
        return Err(Diagnostic::error(record.span, "a record as a constant is not supported"));
    }
    if let Some(form) = language_form(text) {
        forms.splice(..0, read_all(form, FileId::NONE)?);
    }
    if has_capital_keywords(&forms) {
        Ok((read_folded(text, file)?, true))
    } else {
        Ok((forms, false))
    }
}

/// The form that says what a `#lang` line before the first form does.
fn language_form(text: &str) -> Option<&'static str> {
    let mut header = text.lines().take_while(|line| !line.starts_with('('));
    let language = header.find_map(|line| line.trim_start().strip_prefix("#lang "))?;
    match language.trim().split(['/', ' ', ';']).next()? {
        "racket" | "scheme" | "typed" | "plai" => Some("(require racket)"),
        "r6rs" => Some("(import (rnrs))"),
        "r7rs" => Some("(import (scheme base))"),
        _ => None,
    }
}

fn is_racket(text: &str) -> bool {
    language_form(text) == Some("(require racket)")
}

/// Whether these forms define things only with `DEFINE`, `Define` and the like.
pub fn has_capital_keywords(forms: &[Datum]) -> bool {
    let mut keywords = (forms.iter())
        .filter_map(|form| Some(form.as_list()?.first()?.as_symbol()?.as_str()))
        .filter(|head| head.get(..6).is_some_and(|start| start.eq_ignore_ascii_case("define")))
        .peekable();
    keywords.peek().is_some() && keywords.all(|keyword| !keyword.starts_with("define"))
}

/// The first datum and the byte offset after it. What follows is not looked at.
pub fn read_first(text: &str) -> Result<Option<(Datum, usize)>> {
    let mut lexer = Lexer::new(text, FileId::NONE, Mode::Data);
    let (mut wanted, mut offset) = (1usize, 0);
    let tokens = std::iter::from_fn(|| {
        let next = if wanted == 0 { None } else { lexer.next() }?;
        if let Ok((_, token, end)) = &next {
            offset = *end;
            match token {
                _ if lexer.depth() > 0 => {}
                Token::Comment => wanted += 1,
                Token::Prefix(_) | Token::Label(_) => {}
                _ => wanted -= 1,
            }
        }
        Some(next)
    });
    let first = parse(tokens, text, FileId::NONE)?.pop();
    Ok(first.map(|datum| (datum, offset)))
}

fn parse(
    tokens: impl Iterator<Item = Result<(usize, Token, usize)>>,
    text: &str,
    file: FileId,
) -> Result<Vec<Datum>> {
    let mut has_references = false;
    let tokens =
        tokens.inspect(|next| has_references |= matches!(next, Ok((_, Token::Reference(_), _))));
    let data =
        parser::DataParser::new().parse(file, text, tokens).map_err(|error| match error {
            ParseError::User { error } => error,
            ParseError::UnrecognizedEof { location, .. }
            | ParseError::InvalidToken { location } => {
                let span = Span::new(file, location, location);
                Diagnostic::error(span, "expected a datum, but the text ends here")
            }
            ParseError::UnrecognizedToken { token: (start, token, end), .. }
            | ParseError::ExtraToken { token: (start, token, end) } => {
                let span = Span::new(file, start, end);
                match token {
                    Token::Close => {
                        let found = &text[start..end];
                        Diagnostic::error(span, format!("expected a datum, found `{found}`"))
                    }
                    Token::Dot => misplaced_dot(span),
                    _ => Diagnostic::error(span, "more than one datum follows the dot")
                        .help("a dotted list ends with exactly one tail, as in `(a b . c)`"),
                }
            }
        })?;
    if has_references {
        data.iter().try_for_each(labels::check)?;
    }
    Ok(data)
}

fn misplaced_dot(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, "unexpected `.`")
        .help("a dot stands before the tail of a list, as in `(a b . c)`")
}

/// Racket's `(a . < . b)`, which is `(< a b)`. `dot` is the second.
pub fn infix(text: &str, sides: [Vec<Datum>; 2], head: Datum, dot: Span) -> Result<Chain> {
    if !is_racket(text) || sides.iter().any(Vec::is_empty) {
        return Err(misplaced_dot(dot));
    }
    Ok(Chain::proper([head].into_iter().chain(sides.into_iter().flatten()).collect()))
}

/// A list that can still grow at the front, so that `(a . (b . (c ...)))` is read in linear time.
pub struct Chain {
    items: VecDeque<Datum>,
    tail: Option<Box<Datum>>,
}

impl Chain {
    pub fn proper(items: Vec<Datum>) -> Self {
        Self { items: items.into(), tail: None }
    }

    pub fn tail(tail: Datum) -> Self {
        Self { items: VecDeque::new(), tail: Some(Box::new(tail)) }
    }

    /// `(items ... . self)`
    pub fn after(mut self, items: Vec<Datum>, dot: Span) -> Result<Self> {
        if items.is_empty() {
            return Err(misplaced_dot(dot));
        }
        items.into_iter().rev().for_each(|item| self.items.push_front(item));
        Ok(self)
    }

    pub fn finish(self, span: Span) -> Datum {
        match self.tail {
            None => Datum::list(self.items.into(), span),
            Some(tail) => Datum::dotted(self.items.into(), *tail, span),
        }
    }
}

/// The bytevector with these elements.
pub fn bytevector(items: &[Datum]) -> Result<Atom> {
    let byte = |item: &Datum| match item.as_atom() {
        Some(&Atom::Number(Number::Small(byte @ 0..=255))) => Ok(byte as u8),
        _ => Err(Diagnostic::error(item.span, "a bytevector holds only integers from 0 to 255")),
    };
    items.iter().map(byte).collect::<Result<_>>().map(Atom::Bytes)
}
