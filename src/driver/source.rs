//! A program's way from text to code, and through the partial evaluator if it has binding times.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::loader::Loader;
use super::{Entry, Generator, Selection, Workspace};
use crate::builtins::dialect::Dialect;
use crate::cogen::{self, Extension};
use crate::diagnostic::Result;
use crate::expand;
use crate::ir::{GlobalId, Origin, Program};
use crate::semantics;
use crate::similix::{self, implied_loads};
use crate::syntax::{self, Datum, FileId};
use crate::tidying::Tidying;

/// A file's forms, as they were read.
pub struct Text<'a> {
    pub file: FileId,
    pub path: &'a Path,
    pub forms: Vec<Datum>,
    pub folds_case: bool,
    pub dialect: Dialect,
}

impl Workspace<'_> {
    /// The generating extension of the source program in a file.
    pub fn extension(
        &mut self,
        path: &Path,
        selection: &Selection,
        standalone: bool,
    ) -> Result<Extension> {
        let file = self.open(path)?;
        let text = self.forms(file, path)?;
        let levels = selection.levels.as_deref().unwrap_or_default();
        let made = self.cogen(text, selection.entry.as_deref(), levels, standalone);
        Ok(made.map_err(|error| error.within(file))?.0)
    }

    /// If the program may call `eval`, compiles it again together with the code that it evaluates
    /// on these arguments. The expander finds that code by rehearsing the run.
    pub fn rehearsed(
        &mut self,
        generator: &Generator,
        path: &Path,
        arguments: &[Datum],
    ) -> Result<Option<Generator>> {
        let program = &generator.program;
        let mut defined = program.forms.iter().filter_map(|form| Some(&program[form.defines?]));
        if !defined.any(|own| own.origin == Origin::Library && own.name.as_str() == "eval") {
            return Ok(None);
        }
        let entry = program.entry.filter(|own| own.1 == generator.entry).map(|own| own.0);
        let entry = Some(entry.unwrap_or(program[generator.entry].name).to_string());
        self.rehearsed = Some(arguments.to_vec());
        let again =
            self.compile(generator.file, path, &Selection { entry, ..Selection::default() });
        self.rehearsed = None;
        again.map(Some)
    }

    pub(super) fn compile(
        &mut self,
        file: FileId,
        path: &Path,
        selection: &Selection,
    ) -> Result<Generator> {
        let mut text = self.forms(file, path)?;
        let (folds_case, mut entry) = (text.folds_case, selection.entry.clone());
        let dialect = text.dialect;
        let (mut reasons, mut renamed) = (BTreeMap::new(), FxHashMap::default());
        let mut source_entry = None;
        if let Some(levels) = &selection.levels {
            let (extension, written) = self.cogen(text, entry.as_deref(), levels, false)?;
            source_entry = Some(written);
            text = Text { file, path, forms: extension.forms, folds_case: false, dialect };
            (entry, reasons) = (Some(extension.entry.to_string()), extension.reasons);
            renamed = extension.renamed;
        }
        text.forms.splice(..0, implied_loads(&text.forms));
        let forms = text.forms.clone();
        let (mut program, entry) = self.expand(text, entry.as_deref(), expand::expand)?;
        for lambda in program.lambdas.iter_mut().filter(|lambda| lambda.span.is_known()) {
            lambda.name = lambda.name.map(|name| *renamed.get(&name).unwrap_or(&name));
        }
        let tidying = Tidying::expose(&mut program, entry);
        let (mut code, similix) =
            (semantics::lower(&program), similix::Extension::of(&forms, &program));
        // An extension holds static records in its own way, so it can take none from outside.
        if !super::analysis::is_extension(&code) {
            code.show_records();
        }
        let lambda = program.lambda_of(entry).map(|lambda| &program[lambda]);
        let variables =
            lambda.iter().flat_map(|lambda| lambda.parameters.iter().chain(&lambda.rest));
        let parameters: Vec<_> = variables.map(|&variable| program[variable].name).collect();
        let (required, mut given) =
            (lambda.map_or(0, |lambda| lambda.parameters.len()), vec![None; parameters.len()]);
        similix.iter().for_each(|extension| extension.restrict(&mut given));
        Ok(Generator {
            file,
            code,
            entry,
            written_entry: source_entry.unwrap_or_else(|| Entry::new(&program, entry, None)),
            parameters,
            required,
            given,
            given_names: Vec::new(),
            dialect: program.dialect,
            folds_case,
            reasons,
            extension: selection.levels.as_ref().map(|_| forms),
            similix,
            tidying,
            program,
            analysis: Default::default(),
        })
    }

    pub(super) fn forms<'p>(&self, file: FileId, path: &'p Path) -> Result<Text<'p>> {
        let (mut forms, folds_case) = syntax::read_program(self.text(file), file)?;
        let named = Dialect::named_by(&forms).unwrap_or_default();
        let dialect = self.dialect.unwrap_or(named);
        if let Some(line) = dialect.declaration().filter(|_| dialect != named) {
            forms.splice(..0, syntax::read_all(line, FileId::NONE)?);
        }
        Ok(Text { file, path, forms, folds_case, dialect })
    }

    /// With more than two levels, the extension for the last is itself a source, and so on down.
    fn cogen(
        &mut self,
        text: Text,
        entry: Option<&str>,
        levels: &[u32],
        standalone: bool,
    ) -> Result<(Extension, Entry)> {
        let Text { file, path, dialect, .. } = text;
        let (program, entry) = self.expand(text, entry, expand::expand_source)?;
        let written = Entry::new(&program, entry, Some(levels));
        let last = levels.iter().copied().max().unwrap_or(0).max(1);
        let is_dynamic: Vec<_> = levels.iter().map(|&level| level == last).collect();
        let earlier: Vec<_> = levels.iter().copied().filter(|&level| level < last).collect();
        let is_final = earlier.iter().all(|&level| level == 0);
        let (is_standalone, effort) = (standalone && is_final, self.limits.effort);
        let options = cogen::Options { is_standalone };
        let extension = cogen::cogen(&program, entry, &is_dynamic, options, effort)?;
        if is_final {
            return Ok((extension, written));
        }
        let text = Text { file, path, forms: extension.forms, folds_case: false, dialect };
        let (mut outer, _) =
            self.cogen(text, Some(extension.entry.as_str()), &earlier, standalone)?;
        for name in outer.renamed.values_mut() {
            *name = *extension.renamed.get(name).unwrap_or(name);
        }
        Ok((Extension { annotations: extension.annotations, ..outer }, written))
    }

    pub(super) fn expand(
        &mut self,
        text: Text,
        entry: Option<&str>,
        expand: expand::Expand,
    ) -> Result<(Program, GlobalId)> {
        let limits = self.limits.expansion;
        let mut loader = Loader::new(self, text.file, text.path, text.dialect);
        let entry =
            entry.map(|name| if text.folds_case { name.to_lowercase() } else { name.into() });
        loader.entry = entry.as_deref().map(syntax::Symbol::new);
        let (program, mut warnings) = expand(text.forms, &mut loader, &limits)?;
        let entry = expand::choose_entry(&program, entry.as_deref());
        // A malformed definition that the entry needs is reported once, as the error.
        warnings
            .retain(|warning| !entry.as_ref().is_err_and(|error| error.has_same_cause(warning)));
        self.warn(&warnings);
        Ok((program, entry?))
    }
}
