//! Throws to continuations.
//!
//! A continuation that is used only to escape is caught where it was taken, and the throw runs the
//! exit thunk of each `dynamic-wind` that it passes. After a throw to any other, the text goes on
//! from each place where that continuation may have been taken.

use super::effects::{Answer, Ending, Inside, View};
use super::flow::Effect;
use super::{Reading, Source};
use crate::analysis::domain::{ActivationId, Body, ProducerId, Set};
use crate::analysis::transfer::Event;
use crate::text::Pattern;

impl Reading<'_> {
    /// The text of an activation, given that of its body until it ends in some way.
    pub(super) fn body_of(
        &mut self,
        id: ActivationId,
        ending: Ending,
        mut body: impl FnMut(&mut Self, Ending) -> Pattern,
    ) -> Pattern {
        let own = self.state[id].continuation.and_then(|set| self.state.store.values.only(set));
        match (own.filter(|own| !self.flow.reentrant.contains(own)), ending) {
            (Some(own), Ending::Return) => {
                Pattern::choice([body(self, ending), body(self, Ending::Throw(own))])
            }
            (Some(own), Ending::Finish) => {
                let result = self.returned(self.solution.read(self.state[id].result));
                Pattern::choice([body(self, ending), body(self, Ending::Throw(own)).then(result)])
            }
            (Some(own), Ending::Throw(target)) if own == target && !self.may_be_nested(id, own) => {
                Pattern::nothing()
            }
            _ => body(self, ending),
        }
    }

    /// Whether an activation can reach the continuation of an outer call of itself.
    fn may_be_nested(&self, id: ActivationId, continuation: ProducerId) -> bool {
        let holders = self.flow.holders_of(vec![continuation]);
        holders.in_frame(self.solution, id) || self.flow.is_global(self.solution, &holders, true)
    }

    /// Whether each throw that this activation makes itself is an escape.
    pub(super) fn only_escapes(&self, id: ActivationId) -> bool {
        let targets = self.flow.traces[&id].edges.iter().flatten().filter_map(|(event, _)| {
            if let &Event::Throw(targets) = event {
                Some(self.state.store.values.peek(targets))
            } else {
                None
            }
        });
        let mut targets = targets.flatten().peekable();
        targets.peek().is_some() && targets.all(|target| !self.flow.reentrant.contains(target))
    }

    /// The thunk of a `dynamic-wind`, where it does not return.
    pub(super) fn unwound(
        &mut self,
        thunks: &[ActivationId],
        after: Set,
        view: View,
        ending: Ending,
        inside: &mut Inside<'_, Self>,
    ) -> Pattern {
        if matches!(ending, Ending::Return | Ending::Finish) {
            return Pattern::nothing();
        }
        let (flow, values) = (self.flow, &self.state.store.values);
        let is_exit = |&id: &ActivationId| matches!(self.state[id].body, Body::Procedure { closure, .. } if values.covers(after, closure));
        let exits: Vec<_> = flow.traces.keys().copied().filter(is_exit).collect();
        let thrown = thunks.iter().filter_map(|id| flow.effects.get(id)).flatten();
        let mut escapes: Vec<_> = thrown
            .filter_map(|&it| if let Effect::Throws(to) = it { Some(to) } else { None })
            .collect();
        escapes.retain(|target| !flow.reentrant.contains(target));
        escapes.sort_unstable();
        escapes.dedup();
        // The exit thunk may itself end in this way, in the midst of any escape.
        let exit = self.call(&exits, view, ending);
        let mut choices = Vec::new();
        for &target in escapes.iter().filter(|_| !exit.is_nothing()) {
            choices.push(inside(self, thunks, view, Ending::Throw(target)).then(exit.clone()));
        }
        let direct = inside(self, thunks, view, ending);
        choices.push(match ending {
            Ending::Throw(target) if !flow.reentrant.contains(&target) => {
                let exit = self.call(&exits, view, Ending::Return);
                direct.then(if self.may_escape_from_rewinding(target) {
                    exit.optional()
                } else {
                    exit
                })
            }
            _ => direct,
        });
        Pattern::choice(choices)
    }

    /// If so, some exit thunks may have run already.
    fn may_escape_from_rewinding(&self, target: ProducerId) -> bool {
        let rewinds = |&id: &ActivationId| {
            self.library_name(id) == "%rewind" && self.flow.can(id, Effect::Throws(target))
        };
        !self.flow.reentrant.is_empty() && self.flow.traces.keys().any(rewinds)
    }

    /// What an activation prints from the return of the call, inside it, that took a continuation.
    /// Given a port instead, it is what is printed from where that is emptied.
    pub(super) fn resumed(
        &mut self,
        id: ActivationId,
        continuation: ProducerId,
        view: View,
        ending: Ending,
    ) -> Pattern {
        let (flow, mut choices) = (self.flow, Vec::new());
        if self.state[id]
            .continuation
            .is_some_and(|own| self.state.store.values.covers(own, continuation))
        {
            choices.extend((ending == Ending::Return).then(Pattern::empty));
            let result = self.solution.read(self.state[id].result);
            choices.extend((ending == Ending::Finish).then(|| self.returned(result)));
        }
        for (event, next) in flow.traces[&id].edges.iter().flatten() {
            if let &Event::Reset(ports) = event
                && view.port == Some(continuation)
                && self.is_among(view, ports) != Answer::No
            {
                choices.push(self.rule(Source::From(id, *next, view, ending)));
            } else if matches!(event, Event::Call { .. } | Event::Fail) {
                let inside = &mut |reading: &mut Self, callees: &[ActivationId], view, ending| {
                    reading.resumed_call(callees, continuation, view, ending)
                };
                choices.push(self.around_call(id, (event, *next), view, ending, inside));
            }
        }
        Pattern::choice(choices)
    }

    pub(super) fn resumed_call(
        &mut self,
        callees: &[ActivationId],
        continuation: ProducerId,
        view: View,
        ending: Ending,
    ) -> Pattern {
        let flow = self.flow;
        Pattern::choice(
            callees.iter().filter(|&&id| flow.can(id, Effect::Takes(continuation))).map(|&id| {
                let view = self.view_inside(id, view);
                self.body_of(id, ending, |reading, ending| {
                    reading.rule(Source::Resumed(id, continuation, view, ending))
                })
            }),
        )
    }
}
