//! `absint specialize`

use clap::Args;

use super::arguments::Source;
use super::run::Call;
use super::{Exit, Terminal};
use crate::diagnostic::{Diagnostic, Result};
use crate::subject::Workspace;
use crate::syntax::Span;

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
        let selection = self.source.selection();
        let generator = workspace.generator(&self.source.file, &selection)?;
        let wanted = selection.is_dynamic.iter().flatten().filter(|&&dynamic| !dynamic).count();
        let given = self.call.arguments.len();
        if given != wanted {
            let message =
                format!("expected an argument for each `s` in `--bt`: {wanted}, not {given}");
            return Err(Diagnostic::error(Span::NONE, message)
                .help("the dynamic arguments go to the residual program, when it is run"));
        }
        workspace.limits.run.max_steps.get_or_insert(STEPS);
        self.call.execute(&generator, workspace, terminal)
    }
}
