//! Two conditionals on the same unknown test, or two procedures, are a *pair*, to be checked once.
//! When a pair comes up again with other values, it is generalized to cover both and checked as
//! that. Assuming a pair while checking it is sound, since both programs take a step in between.

use super::contexts::Waiting;
use super::patterns::{Pattern, State};
use super::proof::{Method, Proof};
use super::run::{Environment, Event, Next, Run, beyond};
use super::terms::{Head, TermId};
use crate::builtins::signature::{Signature, sorts};
use crate::diagnostic::Result;
use crate::ir::{ExpressionId, LambdaId};
use crate::support::deeper;
use crate::syntax::{Span, Symbol};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Pair {
    /// The branches on each side, and what of the source waits for them.
    Conditionals([[ExpressionId; 2]; 2], Vec<Waiting>),
    Procedures([LambdaId; 2]),
}

impl Proof<'_, '_> {
    pub fn conditionals(&mut self, events: &[Event; 2], runs: &mut [Run; 2]) -> Result<()> {
        let takes_context = self.method == Method::Distribute && self.chooses_data(events, runs)?;
        let mut context = Vec::new();
        let (mut state, mut branches, mut variables) =
            (State::default(), [[ExpressionId(0); 2]; 2], Vec::new());
        for (side, event) in events.iter().enumerate() {
            let &Event::Tests { test, yes, no, ref environment } = event else { continue };
            let needed = self.machines[side].closures.of_branches(yes, no);
            if !needed.iter().all(|name| environment.contains_key(name)) {
                return Err(beyond(runs[side].at, "a variable that is used before its definition"));
            }
            state[side] = needed.iter().map(|name| environment[name]).collect();
            if takes_context && side == 0 {
                context = self.machines[0].take_context(&mut runs[0], yes, &mut state[0]);
            }
            state[side].push(test);
            branches[side] = [yes, no];
            variables.push(needed);
        }
        let Some(general) =
            self.assume(Pair::Conditionals(branches, context.clone()), state, runs[0].at)?
        else {
            return Ok(());
        };
        for holds in [false, true] {
            let runs = [0, 1].map(|side| {
                let environment: Environment =
                    variables[side].iter().copied().zip(general[side].iter().copied()).collect();
                let mut run = Run::new(
                    Next::Evaluate(branches[side][usize::from(!holds)], environment),
                    runs[side].at,
                );
                if side == 0 {
                    run.stack =
                        self.machines[0].stack_of(&context, &general[0][variables[0].len()..]);
                }
                run.facts.extend(general[side].last().map(|&test| (test, holds)));
                run
            });
            self.pending.push_back(runs);
        }
        Ok(())
    }

    /// Takes a pair to be equivalent in this state, and gives the state to check it in, if any.
    fn assume(&mut self, pair: Pair, state: State, at: Span) -> Result<Option<State>> {
        let terms = &mut self.world.terms;
        let known = self.patterns.entry(pair).or_default();
        self.pairs += usize::from(known.is_empty());
        let found = known.iter().position(|known| known.instance(&state, terms).is_some());
        let index = found.unwrap_or_else(|| {
            // A pair gets another pattern where one would lose track of a procedure.
            let is_full = known.len() >= self.world.most_patterns;
            let general = known.iter().map(|known| known.generalized(&state, terms)).enumerate();
            let fitting = { general }.find(|(_, (_, is_balanced))| *is_balanced || is_full);
            let (index, pattern) = match fitting {
                Some((index, (pattern, _))) => (index, pattern),
                None => (known.len(), Pattern::first(&state, terms, &self.world.booleans)),
            };
            known.splice(index..known.len().min(index + 1), [pattern]);
            index
        });
        let (pattern, is_new) = (known[index].clone(), found.is_none());
        let is_full = known.len() >= self.world.most_patterns;
        let cannot = || {
            let error = beyond(at, "procedures that change in this way from one call to the next");
            if is_full { error.help("`--max-patterns` allows more kinds of call") } else { error }
        };
        let instance = pattern.instance(&state, &self.world.terms).ok_or_else(cannot)?;
        self.world.privacy.expose(&instance.hidden);
        self.world.constants.let_out(&instance.hidden);
        instance.parts.iter().for_each(|&(part, value)| self.world.privacy.stands_for(part, value));
        for [source, residual] in instance.conditions {
            self.same(&[source], &[residual], at)?.then_some(()).ok_or_else(cannot)?;
        }
        Ok(is_new.then_some(pattern.state))
    }

