//! The files that have been read, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::support::id;

id!(
    /// A file in [`Sources`].
    FileId
);

impl FileId {
    /// The file of text that the user cannot see, such as the built-in library.
    pub const NONE: Self = Self(u32::MAX);
}

/// A range of bytes in a file's decoded text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The place of library code and of computed data.
    pub const NONE: Self = Self { file: FileId::NONE, start: 0, end: 0 };

    /// The bytes from `start` to `end`, or [`Span::NONE`] in text that the user cannot see.
    pub fn new(file: FileId, start: usize, end: usize) -> Self {
        if file == FileId::NONE {
            return Self::NONE;
        }
        Self { file, start: start as u32, end: end as u32 }
    }

    /// A file as a whole, with no line to show.
    pub fn whole(file: FileId) -> Self {
        Self::new(file, 0, 0)
    }

    /// The empty span just after this one.
    pub fn at_end(self) -> Self {
        Self { start: self.end, ..self }
    }

    /// Whether this is a place in one of the user's files.
    pub fn is_known(self) -> bool {
        self.file != FileId::NONE
    }
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    /// The path as the user gave it.
    pub name: String,
    pub text: Arc<str>,
    /// The offset at which each line starts, found when a place is first shown.
    lines: OnceLock<Vec<u32>>,
    /// Likewise the offset of each byte that starts no character. A line may be the whole file,
    /// too long to count through for each place.
    continuations: OnceLock<Vec<u32>>,
}

impl SourceFile {
    /// Other texts, such as an argument or an output, have a name in angle brackets.
    pub fn is_file(&self) -> bool {
        self.name == "<stdin>" || !(self.name.starts_with('<') && self.name.ends_with('>'))
    }

    /// The number, from 1, of the line that holds this offset, and its bytes without the line end.
    pub fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.lines.get_or_init(|| {
            let breaks = self.text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
            std::iter::once(0).chain(breaks).collect()
        });
        let number = starts.partition_point(|&start| start as usize <= offset);
        let end = starts.get(number).map_or(self.text.len(), |&next| next as usize - 1);
        (number, starts[number - 1] as usize..end)
    }

    fn characters_before(&self, offset: usize) -> usize {
        let continuations = self.continuations.get_or_init(|| {
            let offsets = 0..self.text.len() as u32;
            offsets.filter(|&own| !self.text.is_char_boundary(own as usize)).collect()
        });
        offset - continuations.partition_point(|&own| (own as usize) < offset)
    }
}

/// Where a span starts, as editors count: lines and characters, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
}

impl fmt::Display for Position<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        let (name, text) = (name.into(), text.into());
        let (lines, continuations) = Default::default();
        self.files.push(SourceFile { name, text, lines, continuations });
        FileId::from(self.files.len() - 1)
    }

    pub fn get(&self, file: FileId) -> Option<&SourceFile> {
        self.files.get(file.index())
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.files)
    }

    pub fn position(&self, span: Span) -> Option<Position<'_>> {
        let start = span.start as usize;
        let file = self.get(span.file).filter(|file| file.text.is_char_boundary(start))?;
        let (line, bytes) = file.line_at(start);
        let column = file.characters_before(start) - file.characters_before(bytes.start) + 1;
        Some(Position { file: &file.name, line, column })
    }
}
