//! `absint diff`

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;

use super::arguments::{Choice, FormatWithPage as Format, Given, Output};
use super::{Exit, Terminal};
use crate::diagnostic::Result;
use crate::driver::{Subject, WITNESS_STEPS, Workspace, file_name};
use crate::grammar::surplus;
use crate::report::{self, Comparison, Findings, Shown, Side};

/// Show what one generator can generate and another cannot
#[derive(Args)]
#[command(after_help = "\
`--entry`, `--bt` and `--given` apply to each subject that is a program.

Examples:
  absint diff samples/sources/env-leaky.scm samples/sources/env-split.scm --bt s,d
  absint diff samples/figure-6.bnf samples/figure-6.scm")]
pub struct Diff {
    /// A generator, a source program with `--bt`, or a grammar in a `.bnf` file; `-` is standard input
    old: PathBuf,

    /// The subject to compare it with
    new: PathBuf,

    #[command(flatten)]
    choice: Choice,

    #[command(flatten)]
    given: Given,

    /// The most examples to show for each subject
    #[arg(short = 'n', long, value_name = "N", default_value_t = 3)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    examples: usize,

    /// The steps to spend on each search for an input that gives an example; 0 turns it off
    #[arg(long, value_name = "N", default_value_t = WITNESS_STEPS / 5)]
    witness_steps: u64,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

impl Diff {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let selection = self.choice.selection();
        let mut old = workspace.subject_of_either_kind(&self.old, &selection)?;
        let mut new = match old {
            // The options must apply to something.
            Subject::Grammar(_) => workspace.subject(&self.new, &selection)?,
            _ => workspace.subject_of_either_kind(&self.new, &selection)?,
        };
        let is_exact = matches!((&old, &new), (Subject::Grammar(_), Subject::Grammar(_)));
        for subject in [&mut old, &mut new] {
            // With two grammars, this reports that `--given` applies to nothing.
            if is_exact || matches!(subject, Subject::Generator(_)) {
                self.given.restrict(subject, workspace)?;
            }
        }
        terminal.working_on("analysing");
        let subjects = [old, new];
        let (old, new) = (workspace.grammar(&subjects[0])?, workspace.grammar(&subjects[1])?);
        terminal.working_on("comparing");
        let side = |path: &PathBuf, subject: &Subject, own, other| -> Result<Side> {
            let mut surplus = surplus(own, other, self.examples, workspace.limits.effort)?;
            let inputs = match subject {
                Subject::Generator(generator) => Some(workspace.prefer_real_outputs(
                    generator,
                    [own, other],
                    &mut surplus,
                    self.examples,
                    self.witness_steps,
                )),
                Subject::Grammar(_) => None,
            };
            Ok(Side { file: file_name(path), surplus, inputs })
        };
        let comparison = Comparison {
            old: side(&self.old, &subjects[0], &old, &new)?,
            new: side(&self.new, &subjects[1], &new, &old)?,
            is_exact,
        };
        let answer = match self.format {
            Format::Text => report::comparison(&comparison, &workspace.sources),
            Format::Html => {
                let shown = [
                    Shown::new(file_name(&self.old), &old, workspace.conditions(&subjects[0])),
                    Shown::new(file_name(&self.new), &new, workspace.conditions(&subjects[1])),
                ];
                report::page(&shown, Findings::Comparison(&comparison), &workspace.sources)
            }
            Format::Json => report::json::comparison(&comparison, &workspace.sources),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(if comparison.is_same() { Exit::Yes } else { Exit::No })
    }
}
