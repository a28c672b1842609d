//! The verdicts of `prove`.

use std::fmt::Write;

use anstyle::AnsiColor;

use super::conditions::{Row, with_conditions};
use super::diagnostics::note;
use super::result;
use crate::claims::Verdict;
use crate::diagnostic::Diagnostic;
use crate::driver::{Conditions, Proof};
use crate::syntax::{Datum, Sources, pretty};

/// How many explanations of one verdict are shown.
const SHOWN: usize = 3;
const LABEL: usize = 11;
pub(super) const WITHHELD: &str = "It depends on code that absint could not run.";
const NO_WITNESS: &str = "The grammar leaves it in doubt, and no input was found that breaks it.";

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Refuted { .. } => "refuted",
            Self::Unknown => "unknown",
        }
    }
}

/// What stands behind a verdict, in the words that every format uses.
#[derive(Default)]
pub(super) struct Evidence<'a> {
    /// Why it is unknown.
    pub doubt: Option<&'static str>,
    /// The arguments of a run that refutes it.
    pub input: &'a [Datum],
    /// Data, as text.
    pub rows: Vec<Row>,
}

pub(super) fn evidence(proof: &Proof) -> Evidence<'_> {
    let mut evidence = Evidence::default();
    match &proof.verdict {
        Verdict::Proved => {}
        Verdict::Refuted { input, output } => {
            evidence.input = input.as_deref().unwrap_or_default();
            evidence
                .rows
                .push((if input.is_some() { "output" } else { "example" }, result(output)));
        }
        Verdict::Unknown => {
            evidence.doubt =
                Some(if proof.is_withheld { WITHHELD } else { proof.doubt.unwrap_or(NO_WITNESS) });
            evidence.rows.extend(proof.example.iter().map(|example| ("possible", result(example))));
        }
    }
    evidence
}

pub fn proofs(proofs: &[Proof], conditions: &Conditions, sources: &Sources) -> String {
    let mut text = String::new();
    for proof @ Proof { claim, verdict, explanations, .. } in proofs {
        let colour = match verdict {
            Verdict::Proved => AnsiColor::Green,
            Verdict::Refuted { .. } => AnsiColor::Red,
            Verdict::Unknown => AnsiColor::Yellow,
        };
        let style = colour.on_default().bold();
        let _ = writeln!(text, "{claim}: {style}{}{style:#}", verdict.word());
        if matches!(verdict, Verdict::Proved) {
            continue;
        }
        let Evidence { doubt, input, rows } = evidence(proof);
        text.extend(doubt.map(|doubt| format!("  {doubt}\n")));
        text.extend(input.iter().map(|argument| labelled("input", &pretty(argument, 80))));
        text.extend(rows.iter().map(|(label, row)| labelled(label, row)));
        text.push('\n');
        text += &first_notes(explanations.iter(), sources);
    }
    with_conditions(&text, conditions, sources)
}

/// The first few explanations, and how many more there are.
pub(super) fn first_notes<'a>(
    mut explanations: impl Iterator<Item = &'a Diagnostic>,
    sources: &Sources,
) -> String {
    let shown: String =
        explanations.by_ref().take(SHOWN).map(|own| note(own, sources) + "\n").collect();
    match explanations.count() {
        0 => shown,
        1 => shown + "`--format json` lists 1 more place.\n\n",
        more => shown + &format!("`--format json` lists {more} more places.\n\n"),
    }
}

pub(super) fn labelled(label: &str, text: &str) -> String {
    let lines = text.trim_end().replace("\n\n", "\n").replace('\n', &format!("\n{:LABEL$}", ""));
    format!("{:LABEL$}{lines}\n", format!("  {label}"))
}
