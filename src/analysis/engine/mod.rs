//! The fixed point that `mk-penv` asks for, found by a worklist.
//!
//! A call gives its callee's nonterminal as it stands. Whatever read a nonterminal that has since
//! grown is evaluated again, and whatever only copied it gets the new members, until nothing grows.
//! [`super::verify`] trusts none of this.

mod worklist;

use rustc_hash::FxHashSet;
use worklist::{Task, Worklist};

use super::domain::store::Store;
use super::domain::{ActivationId, CellId, Flag, Set, Snapshot, State, Use};
use super::policy::coarsening::Profile;
use super::transfer::{self, Engine, Roots, Setting};
use crate::semantics::Label;
use crate::support::deeper;

/// A result with no more members than this is always read as it stands.
const NEVER_LAGS: usize = 32;

/// A solve in progress. It can be left, and taken up again with more fuel.
pub struct Solver<'a> {
    pub state: State,
    pub roots: Roots,
    /// The uses of a global that loading alone found to have no value, once it is over.
    pub unbound_in_loading: Option<FxHashSet<Label>>,
    has_signal: bool,
    pub scheduler: Scheduler<'a>,
}

pub struct Scheduler<'a> {
    setting: Setting<'a>,
    pub worklist: Worklist,
    /// The innermost activation that is being evaluated, and the effort when it last took over.
    running: Option<ActivationId>,
    since: u64,
    /// By activation.
    is_running: Vec<bool>,
    efforts: Vec<u64>,
    fuel: u64,
}

impl<'a> Solver<'a> {
    /// With `strings_change`, no string is known by its content.
    pub fn new(setting: Setting<'a>, strings_change: bool) -> Self {
        let (worklist, is_running, efforts) = Default::default();
        Self {
            state: State::new(
                setting.problem.code,
                Store::new(setting.policy, strings_change, &setting.problem.code.record_types),
            ),
            roots: Roots::default(),
            unbound_in_loading: None,
            has_signal: false,
            scheduler: Scheduler {
                setting,
                worklist,
                running: None,
                since: 0,
                is_running,
                efforts,
                fuel: 0,
            },
        }
    }

    pub fn effort(&self) -> u64 {
        self.state.store.values.effort
    }

    /// Goes on until the effort is `fuel` in all, and says whether the fixed point was reached.
    pub fn run(&mut self, fuel: u64) -> bool {
        let Self { state, roots, scheduler, .. } = self;
        let setting = scheduler.setting;
        scheduler.fuel = fuel;
        while scheduler.drain(state) {
            if let Some(&form) = setting.problem.code.forms.get(roots.forms.len()) {
                roots.forms.push(setting.start_form(state, form));
            } else if !std::mem::replace(&mut self.has_signal, true) {
                roots.signals = setting.start_signal(state);
            } else if self.unbound_in_loading.is_none() {
                self.unbound_in_loading = Some(state.unbound.iter().map(|it| it.1.at).collect());
                let grammars = setting.problem.given.iter();
                roots.given = grammars.map(|(_, grammar)| state.store.given(grammar)).collect();
                roots.entries = setting.start_entry(state, &roots.given);
            } else {
                // The entry's name may have gained a value since, as far as the analysis can tell.
                let entries = setting.start_entry(state, &roots.given);
                if std::mem::replace(&mut roots.entries, entries) == roots.entries {
                    return scheduler.drain(state);
                }
            }
        }
        false
    }

    /// Whether it relied on the content of a string that may change.
    pub fn misjudged_strings(&mut self) -> bool {
        !self.state.store.strings_change && self.state.is_raised(Flag::StringChanged)
    }

    pub fn profile(&mut self) -> Profile<'_> {
        Profile {
            state: &mut self.state,
            efforts: &self.scheduler.efforts,
            entries: &self.roots.entries,
        }
    }
}

impl Scheduler<'_> {
    /// Empties the worklist, unless the fuel runs out first.
    fn drain(&mut self, state: &mut State) -> bool {
        self.worklist.follow(state, None);
        while !self.is_exhausted(state) {
            match self.worklist.claim_next() {
                Some(Task::Evaluate(activation)) => self.evaluate(state, activation),
                Some(Task::Propagate(cell)) => self.propagate(state, cell),
                None => return true,
            }
        }
        false
    }

    fn is_exhausted(&self, state: &State) -> bool {
        state.store.values.effort > self.fuel
    }

    /// Brings the uses of a cell up to date.
    fn propagate(&mut self, state: &mut State, cell: CellId) {
        let (store, mut wakened) = (&mut state.store, Vec::new());
        let (mut since, now) = (store.values.effort, store.snapshot(cell).set);
        self.worklist.each_user(cell, |user| {
            let seen = std::mem::replace(&mut user.seen, now);
            let truths = |set| store.values.truths(set);
            match user.by {
                Use::Copy(to) if seen != now => store.join(to, now),
                Use::Truth if truths(seen) != truths(now) => wakened.push(user.activation),
                _ => {}
            }
            store.values.effort += 1;
            self.efforts[user.activation.index()] +=
                store.values.effort - std::mem::replace(&mut since, store.values.effort);
        });
        wakened.into_iter().for_each(|activation| self.worklist.schedule(activation));
        self.worklist.follow(state, None);
    }

    fn evaluate(&mut self, state: &mut State, id: ActivationId) {
        let caller = self.switch_to(state, Some(id));
        self.is_running[id.index()] = true;
        let result = state[id].result;
        state.store.cells.settle(&mut state.store.values, result);
        transfer::evaluate(self.setting, state, self, id);
        self.is_running[id.index()] = false;
        self.switch_to(state, caller);
    }

    /// Puts what has happened down to the running activation, and gives that.
    fn switch_to(&mut self, state: &mut State, next: Option<ActivationId>) -> Option<ActivationId> {
        self.catch_up(state);
        let now = state.store.values.effort;
        if let Some(running) = self.running {
            self.efforts[running.index()] += now - self.since;
        }
        self.since = now;
        std::mem::replace(&mut self.running, next)
    }

    fn catch_up(&mut self, state: &mut State) {
        self.worklist.follow(state, self.running);
        self.is_running.resize(state.activations.len(), false);
        self.efforts.resize(state.activations.len(), 0);
    }
}

impl Engine for Scheduler<'_> {
    fn answer(&mut self, state: &mut State, callee: ActivationId) -> Snapshot {
        self.catch_up(state);
        let result = state[callee].result;
        let (known, joins) = state.store.cells.peek(result);
        if self.is_running[callee.index()] {
            // A large result that is being filled shows its growth only as it doubles, so n
            // clauses that each read and add to it do not make n sets.
            if joins > 0 && joins + NEVER_LAGS < state.store.values.len(known) {
                return Snapshot { set: known, source: Some(result) };
            }
        // Evaluating a small or new callee now saves evaluating its caller again for each call.
        } else if (state[callee].summarized > 0 || known == Set::EMPTY)
            && !self.is_exhausted(state)
            && self.worklist.claim(callee)
        {
            deeper(|| self.evaluate(state, callee));
        }
        state.store.snapshot(result)
    }
}
