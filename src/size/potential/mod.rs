//! Amortized analysis by linear programming, after Hofmann and Jost, and Hoffmann's RaML.
//!
//! Each function is given a *potential*: a sum of unknown multiples of the measures of its slots,
//! plus a constant. A [`Rule`] says that on one path, the potential covers what is asked of it by
//! the calls and the result. A value that is used twice is paid for twice, so a solution of all
//! the rules shows that nothing is copied too often. `size/README.md` has the argument.
//!
//! [`ledger`] writes the inequalities of one rule, [`uses`] counts the calls of each closure for it,
//! and [`cone`] solves them.

mod cone;
mod ledger;
mod uses;

pub use cone::{Sum, Unknown};
use rustc_hash::FxHashSet;
pub use uses::Uses;

use self::cone::Cone;
use super::paths::{Call, FunctionId, Functions, Measure, Path};
use crate::ir::GlobalId;
use crate::semantics::ProcedureId;

/// Which calls of an activation its potential must cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tally {
    /// All of them together, and its result. This bounds sizes.
    Tree,
    /// Each on its own. The potential then never rises along a chain of calls: it is a rank.
    Chain,
}

impl Tally {
    pub const ALL: [Self; 2] = [Self::Tree, Self::Chain];
}

/// One potential for every function. Its unit is the size of the input to the power `degree`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Account {
    pub tally: Tally,
    pub degree: u8,
}

impl Account {
    pub const CHAIN: Self = Self { tally: Tally::Chain, degree: 0 };

    pub fn tree(degree: u8) -> Self {
        Self { tally: Tally::Tree, degree }
    }
}

/// Something of a function that has a price.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    Slot(usize, Measure),
    Distance(usize),
    Result(Measure),
    /// The constant that its caller pays.
    Call,
    /// The constant that the maker of its closure pays, if it is opaque.
    Closure,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    Price(Account, FunctionId, Item),
    /// The potential that an assigned global holds.
    Held(Account, GlobalId, Measure),
    /// At least what this sum falls short of zero by, for terms of at most this size.
    Shortfall(Sum, Option<u32>),
    /// At most this sum.
    Surplus(Sum),
    /// The one that is positive if there is a proof.
    Goal,
    Fresh(usize),
}

/// A path, with the calls on it that its function's potential must cover.
pub struct Rule<'a> {
    pub function: FunctionId,
    pub path: &'a Path,
    pub tally: Tally,
    pub calls: Vec<(&'a Call, Tally)>,
}

impl<'a> Rule<'a> {
    pub fn returning(function: FunctionId, path: &'a Path) -> Self {
        let calls = path.calls().map(|call| (call, Tally::Tree)).collect();
        Self { function, path, tally: Tally::Tree, calls }
    }

    /// It covers the last call, and the earlier ones whose results that is handed.
    pub fn edge(function: FunctionId, path: &'a Path) -> Self {
        let (mut calls, mut handed) = (Vec::new(), FxHashSet::default());
        for call in path.calls().rev() {
            if calls.is_empty() || handed.contains(&call.result) {
                calls.push((call, if calls.is_empty() { Tally::Chain } else { Tally::Tree }));
                let mut pending: Vec<_> = call.slots.iter().flatten().copied().collect();
                pending.extend(call.closure);
                while let Some(term) = pending.pop() {
                    if handed.insert(term) {
                        pending.extend(path.terms[term].sources());
                    }
                }
            }
        }
        Self { function, path, tally: Tally::Chain, calls }
    }
}

/// The inequalities of some rules.
pub struct System<'a> {
    functions: &'a Functions<'a>,
    uses: &'a Uses,
    pub cone: Cone<Name>,
    /// The slots and distances that never exceed a constant multiple of the input's size.
    pub bounded: FxHashSet<(FunctionId, Item)>,
    /// The number of degrees that have an account. A debt can be passed up all but the last.
    pub degrees: u8,
    /// Whether the debts of the last degree are dropped. A solution then proves nothing, but if
    /// there is none, more degrees would not give one either.
    pub forgives: bool,
    /// For each assigned global that may hold potential, the functions whose calls may use it.
    pub holders: Vec<(GlobalId, FxHashSet<FunctionId>)>,
    /// The procedures whose closures have been made to hold nothing.
    emptied: FxHashSet<(Account, ProcedureId)>,
}

impl<'a> System<'a> {
    pub fn new(functions: &'a Functions<'a>, uses: &'a Uses) -> Self {
        let (bounded, holders, emptied) = Default::default();
        Self {
            functions,
            uses,
            cone: Cone::new(),
            bounded,
            degrees: 1,
            forgives: false,
            holders,
            emptied,
        }
    }

    pub fn price(&mut self, account: Account, function: FunctionId, item: Item) -> Unknown {
        self.cone.unknown(Name::Price(account, function, item))
    }

    /// Adds the rules of edges, with those of all that they need the results of. For each edge,
    /// gives the constant by which the rank falls at least.
    pub fn add_edges<'r>(&mut self, edges: impl Iterator<Item = Rule<'r>>) -> Vec<Sum> {
        let (mut needed, mut falls) = (Vec::new(), Vec::new());
        for rule in edges {
            needed.extend(rule.calls[1..].iter().map(|call| call.0.function));
            falls.push(self.add(&rule, None));
        }
        self.add_returns(needed, None);
        falls
    }

    /// Adds the rules by which these functions and their callees return, each at a cost of `toll`.
    pub fn add_returns(&mut self, mut pending: Vec<FunctionId>, toll: Option<Unknown>) {
        let (functions, mut seen) = (self.functions, FxHashSet::default());
        while let Some(function) = pending.pop() {
            for path in
                seen.insert(function).then_some(&functions[function].returns).into_iter().flatten()
            {
                pending.extend(path.calls().map(|call| call.function));
                self.add(&Rule::returning(function, path), toll);
            }
        }
    }

    /// The items whose price multiplies something of the function's inputs.
    pub fn measured(&self, function: FunctionId) -> impl Iterator<Item = Item> + use<> {
        let own = &self.functions[function];
        let slots =
            (0..own.slots.len()).flat_map(|slot| Measure::ALL.map(|own| Item::Slot(slot, own)));
        slots.chain((0..own.distances.len()).map(Item::Distance))
    }

    /// Makes the closures of these procedures, and those that they hold, need no potential.
    fn empty(&mut self, account: Account, procedures: &[ProcedureId]) {
        // A closure's rank includes what it needs for the sizes of what its own closures return.
        if account == Account::CHAIN {
            self.empty(Account::tree(0), procedures);
        }
        let (functions, mut pending) = (self.functions, procedures.to_vec());
        while let Some(procedure) = pending.pop() {
            if !self.emptied.insert((account, procedure)) {
                continue;
            }
            pending.extend(functions.observations.held_by(procedure));
            let Some(&id) = functions.opaque.get(&procedure) else { continue };
            let is_held = |item: &Item| matches!(*item, Item::Slot(slot, _) if functions[id].is_held[functions[id].slots[slot].0]);
            for item in self.measured(id).filter(is_held).chain([Item::Closure]) {
                self.cone.require_zero(Name::Price(account, id, item));
            }
        }
    }
}
