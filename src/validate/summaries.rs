//! The method for a residual whose conditionals do not give what the source's do: one passes a store
//! where the other passes its dynamic parts, or one returns where the other goes on.
//!
//! Both programs are followed through each branch. At every common test the two whole runs are a
//! pair, so loops are checked once. A conditional that the residual must come back from gets a
//! *summary*, as in the analysis of pushdown systems: a table of the results that the two give
//! together. Each caller goes on once for each row, and again whenever the table grows.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::facts::comparison;
use super::pairs::Pair;
use super::patterns::{Pattern, State};
use super::points::Point;
use super::proof::Proof;
use super::run::{Event, Next, Run, beyond};
use super::store::new_object;
use super::terms::TermId;
use crate::diagnostic::Result;
use crate::syntax::Symbol;

/// More rows in a summary, or more kinds of stack at one conditional, are taken to grow without end.
const MOST_SHAPES: usize = 64;

#[derive(Default)]
pub struct Summary {
    /// The parts of the state that it starts in. A row may speak of those.
    inputs: IndexSet<TermId>,
    rows: Vec<Row>,
    callers: Vec<Caller>,
}

/// On each side: the result, and then the contents of the objects. The caller's come first.
#[derive(Clone)]
struct Row {
    pattern: Pattern,
    objects: [Vec<TermId>; 2],
}

#[derive(Clone)]
struct Caller {
    runs: [Run; 2],
    /// On each side: its own value for each input and object of the summary.
    values: [FxHashMap<TermId, TermId>; 2],
}

impl Proof<'_, '_> {
    /// Goes on from a test that both runs make, unless that has been done for runs like them.
    pub fn fold(&mut self, mut events: [Event; 2], mut runs: [Run; 2]) -> Result<()> {
        let agreement = self.same_computations(&mut runs);
        if agreement.is_ok()
            && let Some((points, state)) = self.whole_points(&events, &runs)?
        {
            let (pair, at) = (Pair::Runs(points.clone(), runs[0].summary), runs[0].at);
            if !self.patterns.contains_key(&pair) {
                let kinds =
                    self.variety.entry([0, 1].map(|side| points[side].branches[0])).or_default();
                *kinds += 1;
                if *kinds > MOST_SHAPES {
                    return Err(beyond(at, "a stack or a store that grows in this way"));
                }
            }
            let Some(general) = self.assume(pair, state, at)?.unchecked else { return Ok(()) };
            let old = runs;
            (events, runs) = self.resumed(&points, &general, &old);
            for (run, old) in runs.iter_mut().zip(old) {
                (run.summary, run.store.shared) = (old.summary, old.store.shared);
            }
        }
        if runs[1].stack.is_empty() {
            let test = events[0].values()[0];
            self.split(test, events, runs);
            return Ok(());
        }
        if self.is_strict {
            agreement?;
        }
        self.call(&events, runs)
    }

    /// With their stacks and stores, and the comparisons that may come up again.
    fn whole_points(
        &mut self,
        events: &[Event; 2],
        runs: &[Run; 2],
    ) -> Result<Option<([Point; 2], State)>> {
        let (mut points, mut state) = self.points(events, runs)?;
        for side in [0, 1] {
            self.world.steps = self.world.steps.saturating_sub(runs[side].stack.len() as u64);
            let frames = runs[side].stack.iter().rev();
            let stack = frames.map(|frame| self.machines[side].waiting(frame, &mut state[side]));
            let Some(stack) = stack.collect() else { return Ok(None) };
            points[side].stack = stack;
        }
        let terms = &self.world.terms;
        let live = terms.within(&state.concat(), |part| !terms.is_symbolic(part));
        let is_live =
            |fact| comparison(terms, fact).is_some_and(|(_, unknown, _)| live.contains(&unknown));
        let facts: Vec<_> = runs[0].facts.iter().filter(|&(&fact, _)| is_live(fact)).collect();
        for (side, Run { store, .. }) in runs.iter().enumerate() {
            points[side].facts = facts.iter().map(|(_, holds)| **holds).collect();
            state[side].extend(facts.iter().map(|(fact, _)| **fact));
            points[side].objects =
                store.flattened(&mut self.world, &store.shared, &mut state[side]).numbered;
        }
        Ok(Some((points, state)))
    }

