//! `absint size`

use std::time::{Duration, Instant};

use clap::Args;

use super::arguments::{FormatWithPage as Format, Output, Subject, Trust};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::{WITNESS_STEPS, Workspace};
use crate::report::{self, Findings, Shown};

/// When the search stops on a slow machine, counted from before the analysis. It leaves time to
/// finish the last family within 15 seconds.
const PATIENCE: Duration = Duration::from_secs(13);

/// Say how the output grows with the input: a proved bound, and a measured family of inputs
#[derive(Args)]
#[command(after_help = "\
Example:
  absint size samples/cps.scm")]
pub struct Size {
    #[command(flatten)]
    subject: Subject,

    #[command(flatten)]
    trust: Trust,

    /// The steps to spend on the search for a family; 0 turns it off [default: 10000000, but no more than fit in 15 seconds]
    #[arg(long, value_name = "N")]
    witness_steps: Option<u64>,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

impl Size {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let deadline = self.witness_steps.is_none().then(|| Instant::now() + PATIENCE);
        let steps = self.witness_steps.unwrap_or(WITNESS_STEPS);
        workspace.trusts_skipped = self.trust.trust_skipped;
        let (subject, grammar) = self.subject.analyse(workspace, terminal)?;
        terminal.working_on("proving");
        let measuring = || terminal.working_on("measuring");
        let growth = workspace.growth(&subject, steps, deadline, measuring)?;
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
