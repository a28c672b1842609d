//! Interned names.

use std::fmt;
use std::sync::LazyLock;

use lasso::{Key, Spur, ThreadedRodeo};
use rustc_hash::FxBuildHasher;

static NAMES: LazyLock<ThreadedRodeo<Spur, FxBuildHasher>> =
    LazyLock::new(|| ThreadedRodeo::with_hasher(FxBuildHasher));

/// A name, compared in constant time.
///
/// Its number depends on what the process has interned before, so no output may depend on the
/// order of a hash table keyed by symbols. `Ord` is alphabetical.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol(Spur);

impl Symbol {
    pub fn new(name: &str) -> Self {
        Self(NAMES.get_or_intern(name))
    }

    pub fn as_str(self) -> &'static str {
        NAMES.resolve(&self.0)
    }

    /// The number that [`Symbol::from_number`] takes back.
    pub fn number(self) -> u32 {
        self.0.into_usize() as u32
    }

    pub fn from_number(number: u32) -> Self {
        Self(Spur::try_from_usize(number as usize).unwrap_or_default())
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

/// The bare name, without the bars that writing it as data may need.
impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
