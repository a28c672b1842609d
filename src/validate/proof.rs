//! Runs the two programs side by side, event for event.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::identity::require_identity;
use super::machine::Machine;
use super::pairs::Pair;
use super::patterns::Pattern;
use super::run::{Environment, Event, Frame, Next, Run, World, beyond};
use super::summaries::Summary;
use super::terms::{Head, Name, TermId};
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::ExpressionId;
use crate::syntax::Symbol;

/// One path that meets the same pair this often is taken for a loop, which needs another method.
const MOST_REPEATS: usize = 50;

/// What it costs to follow a test that only one program makes.
const STEPS_OF_PATH: u64 = 200;

/// What two conditionals on the same test take into their branches.
#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    /// Nothing.
    Join,
    /// The expressions around the source's, if it chooses data.
    Distribute,
    /// All that follows them, as far as the residual's conditional does. See [`super::summaries`].
    Follow,
    /// All that follows them, unless they are last.
    Split,
}

pub struct Proof<'p, 'a> {
    pub machines: &'p mut [Machine<'a>; 2],
    pub world: World,
    pub method: Method,
    /// Whether an effect that is not declared can happen, so that no failure may move past a pair.
    pub is_strict: bool,
    /// Each with its number.
    pub patterns: FxHashMap<Pair, Vec<(Pattern, usize)>>,
    pub pattern_count: usize,
    /// By the number of the pattern that is summed up.
    pub summaries: FxHashMap<usize, Summary>,
    /// How many kinds of stack and store each two conditionals have been met with.
    pub variety: FxHashMap<[ExpressionId; 2], usize>,
    /// The pairs that have been assumed and are still to be checked, and the other paths.
    pub pending: VecDeque<[Run; 2]>,
    pub pairs: usize,
}

