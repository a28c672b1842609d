//! What the expander needs from outside itself: other files, and a run for each `define-macro`.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::expand;
use crate::ir::{GlobalId, Program};
use crate::semantics;
use crate::standard::{Runner, Silent};
use crate::syntax::{self, Datum, FileId, Span};

/// The steps that one use of a `define-macro` may take when no limit is given. A run may go on
/// for ever, but reading a program must not.
const MACRO_STEPS: u64 = 100_000_000;

/// Serves the expander while it reads one program.
pub struct Loader<'w, 'a> {
    workspace: &'w mut Workspace<'a>,
    /// The program's own file comes first.
    loaded: Vec<Loaded>,
    dialect: Dialect,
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
        Self { workspace, loaded: vec![root], dialect }
    }

    fn holding(&self, span: Span) -> Option<&Loaded> {
        let index = self.loaded.binary_search_by_key(&span.file, |loaded| loaded.file).ok()?;
        self.loaded.get(index)
    }
}

impl expand::Host for Loader<'_, '_> {
    fn load(&mut self, name: &str, at: Span) -> Result<Vec<Datum>> {
        if Path::new(name).has_root() || Path::new(name).is_absolute() {
            return Err(Diagnostic::error(
                at,
                format!("cannot load `{name}`: the path is absolute"),
            )
            .help("name the file relative to the one that loads it"));
        }
        let loader = self.holding(at).unwrap_or(&self.loaded[0]);
        let path = loader.path.parent().unwrap_or(Path::new("")).join(name);
        // A pipe or a device could block, or be the user's own input.
        let Some(identity) = self.workspace.outside.identify(&path) else {
            let message = format!("cannot load `{}`: there is no such file", path.display());
            return Err(Diagnostic::error(at, message));
        };
        let chain = || std::iter::successors(Some(loader), |inner| self.holding(inner.by));
        let is_other = |outer: &&Loaded| outer.identity.as_ref() != Some(&identity);
        if !chain().all(|outer| is_other(&outer)) {
            let error = Diagnostic::error(at, format!("`{}` loads itself", path.display()));
            return Err(chain().take_while(is_other).fold(error, |error, inner| {
                error.at(inner.by, format!("loads `{}`", inner.path.display()))
            }));
        }
        let file = self.workspace.open_at(&path, at)?;
        self.loaded.push(Loaded { file, path, identity: Some(identity), by: at });
        Ok(syntax::read_program(self.workspace.text(file), file)?.0)
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(self.dialect)
    }

    fn is_similix(&self, at: Span) -> bool {
        self.holding(at).is_some_and(|file| file.path.extension().is_some_and(|end| end == "sim"))
    }

    fn transform(
        &mut self,
        program: &Program,
        transformer: GlobalId,
        operands: &[Datum],
        at: Span,
    ) -> Result<Datum> {
        let mut options = self.workspace.limits.run;
        options.max_steps.get_or_insert(MACRO_STEPS);
        let (code, mut console) = (semantics::lower(program), Silent);
        let mut runner = Runner::new(&code, options, &mut console);
        // These forms run again with the whole program, and print and warn then.
        let expansion = runner.load().and_then(|_| runner.call(transformer, operands));
        expansion.map_err(|error| error.label(at, "while this macro use was expanded"))
    }
}
