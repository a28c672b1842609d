//! `absint completions`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::arguments::Output;
use super::{Cli, Exit, Terminal};
use crate::diagnostic::Result;

/// Print a script that makes a shell complete absint's commands and options
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint completions bash -o absint.bash
  absint completions zsh -o _absint

Source the first in ~/.bashrc, or put the second in a folder of $fpath.")]
pub struct Completions {
    /// The shell that is to read it
    shell: Shell,

    #[command(flatten)]
    output: Output,
}

impl Completions {
    pub fn execute(self, terminal: &Terminal) -> Result<Exit> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "absint", &mut script);
        terminal.answer(&String::from_utf8_lossy(&script), &self.output)?;
        Ok(Exit::Yes)
    }
}
