//! Finding the lists to pool: those that many sites extend, that are being walked, and that are not
//! in the result. An environment is the usual one. Pooling it costs the grammar nothing.

use petgraph::unionfind::UnionFind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Policy;
use crate::analysis::domain::store::{CAR, CDR, Store};
use crate::analysis::domain::{ActivationId, Class, Lineage, Pools, ProducerId, Set, Site, State};
use crate::semantics::Code;
use crate::syntax::Atom;

/// Adds the sites of such lists, and those of their entries. Tells whether there were any.
pub fn pool_lists(
    code: &Code,
    policy: &mut Policy,
    state: &mut State,
    entries: &[ActivationId],
) -> bool {
    let variables = variables(code, policy, state);
    let results: Vec<_> = entries.iter().map(|&id| state[id].result).collect();
    let store = &mut state.store;
    let results = results.into_iter().map(|cell| store.read(cell)).collect();
    let (in_result, walked) = (store.reachable(results), store.values.in_crowds());
    let pairs: Vec<_> = (store.values.producers().filter(|id| !in_result.contains(id)))
        .filter_map(|id| Some((id, plain_pair(store, id)?)))
        .collect();
    let sites_of: FxHashMap<_, _> = pairs.iter().copied().collect();
    let (before, pools) = (policy.pools.by_place.len(), &mut policy.pools);
    for mut group in groups(store, &pairs) {
        // The contexts of one builder count as one site for each call of it.
        let sites =
            group.iter().map(|&(_, site)| (site.at, store.contexts.last_call(site.context)));
        if sites.collect::<FxHashSet<_>>().len() > store.values.limits.crowd
            && group.iter().any(|(id, _)| walked.contains(id))
        {
            // The list has not met all of its sites yet. The others put theirs in the same variable.
            let own: FxHashSet<_> = group.iter().map(|&(id, _)| id).collect();
            for sets in &variables {
                let members = || sets.iter().flat_map(|&set| store.values.peek(set));
                if members().any(|id| own.contains(id)) {
                    let others: FxHashSet<_> = members().collect();
                    group.extend(
                        others.into_iter().filter_map(|id| Some((*id, *sites_of.get(id)?))),
                    );
                }
            }
            let places = || group.iter().map(|&(_, site)| Pools::place(&store.contexts, site));
            let known = places().find_map(|place| pools.by_place.get(&place).copied());
            let pool = known.unwrap_or(pools.by_place.len() as u32);
            pools.by_place.extend(places().map(|place| (place, pool)));
        }
    }
    pools.by_place.len() > before
}

/// The values of the parameters that have one name in the procedures of one recursion.
fn variables(code: &Code, policy: &Policy, state: &State) -> Vec<FxHashSet<Set>> {
    let mut variables = FxHashMap::<_, FxHashSet<_>>::default();
    for call in state.activations.iter().flat_map(|activation| &activation.calls) {
        let Some(id) = state[call.callee].procedure() else { continue };
        let (procedure, traits) = (&code.procedures[id.index()], policy.traits(id));
        if procedure.span.is_known() && traits.recursion > 0 {
            for (name, &argument) in procedure.parameters.iter().zip(&call.arguments) {
                variables
                    .entry((traits.component, name))
                    .or_default()
                    .insert(state.store.latest(argument));
            }
        }
    }
    variables.into_values().collect()
}

/// The site of a pair that the program makes, unless it is a form that is headed by a known symbol.
fn plain_pair(store: &mut Store, id: ProducerId) -> Option<Site> {
    let object = store.values.as_object(id).filter(|it| it.class == Class::Pair(Lineage::Made))?;
    let (head, _) = store.field(id, CAR);
    let is_form = matches!(store.values.only_atom(head), Some(Atom::Symbol(_)));
    object.site.filter(|_| !is_form)
}

/// A pair is in one group with the pairs of its `cdr`, and the elements of one pool are too.
fn groups(store: &mut Store, pairs: &[(ProducerId, Site)]) -> Vec<Vec<(ProducerId, Site)>> {
    let indices: FxHashMap<_, _> = pairs.iter().enumerate().map(|(n, &(id, _))| (id, n)).collect();
    let mut links: Vec<_> =
        pairs.iter().map(|&(id, _)| (store.field(id, CDR).0, Some(id))).collect();
    links.extend(store.pooled_producers().into_iter().map(|pool| (store.field(pool, CAR).0, None)));
    let (mut classes, mut firsts) = (UnionFind::new(pairs.len()), FxHashMap::default());
    for (set, holder) in links {
        let first = *firsts.entry(set).or_insert_with(|| {
            let mut members = store.values.peek(set).iter().filter_map(|id| indices.get(id));
            let &first = members.next()?;
            members.for_each(|&other| _ = classes.union(first, other));
            Some(first)
        });
        if let (Some(first), Some(holder)) = (first, holder) {
            classes.union(first, indices[&holder]);
        }
    }
    let mut groups = vec![Vec::new(); pairs.len()];
    classes.into_labeling().into_iter().zip(pairs).for_each(|(n, &pair)| groups[n].push(pair));
    groups
}
