//! Text to tokens, for Scheme data and for the grammar notation.
//!
//! The lexer also checks that parentheses pair up, so both parsers see one kind of parenthesis
//! and share the messages about them.

use logos::Logos;

use super::numeral::{self, Refusal};
use super::{Atom, FileId, Span, Symbol, balance, spelling};
use crate::diagnostic::{Diagnostic, Result};

/// An iterator over `(start, token, end)`, as lalrpop wants it.
pub struct Lexer<'text> {
    lexemes: logos::Lexer<'text, Lexeme>,
    file: FileId,
    mode: Mode,
    folds: bool,
    /// Whether `{` and `}` are parentheses, as in Racket. Otherwise they may be part of a symbol.
    has_braces: bool,
    /// The offset of each parenthesis that is still open.
    open: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Data,
    /// Also yields [`Token::Bar`] and [`Token::Word`], and reads `\C` as the symbol `C`.
    Notation,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// `(`, `[`, or Racket's `{`
    Open,
    OpenVector,
    OpenBytes,
    OpenRecord,
    /// The closer that matches.
    Close,
    Dot,
    /// `#;`
    Comment,
    /// `'` and its kin, as the symbol that it abbreviates.
    Prefix(Symbol),
    /// `#n=`
    Label(u32),
    /// `#n#`
    Reference(u32),
    Atom(Atom),
    /// In the notation, `|` before white space.
    Bar,
    /// In the notation, a symbol written with no bar or backslash, which may therefore be a mark
    /// such as `C`, `...`, `<x>` or `::=`. Other symbols are atoms.
    Word(Symbol),
}

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[\s\u{feff}\u{200b}\x1a]+")]
#[logos(skip(r";[^\r\n]*", allow_greedy = true))]
enum Lexeme {
    #[regex(r"[(\[]")]
    Open,
    #[token("#(")]
    OpenVector,
    #[regex(r"#v?[uU]8\(")]
    OpenBytes,
    #[token("#s(")]
    OpenRecord,
    #[regex(r"[)\]]")]
    Close,
    #[regex(r"#?('|`|,|,@)")]
    Prefix,
    #[token("#;")]
    DatumComment,
    #[token("#|")]
    BlockComment,
    #[regex(r"#[0-9]+=")]
    Label,
    #[regex(r"#[0-9]+#")]
    Reference,
    #[token("\"")]
    String,
    #[token("#\\")]
    Char,
    #[token("#{")]
    GuileSymbol,
    #[regex(r"#<<[^\r\n]+\r?\n", allow_greedy = true)]
    HereString,
    #[token("#")]
    Hash,
    #[regex(r#"[^\s\u{feff}\u{200b}\x1a()\[\]";'`,#]"#)]
    Word,
}

impl<'text> Lexer<'text> {
    pub fn new(text: &'text str, file: FileId, mode: Mode) -> Self {
        let (folds, has_braces, open) = Default::default();
        Self { lexemes: Lexeme::lexer(text), file, mode, folds, has_braces, open }
    }

    pub fn with_braces(self, has_braces: bool) -> Self {
        Self { has_braces, ..self }
    }

    /// Starts as if after `#!fold-case`.
    pub fn folding(self) -> Self {
        Self { folds: true, ..self }
    }

    /// How many parentheses are open.
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    fn span(&self) -> Span {
        Span::new(self.file, self.lexemes.span().start, self.lexemes.span().end)
    }

    fn error(&self, message: impl Into<String>) -> Box<Diagnostic> {
        Diagnostic::error(self.span(), message)
    }

    /// Makes the current lexeme end at `end`, if that is further on.
    fn extend(&mut self, end: usize) {
        self.lexemes.bump(end.saturating_sub(self.lexemes.span().end));
    }

    fn plain_length(&self, text: &str) -> usize {
        spelling::plain_length(text, self.has_braces)
    }

