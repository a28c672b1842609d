//! Finds the static nodes that may return more than once, for each shape or outcome. What follows
//! such a node is under dynamic control, though no dynamic conditional is around it.

use rustc_hash::FxHashSet;

use crate::cogen::staged::{Kind, NodeId, Staged};
use crate::effort;

pub fn splitting_nodes(staged: &Staged) -> FxHashSet<NodeId> {
    let mut all = FxHashSet::default();
    loop {
        let count = all.len();
        effort::spend(staged.nodes.len());
        // Children are made before their parents.
        for (index, node) in staged.nodes.iter().enumerate().filter(|(_, node)| !node.is_code) {
            let splits = match node.kind {
                Kind::Join(_) | Kind::Split | Kind::Reopen => true,
                Kind::Unfold(callee) => all.contains(&staged.definitions[&callee].body),
                _ => false,
            };
            if splits || node.children.iter().any(|child| all.contains(child)) {
                all.insert(NodeId::from(index));
            }
        }
        if all.len() == count {
            return all;
        }
    }
}
