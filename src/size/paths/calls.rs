//! Calls on a symbolic path. Each is unfolded in place, or else recorded as a call of a variant.

use super::execution::{Ending, Execution, Step};
use super::terms::{Field, Form, TermId};
use super::variants::{Role, Variant, holds_form};
use super::{Call, Callee, Event, Exploration};
use crate::analysis::domain::kinds::{ANY, NULL, PROCEDURE};
use crate::analysis::{Observations, Observed};
use crate::effort;
use crate::semantics::{self, Instruction, Label, ProcedureId, Stack};
use crate::syntax::Atom;

/// How many variants one procedure has, before further calls share its general one:
/// without and with [`super::Precision::spells_forms`].
const MOST_VARIANTS: [usize; 2] = [24, 64];
/// How often the library may go round a loop in place, while no test is in doubt.
const MOST_ROUNDS: usize = 8;
/// How many calls one path unfolds. Helpers that each call the next twice would unfold without end.
const MOST_UNFOLDED: usize = 400;

/// A call that is being unfolded.
pub struct Unfolding {
    pub callee: Callee,
    /// The number of frames beneath its own.
    depth: usize,
    /// The user's innermost call.
    pub at: Option<Label>,
    choices_before: usize,
}

impl Execution<'_, '_> {
    /// Which procedure an operator is, with its variables if they can be seen.
    fn resolve(&mut self, operator: TermId) -> Step<(ProcedureId, Option<Vec<TermId>>)> {
        self.require(operator, PROCEDURE)?;
        if let Form::Closure(procedure, captured) = &self.path.terms[operator].form {
            return Ok((*procedure, Some(captured.clone())));
        }
        let procedures = self.path.terms[operator].procedures.clone().unwrap_or_default();
        let procedure = procedures[self.choose(procedures.len())?];
        self.path.terms[operator].procedures = Some([procedure].into());
        let is_closed = self.exploration.code.procedures[procedure.index()].captures.is_empty();
        Ok((procedure, is_closed.then(Vec::new)))
    }

    /// Calls the value in `stack.values[slot]` on `given`, followed by the elements of `more`.
    pub fn invoke(
        &mut self,
        observed: &Observed,
        stack: &mut Stack<TermId>,
        slot: usize,
        mut given: Vec<TermId>,
        more: Option<TermId>,
    ) -> Step<semantics::Callee<TermId>> {
        let (code, operator) = (self.exploration.code, stack.values[slot]);
        self.unfoldings.retain(|unfolding| unfolding.depth <= stack.frames.len());
        let (id, captured) = self.resolve(operator)?;
        let procedure = &code.procedures[id.index()];
        if Observations::may_skip(procedure) {
            let result = self.add(Form::Leaf, ANY);
            return self.give(result, observed).map(semantics::Callee::Result);
        }
        let mut rest = more.unwrap_or_else(|| self.path.terms.atom(Atom::Null, self.at));
        while given.len() < procedure.required as usize {
            given.push(self.select(rest, Field::Car)?);
            rest = self.select(rest, Field::Cdr)?;
        }
        let extra = given.split_off(procedure.required as usize);
        let rest = self.list(&extra, rest);
        match procedure.has_rest {
            true => given.push(rest),
            false => self.require(rest, NULL)?,
        }

        // All that never returns shares one function, as nothing that it builds is wanted.
        let (at, returns) = (self.user_label(), observed.result.kinds != 0);
        let callee = (id, self.site_of(id, at).filter(|_| returns));
        if let Some(captured) = &captured
            && returns
            && self.unfolds(callee)?
        {
            let is_waited_for =
                matches!(code.instructions[self.at.index()], Instruction::Call { .. });
            let depth = stack.frames.len() + usize::from(is_waited_for);
            self.unfoldings.push(Unfolding {
                callee,
                depth,
                at,
                choices_before: self.trail.taken(),
            });
            let closure = self.add(Form::Closure(id, captured.clone()), PROCEDURE);
            let room = slot + (given.len() + 1).max(procedure.frame_size as usize);
            stack.values.resize(room.max(stack.values.len()), closure);
            stack.values[slot] = closure;
            stack.values[slot + 1..][..given.len()].copy_from_slice(&given);
            return Ok(semantics::Callee::Enter(procedure.entry));
        }
        if given.iter().any(|&operand| holds_form(&self.path.terms, operand)) {
            self.note(|hazards| &mut hazards.rewriting);
        }
        let closure = captured.is_none().then_some(operator);
        let (variant, slots) = self.variant_for(callee, captured, &given);
        let function = self.exploration.variants.insert_full(variant).0.into();
        let result = self.add(Form::Leaf, ANY);
        self.path.events.push(Event::Call(Call { function, closure, slots, result, at }));
        if self.trail.is_new() {
            effort::spend(4 * self.path.terms.count());
            self.edges.push(self.path.clone());
        }
        self.give(result, observed).map(semantics::Callee::Result)
    }

