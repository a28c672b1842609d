//! What to tell the user about a name that is defined nowhere.

use rustc_hash::FxHashMap;

use super::expander::Expander;
use super::keywords::Keyword;
use crate::builtins::library;
use crate::builtins::primitives::Primitive;
use crate::syntax::Symbol;

#[derive(Default)]
pub struct Adviser {
    /// The top-level or built-in name that is closest to each unknown one.
    closest: FxHashMap<Symbol, Option<&'static str>>,
    builtins: Vec<&'static str>,
    comparisons: usize,
}

/// Most unknown names are never reached, so the search for similar ones is bounded.
const MOST_COMPARISONS: usize = 300_000;
const MOST_LOCALS: usize = 100;

impl Expander<'_> {
    pub fn advice(&mut self, name: Symbol) -> Option<String> {
        if let Some(reason) = refusal(name.as_str()) {
            return Some(reason.to_string());
        }
        if self.adviser.comparisons > MOST_COMPARISONS {
            return None;
        }
        let global = self.closest_global(name);
        let locals = self.context.trail.iter().rev().take(MOST_LOCALS);
        self.adviser.comparisons += locals.len();
        let locals = locals.map(|local| local.0.as_str());
        let similar = closest(name.as_str(), locals.chain(global))?;
        Some(format!("did you mean `{similar}`?"))
    }

    fn closest_global(&mut self, name: Symbol) -> Option<&'static str> {
        let adviser = &mut self.adviser;
        if adviser.builtins.is_empty() {
            adviser.builtins.extend(built_in_names());
        }
        *adviser.closest.entry(name).or_insert_with(|| {
            adviser.comparisons += adviser.builtins.len() + self.names.top_level.len();
            let own =
                closest(name.as_str(), self.names.top_level.keys().map(|(_, own)| own.0.as_str()));
            let builtin = closest(name.as_str(), adviser.builtins.iter().copied());
            own.into_iter().chain(builtin).min_by_key(|other| distance(name.as_str(), other))
        })
    }
}

/// The names that a program can use without defining them.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    let primitives = Primitive::ALL.iter().map(|primitive| primitive.name());
    (library::names().chain(Keyword::names()))
        .chain(primitives.filter(|name| !name.starts_with('%')))
}

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let allowed = (name.len() / 3).min(3);
    candidates
        .filter(|other| *other != name && name.len() < 100)
        .filter(|other| other.len().abs_diff(name.len()) <= allowed)
        .map(|other| (distance(name, other), other))
        .filter(|&(distance, _)| distance <= allowed)
        .min()
        .map(|(_, other)| other)
}

fn distance(a: &str, b: &str) -> usize {
    if a.eq_ignore_ascii_case(b) { 0 } else { strsim::osa_distance(a, b) }
}

/// Why a name that other Schemes define is left out.
fn refusal(name: &str) -> Option<&'static str> {
    Some(match name {
        "system" | "system*" | "process" | "open-pipe" | "socket" => {
            "programs have no access to processes or the network"
        }
        "make-rectangular" | "make-polar" | "angle" => "complex numbers are not supported",
        "define-syntax-class" | "define-splicing-syntax-class" => {
            "a program's own syntax classes are not supported"
        }
        "else" => {
            "`else` can only begin the last clause of `cond` or `case`; check the parentheses"
        }
        _ => return None,
    })
}
