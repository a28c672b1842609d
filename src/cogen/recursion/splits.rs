//! Finds the nodes that may return more than once, for each shape or outcome. What follows such a
//! node is under dynamic control, though no dynamic conditional is around it.

use rustc_hash::FxHashSet;

use crate::cogen::staged::{Kind, Node, NodeId, Staged};

/// The ways to return more than once.
#[derive(Clone, Copy, Default)]
pub struct Returns {
    /// For each outcome of a test.
    pub by_outcome: bool,
    /// For each shape that a conditional or a residual procedure gives.
    pub by_shape: bool,
    /// For each shape that has been cut off.
    pub by_cut: bool,
}

impl Returns {
    pub fn with(self, other: Self) -> Self {
        Self {
            by_outcome: self.by_outcome || other.by_outcome,
            by_shape: self.by_shape || other.by_shape,
            by_cut: self.by_cut || other.by_cut,
        }
    }

    /// A cut only stands for a static value, so it brings in no dynamic test of the source.
    pub fn is_dynamic_choice(self) -> bool {
        self.by_outcome || self.by_shape
    }
}

pub struct Splits([FxHashSet<NodeId>; 3]);

impl Splits {
    pub fn of(staged: &Staged) -> Self {
        // Code takes in the returns within it, unless it leaves changes to the store behind.
        let takes_in = |id, node: &Node| node.is_code && !staged.writing.contains(&id);
        let kinds: [fn(&Node) -> bool; 3] = [
            |node| node.kind == Kind::Split,
            |node| matches!(node.kind, Kind::Join(_)),
            |node| matches!(node.kind, Kind::Reopen { .. }),
        ];
        Self(kinds.map(|is_kind| staged.above(is_kind, takes_in)))
    }

    pub fn at(&self, node: NodeId) -> Returns {
        let [by_outcome, by_shape, by_cut] = self.0.each_ref().map(|all| all.contains(&node));
        Returns { by_outcome, by_shape, by_cut }
    }
}
