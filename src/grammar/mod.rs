//! Regular tree grammars over Scheme data. Knows nothing of Scheme programs.

mod rules;

pub use rules::*;
