//! Library procedures that need only the spine of a list, or only to know which procedure they call.

use rustc_hash::FxHashSet;

use super::operations::Operation;
use super::values::ObjectId;
use super::{Action, BindingTimes, Shape, Site, Value};
use crate::cogen::source::{Callable, Class, Kind, Made, Operands, ProcedureId};

impl BindingTimes<'_> {
    /// The answer, if an operator that cannot run can be done step by step instead.
    pub(super) fn unfolded(&mut self, operation: Operation) -> Option<(Value, Action)> {
        let Operation { site, operator, unfolding, values } = operation;
        let is_free =
            !self.decisions.residual_sites.contains_key(&site) && self.mutator(operator).is_none();
        let has_spine = |value| self.elements(value).is_some();
        let unfolds = match (operator.name.as_str(), values) {
            ("apply", [_, _]) if !operator.is_declared => {
                return self.spread(site, values);
            }
            _ if unfolding.is_none() || self.source.unfolds_to_cells(unfolding) => false,
            ("call-with-values", _) => return self.receive(site, unfolding?, values),
            ("length" | "list?" | "last" | "reverse", [list]) => is_free && has_spine(list),
            ("list-ref" | "list-tail" | "list-head" | "take" | "drop", [list, count]) => {
                is_free && has_spine(list) && !count.is_dynamic()
            }
            ("append" | "append-reverse", [lists @ .., _]) => {
                let has_code = |value| self.contents(value).code.is_some();
                is_free && lists.iter().all(has_spine) && values.iter().any(has_code)
            }
            ("assoc", _) if !self.remedies.return_shapes() => false,
            ("assq" | "assv" | "assoc", [key, list]) => {
                let entries = self.elements(list).filter(|_| is_free && !key.is_dynamic());
                entries.is_some_and(|entries| entries.iter().all(|entry| self.has_key(entry)))
            }
            ("acons" | "alist-cons" | "cons*", [.., tail]) => is_free && !tail.is_dynamic(),
            ("map" | "for-each", [procedure, first, second])
            | (_, [procedure, _, first, second]) => {
                !procedure.is_dynamic() && [first, second].iter().any(|list| !list.is_dynamic())
            }
            (_, [procedure, .., list]) => !procedure.is_dynamic() && !list.is_dynamic(),
            _ => false,
        };
        let (result, action) = self.unfold(site, unfolding.filter(|_| unfolds)?, values);
        // If the new list is wanted as code, one call builds it more briefly.
        let is_copy =
            matches!(operator.class, Class::Pure(Made::Pairs)) && !operator.may_call_back();
        if let Some(because) = result.dynamic.filter(|_| is_copy) {
            self.leave(site, "this list is built in the residual", because);
        }
        Some((result, action))
    }

    /// What the elements of a list can be, if no part of its spine is code.
    pub(super) fn elements(&self, list: &Value) -> Option<Vec<Value>> {
        let (mut elements, mut tails, mut seen) = (Vec::new(), vec![list], FxHashSet::default());
        while let Some(tail) = tails.pop() {
            if tail.is_dynamic() {
                return None;
            }
            for &id in tail.objects.iter().filter(|&&id| seen.insert(id)) {
                let object = &self.objects[id.index()];
                match object.shape {
                    Shape::Pair => tails.push(&object.fields[1]),
                    Shape::Blob => {}
                    _ => continue,
                }
                elements.push(object.fields[0].clone());
            }
        }
        Some(elements)
    }

    fn has_key(&self, entry: &Value) -> bool {
        let mut objects = entry.objects.iter().map(|id| &self.objects[id.index()]);
        !entry.is_dynamic()
            && objects.all(|object| object.shape != Shape::Pair || !object.fields[0].is_dynamic())
    }

    /// `apply` of a static procedure calls it. Of any other, it leaves a plain call in the residual.
    fn spread(&mut self, site: Site, values: &[Value]) -> Option<(Value, Action)> {
        let (source, term) = (self.source, &self.source[site.term]);
        let elements = self.elements(&values[1]);
        let is_named =
            matches!(source[term.operands[0]].kind, Kind::Closure(Callable::Operator(_)));
        let can_enter = values[0].objects.iter().all(|id| match self.objects[id.index()].shape {
            Shape::Closure(callable) => {
                source.entry(callable, Operands::Listed).is_some()
                    && (elements.is_some() || matches!(callable, Callable::Operator(_)))
            }
            _ => true,
        });
        // A rest list is new, which matters if pairs can change.
        let has_rest = |id: &ObjectId| matches!(self.objects[id.index()].shape, Shape::Closure(Callable::Procedure(it)) if source[it].has_rest);
        let is_copied = self.mutated.contains_key(&Made::Pairs)
            && (!self.is_stored(Made::Pairs) || values[0].objects.iter().any(has_rest));
        if !is_named && !is_copied && !values[0].is_dynamic() && can_enter {
            return Some(self.apply(site, values, Operands::Listed));
        }
        let contents = self.contents(&values[1]);
        let mut parts = elements.filter(|_| !contents.unspecified)?;
        self.examined.include(&values[1]);
        parts.push(values[0].clone());
        let because = values[0].dynamic.or(contents.code);
        let (value, _) = self.residual(site, "`apply` has a dynamic operand", because, &parts);
        Some((value, Action::Spread))
    }

    /// `call-with-values` unfolds unless the producer gives code, which may give any values.
    fn receive(
        &mut self,
        site: Site,
        receiver: ProcedureId,
        values: &[Value],
    ) -> Option<(Value, Action)> {
        if self.decisions.residual_sites.contains_key(&site) {
            return None;
        }
        let (result, callee) = self.call(site, None, receiver, values);
        let production = self.source[self.source[receiver].body].operands[0];
        let note = self.variants[callee.index()].notes.get(&production);
        if let Some(because) = note.and_then(|note| note.value.dynamic) {
            self.leave(site, "these values are received in the residual", because);
        }
        Some((result, Action::Unfold(callee)))
    }
}
