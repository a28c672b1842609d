//! What the tests on one path through a procedure have established.
//!
//! A slot holds a *term*, which names one standard value; `(car e)` is the same term each time,
//! unless the pair can change. A *fact* narrows a term's set. Narrowing a part narrows the whole,
//! and narrowing the result of a test narrows what was tested.

use std::rc::Rc;

use smallvec::SmallVec;

use super::primitives::names::Aspect;
use super::trace::Point;
use super::variables::Variables;
use crate::analysis::domain::kinds::{BOOLEAN, FALSE, Kinds, NULL, PAIR, TRUE};
use crate::analysis::domain::store::{CAR, CDR, Which};
use crate::analysis::domain::{Class, Lineage, Set, Snapshot, Snapshots, Use};
use crate::analysis::transfer::evaluation::{Evaluation, Step, Stopped};
use crate::ir::GlobalId;
use crate::semantics::Label;
use crate::support::{deeper, id};
use crate::syntax::{Atom, Number, Span};

id!(Term);

#[derive(Clone)]
pub struct Facts {
    /// A term is here once it has been tested, even if that ruled nothing out.
    pub known: im::OrdMap<Term, Set>,
    pub variables: Variables,
    /// The latest instruction on the path.
    pub at: Label,
    /// How far the trace has come, if one is being drawn.
    pub point: Point,
}

/// What holds when a term is false, and when it is true.
pub type Implied = [Implications; 2];
pub type Implications = SmallVec<[(Term, Set); 2]>;

pub struct Terms {
    all: Vec<Definition>,
}

#[derive(Clone)]
struct Definition {
    /// It has a source for as long as nothing has looked at its members.
    value: Snapshot,
    origin: Origin,
    implied: Option<Rc<Implied>>,
    /// The parts of one whole are chained, from the last that was made.
    last_part: Option<Term>,
    earlier_part: Option<Term>,
    /// If it is a part: the set of the whole from whose fields `value` was last read.
    read_from: Set,
    /// Whether any path has a fact about it.
    is_narrowed: bool,
}

#[derive(Clone, Copy)]
pub enum Origin {
    Unknown,
    Constant(Span),
    /// A global that never changes.
    Global(GlobalId),
    /// A boolean that matters only for what it implies.
    Test,
    /// A field that never changes.
    Part {
        whole: Term,
        field: u32,
        depth: u32,
    },
    Length(Term),
    /// `char->integer` of this.
    Code(Term),
    /// Something about the name of this symbol.
    Name(Term, Aspect),
}

/// The bits of a view's number that hold the path to its part.
const PATH_BITS: u32 = 17;

impl Terms {
    pub fn with_capacity(count: usize) -> Self {
        Self { all: Vec::with_capacity(count) }
    }

    fn part(&self, whole: Term, wanted: u32) -> Option<Term> {
        let earlier = |part: &Term| self.all[part.index()].earlier_part;
        std::iter::successors(self.all[whole.index()].last_part, earlier).find(|part| {
            matches!(self.all[part.index()].origin, Origin::Part { field, .. } if field == wanted)
        })
    }
}

