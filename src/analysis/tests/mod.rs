//! Figure 4 as a test: whatever the standard interpretation returns is in the grammar.

mod combinators;
mod hunt;
mod passes;
mod policies;
mod primitives;
pub mod programs;
mod text;
mod verifier;

use super::policy::Policy;
use super::{Problem, analyse_from, verify};
use crate::diagnostic::Result;
use crate::expand;
use crate::grammar::{self, Grammar, Matcher};
use crate::ir::{GlobalId, Program};
use crate::semantics::{self, Code};
use crate::standard::{self, Runner, Silent};
use crate::syntax::{Datum, FileId, Span};
use crate::testing::{expanded, is_member, pick, read};

/// A program, with what its `main` returned on some inputs.
struct Trial {
    program: Program,
    code: Code,
    entry: GlobalId,
    /// Each input that gave a result, with that result.
    runs: Vec<(Datum, Datum)>,
}

impl Trial {
    fn new(program: &Program, inputs: &[Vec<Datum>]) -> Result<Self> {
        let (entry, code) =
            (expand::choose_entry(program, Some("main"))?, semantics::lower(program));
        let options =
            standard::Options { max_heap: 1 << 20, max_steps: Some(1000), ..Default::default() };
        let run = |input: &Vec<Datum>| {
            let mut console = Silent;
            let mut runner = Runner::new(&code, options, &mut console);
            let result = runner.load().and_then(|_| runner.call(entry, input)).ok()?;
            Some((Datum::list(input.clone(), Span::NONE), result))
        };
        let runs = inputs.iter().filter_map(run).collect();
        Ok(Self { program: program.clone(), code, entry, runs })
    }

    fn problem(&self) -> Problem<'_> {
        Problem::new(&self.program, &self.code, self.entry)
    }

    /// Panics if the solution does not verify.
    fn grammar(&self, problem: &Problem, policy: Policy) -> Result<Grammar> {
        let solution = analyse_from(problem, policy)?.solution;
        verify(problem, &solution).expect("the solution is a fixed point");
        Ok(super::grammar(&self.code, self.entry, &solution))
    }

    /// Describes a result that the grammar lacks: as found, as tidied, or as printed and read back.
    fn escape_from(&self, raw: &Grammar) -> Option<String> {
        let notation = grammar::present(raw);
        let text = notation.to_text(100);
        let reread = grammar::parse(&text, FileId(1)).expect(&text);
        let mut matcher = Matcher::new(&notation);
        self.runs.iter().find_map(|(input, result)| {
            let versions = [
                ("analysis's", is_member(raw, result)),
                ("tidied", matcher.check(result).is_ok()),
                ("reread", is_member(&reread, result)),
            ];
            let (version, _) = versions.into_iter().find(|&(_, has_it)| !has_it)?;
            Some(format!("on {input} the result {result} is not in the {version} grammar\n{text}"))
        })
    }

    /// Panics unless the analysis under this one of [`policies::standard`] is safe for every run.
    fn assert_safe(&self, policy: usize, description: &str) {
        let problem = &self.problem();
        let grammar =
            self.grammar(problem, policies::standard(problem, policy)).expect(description);
        if let Some(escape) = self.escape_from(&grammar) {
            panic!("{description}\nunder policy {policy}, {escape}");
        }
    }
}
