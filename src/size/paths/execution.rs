//! Symbolic execution: the interpretation that takes the core along one path through a function.

use std::convert::Infallible;

use super::terms::{Field, Form, TermId};
use super::variants::{Role, Variant};
use super::{Call, Callee, Event, Exploration, Path};
use crate::analysis::Observed;
use crate::analysis::domain::kinds::{ANY, FALSE, Kinds, NULL, PROCEDURE};
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Diagnostic;
use crate::effort;
use crate::ir::GlobalId;
use crate::semantics::{
    self, Branch, ConstantId, Instruction, Interpretation, Label, ProcedureId, Stack,
};
use crate::syntax::{Atom, Span};

/// How many variants one procedure has, before further calls share its general one.
const MOST_VARIANTS: usize = 24;
/// How often the library may go round a loop in place, while no test is in doubt.
const MOST_ROUNDS: usize = 8;
/// How many calls one path unfolds. Helpers that each call the next twice would unfold without end.
const MOST_UNFOLDED: usize = 400;

/// The choices that lead along one path. Advancing it visits every path, depth first.
#[derive(Default)]
pub struct Trail {
    /// Each with the number of its options.
    choices: Vec<(usize, usize)>,
    taken: usize,
}

impl Trail {
    pub fn advance(&mut self) -> bool {
        self.taken = 0;
        while let Some((choice, options)) = self.choices.pop() {
            if choice + 1 < options {
                self.choices.push((choice + 1, options));
                return true;
            }
        }
        false
    }
}

pub enum Ending {
    Returned,
    /// It ends in an error, or no run takes it.
    Failed,
    /// This callee must not be unfolded.
    Recurs(Callee),
    Blocked(Box<Diagnostic>),
}

pub type Step<T> = Result<T, Ending>;

pub struct Run {
    pub path: Path,
    pub ending: Ending,
    /// The unfolded callees in which a choice was made.
    pub forking: Vec<Callee>,
}

/// A call that is being unfolded.
struct Unfolding {
    callee: Callee,
    /// The number of frames beneath its own.
    depth: usize,
    /// The user's innermost call.
    at: Option<Label>,
    choices_before: usize,
}

pub struct Execution<'e, 'a> {
    pub exploration: &'e mut Exploration<'a>,
    variant: &'e Variant,
    trail: &'e mut Trail,
    edges: &'e mut Vec<Path>,
    pub path: Path,
    pub at: Label,
    unfoldings: Vec<Unfolding>,
    unfolded: usize,
    forking: Vec<Callee>,
}

/// Follows the trail's path, and adds the edges on it that no earlier path had.
pub fn follow(
    exploration: &mut Exploration,
    variant: &Variant,
    trail: &mut Trail,
    edges: &mut Vec<Path>,
) -> Run {
    let code = exploration.code;
    let procedure = &code.procedures[variant.procedure.index()];
    let (at, mut path, mut inputs) = (procedure.entry, Path::default(), Vec::new());
    let closure = super::Pattern::Closure(variant.procedure, variant.captured.clone());
    let patterns = [&closure].into_iter().chain(&variant.parameters);
    let mut frame: Vec<_> =
        patterns.map(|pattern| pattern.instantiate(&mut path.terms, &mut inputs, at)).collect();
    frame.resize(frame.len().max(procedure.frame_size as usize), frame[0]);
    for &(a, b, least) in &variant.differences {
        if let [Some(a), Some(b)] = [a, b].map(|side| side.map(|index| inputs.get(index).copied()))
        {
            path.terms.assume(a, b, least);
        }
    }
    path.slots = inputs.into_iter().map(Some).collect();
    let (unfoldings, unfolded, forking) = Default::default();
    let mut execution =
        Execution { exploration, variant, trail, edges, path, at, unfoldings, unfolded, forking };
    let ending = semantics::run(code, &mut execution, &mut Stack::new(frame), at, 0);
    Run { path: execution.path, ending, forking: execution.forking }
}

