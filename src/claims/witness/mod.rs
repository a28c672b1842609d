//! The search for an input that really breaks a claim.
//!
//! The generator runs on input with blanks, and each time it stops to ask about one, the input
//! splits. The splits that wait are grouped by the test that made them and by their answer, and the
//! groups take turns, so that every branch of the generator is tried early however deep it lies.
//! From each, a short depth-first search looks for a way to finish without an error.
//!
//! | File | Job |
//! |---|---|
//! | `input` | Input with blanks, and the ways to fill one in |
//! | `watcher` | Answers a run's questions about blanks, and notes its comparisons and table keys |
//! | `arithmetic` | Solves a comparison for one integer of the input |
//! | `shrink` | Makes a witness smaller |
//! | `mutation` | Random changes to inputs, which the next two take turns with |
//! | `fuzzing` | The search for the claims about scope |
//! | `coverage` | The search for `--witnessed`: an input for each alternative |

mod arithmetic;
mod coverage;
mod fuzzing;
mod input;
mod mutation;
mod shrink;
mod watcher;

use std::cell::RefCell;
use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;

pub use self::fuzzing::search_widely;
use self::input::{Input, Space};
use self::watcher::{Gaps, Watcher};
use crate::effort;
use crate::grammar::{self, Grammar, Matcher, Notation, Shape, Smallest};
use crate::ir::GlobalId;
use crate::semantics::{Code, Label};
use crate::standard::{Blanks, ConcolicRun, Options, Runner, Silent};
use crate::syntax::{Atom, Datum, Span};

/// A generator, with a grammar for each parameter of its entry that has one.
pub struct Target<'a> {
    pub code: &'a Code,
    pub entry: GlobalId,
    pub given: Vec<Option<&'a Grammar>>,
    /// Whether the entry may take more arguments than those, and the grammar of their list.
    pub takes_more: bool,
    pub more: Option<&'a Grammar>,
    pub options: Options,
}

pub struct Witness {
    pub input: Vec<Datum>,
    pub output: Datum,
    /// Whether specializing met no static error.
    is_clean: bool,
}

/// Many inputs make a generator loop, so a run gets few steps at first. One that needs more waits
/// in a group of its own, and each turn of that group raises the limit.
const FIRST_STEPS_PER_RUN: u64 = 2_000;
const SLOW: Split = (Label(0), Label(0), usize::MAX);
/// Stands for the answer, in the group of the inputs that were solved for a comparison.
const SOLVED: usize = usize::MAX - 1;
/// How often each comparison is solved, and for how many of the input's integers.
const SOLUTIONS: usize = 3;
/// The steps that may go into a clearer witness than one that copies a filler to the output.
const STEPS_FOR_PLAINER: u64 = 200_000;
/// What a run is charged besides its steps, at least.
const COST_OF_RUN: u64 = 100;
/// Each run sets up the program's constants, so a large program is charged a step for so many.
const CONSTANTS_PER_STEP: u64 = 8;
const HEAP_PER_RUN: usize = 1 << 24;
/// The runs that may go into finishing one input.
const RUNS_PER_TURN: usize = 60;
/// The steps for shrinking, which do not count against the search's.
const STEPS_TO_SHRINK: u64 = 5_000_000;
/// The work that may go into judging outputs, for each step of the runs that make them.
const EFFORT_PER_STEP: u64 = 10;
/// How many arguments are tried beyond those that the entry requires.
const MORE_ARGUMENTS: usize = 3;

/// What is searched for.
pub struct Goal<'a> {
    pub is_met: Box<Test<'a>>,
    /// Input that may meet it, if that is copied to the output.
    pub fillers: Vec<Datum>,
    /// Is shown each input on which a run was stopped, and says whether to end the search.
    pub ends_at_slow: Option<Box<SlowTest<'a>>>,
    /// The values to try first, wherever the generator needs one of their sort.
    pub preferred: Vec<Atom>,
}

impl<'a> Goal<'a> {
    pub fn new(is_met: Box<Test<'a>>, fillers: Vec<Datum>) -> Self {
        Self { is_met, fillers, ends_at_slow: None, preferred: Vec::new() }
    }
}

