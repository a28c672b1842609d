//! Which allocations must be events, among objects whose identity could be observed.
//!
//! An object that is only taken apart again, such as an interpreter's environment, can be a term
//! like any other. The proof assumes that of each place, and starts again without those places
//! whose objects turn out to be *exposed*: to reach an event, or to be hidden behind an unknown.

use indexmap::IndexSet;
use rustc_hash::{FxHashMap, FxHashSet};

use super::terms::{Head, Side, TermId, Terms};
use crate::syntax::Span;

pub type Place = (Side, Span);

/// The places whose allocations are events.
#[derive(Clone)]
pub enum Public {
    All,
    Only(FxHashSet<Place>),
}

impl Public {
    pub fn has(&self, place: Place) -> bool {
        match self {
            Self::All => true,
            Self::Only(places) => places.contains(&place),
        }
    }
}

/// Equal terms are one term, so this may blame a place for another's object, but misses none.
#[derive(Default)]
pub struct Privacy {
    makers: FxHashMap<TermId, FxHashSet<Place>>,
    /// The values that each part of a pattern has stood for.
    instances: FxHashMap<TermId, Vec<TermId>>,
    exposed: FxHashSet<TermId>,
    /// The makers of objects of every kind, and the objects that turned out to need a store.
    all_makers: FxHashMap<TermId, FxHashSet<Place>>,
    changed: Option<TermId>,
}

impl Privacy {
    pub fn made(&mut self, object: TermId, place: Place) {
        self.makers.entry(object).or_default().insert(place);
    }

    pub fn made_unstored(&mut self, object: TermId, place: Place) {
        self.all_makers.entry(object).or_default().insert(place);
    }

    pub fn change(&mut self, object: TermId) {
        self.changed = Some(object);
    }

    /// The places that may have made an object which is not in a store, and was to be changed.
    pub fn changed_places(&self) -> FxHashSet<Place> {
        let (mut objects, mut next) = (IndexSet::<_>::from_iter(self.changed), 0);
        while let Some(object) = objects.get_index(next) {
            next += 1;
            objects.extend(self.instances.get(object).into_iter().flatten());
        }
        objects.iter().filter_map(|object| self.all_makers.get(object)).flatten().copied().collect()
    }

    /// Any object within this value may be new.
    pub fn made_all(&mut self, terms: &Terms, value: TermId, place: Place) {
        let (mut pending, mut seen) = (vec![value], FxHashSet::default());
        while let Some(term) = pending.pop() {
            if !terms.is_simple(term) && seen.insert(term) {
                self.made(term, place);
                pending.extend(&terms[term].parts);
            }
        }
    }

    pub fn made_spine(&mut self, terms: &Terms, mut list: TermId, place: Place) {
        while terms[list].head == Head::Pair {
            self.made(list, place);
            list = terms[list].parts[1];
        }
    }

    pub fn stands_for(&mut self, pattern: TermId, value: TermId) {
        self.instances.entry(pattern).or_default().push(value);
    }

    /// These terms have been copied, each to its image.
    pub fn stand_for_originals(&mut self, images: &FxHashMap<TermId, TermId>) {
        let copies = images.iter().filter(|(original, image)| original != image);
        copies.for_each(|(&original, &image)| self.stands_for(image, original));
    }

    pub fn expose(&mut self, values: &[TermId]) {
        self.exposed.extend(values);
    }

    /// The stored objects in a value, even those that a closure holds.
    pub fn expose_stored(&mut self, terms: &Terms, value: TermId) {
        let parts = terms.within(&[value], |part| terms.traits(part).has_stored).into_iter();
        self.exposed.extend(parts.filter(|&part| matches!(terms[part].head, Head::Stored(..))));
    }

    pub fn exposed_places(&self, terms: &Terms) -> FxHashSet<Place> {
        let reached = self.reached(terms, &self.exposed);
        let stored = reached.iter().filter_map(|&term| match terms[term].head {
            Head::Stored(_, place, _) => Some(place),
            _ => None,
        });
        let makers = reached.iter().filter_map(|term| self.makers.get(term));
        makers.flatten().copied().chain(stored).collect()
    }

    /// These values and all that is in them. A closure hides what it holds, and its body is
    /// followed by a pair of its own.
    pub fn reached(&self, terms: &Terms, values: &FxHashSet<TermId>) -> FxHashSet<TermId> {
        let mut seen = values.clone();
        let mut pending: Vec<_> = seen.iter().copied().collect();
        while let Some(term) = pending.pop() {
            if !matches!(terms[term].head, Head::Closure(..)) {
                let instances = self.instances.get(&term).into_iter().flatten();
                let next = terms[term].parts.iter().chain(instances);
                pending.extend(next.filter(|&&next| seen.insert(next)));
            }
        }
        seen
    }
}
