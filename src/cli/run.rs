//! `absint run`

use std::path::PathBuf;

use clap::Args;

use super::arguments::{self, Choice, Format, Output};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::{Generator, Workspace};
use crate::report;
use crate::standard::Statistics;
use crate::syntax::Datum;

/// Call a program's entry on some data and print its result
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint run samples/figure-6.scm '(a b)' '(c d)'
  echo '(a b)' | absint run samples/figure-6.scm @- '()' -o residual.scm")]
pub struct Run {
    /// A Scheme program; `-` is standard input
    file: PathBuf,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    text: super::text::Flag,

    #[command(flatten)]
    call: Call,
}

/// The arguments of a run, and what to print of it.
#[derive(Args)]
pub struct Call {
    /// A datum, which is not evaluated, or `@FILE` for the data in a file
    #[arg(value_name = "ARG")]
    pub arguments: Vec<String>,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,

    /// Report steps, allocation and collections on standard error
    #[arg(long)]
    stats: bool,
}

impl Run {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let selection = self.choice.selection();
        let mut generator = workspace.generator(&self.file, &selection)?;
        let arguments = self.call.start(&generator, workspace, terminal)?;
        if selection.levels.is_none() {
            generator =
                workspace.rehearsed(&generator, &self.file, &arguments)?.unwrap_or(generator);
        }
        match self.text.is_set {
            true => self.call.print_text(&generator, &arguments, workspace, terminal),
            false => self.call.print_result(&generator, &arguments, workspace, terminal),
        }
    }
}

impl Call {
    /// Reads the arguments, after which the program counts as running.
    pub fn start(
        &self,
        generator: &Generator,
        workspace: &mut Workspace,
        terminal: &Terminal,
    ) -> Result<Vec<Datum>> {
        let arguments = arguments::data(workspace, &self.arguments, generator.folds_case)?;
        terminal.working_on("running");
        Ok(arguments)
    }

    pub fn print_result(
        &self,
        generator: &Generator,
        arguments: &[Datum],
        workspace: &Workspace,
        terminal: &Terminal,
    ) -> Result<Exit> {
        let (result, statistics) = workspace.run(generator, arguments);
        if let Ok(residual) = &result {
            workspace.warn_if_uncompiled(generator, arguments, residual);
        }
        self.print_statistics(&statistics, workspace, terminal);
        let answer = match self.format {
            Format::Text => report::result(&result?),
            Format::Json => report::json::result(&result?),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }

    fn print_text(
        &self,
        generator: &Generator,
        arguments: &[Datum],
        workspace: &Workspace,
        terminal: &Terminal,
    ) -> Result<Exit> {
        let (text, statistics) = workspace.run_for_text(generator, arguments);
        self.print_statistics(&statistics, workspace, terminal);
        match self.format {
            Format::Text => terminal.answer_verbatim(&text?, &self.output)?,
            Format::Json => terminal.answer(&report::json::text(&text?), &self.output)?,
        }
        Ok(Exit::Yes)
    }

    fn print_statistics(
        &self,
        statistics: &Statistics,
        workspace: &Workspace,
        terminal: &Terminal,
    ) {
        if self.stats {
            terminal.remark(&report::statistics(statistics, &workspace.limits.run));
        }
    }
}
