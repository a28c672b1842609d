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
use crate::text::{Network, Samples};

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

    #[command(flatten)]
    text: super::text::Flag,

    /// How many to print
    #[arg(short = 'n', long, value_name = "N", default_value_t = 10)]
    count: usize,

    /// The same seed gives the same samples
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// The most atoms and pairs, or characters of text, that the smallest member may have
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
        if self.text.is_set {
            return self.of_text(workspace, terminal);
        }
        // Simplified, so that an alternative is no likelier for being built in many places.
        let grammar = grammar::simplify(&self.subject.grammar(workspace, terminal)?);
        terminal.working_on("sampling");
        let draws = grammar::samples_up_to(self.max_size, &grammar, self.seed);
        let samples = self.distinct(draws.map(|datum| datum.to_string()));
        if samples.len() < self.count {
            let least = Smallest::new(&grammar).size(&Shape::Rule(grammar.start));
            explain_lack(least.map(|size| format!("{size} atoms and pairs")), workspace)?;
        }
        let answer = match self.format {
            Format::Text => samples.iter().flat_map(|sample| [sample, "\n"]).collect(),
            Format::Json => report::json::samples(&samples),
        };
        terminal.answer(&answer, &self.output)?;
        Ok(Exit::Yes)
    }

    fn of_text(self, workspace: &mut Workspace, terminal: &Terminal) -> Result<Exit> {
        let network = Network::new(&self.subject.texts(workspace, terminal)?.presented());
        terminal.working_on("sampling");
        let samples = self.distinct(Samples::new(&network, self.max_size, self.seed));
        if samples.len() < self.count {
            let least = network.shortest_member();
            explain_lack(least.map(|size| format!("{size} characters")), workspace)?;
        }
        // Texts of several lines have an empty line between them.
        let lines: Vec<_> = samples
            .iter()
            .map(|it| it.strip_suffix('\n').unwrap_or(it).to_owned() + "\n")
            .collect();
        let gap = if lines.iter().any(|text| text.lines().nth(1).is_some()) { "\n" } else { "" };
        match self.format {
            Format::Text => terminal.answer_verbatim(&lines.join(gap), &self.output)?,
            Format::Json => terminal.answer(&report::json::samples(&samples), &self.output)?,
        }
        Ok(Exit::Yes)
    }

    /// As many as were asked for, and different where that is not hard.
    fn distinct(&self, mut draws: impl Iterator<Item = String>) -> Vec<String> {
        let mut seen = FxHashSet::default();
        let next = || {
            let new = draws.by_ref().take(DRAWS).find(|text| seen.insert(text.clone()));
            new.or_else(|| draws.next())
        };
        std::iter::from_fn(next).take(self.count).collect()
    }
}

/// Says why there are no samples, given the size of the smallest member if there is one.
fn explain_lack(least: Option<String>, workspace: &Workspace) -> Result<()> {
    if let Some(least) = least {
        let message = format!("every member has at least {least}");
        return Err(Diagnostic::limit(Span::NONE, message, "--max-size"));
    }
    workspace.warn(&[*Diagnostic::warning(Span::NONE, "the grammar has no members")]);
    Ok(())
}
