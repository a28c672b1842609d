//! Losses of precision: the places where a solution merges things that a run keeps apart.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Solution;
use crate::analysis::domain::{ActivationId, Call, ProducerId, Set, Site, Widening};
use crate::analysis::policy::Policy;
use crate::grammar::unite;
use crate::semantics::{Code, ProcedureId};
use crate::syntax::Span;

#[derive(Clone, Debug)]
pub struct Loss {
    pub kind: LossKind,
    pub place: Span,
    /// The calls that were merged, if any were.
    pub calls: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LossKind {
    /// Calls with different operands share an activation.
    Callers,
    /// A variable or a field holds all that is ever stored in it.
    Assignment,
    /// A call had too many cases to be split.
    Cases,
    /// A list lost its length and order.
    List,
    /// Computed atoms became their sort.
    Atoms,
    /// The rounds of a recursion share an activation.
    Recursion,
}

/// The producers that stand in the way of a proof, and what they pass through.
pub struct Suspects {
    /// The sets that hold a suspect, one of its fields' values, or something with a suspect in it.
    sets: Option<FxHashSet<Set>>,
}

impl Suspects {
    pub const EVERYTHING: Self = Self { sets: None };

    fn are_in(&self, set: Set) -> bool {
        self.sets.as_ref().is_none_or(|sets| sets.contains(&set))
    }
}

impl Solution {
    /// What is built at these places. With none known, everything is suspect.
    pub fn suspects(&self, code: &Code, places: &[Span]) -> Suspects {
        let values = self.values();
        let places: FxHashSet<_> = places.iter().collect();
        let is_suspect =
            |&id: &ProducerId| self.places(code, id).iter().any(|it| places.contains(it));
        let mut pending: Vec<_> = values.producers().filter(is_suspect).collect();
        if pending.is_empty() {
            return Suspects::EVERYTHING;
        }
        // The graph from each producer to the sets that hold it, and on to the objects with those.
        let mut owners = FxHashMap::<Set, Vec<ProducerId>>::default();
        for (id, _) in values.objects() {
            self.fields(id).for_each(|set| owners.entry(set).or_default().push(id));
        }
        for activation in self.activations() {
            let cells = (0..activation.parameters).map(|index| activation.parameter(index));
            cells
                .chain([activation.result])
                .for_each(|cell| _ = owners.entry(self.read(cell)).or_default());
        }
        let mut holders = FxHashMap::<ProducerId, Vec<Set>>::default();
        for &set in owners.keys() {
            values.peek(set).iter().for_each(|&id| holders.entry(id).or_default().push(set));
        }
        let holders = |id| holders.get(&id).into_iter().flatten().copied();

        let fields: FxHashSet<_> = pending.iter().flat_map(|&id| self.fields(id)).collect();
        let parts: FxHashSet<_> = fields.iter().flat_map(|&set| values.peek(set)).collect();
        let mut sets = FxHashSet::default();
        while let Some(id) = pending.pop() {
            pending
                .extend(holders(id).filter(|&set| sets.insert(set)).flat_map(|set| &owners[&set]));
        }
        sets.extend(parts.into_iter().flat_map(|&id| holders(id)));
        Suspects { sets: Some(sets) }
    }

    /// The activations that the suspects are passed to or returned from.
    fn passing(&self, suspects: &Suspects) -> Vec<ActivationId> {
        let mut all = self.called(&[&self.roots.entries[..], &self.roots.forms].concat());
        all.retain(|&id| {
            let activation = &self.state[id];
            let cells = (0..activation.parameters).map(|index| activation.parameter(index));
            cells.chain([activation.result]).any(|cell| suspects.are_in(self.read(cell)))
        });
        all
    }

    /// The user's procedures that the suspects pass through.
    pub fn procedures_passing(&self, code: &Code, suspects: &Suspects) -> FxHashSet<ProcedureId> {
        self.passing(suspects).into_iter().filter_map(|id| Some(self.owner(code, id)?.0)).collect()
    }

    /// The user's procedure that answers for an activation, and where to point for it.
    fn owner(&self, code: &Code, id: ActivationId) -> Option<(ProcedureId, Span)> {
        let (procedure, context) = (self.state[id].procedure()?, self.state[id].context());
        let header = &code.procedures[procedure.index()];
        let site = Site { at: header.entry, context };
        let place =
            if header.span.is_known() { header.span } else { self.contexts().place(code, site) };
        Some((Policy::owner(code, self.contexts(), procedure, site), place))
    }

