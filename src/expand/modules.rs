//! Files, libraries and modules. Each library has a top level of its own, and every builtin is
//! there in all of them without being imported.

use std::collections::BTreeMap;
use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashMap;

use super::Search;
use super::definitions::Item;
use super::expander::Expander;
use super::identifiers::{Key, Maker};
use super::imports::Waiting;
use super::keywords::Phrase;
use super::scope::{Binding, Context, Scope};
use super::top_level::Source;
use crate::builtins::dialect::Dialect;
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::{Atom, Datum, Span, Symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ModuleId(usize);

impl ModuleId {
    /// The top level of the program itself.
    pub const PROGRAM: Self = Self(0);
}

/// Names with their meanings. One that is exported and not defined has none.
pub type Interface = Vec<(Symbol, Option<Binding>)>;

#[derive(Default)]
pub struct Module {
    /// Its name in messages.
    pub title: String,
    /// The words of its name.
    pub path: Vec<String>,
    /// False only for the program's own top level.
    pub is_library: bool,
    pub is_finished: bool,
    /// Whether it is in the program only because an import asked for it.
    pub is_imported: bool,
    /// Whether an import found its file by its name. Such a module neither borrows nor lends
    /// definitions; see [`Expander::borrowed`].
    is_searched: bool,
    /// What its imports put before the names of builtins.
    pub prefixes: Vec<&'static str>,
    pub definitions: Vec<(Key, Binding)>,
    /// For each record type, which of `definitions` its form made.
    pub structures: FxHashMap<Symbol, Range<usize>>,
    /// What each import gave, by the library's name.
    pub imports: Vec<(String, Interface)>,
    /// Its exports as they are written. They are resolved into `exports` when it is finished.
    pub export_specs: Vec<Datum>,
    pub exports: Interface,
    /// The imports of it that came before it was finished.
    pub waiting: Vec<Waiting>,
}

pub struct Modules {
    all: Vec<Module>,
    /// By title, or by file for Racket's.
    pub named: FxHashMap<String, ModuleId>,
    /// The `is_imported` and `is_searched` of any module that is added now.
    pub importing: (bool, bool),
    /// The unfinished module that the import under way has to wait for.
    pub awaited: Option<ModuleId>,
    /// The latest definition of each name in any module, for a program that imports too little.
    shared: FxHashMap<Symbol, (ModuleId, Binding)>,
    /// For a borrower and a lender: the names, and the first form that borrows one.
    loans: BTreeMap<(ModuleId, ModuleId), (Vec<Symbol>, Option<usize>)>,
}

impl Default for Modules {
    fn default() -> Self {
        let (named, importing, awaited, shared, loans) = Default::default();
        let all = vec![Module { title: "the program".into(), ..Module::default() }];
        Self { all, named, importing, awaited, shared, loans }
    }
}

impl Index<ModuleId> for Modules {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.all[id.0]
    }
}

impl IndexMut<ModuleId> for Modules {
    fn index_mut(&mut self, id: ModuleId) -> &mut Module {
        &mut self.all[id.0]
    }
}

impl Modules {
    pub fn add(&mut self, title: String, path: Vec<String>) -> ModuleId {
        let (is_imported, is_searched) = self.importing;
        let module = Module { is_library: true, is_imported, is_searched, ..Module::default() };
        self.all.push(Module { title, path, ..module });
        ModuleId(self.all.len() - 1)
    }

    pub fn all(&self) -> &[Module] {
        &self.all
    }

    pub fn note_definition(&mut self, module: ModuleId, key: Key, binding: Binding) {
        self[module].definitions.push((key, binding));
        if key.1 == 0 && !self[module].is_searched {
            self.shared.insert(key.0, (module, binding));
        }
    }
}

