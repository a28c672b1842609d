//! Symbolic values: what one path through a body builds, and what it has learnt of its inputs.

use std::ops::IndexMut;
use std::rc::Rc;

use crate::analysis::Description;
use crate::analysis::domain::kinds::{self, INTEGER, Kinds, PAIR, RECORD, STRING, VECTOR};
use crate::semantics::{Label, ProcedureId};
use crate::support::{arenas, id};
use crate::syntax::{Atom, Datum, Kind, Number, Symbol};

id!(TermId);

/// The kinds of value that hold others.
pub const NODES: Kinds = PAIR | VECTOR | RECORD;

/// Larger integers are not tracked, so that sums of those that are cannot overflow.
const LARGEST: u64 = 1 << 20;

/// Three disjoint parts of a value's size, each counted on the value unfolded into a tree.
///
/// An object counts as it was when it was made. A field that may have changed since is never taken
/// for a part of its object, so every measure is finite and constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    /// The pairs that following `cdr` reaches, or the slots of a vector.
    Length,
    /// All other pairs, slots and records.
    Inside,
    /// The absolute values of the exact integers, and the lengths of the strings.
    Magnitude,
}

impl Measure {
    pub const ALL: [Self; 3] = [Self::Length, Self::Inside, Self::Magnitude];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Field {
    Car,
    Cdr,
    OfRecord(u32),
}

/// An exact integer that has no simpler description.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity<T = TermId> {
    Zero,
    Value(T),
    Measured(T, Measure),
}

impl<T> Quantity<T> {
    pub fn map<U>(self, rename: impl FnOnce(T) -> Option<U>) -> Option<Quantity<U>> {
        Some(match self {
            Self::Zero => Quantity::Zero,
            Self::Value(term) => Quantity::Value(rename(term)?),
            Self::Measured(term, measure) => Quantity::Measured(rename(term)?, measure),
        })
    }
}

#[derive(Clone, Debug)]
pub enum Form {
    /// An input, the result of a call, or anything else that is not built of other terms.
    Leaf,
    /// A value that was there before the entry was called.
    Loaded,
    /// A field of this term.
    Part(TermId, Field),
    Pair(TermId, TermId),
    Record(Symbol, Vec<TermId>),
    Closure(ProcedureId, Vec<TermId>),
    /// No larger in any measure than these together: their concatenation, or a tail of one.
    Joined(Vec<TermId>),
    /// An element of this list or vector.
    Element(TermId),
    /// A quantity plus a constant.
    Integer(Quantity, i64),
    /// An integer or string whose magnitude is at most this sum of multiples, plus a constant.
    Scalar(Vec<(TermId, Measure, i64)>, i64),
}

#[derive(Clone, Debug)]
pub struct Term {
    pub form: Form,
    pub kinds: Kinds,
    /// If present, it is one of these.
    pub atoms: Option<Rc<[Atom]>>,
    pub excluded: Vec<Atom>,
    /// Present if it is a constant list of atoms, each of which [`is_unique`].
    pub elements: Option<Rc<[Atom]>>,
    /// The most that each [`Measure`] can be.
    pub limits: [Option<u32>; 3],
    /// If present and it is a procedure, it is one of these.
    pub procedures: Option<Rc<[ProcedureId]>>,
    /// The fields that have terms of their own. Each comes later than this term.
    pub parts: Vec<(Field, TermId)>,
    /// The instruction that made it.
    pub at: Label,
}

impl Term {
    pub fn limit(&self, measure: Measure) -> Option<u32> {
        let counted = match measure {
            Measure::Length => PAIR | VECTOR,
            Measure::Inside => NODES,
            Measure::Magnitude => NODES | INTEGER | STRING,
        };
        if self.kinds & counted == 0 { Some(0) } else { self.limits[measure as usize] }
    }

    pub fn atom(&self) -> Option<&Atom> {
        self.atoms.as_deref().filter(|atoms| atoms.len() == 1).map(|atoms| &atoms[0])
    }

