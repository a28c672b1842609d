//! The verdict of `validate`.

use anstyle::AnsiColor;

use super::conditions::with_conditions;
use super::diagnostics::note;
use super::proofs::{WITHHELD, labelled};
use crate::driver::{Behaviour, Conditions, Validation};
use crate::syntax::{Sources, pretty};

const SIDES: [&str; 2] = ["source", "residual"];

pub fn validation(validation: &Validation, conditions: &Conditions, sources: &Sources) -> String {
    let verdict = |colour: AnsiColor, word: &str| {
        let style = colour.on_default().bold();
        format!("{style}{word}{style:#}\n")
    };
    let text = match validation {
        Validation::Equivalent { .. } => verdict(AnsiColor::Green, "equivalent"),
        Validation::Different { input, behaviours, obstacle } => {
            let mut text = verdict(AnsiColor::Red, "different");
            text.extend(input.iter().map(|argument| labelled("input", &pretty(argument, 80))));
            text.extend(
                SIDES
                    .iter()
                    .zip(behaviours)
                    .map(|(side, behaviour)| labelled(side, &described(behaviour))),
            );
            text + "\n" + &note(obstacle, sources)
        }
        Validation::Undecided(obstacle) => {
            let text = "  No proof was found, and no input on which the two differ.\n\n";
            verdict(AnsiColor::Yellow, "undecided") + text + &note(obstacle, sources)
        }
        Validation::Withheld(form) => {
            verdict(AnsiColor::Yellow, "undecided")
                + &format!("  {WITHHELD}\n\n")
                + &note(form, sources)
        }
    };
    with_conditions(&text, conditions, sources)
}

fn described(Behaviour { result, printed }: &Behaviour) -> String {
    let ending = result
        .as_ref()
        .map_or_else(|message| format!("fails: {message}"), |value| pretty(value, 80));
    if printed.is_empty() { ending } else { format!("{ending}, having printed {printed:?}") }
}