    /// The call from outside for which a procedure gets functions of its own, and so prices of its
    /// own. The library's do, and so does a recursion that calls nothing else of the user's.
    fn site_of(&self, id: ProcedureId, at: Option<Label>) -> Option<Label> {
        let Exploration { code, observations, .. } = *self.exploration;
        let procedure = &code.procedures[id.index()];
        if !procedure.span.is_known() {
            return at;
        }
        let labels = (procedure.entry.0..procedure.entry.0 + procedure.size).map(Label);
        let calls = labels.filter(|at| {
            matches!(
                code.instructions[at.index()],
                Instruction::Call { .. } | Instruction::TailCall { .. }
            )
        });
        let callees = calls.filter_map(|at| observations.at(at)?.operands.first());
        let mut users = (callees.flat_map(|operator| operator.procedures.iter()))
            .filter(|callee| code.procedures[callee.index()].span.is_known())
            .peekable();
        if users.peek().is_none() || users.any(|&callee| callee != id) {
            return None;
        }
        let running = self.unfoldings.iter().map(|unfolding| unfolding.callee);
        let mut running = running.chain([(self.variant.procedure, self.variant.site)]);
        running.find(|callee| callee.0 == id).map_or(at, |callee| callee.1)
    }

    fn unfolds(&mut self, callee: Callee) -> Step<bool> {
        let is_own = callee.0 == self.variant.procedure && callee.1 == self.variant.site;
        if is_own || self.exploration.folded.contains(&callee) {
            return Ok(false);
        }
        let mut earlier = self.unfoldings.iter().filter(|unfolding| unfolding.callee == callee);
        let is_settled = |first: &Unfolding| {
            !self.exploration.code.procedures[callee.0.index()].span.is_known()
                && first.choices_before == self.trail.taken()
        };
        if !earlier.next().is_none_or(is_settled) || earlier.count() >= MOST_ROUNDS {
            return Err(Ending::Recurs(callee));
        }
        self.unfolded += 1;
        if self.unfolded > MOST_UNFOLDED {
            return Err(Ending::Recurs(self.unfoldings.first().map_or(callee, |own| own.callee)));
        }
        Ok(true)
    }

    fn variant_for(
        &self,
        callee: Callee,
        captured: Option<Vec<TermId>>,
        operands: &[TermId],
    ) -> (Variant, Vec<Option<TermId>>) {
        let Exploration { code, variants, precision, .. } = &*self.exploration;
        let some = |terms: &[TermId]| terms.iter().copied().map(Some).collect::<Vec<_>>();
        let Some(captured) = captured else {
            let variant = Variant::general(code, callee.0, Role::Opaque);
            let slots = [vec![None; variant.captured.len()], some(operands)].concat();
            return (variant, slots);
        };
        let (variant, inputs) =
            Variant::of_call(self.exploration, &self.path.terms, callee, &captured, operands);
        let siblings = || variants.iter().filter(|own| (own.procedure, own.site) == callee).count();
        let most = MOST_VARIANTS[usize::from(precision.spells_forms)];
        if variants.contains(&variant) || siblings() < most {
            return (variant, some(&inputs));
        }
        let general = Variant { site: callee.1, ..Variant::general(code, callee.0, Role::Known) };
        (general, [some(&captured), some(operands)].concat())
    }
}
