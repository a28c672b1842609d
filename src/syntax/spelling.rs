//! How symbols, strings and characters are spelt: the rules that reading and writing share.

use std::borrow::Cow;

use super::{FileId, Span, Symbol};
use crate::diagnostic::{Diagnostic, Result};

/// Each prefix, and the head of the two-element list that it abbreviates.
pub const ABBREVIATIONS: [(&str, &str); 8] = [
    ("'", "quote"),
    ("`", "quasiquote"),
    (",", "unquote"),
    (",@", "unquote-splicing"),
    ("#'", "syntax"),
    ("#`", "quasisyntax"),
    ("#,", "unsyntax"),
    ("#,@", "unsyntax-splicing"),
];

/// The names that are written: those which R6RS and R7RS agree on.
pub const CHARACTER_NAMES: [(&str, char); 7] = [
    ("space", ' '),
    ("newline", '\n'),
    ("tab", '\t'),
    ("return", '\r'),
    ("alarm", '\x07'),
    ("backspace", '\x08'),
    ("delete", '\x7f'),
];

/// The names that are only read.
const OTHER_CHARACTER_NAMES: [(&str, char); 10] = [
    ("null", '\0'),
    ("escape", '\x1b'),
    ("altmode", '\x1b'),
    ("linefeed", '\n'),
    ("nl", '\n'),
    ("page", '\x0c'),
    ("np", '\x0c'),
    ("vtab", '\x0b'),
    ("rubout", '\x7f'),
    ("del", '\x7f'),
];

/// ASCII's own names for the codes from 0 to 32, which Guile reads.
const ASCII_NAMES: &str = "nul soh stx etx eot enq ack bel bs ht lf vt ff cr so si dle dc1 dc2 dc3 \
    dc4 nak syn etb can em sub esc fs gs rs us sp";

pub fn abbreviated(prefix: &str) -> Symbol {
    let row = ABBREVIATIONS.iter().find(|(short, _)| *short == prefix);
    Symbol::new(row.map_or(prefix, |(_, long)| long))
}

/// White space, and the invisible marks that editors and web pages leave in text.
pub fn is_blank(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}' | '\x1a')
}

/// The length of the run of characters that stand for themselves in a symbol or a number.
///
/// A quote mark ends the run, as in `(eq? x'a)`, unless it can only be a prime, as in `(f x')`.
/// So does a brace, if those are parentheses.
pub fn plain_length(text: &str, has_braces: bool) -> usize {
    let ends_run = |character| {
        matches!(character, '(' | ')' | '[' | ']' | '"' | ';' | '\'' | '`' | ',' | '|' | '\\')
            || has_braces && matches!(character, '{' | '}')
            || is_blank(character)
    };
    let length = text.find(ends_run).unwrap_or(text.len());
    if length == 0 || !text[length..].starts_with('\'') {
        return length;
    }
    let after = text[length..].trim_start_matches('\'');
    let primed = after.chars().next().is_none_or(|next| is_blank(next) || ")]".contains(next));
    if primed { text.len() - after.len() } else { length }
}

/// Whether this is one of the symbols that start with `#`: a keyword, or a marker of parameters.
pub fn is_hash_symbol(name: &str) -> bool {
    name.starts_with("#:")
        || name.starts_with("#%")
        || name.starts_with("##")
        || matches!(name, "#!optional" | "#!rest" | "#!key")
}

/// The character that `#\name` stands for.
pub fn named_character(name: &str, span: Span) -> Result<char> {
    let mut characters = name.chars();
    if let (Some(only), None) = (characters.next(), characters.next()) {
        return Ok(only);
    }
    let names = || CHARACTER_NAMES.iter().chain(&OTHER_CHARACTER_NAMES);
    let named = names().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|row| row.1);
    let ascii = || ASCII_NAMES.split(' ').zip('\0'..).find(|row| row.0.eq_ignore_ascii_case(name));
    let by_code = || match name.strip_prefix(['x', 'X', 'u', 'U']) {
        Some(digits) => from_hex(digits),
        None => char::from_u32(u32::from_str_radix(name, 8).ok()?),
    };
    named.or_else(|| Some(ascii()?.1)).or_else(by_code).ok_or_else(|| {
        let name = clipped(name);
        let error = Diagnostic::error(span, format!("unknown character name `#\\{name}`"));
        match names().find(|(known, _)| strsim::osa_distance(known, &name) == 1) {
            Some((known, _)) => error.help(format!("did you mean `#\\{known}`?")),
            None => error,
        }
    })
}

