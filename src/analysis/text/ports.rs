//! The text of the console, and of each string port.
//!
//! A string port has its text in order if it is *scoped*: an activation, its owner, opens it, and
//! it can be reached only from there down. That one port is then told from the others of its site.
//! Otherwise its text is any sequence of what is written to it.

use std::rc::Rc;

use indexmap::IndexSet;

use super::effects::{Answer, Ending, View};
use super::flow::{Effect, Holders};
use super::strings::{Mode, sort};
use super::{Reading, Source};
use crate::analysis::domain::kinds::{FALSE, STRING};
use crate::analysis::domain::ropes::WRITTEN;
use crate::analysis::domain::{ActivationId, Class, ProducerId, Set};
use crate::analysis::transfer::{Event, Point};
use crate::syntax::Symbol;
use crate::text::{Pattern, Sort};

/// Where a scoped port can be.
pub struct Scope {
    /// The activations that open it, each with the point after it does.
    owners: Vec<(ActivationId, Point)>,
    holders: Holders,
}

impl Reading<'_> {
    pub(super) fn whole(&mut self) -> Pattern {
        let (solution, class) = (self.solution, Class::Record(Symbol::new("output-port")));
        let mut ports = solution.values().objects().filter(|(_, object)| object.class == class);
        let port = ports
            .find(|&(id, _)| solution.values().may_be(solution.field(id, WRITTEN), FALSE))
            .map(|it| it.0);
        let is_current =
            if self.flow.is_port_scoped { Answer::Yes } else { self.may_be_current(port) };
        let view = View { port, is_in_reach: true, is_current };
        let entries = &solution.roots().entries;
        self.until_end(None, view, |reading, ending| reading.call(entries, view, ending))
    }

    pub(super) fn content(&mut self, port: ProducerId) -> Pattern {
        let Some(scope) = self.scope(port) else {
            let (written, _) = self.state.store.field(port, WRITTEN);
            let written = self.state.store.values.select(written, STRING);
            return self.text(written, Mode::Spelling).repeated();
        };
        let is_current =
            if self.flow.is_port_scoped { Answer::No } else { self.may_be_current(Some(port)) };
        let view = View { port: Some(port), is_in_reach: true, is_current };
        Pattern::choice(scope.owners.iter().map(|&(owner, opened)| {
            self.until_end(Some(owner), view, |reading, ending| {
                let emptied = reading.flow.can(owner, Effect::Takes(port));
                let emptied =
                    emptied.then(|| reading.rule(Source::Resumed(owner, port, view, ending)));
                Pattern::choice(
                    emptied
                        .into_iter()
                        .chain([reading.rule(Source::From(owner, opened, view, ending))]),
                )
            })
        }))
    }

    /// The text until the owner reads its port, or until the entry returns if there is no owner.
    fn until_end(
        &mut self,
        owner: Option<ActivationId>,
        view: View,
        mut until: impl FnMut(&mut Self, Ending) -> Pattern,
    ) -> Pattern {
        let mut choices =
            vec![until(self, if owner.is_some() { Ending::Read } else { Ending::Finish })];
        for &continuation in &self.flow.reentrant {
            let before = until(self, Ending::Throw(continuation));
            choices.push(before.then(self.rule(Source::AfterThrow(owner, continuation, view))));
        }
        Pattern::choice(choices)
    }

    pub(super) fn after_throw(
        &mut self,
        owner: Option<ActivationId>,
        continuation: ProducerId,
        view: View,
    ) -> Pattern {
        let roots = self.solution.roots();
        let callers = owner.map_or(roots.entries.clone(), |owner| vec![owner]);
        let resumed = self.until_end(owner, view, |reading, ending| match owner {
            Some(owner) => reading.rule(Source::Resumed(owner, continuation, view, ending)),
            None => reading.resumed_call(&callers, continuation, view, ending),
        });
        // A top-level form that is resumed may print, and then throw back into the entry.
        let is_in_form = self
            .flow
            .takers(self.solution)
            .any(|(id, own)| own == continuation && self.flow.loading.contains(&id));
        let can_return = self
            .flow
            .reentrant
            .iter()
            .any(|&other| callers.iter().any(|&id| self.flow.can(id, Effect::Takes(other))));
        if owner.is_none() && is_in_form && can_return { sort(Sort::String) } else { resumed }
    }

    fn scope(&mut self, port: ProducerId) -> Option<Rc<Scope>> {
        if !self.ports.contains_key(&port) {
            let scope = self.find_scope(port).map(Rc::new);
            self.ports.insert(port, scope);
        }
        self.ports[&port].clone()
    }

    fn find_scope(&self, port: ProducerId) -> Option<Scope> {
        let (flow, solution) = (self.flow, self.solution);
        let holders = flow.holders_of(vec![port]);
        // An opener makes the port, or calls an opener and returns its port with nothing written.
        let is_opener = |&id: &ActivationId| {
            self.library_name(id) == "open-output-string" && holders.in_result(solution, id)
        };
        let mut openers: IndexSet<_> = flow.traces.keys().copied().filter(is_opener).collect();
        let (mut callers, mut done) = (IndexSet::new(), 0);
        while let Some(opener) = openers.get_index(done) {
            for &caller in flow.callers.get(opener).into_iter().flatten() {
                callers.insert(caller);
                if holders.in_result(solution, caller) && !flow.can(caller, Effect::Writes) {
                    openers.insert(caller);
                }
            }
            done += 1;
        }
        // A throw that runs the thunks of other extents may come from anywhere.
        let may_rewind = !flow.reentrant.is_empty()
            && flow
                .printing
                .winds
                .is_some_and(|winds| holders.in_set(solution, solution.global(winds)))
            && flow.traces.keys().any(|&id| {
                self.library_name(id) == "%rewind"
                    && [Effect::Writes, Effect::Reads(port)].into_iter().any(|it| flow.can(id, it))
            });
        let is_loaded = flow.loading.iter().any(is_opener);
        if openers.is_empty() || may_rewind || is_loaded || flow.is_global(solution, &holders, true)
        {
            return None;
        }
        let mut owners = Vec::new();
        for caller in callers {
            let mut openings = flow.traces[&caller].edges.iter().flatten().filter(|(event, _)| {
                matches!(event, Event::Call { callees, .. } if callees.iter().any(|id| openers.contains(id)))
            });
            let (&(_, opened), is_owner) = (openings.next()?, !openers.contains(&caller));
            let leaves = if is_owner {
                self.leaves(&holders, caller)
            } else {
                holders.in_frame(solution, caller)
            };
            if openings.next().is_some() || leaves || self.is_reentered(caller) {
                return None;
            }
            owners.extend(is_owner.then_some((caller, opened)));
        }
        Some(Scope { owners, holders })
    }

    /// Whether an object can come into an activation, or go out of it, other than by a global.
    fn leaves(&self, holders: &Holders, id: ActivationId) -> bool {
        let (flow, solution) = (self.flow, self.solution);
        let is_thrown_out = |(taker, continuation)| {
            let targets = flow.holders_of(vec![continuation]);
            let is_outer =
                targets.in_frame(solution, id) || flow.is_global(solution, &targets, true);
            is_outer && holders.in_result(solution, taker)
        };
        holders.in_frame(solution, id)
            || holders.in_result(solution, id)
            || flow.takers(solution).any(is_thrown_out)
    }

    /// Whether control can come back into an activation that it has left.
    fn is_reentered(&self, id: ActivationId) -> bool {
        self.flow.reentrant.iter().any(|&continuation| {
            let holders = self.flow.holders_of(vec![continuation]);
            self.flow.can(id, Effect::Takes(continuation))
                && (self.leaves(&holders, id) || self.flow.is_global(self.solution, &holders, true))
        })
    }

    /// A call that is not handed a scoped port can have only later ones of its site.
    pub(super) fn view_inside(&self, id: ActivationId, view: View) -> View {
        let holders = view.port.and_then(|port| Some(&self.ports.get(&port)?.as_ref()?.holders));
        let is_in_reach =
            view.is_in_reach && holders.is_none_or(|it| it.in_frame(self.solution, id));
        View { is_in_reach, ..view }
    }

    /// Whether a port of this set is the one that is listened to.
    pub(super) fn is_among(&mut self, view: View, ports: Set) -> Answer {
        let members = self.state.store.values.members(ports);
        match view.port.filter(|port| members.contains(port)) {
            None => Answer::No,
            Some(port) if !members.iter().all(|&it| it == port || self.are_apart(port, it)) => {
                Answer::Maybe
            }
            Some(_) if view.is_in_reach => Answer::Yes,
            Some(_) => Answer::No,
        }
    }

    /// Whether no activation has a port of each of these two sites in reach.
    fn are_apart(&mut self, port: ProducerId, other: ProducerId) -> bool {
        let current = self.flow.printing.current_ports(&mut self.state);
        let (Some(own), Some(others)) = (self.scope(port), self.scope(other)) else { return false };
        let is_apart = |inner: &Scope, outer: &Scope| {
            inner.owners.iter().all(|&(owner, _)| {
                !outer.holders.in_frame(self.solution, owner)
                    && outer.owners.iter().all(|it| it.0 != owner)
            })
        };
        !self.state.store.values.covers(current, other)
            && is_apart(&own, &others)
            && is_apart(&others, &own)
    }

    /// Whether a port is the current one, at no particular time.
    pub(super) fn may_be_current(&mut self, port: Option<ProducerId>) -> Answer {
        let ports = self.flow.printing.current_ports(&mut self.state);
        self.is_among(View { port, is_in_reach: true, is_current: Answer::Maybe }, ports)
    }
}
