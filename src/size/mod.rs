//! How large the output gets, and whether the generator ends.
//!
//! | Part | Job |
//! |---|---|
//! | [`paths`] | Turns the program and its analysis into functions, each a list of symbolic paths |
//! | [`potential`] | Linear inequalities on those paths, and their solution |
//! | [`growth`], [`termination`] | The two proofs, each a question about such inequalities |
//! | [`measure`] | Real runs: a family that grows fast, or an input that never ends |
//! | [`forks`], [`blame`] | The places that make the output grow |

mod blame;
mod forks;
mod growth;
mod measure;
mod paths;
mod potential;
mod termination;
#[cfg(test)]
mod tests;

use std::fmt;

pub use blame::blame;
use indexmap::IndexSet;
pub use measure::{Endless, Measurement, Point, endless_input, measure};

use self::forks::Fork;
use self::paths::{Functions, Precision};
use crate::analysis::Observations;
use crate::diagnostic::{Diagnostic, Result};
use crate::effort;
use crate::semantics::Code;
use crate::syntax::Span;

/// How the output's size grows with the input's. Growth between two classes counts as the higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum)]
pub enum Class {
    Constant,
    Linear,
    Quadratic,
    Cubic,
    Polynomial,
    Exponential,
}

impl Class {
    fn of_degree(degree: u8) -> Self {
        let low = [Self::Constant, Self::Linear, Self::Quadratic, Self::Cubic];
        low.get(usize::from(degree)).copied().unwrap_or(Self::Polynomial)
    }
}

impl fmt::Display for Class {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// What is proved of the output's size.
#[derive(Default)]
pub struct Bound {
    pub class: Option<Class>,
    /// Whether it takes the entry's arguments, where they are numbers, to be exact integers.
    pub needs_integers: bool,
    /// Without a class, what may stand in the way besides the forks.
    pub obstacles: Vec<Diagnostic>,
    forks: Vec<Fork>,
}

/// The lowest class up to `wanted` that can be proved. Each attempt may spend `effort`.
///
/// A failed attempt is followed by finer ones, if it met something that they would follow. Only a
/// proof that needs it assumes anything of the input.
pub fn bound(code: &Code, observations: &Observations, wanted: Class, effort: u64) -> Bound {
    let attempt = |precision: Precision| {
        within(effort, || {
            let functions = Functions::of(code, observations, precision)?;
            let class = growth::least_class(&functions, wanted);
            let bound = Bound {
                class,
                needs_integers: precision.assumes_integers,
                obstacles: if class.is_none() { obstacles_to_growth(&functions) } else { vec![] },
                forks: forks::forks(&functions),
            };
            Ok((bound, functions.hazards))
        })
    };
    let (mut best, hazards) = match attempt(Precision::default()) {
        Ok(first) => first,
        Err(obstacle) => return Bound { obstacles: vec![*obstacle], ..Bound::default() },
    };
    let (rewrites, counts) = (hazards.rewriting.is_some(), hazards.inexact.is_some());
    for (spells_forms, assumes_integers) in [(true, false), (false, true), (true, true)] {
        if best.class.is_none() && spells_forms <= rewrites && assumes_integers <= counts {
            let finer = attempt(Precision { spells_forms, assumes_integers });
            best = finer.ok().map(|own| own.0).filter(|own| own.class.is_some()).unwrap_or(best);
        }
    }
    best
}

/// What keeps every call of the entry from being proved to end. With nothing, it is proved.
pub fn obstacles_to_termination(
    code: &Code,
    observations: &Observations,
    effort: u64,
) -> Vec<Diagnostic> {
    let attempt = |spells_forms| {
        within(effort, || {
            let precision = Precision { spells_forms, assumes_integers: false };
            let functions = Functions::of(code, observations, precision)?;
            let message = "no value was found that this recursion uses up";
            let (mut obstacles, hazards) = (unranked(&functions, message), &functions.hazards);
            obstacles.extend(hazards.inexact.filter(|_| !obstacles.is_empty()).map(inexact));
            obstacles.extend(hazards.circular.map(|place| {
                *Diagnostic::warning(place, "this walks data that may have been made circular")
            }));
            Ok((obstacles, hazards.rewriting.is_some() && hazards.circular.is_none()))
        })
    };
    match attempt(false) {
        Ok((first, true)) if !first.is_empty() => {
            attempt(true).ok().map(|own| own.0).filter(Vec::is_empty).unwrap_or(first)
        }
        Ok((first, _)) => first,
        Err(obstacle) => vec![*obstacle],
    }
}

fn within<T>(effort: u64, work: impl FnOnce() -> Result<T>) -> Result<T> {
    effort::bounded(effort, work).unwrap_or_else(|_| {
        Err(Diagnostic::warning(Span::NONE, "the search for a proof took too long")
            .help("`--max-effort` raises the limit"))
    })
}

fn obstacles_to_growth(functions: &Functions) -> Vec<Diagnostic> {
    let mut obstacles = Vec::new();
    if functions.observations.result.changes {
        let message = "the output may hold an object that is changed after it is made";
        obstacles.push(*Diagnostic::warning(functions.entry_place(), message));
    }
    obstacles
        .extend(unranked(functions, "no bound was found on how often this recursion goes round"));
    let hazards = &functions.hazards;
    let others = [
        (hazards.stored, "this reads a stored value, whose size is not followed"),
        (hazards.inflating, "this makes a value whose size is not followed"),
    ];
    obstacles.extend(
        others.into_iter().filter_map(|(place, text)| Some(*Diagnostic::warning(place?, text))),
    );
    obstacles.extend(hazards.inexact.map(inexact));
    obstacles
}

/// One diagnostic for each recursion that has no rank, with the user's calls in it.
fn unranked(functions: &Functions, message: &str) -> Vec<Diagnostic> {
    let recursions = termination::unranked(functions).into_iter().map(|edges| {
        let places = edges.iter().map(|&edge| functions.place_of(edge));
        IndexSet::<_>::from_iter(places).into_iter().take(SHOWN).collect::<Vec<_>>()
    });
    let recursions = IndexSet::<_>::from_iter(recursions).into_iter();
    let labelled = |places: Vec<Span>| {
        let first = Diagnostic::warning(places[0], message);
        *places[1..].iter().fold(first, |all, &place| all.label(place, ""))
    };
    recursions.map(labelled).collect()
}

/// How many calls of one recursion are pointed at.
const SHOWN: usize = 4;

fn inexact(place: Span) -> Diagnostic {
    *Diagnostic::warning(place, "these numbers may not be exact integers, so they count nothing")
        .help("check them with `exact-integer?`, or restrict the input with `--given`")
}
