//! A program's way from text to code, and through the partial evaluator if it has binding times.

use std::path::Path;

use super::loader::Loader;
use super::{Generator, Selection, Workspace};
use crate::cogen::{self, Extension};
use crate::diagnostic::Result;
use crate::expand::{self, GlobalId, Program};
use crate::grammar::Grammar;
use crate::semantics;
use crate::similix::{Dialect, implied_loads};
use crate::syntax::{self, Datum, FileId, Span};

/// A file's forms, as they were read.
pub struct Text<'a> {
    pub file: FileId,
    pub path: &'a Path,
    pub forms: Vec<Datum>,
    pub folds_case: bool,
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
        let is_dynamic = selection.is_dynamic.as_deref().unwrap_or_default();
        (self.cogen(text, selection.entry.as_deref(), is_dynamic, standalone))
            .map_err(|error| error.within(file))
    }

    pub(super) fn compile(
        &mut self,
        file: FileId,
        path: &Path,
        selection: &Selection,
    ) -> Result<Generator> {
        let mut text = self.forms(file, path)?;
        let (folds_case, mut entry) = (text.folds_case, selection.entry.clone());
        let mut reasons = Default::default();
        if let Some(is_dynamic) = &selection.is_dynamic {
            let extension = self.cogen(text, entry.as_deref(), is_dynamic, false)?;
            text = Text { file, path, forms: extension.forms, folds_case: false };
            (entry, reasons) = (Some(extension.entry.to_string()), extension.reasons);
        }
        text.forms.splice(..0, implied_loads(&text.forms));
        let forms = text.forms.clone();
        let (program, entry) = self.expand(text, entry.as_deref(), expand::expand)?;
        let (code, similix) = (semantics::lower(&program), Dialect::of(&forms, &program));
        let lambda = program.lambda_of(entry).map(|lambda| &program[lambda]);
        let variables =
            lambda.iter().flat_map(|lambda| lambda.parameters.iter().chain(&lambda.rest));
        let parameters: Vec<_> = variables.map(|&variable| program[variable].name).collect();
        let (required, mut given) =
            (lambda.map_or(0, |lambda| lambda.parameters.len()), vec![None; parameters.len()]);
        if let (Some(_), [_, residual_goal]) = (&similix, &mut given[..]) {
            *residual_goal = Some(Grammar::of_datum(&Datum::list(Vec::new(), Span::NONE)));
        }
        Ok(Generator {
            file,
            code,
            entry,
            parameters,
            required,
            given,
            folds_case,
            reasons,
            similix,
        })
    }

    fn forms<'p>(&self, file: FileId, path: &'p Path) -> Result<Text<'p>> {
        let (forms, folds_case) = syntax::read_program(self.text(file), file)?;
        Ok(Text { file, path, forms, folds_case })
    }

    fn cogen(
        &mut self,
        text: Text,
        entry: Option<&str>,
        is_dynamic: &[bool],
        standalone: bool,
    ) -> Result<Extension> {
        let (program, entry) = self.expand(text, entry, expand::expand_source)?;
        cogen::cogen(&program, entry, is_dynamic, standalone)
    }

    fn expand(
        &mut self,
        text: Text,
        entry: Option<&str>,
        expand: expand::Expand,
    ) -> Result<(Program, GlobalId)> {
        let limits = self.limits.expansion;
        let mut loader = Loader::new(self, text.file, text.path);
        let (program, mut warnings) = expand(text.forms, &mut loader, &limits)?;
        let entry =
            entry.map(|name| if text.folds_case { name.to_lowercase() } else { name.into() });
        let entry = expand::choose_entry(&program, entry.as_deref());
        // A malformed definition that the entry needs is reported once, as the error.
        warnings
            .retain(|warning| !entry.as_ref().is_err_and(|error| error.has_same_cause(warning)));
        self.warn(&warnings);
        Ok((program, entry?))
    }
}
