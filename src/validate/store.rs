//! The objects that one program changes, and that the other need not have at all: an interpreter's
//! table of variables, say, where the residual has parameters. They are private, as
//! [`super::privacy`] says, so reading and changing them are no events.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::privacy::Place;
use super::run::World;
use super::terms::{Head, Term, TermId, Terms};

/// The numbers below this are for [`Store::flattened`].
const FIRST_NUMBER: usize = 1 << 30;

#[derive(Clone, Default)]
pub struct Store {
    /// For each object, the pair, vector or record that it now is.
    contents: im::OrdMap<TermId, TermId>,
    /// Those that the caller of a summary has too.
    pub shared: Vec<TermId>,
    /// Set at each change.
    pub is_written: bool,
}

/// Each object that some values reach, as its store has it and as their state does.
pub struct Objects {
    pub own: Vec<TermId>,
    pub numbered: Vec<TermId>,
}

impl Store {
    pub fn contents(&self, object: TermId) -> Option<TermId> {
        self.contents.get(&object).copied()
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.contents.ptr_eq(&other.contents)
    }

    pub fn add(&mut self, world: &mut World, place: Place, contents: TermId) -> TermId {
        let object = new_object(world, Head::Stored(world.terms.sorts(contents), place, 0));
        self.set(object, contents);
        object
    }

    pub fn set(&mut self, object: TermId, contents: TermId) {
        self.contents.insert(object, contents);
        self.is_written = true;
    }

    /// Does a call that changes a known field of an object here, and gives its result.
    pub fn changed(
        &mut self,
        world: &mut World,
        name: &str,
        operands: &[TermId],
    ) -> Option<TermId> {
        let (terms, &object) = (&mut world.terms, operands.first()?);
        let Term { head, mut parts } = terms[self.contents(object)?].clone();
        let (index, value) = match (name, &head, operands) {
            ("set-car!", Head::Pair, &[_, value]) => (0, value),
            ("set-cdr!", Head::Pair, &[_, value]) => (1, value),
            ("vector-set!", Head::Vector, &[_, index, value]) => (terms.as_index(index)?, value),
            ("%record-set!", Head::Record, &[_, tag, index, value]) if parts[0] == tag => {
                (terms.as_index(index)? + 1, value)
            }
            _ => return None,
        };
        *parts.get_mut(index)? = value;
        self.set(object, terms.make(head, parts));
        Some(terms.unspecified())
    }

    /// The elements of a list as far as they are known, and what follows them. A cycle ends it.
    pub fn items(&self, terms: &Terms, list: TermId) -> (Vec<TermId>, TermId) {
        let (mut items, mut end) = terms.items(list);
        for _ in 0..self.contents.len() {
            let Some(pair) = self.contents(end).filter(|&it| terms[it].head == Head::Pair) else {
                break;
            };
            let more;
            (more, end) = terms.items(pair);
            items.extend(more);
        }
        (items, end)
    }

    /// Adds to a state the contents of `first` and of all the objects that it reaches, and numbers
    /// those in the order in which they are met. So two stores that are alike give the same state.
    pub fn flattened(
        &self,
        world: &mut World,
        first: &[TermId],
        state: &mut Vec<TermId>,
    ) -> Objects {
        let terms = &mut world.terms;
        let held = |values: &[TermId]| {
            let parts = terms.within(values, |part| terms.traits(part).has_stored).into_iter();
            parts.filter(|&part| self.contents.contains_key(&part))
        };
        let mut own: IndexSet<_> = first.iter().copied().chain(held(state)).collect();
        let mut next = 0;
        while let Some(contents) = own.get_index(next).and_then(|&object| self.contents(object)) {
            next += 1;
            state.push(contents);
            own.extend(held(&[contents]));
        }
        let numbered: Vec<_> =
            own.iter().enumerate().map(|(number, &it)| renumbered(terms, it, number)).collect();
        if !own.is_empty() {
            let mut images: FxHashMap<_, _> =
                own.iter().copied().zip(numbered.iter().copied()).collect();
            state.iter_mut().for_each(|value| *value = terms.substituted(*value, &mut images));
            world.privacy.stand_for_originals(&images);
        }
        Objects { own: own.into_iter().collect(), numbered }
    }
}

/// Another object from the same place as this one.
pub fn new_object(world: &mut World, like: Head) -> TermId {
    world.object_count += 1;
    let like = world.terms.make(like, Vec::new());
    renumbered(&mut world.terms, like, FIRST_NUMBER + world.object_count)
}

fn renumbered(terms: &mut Terms, object: TermId, number: usize) -> TermId {
    let Head::Stored(kind, place, _) = terms[object].head else { return object };
    terms.make(Head::Stored(kind, place, number), Vec::new())
}
