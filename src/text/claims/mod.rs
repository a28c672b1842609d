//! Claims about every text of a grammar. Each is a monitor that wants the texts which break it.
//!
//! [`regex`] is `--never-text` and `--matches`. [`balance`] and [`escaping`] share the [`lexer`].

mod balance;
mod escaping;
mod lexer;
mod regex;

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

pub use lexer::Syntax;

use super::product::{Derivation, search};
use super::{Network, quoted};
use crate::diagnostic::{Diagnostic, Result};
use crate::syntax::Span;
use regex::Regex;

/// A byte of a pattern's automaton costs this much of `--max-effort`.
const EFFORT_PER_BYTE: u64 = 32;

#[derive(Clone)]
pub enum Claim {
    Never(String, Rc<Regex>),
    Matches(String, Rc<Regex>),
    Balanced(Syntax),
    Escaped(Syntax),
}

/// The part of a text that breaks a claim.
#[derive(Clone, Debug)]
pub struct Fault {
    pub range: Range<usize>,
    pub reason: String,
}

impl Fault {
    /// The character at this offset, or the last if that is the end.
    fn at(text: &str, offset: usize, reason: impl Into<String>) -> Self {
        let start = text.floor_char_boundary(offset.min(text.len().saturating_sub(1)));
        Self {
            range: start..text.ceil_char_boundary(text.len().min(start + 1)),
            reason: reason.into(),
        }
    }
}

impl Claim {
    /// `effort` bounds the size of the automaton.
    pub fn never(part: &str, effort: u64) -> Result<Self> {
        if part.is_empty() {
            let message =
                "`--never-text` needs at least one character: every text holds the empty one";
            return Err(Diagnostic::error(Span::NONE, message));
        }
        Ok(Self::Never(part.into(), Rc::new(Regex::holding(part, room(effort))?)))
    }

    pub fn matches(pattern: &str, effort: u64) -> Result<Self> {
        Ok(Self::Matches(pattern.into(), Rc::new(Regex::outside(pattern, room(effort))?)))
    }

    /// A short member that may break the claim. With none, it holds of them all.
    pub fn suspect(&self, network: &Network) -> Option<Derivation> {
        match self {
            Self::Never(_, regex) | Self::Matches(_, regex) => search(network, &mut &**regex),
            &Self::Balanced(syntax) => search(network, &mut balance::Balance::new(syntax)),
            &Self::Escaped(syntax) => search(network, &mut escaping::Escaping(syntax)),
        }
    }

    /// What breaks the claim in one text, given the offsets at which input was copied into it.
    pub fn fault(&self, text: &str, is_input: &dyn Fn(usize) -> bool) -> Option<Fault> {
        match self {
            Self::Never(part, _) => text.find(part.as_str()).map(|start| Fault {
                range: start..start + part.len(),
                reason: format!("this can print {}", quoted(part)),
            }),
            Self::Matches(_, regex) => regex.mismatch(text),
            &Self::Balanced(syntax) => balance::fault(syntax, text),
            &Self::Escaped(syntax) => escaping::fault(syntax, text, is_input),
        }
    }

    /// Input that is likely to break the claim, if it is copied.
    pub fn fillers(&self) -> Vec<String> {
        match self {
            Self::Never(part, _) => vec![part.clone()],
            Self::Matches(..) => ["\n", "\""].map(String::from).into(),
            Self::Balanced(syntax) | Self::Escaped(syntax) => {
                syntax.delimiters().iter().map(|&filler| filler.into()).collect()
            }
        }
    }
}

/// The most bytes that an automaton may take.
fn room(effort: u64) -> usize {
    usize::try_from(effort / EFFORT_PER_BYTE).unwrap_or(usize::MAX)
}

impl fmt::Display for Claim {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Never(part, _) => write!(out, "never-text {}", quoted(part)),
            Self::Matches(pattern, _) => write!(out, "matches {pattern}"),
            Self::Balanced(syntax) => write!(out, "balanced {syntax}"),
            Self::Escaped(syntax) => write!(out, "escaped {syntax}"),
        }
    }
}
