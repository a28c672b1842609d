//! Symbolic execution: the interpretation that takes the core along one path through a function.

use std::convert::Infallible;

use super::calls::Unfolding;
use super::terms::{Form, TermId};
use super::trail::Trail;
use super::variants::Variant;
use super::{Callee, Event, Exploration, Path};
use crate::analysis::Observed;
use crate::analysis::domain::kinds::{ANY, FALSE, Kinds, PROCEDURE};
use crate::builtins::primitives::Primitive;
use crate::diagnostic::Diagnostic;
use crate::effort;
use crate::ir::GlobalId;
use crate::semantics::{self, Branch, ConstantId, Interpretation, Label, ProcedureId, Stack};
use crate::syntax::Span;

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

pub struct Execution<'e, 'a> {
    pub exploration: &'e mut Exploration<'a>,
    pub variant: &'e Variant,
    pub trail: &'e mut Trail,
    pub edges: &'e mut Vec<Path>,
    pub path: Path,
    pub at: Label,
    pub unfoldings: Vec<Unfolding>,
    pub unfolded: usize,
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
        let running = self.exploration.code.procedure_id_at(self.at);
        let mut unfoldings = self.unfoldings.iter().rev();
        let own = unfoldings.find(|unfolding| unfolding.callee.0 == running);
        self.forking.extend(own.map(|unfolding| unfolding.callee));
        Ok(self.trail.choose(options))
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

    pub fn give(&mut self, result: TermId, observed: &Observed) -> Step<TermId> {
        self.path.terms.describe(result, &observed.result).then_some(result).ok_or(Ending::Failed)
    }

    /// The user's innermost instruction.
    pub fn user_label(&self) -> Option<Label> {
        let own = self.exploration.code.spans[self.at.index()].is_known().then_some(self.at);
        own.or_else(|| self.unfoldings.last()?.at).or(self.variant.site)
    }

    pub fn place(&self) -> Span {
        self.user_label().map_or(Span::NONE, |at| self.exploration.code.spans[at.index()])
    }

    pub fn blocked(&self, reason: &str) -> Ending {
        Ending::Blocked(Diagnostic::warning(self.place(), reason))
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
