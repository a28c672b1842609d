//! Follows one name from where it is made to the output.
//!
//! Of all the symbols that a run makes, any one may be chosen as *the* name. Before that no value
//! mentions it, so only what it is handed to can. The program is evaluated over [`values`] that say
//! how they mention it, with a summary for each procedure and each way of being handed it. If the
//! entry's result is closed whichever is chosen, every name is bound. Nothing rests on names being
//! distinct: two that are spelled alike can only bind more.
//!
//! The solution says which instructions run, what each calls, and which fields are stored into.
//!
//! | File | Job |
//! |---|---|
//! | `values`, `forms` | The abstract values; the forms that bind |
//! | `body`, `primitives` | One evaluation of one procedure |
//! | `calls` | Closures, and the summaries of procedures |
//! | `code_facts` | Recursion, and assigned variables |

mod body;
mod calls;
mod code_facts;
mod forms;
mod primitives;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use self::calls::{Class, ClassKey, Summary, SummaryId, SummaryKey};
use self::code_facts::CodeFacts;
use self::values::{Anchor, CLEAN, ClassId, DEEPEST_ANCHOR, Exposure, OPEN, Value, Values};
use super::Solved;
use crate::ir::GlobalId;
use crate::semantics::{Label, ProcedureId};
use crate::syntax::Span;

/// Which symbols are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tracked {
    /// Each one that the entry makes.
    Made,
    /// All that were made while the program was loaded. No form is known to bind them.
    Loaded,
    /// Likewise, all that the program spells, other than keywords.
    Literal,
    /// Likewise, all that the input holds.
    Input,
}

#[derive(Default)]
pub struct Findings {
    /// Where the names are made that may be open in the output. `None` stands for one that was
    /// bound until its form was taken apart, and for those that the entry does not make.
    pub escaping: BTreeSet<Option<Label>>,
    /// The instructions that make a name, perhaps by calling a helper that does no more than that,
    /// each with its place in the user's code.
    pub sites: FxHashMap<Label, Span>,
    /// For each of those, the first places that store its name, and that return it unbound.
    pub stored: FxHashMap<Label, Span>,
    pub returned: FxHashMap<Label, Span>,
    /// The first place that takes apart a form that binds a name, or changes it.
    pub opened: Option<Span>,
    /// A place that does something which is not followed, and what.
    pub obstacle: Option<(Span, &'static str)>,
}

/// Whether the name has been made yet on a path, and by which instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Birth {
    NotYet,
    At(Label),
    /// Once nothing in reach is open, where it was made is forgotten, and summaries are shared.
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Cell {
    Global(GlobalId),
    Variable(Label),
    /// All the fields that are stored into.
    Heap,
    /// The frames that continuations hold.
    Frames,
}

/// A point of a run. A cell that is not in the store is clean.
#[derive(Clone, PartialEq, Eq, Hash)]
struct State {
    birth: Birth,
    /// A frame, the operands of a call, or a result.
    values: Vec<Value>,
    store: BTreeMap<Cell, Value>,
}

/// States that agree in this are joined, which keeps their anchors: it is trace partitioning.
type Partition = (Birth, Vec<(usize, Anchor)>, Vec<(Cell, Anchor)>);

struct Tracker<'a> {
    solved: &'a Solved<'a>,
    tracked: Tracked,
    facts: CodeFacts,
    values: Values,
    summaries: IndexMap<SummaryKey, Summary, FxBuildHasher>,
    classes: IndexMap<ClassKey, Class, FxBuildHasher>,
    /// The classes of each procedure that mention the name, and the summaries that call them all.
    families: FxHashMap<ProcedureId, (Vec<ClassId>, BTreeSet<SummaryId>)>,
    /// What is thrown to any continuation, and the summaries that take one.
    thrown: (IndexMap<Partition, State, FxBuildHasher>, BTreeSet<SummaryId>),
    pending: BTreeSet<SummaryId>,
    /// The procedures, such as a `gensym`, that only make a name and return it.
    helpers: FxHashSet<ProcedureId>,
    findings: Findings,
}

