//! `absint run`

use std::path::PathBuf;

use clap::Args;

use super::arguments::{self, Choice, Format, Output};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::{Generator, Workspace};
use crate::report;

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
        let generator = workspace.generator(&self.file, &selection)?;
        if self.text.is_set {
            return self.call.for_text(&generator, workspace, terminal);
        }
        let path = selection.levels.is_none().then_some(&self.file);
        self.call.execute(&generator, path, workspace, terminal)
    }
}

impl Call {
    /// `path` is that of the generator, unless it was made from a source program.
    pub fn execute(
        self,
        generator: &Generator,
        path: Option<&PathBuf>,
        workspace: &mut Workspace,
        terminal: &Terminal,
    ) -> Result<Exit> {
        let arguments = arguments::data(workspace, &self.arguments, generator.folds_case)?;
        terminal.working_on("running");
        let rehearsed = path.map(|path| workspace.rehearsed(generator, path, &arguments));
        let rehearsed = rehearsed.transpose()?.flatten();
        let (result, statistics) =
            workspace.run(rehearsed.as_ref().unwrap_or(generator), &arguments);
        result
            .iter()
            .for_each(|residual| workspace.warn_if_uncompiled(generator, &arguments, residual));
        if self.stats {
            terminal.remark(&report::statistics(&statistics, &workspace.limits.run));
        }
        let answer = match self.format {
            Format::Text => report::result(&result?),
            Format::Json => report::json::result(&result?),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }

    fn for_text(
        self,
        generator: &Generator,
        workspace: &mut Workspace,
        terminal: &Terminal,
    ) -> Result<Exit> {
        let arguments = arguments::data(workspace, &self.arguments, generator.folds_case)?;
        terminal.working_on("running");
        let (text, statistics) = workspace.run_for_text(generator, &arguments);
        if self.stats {
            terminal.remark(&report::statistics(&statistics, &workspace.limits.run));
        }
        match self.format {
            Format::Text => terminal.answer_verbatim(&text?, &self.output)?,
            Format::Json => terminal.answer(&report::json::text(&text?), &self.output)?,
        }
        Ok(Exit::Yes)
    }
}
