//! The pipeline: from a file's name to its code, its result on some input, and its grammar.
//!
//! Nothing here opens a file or prints. Both are asked of the [`Outside`].

use std::path::{Path, PathBuf};

use crate::diagnostic::{Diagnostic, Result};
use crate::expand::{self, GlobalId, Program};
use crate::semantics::{self, Code};
use crate::standard::{self, Console, Runner, Silent, Statistics};
use crate::syntax::{self, Datum, FileId, Mode, Sources, Span};

/// The steps that one use of a `define-macro` may take when no limit is given. A run may go on
/// for ever, but reading a program must not.
const MACRO_STEPS: u64 = 100_000_000;

/// The files that one command has read, and the limits that it works under.
pub struct Workspace<'a> {
    pub sources: Sources,
    pub limits: Limits,
    outside: &'a dyn Outside,
}

pub trait Outside {
    /// The bytes of a file, which the user's code names at `at` or else the command line does.
    fn read(&self, path: &Path, at: Span) -> Result<Vec<u8>>;

    /// The one name that a regular file has, however it is reached.
    fn identify(&self, path: &Path) -> Option<PathBuf>;

    fn console(&self) -> Box<dyn Console + '_>;

    fn warn(&self, warning: &Diagnostic, sources: &Sources);
}

#[derive(Clone, Debug, Default)]
pub struct Limits {
    pub expansion: expand::Limits,
    pub run: standard::Options,
}

/// A program with its entry, ready for either interpretation.
pub struct Generator {
    pub file: FileId,
    pub code: Code,
    pub entry: GlobalId,
    /// Whether it was written for a Scheme that ignores case, as its inputs then are.
    pub folds_case: bool,
}

impl<'a> Workspace<'a> {
    pub fn new(outside: &'a dyn Outside, limits: Limits) -> Self {
        Self { sources: Sources::default(), limits, outside }
    }

    /// Reads and decodes a file that the command line names.
    pub fn open(&mut self, path: &Path) -> Result<FileId> {
        self.open_at(path, Span::NONE)
    }

    fn open_at(&mut self, path: &Path, at: Span) -> Result<FileId> {
        let mode = if has_grammar_extension(path) { Mode::Notation } else { Mode::Data };
        self.sources.decode(&file_name(path), self.outside.read(path, at)?, mode)
    }

    pub fn text(&self, file: FileId) -> &str {
        self.sources.get(file).map_or("", |file| &file.text)
    }

    /// The program in a file.
    pub fn generator(&mut self, path: &Path, entry: Option<&str>) -> Result<Generator> {
        let file = self.open(path)?;
        self.compile(file, path, entry).map_err(|error| error.within(file))
    }

    fn compile(&mut self, file: FileId, path: &Path, entry: Option<&str>) -> Result<Generator> {
        let (forms, folds_case) = syntax::read_program(self.text(file), file)?;
        let limits = self.limits.expansion;
        let mut loader = Loader::new(self, file, path);
        let (program, warnings) = expand::expand(forms, &mut loader, &limits)?;
        self.warn(&warnings);
        let entry = entry.map(|name| if folds_case { name.to_lowercase() } else { name.into() });
        let entry = expand::choose_entry(&program, entry.as_deref())?;
        Ok(Generator { file, code: semantics::lower(&program), entry, folds_case })
    }

    /// Loads the program and calls its entry under the standard interpretation.
    pub fn run(&self, generator: &Generator, arguments: &[Datum]) -> (Result<Datum>, Statistics) {
        let mut console = self.outside.console();
        let mut runner = Runner::new(&generator.code, self.limits.run, &mut *console);
        let result = runner.load().and_then(|warnings| {
            self.warn(&warnings);
            runner.call(generator.entry, arguments)
        });
        (result.map_err(|error| error.within(generator.file)), runner.statistics())
    }

    pub fn warn(&self, warnings: &[Diagnostic]) {
        warnings.iter().for_each(|warning| self.outside.warn(warning, &self.sources));
    }
}

/// What messages call a file.
pub fn file_name(path: &Path) -> String {
    if path == "-" { "<stdin>".into() } else { path.display().to_string() }
}

fn has_grammar_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bnf"))
}

/// Serves the expander while it reads one program.
struct Loader<'w, 'a> {
    workspace: &'w mut Workspace<'a>,
    /// The program's own file comes first.
    loaded: Vec<Loaded>,
}

struct Loaded {
    file: FileId,
    path: PathBuf,
    identity: Option<PathBuf>,
    /// The form that loads it.
    by: Span,
}

impl<'w, 'a> Loader<'w, 'a> {
    fn new(workspace: &'w mut Workspace<'a>, file: FileId, path: &Path) -> Self {
        let identity = workspace.outside.identify(path);
        let root = Loaded { file, path: path.to_owned(), identity, by: Span::NONE };
        Self { workspace, loaded: vec![root] }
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
