//! Pools: groups of sites whose pairs share one producer.
//!
//! An environment that is extended at n sites and searched in n procedures is otherwise n × n facts.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::store::{CAR, CDR, Store};
use super::{Class, Contexts, Lineage, ProducerId, Site, Snapshot};
use crate::semantics::Label;
use crate::syntax::Atom;

/// A site as it is known from one solve to the next: its instruction, and the call that entered the
/// library if it is there.
pub type Place = (Label, Option<Label>);

#[derive(Clone, Default)]
pub struct Pools {
    pub by_place: FxHashMap<Place, u32>,
    /// Whether every site is in one pool, as the last resort.
    pub is_total: bool,
    /// During a solve: the producer of each pool, and the sites that have used one.
    producers: IndexMap<u32, ProducerId, FxBuildHasher>,
    sites: IndexSet<Site, FxBuildHasher>,
}

impl Pools {
    pub fn place(contexts: &Contexts, site: Site) -> Place {
        (site.at, contexts[site.context].library.first().copied())
    }
}

impl Store {
    /// The producer of the pool that a site is in.
    pub(super) fn pool_at(&mut self, site: Site, class: Class) -> Option<ProducerId> {
        if !matches!(class, Class::Pair(Lineage::Made | Lineage::Copy(_) | Lineage::Summary)) {
            return None;
        }
        let own = self.pools.by_place.get(&Pools::place(&self.contexts, site)).copied();
        let pool = self.pools.is_total.then_some(0).or(own)?;
        self.pools.sites.insert(site);
        if !self.pools.producers.contains_key(&pool) {
            let id = self.add(Class::Pair(Lineage::Made), 2, Some(site));
            self.pools.producers.insert(pool, id);
        }
        Some(self.pools.producers[&pool])
    }

    /// A pair that is put on a pooled list joins that pool, unless it starts a form. So a pool
    /// need not know all of its sites beforehand.
    pub(super) fn extended_pool(
        &mut self,
        site: Site,
        class: Class,
        fields: &[impl Copy + Into<Snapshot>],
    ) -> Option<ProducerId> {
        if class != Class::Pair(Lineage::Made) || self.pools.producers.is_empty() {
            return None;
        }
        let [first, rest] =
            [CAR, CDR].map(|field| self.cells.inspect(fields[field as usize].into()));
        let is_form = matches!(self.values.only_atom(first), Some(Atom::Symbol(_)));
        let holds = |id: &&ProducerId| self.values.peek(rest).binary_search(id).is_ok();
        let &pool = self.pools.producers.values().find(holds).filter(|_| !is_form)?;
        self.pools.sites.insert(site);
        Some(pool)
    }

    pub fn pooled_producers(&self) -> Vec<ProducerId> {
        self.pools.producers.values().copied().collect()
    }

    pub fn pooled_sites(&self) -> impl Iterator<Item = Site> {
        self.pools.sites.iter().copied()
    }
}
