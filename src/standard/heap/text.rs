//! The characters of a string, each found in constant time.

use std::ops::Range;

/// A byte for each character while all are Latin-1, and four after that.
#[derive(Clone, Debug)]
pub enum Text {
    Narrow(Box<[u8]>),
    Wide(Box<[char]>),
}

impl Text {
    /// The bytes that a character needs.
    pub fn width_of(character: char) -> usize {
        if u8::try_from(character).is_ok() { 1 } else { size_of::<char>() }
    }

    pub fn filled(length: usize, character: char) -> Self {
        match u8::try_from(character) {
            Ok(byte) => Self::Narrow(vec![byte; length].into()),
            Err(_) => Self::Wide(vec![character; length].into()),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Narrow(bytes) => bytes.len(),
            Self::Wide(characters) => characters.len(),
        }
    }

    pub fn width(&self) -> usize {
        if matches!(self, Self::Narrow(_)) { 1 } else { size_of::<char>() }
    }

    pub fn at(&self, index: usize) -> char {
        match self {
            Self::Narrow(bytes) => bytes[index].into(),
            Self::Wide(characters) => characters[index],
        }
    }

    pub fn set(&mut self, index: usize, character: char) {
        match (&mut *self, u8::try_from(character)) {
            (Self::Narrow(bytes), Ok(byte)) => bytes[index] = byte,
            (Self::Wide(characters), _) => characters[index] = character,
            (Self::Narrow(_), Err(_)) => {
                *self = Self::Wide(self.chars().collect());
                self.set(index, character);
            }
        }
    }

    pub fn chars(&self) -> impl Iterator<Item = char> {
        (0..self.len()).map(|index| self.at(index))
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        match self {
            Self::Narrow(bytes) => Self::Narrow(bytes[range].into()),
            Self::Wide(characters) => Self::Wide(characters[range].into()),
        }
    }

    pub fn followed_by(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Narrow(a), Self::Narrow(b)) => Self::Narrow([&a[..], b].concat().into()),
            _ => Self::Wide(self.chars().chain(other.chars()).collect()),
        }
    }

    pub fn to_utf8(&self) -> String {
        self.chars().collect()
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        if text.is_ascii() {
            Self::Narrow(text.as_bytes().into())
        } else {
            Self::Wide(text.chars().collect())
        }
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Narrow(a), Self::Narrow(b)) => a == b,
            _ => self.chars().eq(other.chars()),
        }
    }
}
