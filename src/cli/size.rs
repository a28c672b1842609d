//! `absint size`

use clap::{Args, ValueEnum};

use super::arguments::{Output, Subject};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::{WITNESS_STEPS, Workspace};
use crate::report::{self, Findings, Shown};

/// Say how the output grows with the input: a proved bound, and a measured family of inputs
#[derive(Args)]
#[command(after_help = "\
Example:
  absint size samples/cps.scm")]
pub struct Size {
    #[command(flatten)]
    subject: Subject,

    /// Take it that the top-level forms which absint could not run change nothing, and that reaching an unknown name is an error
    #[arg(long)]
    trust_skipped: bool,

    /// The steps to spend on the search for a family; 0 turns it off
    #[arg(long, value_name = "N", default_value_t = WITNESS_STEPS)]
    witness_steps: u64,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    /// A page with a plot of the sizes, the grammar and the source
    Html,
}

impl Size {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        workspace.trusts_skipped = self.trust_skipped;
        let (subject, grammar) = self.subject.analyse(workspace, terminal)?;
        terminal.working_on("proving");
        let measuring = || terminal.working_on("measuring");
        let growth = workspace.growth(&subject, None, self.witness_steps, measuring)?;
        let (conditions, sources) = (workspace.conditions(&subject), &workspace.sources);
        let answer = match self.format {
            Format::Text => report::growth(&growth, &conditions, sources),
            Format::Json => report::json::growth(&growth, &conditions, sources),
            Format::Html => {
                let shown = Shown::new(self.subject.name(), &grammar, conditions);
                report::page(&[shown], Findings::Growth(&growth), sources)
            }
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }
}