impl<'a> Execution<'_, 'a> {
    /// Takes one of several ways on. Other paths take the others.
    pub fn choose(&mut self, options: usize) -> Step<usize> {
        if options < 2 {
            return options.checked_sub(1).ok_or(Ending::Failed);
        }
        let running = self.exploration.code.procedures.partition_point(|own| own.entry <= self.at);
        let mut unfoldings = self.unfoldings.iter().rev();
        let own = unfoldings.find(|unfolding| unfolding.callee.0.index() + 1 == running);
        self.forking.extend(own.map(|unfolding| unfolding.callee));
        if self.trail.taken == self.trail.choices.len() {
            self.trail.choices.push((0, options));
        }
        self.trail.taken += 1;
        Ok(self.trail.choices[self.trail.taken - 1].0)
    }

    /// The answer to a test, given which answers are possible.
    pub fn decide(&mut self, may_hold: bool, may_fail: bool) -> Step<bool> {
        Ok(self.choose(usize::from(may_hold) + usize::from(may_fail))? == 0 && may_hold)
    }

    pub fn add(&mut self, form: Form, kinds: Kinds) -> TermId {
        effort::spend(4);
        self.path.terms.add(form, kinds, self.at)
    }

    pub fn require(&mut self, term: TermId, kinds: Kinds) -> Step<()> {
        self.path.terms.narrow(term, kinds).then_some(()).ok_or(Ending::Failed)
    }

    /// Whether a term is of some kinds. Those that are `sure` are all accepted.
    pub fn test(&mut self, term: TermId, accepted: Kinds, sure: Kinds) -> Step<bool> {
        let kinds = self.path.terms[term].kinds;
        let holds = self.decide(kinds & accepted != 0, kinds & !sure != 0)?;
        self.require(term, if holds { accepted } else { !sure }).map(|()| holds)
    }

    /// What the analysis saw at an instruction, which is added to the terms of its operands.
    fn observe(&mut self, at: Label, operands: &[TermId]) -> Step<&'a Observed> {
        self.at = at;
        effort::spend(4);
        let observed = self.exploration.observations.at(at).ok_or(Ending::Failed)?;
        let mut described = operands.iter().zip(&observed.operands);
        let is_possible = described.all(|(&term, seen)| self.path.terms.describe(term, seen));
        is_possible.then_some(observed).ok_or(Ending::Failed)
    }

    fn give(&mut self, result: TermId, observed: &Observed) -> Step<TermId> {
        self.path.terms.describe(result, &observed.result).then_some(result).ok_or(Ending::Failed)
    }

    /// The user's innermost instruction.
    fn user_label(&self) -> Option<Label> {
        let own = self.exploration.code.spans[self.at.index()].is_known().then_some(self.at);
        own.or_else(|| self.unfoldings.last()?.at).or(self.variant.site)
    }

    pub fn place(&self) -> Span {
        self.user_label().map_or(Span::NONE, |at| self.exploration.code.spans[at.index()])
    }

    pub fn blocked(&self, reason: &str) -> Ending {
        Ending::Blocked(Diagnostic::warning(self.place(), reason))
    }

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
    fn invoke(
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
            self.unfoldings.push(Unfolding { callee, depth, at, choices_before: self.trail.taken });
            let closure = self.add(Form::Closure(id, captured.clone()), PROCEDURE);
            let room = slot + (given.len() + 1).max(procedure.frame_size as usize);
            stack.values.resize(room.max(stack.values.len()), closure);
            stack.values[slot] = closure;
            stack.values[slot + 1..][..given.len()].copy_from_slice(&given);
            return Ok(semantics::Callee::Enter(procedure.entry));
        }
        let closure = captured.is_none().then_some(operator);
        let (variant, slots) = self.variant_for(callee, captured, &given);
        let function = self.exploration.variants.insert_full(variant).0.into();
        let result = self.add(Form::Leaf, ANY);
        self.path.events.push(Event::Call(Call { function, closure, slots, result, at }));
        if self.trail.taken == self.trail.choices.len() {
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
                && first.choices_before == self.trail.taken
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
        let Exploration { code, observations, variants, .. } = &*self.exploration;
        let some = |terms: &[TermId]| terms.iter().copied().map(Some).collect::<Vec<_>>();
        let Some(captured) = captured else {
            let variant = Variant::general(code, callee.0, Role::Opaque);
            let slots = [vec![None; variant.captured.len()], some(operands)].concat();
            return (variant, slots);
        };
        let (variant, inputs) =
            Variant::of_call(code, observations, &self.path.terms, callee, &captured, operands);
        let siblings = || variants.iter().filter(|own| (own.procedure, own.site) == callee).count();
        if variants.contains(&variant) || siblings() < MOST_VARIANTS {
            return (variant, some(&inputs));
        }
        let general = Variant { site: callee.1, ..Variant::general(code, callee.0, Role::Known) };
        (general, [some(&captured), some(operands)].concat())
    }
}

