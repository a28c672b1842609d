//! `load`, `include`, `cond-expand` and the module lines. All modules share one top level, and
//! every builtin is there without being imported.

use super::definitions::Item;
use super::expander::Expander;
use super::keywords::{Keyword, Phrase};
use crate::builtins::dialect::Dialect;
use crate::builtins::library;
use crate::diagnostic::Result;
use crate::ir::Declaration;
use crate::support::deeper;
use crate::syntax::{Atom, Datum, Span, Symbol};

impl Expander<'_> {
    /// Reads the files that an inclusion or an import names with strings.
    pub fn import(&mut self, phrase: Phrase, items: &mut Vec<Item>) -> Result<()> {
        let is_racket = phrase.operands.iter().any(|set| self.spelling(set) == Some("racket"));
        let is_kept = is_racket || matches!(phrase.name.as_str(), "import" | "use-modules");
        if is_kept && !self.is_declaring {
            let head = Datum::symbol(phrase.name, phrase.span);
            let parts = [head].into_iter().chain(phrase.operands.iter().cloned());
            let form = self.plain(&Datum::list(parts.collect(), phrase.span))?;
            self.program.declarations.push(Declaration { portable: vec![form.clone()], form });
        }
        for operand in phrase.operands {
            match (operand.as_atom(), phrase.keyword) {
                (Some(Atom::String(path)), keyword) => {
                    if keyword == Keyword::Include || self.required.insert(path.to_string()) {
                        let mut forms = self.host.load(path, operand.span)?;
                        if phrase.name.as_str() == "include-ci" {
                            let fold =
                                |_: &Self, name: Symbol| Symbol::new(&name.as_str().to_lowercase());
                            forms = forms
                                .iter()
                                .map(|form| self.renamed(form, &fold))
                                .collect::<Result<_>>()?;
                        }
                        self.scan_file(&forms, operand.span, items)?;
                    }
                }
                (_, Keyword::Include) => {
                    let forms = self.host.load(&self.file_name(phrase, operand)?, operand.span)?;
                    self.scan_file(&forms, operand.span, items)?;
                }
                _ => self.import_set(operand, None)?,
            }
        }
        Ok(())
    }

    /// Scans a loaded file in the dialect that it names, or else in its loader's.
    fn scan_file(&mut self, forms: &[Datum], at: Span, items: &mut Vec<Item>) -> Result<()> {
        let loader = self.context.scope.dialect;
        self.context.scope.dialect = Dialect::named_by(forms).unwrap_or(loader);
        let result = self.nested(at, |this| this.scan_all(forms, items));
        self.context.scope.dialect = loader;
        result
    }

    /// Notes what an import set says about names. `outer` is the word that heads the set around it.
    fn import_set(&mut self, set: &Datum, outer: Option<&str>) -> Result<()> {
        if let Some(word) = self.spelling(set) {
            self.imports_match |= word == "matchable" || word == "match" && outer.is_some();
            return Ok(());
        }
        let parts = set.children();
        let head = parts.first().and_then(|head| self.spelling(head));
        if let (Some("rename" | "rename-in"), [_, _, renamings @ ..]) = (head, parts) {
            for renaming in renamings {
                if let Some([old, new]) = renaming.as_list()
                    && let (Some(old), Some(new)) = (old.as_symbol(), new.as_symbol())
                    && let Some(binding) = self.lookup(old)?
                {
                    self.bind(new, binding);
                }
            }
        }
        if let (Some("prefix"), [_, _, prefix]) | (Some("prefix-in"), [_, prefix, _]) =
            (head, parts)
        {
            self.names.prefixes.extend(self.spelling(prefix));
        }
        parts.iter().try_for_each(|part| deeper(|| self.import_set(part, head)))
    }

    /// The forms inside a library or module. An export has none.
    pub fn module_forms(&mut self, phrase: Phrase) -> Result<Vec<Datum>> {
        Ok(match (phrase.keyword, phrase.operands) {
            (Keyword::Export, _) => &[][..],
            (Keyword::Module, [name, _, forms @ ..]) if name.as_symbol().is_some() => forms,
            (_, [_, forms @ ..]) => forms,
            _ => return Err(phrase.malformed()),
        }
        .to_vec())
    }

    pub fn cond_expand(&mut self, phrase: Phrase) -> Result<Vec<Datum>> {
        let own = self.chosen_clause(phrase, "absint")?;
        // A portable program that knows only other Schemes gets the clause of the nearest one.
        if self.is_refusal(own) {
            for system in ["guile", "chez", "chicken", "gambit"] {
                let forms = self.chosen_clause(phrase, system)?;
                if !self.is_refusal(forms) {
                    return Ok(forms.to_vec());
                }
            }
        }
        Ok(own.to_vec())
    }

    fn is_refusal(&self, forms: &[Datum]) -> bool {
        let [only] = forms else { return false };
        let head = only.children().first().and_then(|head| self.spelling(head));
        matches!(head, Some("error" | "syntax-error"))
    }

    fn chosen_clause<'d>(&mut self, phrase: Phrase<'d>, system: &str) -> Result<&'d [Datum]> {
        for clause in phrase.operands {
            let Some([requirement, forms @ ..]) = clause.as_list() else {
                return Err(phrase.expected(clause, "a clause `(requirement form ...)`"));
            };
            if self.holds(phrase, requirement, system)? {
                return Ok(forms);
            }
        }
        Ok(&[])
    }

    fn holds(&mut self, phrase: Phrase, requirement: &Datum, system: &str) -> Result<bool> {
        if let Some(feature) = self.spelling(requirement) {
            return Ok(feature == "else" || feature == system || library::has_feature(feature));
        }
        let wrong = || phrase.expected(requirement, "a feature, `and`, `or`, `not` or `library`");
        let Some([head, operands @ ..]) = requirement.as_list() else { return Err(wrong()) };
        match (self.spelling(head), operands) {
            (Some("library"), [name]) => Ok(match name.children() {
                [family, number] if self.spelling(family) == Some("srfi") => {
                    number.as_atom().is_some_and(|n| library::has_feature(&format!("srfi-{n}")))
                }
                [family, ..] => self.spelling(family) == Some("scheme"),
                [] => false,
            }),
            (Some(word @ ("and" | "or" | "not")), _) => {
                let mut count = 0;
                for operand in operands {
                    count += usize::from(
                        self.nested(operand.span, |this| this.holds(phrase, operand, system))?,
                    );
                }
                Ok(match word {
                    "and" => count == operands.len(),
                    "or" => count > 0,
                    _ => count == 0,
                })
            }
            _ => Err(wrong()),
        }
    }
}
