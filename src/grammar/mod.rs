//! Regular tree grammars over Scheme data. Knows nothing of Scheme programs.
//!
//! A [`Grammar`] is what algorithms work on: binary pairs and unnamed rules. A [`Notation`] is what
//! people read: named rules of S-expressions with `...`. [`present`] and [`parse`] lead from one to
//! the other, and a [`Matcher`] answers for membership in the notation's terms.
//!
//! | Part | Job |
//! |---|---|
//! | `rules`, `notation` | The two forms of a grammar |
//! | `simplify`, `present` | Make a grammar small, and then fit to read, with the same language |
//! | `brief` | A wider grammar that fits on a screen |
//! | `automaton` | The tree automaton behind the next two |
//! | `membership` | Whether a datum is a member, and why |
//! | `inclusion`, `difference` | Whether one language is within another; what it has beyond it |
//! | `smallest`, `samples`, `proper` | Smallest and random members; a grammar made safe to build them from |
//! | `attributes` | Bounds on size, depth and the uses of each operator |

mod attributes;
mod automaton;
mod brief;
mod difference;
pub(crate) mod inclusion;
mod membership;
mod notation;
mod present;
mod proper;
mod rules;
mod samples;
mod simplify;
mod smallest;
#[cfg(test)]
mod tests;

pub use attributes::{Bound, Extent, Operator, attributes, operators};
pub use brief::{Brief, brief};
pub use difference::{Surplus, surplus};
pub use inclusion::{Counterexample, Exhausted, counterexample};
pub use membership::{Coverage, Matcher, Rejection, Step};
pub use notation::*;
pub use present::{LOOP_NAMES, present};
pub use rules::*;
pub use samples::{LARGEST_SAMPLE, samples, samples_up_to};
pub use simplify::{minimize, simplify};
pub use smallest::Smallest;