impl<'p, 'a> Proof<'p, 'a> {
    pub fn new(
        machines: &'p mut [Machine<'a>; 2],
        world: World,
        method: Method,
        is_strict: bool,
    ) -> Self {
        Self {
            machines,
            world,
            method,
            is_strict,
            patterns: FxHashMap::default(),
            pattern_count: 0,
            summaries: FxHashMap::default(),
            variety: FxHashMap::default(),
            pending: VecDeque::new(),
            pairs: 0,
        }
    }

    /// Fails with the two parts that do not match.
    pub fn prove(&mut self, runs: [Run; 2]) -> Result<()> {
        let first = runs[0].clone();
        self.pending.push_back(runs);
        while let Some(runs) = self.next_path() {
            self.follow(runs)?;
        }
        if self.world.equates && self.world.has_opaque_objects {
            require_identity(&mut self.world, &first)?;
        }
        if self.world.needs_identity {
            self.world.constants.check(&self.world.terms, &self.world.privacy)?;
        }
        Ok(())
    }

    /// Splitting a loop gives a path without end, which must not hide a mismatch on a short one.
    fn next_path(&mut self) -> Option<[Run; 2]> {
        if matches!(self.method, Method::Follow | Method::Split) {
            self.pending.pop_front()
        } else {
            self.pending.pop_back()
        }
    }

    fn follow(&mut self, mut runs: [Run; 2]) -> Result<()> {
        let mut repeats = FxHashMap::<_, usize>::default();
        loop {
            let events = [self.event(0, &mut runs[0])?, self.event(1, &mut runs[1])?];
            for (event, run) in events.iter().zip(&runs) {
                if run.summary.is_none() || !matches!(event, Event::Returns(_)) {
                    self.world.privacy.expose(event.values());
                    self.world.constants.let_out(&[event.let_out(), event.changed()].concat());
                }
                // The program would go on to its next form.
                let is_loading = matches!(run.stack.get(1), Some(Frame::Global(_)));
                if is_loading && matches!(event, Event::Fails(_)) {
                    return Err(beyond(run.at, "a top-level form that fails"));
                }
            }
            let is_last = runs.iter().all(|run| run.stack.is_empty());
            let agree = match &events {
                [Event::Returns(a), Event::Returns(b)] => {
                    let [a, b] = [*a, *b].map(|value| match runs[0].facts.get(&value) {
                        Some(false) => self.world.terms.boolean(false),
                        Some(true) if self.is_boolean(value) => self.world.terms.boolean(true),
                        _ => value,
                    });
                    if let Some(summary) = runs[0].summary {
                        self.same_computations(&mut runs)?;
                        return self.add_result(summary, [a, b], &runs);
                    }
                    if self.same(&[a], &[b], runs[0].at)? {
                        return self.same_computations(&mut runs);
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
                    Event::Does { name: f, operands: a, signature },
                    Event::Does { name: g, operands: b, .. },
                ] => {
                    let agree = f == g && self.same_operands(*signature, a, b, runs[0].at)?;
                    if agree && self.is_strict {
                        self.same_computations(&mut runs)?;
                    }
                    agree
                }
                [Event::Tests { test: a, .. }, Event::Tests { test: b, .. }]
                    if a == b && self.method == Method::Follow =>
                {
                    return self.fold(events, runs);
                }
                [Event::Tests { test: a, .. }, Event::Tests { test: b, .. }]
                    if a == b && (is_last || self.method != Method::Split) =>
                {
                    if self.is_strict {
                        self.same_computations(&mut runs)?;
                    }
                    let count = repeats.entry(self.conditionals(&events, &mut runs)?).or_default();
                    *count += 1;
                    if *count > MOST_REPEATS {
                        return Err(beyond(runs[0].at, "a loop that no test ends"));
                    }
                    true
                }
                [Event::Tests { test, .. }, _] | [_, Event::Tests { test, .. }]
                    if matches!(self.method, Method::Follow | Method::Split) =>
                {
                    // Such a path is never folded, so it must pay for the memory that it keeps.
                    self.world.steps = self.world.steps.saturating_sub(STEPS_OF_PATH);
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
            let Some(yes) = self.brief_value(side, yes, environment, run)? else {
                return Ok(event);
            };
            let no = self.brief_value(side, no, environment, run)?;
            let [truth, falsity] = [true, false].map(|value| self.world.terms.boolean(value));
            run.next = Next::Return(match no {
                Some(no)
                    if (no == falsity || no == test)
                        && (yes == test || yes == truth && self.is_boolean(test)) =>
                {
                    test
                }
                Some(no) if yes == falsity && no == truth => {
                    let not =
                        self.world.terms.make(Head::Result(Name::built_in("not")), vec![test]);
                    self.world.booleans.insert(self.world.terms[not].head.clone());
                    not
                }
                _ => return Ok(event),
            });
        }
    }

    /// The value of a branch, if it has one without an event or a computation that may fail.
    pub fn brief_value(
        &mut self,
        side: usize,
        branch: ExpressionId,
        environment: &Environment,
        run: &Run,
    ) -> Result<Option<TermId>> {
        let mut brief = Run::new(Next::Evaluate(branch, environment.clone()), run.at);
        brief.store = run.store.clone();
        let event = self.machines[side].advance(&mut self.world, &mut brief, true)?;
        let Some(Event::Returns(value)) = event else { return Ok(None) };
        Ok(brief.store.is_same_as(&run.store).then_some(value))
    }

    fn is_boolean(&self, term: TermId) -> bool {
        self.world.booleans.contains(&self.world.terms[term].head)
    }

    /// Follows both programs to their ends under each answer to a test.
    pub fn split(&mut self, test: TermId, events: [Event; 2], runs: [Run; 2]) {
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
            self.pending.push_back(runs);
        }
    }

    /// No computation that may fail is dropped or added.
    pub fn same_computations(&self, runs: &mut [Run; 2]) -> Result<()> {
        for side in [0, 1] {
            let other = &runs[1 - side];
            let has_done = |term| other.done.contains_key(term) || other.matched.contains(term);
            if let Some((&term, &at)) = runs[side].done.iter().find(|(term, _)| !has_done(term)) {
                let mut runs = runs.each_ref().map(|run| Run::new(Next::Return(term), run.at));
                let mut texts = [(); 2].map(|()| "has not, by here".to_owned());
                (runs[side].at, texts[side]) =
                    (at, format!("computes `{}`, which may fail", self.world.terms.text(term)));
                return Err(mismatch(&runs, texts));
            }
        }
        runs.iter_mut()
            .for_each(|run| run.matched.extend(std::mem::take(&mut run.done).into_keys()));
        Ok(())
    }

    fn describe(&self, event: &Event) -> String {
        let text = |&term: &TermId| self.world.terms.text(term);
        let call = |name: Option<Name>, operands: &[TermId]| {
            name.map(|name| name.text().to_owned())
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