    /// The losses that the suspects pass, likeliest first, and each kind once for each place.
    pub fn losses(&self, code: &Code, suspects: &Suspects) -> Vec<Loss> {
        let mut losses = IndexMap::<_, Loss, FxBuildHasher>::default();
        let mut add = |kind, place: Span, calls: &[Span]| {
            if place.is_known() {
                let fresh = || Loss { kind, place, calls: Vec::new() };
                unite(&mut losses.entry((kind, place)).or_insert_with(fresh).calls, calls);
            }
        };
        let passing = self.passing(suspects);
        let mut callers: FxHashMap<_, Vec<&Call>> =
            passing.iter().map(|&id| (id, Vec::new())).collect();
        for id in self.called(&[&self.roots.entries[..], &self.roots.forms].concat()) {
            for call in &self.state[id].calls {
                callers.entry(call.callee).and_modify(|calls| calls.push(call));
            }
        }
        for &id in &passing {
            let Some((_, place)) = self.owner(code, id) else { continue };
            let traits = self.state[id].procedure().map(|procedure| self.policy.traits(procedure));
            let is_recursive = |call: &&Call| {
                let at = [Some(call.site.at), self.contexts().user_site(code, call.site)];
                at.into_iter().flatten().any(|at| {
                    let caller = self.policy.traits(code.procedure_id_at(at));
                    traits.is_some_and(|own| own.recursion > 0 && own.component == caller.component)
                })
            };
            let differ = |calls: &[&Call]| {
                let latest = |&argument| self.state.store.latest(argument);
                let arguments = |index: usize| calls[index].arguments.iter().map(latest);
                (1..calls.len()).any(|index| arguments(index).ne(arguments(0)))
            };
            let all = &callers[&id];
            let outer: Vec<_> = all.iter().copied().filter(|call| !is_recursive(call)).collect();
            let (kind, calls) = if differ(&outer) {
                (LossKind::Callers, &outer)
            } else {
                (LossKind::Recursion, all)
            };
            if differ(calls) {
                let places = calls.iter().map(|call| self.contexts().place(code, call.site));
                add(kind, place, &places.filter(|it| it.is_known()).collect::<Vec<_>>());
            }
        }

        let procedures: FxHashSet<_> =
            passing.iter().filter_map(|&id| Some(self.owner(code, id)?.0)).collect();
        for &procedure in self.state.unsplit.iter().filter(|id| procedures.contains(id)) {
            add(LossKind::Cases, code.procedures[procedure.index()].span, &[]);
        }
        let widened = self.state.widened.iter().filter_map(|&(widening, site)| match widening {
            Widening::Copy => Some((LossKind::List, site)),
            Widening::Atoms => Some((LossKind::Atoms, site)),
            Widening::Store(cell) => {
                let set = self.read(cell);
                let is_merged = suspects.are_in(set) && self.values().len(set) > 1;
                is_merged.then_some((LossKind::Assignment, site))
            }
        });
        let pooled = self.state.store.pooled_sites().map(|site| (LossKind::List, site));
        for (kind, site) in widened.chain(pooled) {
            let Some(at) = self.contexts().user_site(code, site) else { continue };
            let procedure = code.procedure_id_at(at);
            if kind == LossKind::Assignment || procedures.contains(&procedure) {
                add(kind, code.spans[at.index()], &[]);
            }
        }
        let mut losses: Vec<_> = losses.into_values().collect();
        losses.sort_by_key(|loss| loss.kind);
        losses
    }
}

impl LossKind {
    /// What happened at the place, for the user.
    pub fn description(self) -> &'static str {
        match self {
            Self::Callers => {
                "calls of this procedure with different operands are analysed together"
            }
            Self::Assignment => "what is stored here is merged with all else that is stored there",
            Self::Cases => "this procedure is handed too many forms to be analysed for each",
            Self::List => "the list that is built here is known by its elements, not their order",
            Self::Atoms => {
                "this computes too many values to list, so it may give any of their sort"
            }
            Self::Recursion => "all the rounds of this recursion are analysed together",
        }
    }
}
