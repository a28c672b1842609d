//! Just enough of each language's lexer to tell code from quoted text and comments.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    C,
    Json,
    Sql,
    Html,
}

/// Where the lexer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Between tokens, or between tags.
    Code,
    /// After a letter or a digit of code.
    Word,
    /// After a `-` or `/` of code, which may be half of a token.
    Half(char),
    Quoted(char),
    /// After a backslash in quoted text.
    Escape(char),
    /// After a closing quote of SQL, which another would reopen.
    Closed(char),
    LineComment,
    /// With how much of its closing mark has been read.
    Comment(usize),
    Tag(Option<Element>, Part),
    /// With how much of the name of a raw element, or of `!--`, has followed the `<`.
    TagName(usize, usize),
    /// Inside a raw element, with how much of its closing tag has been read.
    Raw(Element, usize),
}

/// The index in [`OPENINGS`] of an HTML element whose content is in another language.
type Element = usize;
const OPENINGS: [&str; 3] = ["script", "style", "!--"];
const COMMENT: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Part {
    Names,
    Unquoted,
    Quoted(char),
}

/// What a character does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is part of a word, a number, quoted text or a comment.
    Data,
    /// It is data only if it is written twice.
    Doubled,
    Delimiter,
    Open,
    /// With the bracket that it closes.
    Close(char),
}

impl Syntax {
    const NAMES: [(&str, Self); 4] =
        [("c", Self::C), ("json", Self::Json), ("sql", Self::Sql), ("html", Self::Html)];

    /// Texts that leave quoted text, or that open a bracket.
    pub(super) fn delimiters(self) -> &'static [&'static str] {
        match self {
            Self::C => &["\"", "(", "\")", "\\", "'", "\n(", "*/("],
            Self::Json => &["\"", "[", "\"]", "\\"],
            Self::Sql => &["'", "(", "')", "\"", "\n(", "*/("],
            Self::Html => &["\"", "<", "\"<", "'", ">"],
        }
    }

    pub(super) fn step(self, mode: Mode, c: char) -> (Mode, Role) {
        use {Mode::*, Role::*};
        let is_word = c.is_ascii_alphanumeric() || c == '_' || !c.is_ascii();
        match (self, mode, c) {
            (Self::Html, ..) => html_step(mode, c, is_word),
            (Self::Sql, Quoted(quote), _) if c == quote => (Closed(quote), Doubled),
            (_, Quoted(quote), _) if c == quote => (Code, Delimiter),
            (Self::C | Self::Json, Quoted(quote), '\\') => (Escape(quote), Doubled),
            (Self::C, Quoted(_), '\n') => (mode, Delimiter),
            (_, Quoted(quote) | Escape(quote), _) => (Quoted(quote), Data),
            (_, Closed(quote), _) if c == quote => (Quoted(quote), Data),
            (_, LineComment, '\n') | (_, Comment(1), '/') => (Code, Delimiter),
            (_, LineComment, '\r') | (Self::C, LineComment, '\\') => (mode, Delimiter),
            (_, LineComment, _) => (mode, Data),
            (_, Comment(_), '*') => (Comment(1), Delimiter),
            (_, Comment(_), _) => (Comment(0), Data),
            (Self::C, Half('/'), '/') | (Self::Sql, Half('-'), '-') => (LineComment, Delimiter),
            (Self::C | Self::Sql, Half('/'), '*') => (Comment(0), Delimiter),
            (_, _, '"') | (Self::C | Self::Sql, _, '\'') => (Quoted(c), Delimiter),
            (_, _, '(' | '[' | '{') => (Code, Open),
            (_, _, ')') => (Code, Close('(')),
            (_, _, ']') => (Code, Close('[')),
            (_, _, '}') => (Code, Close('{')),
            // The sign of a number.
            (_, Code | Half('/'), '-') => (Half(c), Data),
            (_, _, '-' | '/') => (Half(c), Delimiter),
            _ if is_word || c == '.' => (Word, Data),
            _ => (Code, Delimiter),
        }
    }
}

fn html_step(mode: Mode, c: char, is_word: bool) -> (Mode, Role) {
    use {Mode::*, Role::*};
    let data_if = |is_data| if is_data { Data } else { Delimiter };
    let continues = |word: &str, read: usize| word[read..].starts_with(c.to_ascii_lowercase());
    match (mode, c) {
        (Comment(2), '>') => (Code, Close('<')),
        (Comment(read), '-') => (Comment(2.min(read + 1)), Delimiter),
        (Comment(_), _) => (Comment(0), data_if(c != '>')),
        (Raw(element, read), _) => {
            let closing = ["</script", "</style"][element];
            match if continues(closing, read) { read + 1 } else { usize::from(c == '<') } {
                // Only now is it known that the `<` was a bracket.
                read if read == closing.len() => (Tag(None, Part::Names), Open),
                read => (Raw(element, read), data_if(read == 0 && (is_word || "-.".contains(c)))),
            }
        }
        (Tag(element, Part::Quoted(quote)), _) if c == quote => {
            (Tag(element, Part::Names), Delimiter)
        }
        (Tag(_, Part::Quoted(_)), _) => (mode, Data),
        (TagName(opening, read), _) => {
            let begun = &OPENINGS[opening][..read];
            let longer =
                OPENINGS.iter().position(|it| it.starts_with(begun) && continues(it, read));
            match longer {
                Some(COMMENT) if read + 1 == OPENINGS[COMMENT].len() => (Comment(0), Delimiter),
                Some(opening) => (TagName(opening, read + 1), Delimiter),
                None => {
                    let is_raw = read == OPENINGS[opening].len() && !is_word && c != '-';
                    html_step(Tag(is_raw.then_some(opening), Part::Names), c, is_word)
                }
            }
        }
        (Tag(Some(element), _), '>') => (Raw(element, 0), Close('<')),
        (_, '>') if mode != Code => (Code, Close('<')),
        (Tag(element, _), '"' | '\'') => (Tag(element, Part::Quoted(c)), Delimiter),
        (Tag(..), '<') => (mode, Open),
        (Tag(element, _), '=') => (Tag(element, Part::Unquoted), Delimiter),
        (Tag(element, _), _) if c.is_ascii_whitespace() => (Tag(element, Part::Names), Delimiter),
        (Tag(_, Part::Unquoted), _) => (mode, data_if(is_word || "-.".contains(c))),
        // A name from input could be `script` or `onclick`, but a number cannot.
        (Tag(..), _) => (mode, data_if(c.is_ascii_digit() || c == '-')),
        (_, '<') => (TagName(0, 0), Open),
        (_, '>') => (Code, Close('<')),
        _ => (Code, Data),
    }
}

impl Mode {
    /// What a text that ends here has left open.
    pub(super) fn unclosed(self) -> Option<&'static str> {
        match self {
            Self::Quoted(_) | Self::Escape(_) | Self::Tag(_, Part::Quoted(_)) => {
                Some("quoted text")
            }
            Self::Comment(_) => Some("a comment"),
            Self::Tag(..) | Self::TagName(..) => Some("a tag"),
            _ => None,
        }
    }
}

impl FromStr for Syntax {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let found = Self::NAMES.into_iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|(_, syntax)| syntax).ok_or("expected `c`, `json`, `sql` or `html`")
    }
}

impl fmt::Display for Syntax {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(Self::NAMES[*self as usize].0)
    }
}
