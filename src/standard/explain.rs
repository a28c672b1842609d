//! Puts a failure into words, with the user's place and call stack.

use super::Options;
use super::endless::endless;
use super::export::sketch;
use super::fault::{Fault, Limit};
use super::heap::View;
use super::primitives::{NUMBER_SHARE, World, items};
use super::value::Value;
use crate::builtins::record_types::type_name;
use crate::diagnostic::Diagnostic;
use crate::semantics::{Code, Frame, Instruction, Label, ProcedureId};
use crate::syntax::{Span, clipped};

/// The most calls in a cycle that a call stack folds.
const LONGEST_CYCLE: usize = 8;

/// The most lines of a call stack that are shown at each of its ends.
const SHOWN: usize = 10;

/// How many irritants of an error are shown, and how many parts of each.
const IRRITANTS: usize = 100;

/// The state of a run that has failed.
pub struct Scene<'a, 'w> {
    pub code: &'a Code,
    pub world: &'a World<'w>,
    pub options: Options,
    pub frames: &'a [Frame],
    /// The instruction that failed, if one did.
    pub at: Option<Label>,
    /// The place to blame if none of the user's code is running.
    pub origin: Span,
}

impl Scene<'_, '_> {
    pub fn explain(&self, fault: &Fault) -> Box<Diagnostic> {
        let place = self.user_calls().next().map_or(self.origin, |at| self.code.spans[at.index()]);
        let message = match *fault {
            Fault::Limit(limit) => return self.limit(limit, place),
            Fault::Endless(requests) => return endless(self.world, requests, place),
            Fault::Warning(parts) if parts.is_pair() => {
                let mut texts = items(self.world, parts).map(|it| self.raised(it, Value::NULL));
                let warning = Diagnostic::warning(place, texts.next().unwrap_or_default());
                return texts.fold(warning, |warning, note| warning.note(note));
            }
            Fault::Warning(message) => {
                let warning = Diagnostic::warning(place, self.raised(message, Value::NULL));
                return warning.note("the residual program fails here, if it gets this far");
            }
            Fault::Asked(_) => return Diagnostic::error(place, "the input is not filled in"),
            Fault::Unbound(global) => return self.code.unbound(global, place),
            Fault::Abort { message, irritants } => {
                return Diagnostic::error(place, self.raised(message, irritants));
            }
            Fault::ArgumentCount { procedure, given } => {
                return self.in_library(self.argument_count(procedure, given, place));
            }
            Fault::Expected(what, found) => {
                format!("{} expects {what}, but got {}", self.operator(), self.quote(found))
            }
            Fault::ExpectedRecord { tag, found } => {
                let name = tag.as_symbol().map_or("", type_name);
                format!("expected a record of type `{name}`, but got {}", self.quote(found))
            }
            Fault::Refused(ref reason) => format!("{} {reason}", self.operator()),
            Fault::Uninitialized(name) => {
                let name = name.map_or("a variable".into(), |name| format!("`{name}`"));
                format!("{name} is used before its definition has run")
            }
            Fault::NotProcedure(found) => {
                format!("{} is called, but is not a procedure", self.quote(found))
            }
        };
        self.in_library(Diagnostic::error(place, message))
    }

    fn quote(&self, value: Value) -> String {
        format!("`{}`", clipped(&sketch(self.world, value, 30).to_string()))
    }

    fn operator(&self) -> String {
        match self.at.map(|at| self.code.instructions[at.index()]) {
            Some(
                Instruction::Unary { primitive, .. }
                | Instruction::Binary { primitive, .. }
                | Instruction::Primitive { primitive, .. },
            ) => format!("`{}`", primitive.name().trim_start_matches('%')),
            Some(_) => "`apply`".into(),
            None => "this datum".into(),
        }
    }

    fn raised(&self, message: Value, irritants: Value) -> String {
        let written = |value| sketch(self.world, value, IRRITANTS).to_string();
        let mut words = vec![match self.world.view(message) {
            View::String(text) => text.to_utf8(),
            _ => written(message),
        }];
        words.extend(items(self.world, irritants).take(IRRITANTS).map(written));
        words.join(" ").trim().to_owned()
    }