    /// The token that starts with this lexeme, or none if it starts a comment or a directive.
    fn token(&mut self, lexeme: Lexeme) -> Result<Option<Token>> {
        let (text, after) = (self.lexemes.source(), self.lexemes.span().end);
        Ok(Some(match lexeme {
            Lexeme::Open => self.opened(Token::Open),
            Lexeme::OpenVector => self.opened(Token::OpenVector),
            Lexeme::OpenBytes => self.opened(Token::OpenBytes),
            Lexeme::OpenRecord => self.opened(Token::OpenRecord),
            Lexeme::Close => self.closed()?,
            Lexeme::Prefix => Token::Prefix(spelling::abbreviated(self.lexemes.slice())),
            Lexeme::DatumComment => Token::Comment,
            Lexeme::BlockComment => return self.block_comment().map(|()| None),
            Lexeme::Label | Lexeme::Reference => self.label(lexeme)?,
            Lexeme::String => {
                let mut contents = String::new();
                self.extend(spelling::read_quoted(text, self.file, after - 1, &mut contents)?);
                Token::Atom(Atom::String(contents.into()))
            }
            Lexeme::Char => Token::Atom(Atom::Char(self.character()?)),
            Lexeme::GuileSymbol => self.guile_symbol()?,
            Lexeme::HereString => self.here_string()?,
            Lexeme::Hash => return self.hash(),
            Lexeme::Word if self.has_braces && self.lexemes.slice() == "{" => {
                self.opened(Token::Open)
            }
            Lexeme::Word if self.has_braces && self.lexemes.slice() == "}" => self.closed()?,
            Lexeme::Word => self.word()?,
        }))
    }

    fn opened(&mut self, token: Token) -> Token {
        self.open.push(self.lexemes.span().end as u32 - 1);
        token
    }

    fn closed(&mut self) -> Result<Token> {
        let (text, closer) = (self.lexemes.source(), self.lexemes.span().start);
        let Some(opener) = self.open.pop().map(|offset| offset as usize) else {
            return Err(balance::unopened(text, self.file, self.mode, closer));
        };
        if !matches!(&[opener, closer].map(|offset| text.as_bytes()[offset]), b"()" | b"[]" | b"{}")
        {
            return Err(balance::mismatched(text, self.file, opener, closer));
        }
        Ok(Token::Close)
    }

    fn block_comment(&mut self) -> Result<()> {
        let rest = self.lexemes.remainder().as_bytes();
        let (mut depth, mut length) = (1usize, 0);
        while depth > 0 {
            match rest.get(length..length + 2) {
                Some(b"#|") => (depth, length) = (depth + 1, length + 2),
                Some(b"|#") => (depth, length) = (depth - 1, length + 2),
                Some(_) => length += 1,
                None => {
                    return Err(self
                        .error("this block comment is never closed")
                        .help("block comments nest: each `#|` needs its own `|#`"));
                }
            }
        }
        self.lexemes.bump(length);
        Ok(())
    }

    fn label(&self, lexeme: Lexeme) -> Result<Token> {
        let spelt = self.lexemes.slice();
        let digits = &spelt[1..spelt.len() - 1];
        let label = digits.parse().map_err(|_| self.error("this datum label is too large"))?;
        Ok(if lexeme == Lexeme::Label { Token::Label(label) } else { Token::Reference(label) })
    }

    fn character(&mut self) -> Result<char> {
        let rest = self.lexemes.remainder();
        let first = rest.chars().next().ok_or_else(|| self.error("expected a character"))?;
        let mut length = first.len_utf8();
        if first.is_alphanumeric() {
            length += self.plain_length(&rest[length..]);
        }
        self.lexemes.bump(length);
        spelling::named_character(&rest[..length], self.span())
    }

