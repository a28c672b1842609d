//! Data to text on one line, as `write` and `display` give it.

use std::fmt::{self, Display, Formatter, Write};

use super::numeral::{self, Refusal};
use super::{Atom, Datum, Kind, Number, spelling};

/// As `write`. `(quote x)` is not abbreviated.
impl Display for Datum {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        write_datum(out, self, Form::OneLine, |out, atom| atom.fmt(out))
    }
}

/// On one line, with each atom as `spell` has it.
pub fn written_with(datum: &Datum, abbreviates: bool, spell: impl Fn(&Atom) -> String) -> String {
    let (mut text, form) = (String::new(), if abbreviates { Form::Brief } else { Form::OneLine });
    // Writing to a string cannot fail.
    let _ = write_datum(&mut text, datum, form, |out, atom| out.write_str(&spell(atom)));
    text
}

/// As `write`, with quotations abbreviated and a line break wherever a space would part two data.
pub fn word_to_a_line(datum: &Datum) -> String {
    let mut text = String::new();
    let _ = write_datum(&mut text, datum, Form::Words, |out, atom| write!(out, "{atom}"));
    text
}

/// The prefix and the operand, if this is `(quote x)` or one of its kin that every Scheme reads.
pub fn abbreviation(datum: &Datum) -> Option<(&'static str, &Datum)> {
    let [head, operand] = datum.as_list()? else { return None };
    let head = head.as_symbol()?.as_str();
    let (prefix, _) = spelling::ABBREVIATIONS.iter().find(|(_, long)| *long == head)?;
    let would_splice = operand.as_symbol().is_some_and(|name| name.as_str().starts_with('@'));
    (!prefix.starts_with('#') && !would_splice).then_some((prefix, operand))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    OneLine,
    /// On one line, with quotations abbreviated.
    Brief,
    Words,
}

fn write_datum<W: Write>(
    out: &mut W,
    mut datum: &Datum,
    form: Form,
    write_atom: impl Fn(&mut W, &Atom) -> fmt::Result,
) -> fmt::Result {
    // For each open list, the items still to write and whether the last is a dotted tail.
    let mut open: Vec<(&[Datum], bool)> = Vec::new();
    loop {
        if form != Form::OneLine
            && let Some((prefix, operand)) = abbreviation(datum)
        {
            out.write_str(prefix)?;
            datum = operand;
            continue;
        }
        match &datum.kind {
            Kind::Atom(atom) => write_atom(out, atom)?,
            Kind::Reference(label) => write!(out, "#{label}#")?,
            Kind::Labelled(label, items) => {
                write!(out, "#{label}=")?;
                datum = &items[0];
                continue;
            }
            kind @ (Kind::List(items)
            | Kind::Dotted(items)
            | Kind::Vector(items)
            | Kind::Record(items)) => {
                out.write_str(match kind {
                    Kind::Vector(_) => "#(",
                    Kind::Record(_) => "#s(",
                    _ => "(",
                })?;
                if let Some((first, rest)) = items.split_first() {
                    open.push((rest, matches!(kind, Kind::Dotted(_))));
                    datum = first;
                    continue;
                }
                out.write_char(')')?;
            }
        }
        datum = loop {
            let Some((items, dotted)) = open.pop() else { return Ok(()) };
            if let Some((next, rest)) = items.split_first() {
                out.write_char(if form == Form::Words { '\n' } else { ' ' })?;
                if dotted && rest.is_empty() {
                    out.write_str(". ")?;
                }
                open.push((rest, dotted));
                break next;
            }
            out.write_char(')')?;
        };
    }
}

/// As `write`, in the spelling that most Schemes read.
impl Display for Atom {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => out.write_str("()"),
            Self::Boolean(truth) => out.write_str(if *truth { "#t" } else { "#f" }),
            Self::Number(Number::Small(small)) => write!(out, "{small}"),
            Self::Number(number) => out.write_str(&number.to_text(10)),
            Self::Char(character) => write_character(out, *character),
            Self::String(string) => write_string(out, string),
            Self::Symbol(name) if is_plain(name.as_str()) => out.write_str(name.as_str()),
            Self::Symbol(name) => write_barred(out, name.as_str()),
            Self::Bytes(bytes) => {
                let bytes: Vec<_> = bytes.iter().map(u8::to_string).collect();
                write!(out, "#u8({})", bytes.join(" "))
            }
            Self::Procedure(Some(name)) => write!(out, "#<procedure {name}>"),
            Self::Procedure(None) => out.write_str("#<procedure>"),
            Self::Opaque(name) => write!(out, "#<{name}>"),
        }
    }
}

fn write_character(out: &mut Formatter<'_>, character: char) -> fmt::Result {
    match spelling::CHARACTER_NAMES.iter().find(|row| row.1 == character) {
        Some((name, _)) => write!(out, "#\\{name}"),
        None if is_active(character) || spelling::is_blank(character) => {
            write!(out, "#\\x{:x}", u32::from(character))
        }
        None => write!(out, "#\\{character}"),
    }
}

fn write_string(out: &mut Formatter<'_>, string: &str) -> fmt::Result {
    out.write_char('"')?;
    for character in string.chars() {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            '\x07' => out.write_str("\\a")?,
            '\x08' => out.write_str("\\b")?,
            '\t' => out.write_str("\\t")?,
            '\n' => out.write_str("\\n")?,
            '\r' => out.write_str("\\r")?,
            _ if is_active(character) || character == '\u{2028}' => write_hex(out, character)?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('"')
}

/// Whether a terminal obeys it, XML forbids it, or it reverses the text around it.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn write_hex(out: &mut Formatter<'_>, character: char) -> fmt::Result {
    write!(out, "\\x{:x};", u32::from(character))
}

/// Whether the name, written as it is, reads back as that symbol.
fn is_plain(name: &str) -> bool {
    !matches!(name, "" | ".")
        && spelling::plain_length(name, false) == name.len()
        && !name.contains(|character: char| is_active(character) || character == '\'')
        && (!name.starts_with('#') || spelling::is_hash_symbol(name))
        && numeral::read(name, 10) == Err(Refusal::NotANumber)
}

fn write_barred(out: &mut Formatter<'_>, name: &str) -> fmt::Result {
    out.write_char('|')?;
    for (offset, character) in name.char_indices() {
        match character {
            '|' => out.write_str("\\|")?,
            // In the grammar notation, a bar before white space separates alternatives.
            _ if offset == 0 && character.is_whitespace() => write_hex(out, character)?,
            _ if character == '\\' || is_active(character) => write_hex(out, character)?,
            _ => out.write_char(character)?,
        }
    }
    out.write_char('|')
}
