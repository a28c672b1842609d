//! Sets of characters.

use std::fmt::{self, Write};
use std::sync::Arc;

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, HirKind};

/// Disjoint ranges, in order, with both ends included.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Chars(Arc<[(char, char)]>);

impl Chars {
    pub fn all() -> Self {
        Self::range('\0', char::MAX)
    }

    pub fn range(first: char, last: char) -> Self {
        Self::of_ranges([(first, last)])
    }

    pub fn of_ranges(ranges: impl IntoIterator<Item = (char, char)>) -> Self {
        let ranges = ranges.into_iter().map(|(first, last)| ClassUnicodeRange::new(first, last));
        Self::of_class(&ClassUnicode::new(ranges))
    }

    pub fn of_text(text: &str) -> Self {
        Self::of_ranges(text.chars().map(|c| (c, c)))
    }

    fn of_class(class: &ClassUnicode) -> Self {
        Self(class.iter().map(|range| (range.start(), range.end())).collect())
    }

    /// Reads a class of a regular expression, such as `[^a-z]`. The error is its cause.
    pub fn parse(text: &str) -> Result<Self, String> {
        let hir = regex_syntax::parse(text).map_err(|error| cause(&error))?;
        Ok(match hir.kind() {
            HirKind::Class(Class::Unicode(class)) => Self::of_class(class),
            HirKind::Literal(only) => Self::of_text(&String::from_utf8_lossy(&only.0)),
            _ => Self::default(),
        })
    }

    pub fn ranges(&self) -> &[(char, char)] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, c: char) -> bool {
        let index = self.0.partition_point(|&(_, last)| last < c);
        self.0.get(index).is_some_and(|&(first, _)| first <= c)
    }

    pub fn iter(&self) -> impl Iterator<Item = char> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn union(&self, other: &Self) -> Self {
        self.combined(other, ClassUnicode::union)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        self.combined(other, ClassUnicode::intersect)
    }

    pub fn without(&self, other: &Self) -> Self {
        self.combined(other, ClassUnicode::difference)
    }

    fn combined(&self, other: &Self, combine: fn(&mut ClassUnicode, &ClassUnicode)) -> Self {
        let [mut own, other] = [self, other].map(|chars| {
            ClassUnicode::new(chars.0.iter().map(|&(a, b)| ClassUnicodeRange::new(a, b)))
        });
        combine(&mut own, &other);
        Self::of_class(&own)
    }

    /// Its members in ASCII, those that read best in an example first.
    pub fn ascii(&self) -> impl Iterator<Item = char> {
        let blocks = ['a'..='z', '0'..='9', 'A'..='Z', ' '..='/', ':'..='@', '['..='`', '{'..='~'];
        let controls = ['\n'..='\u{1f}', '\0'..='\t', '\u{7f}'..='\u{7f}'];
        blocks.into_iter().chain(controls).flatten().filter(|&c| self.contains(c))
    }

    /// Its least member that is not below `floor`.
    pub fn first_from(&self, floor: char) -> Option<char> {
        let index = self.0.partition_point(|&(_, last)| last < floor);
        self.0.get(index).map(|&(first, _)| first.max(floor))
    }

    /// What stands between the brackets.
    fn spelling(&self) -> String {
        let mut text = String::new();
        for &(first, last) in self.0.iter() {
            push_escaped(&mut text, first);
            if last as u32 > first as u32 + 1 {
                text.push('-');
            }
            if last > first {
                push_escaped(&mut text, last);
            }
        }
        text
    }
}

fn push_escaped(text: &mut String, c: char) {
    match c {
        '\\' | '[' | ']' | '^' | '-' => text.extend(['\\', c]),
        '\n' | '\t' | '\r' => text.extend(c.escape_default()),
        ' '..='~' => text.push(c),
        _ => _ = write!(text, "\\u{{{:x}}}", c as u32),
    }
}

/// What is wrong with a regular expression, without the drawing of its place.
pub(super) fn cause(error: &regex_syntax::Error) -> String {
    match error {
        regex_syntax::Error::Parse(error) => error.kind().to_string(),
        regex_syntax::Error::Translate(error) => error.kind().to_string(),
        _ => error.to_string(),
    }
}

/// As a class of a regular expression.
impl fmt::Display for Chars {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (own, others) = (self.spelling(), Self::all().without(self).spelling());
        match !others.is_empty() && others.len() < own.len() {
            true => write!(out, "[^{others}]"),
            false => write!(out, "[{own}]"),
        }
    }
}
