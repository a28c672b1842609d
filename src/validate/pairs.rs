//! Two conditionals on the same unknown test, or two procedures, are a *pair*, to be checked once.
//! When a pair comes up again with other values, it is generalized to cover both and checked as
//! that. Assuming a pair while checking it is sound, since both programs take a step in between.

use super::patterns::{Instance, Pattern, State};
use super::points::Point;
use super::proof::{Method, Proof};
use super::run::{Event, Next, Run, beyond};
use super::terms::{Head, TermId};
use crate::builtins::signature::{Signature, sorts};
use crate::diagnostic::Result;
use crate::ir::LambdaId;
use crate::support::deeper;
use crate::syntax::{Span, Symbol};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Pair {
    Conditionals([Point; 2]),
    /// Conditionals with all that waits for them, in this summary.
    Runs([Point; 2], Option<usize>),
    Procedures([LambdaId; 2]),
}

/// How a state was taken to be equivalent.
pub struct Assumption {
    /// Each pattern has its own.
    pub number: usize,
    pub instance: Instance,
    /// The pattern's state, if that is new and must be checked.
    pub unchecked: Option<State>,
}

impl Proof<'_, '_> {
    /// Takes two conditionals to give the same value, and gives the pattern's number.
    pub fn conditionals(&mut self, events: &[Event; 2], runs: &mut [Run; 2]) -> Result<usize> {
        let takes_context = self.method == Method::Distribute && self.chooses_data(events, runs)?;
        let (mut points, mut state) = self.points(events, runs)?;
        if takes_context {
            let yes = points[0].branches[0];
            points[0].stack = self.machines[0].take_context(&mut runs[0], yes, &mut state[0]);
        }
        let assumption = self.assume(Pair::Conditionals(points.clone()), state, runs[0].at)?;
        if let Some(general) = assumption.unchecked {
            let (events, runs) = self.resumed(&points, &general, runs);
            self.split(general[0][0], events, runs);
        }
        Ok(assumption.number)
    }

    pub fn assume(&mut self, pair: Pair, state: State, at: Span) -> Result<Assumption> {
        let terms = &mut self.world.terms;
        let known = self.patterns.entry(pair).or_default();
        self.pairs += usize::from(known.is_empty());
        let found = known.iter().position(|known| known.0.instance(&state, terms).is_some());
        let index = found.unwrap_or_else(|| {
            // A pair gets another pattern where one would lose track of a procedure.
            let is_full = known.len() >= self.world.most_patterns;
            let general = known.iter().map(|known| known.0.generalized(&state, terms)).enumerate();
            let fitting = { general }.find(|(_, (_, is_balanced))| *is_balanced || is_full);
            let (index, pattern) = match fitting {
                Some((index, (pattern, _))) => (index, pattern),
                None => (known.len(), Pattern::first(&state, terms, &self.world.booleans)),
            };
            self.pattern_count += 1;
            known.splice(index..known.len().min(index + 1), [(pattern, self.pattern_count)]);
            index
        });
        let ((pattern, number), is_full) =
            (known[index].clone(), known.len() >= self.world.most_patterns);
        let Some(instance) = self.fit(&pattern, &state, at)? else {
            let error = beyond(at, "procedures that change in this way from one call to the next");
            let help = "`--max-patterns` allows more kinds of call";
            return Err(if is_full { error.help(help) } else { error });
        };
        Ok(Assumption { number, instance, unchecked: found.is_none().then_some(pattern.state) })
    }

    /// Lets a pattern stand for a state, if it can.
    pub fn fit(&mut self, pattern: &Pattern, state: &State, at: Span) -> Result<Option<Instance>> {
        let Some(instance) = pattern.instance(state, &self.world.terms) else { return Ok(None) };
        self.world.privacy.expose(&instance.hidden);
        self.world.constants.let_out(&instance.hidden);
        instance.parts.iter().for_each(|&(part, value)| self.world.privacy.stands_for(part, value));
        for &[source, residual] in &instance.conditions {
            if !self.same(&[source], &[residual], at)? {
                return Ok(None);
            }
        }
        Ok(Some(instance))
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
        // They may be called at any time, so no store can follow what they hold.
        both.iter().for_each(|&term| self.world.privacy.expose_stored(&self.world.terms, term));
        if are_closures {
            let state = both.map(|term| vec![term]);
            let Some(general) = self.assume(Pair::Procedures(ids), state, at)?.unchecked else {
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
