//! Loading a program and calling its procedures.

use rustc_hash::FxHashSet;

use super::concolic::{Asked, Blanks, Concolic};
use super::explain::Scene;
use super::export::export;
use super::fault::{Fault, NOT_SUPPORTED, Outcome};
use super::import::{import, import_input};
use super::instance::Standard;
use super::observer::Observed;
use super::trace::{Births, Trace, Traced, tree_size};
use super::value::Value;
use super::{Console, Options, Silent, Statistics};
use crate::diagnostic::{Diagnostic, Doubt, Result, Severity};
use crate::ir::GlobalId;
use crate::semantics::{self, Code, Frame, Instruction, Label, Procedure, Stack};
use crate::syntax::{Datum, Span};

/// A program with its heap and its globals, which last from one call to the next.
pub struct Runner<'a> {
    code: &'a Code,
    options: Options,
    pub(super) standard: Standard<'a>,
    stack: Stack<Value>,
    /// What the calls so far have warned of, once for each place.
    pub warnings: Vec<Diagnostic>,
    /// Why the last concolic run stopped.
    asked: Option<ConcolicRun>,
    /// Present during a traced call.
    trace: Option<Trace>,
}

/// How far a run gets on input with blanks, unless it fails.
pub enum ConcolicRun {
    Returned(Datum),
    /// With the call that it is in, since many tests are made by the library.
    Asked {
        asked: Asked,
        caller: Label,
    },
}

impl<'a> Runner<'a> {
    pub fn new(code: &'a Code, options: Options, console: &'a mut dyn Console) -> Self {
        Self::resume(code, options, console, None)
    }