type SlowTest<'a> = dyn FnMut(&[Datum]) -> bool + 'a;

/// Whether an input and its output are what is searched for.
type Test<'a> = dyn FnMut(&[Datum], &Datum) -> bool + 'a;

pub fn search(target: &Target, goal: &mut Goal, steps: u64) -> Option<Witness> {
    search_each(target, steps, |more, share| search_with(target, more, goal, share))
}

/// Searches with each number of optional arguments in turn, and a share of the steps for each.
fn search_each(
    target: &Target,
    steps: u64,
    mut search: impl FnMut(usize, u64) -> Option<Witness>,
) -> Option<Witness> {
    let most = if target.takes_more { MORE_ARGUMENTS } else { 0 };
    let share = steps / (most as u64 + 1);
    (0..=most).find_map(|more| within(share, || search(more, share))?)
}

/// Judging outputs is work too. If that runs short, it is the search that ends, not the command.
fn within<T>(steps: u64, search: impl FnOnce() -> T) -> Option<T> {
    let steps = steps.saturating_add(STEPS_TO_SHRINK);
    effort::bounded(steps.saturating_mul(EFFORT_PER_STEP), search).ok()
}

fn search_with(target: &Target, more: usize, goal: &mut Goal, steps: u64) -> Option<Witness> {
    let (space, notations) = (target.space(more).preferring(&goal.preferred), target.notations());
    let mut judge = Judge::new(target, &notations, &mut *goal.is_met, steps);
    judge.ends_at_slow = goal.ends_at_slow.as_mut().map(|test| &mut **test as _);
    let found = Search::new(&mut judge, &space, goal.fillers.clone()).run()?;
    judge.steps = STEPS_TO_SHRINK;
    Some(shrink::shrink(found, &mut |input| judge.confirm(input)))
}

impl Target<'_> {
    /// The inputs that have `more` arguments than the entry requires.
    fn space(&self, more: usize) -> Space {
        Space::new(self.code, &[&self.given[..], &vec![None; more]].concat())
    }

    /// Every alternative of the `--given` grammars.
    pub fn given_shapes(&self) -> impl Iterator<Item = &Shape> {
        let rules = self.given.iter().chain([&self.more]).flatten().flat_map(|given| &given.rules);
        rules.flat_map(|rule| &rule.alternatives).map(|alternative| &alternative.shape)
    }

    /// The notation of each parameter's grammar, and then that of the further arguments.
    pub fn notations(&self) -> Vec<Option<Notation>> {
        self.given.iter().chain([&self.more]).map(|given| given.map(grammar::present)).collect()
    }

    /// Whether an input is in those grammars, given a matcher for each.
    pub fn allows(&self, matchers: &mut [Option<Matcher>], input: &[Datum]) -> bool {
        let Some((required, more)) = input.split_at_checked(self.given.len()) else { return false };
        let more = Datum::list(more.to_vec(), Span::NONE);
        matchers.iter_mut().zip(required.iter().chain([&more])).all(|(matcher, datum)| {
            matcher.as_mut().is_none_or(|matcher| matcher.check(datum).is_ok())
        })
    }
}

/// Runs the generator for real.
struct Judge<'a> {
    target: &'a Target<'a>,
    is_broken: &'a mut Test<'a>,
    ends_at_slow: Option<&'a mut SlowTest<'a>>,
    allowed: Vec<Option<Matcher<'a>>>,
    /// What is left of the budget.
    steps: u64,
    steps_per_run: u64,
    /// Whether the last run took all of those.
    was_slow: bool,
}

impl<'a> Judge<'a> {
    fn new(
        target: &'a Target<'a>,
        notations: &'a [Option<Notation>],
        is_broken: &'a mut Test<'a>,
        steps: u64,
    ) -> Self {
        let allowed = notations.iter().map(|given| given.as_ref().map(Matcher::new)).collect();
        let steps_per_run = FIRST_STEPS_PER_RUN;
        Self {
            target,
            is_broken,
            ends_at_slow: None,
            allowed,
            steps,
            steps_per_run,
            was_slow: false,
        }
    }

