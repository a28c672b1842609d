//! How each dialect's `display`, `write` and `number->string` spell a value. A whole run has the
//! dialect of the program's own file. absint's own answers are always in R7RS's notation.

use std::fmt::Write;

use super::dialect::Dialect::{self, Chez, Guile, Mixed, R7rs, Racket};
use crate::syntax::{Atom, Datum, Kind, Number, written_with};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Display,
    Write,
    /// Racket's `print`: as an expression that gives the value.
    Print,
    /// As `write`, with quotations abbreviated.
    Brief,
}

pub fn printed(datum: &Datum, style: Style, dialect: Dialect) -> String {
    let abbreviates =
        matches!(style, Style::Print | Style::Brief) || style == Style::Display && dialect == Chez;
    let text = written_with(datum, abbreviates, |atom| atom_text(atom, style, dialect));
    let is_constant =
        matches!(&datum.kind, Kind::Atom(atom) if !matches!(atom, Atom::Null | Atom::Symbol(_)));
    if style == Style::Print && !is_constant { format!("'{text}") } else { text }
}

pub fn atom_text(atom: &Atom, style: Style, dialect: Dialect) -> String {
    let is_display = style == Style::Display;
    match (atom, dialect) {
        (Atom::Number(number), _) => number_text(number, 10, dialect),
        (Atom::String(text), _) if is_display => text.to_string(),
        (Atom::Char(character), _) if is_display => character.to_string(),
        (Atom::Symbol(name), _) if is_display && dialect != Guile => name.to_string(),
        (_, Mixed | R7rs) => atom.to_string(),
        (Atom::Symbol(name), _) => symbol_text(name.as_str(), dialect),
        (Atom::String(text), _) => string_text(text, dialect),
        (&Atom::Char(character), _) => character_text(character, dialect),
        (Atom::Bytes(bytes), Racket) if is_display => String::from_utf8_lossy(bytes).into(),
        (Atom::Bytes(bytes), Racket) => bytes_text(bytes),
        (Atom::Bytes(_), _) => atom.to_string().replacen("#u8", "#vu8", 1),
        (Atom::Opaque(name), Chez) if name.as_str() == Atom::EOF => "#!eof".into(),
        (Atom::Opaque(name), Chez | Racket) if name.as_str() == "unspecified" => "#<void>".into(),
        (Atom::Procedure(Some(name)), Racket) => format!("#<procedure:{name}>"),
        _ => atom.to_string(),
    }
}

pub fn number_text(number: &Number, radix: u32, dialect: Dialect) -> String {
    let text = number.to_text(radix);
    match *number {
        Number::Float(float) if radix == 10 && float.is_normal() && dialect > R7rs => {
            float_text(float, dialect)
        }
        Number::Float(_) => text,
        _ if dialect == Chez => text.to_uppercase(),
        _ => text,
    }
}

/// Each Scheme has its own range of floats that it writes without an exponent.
fn float_text(float: f64, dialect: Dialect) -> String {
    let scientific = format!("{float:e}");
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    let exponent: i32 = exponent.parse().unwrap_or(0);
    let zeros = exponent + 1 - mantissa.bytes().filter(u8::is_ascii_digit).count() as i32;
    let is_positional = match dialect {
        Guile => exponent >= -3 && (exponent < 7 || zeros <= 3),
        Chez => (-3..10).contains(&exponent),
        _ => (-4..21).contains(&exponent) && (exponent < 14 || zeros <= 3 || zeros * 4 < exponent),
    };
    match dialect {
        _ if is_positional && float.fract() == 0.0 => format!("{float}.0"),
        _ if is_positional => float.to_string(),
        Guile if !mantissa.contains('.') => format!("{mantissa}.0e{exponent}"),
        Racket => format!("{mantissa}e{exponent:+}"),
        _ => scientific,
    }
}

fn is_graphic(character: char) -> bool {
    !character.is_control() && !character.is_whitespace()
}

