//! `absint validate`

use std::path::PathBuf;

use clap::Args;

use super::arguments::{self, Format, Output, Source, Trust};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::{Validation, Workspace};
use crate::report;

/// Prove that a residual program computes what its source does
#[derive(Args)]
#[command(after_help = "\
Example:
  absint specialize samples/sources/power.scm --bt s,d 5 -o power-5.scm
  absint validate samples/sources/power.scm power-5.scm --bt s,d 5

Exit codes: 0 equivalent, 1 different, 3 undecided")]
pub struct Validate {
    #[command(flatten)]
    source: Source,

    /// The residual program, whoever made it; `-` is standard input
    residual: PathBuf,

    /// A static argument: a datum, or `@FILE` for the data in a file
    #[arg(value_name = "STATIC")]
    statics: Vec<String>,

    /// The residual's entry [default: the source's, with `-0` after it]
    #[arg(long, value_name = "NAME")]
    goal: Option<String>,

    /// The steps to spend on the search for a difference; 0 turns it off
    #[arg(long, value_name = "N", default_value_t = Validation::WITNESS_STEPS)]
    witness_steps: u64,

    /// The ways to pass procedures that are kept apart, for each pair of conditionals or procedures
    #[arg(long, value_name = "N", default_value_t = Validation::PATTERNS)]
    max_patterns: usize,

    #[command(flatten)]
    trust: Trust,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

impl Validate {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        workspace.trusts_skipped = self.trust.trust_skipped;
        let selection = self.source.selection(workspace)?;
        let source = workspace.source(&self.source.file, &selection)?;
        let residual = workspace.residual_of(&source, &self.residual, self.goal.as_deref())?;
        self.source.check_statics(self.statics.len())?;
        let statics = arguments::data(workspace, &self.statics, source.folds_case)?;
        terminal.working_on("validating");
        let (validation, conditions) = workspace.validate(
            [&source, &residual],
            &selection.arguments(statics),
            self.witness_steps,
            self.max_patterns,
        )?;
        let answer = match self.format {
            Format::Text => report::validation(&validation, &conditions, &workspace.sources),
            Format::Json => report::json::validation(&validation, &conditions, &workspace.sources),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(match validation {
            Validation::Equivalent { .. } => Exit::Yes,
            Validation::Different { .. } => Exit::No,
            Validation::Undecided(_) | Validation::Withheld(_) => Exit::Undecided,
        })
    }
}
