//! Which objects a program can tell apart by identity, and what keeps each of them one object.
//!
//! A literal in the residual is a copy, and so is a partly static object once it has passed a memo
//! point. That is harmless unless the program compares objects. If it does:
//!
//! - What the program builds and hands to the residual is built in the residual.
//! - A constant that it hands to the residual is built there once, at top level.
//! - Memo points tell equal static values apart by how they share their parts.

use rustc_hash::FxHashSet;

use super::{Action, BindingTimes, CauseId, Site, Value};
use crate::cogen::source::{Callable, Class, Kind, Operator, ProcedureId, Use};

/// What has been found out about identity. Like any decision, it is never taken back.
#[derive(Default)]
pub struct Identity {
    /// Whether the extension may compare two objects as `eq?` does.
    pub is_compared_statically: bool,
    /// Whether the residual may.
    pub is_compared_dynamically: bool,
    /// Whether the residual may compare two procedures or records, as `equal?` does too.
    pub compares_procedures: bool,
    /// Whether the residual may keep an object that was static.
    has_escaped: bool,
    /// The sites that run once, and whose objects are therefore treated as constants.
    pub constant_sites: FxHashSet<Site>,
}

impl Identity {
    /// Whether the residual could tell a static object from a copy of it.
    pub fn is_visible(&self) -> bool {
        self.is_compared_dynamically && self.has_escaped
    }
}

impl BindingTimes<'_> {
    pub fn identity(&self) -> &Identity {
        &self.decisions.identity
    }

    fn update_identity(&mut self, update: impl FnOnce(&mut Identity)) {
        let state = |identity: &Identity| {
            (identity.is_compared_dynamically, identity.compares_procedures, identity.is_visible())
        };
        let before = state(self.identity());
        update(&mut self.decisions.identity);
        if state(self.identity()) != before {
            self.restart();
        }
    }

    /// Whether objects must be followed through library procedures.
    pub(super) fn follows_objects(&self) -> bool {
        self.identity().is_visible() || self.remedies.return_shapes()
    }

    /// Code is needed for this value, at a place that can build a copy of it.
    pub(super) fn lift_or_copy(&mut self, value: &Value, usage: Use, cause: CauseId) {
        self.lift(value, usage, true, cause);
    }

    /// Code is needed for this value. What a literal cannot stand for is built in the residual.
    pub(super) fn lift(&mut self, value: &Value, usage: Use, may_copy: bool, cause: CauseId) {
        // Through a mixed operand, an object can meet itself in a comparison that is residual.
        let escapes = usage == Use::Kept || usage == Use::Compared && value.is_mixed();
        if escapes && !value.is_code() && value.may_be_object() {
            self.update_identity(|identity| identity.has_escaped = true);
        }
        // The extension decides what to do about a mixed value.
        if value.is_dynamic() {
            return;
        }
        let keeps_identity = usage != Use::Read && self.identity().is_visible();
        if !may_copy {
            self.examined.include(value);
        }
        for &id in &value.objects {
            let contents = self.contents(&Value::object(id));
            // Building one object in the residual would make the data beside it dynamic too.
            let is_constant = value.data
                && contents.objects.iter().all(|id| !self.objects[id.index()].is_repeated);
            let is_wanted = self.remedies.copies
                || self.remedies.copies_result && self.result_cause == Some(cause);
            let is_copied = may_copy && is_wanted && !keeps_identity && self.can_copy(&contents);
            if (!contents.is_plain() || contents.unspecified) && !is_copied
                || keeps_identity && !is_constant
                || usage != Use::Read && contents.objects.iter().any(|&id| self.may_be_changed(id))
            {
                self.build_in_residual(id, cause);
            } else if keeps_identity {
                self.decisions.identity.constant_sites.insert(self.objects[id.index()].site);
            }
        }
    }

    /// Whether an operator may compare two objects when it is given these operands.
    fn may_compare(&self, site: Site, operator: Operator, values: &[Value]) -> bool {
        let operands = self.source[site.term].operands.iter().zip(values);
        // A list that is searched is not compared itself.
        let is_search = operator.class != Class::Comparison;
        let objects = operands.filter(|&(&term, value)| {
            value.may_be_object() && !(is_search && self.source.is_atom_list(term))
        });
        // With fewer operands, it compares the parts of one, or makes a table that compares.
        (operator.signature.identifies || operator.signature.equates)
            && (values.len() < 2 || objects.count() > 1)
    }

    /// Before a comparison: what the extension does not hold as one object is left to the residual.
    pub(super) fn prepare_comparison(&mut self, site: Site, operator: Operator, values: &[Value]) {
        let settled = |it: &Value| it.dynamic.map_or_else(|| it.clone(), Value::code);
        let values = &values.iter().map(settled).collect::<Vec<_>>();
        if self.remedies.return_shapes()
            && operator.signature.identifies
            && self.may_compare(site, operator, values)
        {
            self.spare_copies(site, operator, values);
        }
        let is_at_risk = |value: &&Value| {
            let contents = self.contents(value);
            contents.structures || operator.signature.identifies && !contents.is_plain()
        };
        if !self.may_compare(site, operator, values)
            || values.iter().filter(is_at_risk).count() < values.len().clamp(1, 2)
        {
            return;
        }
        let cause = self.cause(self.source[site.term].span, "its identity is tested", None);
        for &id in values.iter().flat_map(|value| &value.objects) {
            if !self.contents(&Value::object(id)).is_plain() {
                self.build_in_residual(id, cause);
            }
        }
    }

    /// An object that has come back from the residual is a copy, so it cannot be compared statically
    /// with itself.
    fn spare_copies(&mut self, site: Site, operator: Operator, values: &[Value]) {
        let mut seen = FxHashSet::default();
        for value in values {
            let objects = match operator.class {
                Class::Comparison => value.objects.to_vec(),
                _ => self.contents(value).objects,
            };
            for id in objects.into_iter().filter(|&id| !seen.insert(id) || values.len() < 2) {
                let cause = self.cause(self.source[site.term].span, "its identity is tested", None);
                self.build_in_residual(id, cause);
            }
        }
    }

    /// Notes the comparisons of an operator that has been given this action.
    pub(super) fn note_comparison(
        &mut self,
        site: Site,
        operator: Operator,
        values: &[Value],
        action: &Action,
    ) {
        if self.may_compare(site, operator, values) {
            match action {
                Action::Residual | Action::Spread => self.note_residual_use(operator),
                Action::Static | Action::CallBack(_) => self.note_static_use(operator),
                _ => {}
            }
        }
    }

    pub(super) fn note_static_use(&mut self, operator: Operator) {
        self.decisions.identity.is_compared_statically |= operator.signature.identifies;
    }

    /// The residual may call this operator on anything.
    pub(super) fn note_residual_use(&mut self, operator: Operator) {
        let signature = operator.signature;
        self.update_identity(|identity| {
            identity.is_compared_dynamically |= signature.identifies;
            identity.compares_procedures |= signature.identifies || signature.equates;
        });
    }

    /// The procedures that the residual could compare, and would close anew at each mention.
    pub fn copied_procedures(&self) -> FxHashSet<ProcedureId> {
        let notes = self.variants.iter().flat_map(|variant| &variant.notes);
        let copied =
            notes.filter_map(|(term, note)| match (&self.source[*term].kind, &note.action) {
                (&Kind::Closure(Callable::Procedure(id)), Action::Lambda(_)) => {
                    self.source.mentions.contains(term).then_some(id)
                }
                _ => None,
            });
        copied.filter(|_| self.identity().compares_procedures).collect()
    }
}