    /// Guile's `#{two words}#`, or Chez's `#{name unique-name}`.
    fn guile_symbol(&mut self) -> Result<Token> {
        if let Some((names, after)) = self.lexemes.remainder().split_once('}')
            && names.split(' ').count() == 2
            && !after.starts_with('#')
        {
            self.lexemes.bump(names.len() + 1);
            return Ok(Token::Atom(Atom::Symbol(Symbol::new(&names.replace(' ', "~")))));
        }
        let (name, _) = (self.lexemes.remainder().split_once("}#"))
            .ok_or_else(|| self.error("this symbol is never closed by `}#`"))?;
        self.lexemes.bump(name.len() + 2);
        Ok(Token::Atom(Atom::Symbol(Symbol::new(&spelling::without_hex_escapes(name)))))
    }

    /// Racket's `#<<END`: the lines that follow, up to one that is only `END`.
    fn here_string(&mut self) -> Result<Token> {
        let end = self.lexemes.slice()["#<<".len()..].trim_end_matches(['\r', '\n']);
        let (mut lines, mut length) = (Vec::new(), 0);
        for whole in self.lexemes.remainder().split_inclusive('\n') {
            let line = whole.trim_end_matches(['\r', '\n']);
            length += whole.len();
            if line == end {
                self.lexemes.bump(length);
                return Ok(Token::Atom(Atom::String(lines.join("\n").into())));
            }
            lines.push(line);
        }
        Err(self.error(format!("no line `{}` ends this string", spelling::clipped(end))))
    }

    /// A boolean, a number with a prefix, a keyword, a directive or a script line.
    fn hash(&mut self) -> Result<Option<Token>> {
        let rest = self.lexemes.remainder();
        if let Some(length) = script_header_length(rest) {
            self.lexemes.bump(length);
            return Ok(None);
        }
        self.lexemes.bump(self.plain_length(rest));
        let spelt = self.lexemes.slice();
        let atom = match spelt.to_ascii_lowercase().as_str() {
            "#t" | "#true" => Atom::Boolean(true),
            "#f" | "#false" => Atom::Boolean(false),
            "#!eof" => Atom::Opaque(Symbol::new(Atom::EOF)),
            // Racket's regular expressions and tables, as the forms that make them.
            "#rx" => return Ok(Some(Token::Prefix(Symbol::new("regexp")))),
            "#px" => return Ok(Some(Token::Prefix(Symbol::new("pregexp")))),
            table @ ("#hash" | "#hasheq" | "#hasheqv") => {
                return Ok(Some(Token::Prefix(Symbol::new(table))));
            }
            "#!void" | "#!unspecific" | "#!default" | "#!unbound" => {
                Atom::Opaque(Symbol::new("unspecified"))
            }
            "#!r5rs" | "#!r6rs" | "#!r7rs" | "#!chezscheme" => return Ok(None),
            directive @ ("#!fold-case" | "#!no-fold-case") => {
                self.folds = directive == "#!fold-case";
                return Ok(None);
            }
            lower if spelling::is_hash_symbol(lower) => Atom::Symbol(self.symbol(spelt)),
            _ => self.number(spelt)?.ok_or_else(|| self.unknown_syntax(spelt))?,
        };
        Ok(Some(Token::Atom(atom)))
    }

    fn unknown_syntax(&self, spelt: &str) -> Box<Diagnostic> {
        let error = self.error(format!("unknown syntax `{}`", spelling::clipped(spelt)));
        if spelt.starts_with("#<") {
            return error.note("`#<...>` is how Scheme prints a value that cannot be read back");
        }
        error
    }

    fn number(&self, spelt: &str) -> Result<Option<Atom>> {
        let cause = match numeral::read(spelt, 10) {
            Ok(number) => return Ok(Some(Atom::Number(number))),
            Err(Refusal::NotANumber) => return Ok(None),
            Err(Refusal::Complex) => "complex numbers are not supported",
            Err(Refusal::ZeroDenominator) => "this fraction has a zero denominator",
            Err(Refusal::TooLarge) => "this exponent is too large for an exact number",
        };
        Err(self.error(cause))
    }

