//! Symbolic values, shared by both programs. Equal terms are one term.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::builtins::signature::{Sorts, sorts};
use crate::effort;
use crate::ir::{LambdaId, sort_of_atom};
use crate::support::{arenas, deeper, id};
use crate::syntax::{Atom, Datum, Kind, Number, Span, Symbol};

id!(TermId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Source,
    Residual,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Head {
    Atom(Atom),
    Pair,
    Vector,
    /// Its tag, and then its fields.
    Record,
    /// Its parts are the values of its free variables.
    Closure(Side, LambdaId),
    Operator(Name),
    /// An object of this kind that is changed, whose contents are in a run's store. It has the place
    /// that made it, and a number.
    Stored(Sorts, (Side, Span), usize),
    /// Any value at all.
    Unknown(u32),
    /// The result of a pure operator on its parts.
    Result(Name),
}

/// An operator's. One that is declared may hide a built-in one, and has none of its rules.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name {
    pub symbol: Symbol,
    pub is_declared: bool,
}

impl Name {
    pub fn built_in(name: &str) -> Self {
        Self { symbol: Symbol::new(name), is_declared: false }
    }

    pub fn text(self) -> &'static str {
        self.symbol.as_str().trim_start_matches('%')
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Term {
    pub head: Head,
    pub parts: Vec<TermId>,
}

#[derive(Clone, Copy)]
pub struct Traits {
    /// Whether it is a datum.
    pub is_data: bool,
    pub has_closure: bool,
    pub has_stored: bool,
}

#[derive(Default)]
pub struct Terms {
    all: IndexSet<Term, FxBuildHasher>,
    traits: Vec<Traits>,
    data: FxHashMap<TermId, Datum>,
    /// What to call each unknown.
    names: Vec<Symbol>,
}

/// How many parts of a term a message shows.
const SHOWN: usize = 30;

impl Terms {
    pub fn make(&mut self, head: Head, parts: Vec<TermId>) -> TermId {
        effort::spend(1 + parts.len());
        let traits = parts.iter().map(|part| self.traits[part.index()]);
        let is_data = matches!(head, Head::Atom(_) | Head::Pair | Head::Vector)
            && traits.clone().all(|part| part.is_data);
        let has_closure =
            matches!(head, Head::Closure(..)) || traits.clone().any(|part| part.has_closure);
        let has_stored =
            matches!(head, Head::Stored(..)) || traits.clone().any(|part| part.has_stored);
        let (index, is_new) = self.all.insert_full(Term { head, parts });
        self.traits.extend(is_new.then_some(Traits { is_data, has_closure, has_stored }));
        index.into()
    }

    pub fn atom(&mut self, atom: Atom) -> TermId {
        self.make(Head::Atom(atom), Vec::new())
    }

    pub fn boolean(&mut self, value: bool) -> TermId {
        self.atom(Atom::Boolean(value))
    }

    pub fn count(&mut self, count: usize) -> TermId {
        self.atom(Atom::Number(Number::Small(count as i64)))
    }

    pub fn unspecified(&mut self) -> TermId {
        self.atom(Atom::Opaque(Symbol::new(UNSPECIFIED)))
    }

    pub fn unknown(&mut self, name: Symbol) -> TermId {
        self.names.push(name);
        self.make(Head::Unknown(self.names.len() as u32 - 1), Vec::new())
    }

    pub fn list(&mut self, items: &[TermId], tail: Option<TermId>) -> TermId {
        let tail = tail.unwrap_or_else(|| self.atom(Atom::Null));
        items.iter().rfold(tail, |rest, &first| self.make(Head::Pair, vec![first, rest]))
    }

    /// `None` if it is cyclic, or has a part with no written form.
    pub fn constant(&mut self, datum: &Datum) -> Option<TermId> {
        let parts = datum.children().iter().map(|part| deeper(|| self.constant(part)));
        let mut parts = parts.collect::<Option<Vec<_>>>()?;
        Some(match &datum.kind {
            Kind::Atom(Atom::Procedure(_)) | Kind::Labelled(..) | Kind::Reference(_) => {
                return None;
            }
            Kind::Atom(Atom::Opaque(name)) if name.as_str() != UNSPECIFIED => return None,
            Kind::Atom(atom) => self.atom(atom.clone()),
            Kind::List(_) => self.list(&parts, None),
            Kind::Dotted(_) => {
                let tail = parts.pop();
                self.list(&parts, tail)
            }
            Kind::Vector(_) => self.make(Head::Vector, parts),
            Kind::Record(_) => return None,
        })
    }

    pub fn traits(&self, term: TermId) -> Traits {
        self.traits[term.index()]
    }

    pub fn sorts(&self, term: TermId) -> Sorts {
        match &self[term].head {
            Head::Atom(atom) => sort_of_atom(atom),
            Head::Pair => sorts::PAIR,
            Head::Vector => sorts::VECTOR,
            Head::Record => sorts::RECORD,
            Head::Closure(..) | Head::Operator(_) => sorts::PROCEDURE,
            &Head::Stored(kind, ..) => kind,
            Head::Unknown(_) | Head::Result(_) => sorts::ANY,
        }
    }