    /// A procedure that the library only calls is never compared with another.
    pub fn same_operands(
        &mut self,
        signature: Signature,
        sources: &[TermId],
        residuals: &[TermId],
        at: Span,
    ) -> Result<bool> {
        for (position, (&a, &b)) in sources.iter().zip(residuals).enumerate() {
            let is_closure =
                |term: TermId| matches!(self.world.terms[term].head, Head::Closure(..));
            let agree = match signature.only_calls(position) && is_closure(a) && is_closure(b) {
                true => self.procedures([a, b], at)?,
                false => self.same(&[a], &[b], at)?,
            };
            if !agree {
                return Ok(false);
            }
        }
        Ok(sources.len() == residuals.len())
    }

    /// Whether the source's values are the residual's, given the pairs that this assumes.
    pub fn same(&mut self, sources: &[TermId], residuals: &[TermId], at: Span) -> Result<bool> {
        for (&a, &b) in sources.iter().zip(residuals).filter(|(a, b)| a != b) {
            self.world.steps = self.world.steps.saturating_sub(1);
            let terms = &self.world.terms;
            let has_closure = terms.traits(a).has_closure || terms.traits(b).has_closure;
            let (source, residual) = (terms[a].clone(), terms[b].clone());
            let agree = match (&source.head, &residual.head) {
                // Equivalent procedures may still be told apart by `eq?`.
                _ if !has_closure
                    || self.world.mutable == sorts::OBJECT
                    || self.world.steps == 0 =>
                {
                    false
                }
                (Head::Closure(..) | Head::Operator(_), Head::Closure(..) | Head::Operator(_)) => {
                    self.world.has_opaque_objects = true;
                    self.procedures([a, b], at)?
                }
                (f, g) => f == g && deeper(|| self.same(&source.parts, &residual.parts, at))?,
            };
            if !agree {
                return Ok(false);
            }
        }
        Ok(sources.len() == residuals.len())
    }

    /// Two procedures are equivalent if they are on the same unknown arguments.
    fn procedures(&mut self, mut both: [TermId; 2], at: Span) -> Result<bool> {
        let lambda = |side: usize| {
            let machine = &self.machines[side];
            match self.world.terms[both[side]].head {
                Head::Closure(own, lambda) if own == machine.side => Some(lambda),
                Head::Operator(name) => machine.lambda_of(*machine.operators.get(&name)?),
                _ => None,
            }
        };
        let (Some(source), Some(residual)) = (lambda(0), lambda(1)) else { return Ok(false) };
        let ids = [source, residual];
        let lambdas = [0, 1].map(|side| &self.machines[side].program[ids[side]]);
        let [shape, other] = lambdas.map(|lambda| (lambda.parameters.len(), lambda.rest.is_some()));
        let are_closures = both.iter().all(|&term| self.world.terms.traits(term).has_closure);
        let (count, has_rest) = shape;
        if shape != other || has_rest && !are_closures {
            return Ok(false);
        }
        if are_closures {
            let state = both.map(|term| vec![term]);
            let Some(general) = self.assume(Pair::Procedures(ids), state, at)? else {
                return Ok(true);
            };
            both = general.map(|side| side[0]);
        }
        let operands: Vec<_> = (0..count + usize::from(has_rest))
            .map(|_| self.world.terms.unknown(Symbol::new("argument")))
            .collect();
        self.pending.push_back([0, 1].map(|side| {
            let place = Some(lambdas[side].span).filter(|span| span.is_known()).unwrap_or(at);
            let mut run = Run::new(Next::Apply(both[side], operands.clone()), place);
            if has_rest {
                let captured = &self.world.terms[both[side]].parts;
                run.next = self.machines[side].open(&mut run, ids[side], captured, &operands);
            }
            run
        }));
        Ok(true)
    }
}
