//! Figure 4 as a test: whatever the standard interpretation returns is in the grammar.

mod combinators;
mod hunt;
mod passes;
mod primitives;
mod programs;

use super::{ATTEMPTS, Options, Precision, analyse_by};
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
        Ok(Self { code, entry, runs })
    }

    fn grammar(&self, attempts: &[(Precision, u64)], options: &Options) -> Result<Grammar> {
        Ok(analyse_by(attempts, &self.code, self.entry, options)?.grammar)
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

    /// Panics unless the analysis that starts at this attempt is safe for every run.
    fn assert_safe(&self, attempt: usize, description: &str) {
        let grammar = self.grammar(&ATTEMPTS[attempt..], &Options::default()).expect(description);
        if let Some(escape) = self.escape_from(&grammar) {
            panic!("{description}\nat attempt {attempt}, {escape}");
        }
    }
}
