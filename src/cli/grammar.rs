//! `absint grammar`, which is also `absint FILE`.

use clap::{Args, ValueEnum};

use super::arguments::{Output, Subject};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::subject::Workspace;
use crate::{grammar, report};

/// Print the grammar of everything that a generator can return (the default)
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint samples/figure-6.scm
  absint samples/cps.scm --entry cps-program -o cps.bnf")]
pub struct Grammar {
    #[command(flatten)]
    subject: Subject,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Bnf)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Bnf,
    Json,
}

impl Grammar {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let notation = grammar::present(&self.subject.grammar(workspace, terminal)?);
        let answer = match self.format {
            Format::Bnf => report::grammar(&notation),
            Format::Json => report::json::grammar(&notation, &workspace.sources),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }
}
