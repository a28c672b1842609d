//! The library's interface. Its types are its own, so that the rest of the crate can change.
//!
//! | Files | Job |
//! |---|---|
//! | `program`, `limits`, `generator` | A program with its settings, and the same once it is loaded |
//! | `datum`, `grammar`, `rules`, `diagnostic` | The values that go in and come out |
//! | `claims`, `size`, `text`, `validation` | Each kind of question, with its answers |
//! | `session` | Files in memory, and the driver's workspace for each call. It is not public |

mod claims;
mod datum;
mod diagnostic;
mod generator;
mod grammar;
mod limits;
mod program;
mod rules;
mod session;
mod size;
mod text;
mod validation;

pub use claims::{Claim, Conditions, Judgement, Verdict, Witness};
pub use datum::{Datum, DatumKind};
pub use diagnostic::{Diagnostic, Error, Place, Remark, Severity};
pub use generator::Generator;
pub use grammar::Grammar;
pub use limits::Limits;
pub use program::{BindingTime, Dialect, Program};
pub use rules::{Alternative, Element, Pattern, PatternKind, Rule};
pub use size::{Family, Growth, Member, Size};
pub use text::{Syntax, TextGrammar};
pub use validation::{Behaviour, Equivalence, Validation};
