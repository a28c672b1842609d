//! A grammar as a deterministic bottom-up tree automaton, built only as far as the data need it.
//!
//! A state is the set of all rules that match a datum. There can be exponentially many, but a datum
//! meets at most one for each of its parts, and a new one costs no more than the grammar's size.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::effort;
use crate::grammar::{Grammar, RuleId, Shape, Sort, stems_of};
use crate::support::id;
use crate::syntax::{Atom, Number, Symbol};

id!(StateId);

#[derive(Default)]
pub struct Automaton {
    /// Each is sorted.
    states: IndexSet<Box<[RuleId]>, FxBuildHasher>,
    /// The rules that have each shape as an alternative, pairs aside.
    owners: FxHashMap<Shape, Vec<RuleId>>,
    /// For each rule, the pairs that it starts: their rests and their owners.
    pairs: Vec<Vec<(RuleId, RuleId)>>,
    sorts: Vec<Sort>,
    stems: FxHashMap<&'static str, Symbol>,
    known: FxHashMap<Input, StateId>,
    /// Symbols and pairs are most of any datum, so theirs have tables with small keys.
    symbols: FxHashMap<Symbol, StateId>,
    joined: FxHashMap<(StateId, StateId), StateId>,
    work: u64,
}

/// All that the next state depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Input {
    /// An atom, other than a symbol, that the grammar names.
    Literal(Atom),
    /// An atom of which only the sorts matter, as bits in the order of `sorts`.
    Sorts(u16),
    Vector(StateId),
    Bytes(StateId),
    Record(StateId),
}

impl Automaton {
    /// The state of all rules.
    pub const EVERYTHING: StateId = StateId(0);

    pub fn new(grammar: &Grammar) -> Self {
        let mut automaton =
            Self { pairs: vec![Vec::new(); grammar.rules.len()], ..Self::default() };
        automaton.states.insert((0..grammar.rules.len()).map(RuleId::from).collect());
        for (index, rule) in grammar.rules.iter().enumerate() {
            for shape in rule.alternatives.iter().map(|alternative| &alternative.shape) {
                match *shape {
                    Shape::Pair(first, rest) => {
                        automaton.pairs[first.index()].push((rest, index.into()));
                        continue;
                    }
                    Shape::Sort(sort) if !automaton.sorts.contains(&sort) => {
                        automaton.sorts.push(sort);
                    }
                    Shape::Stem(stem) => _ = automaton.stems.insert(stem.as_str(), stem),
                    _ => {}
                }
                automaton.owners.entry(shape.clone()).or_default().push(index.into());
            }
        }
        automaton
    }

    pub fn contains(&self, state: StateId, rule: RuleId) -> bool {
        self.states[state.index()].binary_search(&rule).is_ok()
    }

    /// A measure of the time and memory that the transitions have taken so far.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// In order.
    pub fn rules(&self, state: StateId) -> &[RuleId] {
        &self.states[state.index()]
    }

    pub fn atom(&mut self, atom: &Atom) -> StateId {
        if let Atom::Symbol(name) = *atom {
            if let Some(&state) = self.symbols.get(&name) {
                return state;
            }
            let state = self.close(self.matching(atom));
            self.symbols.insert(name, state);
            return state;
        }
        let input = match self.owners.contains_key(&Shape::Atom(atom.clone())) {
            true => Input::Literal(atom.clone()),
            false => Input::Sorts(
                self.sorts.iter().fold(0, |bits, sort| bits << 1 | u16::from(sort.contains(atom))),
            ),
        };
        self.next(input, |this| this.matching(atom))
    }

    fn matching(&self, atom: &Atom) -> Vec<RuleId> {
        let sorts = self.sorts.iter().filter(|sort| sort.contains(atom));
        let mut shapes: Vec<_> = sorts.map(|&sort| Shape::Sort(sort)).collect();
        shapes.push(Shape::Atom(atom.clone()));
        if let Atom::Symbol(name) = atom {
            let stems = stems_of(name.as_str()).filter_map(|stem| self.stems.get(stem));
            shapes.extend(stems.map(|&stem| Shape::Stem(stem)));
        }
        shapes.iter().flat_map(|shape| self.owners(shape)).collect()
    }

    pub fn byte(&mut self, byte: u8) -> StateId {
        self.atom(&Atom::Number(Number::Small(byte.into())))
    }

    pub fn pair(&mut self, first: StateId, rest: StateId) -> StateId {
        if let Some(&state) = self.joined.get(&(first, rest)) {
            return state;
        }
        let pairs = self.states[first.index()].iter().flat_map(|rule| &self.pairs[rule.index()]);
        let direct = pairs.filter(|pair| self.contains(rest, pair.0)).map(|pair| pair.1).collect();
        let state = self.close(direct);
        self.joined.insert((first, rest), state);
        state
    }

    pub fn vector(&mut self, items: StateId) -> StateId {
        self.next(Input::Vector(items), |this| this.wrapping(items, Shape::Vector))
    }

    pub fn bytes(&mut self, items: StateId) -> StateId {
        self.next(Input::Bytes(items), |this| this.wrapping(items, Shape::Bytes))
    }

    pub fn record(&mut self, items: StateId) -> StateId {
        self.next(Input::Record(items), |this| {
            let opaque = this.owners(&Shape::Sort(Sort::Opaque));
            opaque.chain(this.wrapping(items, Shape::Record)).collect()
        })
    }

    fn wrapping(&self, items: StateId, wrap: fn(RuleId) -> Shape) -> Vec<RuleId> {
        self.states[items.index()].iter().flat_map(|&rule| self.owners(&wrap(rule))).collect()
    }

    fn owners(&self, shape: &Shape) -> impl Iterator<Item = RuleId> + use<'_> {
        self.owners.get(shape).into_iter().flatten().copied()
    }

    /// `direct` gives the rules that match by an alternative of the input's own kind.
    fn next(&mut self, input: Input, direct: impl FnOnce(&Self) -> Vec<RuleId>) -> StateId {
        if let Some(&state) = self.known.get(&input) {
            return state;
        }
        let state = self.close(direct(self));
        self.known.insert(input, state);
        state
    }

    /// The state of these rules, and of those that include them.
    fn close(&mut self, mut pending: Vec<RuleId>) -> StateId {
        pending.extend(self.owners(&Shape::Sort(Sort::Any)));
        let mut rules = FxHashSet::default();
        while let Some(rule) = pending.pop() {
            if rules.insert(rule) {
                pending.extend(self.owners(&Shape::Rule(rule)));
            }
        }
        let mut rules: Box<[RuleId]> = rules.into_iter().collect();
        rules.sort_unstable();
        effort::spend(8 + rules.len());
        self.work += 8 + rules.len() as u64;
        self.states.insert_full(rules).0.into()
    }
}