pub fn track(solved: &Solved, tracked: Tracked) -> Findings {
    let mut tracker = Tracker {
        solved,
        tracked,
        facts: CodeFacts::of(solved),
        values: Values::new(),
        summaries: IndexMap::default(),
        classes: IndexMap::default(),
        families: FxHashMap::default(),
        thrown: Default::default(),
        pending: BTreeSet::new(),
        helpers: FxHashSet::default(),
        findings: Findings::default(),
    };
    let observations = solved.observations;
    let entries: Vec<_> = observations.entries.iter().map(|&own| tracker.start(own)).collect();
    while let Some(id) = tracker.pending.pop_last() {
        tracker.evaluate(id);
    }
    for outcome in entries.iter().flat_map(|id| tracker.summaries[id.index()].outcomes.values()) {
        let is_changed = observations.result.changes && tracker.read(outcome, Cell::Heap) == OPEN;
        let site = match outcome.birth {
            _ if !is_changed && tracker.values.is_closed_program(outcome.values[0]) => continue,
            Birth::NotYet => continue,
            Birth::At(site) => Some(site),
            Birth::Anywhere => None,
        };
        tracker.findings.escaping.insert(site);
    }
    let Findings { sites, escaping, .. } = &mut tracker.findings;
    let is_in_helper = |site| tracker.helpers.contains(&solved.code.procedure_id_at(site));
    sites.retain(|&site, _| !is_in_helper(site) || escaping.contains(&Some(site)));
    tracker.findings
}

impl Tracker<'_> {
    /// What loading may have left in a cell or a closure.
    fn loaded(&self) -> Exposure {
        match self.tracked {
            Tracked::Made | Tracked::Input => Exposure::Clean,
            Tracked::Loaded | Tracked::Literal => Exposure::Open,
        }
    }

    fn read(&self, state: &State, cell: Cell) -> Value {
        state.store.get(&cell).copied().unwrap_or(self.loaded().any())
    }

    fn write(&self, state: &mut State, cell: Cell, value: Value) {
        if self.values.flat(value) == CLEAN || self.loaded() == Exposure::Open {
            state.store.remove(&cell);
        } else {
            state.store.insert(cell, value);
        }
    }

    fn exposure(&self, state: &State) -> Exposure {
        self.values.most_exposed(state.values.iter().chain(state.store.values()).copied())
    }

    /// Anchors among the values that are deeper than `depth` are ignored.
    fn partition(&self, state: &State, depth: u8) -> Partition {
        let anchor = |&value: &Value| self.values.anchor(value);
        let values = state.values.iter().enumerate();
        let values = values.filter_map(|(slot, own)| Some((slot, anchor(own)?)));
        let cells = state.store.iter().filter_map(|(&cell, own)| Some((cell, anchor(own)?)));
        (state.birth, values.filter(|own| own.1.depth <= depth).collect(), cells.collect())
    }

    fn join(&mut self, old: &State, new: &State) -> State {
        let pairs = old.values.iter().zip(&new.values);
        let values = pairs.map(|(&a, &b)| self.values.join(a, b)).collect();
        let mut joined = State { birth: old.birth, values, store: BTreeMap::new() };
        for &cell in old.store.keys().chain(new.store.keys()) {
            let value = self.values.join(self.read(old, cell), self.read(new, cell));
            joined.store.insert(cell, value);
        }
        joined
    }

    /// Joins a state into those of a table, and tells whether that has grown.
    fn include(
        &mut self,
        table: &mut IndexMap<Partition, State, FxBuildHasher>,
        state: State,
    ) -> bool {
        let key = self.partition(&state, DEEPEST_ANCHOR);
        let joined = table.get(&key).map(|old| self.join(old, &state)).unwrap_or(state);
        table.insert(key, joined.clone()) != Some(joined)
    }
}
