//! Imports, in the notations of R6RS, R7RS, Guile and Racket, and finding what they name.

use super::Search;
use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use super::modules::{Interface, ModuleId, title};
use super::scope::{Binding, Context, Scope};
use crate::builtins::dialect::Dialect;
use crate::builtins::library;
use crate::diagnostic::{Diagnostic, Doubt, Result, Severity};
use crate::ir::Declaration;
use crate::support::is_among;
use crate::syntax::{Atom, Datum, Kind, Span, Symbol};

/// The first words of the libraries that the built-in library stands for.
const STANDARD: &str = "scheme rnrs chezscheme guile ice-9 racket";
/// Those of other libraries that come with a Scheme. A file of such a name is looked for, and if
/// there is none, the names that absint lacks are unknown where they are reached.
const BUNDLED: &str = "srfi chibi chicken gambit gauche ikarus mit oop sxml system web \
    compatibility data mzlib mzscheme plai r5rs r6rs r7rs rackunit syntax typed matchable";

/// What an import set gives.
#[derive(Default)]
struct Imported {
    names: Interface,
    /// If it gives the builtins too: what it puts before their names.
    builtins: Option<String>,
}

/// An import of a module that is still being read. Guile allows such a cycle: the importer sees the
/// names once they are defined.
pub struct Waiting {
    set: Datum,
    keyword: Symbol,
    scope: Scope,
}

