//! The frames that wait for a conditional, as part of a pair.
//!
//! `(f (if t a b))` is `(if t (f a) (f b))`. A residual may have made that move to keep `a` and `b`
//! static, and then what waits for the source's conditional is part of their pair.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::machine::Machine;
use super::proof::Proof;
use super::run::{Environment, Event, Frame, Run};
use super::terms::TermId;
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, ExpressionKind, VariableId};
use crate::support::deeper;

/// A frame without its values.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Waiting {
    /// With the number of parts that have values, and the variables that the rest needs.
    Parts(ExpressionId, usize, Vec<VariableId>),
    Bind(ExpressionId, usize, Vec<VariableId>),
    /// With the number of operands.
    Apply(usize),
}

impl Proof<'_, '_> {
    /// Whether the source's conditional chooses data that the residual's does not.
    pub fn chooses_data(&mut self, events: &[Event; 2], runs: &[Run; 2]) -> Result<bool> {
        let mut data = [[None; 2]; 2];
        for (side, event) in events.iter().enumerate() {
            let &Event::Tests { yes, no, ref environment, .. } = event else { continue };
            for (index, branch) in [yes, no].into_iter().enumerate() {
                let value = self.brief_value(side, branch, environment, &runs[side])?;
                data[side][index] = value.filter(|&value| self.world.terms.traits(value).is_data);
            }
        }
        Ok(data[0] != [None; 2] && data[0] != data[1])
    }
}

impl Machine<'_> {
    /// Takes off the stack the frames of the expressions around this one, and adds their values to
    /// the state. The innermost comes first.
    pub fn take_context(
        &mut self,
        run: &mut Run,
        mut inner: ExpressionId,
        state: &mut Vec<TermId>,
    ) -> Vec<Waiting> {
        let mut context = Vec::new();
        while let Some(frame @ &(Frame::Parts(id, ..) | Frame::Bind(id, ..))) = run.stack.last()
            && id != inner
            && self.program.parts(id).any(|part| part == inner)
        {
            context.extend(self.waiting(frame, state));
            run.stack.pop();
            inner = id;
        }
        context
    }

    /// Adds to the state those of a frame's values that are still needed. `None` if it is a frame
    /// that is never generalized.
    pub fn waiting(&mut self, frame: &Frame, state: &mut Vec<TermId>) -> Option<Waiting> {
        use ExpressionKind::*;
        let (id, environment, done) = match frame {
            Frame::Parts(id, environment, values) => (*id, environment, values.len()),
            &Frame::Bind(id, ref environment, index) => (id, environment, index),
            Frame::Apply(operands) => {
                state.extend(operands);
                return Some(Waiting::Apply(operands.len()));
            }
            _ => return None,
        };
        let rest: Vec<_> = match &self.program[id].kind {
            &If(_, yes, no) => vec![yes, no],
            &Let(.., body) => vec![body],
            Letrec(bindings, body) => bindings.iter().map(|it| it.1).chain([*body]).collect(),
            Call(_, operands) => operands[done..].to_vec(),
            Primitive(_, parts) | Control(_, parts) | Sequence(parts) => parts[done + 1..].to_vec(),
            _ => vec![id],
        };
        let needed = rest.into_iter().flat_map(|part| self.needed_by(part).to_vec());
        let needed: BTreeSet<_> = needed.filter(|name| environment.contains_key(name)).collect();
        state.extend(needed.iter().map(|name| environment[name]));
        let needed = needed.into_iter().collect();
        let Frame::Parts(.., values) = frame else { return Some(Waiting::Bind(id, done, needed)) };
        if !self.is_sequence(id) {
            state.extend(values);
        }
        Some(Waiting::Parts(id, done, needed))
    }

    /// Its free variables. Those of a `let` come from its parts', so a long chain costs no more than once.
    fn needed_by(&mut self, id: ExpressionId) -> Rc<[VariableId]> {
        let (bound, parts) = match &self.program[id].kind {
            _ if self.needs.contains_key(&id) => return self.needs[&id].clone(),
            &ExpressionKind::Let(variable, value, body) => (Some(variable), vec![value, body]),
            ExpressionKind::Sequence(parts) => (None, parts.clone()),
            _ => return self.closures.of_branches(id, id),
        };
        let needed = parts.into_iter().flat_map(|part| deeper(|| self.needed_by(part)).to_vec());
        let needed: BTreeSet<_> = needed.filter(|&name| Some(name) != bound).collect();
        self.needs.entry(id).or_insert(needed.into_iter().collect()).clone()
    }

    fn is_sequence(&self, id: ExpressionId) -> bool {
        matches!(self.program[id].kind, ExpressionKind::Sequence(_))
    }

    /// The stack that such frames make with other values.
    pub fn stack_of(
        &self,
        context: &[Waiting],
        state: &mut impl Iterator<Item = TermId>,
    ) -> Vec<Frame> {
        let frame = |waiting: &Waiting| match *waiting {
            Waiting::Parts(id, count, ref needed) => {
                let environment = environment(needed, state);
                // A sequence only counts its values.
                let values = match self.is_sequence(id) {
                    true => vec![TermId(0); count],
                    false => state.by_ref().take(count).collect(),
                };
                Frame::Parts(id, environment, values)
            }
            Waiting::Bind(id, index, ref needed) => {
                Frame::Bind(id, environment(needed, state), index)
            }
            Waiting::Apply(count) => Frame::Apply(state.by_ref().take(count).collect()),
        };
        let mut frames: Vec<_> = context.iter().map(frame).collect();
        frames.reverse();
        frames
    }
}

pub fn environment(names: &[VariableId], values: &mut impl Iterator<Item = TermId>) -> Environment {
    names.iter().copied().zip(values).collect()
}
