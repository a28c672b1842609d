//! An index of where each variable is used, so that let insertion need not search for it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::cogen::staged::{Kind, NodeId, Staged};
use crate::ir::VariableId;

/// Nodes are numbered in preorder, so those under one node are a range of numbers.
pub struct Occurrences {
    ranges: Vec<Range<usize>>,
    /// For each node, the innermost memo point around it.
    memo_points: Vec<Option<NodeId>>,
    /// In preorder.
    uses: FxHashMap<VariableId, Vec<NodeId>>,
}

impl Occurrences {
    pub fn of(staged: &Staged) -> Self {
        let count = staged.nodes.len();
        let (mut ranges, mut memo_points) = (vec![0..0; count], vec![None; count]);
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        let order: Vec<_> = staged.roots().flat_map(|root| staged.within(root)).collect();
        for (number, &node) in order.iter().enumerate().rev() {
            let last = staged[node].children.last();
            ranges[node.index()] = number..last.map_or(number + 1, |last| ranges[last.index()].end);
        }
        for &node in &order {
            let mut around = memo_points[node.index()];
            match staged[node].kind {
                Kind::Local(variable, _) => uses.entry(variable).or_default().push(node),
                Kind::Memo => around = Some(node),
                _ => {}
            }
            staged[node].children.iter().for_each(|child| memo_points[child.index()] = around);
        }
        Self { ranges, memo_points, uses }
    }

    /// How many nodes are under this one, itself included.
    pub fn size(&self, node: NodeId) -> usize {
        self.ranges[node.index()].len()
    }

    /// How often a node uses a variable, where 2 stands for any more than 1. A residual procedure
    /// is handed the variable once, however often its body uses it.
    pub fn count(&self, node: NodeId, variable: VariableId) -> usize {
        let range = |node: NodeId| &self.ranges[node.index()];
        let all = self.uses.get(&variable).map_or(&[][..], Vec::as_slice);
        let [start, end] = [range(node).start, range(node).end]
            .map(|bound| all.partition_point(|&each| range(each).start < bound));
        let [first, .., last] = all[start..end] else { return end - start };
        let around = |inner: &NodeId| self.memo_points[inner.index()];
        let is_one_call = std::iter::successors(around(&first), around)
            .take_while(|&memo| range(node).contains(&range(memo).start))
            .any(|memo| range(memo).contains(&range(last).start));
        if is_one_call { 1 } else { 2 }
    }
}