    /// Goes on with a machine that was paused, whose code may have grown since.
    pub(super) fn resume(
        code: &'a Code,
        options: Options,
        console: &'a mut dyn Console,
        paused: Option<(Standard<'static>, Stack<Value>)>,
    ) -> Self {
        let (standard, stack) = match paused {
            Some((standard, stack)) => (standard.with_console(console).with_code(code), stack),
            None => (Standard::new(code, options, console), Stack::new(Vec::new())),
        };
        Self { code, options, standard, stack, warnings: Vec::new(), asked: None, trace: None }
    }

    pub(super) fn pause(self) -> (Standard<'static>, Stack<Value>) {
        // `Silent` takes no memory, so nothing is leaked.
        (self.standard.with_console(Box::leak(Box::new(Silent))), self.stack)
    }

    /// Calls the first value on the others, with a new allowance of steps.
    pub(super) fn apply(&mut self, frame: &[Value], origin: Span) -> Result<Value> {
        self.standard.allow(self.options.max_steps);
        self.run(frame, origin, None)
    }

    /// Runs the top-level forms. One that fails gives a warning, but a limit is an error.
    pub fn load(&mut self) -> Result<Vec<Diagnostic>> {
        self.load_with(None)
    }

    /// `blanks` is told what the forms hash and compare.
    pub fn load_with(&mut self, blanks: Option<&dyn Blanks>) -> Result<Vec<Diagnostic>> {
        self.prepare()?;
        let mut warnings = Vec::new();
        for &form in &self.code.forms {
            let closure = self.standard.world.closure(form, &[]);
            self.standard.sharing.form = Some(form);
            match self.run(&[closure], self.code.procedures[form.index()].span, blanks) {
                Ok(_) => {}
                Err(limit) if limit.severity == Severity::Limit => return Err(limit),
                Err(error) => {
                    let doubt =
                        if error.doubt == Doubt::None { Doubt::None } else { Doubt::Program };
                    let note = "this top-level form was abandoned, and loading went on";
                    warnings.push(error.note(note).doubting(doubt).into_warning());
                }
            }
        }
        Ok(warnings)
    }

    pub fn call(&mut self, entry: GlobalId, arguments: &[Datum]) -> Result<Datum> {
        self.call_with(entry, arguments, None)
    }

    pub fn run_concolic(
        &mut self,
        entry: GlobalId,
        arguments: &[Datum],
        blanks: &dyn Blanks,
    ) -> Option<ConcolicRun> {
        self.call_with(entry, arguments, Some(blanks))
            .ok()
            .map(ConcolicRun::Returned)
            .or(self.asked.take())
    }

    /// The size of the result as a tree, unless the call fails or gives a cycle, and what it did.
    pub fn call_traced(&mut self, entry: GlobalId, arguments: &[Datum]) -> (Option<f64>, Trace) {
        self.trace = Some(Trace::new(self.code));
        let result = self.value_of_call(entry, arguments, None).ok();
        let size = result.and_then(|result| tree_size(&self.standard.world, result));
        (size, self.trace.take().unwrap_or_default())
    }

    /// Traces the runs that `work` makes, and notes each symbol that they make up. Its place of
    /// birth is whichever of `sites` ran last.
    pub fn with_births(&mut self, sites: FxHashSet<Label>, work: impl FnOnce(&mut Self)) -> Trace {
        let trace = self.trace.insert(Trace::new(self.code));
        trace.births = Some(Births { sites, ..Births::default() });
        work(self);
        self.trace.take().unwrap_or_default()
    }

    pub fn is_bound(&self, global: GlobalId) -> bool {
        self.standard.globals[global.index()] != Value::ABSENT
    }

    /// Sets the steps that each later call may take.
    pub fn limit_steps(&mut self, steps: u64) {
        self.options.max_steps = Some(steps);
    }

    fn call_with(
        &mut self,
        entry: GlobalId,
        arguments: &[Datum],
        blanks: Option<&dyn Blanks>,
    ) -> Result<Datum> {
        let result = self.value_of_call(entry, arguments, blanks)?;
        let span = self.code.globals[entry.index()].span;
        self.outside(export(&self.standard.world, result, false), span)
    }

    fn value_of_call(
        &mut self,
        entry: GlobalId,
        arguments: &[Datum],
        blanks: Option<&dyn Blanks>,
    ) -> Result<Value> {
        self.prepare()?;
        let span = self.code.globals[entry.index()].span;
        let mut frame = vec![self.standard.globals[entry.index()]];
        if frame[0] == Value::ABSENT {
            return Err(self.code.unbound(entry, span));
        }
        for argument in arguments {
            let types = self.standard.world.record_types;
            let value = import_input(&mut self.standard.world, argument, types);
            frame.push(self.outside(value, argument.span)?);
        }
        self.standard.sharing.form = None;
        let result = self.run(&frame, span, blanks)?;
        if let Some(form) = self.standard.sharing.form {
            return Err(never_returned(span, self.code.procedures[form.index()].span));
        }
        Ok(result)
    }

    pub fn statistics(&self) -> Statistics {
        Statistics { steps: self.standard.steps(), ..self.standard.world.statistics() }
    }

    /// Builds the constants that are not built yet, and renews the allowance of steps.
    fn prepare(&mut self) -> Result<()> {
        self.stack.frames.clear();
        for constant in &self.code.constants[self.standard.constants.len()..] {
            let value = import(&mut self.standard.world, constant);
            let value = self.outside(value, constant.span)?;
            self.standard.constants.push(value);
        }
        self.standard.allow(self.options.max_steps);
        Ok(())
    }

    /// Calls the first value on the others. A failure with no better place is put at `origin`.
    fn run(&mut self, frame: &[Value], origin: Span, blanks: Option<&dyn Blanks>) -> Result<Value> {
        self.stack.frames.clear();
        self.stack.low_water = 0;
        let entry = self.enter(0, frame);
        let (mut entry, mut base) = (self.outside(entry, origin)?, 0);
        // The last failure that was handed to the program, in case no handler takes it.
        let mut signalled: Option<Box<Diagnostic>> = None;
        loop {
            let (standard, stack) = (&mut self.standard, &mut self.stack);
            let stop = match (blanks, &mut self.trace) {
                (Some(blanks), _) => {
                    let concolic = &mut Observed(Concolic { standard, blanks });
                    semantics::run(self.code, concolic, stack, entry, base)
                }
                (None, Some(trace)) => {
                    let traced = &mut Observed(Traced::resuming(self.code, standard, trace));
                    semantics::run(self.code, traced, stack, entry, base)
                }
                (None, None) => semantics::run(self.code, standard, stack, entry, base),
            };
            let Some(fault) = stop else { return Ok(self.standard.result) };
            let scene = self.scene(Some(self.standard.failed_at), origin);
            let mut error = scene.explain(&fault);
            if self.may_succeed_elsewhere(&fault, &error) {
                error = error.doubting(Doubt::Path);
            }
            if let Fault::Warning(_) = *fault {
                if !self.warnings.iter().any(|earlier| earlier.labels == error.labels) {
                    self.warnings.push(*error);
                }
                (entry, base) = (Label(self.standard.failed_at.0 + 1), self.running_base());
                continue;
            }
            if let Fault::Asked(asked) = *fault {
                let is_in_library = !self.code.spans[asked.at.index()].is_known();
                let mut callers =
                    self.stack.frames.iter().rev().map(|frame| Label(frame.resume.0 - 1));
                let caller =
                    callers.find(|at| is_in_library && self.code.spans[at.index()].is_known());
                self.asked = Some(ConcolicRun::Asked { caller: caller.unwrap_or(asked.at), asked });
                return Err(error);
            }
            let Some(signal) = self.signal_for(&fault) else {
                let error =
                    signalled.filter(|first| first.message == error.message).unwrap_or(error);
                return Err(scene.with_call_stack(error));
            };
            let message = self.standard.world.string(&*error.message);
            signalled = Some(error);
            base = self.suspend_failed_frame();
            let entered = self.enter(base, &[signal, message]);
            entry = self.outside(entered, origin)?;
        }
    }

    /// Whether the failure may be absint's rather than the program's: a built-in has said that it
    /// lacks something, or was given operands that another Scheme's may take.
    fn may_succeed_elsewhere(&self, fault: &Fault, error: &Diagnostic) -> bool {
        let is_built_in = |procedure: &Procedure| !procedure.span.is_known();
        match *fault {
            Fault::ArgumentCount { procedure, given } => {
                let procedure = &self.code.procedures[procedure.index()];
                is_built_in(procedure) && given > procedure.required
            }
            _ => error.message.contains(NOT_SUPPORTED),
        }
    }

    /// The procedure that hands this failure to the program's handlers, if they may see it.
    fn signal_for(&self, fault: &Fault) -> Option<Value> {
        use Fault::*;
        let is_final = matches!(fault, Limit(_) | Endless(_) | Abort { .. } | Unbound(_));
        let signal = self.standard.globals[self.code.signal?.index()];
        (!is_final && signal != Value::ABSENT).then_some(signal)
    }

    /// Makes a caller of the frame that failed, so that it shows in call stacks, and gives the
    /// base for its callee. It is never returned to, so only its closure need be kept.
    fn suspend_failed_frame(&mut self) -> usize {
        let base = self.running_base() as u32;
        self.stack.frames.push(Frame { resume: Label(self.standard.failed_at.0 + 1), base });
        self.running_base()
    }

    /// The base of the frame after the last one that is waiting.
    fn running_base(&self) -> usize {
        self.stack.frames.last().map_or(0, |frame| {
            frame.base as usize
                + match self.code.instructions[frame.resume.index() - 1] {
                    Instruction::Call { callee, .. } => callee as usize,
                    _ => 1,
                }
        })
    }

    fn enter(&mut self, base: usize, frame: &[Value]) -> Outcome<Label> {
        let end = base + frame.len();
        if end > self.stack.values.len() {
            self.stack.values.resize(end, Value::ABSENT);
        }
        self.stack.values[base..end].copy_from_slice(frame);
        self.standard.enter(&mut self.stack, base, frame.len() as u32 - 1)
    }

    /// Explains a failure that is not that of an instruction.
    pub(super) fn outside<T>(&self, outcome: Outcome<T>, origin: Span) -> Result<T> {
        let scene = self.scene(None, origin);
        outcome.map_err(|fault| scene.with_call_stack(scene.explain(&fault)))
    }

    fn scene(&self, at: Option<Label>, origin: Span) -> Scene<'_, 'a> {
        let (world, frames) = (&self.standard.world, &self.stack.frames);
        Scene { code: self.code, world, options: self.options, frames, at, origin }
    }
}

/// The value of the form is not one that the entry returned, so the grammar does not hold it.
fn never_returned(entry: Span, form: Span) -> Box<Diagnostic> {
    Diagnostic::error(entry, "the entry never returned: it left through a continuation")
        .label(form, "that continuation was captured in this top-level form, which has now ended")
        .help("capture the continuation inside the entry")
}
