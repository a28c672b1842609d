//! Library procedures that run while specializing, and what their results may hold.

use super::{Action, BindingTimes, Shape, Site, Value};
use crate::builtins::signature::sorts;
use crate::cogen::source::{Callable, Class, Kind, Made, Operator, TermId};

impl BindingTimes<'_> {
    /// The answer, if a pure operator can run: no code may be inside its operands.
    pub(super) fn run(
        &mut self,
        site: Site,
        operator: Operator,
        values: &[Value],
    ) -> Option<(Value, Action)> {
        if operator.may_call_back() && values.iter().any(|value| self.may_be_procedure(value)) {
            return self.call_back(site, operator, values);
        }
        let is_comparison = operator.class == Class::Comparison;
        if !is_comparison && !operator.stores() && values.iter().any(|v| self.is_procedure(v)) {
            return None;
        }
        let contents = values.iter().map(|value| self.contents(value));
        if contents.clone().any(|contents| contents.code.is_some()) {
            return None;
        }
        let is_data = contents.clone().all(|contents| contents.is_plain() && !contents.unspecified);
        let signature = operator.signature;
        if signature.reads != 0 || signature.makes & sorts::OBJECT != 0 {
            // The key of `memq` or `assq` is only compared.
            let skipped =
                usize::from(signature.identifies && !signature.equates && values.len() == 2);
            values.iter().skip(skipped).for_each(|value| self.examined.include(value));
        }
        let value = match operator.class {
            Class::Comparison | Class::Pure(Made::Nothing) => Value {
                counted: !is_comparison && signature.returns != sorts::BOOLEAN,
                ..Value::atom()
            },
            _ if is_data && !self.follows_objects() => self.fresh(site, operator),
            _ => self.made_from(site, operator, values),
        };
        Some((value, Action::Static))
    }

    /// The plain data that a library procedure gives. A new list or vector is an object of its site.
    fn fresh(&mut self, site: Site, operator: Operator) -> Value {
        let (shape, fields) = match operator.class {
            _ if operator.relays() => return Value::data(),
            Class::Pure(Made::Pairs) => (Shape::Pair, 2),
            Class::Pure(Made::Vectors) => (Shape::Blob, 1),
            _ => return Value::data(),
        };
        // At index 0 is what `made_from` builds.
        let mut value = Value::object(self.build(site, 1, shape, &vec![Value::data(); fields]));
        value.include(&Value::data());
        value
    }

    /// Any part of these values, or something new that holds such parts.
    fn made_from(&mut self, site: Site, operator: Operator, values: &[Value]) -> Value {
        let mut all = Value::atom();
        for (position, value) in values.iter().enumerate() {
            let contents = self.contents(value);
            let signature = operator.signature;
            if signature.relays || signature.stores.with(signature.shares).has(position) {
                contents.objects.iter().for_each(|&id| all.include(&Value::object(id)));
                all.unspecified |= contents.unspecified;
                all.compound |= contents.compound;
            }
        }
        if operator.signature.makes & sorts::OBJECT == 0 && !operator.may_call_back() {
            return all;
        }
        let blob = self.build(site, 0, Shape::Blob, &[all.clone()]);
        all.include(&Value::object(blob));
        self.build(site, 0, Shape::Blob, &[all]);
        self.objects[blob.index()].fields[0].clone()
    }

    /// A higher-order procedure runs if it is handed a named procedure or lambda that maps data to
    /// data, and nothing else but data.
    fn call_back(
        &mut self,
        site: Site,
        operator: Operator,
        values: &[Value],
    ) -> Option<(Value, Action)> {
        let source = self.source;
        let (operands, mut callees) = (&source[site.term].operands, Vec::new());
        let is_data = |this: &Self, value: &Value| {
            let contents = this.contents(value);
            !value.is_code() && !value.is_dynamic() && contents.is_plain() && !contents.unspecified
        };
        let is_closure = |&operand: &TermId| matches!(source[operand].kind, Kind::Closure(_));
        let data = operands
            .iter()
            .zip(values)
            .map(|(id, value)| if is_closure(id) { Value::atom() } else { value.clone() });
        let data: Vec<_> = data.collect();
        // A second procedure might be a seed or an element, and be kept rather than called.
        if operands.iter().filter(|id| is_closure(id)).count() > 1
            || !data.iter().all(|value| is_data(self, value))
        {
            return None;
        }
        // Where identity is visible, each object is followed into the procedure and out again.
        let is_followed = self.follows_objects();
        let relay = Operator::library("apply");
        let argument = if is_followed { self.made_from(site, relay, &data) } else { Value::data() };
        let mut results = vec![argument.clone()];
        for (&operand, value) in operands.iter().zip(values) {
            callees.push(match source[operand].kind {
                Kind::Closure(Callable::Operator(id)) if !self.can_run(source[id]) => return None,
                Kind::Closure(Callable::Operator(id))
                    if self.remedies.return_shapes() && source[id].signature.identifies =>
                {
                    return None;
                }
                Kind::Closure(Callable::Operator(id)) => {
                    self.note_static_use(source[id]);
                    None
                }
                Kind::Closure(Callable::Procedure(procedure)) => {
                    let closure = value.objects.first().filter(|_| !source[procedure].has_rest)?;
                    let mut arguments = self.objects[closure.index()].fields.clone();
                    arguments.resize(source[procedure].parameters.len(), argument.clone());
                    let (result, callee) = self.call(site, None, procedure, &arguments);
                    let takes_data =
                        self.variants[callee.index()].parameters.iter().all(|p| !p.is_dynamic());
                    // The library does not expect a procedure to return twice.
                    let may_split =
                        self.remedies.return_shapes() && self.variants[callee.index()].builds_code;
                    if !takes_data || may_split || !result.is_never() && !is_data(self, &result) {
                        return None;
                    }
                    results.push(result);
                    Some(callee)
                }
                _ => None,
            });
        }
        values.iter().for_each(|value| self.examined.include(value));
        let value = if is_followed {
            self.made_from(site, relay, &results)
        } else {
            self.fresh(site, operator)
        };
        Some((value, Action::CallBack(callees)))
    }

    fn can_run(&self, operator: Operator) -> bool {
        let class = operator.class;
        let is_record = matches!(class, Class::Construct(structure) if structure.is_record);
        let is_residual = matches!(class, Class::Dynamic | Class::Effect(_) | Class::Abort);
        let is_changed = operator.kinds_made().iter().any(|kind| self.mutated.contains_key(kind));
        !is_record && !is_residual && !is_changed
    }

    pub(super) fn may_be_procedure(&self, value: &Value) -> bool {
        value.objects.iter().any(|id| self.objects[id.index()].shape.is_closure())
    }

    fn is_procedure(&self, value: &Value) -> bool {
        !value.data && value.objects.iter().all(|id| self.objects[id.index()].shape.is_closure())
    }
}