impl Evaluation<'_> {
    pub fn term(&mut self, value: impl Into<Snapshot>, origin: Origin) -> Term {
        let mut value = value.into();
        // Having no value stops a path, so it always matters.
        if value.set == Set::EMPTY {
            value = self.state.store.cells.inspect(value).into();
        }
        self.terms.all.push(Definition {
            value,
            origin,
            implied: None,
            last_part: None,
            earlier_part: None,
            read_from: Set::EMPTY,
            is_narrowed: false,
        });
        Term::from(self.terms.all.len() - 1)
    }

    /// A term for a new value. With no value, the path stops.
    pub fn value(&mut self, value: impl Into<Snapshot>) -> Step<Term> {
        let term = self.term(value, Origin::Unknown);
        if self.terms.all[term.index()].value.set == Set::EMPTY { Err(Stopped) } else { Ok(term) }
    }

    pub fn implying(&mut self, term: Term, implied: Implied) -> Term {
        if implied.iter().any(|facts| !facts.is_empty()) {
            self.terms.all[term.index()].implied = Some(Rc::new(implied));
        }
        term
    }

    /// The result of a test. An outcome that leaves some term with no value cannot happen.
    pub fn test(&mut self, implied: Implied) -> Step<Term> {
        let mut outcomes = BOOLEAN;
        for (facts, outcome) in implied.iter().zip([FALSE, TRUE]) {
            if facts.iter().any(|&(_, set)| set == Set::EMPTY) {
                outcomes &= !outcome;
            }
        }
        let set = self.values().sort(outcomes);
        let term = self.value(set)?;
        self.terms.all[term.index()].origin = Origin::Test;
        Ok(self.implying(term, implied))
    }

    /// What a term may be on this path.
    pub fn current(&mut self, term: Term) -> Set {
        let Definition { value, origin, is_narrowed, read_from, .. } = self.terms.all[term.index()];
        let mut set = value.set;
        if value.source.is_some() {
            self.terms.all[term.index()].value = self.state.store.cells.inspect(value).into();
        }
        let fact = if is_narrowed { self.facts.known.get(&term).copied() } else { None };
        let Origin::Part { whole, field, .. } = origin else { return fact.unwrap_or(set) };
        let wholes = self.current(whole);
        if wholes != read_from {
            (set, _) = self.state.store.fields(wholes, field);
            let definition = &mut self.terms.all[term.index()];
            (definition.value, definition.read_from) = (set.into(), wholes);
        }
        fact.map_or(set, |fact| self.values().meet(set, fact))
    }

    /// A field of a term that is known to have it.
    pub fn part(&mut self, whole: Term, field: u32) -> Step<Term> {
        let wholes = self.current(whole);
        let (set, changes) = self.state.store.fields(wholes, field);
        let depth = match self.terms.all[whole.index()].origin {
            Origin::Part { depth, .. } => depth + 1,
            _ => 1,
        };
        if changes || set == Set::EMPTY || depth > self.limits().deepest_part {
            return self.value(set);
        }
        if let Some(term) = self.terms.part(whole, field) {
            return Ok(term);
        }
        let term = self.term(set, Origin::Part { whole, field, depth });
        let earlier_part = self.terms.all[whole.index()].last_part.replace(term);
        let definition = &mut self.terms.all[term.index()];
        (definition.read_from, definition.earlier_part) = (wholes, earlier_part);
        Ok(term)
    }

    /// Does work that depends on no more of a term than whether it may be false, and may be true.
    pub fn by_truth(&mut self, term: Term, work: impl FnOnce(&mut Self)) {
        let value = self.terms.all[term.index()].value;
        self.state.store.cells.note_use(value, Use::Truth);
        self.terms.all[term.index()].value.source = None;
        work(self);
        self.terms.all[term.index()].value = value;
    }

    /// Goes on with the values of these kinds, since the others make a primitive fail.
    pub fn require(&mut self, term: Term, kinds: Kinds) -> Step<Set> {
        let set = self.current(term);
        let fit = self.values().select(set, kinds);
        if fit != set || set == Set::EMPTY {
            self.narrow(term, fit)?;
        }
        Ok(fit)
    }

    pub fn assume(&mut self, term: Term, truth: bool) -> Step<()> {
        let set = self.current(term);
        let set = self.values().select(set, if truth { !FALSE } else { FALSE });
        self.narrow(term, set)
    }

    /// Establishes that a term is in a set, with all that follows.
    pub fn narrow(&mut self, term: Term, to: Set) -> Step<()> {
        let before = self.current(term);
        let after = self.values().meet(before, to);
        if after == Set::EMPTY {
            return Err(Stopped);
        }
        let Definition { origin, implied, .. } = self.terms.all[term.index()].clone();
        let is_recorded = !matches!(origin, Origin::Constant(_) | Origin::Test);
        self.terms.all[term.index()].is_narrowed |= is_recorded;
        if is_recorded && self.facts.known.insert(term, after) == Some(after) {
            return Ok(());
        }
        let kinds = self.values().kinds(after);
        if let Some(implied) = implied.filter(|_| kinds == FALSE || kinds & FALSE == 0) {
            for &(other, set) in &implied[usize::from(kinds != FALSE)] {
                deeper(|| self.narrow(other, set))?;
            }
        }
        match origin {
            Origin::Part { whole, field, .. } => {
                let mut wholes = self.current(whole);
                if after != before {
                    wholes = self.state.store.having(wholes, field, after);
                }
                self.narrow(whole, wholes)
            }
            Origin::Length(list) => self.narrow_to_length(list, after),
            _ => Ok(()),
        }
    }

    fn narrow_to_length(&mut self, mut list: Term, lengths: Set) -> Step<()> {
        let Some(&Atom::Number(Number::Small(length))) = self.values().only_atom(lengths) else {
            return Ok(());
        };
        if !(0..i64::from(self.limits().deepest_part)).contains(&length) {
            return Ok(());
        }
        for _ in 0..length {
            self.require(list, PAIR)?;
            list = self.part(list, CDR)?;
        }
        self.require(list, NULL).map(|_| ())
    }

    pub fn origin(&self, term: Term) -> Origin {
        self.terms.all[term.index()].origin
    }

    pub fn is_tested(&self, term: Term) -> bool {
        self.terms.all[term.index()].is_narrowed && self.facts.known.contains_key(&term)
    }

    /// The set that stands for a term once it is stored, passed or returned, and facts about its
    /// parts no longer reach it. `operand` tells apart the terms that leave by one instruction.
    pub fn export(&mut self, term: Term, operand: usize) -> Set {
        let set = self.with_views(term, (operand as u32) << PATH_BITS, 1);
        if let Origin::Constant(place) = self.terms.all[term.index()].origin
            && let Some(only) = self.values().only(set)
        {
            self.state.store.note_place(only, place);
        }
        set
    }

    /// [`Self::export`], for a term whose members do not matter since it is only copied.
    pub fn hand_on(&mut self, term: Term, operand: usize) -> Snapshot {
        let value = self.terms.all[term.index()].value;
        if value.source.is_some() { value } else { self.export(term, operand).into() }
    }

    pub fn hand_on_all(&mut self, terms: &[Term]) -> Snapshots {
        terms.iter().enumerate().map(|(operand, &term)| self.hand_on(term, operand)).collect()
    }

    /// Replaces input pairs by views that hold what is known of their parts. Other pairs have
    /// producers of their own, which narrowing has already picked among.
    fn with_views(&mut self, term: Term, operand: u32, path: u32) -> Set {
        let set = self.current(term);
        if self.terms.all[term.index()].last_part.is_none() {
            return set;
        }
        let parts = [CAR, CDR]
            .map(|field| self.terms.part(term, field).filter(|&part| self.is_tested(part)));
        if parts == [None, None] {
            return set;
        }
        let mut members = self.values().members(set).to_vec();
        if !members.iter().any(|&id| self.state.store.is_input_pair(id)) {
            return set;
        }
        let known = [CAR, CDR].map(|field| {
            let part = parts[field as usize];
            part.map_or(Set::UNTESTED, |part| self.with_views(part, operand, 2 * path + field))
        });
        let site = self.site();
        let store = &mut self.state.store;
        members.retain_mut(|id| {
            let base = match store.lineage(*id) {
                Some(Lineage::Input) => *id,
                Some(Lineage::View(base)) => base,
                _ => return true,
            };
            let own = [CAR, CDR].map(|field| store.field(*id, field).0);
            let narrowed = [0, 1].map(|field| store.values.meet(own[field], known[field]));
            let is_possible = !narrowed.contains(&Set::EMPTY);
            if is_possible && narrowed != own {
                let class = Class::Pair(Lineage::View(base));
                *id = store.at(site, Which::View(operand | path, base), class, 2);
                store.fill(*id, &narrowed);
            }
            is_possible
        });
        store.values.set(members)
    }
}