impl Interpretation for Execution<'_, '_> {
    type Value = TermId;
    type Facts = Infallible;
    type Stop = Ending;

    const FORKS: bool = false;

    fn constant(&mut self, at: Label, constant: ConstantId) -> TermId {
        let datum = &self.exploration.code.constants[constant.index()];
        self.path.terms.constant(datum, at)
    }

    fn global(&mut self, at: Label, global: GlobalId) -> Step<TermId> {
        let (observed, code) = (self.observe(at, &[])?, self.exploration.code);
        let is_assigned = code.globals[global.index()].assigned;
        let form = match observed.result.procedures[..] {
            [only]
                if observed.result.kinds == PROCEDURE
                    && code.procedures[only.index()].captures.is_empty() =>
            {
                Form::Closure(only, Vec::new())
            }
            _ if is_assigned => Form::Leaf,
            _ => Form::Loaded,
        };
        let is_read = matches!(form, Form::Leaf);
        let term = self.add(form, ANY);
        self.path.events.extend(is_read.then_some(Event::Read(global, term)));
        self.give(term, observed)
    }

    fn set_global(&mut self, _: Label, global: GlobalId, value: TermId) {
        self.path.events.push(Event::Write(global, value));
    }

    fn closure(&mut self, at: Label, procedure: ProcedureId, captured: &[TermId]) -> TermId {
        self.at = at;
        let closure = self.add(Form::Closure(procedure, captured.to_vec()), PROCEDURE);
        self.path.terms[closure].procedures = Some([procedure].into());
        closure
    }

    fn captured(&mut self, closure: TermId, index: u32) -> TermId {
        let Form::Closure(_, captured) = &self.path.terms[closure].form else {
            unreachable!("a body is entered only with a closure that can be seen into")
        };
        captured[index as usize]
    }

    fn primitive(&mut self, at: Label, primitive: Primitive, operands: &[TermId]) -> Step<TermId> {
        let observed = self.observe(at, operands)?;
        let result = self.operate(primitive, operands, observed)?;
        self.give(result, observed)
    }

    fn cond(&mut self, test: TermId, expected: bool) -> Step<Branch<Infallible>> {
        let is_false = self.test(test, FALSE, FALSE)?;
        Ok(if is_false == expected { Branch::Else } else { Branch::Then })
    }

    fn call(
        &mut self,
        at: Label,
        stack: &mut Stack<TermId>,
        callee: usize,
        count: u32,
        _: bool,
    ) -> Step<semantics::Callee<TermId>> {
        let frame = stack.values[callee..][..=count as usize].to_vec();
        let observed = self.observe(at, &frame)?;
        self.invoke(observed, stack, callee, frame[1..].to_vec(), None)
    }

    fn apply(
        &mut self,
        at: Label,
        stack: &mut Stack<TermId>,
        callee: usize,
    ) -> Step<semantics::Callee<TermId>> {
        let frame = [stack.values[callee], stack.values[callee + 1]];
        let observed = self.observe(at, &frame)?;
        if observed.operands[1].list_changes {
            return Err(self.blocked("this applies a procedure to a list that may have changed"));
        }
        self.invoke(observed, stack, callee, Vec::new(), Some(frame[1]))
    }

    fn continuation(&mut self, _: &Stack<TermId>, _: usize) -> TermId {
        self.add(Form::Leaf, ANY)
    }

    fn throw(&mut self, _: &mut Stack<TermId>, _: TermId, _: TermId) -> Step<usize> {
        Err(self.blocked("this calls a continuation, which is not followed"))
    }

    fn finish(&mut self, value: TermId) -> Ending {
        self.path.result = Some(value);
        Ending::Returned
    }

    fn suspend(&mut self) -> Infallible {
        unreachable!("the core suspends only an interpretation that forks")
    }

    fn join(&mut self, _: Vec<(Infallible, Option<TermId>)>) -> Option<TermId> {
        None
    }
}
