//! What stands in the way of `--closed`, once the names have been followed.

use super::tracking::Tracked;
use super::{Inquiry, obstacle};
use crate::diagnostic::Diagnostic;
use crate::semantics::Label;
use crate::syntax::Span;

impl Inquiry<'_> {
    pub(super) fn unbound_names(&self) -> Vec<Diagnostic> {
        let made = self.made();
        let mut all = Vec::from_iter(made.obstacle.map(|(place, text)| obstacle(place, text)));
        all.extend(made.escaping.iter().flatten().map(|&site| {
            let (place, message) =
                (self.place(site), "a name that is made here was not shown to be bound");
            let escape = self.escape(site).filter(|own| own.0 != place);
            *escape.into_iter().fold(Diagnostic::warning(place, message), |all, (place, text)| {
                all.label(place, text)
            })
        }));
        if !made.escaping.is_empty() && !self.has_binders() {
            all.insert(
                0,
                obstacle(self.entry(), "this was not seen to build any of Scheme's binding forms"),
            );
        }
        if made.escaping.contains(&None) {
            all.push(match made.opened {
                Some(place) => {
                    obstacle(place, "this may take apart a form that binds a generated name")
                }
                None => {
                    obstacle(self.entry(), "the output may put a generated name under `quasiquote`")
                }
            });
        }
        if all.is_empty() && self.makes_names_in_loading() && self.reaches_code(Tracked::Loaded) {
            let message = "a name that is made while the program is loaded may reach this output";
            all.push(obstacle(self.entry(), message));
        }
        all
    }

    /// Whether such a symbol may be in an output, outside quoted data.
    pub(super) fn reaches_code(&self, tracked: Tracked) -> bool {
        let findings = self.track(tracked);
        findings.obstacle.is_some() || !findings.escaping.is_empty()
    }

    /// The likeliest place for a name to leave its scope, and how.
    pub(super) fn escape(&self, site: Label) -> Option<(Span, &'static str)> {
        let made = self.made();
        let stored =
            made.stored.get(&site).map(|&place| (place, "it may escape through this store"));
        let returned =
            made.returned.get(&site).map(|&place| (place, "it may escape in this result"));
        stored.or(returned).filter(|own| own.0.is_known())
    }

    pub(super) fn place(&self, site: Label) -> Span {
        self.made().sites.get(&site).copied().filter(|own| own.is_known()).unwrap_or(self.entry())
    }

    pub(super) fn entry(&self) -> Span {
        self.solved.code.globals[self.solved.target.entry.index()].span
    }
}