impl Expander<'_> {
    /// Makes the imports that have waited for a module, which is now finished.
    pub fn resume_imports(&mut self, module: ModuleId) -> Result<()> {
        for Waiting { set, keyword, scope } in std::mem::take(&mut self.modules[module].waiting) {
            let (name, operands) = (Symbol::new("use-modules"), std::slice::from_ref(&set));
            let (dialect, span) = (Dialect::Guile, set.span);
            let phrase = Phrase { keyword: Keyword::Import, name, dialect, operands, span };
            let context = Context::at(scope, usize::MAX, self.context.anchor);
            self.within(context, |this| this.import(phrase, keyword))?;
        }
        Ok(())
    }

    /// The names are bound as if they were written where `keyword`, which starts the form, is.
    pub fn import(&mut self, phrase: Phrase, keyword: Symbol) -> Result<()> {
        let mut standard = Vec::new();
        for set in phrase.operands {
            let set = self.plain_but_for_modules(set)?;
            let imported = match self.import_set(phrase, &set, &mut standard) {
                _ if let Some(module) = self.modules.awaited.take() => {
                    let waiting = Waiting { set, keyword, scope: self.context.scope };
                    self.modules[module].waiting.push(waiting);
                    continue;
                }
                Err(error) if error.severity != Severity::Limit && self.at_top_level() => {
                    let error = error.note("this import is skipped").doubting(Doubt::Program);
                    self.warnings.push(error.into_warning());
                    continue;
                }
                imported => imported?,
            };
            for &(name, binding) in &imported.names {
                let name = self.in_context_of(keyword, name);
                binding.into_iter().for_each(|binding| self.bind_import(name, binding));
            }
            let module = &mut self.modules[self.context.scope.module];
            let prefix = imported.builtins.filter(|prefix| !prefix.is_empty());
            module.prefixes.extend(prefix.map(|prefix| Symbol::new(&prefix).as_str()));
            module.imports.push((set.to_string(), imported.names));
        }
        self.declare_imports(phrase, standard);
        Ok(())
    }

    /// Only the name of one of Chez's modules is looked up, and so needs its marks.
    fn plain_but_for_modules(&mut self, set: &Datum) -> Result<Datum> {
        self.renamed(set, &|this, name| match this.plain_name(name) {
            plain if plain != name && matches!(this.lookup(name), Ok(Some(Binding::Module(_)))) => {
                name
            }
            plain => plain,
        })
    }

    /// A residual program needs the Scheme's own libraries, under their plain names.
    fn declare_imports(&mut self, phrase: Phrase, standard: Vec<Datum>) {
        let is_portable = phrase.dialect == Dialect::Racket
            || is_among(phrase.name.as_str(), "import use-modules");
        let is_racket = standard.iter().any(|name| self.spelling(name) == Some("racket"));
        if standard.is_empty() || self.is_declaring || !(is_portable || is_racket) {
            return;
        }
        let parts = [Datum::symbol(phrase.name, phrase.span)].into_iter().chain(standard);
        let form = Datum::list(parts.collect(), phrase.span);
        if !self.program.declarations.iter().any(|earlier| earlier.form == form) {
            self.program.declarations.push(Declaration { portable: vec![form.clone()], form });
        }
    }

    /// `standard` gains the name of each of the Scheme's own libraries that is imported.
    fn import_set(
        &mut self,
        phrase: Phrase,
        set: &Datum,
        standard: &mut Vec<Datum>,
    ) -> Result<Imported> {
        let mut inner = |this: &mut Self, set: &Datum| {
            this.nested(set.span, |this| this.import_set(phrase, set, standard))
        };
        match (set.keyword(), set.children()) {
            ("only" | "only-in", [_, set, names @ ..]) => {
                let all = inner(self, set)?;
                self.selected(phrase, &all, names)
            }
            ("except" | "except-in", [_, set, names @ ..]) => Ok(inner(self, set)?.without(names)),
            ("rename" | "rename-in", [_, set, pairs @ ..]) => {
                let all = inner(self, set)?;
                let renamed = self.selected(phrase, &all, pairs)?;
                let mut rest = all.without(pairs);
                rest.names.extend(renamed.names);
                Ok(rest)
            }
            ("prefix" | "add-prefix", [_, set, prefix]) | ("prefix-in", [_, prefix, set]) => {
                inner(self, set)?.prefixed(phrase, prefix)
            }
            ("for", [_, set, ..]) => inner(self, set),
            ("for-syntax" | "for-template" | "combine-in", [_, sets @ ..]) => {
                let parts = sets.iter().map(|set| inner(self, set)).collect::<Result<Vec<_>>>()?;
                let builtins = parts.iter().find_map(|part| part.builtins.clone());
                Ok(Imported {
                    names: parts.into_iter().flat_map(|part| part.names).collect(),
                    builtins,
                })
            }
            ("library", [_, name]) if name.as_list().is_some() => {
                self.whole(phrase, name, standard)
            }
            ("file", [_, name]) if phrase.name.as_str() == "require" => inner(self, name),
            (_, [name, options @ ..]) if name.as_list().is_some() => {
                let all = self.whole(phrase, name, standard)?;
                self.with_options(phrase, all, options)
            }
            _ => self.whole(phrase, set, standard),
        }
    }

    /// Guile's `#:select`, `#:hide`, `#:prefix` and `#:renamer`. The prefix goes on last.
    fn with_options(
        &mut self,
        phrase: Phrase,
        mut all: Imported,
        options: &[Datum],
    ) -> Result<Imported> {
        let mut prefix = None;
        for option in options.chunks(2) {
            let word = self.spelling(&option[0]).unwrap_or_default();
            match (word.trim_start_matches(['#', ':']), option) {
                ("select", [_, names]) => all = self.selected(phrase, &all, names.children())?,
                ("hide", [_, names]) => all = all.without(names.children()),
                ("prefix", [_, own]) => prefix = Some(own),
                ("renamer", [_, call]) if call.keyword() == "symbol-prefix-proc" => {
                    prefix = call.parts().last();
                }
                ("version", [_, _]) => {}
                _ => return Err(phrase.expected(&option[0], "`#:select`, `#:hide` or `#:prefix`")),
            }
        }
        match prefix {
            Some(prefix) => all.prefixed(phrase, prefix),
            None => Ok(all),
        }
    }

    /// Each choice is a name, or a name with a new one for it.
    fn selected(&mut self, phrase: Phrase, all: &Imported, choices: &[Datum]) -> Result<Imported> {
        let mut names = Vec::new();
        for choice in choices {
            let pair = match (choice.as_symbol(), choice.children()) {
                (Some(name), _) => Some((name, name)),
                (None, [old, new]) => old.as_symbol().zip(new.as_symbol()),
                _ => None,
            };
            let (old, new) = pair.ok_or_else(|| phrase.expected(choice, "a name, or two"))?;
            let builtin =
                all.builtins.as_ref().and_then(|own| old.as_str().strip_prefix(own.as_str()));
            self.charge(all.names.len() / 16, choice.span)?;
            match (all.names.iter().rfind(|own| own.0 == old), builtin) {
                (Some(&(_, binding)), _) => names.push((new, binding)),
                (None, Some(builtin)) if builtin == new.as_str() => names.push((new, None)),
                (None, Some(builtin)) => {
                    names.push((new, self.public_builtin(Symbol::new(builtin), phrase.dialect)?));
                }
                (None, None) => {
                    let message = format!("the library does not export `{old}`");
                    self.warnings.push(*Diagnostic::warning(choice.span, message));
                }
            }
        }
        Ok(Imported { names, builtins: None })
    }

    /// All that a library exports.
    fn whole(
        &mut self,
        phrase: Phrase,
        name: &Datum,
        standard: &mut Vec<Datum>,
    ) -> Result<Imported> {
        let Some(module) = self.find_module(phrase, name)? else {
            let is_match = |part: &Datum| {
                self.spelling(part).is_some_and(|word| is_among(word, "match matchable"))
            };
            self.imports_match |= name.parts().any(is_match);
            standard.extend((name.keyword() != "quote").then(|| name.clone()));
            let meanings = library::imported_meanings(name).into_iter();
            let names = meanings.map(|(name, meaning)| Ok((name, self.builtin(meaning)?)));
            return Ok(Imported {
                names: names.collect::<Result<_>>()?,
                builtins: Some(String::new()),
            });
        };
        if !self.modules[module].is_finished {
            let message = format!("{} imports itself", self.modules[module].title);
            let importer = &self.modules[self.context.scope.module].title;
            let error = Diagnostic::error(name.span, message);
            if phrase.dialect == Dialect::Guile && self.at_top_level() {
                self.modules.awaited = Some(module);
                return Err(error);
            }
            return Err(self.fatal(error.note(format!("the cycle closes here, in {importer}"))));
        }
        self.charge(self.modules[module].exports.len(), name.span)?;
        Ok(Imported { names: self.modules[module].exports.clone(), builtins: None })
    }

    /// Keeps an error that ends the expansion, rather than only the form that it is in.
    fn fatal(&mut self, error: Box<Diagnostic>) -> Box<Diagnostic> {
        self.fatal.get_or_insert(error).clone()
    }

    /// `None` for a library that comes with the Scheme.
    fn find_module(&mut self, phrase: Phrase, name: &Datum) -> Result<Option<ModuleId>> {
        let is_collection = phrase.dialect == Dialect::Racket && name.as_symbol().is_some();
        let path = match (&name.kind, name.keyword(), name.children()) {
            (Kind::Atom(Atom::String(file)), ..) => return self.require(file, name.span).map(Some),
            (_, "submod", [_, file, inner]) => {
                if !matches!(file.as_atom(), Some(Atom::String(own)) if own.trim_matches('.').is_empty())
                {
                    self.find_module(phrase, file)?;
                }
                self.library_path(inner)
            }
            (_, "quote", [_, inner]) => self.library_path(inner),
            _ if is_collection => name.to_string().split('/').map(String::from).collect(),
            (&Kind::Atom(Atom::Symbol(own)), ..) => match self.lookup(own)? {
                Some(Binding::Module(module)) => return Ok(Some(module)),
                _ => self.library_path(name),
            },
            _ => self.library_path(name),
        };
        let title = title(&path);
        if let Some(&module) = self.modules.named.get(&title) {
            return Ok(Some(module));
        }
        let family = path.first().ok_or_else(|| phrase.expected(name, "the name of a library"))?;
        let number =
            path.get(1).map_or("", |own| own.trim_start_matches([':', 's', 'r', 'f', 'i', '-']));
        // R7RS's names have two words. A longer one, as in `(scheme cyclone util)`, may be a file's.
        let is_extension = family == "scheme" && path.len() > 2;
        if is_among(family, STANDARD) && !is_extension
            || family == "srfi" && library::has_feature(&format!("srfi-{number}"))
        {
            return Ok(None);
        }
        let forms = match self.search(&path, name.span, phrase.dialect) {
            Ok(file) => self.host.load_found(&file, name.span)?,
            // Chicken and SLIB name the Scheme's own libraries with a single word.
            Err(_) if name.keyword() == "quote" || name.as_symbol().is_some() && !is_collection => {
                return Ok(None);
            }
            Err(_) if is_extension || is_among(family, BUNDLED) => return Ok(None),
            Err(missing) => return Err(missing),
        };
        let outer = std::mem::replace(&mut self.modules.importing, (true, true));
        let module = self.modules.add(title.clone(), path);
        let is_declared = forms
            .iter()
            .any(|own| is_among(own.keyword(), "library define-library define-module module"));
        self.modules.named.insert(title.clone(), module);
        let scanned = self.scan_module(module, &forms, Dialect::named_by(&forms), name.span);
        self.modules.importing = outer;
        scanned?;
        match self.modules.named[&title] {
            found if found == module && is_declared && !is_collection => {
                let message =
                    format!("the file that was found for {title} does not define that library");
                Err(Diagnostic::error(name.span, message).label(forms[0].span, "it starts here"))
            }
            found => Ok(Some(found)),
        }
    }

    fn search(&self, path: &[String], at: Span, dialect: Dialect) -> Result<std::path::PathBuf> {
        let extensions: &[_] = match dialect {
            Dialect::Racket => &["rkt", "ss", "scm"],
            Dialect::Guile => &["scm", "guile.sls", "sls", "sld"],
            Dialect::R7rs => &["sld", "scm", "sls", "ss"],
            Dialect::Chez | Dialect::Mixed => &["chezscheme.sls", "ss", "sls", "sld", "scm", "sch"],
        };
        let importer = &self.modules[self.context.scope.module].path;
        self.host.find(Search { path, extensions, importer, at })
    }

    /// Whether an import of this name would find a library of the user's.
    pub fn has_library(&self, name: &Datum) -> bool {
        let path = self.library_path(name);
        self.modules.named.contains_key(&title(&path))
            || self.search(&path, name.span, self.context.scope.dialect).is_ok()
    }

    /// Racket's module in a file, which is read only once.
    fn require(&mut self, file: &str, at: Span) -> Result<ModuleId> {
        let identity = self.host.identify(file, at).map_err(|cycle| self.fatal(cycle))?;
        if let Some(&module) = self.modules.named.get(&identity) {
            return Ok(module);
        }
        let forms = self.host.load(file, at)?;
        let (dialect, outer) = (Dialect::named_by(&forms), self.modules.importing);
        let body = match &forms[..] {
            [only] if only.keyword() == "module" && dialect == Some(Dialect::Racket) => {
                &only.children()[3..]
            }
            forms => forms,
        };
        self.modules.importing.0 = true;
        let module = self.modules.add(format!("`{file}`"), Vec::new());
        self.modules.named.insert(identity, module);
        let scanned = self.scan_module(module, body, dialect, at);
        self.modules.importing = outer;
        scanned.map(|()| module)
    }
}

impl Imported {
    /// Each of `names` is a name, or a list that starts with one.
    fn without(mut self, names: &[Datum]) -> Self {
        let names =
            names.iter().filter_map(|own| own.children().first().unwrap_or(own).as_symbol());
        let names: rustc_hash::FxHashSet<_> = names.collect();
        self.names.retain(|own| !names.contains(&own.0));
        self
    }

    fn prefixed(self, phrase: Phrase, prefix: &Datum) -> Result<Self> {
        let prefix = prefix.as_symbol().ok_or_else(|| phrase.expected(prefix, "a prefix"))?;
        let names = self
            .names
            .into_iter()
            .map(|(name, own)| (Symbol::new(&format!("{prefix}{name}")), own));
        Ok(Self {
            names: names.collect(),
            builtins: self.builtins.map(|own| format!("{prefix}{own}")),
        })
    }
}
