//! What an activation prints on one port, along its paths.

use std::rc::Rc;

use super::flow::Effect;
use super::strings::Mode;
use super::{Reading, Source, is_telling};
use crate::analysis::domain::kinds::STRING;
use crate::analysis::domain::{ActivationId, ProducerId, Set};
use crate::analysis::transfer::{Binding, Event, Point, library_name};
use crate::grammar::{Hint, Role};
use crate::semantics::ProcedureId;
use crate::syntax::Symbol;
use crate::text::{Pattern, Place};

/// Which port is being listened to, and how it can be told from others.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    /// There is none if the program has no console.
    pub port: Option<ProducerId>,
    /// Whether the ports of that producer which are in reach are the one, and not a later one.
    pub is_in_reach: bool,
    pub is_current: Answer,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Answer {
    Yes,
    No,
    Maybe,
}

impl Answer {
    fn or(self, other: Self) -> Self {
        if self == other { self } else { Self::Maybe }
    }
}

/// How the paths that a rule describes end.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Ending {
    Return,
    /// The entry returns, and the string that it returns is part of the text.
    Finish,
    /// By a throw to this continuation.
    Throw(ProducerId),
    /// `get-output-string` is called on the port.
    Read,
}

/// Gives the text of some callees until they end in some way.
pub type Inside<'a, R> = dyn FnMut(&mut R, &[ActivationId], View, Ending) -> Pattern + 'a;

/// The parameters of `dynamic-wind`.
pub const THUNK: usize = 1;
const AFTER: u32 = 2;

