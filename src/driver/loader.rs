//! What the expander needs from outside itself: other files, and a machine for macros.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::{self, Search};
use crate::ir::Evaluator;
use crate::similix;
use crate::standard::{Session, Silent};
use crate::syntax::{self, Atom, Datum, FileId, Span, Symbol};

/// The steps that one use of a macro may take when no limit is given. A run may go on
/// for ever, but reading a program must not.
const MACRO_STEPS: u64 = 100_000_000;

/// Serves the expander while it reads one program.
pub struct Loader<'w, 'a> {
    workspace: &'w mut Workspace<'a>,
    /// The program's own file comes first.
    loaded: Vec<Loaded>,
    dialect: Dialect,
    pub entry: Option<Symbol>,
}

struct Loaded {
    file: FileId,
    path: PathBuf,
    identity: Option<PathBuf>,
    /// The form that loads it.
    by: Span,
}

impl<'w, 'a> Loader<'w, 'a> {
    pub fn new(
        workspace: &'w mut Workspace<'a>,
        file: FileId,
        path: &Path,
        dialect: Dialect,
    ) -> Self {
        let identity = workspace.outside.identify(path);
        let root = Loaded { file, path: path.to_owned(), identity, by: Span::NONE };
        Self { workspace, loaded: vec![root], dialect, entry: None }
    }

    fn holding(&self, span: Span) -> Option<&Loaded> {
        let index = self.loaded.binary_search_by_key(&span.file, |loaded| loaded.file).ok()?;
        self.loaded.get(index)
    }

    fn loader(&self, at: Span) -> &Loaded {
        self.holding(at).unwrap_or(&self.loaded[0])
    }

    fn beside(&self, name: &str, at: Span) -> PathBuf {
        folder(&self.loader(at).path).join(name)
    }

    /// Fails if the file with this identity is among those that lead to `at`.
    fn check_cycle(&self, path: &Path, identity: &Path, at: Span) -> Result<()> {
        let chain = || std::iter::successors(Some(self.loader(at)), |inner| self.holding(inner.by));
        let is_other = |outer: &&Loaded| outer.identity.as_deref() != Some(identity);
        if chain().all(|outer| is_other(&outer)) {
            return Ok(());
        }
        let error = Diagnostic::error(at, format!("`{}` loads itself", path.display()));
        Err(chain().take_while(is_other).fold(error, |error, inner| {
            error.at(inner.by, format!("loads `{}`", inner.path.display()))
        }))
    }

    /// Where libraries are looked for. If the importer is `(a b)` in `a/b.ss`, the folder around `a`
    /// comes last.
    fn library_folders(&self, Search { importer, at, .. }: Search) -> Vec<PathBuf> {
        let mut folders = vec![folder(&self.loaded[0].path).to_owned()];
        folders.extend(self.workspace.library_folders.iter().cloned());
        let within: PathBuf = importer[..importer.len().saturating_sub(1)].iter().collect();
        let Loaded { path, identity, .. } = self.loader(at);
        if !importer.is_empty()
            && identity.as_ref().is_some_and(|own| folder(own).ends_with(&within))
        {
            let mut root = folder(path).to_owned();
            for word in within.iter().rev() {
                if root.ends_with(word) { _ = root.pop() } else { root.push("..") }
            }
            folders.extend((!folders.contains(&root)).then_some(root));
        }
        folders
    }
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn is_absolute(name: &str) -> bool {
    Path::new(name).has_root() || Path::new(name).is_absolute()
}

impl expand::Host for Loader<'_, '_> {
    fn load(&mut self, name: &str, at: Span) -> Result<Vec<Datum>> {
        if is_absolute(name) {
            let message = format!("cannot load `{name}`: the path is absolute");
            return Err(Diagnostic::error(at, message)
                .help("name the file relative to the one that loads it"));
        }
        self.load_found(&self.beside(name, at), at)
    }

    fn load_found(&mut self, path: &Path, at: Span) -> Result<Vec<Datum>> {
        // A pipe or a device could block, or be the user's own input.
        let Some(identity) = self.workspace.outside.identify(path) else {
            let message = format!("cannot load `{}`: there is no such file", path.display());
            return Err(Diagnostic::error(at, message));
        };
        self.check_cycle(path, &identity, at)?;
        let file = self.workspace.open_at(path, at)?;
        self.loaded.push(Loaded { file, path: path.into(), identity: Some(identity), by: at });
        Ok(syntax::read_program(self.workspace.text(file), file)?.0)
    }

    fn identify(&self, name: &str, at: Span) -> Result<String> {
        let path = self.beside(name, at);
        let identity = self.workspace.outside.identify(&path).unwrap_or_else(|| path.clone());
        self.check_cycle(&path, &identity, at)?;
        Ok(identity.display().to_string())
    }

    fn find(&self, search: Search) -> Result<PathBuf> {
        let (stem, folders) = (search.path.join("/"), self.library_folders(search));
        let files = folders.iter().filter(|_| !is_absolute(&stem)).flat_map(|folder| {
            search.extensions.iter().map(|extension| folder.join(format!("{stem}.{extension}")))
        });
        let found = files.into_iter().find(|file| self.workspace.outside.identify(file).is_some());
        found.ok_or_else(|| {
            let shown = |own: &PathBuf| {
                format!("`{}`", if own == "" { Path::new(".") } else { own }.display())
            };
            let folders = folders.iter().map(shown).collect::<Vec<_>>().join(", ");
            let (name, endings) = (search.path.join(" "), search.extensions.join(", ."));
            Diagnostic::error(search.at, format!("the library `({name})` was not found"))
                .note(format!("absint looked in {folders} for `{stem}`, ending in .{endings}"))
                .help("`-L DIR` adds a folder to look in")
        })
    }

    fn entry(&self) -> Option<Symbol> {
        self.entry
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(self.dialect)
    }

    fn missing_value(&self, keyword: Symbol, at: Span) -> Option<Atom> {
        similix::forms::missing_value(&self.holding(at)?.path, keyword)
    }

    fn arguments(&self) -> Option<Vec<Datum>> {
        self.workspace.rehearsed.clone()
    }

    fn evaluator(&self) -> Option<Box<dyn Evaluator>> {
        let options = self.workspace.limits.run.or_steps(MACRO_STEPS);
        // A top-level form that runs during expansion runs again at load time, and prints then.
        Some(Box::new(Session::new(options, Box::new(Silent))))
    }
}