    /// Has the runs wait for the summary of their conditionals.
    fn call(&mut self, events: &[Event; 2], runs: [Run; 2]) -> Result<()> {
        let (mut points, mut state) = self.points(events, &runs)?;
        let objects =
            [0, 1].map(|side| runs[side].store.flattened(&mut self.world, &[], &mut state[side]));
        (0..2).for_each(|side| points[side].objects.clone_from(&objects[side].numbered));
        let assumption = self.assume(Pair::Conditionals(points.clone()), state, runs[0].at)?;
        if let Some(general) = &assumption.unchecked {
            let inputs = self.world.terms.within(&general.concat(), |_| true);
            self.summaries.insert(assumption.number, Summary { inputs, ..Summary::default() });
            let (events, mut inner) = self.resumed(&points, general, &runs);
            for (run, point) in inner.iter_mut().zip(points) {
                (run.summary, run.store.shared) = (Some(assumption.number), point.objects);
            }
            self.split(general[0][0], events, inner);
        }
        let mut values = assumption.instance.values;
        for (values, objects) in values.iter_mut().zip(objects) {
            values.extend(objects.numbered.into_iter().zip(objects.own));
        }
        let (caller, summary) =
            (Caller { runs, values }, self.summaries.entry(assumption.number).or_default());
        summary.callers.push(caller.clone());
        summary.rows.clone().iter().for_each(|row| self.return_to(caller.clone(), row));
        Ok(())
    }

    /// Two rows become one only if that leaves each program knowing what the other has.
    pub fn add_result(
        &mut self,
        number: usize,
        results: [TermId; 2],
        runs: &[Run; 2],
    ) -> Result<()> {
        let mut state = results.map(|result| vec![result]);
        let objects = [0, 1].map(|side| {
            let store = &runs[side].store;
            store.flattened(&mut self.world, &store.shared, &mut state[side]).numbered
        });
        let (terms, Summary { inputs, rows, callers }) =
            (&mut self.world.terms, self.summaries.entry(number).or_default());
        let alike = || rows.iter().enumerate().filter(|(_, row)| row.objects == objects);
        let known = alike().find(|(_, row)| row.pattern.instance(&state, terms).is_some());
        let (mut index, mut waiting) = (known.map(|(index, _)| index), Vec::new());
        if index.is_none() {
            let own = Pattern::abstracted(&state, terms, inputs);
            let merged = alike().find_map(|(index, row)| {
                let (general, is_balanced) = row.pattern.generalized(&own.state, terms);
                let most = row.pattern.lone_variables(terms).min(own.lone_variables(terms));
                (is_balanced && general.lone_variables(terms) <= most).then_some((index, general))
            });
            let (place, pattern) = merged.unwrap_or((rows.len(), own));
            rows.splice(place..rows.len().min(place + 1), [Row { pattern, objects }]);
            (index, waiting) = (Some(place), callers.clone());
        }
        let (row, count) = (rows[index.unwrap_or(0)].clone(), rows.len());
        if count > MOST_SHAPES || self.fit(&row.pattern, &state, runs[0].at)?.is_none() {
            return Err(beyond(
                runs[0].at,
                "results that change in this way from one call to the next",
            ));
        }
        waiting.into_iter().for_each(|caller| self.return_to(caller, &row));
        Ok(())
    }

    fn return_to(&mut self, Caller { mut runs, values }: Caller, row: &Row) {
        let world = &mut self.world;
        let mut variables: Vec<_> = row.pattern.variables().collect();
        variables.sort();
        let fresh: Vec<_> = variables
            .into_iter()
            .map(|it| (it, world.terms.unknown(Symbol::new("result"))))
            .collect();
        for (side, (run, mut images)) in runs.iter_mut().zip(values).enumerate() {
            images.extend(fresh.iter().copied());
            for &object in &row.objects[side] {
                images
                    .entry(object)
                    .or_insert_with(|| new_object(world, world.terms[object].head.clone()));
            }
            let state = row.pattern.state[side].iter();
            let state: Vec<_> = state.map(|&it| world.terms.substituted(it, &mut images)).collect();
            for (object, &contents) in row.objects[side].iter().zip(&state[1..]) {
                run.store.set(images[object], contents);
            }
            world.privacy.stand_for_originals(&images);
            world.steps = world.steps.saturating_sub((run.stack.len() + images.len()) as u64);
            run.next = Next::Return(state[0]);
        }
        self.pending.push_back(runs);
    }
}