    fn argument_count(&self, procedure: ProcedureId, given: u32, place: Span) -> Box<Diagnostic> {
        let procedure = &self.code.procedures[procedure.index()];
        let name = procedure.name.map_or("an anonymous procedure".into(), |name| {
            format!("`{}`", name.as_str().trim_start_matches('%'))
        });
        let least = if procedure.has_rest { "at least " } else { "" };
        let (count, plural) = (procedure.required, if procedure.required == 1 { "" } else { "s" });
        let message = format!("{name} takes {least}{count} argument{plural}, but got {given}");
        let error = Diagnostic::error(place, message);
        if procedure.span.is_known() && procedure.span != place {
            return error.label(procedure.span, "it is defined here");
        }
        error
    }

    fn limit(&self, limit: Limit, place: Span) -> Box<Diagnostic> {
        let heap = size(self.options.max_heap);
        let message = match limit {
            Limit::Steps => {
                let steps = self.options.max_steps.unwrap_or(u64::MAX);
                let message = format!("the program is still running after {steps} steps");
                return Diagnostic::limit(place, message, "--max-steps");
            }
            // A frame takes at least 16 bytes, and seldom many times that.
            Limit::Heap if self.frames.len() > self.options.max_heap / 256 => format!(
                "the program needs more than {heap} of memory, in a recursion {} calls deep",
                self.frames.len()
            ),
            Limit::Heap => format!("the program needs more than {heap} of memory"),
            Limit::Number => format!(
                "a number would take more than {}, which is 1/{NUMBER_SHARE} of the heap",
                size(self.options.max_heap / NUMBER_SHARE)
            ),
            Limit::Tree => format!("writing this value out would take more than {heap}"),
        };
        Diagnostic::limit(place, message, "--max-heap")
    }

    /// Names the library procedure that the user's code was waiting for, if it has a public name.
    fn in_library(&self, error: Box<Diagnostic>) -> Box<Diagnostic> {
        let outermost =
            self.calls().take_while(|at| !self.code.spans[at.index()].is_known()).last();
        match outermost.and_then(|at| self.code.procedure_at(at).owner) {
            Some(name)
                if !name.as_str().starts_with('%')
                    && !error.message.starts_with(&format!("`{name}`")) =>
            {
                error.note(format!("this happened inside the built-in `{name}`"))
            }
            _ => error,
        }
    }

    /// The instructions that are under way, from the innermost out.
    fn calls(&self) -> impl Iterator<Item = Label> + Clone {
        self.at.into_iter().chain(self.frames.iter().rev().map(|frame| Label(frame.resume.0 - 1)))
    }

    fn user_calls(&self) -> impl Iterator<Item = Label> + Clone {
        self.calls().filter(|at| self.code.spans[at.index()].is_known())
    }

    pub fn with_call_stack(&self, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
        let calls: Vec<_> = self.user_calls().collect();
        if calls.len() == 1 && error.labels[0].0 == self.code.spans[calls[0].index()] {
            return error;
        }
        let (mut rest, mut lines) = (&calls[..], 0);
        while !rest.is_empty() {
            if lines >= SHOWN && rest.len() > SHOWN + 1 {
                error = error.note(format!("{} more calls are left out", rest.len() - SHOWN));
                rest = &rest[rest.len() - SHOWN..];
            }
            let (length, times) = leading_cycle(rest);
            for &at in &rest[..length] {
                let mut text = match self.code.procedure_at(at).owner {
                    Some(name) => format!("in `{name}`"),
                    None => "at top level".into(),
                };
                if times > 1 {
                    text += &format!(", {times} times");
                }
                error = error.at(self.code.spans[at.index()], text);
            }
            (rest, lines) = (&rest[length * times..], lines + length);
        }
        error
    }
}

/// The length of the cycle whose repeats cover the most calls at the front, and its count.
fn leading_cycle(calls: &[Label]) -> (usize, usize) {
    let mut best = (1, 1);
    for length in 1..=LONGEST_CYCLE.min(calls.len() / 2) {
        let repeated = calls.iter().zip(&calls[length..]).take_while(|(a, b)| a == b).count();
        let times = 1 + repeated / length;
        if times > 1 && length * times > best.0 * best.1 {
            best = (length, times);
        }
    }
    best
}

fn size(bytes: usize) -> String {
    let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
    match units.iter().find(|(shift, _)| bytes > 0 && bytes.trailing_zeros() >= *shift) {
        Some((shift, unit)) => format!("{} {unit}", bytes >> shift),
        None => format!("{bytes} bytes"),
    }
}
