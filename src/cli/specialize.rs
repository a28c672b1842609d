//! `absint specialize`

use clap::Args;

use super::arguments::Source;
use super::run::Call;
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::Workspace;
use crate::standard::Options;

/// Specialize a source program to its static arguments
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint specialize samples/sources/append-twice.scm --bt s,s,d '(a b)' '(c d)'
  absint specialize samples/sources/power.scm --bt s,d 5 -o power-5.scm")]
pub struct Specialize {
    #[command(flatten)]
    source: Source,

    #[command(flatten)]
    call: Call,
}

impl Specialize {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let selection = self.source.selection(workspace)?;
        let generator = workspace.generator(&self.source.file, &selection)?;
        self.source.check_statics(self.call.arguments.len())?;
        workspace.limits.run.max_steps.get_or_insert(Options::SPECIALIZING_STEPS);
        let arguments = self.call.start(&generator, workspace, terminal)?;
        self.call.print_result(&generator, &arguments, workspace, terminal)
    }
}
