//! `absint normalize`

use std::path::PathBuf;

use clap::Args;

use super::arguments::{Format, Output};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::Workspace;
use crate::report;

/// Print the normal form of a term, reducing under lambdas
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint normalize samples/terms/church.scm --entry six
  echo '(lambda (f) f)' | absint normalize - --type '(-> (-> a b) (-> a b))'")]
pub struct Normalize {
    /// A Scheme program; `-` is standard input
    file: PathBuf,

    /// The definition to normalize [default: the expression that the file ends in, `main`, or the last]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,

    /// Give the long normal form at this type: a name, `(-> parameter ... result)` or `(* first second)`
    #[arg(long = "type", value_name = "TYPE")]
    wanted: Option<String>,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

impl Normalize {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        terminal.working_on("normalizing");
        let normal =
            workspace.normalize(&self.file, self.entry.as_deref(), self.wanted.as_deref())?;
        let answer = match self.format {
            Format::Text => report::program(std::slice::from_ref(&normal)),
            Format::Json => report::json::result(&normal),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }
}
