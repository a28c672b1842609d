//! What the library has in place of a command line: files in memory, and the settings of a program.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};

use super::{Dialect, Error, Limits};
use crate::diagnostic::{self, Diagnostic};
use crate::driver::{Outside, Workspace};
use crate::effort;
use crate::standard::{Console, Silent};
use crate::syntax::{FileId, Sources, Span};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub limits: Limits,
    pub dialect: Option<Dialect>,
    pub trusts_skipped: bool,
    pub library_folders: Vec<PathBuf>,
}

impl Settings {
    /// Does some work under these settings, as a command would.
    pub fn work<T>(
        &self,
        files: &Files,
        work: impl FnOnce(&mut Workspace) -> diagnostic::Result<T>,
    ) -> Result<T, Error> {
        let mut workspace = Workspace::new(files, self.limits.for_driver());
        workspace.dialect = self.dialect.map(Dialect::for_driver);
        workspace.trusts_skipped = self.trusts_skipped;
        workspace.library_folders.clone_from(&self.library_folders);
        let allowance = self.limits.max_effort.max(effort::LEAST);
        let exhausted =
            |_| Err(Diagnostic::limit(Span::NONE, "this takes too long", "--max-effort"));
        let outcome = effort::bounded(allowance, || work(&mut workspace)).unwrap_or_else(exhausted);
        outcome.map_err(|error| Error::new(&error, &workspace.sources))
    }
}

/// Reads a text that stands alone. The places in the result are in the sources beside it.
pub fn read<T>(
    name: &str,
    text: &str,
    reader: impl FnOnce(&str, FileId) -> diagnostic::Result<T>,
) -> Result<(T, Sources), Error> {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    Ok((reader(text, file).map_err(|error| Error::new(&error, &sources))?, sources))
}

/// A name and a text.
pub type File = (PathBuf, String);

/// The files that can be read. Of two with one name, the first is.
#[derive(Default)]
pub struct Files<'a>(RefCell<Vec<&'a File>>);

impl<'a> Files<'a> {
    pub fn new(files: &'a [File]) -> Self {
        Self(RefCell::new(files.iter().collect()))
    }

    /// Puts these before the others.
    pub fn prefer(&self, files: &'a [File]) {
        self.0.borrow_mut().splice(..0, files);
    }

    fn find(&self, path: &Path) -> Option<&'a File> {
        let wanted = normalized(path);
        self.0.borrow().iter().copied().find(|(name, _)| normalized(name) == wanted)
    }
}

/// There are no links here, so `a/../b` is `b`.
fn normalized(path: &Path) -> Vec<Component<'_>> {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts
}

impl Outside for Files<'_> {
    fn read(&self, path: &Path, at: Span) -> diagnostic::Result<Vec<u8>> {
        let missing = || Diagnostic::error(at, format!("there is no file `{}`", path.display()));
        Ok(self.find(path).ok_or_else(missing)?.1.clone().into_bytes())
    }

    fn identify(&self, path: &Path) -> Option<PathBuf> {
        Some(self.find(path)?.0.clone())
    }

    fn console(&self) -> Box<dyn Console + '_> {
        Box::new(Silent)
    }

    fn warn(&self, _: &Diagnostic, _: &Sources) {}
}
