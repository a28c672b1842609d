//! `(f (if t a b))` is `(if t (f a) (f b))`. A residual may have made that move to keep `a` and `b`
//! static, and then what waits for the source's conditional is part of their pair.

use super::machine::Machine;
use super::proof::Proof;
use super::run::{Environment, Event, Frame, Run};
use super::terms::TermId;
use crate::diagnostic::Result;
use crate::ir::ExpressionId;

/// A frame without its values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Waiting {
    /// With the number of parts that have values.
    Parts(ExpressionId, usize),
    /// For its first binding.
    Bind(ExpressionId),
}

impl Proof<'_, '_> {
    /// Whether the source's conditional chooses data that the residual's does not.
    pub fn chooses_data(&mut self, events: &[Event; 2], runs: &[Run; 2]) -> Result<bool> {
        let mut data = [[None; 2]; 2];
        for (side, event) in events.iter().enumerate() {
            let &Event::Tests { yes, no, ref environment, .. } = event else { continue };
            for (index, branch) in [yes, no].into_iter().enumerate() {
                let value = self.brief_value(side, branch, environment, runs[side].at)?;
                data[side][index] = value.filter(|&value| self.world.terms.traits(value).is_data);
            }
        }
        Ok(data[0] != [None; 2] && data[0] != data[1])
    }
}

impl Machine<'_> {
    /// Takes off the stack the frames of the expressions around this one, innermost first, and adds
    /// their values to the state.
    pub fn take_context(
        &mut self,
        run: &mut Run,
        mut inner: ExpressionId,
        state: &mut Vec<TermId>,
    ) -> Vec<Waiting> {
        let mut context = Vec::new();
        loop {
            let (waiting, id, environment, values) = match run.stack.last() {
                Some(&Frame::Parts(id, ref environment, ref values)) => {
                    (Waiting::Parts(id, values.len()), id, environment, &values[..])
                }
                Some(&Frame::Bind(id, ref environment, 0)) => {
                    (Waiting::Bind(id), id, environment, &[][..])
                }
                _ => return context,
            };
            let needed = self.closures.of_branches(id, id);
            let known: Option<Vec<_>> = needed.iter().map(|name| environment.get(name)).collect();
            let is_around = id != inner && self.program.parts(id).any(|part| part == inner);
            let Some(known) = known.filter(|_| is_around) else { return context };
            state.extend(known.into_iter().chain(values));
            context.push(waiting);
            run.stack.pop();
            inner = id;
        }
    }

    /// The stack that such frames make with other values.
    pub fn stack_of(&mut self, context: &[Waiting], state: &[TermId]) -> Vec<Frame> {
        let mut state = state.iter().copied();
        let mut frames = Vec::new();
        for &waiting in context {
            let (Waiting::Parts(id, _) | Waiting::Bind(id)) = waiting;
            let needed = self.closures.of_branches(id, id);
            let environment: Environment = needed.iter().copied().zip(&mut state).collect();
            frames.push(match waiting {
                Waiting::Parts(_, count) => {
                    Frame::Parts(id, environment, state.by_ref().take(count).collect())
                }
                Waiting::Bind(_) => Frame::Bind(id, environment, 0),
            });
        }
        frames.reverse();
        frames
    }
}