    /// Does something with the program freshly loaded, unless the budget is spent.
    fn with_runner<T>(
        &mut self,
        watcher: Option<&dyn Blanks>,
        work: impl FnOnce(&mut Runner) -> Option<T>,
    ) -> Option<T> {
        let Target { code, options, .. } = *self.target;
        let options = Options {
            max_heap: options.max_heap.min(HEAP_PER_RUN),
            max_steps: Some(self.steps),
            ..options
        };
        let mut console = Silent;
        let mut runner = Runner::new(code, options, &mut console);
        let result = (self.steps > 0 && runner.load_with(watcher).is_ok()).then(|| {
            let loaded = runner.statistics().steps;
            runner.limit_steps(self.steps_per_run.min(self.steps));
            let result = work(&mut runner);
            self.was_slow = runner.statistics().steps - loaded >= self.steps_per_run;
            result
        });
        let cost = COST_OF_RUN.max(code.constants.len() as u64 / CONSTANTS_PER_STEP);
        self.steps = self.steps.saturating_sub(cost + runner.statistics().steps);
        result.flatten()
    }

    fn confirm(&mut self, input: Vec<Datum>) -> Option<Witness> {
        if !self.target.allows(&mut self.allowed, &input) {
            return None;
        }
        let entry = self.target.entry;
        let (output, is_clean) = self.with_runner(None, |runner| {
            Some((runner.call(entry, &input).ok()?, runner.warnings.is_empty()))
        })?;
        (self.is_broken)(&input, &output).then_some(Witness { input, output, is_clean })
    }
}

/// The test that split an input, and which of its answers this is.
type Split = (Label, Label, usize);

struct Search<'s, 'j, 'a> {
    judge: &'j mut Judge<'a>,
    space: &'s Space,
    smallest: Smallest<'s>,
    fillers: Vec<Datum>,
    /// The inputs of each group, keyed by [`Input::commitment`] and then by `count`.
    waiting: IndexMap<Split, BTreeMap<(usize, usize), Input<'s>>>,
    /// How many inputs have been postponed.
    count: usize,
    /// The group that had the last turn.
    turn: usize,
    found: Option<(Merit, Witness)>,
    /// What the program's hash tables hold.
    keys: RefCell<IndexSet<Atom>>,
    /// How often each comparison has been solved.
    solved: FxHashMap<Label, usize>,
}

/// Whether specializing met no static error, and whether the generator did without a filler. Input
/// that merely names a variable `car` shows less than input for which the generator calls it.
type Merit = (bool, bool);

impl<'s, 'j, 'a> Search<'s, 'j, 'a> {
    fn new(judge: &'j mut Judge<'a>, space: &'s Space, fillers: Vec<Datum>) -> Self {
        let (waiting, keys, solved) = Default::default();
        let smallest = Smallest::new(&space.grammar);
        let (count, turn, found) = (0, 0, None);
        let mut search =
            Self { judge, space, smallest, fillers, waiting, count, turn, found, keys, solved };
        search.finish(Input::new(space));
        search
    }

    fn run(mut self) -> Option<Witness> {
        while !self.is_over() && self.take_turn() {}
        self.found.map(|(_, witness)| witness)
    }

    /// Finishes an input of the next group that has one. Returns whether there was any.
    fn take_turn(&mut self) -> bool {
        for _ in 0..self.waiting.len() {
            self.turn = (self.turn + 1) % self.waiting.len();
            if let Some((_, input)) = self.waiting[self.turn].pop_first() {
                if self.waiting.get_index_of(&SLOW) == Some(self.turn) {
                    self.judge.steps_per_run += self.judge.steps_per_run / 4;
                }
                self.finish(input);
                return true;
            }
        }
        false
    }

    fn is_over(&self) -> bool {
        self.judge.steps == 0
            || self.found.as_ref().is_some_and(|(merit, _)| *merit == (true, true))
    }

