//! `absint sample`

use clap::Args;
use rustc_hash::FxHashSet;

use super::arguments::{Format, Output, Subject};
use super::{Exit, Terminal};
use crate::diagnostic::{Diagnostic, Result};
use crate::driver::Workspace;
use crate::grammar::{self, Shape, Smallest};
use crate::report;
use crate::syntax::Span;

/// The draws that are made in search of a new sample before a repeat will do.
const DRAWS: usize = 20;

/// Print random members of a generator's grammar, one to a line
#[derive(Args)]
#[command(after_help = "\
Examples:
  absint sample samples/figure-6.scm
  absint sample samples/sources/env-split.scm --bt s,d -n 100 --seed 7")]
pub struct Sample {
    #[command(flatten)]
    subject: Subject,

    /// How many to print
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    count: usize,

    /// The same seed gives the same samples
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// The most atoms and pairs that the smallest member may have
    #[arg(long, value_name = "N", default_value_t = grammar::LARGEST_SAMPLE)]
    max_size: u64,

    /// The form of the answer
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,

    #[command(flatten)]
    output: Output,
}

impl Sample {
    pub fn execute(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        // Simplified, so that an alternative is no likelier for being built in many places.
        let grammar = grammar::simplify(&self.subject.grammar(workspace, terminal)?);
        terminal.working_on("sampling");
        let mut draws = grammar::samples_up_to(self.max_size, &grammar, self.seed)
            .map(|datum| datum.to_string());
        let mut seen = FxHashSet::default();
        let next = || {
            let new = draws.by_ref().take(DRAWS).find(|text| seen.insert(text.clone()));
            new.or_else(|| draws.next())
        };
        let samples: Vec<_> = std::iter::from_fn(next).take(self.count).collect();
        if samples.len() < self.count {
            if let Some(size) = Smallest::new(&grammar).size(&Shape::Rule(grammar.start)) {
                let message = format!("every member has at least {size} atoms and pairs");
                return Err(Diagnostic::limit(Span::NONE, message, "--max-size"));
            }
            workspace.warn(&[*Diagnostic::warning(Span::NONE, "the grammar has no members")]);
        }
        let answer = match self.format {
            Format::Text => samples.iter().flat_map(|sample| [sample, "\n"]).collect(),
            Format::Json => report::json::samples(&samples),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }
}
