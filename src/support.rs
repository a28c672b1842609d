//! Small tools that every layer uses: recursion that cannot overflow, typed indices, and cycles.

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::{DiGraphMap, NodeTrait};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Runs `work`, first moving to a fresh stack segment if this one is nearly full.
///
/// Every function that recurses as deep as its input wraps its body in this.
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 * 1024, 8 * 1024 * 1024, work)
}

/// Declares a `u32` index into an arena.
macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}
pub(crate) use id;

/// Lets a type be indexed by the ids of the arenas that it holds.
macro_rules! arenas {
    ($owner:ty { $($field:tt[$id:ty]: $item:ty),* $(,)? }) => {$(
        impl std::ops::Index<$id> for $owner {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }
    )*};
}
pub(crate) use arenas;

/// Whether `word` is one of `words`, which spaces separate.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_whitespace().any(|other| other == word)
}

/// The strongly connected components of a graph.
pub struct Components<N>(FxHashMap<N, usize>);

impl<N: NodeTrait> Components<N> {
    pub fn of(edges: impl Iterator<Item = (N, N)>) -> Self {
        let graph = DiGraphMap::<N, (), FxBuildHasher>::from_edges(edges);
        let components = kosaraju_scc(&graph).into_iter().enumerate();
        Self(
            components
                .flat_map(|(index, nodes)| nodes.into_iter().map(move |n| (n, index)))
                .collect(),
        )
    }

    /// The number of a node's component.
    pub fn number(&self, node: N) -> Option<usize> {
        self.0.get(&node).copied()
    }

    /// Whether each leads to the other. A node with no edge is in no component.
    pub fn together(&self, a: N, b: N) -> bool {
        self.0.get(&a).is_some_and(|component| Some(component) == self.0.get(&b))
    }
}