    pub fn is_symbolic(&self, term: TermId) -> bool {
        matches!(self[term].head, Head::Unknown(_) | Head::Result(_))
    }

    /// Whether it is an atom that is `eqv?` to any equal one.
    pub fn is_simple(&self, term: TermId) -> bool {
        matches!(&self[term].head, Head::Atom(atom) if !matches!(atom, Atom::String(_) | Atom::Bytes(_)))
    }

    /// The elements of a list as far as they are known, and what follows them.
    pub fn items(&self, mut list: TermId) -> (Vec<TermId>, TermId) {
        let mut items = Vec::new();
        while self[list].head == Head::Pair {
            items.push(self[list].parts[0]);
            list = self[list].parts[1];
        }
        (items, list)
    }

    /// These terms and their parts, each once, from left to right. Data are not entered, nor is
    /// what `enters` refuses.
    pub fn within(&self, terms: &[TermId], enters: impl Fn(TermId) -> bool) -> IndexSet<TermId> {
        let (mut pending, mut seen) = (terms.iter().rev().collect::<Vec<_>>(), IndexSet::new());
        while let Some(&term) = pending.pop() {
            effort::spend(1);
            if seen.insert(term) && !self.traits(term).is_data && enters(term) {
                pending.extend(self[term].parts.iter().rev());
            }
        }
        seen
    }

    /// The term with some parts replaced. `images` has those, and gains all that hold them.
    pub fn substituted(&mut self, term: TermId, images: &mut FxHashMap<TermId, TermId>) -> TermId {
        if self.traits(term).is_data || images.contains_key(&term) {
            return *images.get(&term).unwrap_or(&term);
        }
        let Term { head, parts } = self[term].clone();
        let parts = parts.into_iter().map(|part| deeper(|| self.substituted(part, images)));
        let parts = parts.collect();
        *images.entry(term).or_insert(self.make(head, parts))
    }

    pub fn as_index(&self, term: TermId) -> Option<usize> {
        match self[term].head {
            Head::Atom(Atom::Number(Number::Small(index))) => index.try_into().ok(),
            _ => None,
        }
    }

    /// Whether an object other than a simple atom is in these terms twice.
    pub fn repeats(&self, terms: &[TermId]) -> bool {
        let (mut pending, mut seen) = (terms.to_vec(), FxHashSet::default());
        while let Some(term) = pending.pop() {
            if !self.is_simple(term) && !seen.insert(term) {
                return true;
            }
            pending.extend(&self[term].parts);
        }
        false
    }

    /// Of a term that is data.
    pub fn datum(&mut self, term: TermId) -> Datum {
        if let Some(datum) = self.data.get(&term) {
            return datum.clone();
        }
        let all = |this: &mut Self, parts: &[TermId]| {
            parts.iter().map(|&part| deeper(|| this.datum(part))).collect()
        };
        let datum = match self[term].clone() {
            Term { head: Head::Atom(atom), .. } => return Datum::atom(atom, Span::NONE),
            Term { head: Head::Pair, .. } => {
                let (items, tail) = self.items(term);
                Datum::dotted(all(self, &items), self.datum(tail), Span::NONE)
            }
            Term { parts, .. } => Datum::vector(all(self, &parts), Span::NONE),
        };
        self.data.insert(term, datum.clone());
        datum
    }

    /// As an expression, cut short.
    pub fn text(&self, term: TermId) -> String {
        self.shown(term, &mut SHOWN.clone())
    }

    fn shown(&self, term: TermId, budget: &mut usize) -> String {
        let Some(left) = budget.checked_sub(1) else { return "...".into() };
        *budget = left;
        let operator = match &self[term].head {
            Head::Atom(atom @ (Atom::Symbol(_) | Atom::Null)) => return format!("'{atom}"),
            Head::Atom(atom) => return atom.to_string(),
            &Head::Unknown(index) => return self.names[index as usize].to_string(),
            Head::Operator(name) => return name.text().into(),
            Head::Closure(..) => return "(lambda ...)".into(),
            Head::Stored(..) => return "#<object>".into(),
            Head::Pair => "cons",
            Head::Vector => "vector",
            Head::Record => "record",
            Head::Result(name) => name.text(),
        };
        let parts = self[term]
            .parts
            .iter()
            .take(SHOWN)
            .map(|&part| format!(" {}", self.shown(part, budget)));
        format!("({operator}{})", parts.collect::<String>())
    }

    pub fn name(&self, term: TermId) -> Option<Symbol> {
        if let Head::Unknown(index) = self[term].head {
            Some(self.names[index as usize])
        } else {
            None
        }
    }
}

const UNSPECIFIED: &str = "unspecified";

arenas!(Terms { all[TermId]: Term });
