//! The verdicts of `prove`.

use std::fmt::Write;

use anstyle::AnsiColor;

use super::conditions::with_conditions;
use super::diagnostics::note;
use super::result;
use crate::claims::Verdict;
use crate::driver::{Conditions, Proof};
use crate::syntax::{Sources, pretty};

/// How many explanations of one verdict are shown.
const SHOWN: usize = 3;
const LABEL: usize = 11;
pub(super) const WITHHELD: &str = "  It depends on code that absint could not run.\n";

impl Verdict {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Refuted { .. } => "refuted",
            Self::Unknown => "unknown",
        }
    }
}

pub fn proofs(proofs: &[Proof], conditions: &Conditions, sources: &Sources) -> String {
    let mut text = String::new();
    for Proof { claim, verdict, explanations, example, is_withheld } in proofs {
        let colour = match verdict {
            Verdict::Proved => AnsiColor::Green,
            Verdict::Refuted { .. } => AnsiColor::Red,
            Verdict::Unknown => AnsiColor::Yellow,
        };
        let style = colour.on_default().bold();
        let _ = writeln!(text, "{claim}: {style}{}{style:#}", verdict.word());
        match verdict {
            Verdict::Proved => continue,
            Verdict::Refuted { input: Some(input), output } => {
                text.extend(input.iter().map(|argument| labelled("input", &pretty(argument, 80))));
                text += &labelled("output", &result(output));
            }
            Verdict::Refuted { input: None, output } => {
                text += &labelled("example", &result(output))
            }
            Verdict::Unknown => {
                text += match is_withheld {
                    true => WITHHELD,
                    false => {
                        "  The grammar leaves it in doubt, and no input was found that breaks it.\n"
                    }
                };
                text.extend(example.iter().map(|example| labelled("possible", &result(example))));
            }
        }
        text.push('\n');
        for explanation in explanations.iter().take(SHOWN) {
            text += &(note(explanation, sources) + "\n");
        }
        if explanations.len() > SHOWN {
            let _ = writeln!(
                text,
                "`--format json` lists {} more places.\n",
                explanations.len() - SHOWN
            );
        }
    }
    with_conditions(&text, conditions, sources)
}

pub(super) fn labelled(label: &str, text: &str) -> String {
    let lines = text.trim_end().replace("\n\n", "\n").replace('\n', &format!("\n{:LABEL$}", ""));
    format!("{:LABEL$}{lines}\n", format!("  {label}"))
}