    fn symbol(&self, name: &str) -> Symbol {
        if self.folds { Symbol::new(&name.to_lowercase()) } else { Symbol::new(name) }
    }

    /// A number, a symbol, a dot or a bar.
    fn word(&mut self) -> Result<Token> {
        let (text, start) = (self.lexemes.source(), self.lexemes.span().start);
        if self.is_bar(&text[start..]) {
            return Ok(Token::Bar);
        }
        let end = start + self.plain_length(&text[start..]);
        if text[end..].starts_with(['|', '\\']) && !self.is_bar(&text[end..]) {
            return self.escaped_symbol();
        }
        self.extend(end);
        let spelt = &text[start..end];
        if spelt.ends_with('\x1b') && text[end..].starts_with('[') {
            return Err(self.error("this text holds a terminal's colour codes"));
        }
        Ok(match self.number(spelt)? {
            Some(number) => Token::Atom(number),
            None if spelt == "." => Token::Dot,
            None if self.mode == Mode::Notation => Token::Word(self.symbol(spelt)),
            None => Token::Atom(Atom::Symbol(self.symbol(spelt))),
        })
    }

    fn is_bar(&self, rest: &str) -> bool {
        self.mode == Mode::Notation
            && (rest.strip_prefix('|'))
                .is_some_and(|after| after.chars().next().is_none_or(char::is_whitespace))
    }

    /// A symbol with bars or backslashes in its spelling.
    fn escaped_symbol(&mut self) -> Result<Token> {
        let (text, start) = (self.lexemes.source(), self.lexemes.span().start);
        let (mut name, mut end) = (String::new(), start);
        loop {
            let rest = &text[end..];
            if rest.starts_with('|') && !self.is_bar(rest) {
                end = spelling::read_quoted(text, self.file, end, &mut name)?;
            } else if let Some((character, length)) = spelling::hex_escape(rest) {
                name.push(character);
                end += length;
            } else if rest.starts_with('\\') {
                if self.mode == Mode::Data || end > start {
                    name.push('\\');
                }
                end += 1;
            } else {
                let plain = &rest[..self.plain_length(rest)];
                if plain.is_empty() {
                    break;
                }
                name += &if self.folds { plain.to_lowercase() } else { plain.to_owned() };
                end += plain.len();
            }
        }
        self.extend(end);
        Ok(Token::Atom(Atom::Symbol(Symbol::new(&name))))
    }
}

/// The length, after its `#`, of a `#lang` line, a `#!/bin/...` line, or Guile's `#! ... !#`.
fn script_header_length(rest: &str) -> Option<usize> {
    let line = || rest.find(['\r', '\n']).unwrap_or(rest.len());
    if rest.starts_with("lang ") {
        return Some(line());
    }
    rest.strip_prefix('!').filter(|after| after.starts_with(['/', ' ', '\t', '\r', '\n']))?;
    let ends_line = |end: &usize| {
        rest[*end..].trim_start_matches([' ', '\t']).chars().next().is_none_or(char::is_control)
    };
    let block = rest.match_indices("!#").map(|(offset, _)| offset + 2).find(ends_line);
    Some(block.unwrap_or_else(line))
}

impl Iterator for Lexer<'_> {
    type Item = Result<(usize, Token, usize)>;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(lexeme) = self.lexemes.next() {
            // Every character starts a lexeme, so logos reports no errors.
            match self.token(lexeme.unwrap_or(Lexeme::Word)) {
                Ok(None) => {}
                Ok(Some(token)) => {
                    return Some(Ok((self.lexemes.span().start, token, self.lexemes.span().end)));
                }
                Err(error) => return Some(Err(error)),
            }
        }
        let opener = *std::mem::take(&mut self.open).first()? as usize;
        Some(Err(balance::unclosed(self.lexemes.source(), self.file, self.mode, opener)))
    }
}
