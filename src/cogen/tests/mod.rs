//! The mix equation as a test: a residual program does what its source does, and is in the grammar.

mod cases;
mod hunt;
pub mod sources;

use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::expand::{self, Expand};
use crate::grammar::{self, Matcher};
use crate::ir::{GlobalId, Program};
use crate::semantics::{self, Code};
use crate::standard::{self, Console, Runner};
use crate::syntax::{Datum, Span};
use crate::testing::{NoHost, read};
use crate::tidying::Tidying;
use crate::{analysis, cogen};

#[derive(Debug)]
enum Verdict {
    /// This many calls gave a result.
    Agrees(usize),
    /// The source is malformed, or does not load or end.
    Unfit(String),
    /// Specialization reached a limit.
    Endless,
    /// The kind of fault, and the evidence.
    Wrong(&'static str, String),
}

/// Specializes `main` to the static arguments of the first call, and tries every call.
fn trial(text: &str, is_dynamic: &[bool], calls: &[impl AsRef<str>]) -> Verdict {
    let calls: Vec<_> = calls.iter().map(|call| read(call.as_ref())).collect();
    let expected = Compiled::new(read(text), "main")
        .and_then(|source| calls.iter().map(|call| source.run(call)).collect::<Result<Vec<_>>>());
    match expected {
        Ok(expected) => (compare(text, is_dynamic, &calls, &expected))
            .unwrap_or_else(|(kind, evidence)| Verdict::Wrong(kind, evidence)),
        Err(error) => Verdict::Unfit(error.message),
    }
}

fn compare(
    text: &str,
    is_dynamic: &[bool],
    calls: &[Vec<Datum>],
    expected: &[Behaviour],
) -> std::result::Result<Verdict, (&'static str, String)> {
    let fault = |kind| move |error: Box<Diagnostic>| (kind, error.message);
    let those = |call: &[Datum], wanted| -> Vec<_> {
        let chosen = call.iter().zip(is_dynamic).filter(|&(_, &time)| time == wanted);
        chosen.map(|(argument, _)| argument.clone()).collect()
    };
    let extension = expand_with(expand::expand_source, read(text), "main")
        .and_then(|(program, entry)| {
            cogen::cogen(&program, entry, is_dynamic, cogen::Options::default(), u64::MAX)
        })
        .map_err(fault("refused"))?;
    let extension =
        Compiled::new(extension.forms, extension.entry.as_str()).map_err(fault("bad extension"))?;
    let residual = match extension.run(&those(&calls[0], false)) {
        Err(error) if error.severity == Severity::Limit => return Ok(Verdict::Endless),
        Err(error) => return Err(("extension does not load", error.message)),
        Ok(Behaviour { result: Ok(residual), .. }) => residual,
        // A static error outside every dynamic test.
        Ok(_) if expected.iter().all(|run| run.result.is_err()) => return Ok(Verdict::Agrees(0)),
        Ok(Behaviour { result: Err(message), .. }) => return Err(("extension fails", message)),
    };

    let shown = residual.children().iter().map(Datum::to_string);
    let shown: Vec<_> = shown.filter(|form| !text.contains(form)).collect();
    let shown = shown.join("\n");
    let program =
        Compiled::new(residual.children().to_vec(), "main-0").map_err(fault("bad residual"))?;
    for (call, expected) in calls.iter().zip(expected) {
        let found = program.run(&those(call, true)).map_err(fault("residual does not run"))?;
        if let Some(kind) = expected.difference(&found) {
            let call = Datum::list(call.clone(), Span::NONE);
            return Err((kind, format!("on {call}: {expected}, but {found} from\n{shown}")));
        }
    }
    let results = expected.iter().filter(|run| run.result.is_ok()).count();
    let grammar = analysis::grammar_of(&extension.program, &extension.code, extension.entry)
        .map_err(fault("analysis fails"))?;
    let grammar = extension.tidying.iter().fold(grammar, |raw, tidying| tidying.closure(&raw));
    if Matcher::new(&grammar::present(&grammar)).check(&residual).is_err() {
        return Err(("outside the grammar", shown));
    }
    Ok(Verdict::Agrees(results))
}

pub fn expand_with(expand: Expand, forms: Vec<Datum>, entry: &str) -> Result<(Program, GlobalId)> {
    let (program, warnings) = expand(forms, &mut NoHost, &Default::default())?;
    no_warnings(warnings)?;
    let entry = expand::choose_entry(&program, Some(entry))?;
    Ok((program, entry))
}

fn no_warnings(warnings: Vec<Diagnostic>) -> Result<()> {
    warnings.into_iter().next().map_or(Ok(()), |warning| Err(Box::new(warning)))
}

pub struct Compiled {
    program: Program,
    code: Code,
    entry: GlobalId,
    tidying: Option<Tidying>,
}

impl Compiled {
    pub fn new(forms: Vec<Datum>, entry: &str) -> Result<Self> {
        let (mut program, entry) = expand_with(expand::expand, forms, entry)?;
        let tidying = Tidying::expose(&mut program, entry);
        Ok(Self { code: semantics::lower(&program), program, entry, tidying })
    }

    /// It is an error if the program does not load, or reaches a limit.
    pub fn run(&self, arguments: &[Datum]) -> Result<Behaviour> {
        let options = standard::Options {
            max_heap: 1 << 26,
            max_steps: Some(3_000_000),
            max_procedures: 300,
            ..Default::default()
        };
        let mut console = Transcript::default();
        let mut runner = Runner::new(&self.code, options, &mut console);
        no_warnings(runner.load()?)?;
        let result = match runner.call(self.entry, arguments) {
            Err(error) if error.severity == Severity::Limit => return Err(error),
            result => result.map_err(|error| error.message),
        };
        drop(runner);
        // What loading prints is left out: a definition that the entry does not need is not run.
        let mut loading = Transcript::default();
        Runner::new(&self.code, options, &mut loading).load()?;
        let mut pieces = console.0[loading.0.len()..].split(['<', '>']);
        let (mut printed, mut ticks) = (String::new(), Vec::new());
        while let Some(text) = pieces.next() {
            printed += text;
            ticks.extend(pieces.next().map(str::to_owned));
        }
        ticks.sort();
        Ok(Behaviour { result, printed, ticks })
    }
}

pub struct Behaviour {
    pub result: std::result::Result<Datum, String>,
    pub printed: String,
    /// What was printed between angle brackets, in no order: each stands for a pure computation.
    ticks: Vec<String>,
}

impl Behaviour {
    /// Which of two errors is raised may differ, and so may the pure work before it.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.result.as_ref().ok() != other.result.as_ref().ok(), "wrong result"),
            (self.printed != other.printed, "wrong output"),
            (self.result.is_ok() && self.ticks != other.ticks, "work duplicated or dropped"),
        ];
        differences.into_iter().find_map(|(differs, kind)| differs.then_some(kind))
    }
}

impl std::fmt::Display for Behaviour {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { result, printed, ticks } = self;
        write!(out, "{:?} after {printed:?} and {ticks:?}", result.as_ref().map(Datum::to_string))
    }
}

#[derive(Default)]
struct Transcript(String);

impl Console for Transcript {
    fn write(&mut self, text: &str) {
        self.0 += text;
    }

    fn read(&mut self) -> String {
        String::new()
    }
}
