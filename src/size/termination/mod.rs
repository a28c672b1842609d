//! Proves that every run ends: by a lexicographic rank on each recursion, or else by size change.

mod size_change;

use super::paths::{FunctionId, Functions, Path};
use super::potential::{Name, Rule, Sum, System, Uses};
use crate::support::Components;

type Edge<'a> = (FunctionId, &'a Path);

/// The recursions whose calls an endless run may make again and again. With none, every run ends.
///
/// A rank is a natural number that no call of a recursion raises. The calls that lower it cannot be
/// made for ever, so they are taken out, and a further rank is sought for what recursion is left.
pub fn unranked<'a>(functions: &'a Functions<'a>) -> Vec<Vec<Edge<'a>>> {
    let uses = Uses::of(functions);
    let (mut pending, mut left) = (recursions(functions.edges().collect()), Vec::new());
    while let Some(edges) = pending.pop() {
        let lowers = lowering(functions, &uses, &edges);
        if lowers.contains(&true) {
            let level = edges.into_iter().zip(lowers).filter(|own| !own.1).map(|own| own.0);
            pending.extend(recursions(level.collect()));
        } else if !size_change::terminates(functions, &edges) {
            left.push(edges);
        }
    }
    left
}

/// The edges of each strongly connected component.
fn recursions(mut edges: Vec<Edge>) -> Vec<Vec<Edge>> {
    let ends = |&(from, path): &Edge| (from, path.last_call().function);
    let components = Components::of(edges.iter().map(ends));
    edges.retain(|edge| components.together(edge.0, ends(edge).1));
    edges.sort_by_key(|edge| components.number(edge.0));
    edges.chunk_by(|a, b| components.together(a.0, b.0)).map(<[_]>::to_vec).collect()
}

/// Which edges lower a rank that none of them raises.
fn lowering<'a>(functions: &'a Functions<'a>, uses: &'a Uses, edges: &[Edge]) -> Vec<bool> {
    let mut system = System::new(functions, uses);
    let rules = edges.iter().map(|&(function, path)| Rule::edge(function, path));
    let margins = system.add_edges(rules).into_iter().map(|mut fall: Sum| {
        let margin = system.cone.unknown(Name::Surplus(fall.clone()));
        fall.add(margin, -1);
        system.cone.require(fall);
        margin
    });
    let margins: Vec<_> = margins.collect();
    system.cone.positive(&margins)
}
