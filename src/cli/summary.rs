//! `absint summary`

use clap::Args;

use super::arguments::{Format, Output, Subject};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::Workspace;
use crate::{claims, report};

/// List the operators and procedures that an output can have, and bound its size
#[derive(Args)]
#[command(after_help = "\
Example:
  absint summary samples/sources/while-lang.scm --bt s,d")]
pub struct Summary {
    #[command(flatten)]
    subject: Subject,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

impl Summary {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let grammar = self.subject.grammar(workspace, terminal)?;
        terminal.working_on("summarizing");
        let summary = claims::summarize(&grammar);
        let answer = match self.format {
            Format::Text => report::summary(&summary, &workspace.sources),
            Format::Json => report::json::summary(&summary, &workspace.sources),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }
}