impl Expander<'_> {
    /// `load`, `include` and their kin. `keyword` is the identifier that the form starts with.
    pub fn include(
        &mut self,
        phrase: Phrase,
        keyword: Symbol,
        items: &mut Vec<Item>,
    ) -> Result<()> {
        for operand in phrase.operands {
            let (name, at) = (self.file_name(phrase, operand)?, operand.span);
            // Gambit's own headers, such as `~~lib/gambit#.scm`, declare its built-in names.
            if name.starts_with("~~lib/") && name.ends_with("#.scm") {
                continue;
            }
            let forms = if phrase.name.as_str().ends_with("-from-path") {
                let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, "scm"));
                let importer = &self.modules[self.context.scope.module].path;
                let search =
                    Search { path: &[stem.into()], extensions: &[extension], importer, at };
                self.host.find(search).and_then(|file| self.host.load_found(&file, at))?
            } else {
                self.host.load(&name, at)?
            };
            let mut forms = Datum::list(forms, operand.span);
            let folds = phrase.name.as_str() == "include-ci";
            if folds || keyword != phrase.name && !phrase.name.as_str().starts_with("load") {
                forms = self.renamed(&forms, &|this, name| match folds {
                    true => this.in_context_of(keyword, Symbol::new(&name.as_str().to_lowercase())),
                    false => this.in_context_of(keyword, name),
                })?;
            }
            let dialect = Dialect::named_by(forms.children());
            self.scan_file(forms.children(), dialect, operand.span, items)?;
        }
        Ok(())
    }

    /// Scans a file in the dialect that it names, or else in its loader's. It ends at `#!eof`, and
    /// so does a module that `define-module` starts in it.
    pub fn scan_file(
        &mut self,
        forms: &[Datum],
        dialect: Option<Dialect>,
        at: Span,
        items: &mut Vec<Item>,
    ) -> Result<()> {
        let is_end = |form: &Datum| matches!(form.as_atom(), Some(Atom::Opaque(name)) if name.as_str() == Atom::EOF);
        let (forms, loader) = (forms.split(is_end).next().unwrap_or_default(), self.context.scope);
        self.context.scope.dialect = dialect.unwrap_or(loader.dialect);
        let mut result = self.nested(at, |this| this.scan_all(forms, items));
        if self.context.scope.module != loader.module {
            result = result.and_then(|()| self.finish_module());
        }
        self.context.scope = loader;
        result
    }

    /// Scans a module's forms at its own top level.
    pub fn scan_module(
        &mut self,
        module: ModuleId,
        forms: &[Datum],
        dialect: Option<Dialect>,
        at: Span,
    ) -> Result<()> {
        let dialect = dialect.unwrap_or(self.context.scope.dialect);
        let scope = Scope { module, dialect, ..self.context.scope.top_level() };
        self.within(Context::at(scope, usize::MAX, self.context.anchor), |this| {
            this.scan_file(forms, None, at, &mut Vec::new())?;
            if module == ModuleId::PROGRAM { Ok(()) } else { this.finish_module() }
        })
    }

    fn finish_module(&mut self) -> Result<()> {
        let module = self.context.scope.module;
        let specs = std::mem::take(&mut self.modules[module].export_specs);
        self.modules[module].exports = self.exported(&specs)?;
        self.modules[module].is_finished = true;
        self.resume_imports(module)
    }

    /// The words of a library's name, without its version. A lone name has one.
    pub fn library_path(&self, name: &Datum) -> Vec<String> {
        let parts = name.as_list().unwrap_or(std::slice::from_ref(name)).iter();
        let words = parts.filter(|part| part.as_list().is_none());
        words
            .map(|part| self.spelling(part).map_or_else(|| part.to_string(), String::from))
            .collect()
    }

    fn named_module(&mut self, name: &Datum) -> ModuleId {
        let path = self.library_path(name);
        let module = self.modules.add(title(&path), path);
        self.modules.named.insert(self.modules[module].title.clone(), module);
        module
    }

    /// R6RS's `library` and R7RS's `define-library`.
    pub fn library(&mut self, phrase: Phrase, form: &Datum) -> Result<()> {
        let [name, forms @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        name.as_list().ok_or_else(|| phrase.expected(name, "a name such as `(my library)`"))?;
        let module = self.named_module(name);
        self.scan_module(module, forms, self.dialect_in(form), phrase.span)
    }

    /// A library in a file of another dialect has its own, unless the user has overruled the file.
    fn dialect_in(&self, form: &Datum) -> Option<Dialect> {
        let is_guessed = self.context.scope.dialect == Dialect::Mixed;
        Dialect::named_by(std::slice::from_ref(form)).filter(|_| is_guessed)
    }

    /// Guile's `define-module`, to which the rest of the file belongs.
    pub fn start_module(&mut self, phrase: Phrase, keyword: Symbol) -> Result<()> {
        let [name, options @ ..] = phrase.operands else { return Err(phrase.malformed()) };
        if self.modules[self.context.scope.module].is_library {
            self.finish_module()?;
        }
        let module = self.named_module(name);
        self.context.scope.module = module;
        let (mut options, mut uses) = (options.iter(), Vec::new());
        while let Some(option) = options.next() {
            let word = self.spelling(option).unwrap_or_default().trim_start_matches(['#', ':']);
            let mut value =
                || options.next().ok_or_else(|| phrase.expected(option, "a value after this"));
            match word {
                "use-module" | "use-syntax" => uses.push(value()?.clone()),
                "autoload" => uses.push(value().cloned().and_then(|name| value().map(|_| name))?),
                "export"
                | "export-syntax"
                | "re-export"
                | "re-export-syntax"
                | "replace"
                | "re-export-and-replace" => {
                    self.modules[module].export_specs.extend_from_slice(value()?.children());
                }
                // These bear on Guile's compiler and its warnings.
                "version" | "declarative?" | "duplicates" | "filename" => drop(value()?),
                "pure" | "no-backtrace" => {}
                _ => return Err(phrase.expected(option, "an option such as `#:export`")),
            }
        }
        self.import(Phrase { name: Symbol::new("use-modules"), operands: &uses, ..phrase }, keyword)
    }

    /// Racket's `(module name language form ...)`, or else Chez's and Chicken's
    /// `(module [name] (export ...) form ...)`, which sees the scope that it is in.
    pub fn module(&mut self, phrase: Phrase, form: &Datum, items: &mut Vec<Item>) -> Result<()> {
        let name = phrase.operands.first().filter(|name| name.as_symbol().is_some());
        let [exports, forms @ ..] = &phrase.operands[usize::from(name.is_some())..] else {
            return Err(phrase.malformed());
        };
        let exports_all = self.spelling(exports) == Some("*");
        if let (Some(name), None, false) = (name, exports.as_list(), exports_all) {
            let module = self.named_module(name);
            return self.scan_module(module, forms, self.dialect_in(form), phrase.span);
        }
        let (mark, scope) = (self.identifiers.mark(Maker::Module), self.context.scope);
        let around = &self.modules[scope.module];
        let (defined, specs) = (around.definitions.len(), around.export_specs.len());
        let forms = forms.iter().map(|form| self.all_marked(form, mark, scope));
        let forms = forms.collect::<Result<Vec<_>>>()?;
        self.nested(phrase.span, |this| this.scan_all(&forms, items))?;
        let mut listed = self.modules[scope.module].export_specs.split_off(specs);
        listed.extend_from_slice(exports.children());
        let mut interface = Vec::new();
        for export in &listed {
            let name = export.children().first().unwrap_or(export).as_symbol();
            let name = name.ok_or_else(|| phrase.expected(export, "a name to export"))?;
            let inner = self.marked(name, mark, scope);
            interface.push((name, self.lookup(inner)?));
        }
        let title = name.map_or("a module".into(), |name| title(&self.library_path(name)));
        let module = self.modules.add(title, Vec::new());
        let definitions = self.modules[scope.module].definitions[defined..].to_vec();
        for (key, binding) in definitions {
            let inner = self.marked(key.0, mark, scope);
            if self.key(inner) == key {
                self.modules.note_definition(module, Key(key.0, 0), binding);
                interface.extend(exports_all.then_some((key.0, Some(binding))));
            }
        }
        match name.and_then(Datum::as_symbol) {
            Some(name) => self.bind(name, Binding::Module(module)),
            None => (interface.iter()).for_each(|&(name, binding)| {
                binding.into_iter().for_each(|own| self.bind(name, own))
            }),
        }
        let exports = interface.into_iter().map(|(name, binding)| (self.plain_name(name), binding));
        self.modules[module].exports = exports.collect();
        self.modules[module].is_finished = true;
        Ok(())
    }

    /// Another module's definition of a name that this one has neither defined nor imported.
    pub fn borrowed(&mut self, name: Symbol, borrower: ModuleId) -> Option<Binding> {
        let &(lender, binding) = self.modules.shared.get(&name)?;
        if self.modules[borrower].is_searched || lender == borrower {
            return None;
        }
        let (names, form) = self.modules.loans.entry((borrower, lender)).or_default();
        names.extend((!names.contains(&name)).then_some(name));
        *form = form.or(self.context.form);
        Some(binding)
    }

    pub fn warn_of_loans(&mut self) {
        for ((_, lender), (names, form)) in std::mem::take(&mut self.modules.loans) {
            let is_use = |part: &&Datum| self.spelling(part) == Some(names[0].as_str());
            let span = form.map_or(Span::NONE, |form| match &self.definitions[form].source {
                Source::Datum(value) => value.parts().find(is_use).unwrap_or(value).span,
                _ => self.definitions[form].span,
            });
            let (name, lender) = (names[0], &self.modules[lender].title);
            let message = match names.len() - 1 {
                0 => format!("`{name}` is not imported from {lender}"),
                more => format!("`{name}` and {more} more are not imported from {lender}"),
            };
            let note = "absint takes the definition from there, but a real Scheme would not";
            self.warnings.push(*Diagnostic::warning(span, message).note(note));
        }
    }
}

pub fn title(path: &[String]) -> String {
    format!("`({})`", path.join(" "))
}
