//! Grammars, and membership in them.

use std::fmt;
use std::str::FromStr;

use super::Error;
use crate::driver::Residual;
use crate::grammar::{self, Matcher, Notation};
use crate::syntax::{self, Sources};
use crate::{diagnostic, report};

/// A regular tree grammar of Scheme data. It is parsed from absint's notation, and displays in it.
///
/// ```
/// let sums: absint::Grammar = "<sum> ::= <number> | (+ <sum> ...)".parse()?;
/// assert!(sums.contains("(+ 1 (+ 2 3))")?);
/// assert!(!sums.contains("(* 2 3)")?);
/// # Ok::<(), absint::Error>(())
/// ```
#[derive(Clone)]
pub struct Grammar {
    pub(super) rules: grammar::Grammar,
    pub(super) notation: Notation,
}

impl Grammar {
    pub(super) fn new(rules: grammar::Grammar) -> Self {
        Self { notation: grammar::present(&rules), rules }
    }

    /// Whether the list of the text's forms, or its only form, is a member.
    pub fn contains(&self, text: &str) -> Result<bool, Error> {
        let (residual, mut matcher) =
            (read("<text>", text, Residual::read)?, Matcher::new(&self.notation));
        Ok(residual.judge(|datum| matcher.check(datum)).is_ok())
    }
}

impl FromStr for Grammar {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut rules = read("<grammar>", text, grammar::parse)?;
        // Its places are in a text that is not kept.
        rules
            .rules
            .iter_mut()
            .flat_map(|rule| &mut rule.alternatives)
            .for_each(|each| each.places.clear());
        Ok(Self::new(rules))
    }
}

fn read<T>(
    name: &str,
    text: &str,
    reader: fn(&str, syntax::FileId) -> diagnostic::Result<T>,
) -> Result<T, Error> {
    let mut sources = Sources::default();
    let file = sources.add(name, text);
    reader(text, file).map_err(|error| Error::new(&error, &sources))
}

impl fmt::Display for Grammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", anstream::adapter::strip_str(&report::grammar(&self.notation)))
    }
}

impl fmt::Debug for Grammar {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
