//! The most times that an operator can occur in one member.
//!
//! A count starts at the heads that may be the operator, and climbs to the start. Once all of it
//! passes through one component, the rest of the climb only multiplies it, by a factor that is the
//! same for every operator. So most operators cost only the few nodes around their own heads.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::forms::{Form, Forms};
use super::{Bound, Operator};
use crate::effort;
use crate::grammar::{Shape, Sort, root_of, stems_of};
use crate::support::deeper;
use crate::syntax::{Atom, Symbol};

/// Forms, each with the component that it is in.
type Sites<'f> = Vec<(usize, &'f Form)>;

pub struct Occurrences<'f> {
    component_of: Vec<usize>,
    heads: FxHashMap<&'f Shape, Sites<'f>>,
    /// The heads that are symbols or stems, by their roots.
    names: FxHashMap<&'static str, Vec<&'f Shape>>,
    /// For each component, the forms outside it that have a part in it.
    users: Vec<Sites<'f>>,
    /// Whether a form of the component has two parts in it.
    doubles: Vec<bool>,
    /// The most times that one member can enter each component, where that has been asked.
    factors: Vec<Option<Bound>>,
    has_unknown: bool,
}

impl<'f> Occurrences<'f> {
    pub fn new(forms: &'f Forms) -> Self {
        let count = forms.components.len();
        let mut this = Self {
            component_of: vec![0; forms.nodes.len()],
            heads: FxHashMap::default(),
            names: FxHashMap::default(),
            users: vec![Vec::new(); count],
            doubles: vec![false; count],
            factors: vec![None; count],
            has_unknown: false,
        };
        for (component, nodes) in forms.components.iter().enumerate() {
            nodes.iter().for_each(|&node| this.component_of[node] = component);
            for form in nodes.iter().flat_map(|&node| &forms.nodes[node]) {
                let parts = form.parts.iter().map(|&part| this.component_of[part]);
                let outside = parts.clone().filter(|&part| part != component);
                outside.for_each(|part| this.users[part].push((component, form)));
                this.doubles[component] |= parts.filter(|&part| part == component).count() > 1;
                this.has_unknown |= form.is_unknown;
                if let Some(head) = &form.head {
                    this.heads.entry(head).or_default().push((component, form));
                }
            }
        }
        for &head in this.heads.keys() {
            if let Shape::Atom(Atom::Symbol(name)) | Shape::Stem(name) = *head {
                this.names.entry(root_of(name)).or_default().push(head);
            }
        }
        this.factors[this.component_of[0]] = Some(Bound::Finite(1));
        this
    }

    /// A head that is not known counts for every operator that it may be.
    pub fn most(&mut self, operator: Operator) -> Bound {
        if self.has_unknown {
            return Bound::Unbounded;
        }
        let (own, mut heads) = (operator.shape(), vec![Shape::Sort(Sort::Symbol)]);
        match operator {
            Operator::Symbol(name) => {
                let stems = stems_of(name.as_str()).map(|stem| Shape::Stem(Symbol::new(stem)));
                heads.extend(stems.chain([own]));
            }
            Operator::Stem(_) if own == Shape::generated() => {
                heads.extend(self.heads.keys().filter(|it| own.covers(it)).map(|&it| it.clone()));
            }
            Operator::Stem(stem) => {
                let similar = self.names.get(root_of(stem)).map_or(&[][..], Vec::as_slice);
                effort::spend(similar.len());
                let meeting = similar.iter().filter(|head| head.covers(&own) || own.covers(head));
                heads.extend(meeting.map(|&head| head.clone()).chain([Shape::generated()]));
            }
        }
        let sites = heads.iter().filter_map(|head| self.heads.get(head)).flatten();
        self.climb(sites.copied().collect(), FxHashMap::default())
    }

    /// The count at the start, if each of these forms is a head or has a part with one of `counts`.
    fn climb(&mut self, mut sites: Sites<'f>, mut counts: FxHashMap<usize, Bound>) -> Bound {
        let mut pending = BTreeMap::<_, Vec<_>>::new();
        loop {
            effort::spend(1 + sites.len());
            for (component, form) in sites {
                pending.entry(component).or_default().push(form);
            }
            let Some((component, forms)) = pending.pop_first() else { return Bound::ZERO };
            let mut most = Bound::ZERO;
            for form in forms {
                let parts = form.parts.iter().map(|&part| self.component_of[part]);
                if self.doubles[component] || parts.clone().any(|part| part == component) {
                    return Bound::Unbounded;
                }
                let own = Bound::Finite(form.head.is_some().into());
                let counted = parts.filter_map(|part| counts.get(&part));
                most = most.max(counted.fold(own, |sum, &count| sum.plus(count)));
            }
            if pending.is_empty() {
                return most.times(self.factor(component));
            }
            counts.insert(component, most);
            sites = self.users[component].clone();
        }
    }

    fn factor(&mut self, component: usize) -> Bound {
        let factor = self.factors[component].unwrap_or_else(|| {
            let once = FxHashMap::from_iter([(component, Bound::Finite(1))]);
            deeper(|| self.climb(self.users[component].clone(), once))
        });
        *self.factors[component].insert(factor)
    }
}
