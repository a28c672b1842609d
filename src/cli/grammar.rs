//! `absint grammar`, which is also `absint FILE`.

use clap::{Args, ValueEnum};

use super::arguments::{Output, Subject};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::Workspace;
use crate::grammar;
use crate::report::{self, Findings, Shown};

/// Print the grammar of everything that a generator can return (the default)
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint samples/figure-6.scm
  absint samples/cps.scm --entry cps-program -o cps.bnf
  absint samples/sources/while-lang.scm --bt s,d --format html -o while.html")]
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
    /// The rules as a graph, for Graphviz
    Dot,
    /// A page with diagrams, beside the source
    Html,
}

impl Grammar {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let (subject, own) = self.subject.analyse(workspace, terminal)?;
        terminal.working_on("printing the grammar");
        let answer = match self.format {
            Format::Bnf => report::grammar(&grammar::present(&own)),
            Format::Json => report::json::grammar(&grammar::present(&own), &workspace.sources),
            Format::Dot => report::dot(&grammar::present(&own)),
            Format::Html => {
                let shown = Shown::new(self.subject.name(), &own, workspace.conditions(&subject));
                report::page(&[shown], Findings::None, &workspace.sources)
            }
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }
}
