//! Checks datum labels. It looks at data and not tokens, so a label inside a comment does not count.

use rustc_hash::FxHashSet;

use super::{Datum, Kind};
use crate::diagnostic::{Diagnostic, Result};

/// Each `#n#` must follow a `#n=` of the same top-level datum, which labels something else.
pub fn check(whole: &Datum) -> Result<()> {
    // `bare` holds the labels that have been read since the last datum began.
    let (mut defined, mut bare) = (FxHashSet::default(), Vec::new());
    let mut pending = vec![whole];
    while let Some(datum) = pending.pop() {
        match datum.kind {
            Kind::Labelled(label, _) => {
                defined.insert(label);
                bare.push(label);
            }
            Kind::Reference(label) if bare.contains(&label) => {
                let message = format!("the label `#{label}=` stands for nothing but itself");
                return Err(Diagnostic::error(datum.span, message));
            }
            Kind::Reference(label) if !defined.contains(&label) => {
                let message = format!("no `#{label}=` comes before `#{label}#` in this datum");
                return Err(Diagnostic::error(datum.span, message));
            }
            _ => bare.clear(),
        }
        pending.extend(datum.children().iter().rev());
    }
    Ok(())
}