impl Reading<'_> {
    /// The rule is named after the procedure, if it is one of the user's.
    pub(super) fn hint(&self, callees: &[ActivationId], ending: Ending) -> Option<Hint> {
        let id = self.state[*callees.first()?].procedure()?;
        let is_only = callees.iter().all(|&callee| self.state[callee].procedure() == Some(id));
        let name = self.telling_name(id).filter(|_| is_only)?;
        let role = if self.solution.policy().traits(id).recursion > 0 {
            Role::Recursive
        } else {
            Role::Result
        };
        Some(match ending {
            Ending::Throw(_) => {
                Hint { role, name: Symbol::new(&format!("{}-exit", name.as_str())) }
            }
            _ => Hint { role, name },
        })
    }

    /// The name of a procedure of the user's, or of the one that it is in if its own says little.
    pub(super) fn telling_name(&self, id: ProcedureId) -> Option<Symbol> {
        let name = |id: ProcedureId| self.code.procedures[id.index()].name;
        name(id).filter(|_| self.code.procedures[id.index()].span.is_known())?;
        let around =
            std::iter::successors(Some(id), |&id| self.solution.policy().traits(id).parent);
        around.filter_map(name).find(|&name| is_telling(name)).or(name(id))
    }

    pub(super) fn library_name(&self, id: ActivationId) -> &'static str {
        self.state[id].procedure().map_or("", |id| library_name(&self.code.procedures[id.index()]))
    }

    pub(super) fn call(&mut self, callees: &[ActivationId], view: View, ending: Ending) -> Pattern {
        let can_end = |&id: &ActivationId| match ending {
            Ending::Return | Ending::Finish => {
                self.solution.read(self.state[id].result) != Set::EMPTY
            }
            Ending::Throw(continuation) => self.flow.can(id, Effect::Throws(continuation)),
            Ending::Read => view.port.is_some_and(|port| self.flow.can(id, Effect::Reads(port))),
        };
        let mut callees: Vec<_> = callees.iter().copied().filter(can_end).collect();
        callees.sort_unstable();
        callees.dedup();
        let is_silent =
            |&id: &ActivationId| ending == Ending::Return && !self.flow.can(id, Effect::Writes);
        match callees[..] {
            [] => Pattern::nothing(),
            _ if callees.iter().all(is_silent) => Pattern::empty(),
            _ => self.rule(Source::Call(Rc::from(callees), view, ending)),
        }
    }

    pub(super) fn activation(&mut self, id: ActivationId, view: View, ending: Ending) -> Pattern {
        let view = self.view_inside(id, view);
        if !view.is_in_reach && view.is_current == Answer::No {
            return if ending == Ending::Read { Pattern::nothing() } else { Pattern::empty() };
        }
        self.body_of(id, ending, |reading, ending| {
            reading.rule(Source::From(id, Point(0), view, ending))
        })
    }

    pub(super) fn paths(
        &mut self,
        id: ActivationId,
        point: Point,
        view: View,
        ending: Ending,
    ) -> Pattern {
        let flow = self.flow;
        let choices =
            flow.traces[&id].edges[point.index()].iter().map(|(event, next)| match *event {
                Event::Reset(ports) => match self.is_among(view, ports) {
                    Answer::Yes => Pattern::nothing(),
                    _ => self.rule(Source::From(id, *next, view, ending)),
                },
                Event::Join => self.rule(Source::From(id, *next, view, ending)),
                Event::Return(_) if ending == Ending::Return => Pattern::empty(),
                Event::Return(result) if ending == Ending::Finish => self.returned(result),
                Event::Return(_) => Pattern::nothing(),
                Event::Throw(targets) => match ending {
                    Ending::Throw(wanted) if self.state.store.values.covers(targets, wanted) => {
                        Pattern::empty()
                    }
                    _ => Pattern::nothing(),
                },
                Event::Read(ports) => {
                    let is_end = ending == Ending::Read && self.is_among(view, ports) != Answer::No;
                    let later = self.rule(Source::From(id, *next, view, ending));
                    if is_end { later.optional() } else { later }
                }
                Event::Write { text, named, is_current, place } => {
                    let named = match named {
                        Set::EMPTY => None,
                        _ if flow.always_current == Some(named) => Some(view.is_current),
                        _ => Some(self.is_among(view, named)),
                    };
                    let text = self.text(text, Mode::Spelling).placed(Place(place));
                    let text = match named
                        .into_iter()
                        .chain(is_current.then_some(view.is_current))
                        .reduce(Answer::or)
                    {
                        Some(Answer::Yes) => text,
                        Some(Answer::Maybe) => text.optional(),
                        _ => Pattern::empty(),
                    };
                    text.then(self.rule(Source::From(id, *next, view, ending)))
                }
                Event::Call { .. } | Event::Fail => {
                    self.around_call(id, (event, *next), view, ending, &mut Self::call)
                }
            });
        Pattern::choice(choices)
    }

    /// What a result adds to the text.
    pub(super) fn returned(&mut self, result: Set) -> Pattern {
        let strings = self.state.store.values.select(result, STRING);
        let text = self.text(strings, Mode::Spelling);
        if strings == result { text } else { text.optional() }
    }

    /// A call or a failure, and all that follows it in the caller.
    pub(super) fn around_call(
        &mut self,
        id: ActivationId,
        (event, next): (&Event, Point),
        view: View,
        ending: Ending,
        inside: &mut Inside<'_, Self>,
    ) -> Pattern {
        let inner_ending = Some(ending).filter(|it| matches!(it, Ending::Throw(_) | Ending::Read));
        let Event::Call { callees, parameter, binding } = event else {
            let is_failure = matches!(event, Event::Fail) && self.library_name(id) != "%rewind";
            let signals = &self.solution.roots().signals;
            return inner_ending
                .filter(|_| is_failure)
                .map_or(Pattern::nothing(), |it| inside(self, signals, view, it));
        };
        let later = self.rule(Source::From(id, next, view, ending));
        let mut inner = binding.map_or(view, |binding| self.with_binding(view, binding));
        if callees.iter().any(|&callee| self.library_name(callee) == "%rewind") {
            if self.only_escapes(id) {
                return later;
            }
            // It runs the thunks of other extents.
            inner.is_current = self.may_be_current(view.port);
        }
        let mut choices = vec![inside(self, callees, inner, Ending::Return).then(later)];
        if self.library_name(id) == "dynamic-wind" && *parameter == Some(THUNK) {
            let after = self.solution.read(self.state[id].parameter(AFTER));
            choices.push(self.unwound(callees, after, view, ending, inside));
        } else {
            choices.extend(inner_ending.map(|ending| inside(self, callees, inner, ending)));
        }
        Pattern::choice(choices)
    }

    fn with_binding(&mut self, view: View, binding: Binding) -> View {
        let bound = self.is_among(view, binding.ports);
        let is_current = if binding.is_certain { bound } else { bound.or(view.is_current) };
        if self.flow.is_port_scoped { View { is_current, ..view } } else { view }
    }
}
