//! Grammars, and membership in them.

use std::fmt;
use std::str::FromStr;

use super::session::{Files, Settings, read};
use super::{Datum, Diagnostic, Error, Rule};
use crate::driver::{Residual, Workspace};
use crate::grammar::{self, Matcher, Notation};
use crate::report;
use crate::syntax::Sources;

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
    /// Without places, since a program that is given them has other files.
    pub(super) rules: grammar::Grammar,
    pub(super) notation: Notation,
    pub(super) sources: Sources,
    /// For each alternative of each rule, if inputs were searched for.
    pub(super) inputs: Vec<Vec<Option<Vec<Datum>>>>,
    warnings: Vec<Diagnostic>,
}

impl Grammar {
    pub(super) fn new(mut rules: grammar::Grammar, workspace: &Workspace) -> Self {
        let (notation, sources) = (grammar::present(&rules), workspace.sources.clone());
        let alternatives = rules.rules.iter_mut().flat_map(|rule| &mut rule.alternatives);
        alternatives.for_each(|alternative| alternative.places.clear());
        let warnings = Diagnostic::all(&workspace.warnings(), &sources);
        Self { rules, notation, sources, inputs: Vec::new(), warnings }
    }

    /// The rules as they are printed. The first is the start.
    ///
    /// ```
    /// let source = "(define (sum n)\n  (if (zero? n) 'x `(+ 1 ,(sum (- n 1)))))";
    /// let grammar = absint::Program::new(source).load()?.grammar()?;
    /// let start = grammar.rules().next().unwrap();
    /// let last = start.alternatives().last().unwrap();
    /// assert_eq!((start.name(), last.pattern().to_string()), ("sum", "(+ 1 <sum>)".into()));
    /// assert_eq!(last.places()[0].to_string(), "program.scm:2:21");
    /// # Ok::<(), absint::Error>(())
    /// ```
    pub fn rules(&self) -> impl ExactSizeIterator<Item = Rule<'_>> {
        (0..self.notation.productions.len()).map(|id| Rule { grammar: self, id: id.into() })
    }

    /// Those of loading and analysing the program, such as of code that the grammar leaves out.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Whether the list of the text's forms, or its only form, is a member.
    pub fn contains(&self, text: &str) -> Result<bool, Error> {
        Ok(self.rejection(text)?.is_none())
    }

    /// The same, but it says which part of the text is at fault, unless that is a member.
    pub fn rejection(&self, text: &str) -> Result<Option<Diagnostic>, Error> {
        let (residual, sources) = read("<text>", text, Residual::read)?;
        let mut matcher = Matcher::new(&self.notation);
        let rejection = residual.judge(|datum| matcher.check(datum)).err();
        Ok(rejection.map(|rejection| Diagnostic::note(&rejection.to_diagnostic(), &sources)))
    }

    /// Whether this datum is a member.
    pub fn has_member(&self, datum: &Datum) -> bool {
        datum.checked().is_ok_and(|datum| Matcher::new(&self.notation).check(&datum).is_ok())
    }

    /// Random members, without end unless it has none of a usable size. A seed always gives the same.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Datum> + use<> {
        grammar::samples(&self.rules, seed).map(Datum)
    }
}

impl FromStr for Grammar {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Settings::default().work(&Files::default(), |workspace| {
            let file = workspace.sources.add("<grammar>", text);
            Ok(Self::new(grammar::parse(text, file)?, workspace))
        })
    }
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
