//! The files that have been read, and places in them.

use std::sync::Arc;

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
}

#[derive(Clone, Debug, Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Arc<str>>) -> FileId {
        self.files.push(SourceFile { name: name.into(), text: text.into() });
        FileId::from(self.files.len() - 1)
    }

    pub fn get(&self, file: FileId) -> Option<&SourceFile> {
        self.files.get(file.index())
    }
}