    /// Fills in an input until the generator returns, and leaves the other ways waiting.
    fn finish(&mut self, start: Input<'s>) {
        let mut stack = vec![(None, start)];
        for _ in 0..RUNS_PER_TURN {
            let Some((_, input)) = stack.pop() else { break };
            let (outcome, gaps) = self.run_concolic(&input);
            let was_slow = self.judge.was_slow;
            self.solve(&input, &gaps);
            match outcome {
                Some(ConcolicRun::Asked { asked, caller }) => {
                    let splits = input.refinements(asked.blank, &asked.question, &self.smallest);
                    let splits = splits.into_iter().enumerate().rev();
                    let first = stack.len();
                    stack.extend(
                        splits.map(|(answer, input)| (Some((asked.at, caller, answer)), input)),
                    );
                    // An answer that no input has had yet is tried first, unless it makes one grow.
                    let is_known = |split: &Option<Split>| {
                        split.is_some_and(|split| self.waiting.contains_key(&split))
                    };
                    stack[first..].sort_by_key(|(split, other)| {
                        (other.size() == input.size(), !is_known(split))
                    });
                    stack[first..]
                        .iter()
                        .filter_map(|(split, _)| *split)
                        .for_each(|split| _ = self.waiting.entry(split).or_default());
                }
                Some(ConcolicRun::Returned(output)) => {
                    self.try_out(&input, &output);
                    break;
                }
                None if was_slow => {
                    let completed = || input.completed(&[], None, &self.smallest);
                    if self.judge.ends_at_slow.as_mut().is_some_and(|ends| ends(&completed())) {
                        self.judge.steps = 0;
                    }
                    stack.push((Some(SLOW), input));
                    break;
                }
                None => {}
            }
        }
        for (split, input) in stack.into_iter().filter_map(|(split, input)| Some((split?, input))) {
            self.postpone(split, input);
        }
    }

    fn postpone(&mut self, split: Split, input: Input<'s>) {
        self.count += 1;
        self.waiting.entry(split).or_default().insert((input.commitment(), self.count), input);
    }

    fn run_concolic(&mut self, input: &Input) -> (Option<ConcolicRun>, Gaps) {
        let (entry, collects_keys) = (self.judge.target.entry, input.is_untouched());
        let watcher = Watcher { input, keys: &self.keys, collects_keys, gaps: RefCell::default() };
        let loading = collects_keys.then_some(&watcher as &dyn Blanks);
        let outcome = self.judge.with_runner(loading, |runner| {
            runner.run_concolic(entry, &input.with_blanks(), &watcher)
        });
        (outcome, watcher.gaps.into_inner())
    }

    /// Leaves waiting the inputs on either side of where each comparison turns.
    fn solve(&mut self, input: &Input<'s>, gaps: &Gaps) {
        let integers: Vec<_> = input.integers().take(SOLUTIONS).collect();
        for (&at, &gap) in gaps.iter().filter(|_| !integers.is_empty()) {
            let attempts = self.solved.entry(at).or_default();
            if *attempts == SOLUTIONS {
                continue;
            }
            *attempts += 1;
            for &(index, value) in &integers {
                let gap_at = |value| {
                    self.run_concolic(&input.with_integer(index, value)).1.get(&at).copied()
                };
                let Some(root) = arithmetic::root((value, gap), gap_at) else { continue };
                for value in [root, root.saturating_add(1), root.saturating_sub(1)] {
                    self.postpone((at, at, SOLVED), input.with_integer(index, value));
                }
            }
        }
    }

    /// The blanks that were never inspected may be what breaks the claim, if they reach the output.
    fn try_out(&mut self, input: &Input, output: &Datum) {
        let copied: Vec<_> =
            output.parts().filter_map(|part| self.space.index(part.as_symbol()?)).collect();
        let fillers = self.fillers.iter().filter(|_| !copied.is_empty()).map(Some);
        for filler in [None].into_iter().chain(fillers) {
            let Some(witness) =
                self.judge.confirm(input.completed(&copied, filler, &self.smallest))
            else {
                continue;
            };
            let merit = (witness.is_clean, filler.is_none());
            // A clearer one is worth a little more search.
            if self.found.is_none() {
                self.judge.steps /= 10;
            }
            if witness.is_clean {
                self.judge.steps = self.judge.steps.min(STEPS_FOR_PLAINER);
            }
            if self.found.as_ref().is_none_or(|(best, _)| merit > *best) {
                self.found = Some((merit, witness));
            }
            return;
        }
    }
}
