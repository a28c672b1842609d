//! `absint specialize`

use clap::Args;

use super::arguments::Source;
use super::run::Call;
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::Workspace;

/// The steps that specializing may take when no limit is given. Under a dynamic test it does
/// static work that the source might never do, so it can loop where the source would not.
const STEPS: u64 = 100_000_000;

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
        workspace.limits.run.max_steps.get_or_insert(STEPS);
        self.call.execute(&generator, workspace, terminal)
    }
}
