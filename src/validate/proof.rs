//! Runs the two programs side by side, event for event.
//!
//! Two conditionals on the same unknown test, or two procedures, are a *pair*, to be checked once.
//! When a pair comes up again with other values, it is generalized to cover both and checked as
//! that. Assuming a pair while checking it is sound, since both programs take a step in between.

use rustc_hash::FxHashMap;

use super::machine::{Environment, Event, Machine, Next, Run, World, beyond};
use super::patterns::{Pattern, State};
use super::terms::{Head, Side, TermId};
use crate::diagnostic::{Diagnostic, Result};
use crate::expand::{ExpressionId, LambdaId};
use crate::normalize::effects::ALL;
use crate::support::deeper;
use crate::syntax::{Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pair {
    /// The branches on each side.
    Conditionals([[ExpressionId; 2]; 2]),
    Procedures([LambdaId; 2]),
}

/// A pair gets a second pattern where one would lose track of a procedure, and so on up to this.
const MOST_PATTERNS: usize = 8;

pub struct Proof<'p, 'a> {
    pub machines: &'p mut [Machine<'a>; 2],
    pub world: World,
    /// Whether a conditional takes what follows it into its branches, unless it is last.
    splits_paths: bool,
    /// Whether an effect that is not declared can happen, so that no failure may move past a pair.
    is_strict: bool,
    patterns: FxHashMap<Pair, Vec<Pattern>>,
    /// The pairs that have been assumed and are still to be checked, and the other paths.
    pending: Vec<[Run; 2]>,
    pub pairs: usize,
}