    /// The terms that it is made of or taken from.
    pub fn sources(&self) -> Vec<TermId> {
        match &self.form {
            Form::Leaf | Form::Loaded | Form::Integer(Quantity::Zero, _) => Vec::new(),
            &Form::Part(whole, _) | &Form::Element(whole) => vec![whole],
            &Form::Integer(Quantity::Value(term) | Quantity::Measured(term, _), _) => vec![term],
            &Form::Pair(car, cdr) => vec![car, cdr],
            Form::Record(_, terms) | Form::Closure(_, terms) | Form::Joined(terms) => terms.clone(),
            Form::Scalar(sum, _) => sum.iter().map(|multiple| multiple.0).collect(),
        }
    }
}

/// The terms of one path, each after those that it is built of.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    all: Vec<Term>,
    /// Each `(a, b, least)` says that `a - b >= least`.
    pub differences: Vec<(Quantity, Quantity, i64)>,
}

impl Terms {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = TermId> + use<> {
        (0..self.all.len()).map(TermId::from)
    }

    pub fn add(&mut self, form: Form, kinds: Kinds, at: Label) -> TermId {
        let (atoms, excluded, elements, limits, procedures, parts) = Default::default();
        let term = Term { form, kinds, atoms, excluded, elements, limits, procedures, parts, at };
        self.all.push(term);
        TermId::from(self.all.len() - 1)
    }

    pub fn atom(&mut self, atom: Atom, at: Label) -> TermId {
        let form = small(&atom).map_or(Form::Loaded, |n| Form::Integer(Quantity::Zero, n));
        let id = self.add(form, kinds::kind_of(&atom), at);
        match atom {
            Atom::String(text) => self[id].limits[2] = text.len().try_into().ok(),
            _ => self[id].atoms = Some([atom].into()),
        }
        id
    }

    /// A constant of the program, which is not circular.
    pub fn constant(&mut self, datum: &Datum, at: Label) -> TermId {
        let kinds = match &datum.kind {
            Kind::Atom(atom) => return self.atom(atom.clone(), at),
            Kind::List(_) | Kind::Dotted(_) => PAIR,
            Kind::Vector(_) => VECTOR,
            _ => NODES,
        };
        let id = self.add(Form::Loaded, kinds, at);
        let is_plain = |part: &Datum| matches!(part.kind, Kind::Atom(_) | Kind::List(_));
        if datum.parts().all(is_plain) {
            let length = datum.children().len() as u32;
            let inside = datum.parts().count() as u32 - 1 - length;
            let magnitudes = datum.parts().filter_map(Datum::as_atom).map(|atom| match atom {
                Atom::String(text) => text.len().try_into().ok(),
                Atom::Number(_) => small(atom).map(|n| n.unsigned_abs() as u32),
                _ => Some(0),
            });
            let magnitude = magnitudes.reduce(|a, b| a?.checked_add(b?)).flatten();
            self[id].limits = [Some(length), Some(inside), magnitude];
            let unique = |item: &Datum| item.as_atom().filter(|atom| is_unique(atom)).cloned();
            self[id].elements = datum.children().iter().map(unique).collect();
        }
        id
    }

    /// Whether a value of these kinds is left. If not, no run takes the path.
    #[must_use]
    pub fn narrow(&mut self, id: TermId, kinds: Kinds) -> bool {
        let term = &mut self[id];
        term.kinds &= kinds;
        if let Some(atoms) = &term.atoms {
            let is_left = |atom: &&Atom| {
                kinds::kind_of(atom) & term.kinds != 0 && !term.excluded.contains(atom)
            };
            let left: Rc<[Atom]> = atoms.iter().filter(is_left).cloned().collect();
            term.kinds = left.iter().fold(0, |kinds, atom| kinds | kinds::kind_of(atom));
            term.atoms = Some(left);
        }
        term.kinds != 0
    }

    /// Adds what the analysis knows of a term, as [`Self::narrow`] does.
    #[must_use]
    pub fn describe(&mut self, id: TermId, description: &Description) -> bool {
        let term = &mut self[id];
        for limit in &mut term.limits[..2] {
            *limit = [*limit, description.nodes].into_iter().flatten().min();
        }
        if term.procedures.as_ref().is_none_or(|own| own.len() > description.procedures.len()) {
            term.procedures = Some(description.procedures.clone());
        }
        self.narrow(id, description.kinds)
    }

