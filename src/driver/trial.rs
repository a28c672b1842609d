//! The search for dynamic input on which a source and a residual really differ.

use std::cell::{Cell, RefCell};
use std::mem::discriminant;

use crate::claims::{self, Goal, Target};
use crate::diagnostic::{Doubt, Severity};
use crate::grammar::Grammar;
use crate::ir::GlobalId;
use crate::semantics::Code;
use crate::standard::{Console, Options, Runner};
use crate::syntax::{Atom, Datum};

/// In each pair the source is first and the residual second.
pub struct Trial<'a> {
    pub codes: &'a [Code; 2],
    pub entries: [GlobalId; 2],
    /// The source's, with `None` for each dynamic one.
    pub arguments: &'a [Option<Datum>],
    pub options: Options,
    /// Whether a run that reaches an unknown name counts as one that fails.
    pub trusts_skipped: bool,
}

pub struct Behaviour {
    /// Or the message of its error.
    pub result: std::result::Result<Datum, String>,
    pub printed: String,
}

/// The steps that either program may take on one input, when no limit is given.
const STEPS_PER_TEST: u64 = 200_000;
/// Each input on which a program does not end halves them, down to this share.
const LEAST_SHARE: u64 = 100;

impl Trial<'_> {
    /// The dynamic arguments, and what each program does on them.
    pub fn difference(&self, witness_steps: u64) -> Option<(Vec<Datum>, [Behaviour; 2])> {
        let steps = self.options.max_steps.unwrap_or(STEPS_PER_TEST);
        let patience = Cell::new(steps);
        let differs = |input: &[Datum]| {
            let both = self.behaviours(input, patience.get());
            if both.is_none() {
                patience.set(steps.div_ceil(LEAST_SHARE).max(patience.get() / 2));
            }
            both.is_some_and(|[source, residual]| !source.agrees(&residual))
        };
        let statics: Vec<_> =
            self.arguments.iter().map(|given| given.as_ref().map(Grammar::of_datum)).collect();
        let of_source: Vec<_> = statics.iter().map(Option::as_ref).collect();
        let of_residual = of_source.iter().copied().filter(Option::is_none).collect();
        // Either program's tests may lead to the difference. The residual's are the fewer.
        let input = [(1, of_residual), (0, of_source)]
            .into_iter()
            .find_map(|(side, given)| self.search(side, given, &differs, witness_steps / 2))?;
        let behaviours = self.behaviours(&input, steps)?;
        Some((input, behaviours))
    }

    /// Follows the tests of one side, whose static parameters are held to `given`.
    fn search(
        &self,
        side: usize,
        given: Vec<Option<&Grammar>>,
        differs: &dyn Fn(&[Datum]) -> bool,
        steps: u64,
    ) -> Option<Vec<Datum>> {
        let dynamic_part = |input: &[Datum]| -> Vec<Datum> {
            let open = input.iter().zip(&given).filter(|(_, given)| given.is_none());
            open.map(|(datum, _)| datum.clone()).collect()
        };
        let is_met = Box::new(|input: &[Datum], _: &Datum| differs(&dynamic_part(input)));
        let target = Target {
            code: &self.codes[side],
            entry: self.entries[side],
            given: given.clone(),
            takes_more: false,
            more: None,
            options: self.options,
        };
        let found = claims::search(&target, &mut Goal::new(is_met, Vec::new()), steps)?;
        Some(dynamic_part(&found.input))
    }

    fn behaviours(&self, input: &[Datum], steps: u64) -> Option<[Behaviour; 2]> {
        let options = Options { max_steps: Some(steps), ..self.options };
        let mut dynamic = input.iter();
        let all = self.arguments.iter().map(|given| given.as_ref().or_else(|| dynamic.next()));
        let all: Vec<_> = all.map(|argument| argument.cloned()).collect::<Option<_>>()?;
        Some([
            behaviour(&self.codes[0], self.entries[0], &all, options, self.trusts_skipped)?,
            behaviour(&self.codes[1], self.entries[1], input, options, self.trusts_skipped)?,
        ])
    }
}

impl Behaviour {
    /// Any two errors agree. Procedures in a result are alike, whatever they are called.
    fn agrees(&self, other: &Self) -> bool {
        self.printed == other.printed
            && match (&self.result, &other.result) {
                (Ok(a), Ok(b)) => is_alike(a, b),
                (a, b) => a.is_err() && b.is_err(),
            }
    }
}

/// `None` if it reaches a limit or something that absint lacks, which shows nothing.
fn behaviour(
    code: &Code,
    entry: GlobalId,
    arguments: &[Datum],
    options: Options,
    trusts_skipped: bool,
) -> Option<Behaviour> {
    let printed = RefCell::new(String::new());
    let mut console = Recorder(&printed);
    let mut runner = Runner::new(code, options, &mut console);
    runner.load().ok()?;
    // A source's test calls are not in its residual.
    printed.take();
    let result = match runner.call(entry, arguments) {
        Err(error) if error.severity == Severity::Limit => return None,
        Err(error) if error.doubt != Doubt::None && !trusts_skipped => return None,
        result => result.map_err(|error| error.message),
    };
    Some(Behaviour { result, printed: printed.take() })
}

struct Recorder<'a>(&'a RefCell<String>);

impl Console for Recorder<'_> {
    fn write(&mut self, text: &str) {
        self.0.borrow_mut().push_str(text);
    }

    fn read(&mut self) -> String {
        String::new()
    }
}

fn is_alike(a: &Datum, b: &Datum) -> bool {
    let mut pending = vec![(a, b)];
    while let Some((a, b)) = pending.pop() {
        let agree = match (a.as_atom(), b.as_atom()) {
            (Some(Atom::Procedure(_)), Some(Atom::Procedure(_))) => true,
            (None, None) => {
                discriminant(&a.kind) == discriminant(&b.kind)
                    && a.children().len() == b.children().len()
            }
            (a, b) => a == b,
        };
        if !agree {
            return false;
        }
        pending.extend(a.children().iter().zip(b.children()));
    }
    true
}