impl<'p, 'a> Proof<'p, 'a> {
    pub fn new(
        machines: &'p mut [Machine<'a>; 2],
        world: World,
        splits_paths: bool,
        is_strict: bool,
    ) -> Self {
        Self {
            machines,
            world,
            splits_paths,
            is_strict,
            patterns: FxHashMap::default(),
            pending: Vec::new(),
            pairs: 0,
        }
    }

    /// Fails with the two parts that do not match.
    pub fn prove(&mut self, runs: [Run; 2]) -> Result<()> {
        self.pending.push(runs);
        while let Some(runs) = self.pending.pop() {
            self.follow(runs)?;
        }
        Ok(())
    }

    fn follow(&mut self, mut runs: [Run; 2]) -> Result<()> {
        loop {
            let events = [self.event(0, &mut runs[0])?, self.event(1, &mut runs[1])?];
            let is_last = runs.iter().all(|run| run.stack.is_empty());
            let agree = match &events {
                [Event::Returns(a), Event::Returns(b)] => {
                    let [a, b] = [*a, *b].map(|value| match runs[0].facts.get(&value) {
                        Some(false) => self.world.terms.boolean(false),
                        Some(true) if self.is_boolean(value) => self.world.terms.boolean(true),
                        _ => value,
                    });
                    if self.same(&[a], &[b], runs[0].at)? {
                        return self.same_computations(&runs);
                    }
                    false
                }
                [Event::Loops, Event::Loops] => return Ok(()),
                // A static error has lost its wording.
                [Event::Fails(None), Event::Fails(_)] | [Event::Fails(_), Event::Fails(None)] => {
                    return Ok(());
                }
                [Event::Fails(Some((f, a))), Event::Fails(Some((g, b)))] => {
                    let is_static =
                        b.first().is_some_and(|&who| self.world.terms.text(who) == "'static-error");
                    if is_static || f == g && self.same(a, b, runs[0].at)? {
                        return Ok(());
                    }
                    false
                }
                [
                    Event::Does { name: f, operands: a, is_declared },
                    Event::Does { name: g, operands: b, is_declared: also },
                ] => {
                    let agree = f == g && is_declared == also && self.same(a, b, runs[0].at)?;
                    if agree && self.is_strict {
                        self.same_computations(&runs)?;
                    }
                    agree
                }
                [Event::Tests { test: a, .. }, Event::Tests { test: b, .. }]
                    if a == b && (is_last || !self.splits_paths) =>
                {
                    if self.is_strict {
                        self.same_computations(&runs)?;
                    }
                    self.conditionals(&events, &runs)?;
                    true
                }
                [Event::Tests { test, .. }, _] | [_, Event::Tests { test, .. }]
                    if self.splits_paths =>
                {
                    self.split(*test, events, runs);
                    return Ok(());
                }
                _ => false,
            };
            if !agree {
                let [source, residual] = events.each_ref().map(|event| self.describe(event));
                return Err(mismatch(&runs, [source, residual]));
            }
            let result = self.world.terms.unknown(Symbol::new("result"));
            runs.iter_mut().for_each(|run| run.next = Next::Return(result));
        }
    }

    /// The next event of one side, other than a conditional that only gives its test back.
    fn event(&mut self, side: usize, run: &mut Run) -> Result<Event> {
        loop {
            let event = self.machines[side].advance(&mut self.world, run, false)?;
            let event = event.ok_or_else(|| beyond(run.at, "this"))?;
            let Event::Tests { test, yes, no, ref environment } = event else { return Ok(event) };
            let mut value = |branch| -> Result<_> {
                let mut brief = Run::new(Next::Evaluate(branch, environment.clone()), run.at);
                let event = self.machines[side].advance(&mut self.world, &mut brief, true)?;
                Ok(if let Some(Event::Returns(value)) = event { Some(value) } else { None })
            };
            let Some(yes) = value(yes)? else { return Ok(event) };
            let no = value(no)?;
            let [truth, falsity] = [true, false].map(|value| self.world.terms.boolean(value));
            run.next = Next::Return(match no {
                Some(no)
                    if (no == falsity || no == test)
                        && (yes == test || yes == truth && self.is_boolean(test)) =>
                {
                    test
                }
                Some(no) if yes == falsity && no == truth => {
                    self.world.terms.make(Head::Result(Symbol::new("not")), vec![test])
                }
                _ => return Ok(event),
            });
        }
    }

    fn is_boolean(&self, term: TermId) -> bool {
        const BOOLEAN: &str = "not = < > <= >= eq? eqv? equal? pair? null? list? symbol? number? string? char? \
            boolean? vector? procedure? integer? zero? positive? negative? odd? even? char=? char<? char>? \
            string=? string<? string>?";
        let is_declared = |name| {
            self.machines
                .iter()
                .any(|m| m.operators.get(&name).is_some_and(|&g| m.program[g].role.is_some()))
        };
        matches!(self.world.terms[term].head, Head::Result(name)
            if BOOLEAN.split_whitespace().any(|word| word == name.as_str()) && !is_declared(name))
    }

    /// Follows both programs to their ends under each answer to a test.
    fn split(&mut self, test: TermId, events: [Event; 2], runs: [Run; 2]) {
        for holds in [false, true] {
            let mut runs = runs.clone();
            for (run, event) in runs.iter_mut().zip(events.clone()) {
                run.facts.insert(test, holds);
                run.next = match event {
                    Event::Tests { test: own, yes, no, environment } if own == test => {
                        Next::Evaluate(if holds { yes } else { no }, environment)
                    }
                    event => Next::Stop(event),
                };
            }
            self.world.steps =
                self.world.steps.saturating_sub((runs[0].stack.len() + runs[0].done.len()) as u64);
            self.pending.push(runs);
        }
    }

    fn conditionals(&mut self, events: &[Event; 2], runs: &[Run; 2]) -> Result<()> {
        let (mut state, mut branches, mut variables) =
            (State::default(), [[ExpressionId(0); 2]; 2], Vec::new());
        for (side, event) in events.iter().enumerate() {
            let &Event::Tests { test, yes, no, ref environment } = event else { continue };
            let needed = self.machines[side].scopes.of_branches(yes, no);
            let needed: Vec<_> =
                needed.iter().copied().filter(|name| environment.contains_key(name)).collect();
            state[side] = needed.iter().map(|name| environment[name]).chain([test]).collect();
            branches[side] = [yes, no];
            variables.push(needed);
        }
        let Some(general) = self.assume(Pair::Conditionals(branches), state, runs[0].at)? else {
            return Ok(());
        };
        for holds in [false, true] {
            self.pending.push([0, 1].map(|side| {
                let environment: Environment =
                    variables[side].iter().copied().zip(general[side].iter().copied()).collect();
                let mut run = Run::new(
                    Next::Evaluate(branches[side][usize::from(!holds)], environment),
                    runs[side].at,
                );
                run.facts.extend(general[side].last().map(|&test| (test, holds)));
                run
            }));
        }
        Ok(())
    }

    /// Takes a pair to be equivalent in this state, and gives the state to check it in, if any.
    fn assume(&mut self, pair: Pair, state: State, at: Span) -> Result<Option<State>> {
        let terms = &mut self.world.terms;
        let known = self.patterns.entry(pair).or_default();
        self.pairs += usize::from(known.is_empty());
        let found = known.iter().position(|known| known.conditions(&state, terms).is_some());
        let index = found.unwrap_or_else(|| {
            let is_full = known.len() >= MOST_PATTERNS;
            let general = known.iter().map(|known| known.generalized(&state, terms)).enumerate();
            let (index, pattern) = ({ general }
                .find(|(_, (_, is_balanced))| *is_balanced || is_full))
            .map_or((known.len(), Pattern::exactly(state.clone())), |(index, (pattern, _))| {
                (index, pattern)
            });
            known.splice(index..known.len().min(index + 1), [pattern]);
            index
        });
        let (pattern, is_new) = (known[index].clone(), found.is_none());
        let cannot = || beyond(at, "procedures that change in this way from one call to the next");
        for [source, residual] in
            pattern.conditions(&state, &self.world.terms).ok_or_else(cannot)?
        {
            self.same(&[source], &[residual], at)?.then_some(()).ok_or_else(cannot)?;
        }
        Ok(is_new.then_some(pattern.state))
    }

    /// Whether the source's values are the residual's, given the pairs that this assumes.
    fn same(&mut self, sources: &[TermId], residuals: &[TermId], at: Span) -> Result<bool> {
        for (&a, &b) in sources.iter().zip(residuals).filter(|(a, b)| a != b) {
            self.world.steps = self.world.steps.saturating_sub(1);
            let terms = &self.world.terms;
            let has_closure = terms.traits(a).has_closure || terms.traits(b).has_closure;
            let (source, residual) = (terms[a].clone(), terms[b].clone());
            let agree = match (&source.head, &residual.head) {
                // Equivalent procedures may still be told apart by `eq?`.
                _ if !has_closure || self.world.mutable == ALL || self.world.steps == 0 => false,
                (Head::Closure(..) | Head::Operator(_), Head::Closure(..) | Head::Operator(_)) => {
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
        let lambda = |side: usize| match self.world.terms[both[side]].head {
            Head::Closure(own, lambda) if own == [Side::Source, Side::Residual][side] => {
                Some((lambda, &self.machines[side].program[lambda]))
            }
            _ => None,
        };
        let lambdas = [lambda(0), lambda(1)];
        let mut shapes = lambdas
            .iter()
            .flatten()
            .map(|(_, lambda)| (lambda.parameters.len(), lambda.rest.is_some()));
        let Some((count, false)) =
            shapes.next().filter(|&first| shapes.all(|other| other == first))
        else {
            return Ok(false);
        };
        let places = lambdas.map(|lambda| lambda.map_or(at, |(_, lambda)| lambda.span));
        if let [Some((source, _)), Some((residual, _))] = lambdas {
            let Some(general) =
                self.assume(Pair::Procedures([source, residual]), both.map(|term| vec![term]), at)?
            else {
                return Ok(true);
            };
            both = general.map(|side| side[0]);
        }
        let operands: Vec<_> =
            (0..count).map(|_| self.world.terms.unknown(Symbol::new("argument"))).collect();
        self.pending.push(
            [0, 1].map(|side| Run::new(Next::Apply(both[side], operands.clone()), places[side])),
        );
        Ok(true)
    }

    /// No computation that may fail is dropped or added.
    fn same_computations(&self, runs: &[Run; 2]) -> Result<()> {
        for side in [0, 1] {
            if let Some((&term, &at)) =
                runs[side].done.iter().find(|(term, _)| !runs[1 - side].done.contains_key(term))
            {
                let mut runs = runs.each_ref().map(|run| Run::new(Next::Return(term), run.at));
                let mut texts = [(); 2].map(|()| "has not, by here".to_owned());
                (runs[side].at, texts[side]) =
                    (at, format!("computes `{}`, which may fail", self.world.terms.text(term)));
                return Err(mismatch(&runs, texts));
            }
        }
        Ok(())
    }

    fn describe(&self, event: &Event) -> String {
        let text = |&term: &TermId| self.world.terms.text(term);
        let call = |name: Option<Symbol>, operands: &[TermId]| {
            name.map(|name| name.to_string())
                .into_iter()
                .chain(operands.iter().map(text))
                .collect::<Vec<_>>()
                .join(" ")
        };
        match event {
            Event::Returns(value) => format!("gives `{}`", text(value)),
            Event::Loops => "never ends".into(),
            Event::Fails(None) => "fails".into(),
            Event::Fails(Some((name, operands))) => {
                format!("fails with `({})`", call(Some(*name), operands))
            }
            Event::Does { name, operands, .. } => format!("does `({})`", call(*name, operands)),
            Event::Tests { test, .. } => format!("tests `{}`", text(test)),
        }
    }
}

fn mismatch(runs: &[Run; 2], [source, residual]: [String; 2]) -> Box<Diagnostic> {
    let mut error = Diagnostic::warning(runs[0].at, "these two parts do not match");
    error.labels[0].1 = format!("the source {source}");
    error.label(runs[1].at, format!("the residual {residual}"))
}