    /// The term of a field, whether or not the value is known to have one. `None` if it cannot.
    pub fn part(&mut self, id: TermId, field: Field) -> Option<TermId> {
        let is_of_pair = !matches!(field, Field::OfRecord(_));
        match (&self[id].form, field) {
            (&Form::Pair(car, _), Field::Car) => return Some(car),
            (&Form::Pair(_, cdr), Field::Cdr) => return Some(cdr),
            (Form::Record(_, all), Field::OfRecord(index)) => {
                return all.get(index as usize).copied();
            }
            _ if self[id].kinds & if is_of_pair { PAIR } else { RECORD } == 0 => return None,
            _ => {}
        }
        if self.known_part(id, field).is_none() {
            for field in if is_of_pair { vec![Field::Car, Field::Cdr] } else { vec![field] } {
                let part = self.add(Form::Part(id, field), kinds::ANY, self[id].at);
                self[id].parts.push((field, part));
            }
        }
        self.known_part(id, field)
    }

    pub fn known_part(&self, id: TermId, field: Field) -> Option<TermId> {
        self[id].parts.iter().find(|part| part.0 == field).map(|part| part.1)
    }

    /// The term that this one is a part of at any depth, and the way from there.
    pub fn root(&self, mut id: TermId) -> (TermId, Vec<Field>) {
        let mut way = Vec::new();
        while let Form::Part(whole, field) = self[id].form {
            way.insert(0, field);
            id = whole;
        }
        (id, way)
    }

    /// The term as a quantity plus a constant. That means nothing unless it is an exact integer.
    pub fn linear(&self, id: TermId) -> (Quantity, i64) {
        match self[id].form {
            Form::Integer(quantity, offset) => (quantity, offset),
            _ => (Quantity::Value(id), 0),
        }
    }

    pub fn integer(&self, id: TermId) -> Option<(Quantity, i64)> {
        (self[id].kinds == INTEGER).then(|| self.linear(id))
    }

    /// The least that `a - b` can be, as far as is known.
    pub fn least(&self, a: Quantity, b: Quantity) -> Option<i64> {
        let direct = |a, b| {
            let is_plain = a == b || matches!((a, b), (Quantity::Measured(..), Quantity::Zero));
            let known = self.differences.iter().filter(|fact| (fact.0, fact.1) == (a, b));
            known.map(|fact| fact.2).chain(is_plain.then_some(0)).max()
        };
        let by_signs = || Some(direct(a, Quantity::Zero)? + direct(Quantity::Zero, b)?);
        direct(a, b).max(by_signs())
    }

    /// Takes it that `a - b >= least`, both being exact integers.
    pub fn assume(&mut self, a: Quantity, b: Quantity, least: i64) {
        if least.unsigned_abs() <= LARGEST {
            self.differences.retain(|fact| (fact.0, fact.1) != (a, b) || fact.2 > least);
            self.differences.push((a, b, least));
        }
    }
}

/// The value of an integer that is small enough to be tracked.
pub fn small(atom: &Atom) -> Option<i64> {
    match *atom {
        Atom::Number(Number::Small(n)) if is_small(n) => Some(n),
        _ => None,
    }
}

/// Whether `eq?`, `eqv?` and `equal?` all accept just this atom as the same, in every Scheme.
pub fn is_unique(atom: &Atom) -> bool {
    matches!(atom, Atom::Null | Atom::Boolean(_) | Atom::Char(_) | Atom::Symbol(_))
        || small(atom).is_some()
}

pub fn is_small(n: i64) -> bool {
    n.unsigned_abs() <= LARGEST
}

arenas!(Terms { all[TermId]: Term });

impl IndexMut<TermId> for Terms {
    fn index_mut(&mut self, id: TermId) -> &mut Term {
        &mut self.all[id.index()]
    }
}
