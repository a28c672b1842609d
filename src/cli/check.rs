//! `absint check`

use std::path::PathBuf;

use clap::Args;

use super::arguments::{Format, Output, Subject};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::grammar::{self, Matcher};
use crate::report::{self, Verdict};
use crate::subject::{Residual, Workspace, file_name};

/// Tell whether programs are in a generator's grammar
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint check samples/figure-6.scm residual.scm
  absint run samples/figure-6.scm '(a)' '()' | absint check samples/figure-6.bnf - --derivation")]
pub struct Check {
    #[command(flatten)]
    subject: Subject,

    /// A file whose only form, or whose list of forms, should be in the grammar
    #[arg(value_name = "RESIDUAL", required = true)]
    residuals: Vec<PathBuf>,

    /// Show the rules that make each member one
    #[arg(long)]
    derivation: bool,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

impl Check {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let notation = grammar::present(&self.subject.grammar(workspace, terminal)?);
        terminal.working_on("checking");
        let mut matcher = Matcher::new(&notation);
        let (mut residuals, mut exit) = (Vec::new(), Exit::Yes);
        for path in &self.residuals {
            match workspace.residual(path) {
                Ok(residual) => residuals.push((file_name(path), residual)),
                Err(error) => {
                    // The other files still get their verdicts.
                    terminal.report(&error, &workspace.sources);
                    exit = exit.max(Exit::from(&*error));
                }
            }
        }
        let verdicts: Vec<_> =
            residuals.iter().map(|(file, read)| self.verdict(file, read, &mut matcher)).collect();
        for rejection in verdicts.iter().filter_map(|verdict| verdict.outcome.as_ref().err()) {
            exit = exit.max(Exit::No);
            if self.format == Format::Text {
                terminal.report(&rejection.to_diagnostic(), &workspace.sources);
            }
        }
        let answer = match self.format {
            Format::Text => report::verdicts(&verdicts, &notation),
            Format::Json => report::json::verdicts(&verdicts, &notation, &workspace.sources),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(exit)
    }

    fn verdict<'a>(
        &self,
        file: &'a str,
        residual: &'a Residual,
        matcher: &mut Matcher,
    ) -> Verdict<'a> {
        let outcome = residual.judge(|datum| match self.derivation {
            true => matcher.derivation(datum),
            false => matcher.check(datum).map(|()| Vec::new()),
        });
        Verdict { file, outcome }
    }
}