fn symbol_text(name: &str, dialect: Dialect) -> String {
    let is_delimiter = |c: char| !is_graphic(c) || "()[]{}\";".contains(c);
    let is_odd = name.is_empty() || name == "." || Number::parse(name, 10).is_some();
    let first = name.chars().next().unwrap_or(' ');
    let escaped = |is_escaped: &dyn Fn(usize, char) -> bool, escape: &dyn Fn(char) -> String| {
        let each = |(at, c)| if is_escaped(at, c) { escape(c) } else { c.to_string() };
        name.char_indices().map(each).collect::<String>()
    };
    match dialect {
        // Keywords are symbols here.
        _ if name.starts_with("#:") && dialect != Chez => name.into(),
        Guile => {
            let is_plain = !name.contains(|c| is_delimiter(c) || c == '#');
            if is_plain && !is_odd && !first.is_ascii_digit() && !"'`,".contains(first) {
                return name.into();
            }
            let is_escaped = |_, c: char| c != ' ' && !"\";".contains(c) && is_delimiter(c);
            format!("#{{{}}}#", escaped(&is_escaped, &|c| format!("\\x{:x};", u32::from(c))))
        }
        Chez if name.is_empty() => "||".into(),
        Chez => {
            let is_peculiar = matches!(name, "+" | "-" | "...") || name.starts_with("->");
            let is_escaped = |at, c: char| {
                let is_later = c.is_ascii_digit() || "+-.@".contains(c);
                is_delimiter(c) || "#|\\'`,".contains(c) || at == 0 && is_later && !is_peculiar
            };
            escaped(&is_escaped, &|c| format!("\\x{:X};", u32::from(c)))
        }
        _ => {
            let is_special = |c: char| is_delimiter(c) || "|\\'`,".contains(c);
            let is_hash = first == '#' && !name.starts_with("#%");
            if name.contains('|') {
                escaped(&|at, c| is_special(c) || at == 0 && is_hash, &|c| format!("\\{c}"))
            } else if is_odd || is_hash || name.contains(is_special) {
                format!("|{name}|")
            } else {
                name.into()
            }
        }
    }
}

/// The letter that follows a backslash, for the characters that have one.
fn mnemonic(character: char, dialect: Dialect) -> Option<char> {
    match character {
        '"' | '\\' => Some(character),
        '\x07'..='\r' => "abtnvfr".chars().nth(character as usize - 7),
        '\x1b' if dialect == Racket => Some('e'),
        _ => None,
    }
}

fn string_text(text: &str, dialect: Dialect) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        let code = u32::from(character);
        // Writing to a string cannot fail.
        let _ = match (mnemonic(character, dialect), dialect) {
            (Some(letter), _) => write!(out, "\\{letter}"),
            _ if character == ' ' || is_graphic(character) => write!(out, "{character}"),
            (_, Guile) if code < 0x100 => write!(out, "\\x{code:02x}"),
            (_, Guile) => write!(out, "\\u{code:04x}"),
            _ if !character.is_control() && !matches!(code, 0x2028 | 0x2029) => {
                out.write_char(character)
            }
            (_, Chez) => write!(out, "\\x{code:X};"),
            _ => write!(out, "\\u{code:04X}"),
        };
    }
    out + "\""
}

fn bytes_text(bytes: &[u8]) -> String {
    let each = |(at, &byte): (usize, &u8)| match mnemonic(byte.into(), Racket) {
        Some(letter) => format!("\\{letter}"),
        None if (32..127).contains(&byte) => char::from(byte).to_string(),
        None if matches!(bytes.get(at + 1), Some(b'0'..=b'7')) => format!("\\{byte:03o}"),
        None => format!("\\{byte:o}"),
    };
    format!("#\"{}\"", bytes.iter().enumerate().map(each).collect::<String>())
}

fn character_text(character: char, dialect: Dialect) -> String {
    const ASCII_NAMES: &str = "nul soh stx etx eot enq ack alarm backspace tab newline vtab page \
        return so si dle dc1 dc2 dc3 dc4 nak syn etb can em sub esc fs gs rs us space";
    let code = character as usize;
    let has_name = match dialect {
        Guile => code <= 32,
        Chez => matches!(code, 0 | 7..=13 | 27 | 32),
        _ => matches!(code, 0 | 8..=13 | 32),
    };
    match (ASCII_NAMES.split(' ').nth(code).filter(|_| has_name), dialect) {
        (Some(name), _) => format!("#\\{name}"),
        _ if is_graphic(character) => format!("#\\{character}"),
        (_, Racket) if code == 127 => "#\\rubout".into(),
        _ if code == 127 => "#\\delete".into(),
        (_, Guile) => format!("#\\{code:o}"),
        (_, Chez) if code == 0xa0 => format!("#\\{character}"),
        (_, Chez) => format!("#\\x{code:X}"),
        _ => format!("#\\u{code:04X}"),
    }
}