fn from_hex(digits: &str) -> Option<char> {
    char::from_u32(u32::from_str_radix(digits, 16).ok()?).filter(|_| !digits.starts_with('+'))
}

/// The character and the length of the `\x41;` that starts the text.
pub fn hex_escape(text: &str) -> Option<(char, usize)> {
    let rest = text.strip_prefix('\\')?.strip_prefix(['x', 'X'])?;
    let digits = rest.bytes().take_while(u8::is_ascii_hexdigit).count();
    rest[digits..].strip_prefix(';')?;
    Some((from_hex(&rest[..digits])?, digits + 3))
}

pub fn without_hex_escapes(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some(first) = text.chars().next() {
        let (character, length) = hex_escape(text).unwrap_or((first, first.len_utf8()));
        plain.push(character);
        text = &text[length..];
    }
    plain
}

/// Reads what the `"` or `|` at `start` encloses into `contents`. Returns the offset after it.
pub fn read_quoted(text: &str, file: FileId, start: usize, contents: &mut String) -> Result<usize> {
    let quote = char::from(text.as_bytes()[start]);
    let mut rest = &text[start + 1..];
    while let Some(plain) = rest.find([quote, '\\', '\r']) {
        contents.push_str(&rest[..plain]);
        rest = &rest[plain..];
        let offset = text.len() - rest.len();
        if rest.starts_with(quote) {
            return Ok(offset + 1);
        } else if let Some(after) = after_line_end(rest) {
            contents.push('\n');
            rest = after;
        } else if let Some(after) = after_line_end(rest[1..].trim_start_matches([' ', '\t'])) {
            rest = after.trim_start_matches([' ', '\t']);
        } else if let Some((character, length)) = escape(rest) {
            contents.push(character);
            rest = &rest[length..];
        } else if let Some(next) = rest[1..].chars().next() {
            let span = Span::new(file, offset, offset + 1 + next.len_utf8());
            let help = match next {
                'x' => "a character is given by its code as in `\\x41;`",
                _ => "a backslash itself is written `\\\\`",
            };
            return Err(Diagnostic::error(span, format!("unknown escape `\\{next}`")).help(help));
        } else {
            break;
        }
    }
    let message = match quote {
        '"' => "this string is never closed",
        _ => "this `|` starts a symbol that is never closed",
    };
    Err(Diagnostic::error(Span::new(file, start, start + 1), message))
}

fn after_line_end(text: &str) -> Option<&str> {
    text.strip_prefix("\r\n").or_else(|| text.strip_prefix(['\r', '\n']))
}

/// The character and the length of the escape that starts the text.
fn escape(text: &str) -> Option<(char, usize)> {
    let fixed_width = |digits: usize| Some((from_hex(text.get(2..2 + digits)?)?, 2 + digits));
    let octal = text[1..].bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
    let character = match text[1..].chars().next()? {
        '0'..='7' => {
            return Some((u8::from_str_radix(&text[1..=octal], 8).ok()?.into(), 1 + octal));
        }
        'e' => '\x1b',
        // Guile writes `\x41`, `\u03bb` and `\U01f600`, with no semicolon.
        'x' | 'X' => return hex_escape(text).or_else(|| fixed_width(2)),
        'u' => return fixed_width(4),
        'U' => return fixed_width(6),
        'a' => '\x07',
        'b' => '\x08',
        't' => '\t',
        'n' => '\n',
        'v' => '\x0b',
        'f' => '\x0c',
        'r' => '\r',
        itself @ ('"' | '\\' | '|' | '\'' | '(') => itself,
        _ => return None,
    };
    Some((character, 2))
}

/// The text, cut short enough to quote in a message.
pub fn clipped(text: &str) -> Cow<'_, str> {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}
