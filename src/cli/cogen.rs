//! `absint cogen`

use clap::Args;

use super::arguments::{Format, Output, Source};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::Workspace;
use crate::report;
use crate::syntax::{Datum, Span};

/// Print the generating extension of a source program
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint cogen samples/sources/append-twice.scm --bt s,s,d
  absint cogen samples/sources/env-leaky.scm --bt s,d --annotate")]
pub struct Cogen {
    #[command(flatten)]
    source: Source,

    /// Add the builders, so that the file runs in Guile and Chez Scheme
    #[arg(long)]
    standalone: bool,

    /// Print the source with its dynamic parts marked, and why each parameter is dynamic
    #[arg(long, conflicts_with = "standalone")]
    annotate: bool,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

impl Cogen {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let selection = self.source.selection(workspace)?;
        let extension = workspace.extension(&self.source.file, &selection, self.standalone)?;
        let (forms, sources) = (Datum::list(extension.forms, Span::NONE), &workspace.sources);
        let answer = match (self.annotate, self.format) {
            (true, Format::Text) => report::annotations(&extension.annotations, sources),
            (true, Format::Json) => report::json::annotations(&extension.annotations, sources),
            (false, Format::Text) => report::program(forms.children()),
            (false, Format::Json) => report::json::result(&forms),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }
}
