//! Datum labels. These functions look at data and not tokens, so a label in a comment does not count.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Datum, Kind};
use crate::diagnostic::{Diagnostic, Result};
use crate::support::deeper;

/// Each `#n#` must follow a `#n=` of the same top-level datum, which labels something else.
pub fn check(whole: &Datum) -> Result<()> {
    // `bare` holds the labels that have been read since the last datum began.
    let (mut defined, mut bare) = (FxHashSet::default(), Vec::new());
    for datum in whole.parts() {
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
    }
    Ok(())
}

/// Forms that are `equal?` to these, in which no label reaches from one form or one quotation into
/// another. Each gets its own copy of what it refers to, so that a program of them can be loaded.
pub fn with_local_labels(forms: &[Datum]) -> Vec<Datum> {
    let labelled = forms.iter().flat_map(Datum::parts).filter_map(|part| match &part.kind {
        Kind::Labelled(label, inner) => Some((*label, &inner[0])),
        _ => None,
    });
    let mut copier = Copier { labelled: labelled.collect(), count: 0 };
    if copier.labelled.is_empty() {
        return forms.to_vec();
    }
    forms.iter().map(|form| copier.copy(form, &mut FxHashMap::default(), true)).collect()
}

struct Copier<'a> {
    labelled: FxHashMap<u32, &'a Datum>,
    count: u32,
}

impl Copier<'_> {
    /// `scope` has the new number of each label that may be referred to here.
    fn copy(&mut self, datum: &Datum, scope: &mut FxHashMap<u32, u32>, is_code: bool) -> Datum {
        let kind = match datum.kind {
            Kind::List(_) if is_code && datum.keyword() == "quote" => {
                return self.copy(datum, &mut FxHashMap::default(), false);
            }
            Kind::Labelled(old, _) | Kind::Reference(old) => match scope.get(&old) {
                Some(&new) => Kind::Reference(new),
                None => {
                    let new = self.count;
                    self.count += 1;
                    scope.insert(old, new);
                    let inner = deeper(|| self.copy(self.labelled[&old], scope, false));
                    Kind::Labelled(new, vec![inner].into())
                }
            },
            _ => {
                let is_code = is_code && matches!(datum.kind, Kind::List(_) | Kind::Dotted(_));
                let each = |part| deeper(|| self.copy(part, scope, is_code));
                return datum.with_children(datum.children().iter().map(each).collect());
            }
        };
        Datum { kind, span: datum.span }
    }
}
