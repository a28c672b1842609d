//! The binding times of operators.

use super::{Action, BindingTimes, Shape, Site, Value};
use crate::cogen::source::{Callable, Class, Kind, Made, Operator, ProcedureId, TermId};
use crate::diagnostic::Diagnostic;
use crate::syntax::Span;

impl BindingTimes<'_> {
    pub(super) fn operate(
        &mut self,
        site: Site,
        operator: Operator,
        unfolding: Option<ProcedureId>,
        values: &[Value],
    ) -> (Value, Action) {
        let (name, term) = (operator.name, &self.source[site.term]);
        let dynamic = values.iter().find_map(|value| value.dynamic);
        if operator.sees_identity() && !term.operands.iter().any(|&id| self.is_atomic(id)) {
            self.compare_objects(site, values);
        }
        if let Some(answer) = self.at_specialization(site, operator, values) {
            return answer;
        }
        if let Some(answer) = self.unfolded(site, operator, unfolding, values) {
            return answer;
        }
        if let Some(&cause) = self.decisions.residual_sites.get(&site) {
            values.iter().for_each(|value| self.escape(value, cause));
            return (Value::code(cause), Action::Residual);
        }
        let inner = values.iter().find_map(|value| self.contents(value).code);
        let (text, because) = match (operator.class, self.mutator(operator.class)) {
            (Class::Abort, _) => return self.abort(site, values),
            (Class::Effect(changed), _) => {
                if changed.is_some() && values.first().is_some_and(|target| !target.is_dynamic()) {
                    self.refusals.push(*static_target(operator, term.span));
                }
                (format!("`{name}` has an effect"), None)
            }
            (_, Some(mutator)) => {
                let cause = self.cause(self.source[mutator].span, "this changes one", None);
                (format!("`{name}` makes a kind of object that is changed"), Some(cause))
            }
            _ if dynamic.is_some() => (format!("`{name}` has a dynamic operand"), dynamic),
            _ if inner.is_some() => (
                format!("`{name}` needs the whole of an operand that holds a dynamic value"),
                inner,
            ),
            _ => (format!("`{name}` is left to the residual"), None),
        };
        self.residual(site, text, because, values)
    }

    /// The answer, if the operator can run.
    fn at_specialization(
        &mut self,
        site: Site,
        operator: Operator,
        values: &[Value],
    ) -> Option<(Value, Action)> {
        let term = &self.source[site.term];
        if self.decisions.residual_sites.contains_key(&site)
            || self.mutator(operator.class).is_some()
        {
            return None;
        }
        let value = match operator.class {
            Class::Cons => return Some(self.construct(site, Shape::Pair, values)),
            Class::Construct(structure) => {
                return Some(self.construct(site, Shape::Structure(structure), values));
            }
            Class::List => return Some(self.list(site, values)),
            _ if values.iter().any(Value::is_dynamic) => return None,
            Class::Path(letters) => return Some(self.follow(site, letters, &values[0])),
            Class::Select(structure, index) => {
                self.select(&values[0], Shape::Structure(structure), index, term.span)
            }
            Class::Is(structure) if !structure.is_record => {
                // It looks at the head of whatever list it is given.
                let pairs = values[0].objects.iter().map(|id| &self.objects[id.index()]);
                let mut heads = pairs.filter(|object| object.shape == Shape::Pair);
                heads.all(|pair| !pair.fields[0].is_dynamic()).then(Value::data)?
            }
            Class::Test | Class::Is(_) => Value::data(),
            Class::Comparison if term.operands.iter().any(|&id| self.source.is_atom(id)) => {
                Value::data()
            }
            Class::Comparison => self.pure(site, Made::Nothing, values)?,
            Class::Pure(_)
                if operator.may_call_back() && values.iter().any(|v| self.may_be_procedure(v)) =>
            {
                let action = self.call_back(site, values)?;
                return Some((self.fresh(site, operator), action));
            }
            Class::Pure(_) if !operator.stores() && values.iter().any(|v| self.is_procedure(v)) => {
                return None;
            }
            Class::Pure(made) => match self.pure(site, made, values)? {
                value if value.objects.is_empty() => self.fresh(site, operator),
                value => value,
            },
            Class::Dynamic | Class::Effect(_) | Class::Abort => return None,
        };
        Some((value, Action::Static))
    }

    fn follow(&mut self, site: Site, letters: &str, start: &Value) -> (Value, Action) {
        let (span, mut value) = (self.source[site.term].span, start.clone());
        for (done, letter) in letters.bytes().rev().enumerate() {
            if value.is_dynamic() {
                return (value, Action::Split(done));
            }
            value = self.select(&value, Shape::Pair, usize::from(letter == b'd'), span);
        }
        (value, Action::Static)
    }

    fn construct(&mut self, site: Site, shape: Shape, values: &[Value]) -> (Value, Action) {
        let object = self.build(site, 0, shape, values);
        (Value::object(object), Action::Build(self.objects[object.index()].fields.clone()))
    }

    fn list(&mut self, site: Site, values: &[Value]) -> (Value, Action) {
        let (mut list, mut fields) = (Value::data(), vec![Value::default(); values.len()]);
        for (index, value) in values.iter().enumerate().rev() {
            let pair = self.build(site, index, Shape::Pair, &[value.clone(), list]);
            fields[index] = self.objects[pair.index()].fields[0].clone();
            list = Value::object(pair);
        }
        (list, Action::Build(fields))
    }

    /// A field of whatever has this shape. A `defconstr` value and a list can pass for each other.
    fn select(&mut self, value: &Value, shape: Shape, index: usize, at: Span) -> Value {
        let is_list = |shape| match shape {
            Shape::Structure(structure) => !structure.is_record,
            _ => shape == Shape::Pair,
        };
        let mut fields: Vec<_> = value.data.then(Value::data).into_iter().collect();
        for &id in &value.objects {
            let object = &self.objects[id.index()];
            if object.shape == shape {
                fields.extend(object.fields.get(index).cloned());
            } else if object.shape == Shape::Blob {
                fields.push(object.fields[0].clone());
            } else if is_list(shape)
                && is_list(object.shape)
                && [shape, object.shape].contains(&Shape::Pair)
            {
                if !self.contents(&Value::object(id)).is_plain() {
                    let cause =
                        self.cause(at, "it is used both as a list and as a structure", None);
                    self.build_in_residual(id, cause);
                }
                fields.push(Value::data());
            }
        }
        // With no field to read it fails, and any static value will do.
        if fields.is_empty() { Value::data() } else { self.read(&fields, at) }
    }

    /// A first-order procedure runs if no code is inside its operands.
    fn pure(&mut self, site: Site, made: Made, values: &[Value]) -> Option<Value> {
        let mut all = Value::data();
        values.iter().for_each(|value| all.include(value));
        let contents = self.contents(&all);
        if contents.code.is_some() {
            return None;
        }
        if made == Made::Nothing || contents.is_plain() && !contents.unspecified {
            return Some(Value::data());
        }
        all.unspecified = contents.unspecified;
        contents.objects.iter().for_each(|&id| all.include(&Value::object(id)));
        let blob = Value::object(self.build(site, 0, Shape::Blob, &[all.clone()]));
        all.include(&blob);
        self.build(site, 0, Shape::Blob, &[all.clone()]);
        Some(all)
    }

    /// The plain data that a library procedure gives. A new list or vector has an identity.
    fn fresh(&mut self, site: Site, operator: Operator) -> Value {
        let (shape, fields) = match operator.class {
            _ if operator.relays() => return Value::data(),
            Class::Pure(Made::Pairs) => (Shape::Pair, 2),
            Class::Pure(Made::Vectors) => (Shape::Blob, 1),
            _ => return Value::data(),
        };
        // At index 0 is what the site builds when its operands are not plain.
        let object = self.build(site, 1, shape, &vec![Value::data(); fields]);
        Value { data: true, ..Value::object(object) }
    }

    /// A higher-order procedure runs if it is handed a named procedure or lambda that maps data to
    /// data, and nothing else but data.
    fn call_back(&mut self, site: Site, values: &[Value]) -> Option<Action> {
        let source = self.source;
        let (operands, mut callees) = (&source[site.term].operands, Vec::new());
        let is_data = |this: &Self, value: &Value| {
            let contents = this.contents(value);
            !value.is_code() && contents.is_plain() && !contents.unspecified
        };
        let is_closure = |&operand: &TermId| matches!(source[operand].kind, Kind::Closure(_));
        // A second procedure might be a seed or an element, and be kept rather than called.
        if operands.iter().filter(|id| is_closure(id)).count() > 1
            || !operands
                .iter()
                .zip(values)
                .all(|(id, value)| is_closure(id) || is_data(self, value))
        {
            return None;
        }
        for (&operand, value) in operands.iter().zip(values) {
            callees.push(match source[operand].kind {
                Kind::Closure(Callable::Operator(id)) if !self.can_run(source[id].class) => {
                    return None;
                }
                Kind::Closure(Callable::Procedure(procedure)) => {
                    let closure = value.objects.first().filter(|_| !source[procedure].has_rest)?;
                    let mut arguments = self.objects[closure.index()].fields.clone();
                    arguments.resize(source[procedure].parameters.len(), Value::data());
                    let (result, callee) = self.call(site, None, procedure, &arguments);
                    let takes_data =
                        self.variants[callee.index()].parameters.iter().all(|p| !p.is_dynamic());
                    if !takes_data || !result.is_never() && !is_data(self, &result) {
                        return None;
                    }
                    Some(callee)
                }
                _ => None,
            });
        }
        Some(Action::CallBack(callees))
    }

    fn can_run(&self, class: Class) -> bool {
        let is_record = matches!(class, Class::Construct(structure) if structure.is_record);
        let is_residual = matches!(class, Class::Dynamic | Class::Effect(_) | Class::Abort);
        !is_record && !is_residual && self.mutator(class).is_none()
    }

    fn may_be_procedure(&self, value: &Value) -> bool {
        value.objects.iter().any(|&id| self.is_procedure(&Value::object(id)))
    }

    fn is_procedure(&self, value: &Value) -> bool {
        let is_closure = |shape| matches!(shape, Shape::Closure(_));
        !value.data && value.objects.iter().all(|id| is_closure(self.objects[id.index()].shape))
    }

    /// The program ends here, so a partly static list may be rebuilt for the message.
    fn abort(&mut self, site: Site, values: &[Value]) -> (Value, Action) {
        let cause = self.cause(self.source[site.term].span, "it is part of an error", None);
        for value in values {
            if self.contents(value).structures {
                self.escape(value, cause);
            }
        }
        (Value::default(), Action::Residual)
    }

    /// A term that changes the kind of object that this operator makes.
    pub(super) fn mutator(&self, class: Class) -> Option<TermId> {
        let made = match class {
            Class::Construct(structure) if structure.is_record => Made::Records(structure),
            Class::Cons | Class::List | Class::Construct(_) => Made::Pairs,
            Class::Pure(made) => made,
            _ => return None,
        };
        self.mutated.get(&made).copied()
    }

    /// Whether this is an atom, or a literal whose identity no built object can share.
    fn is_atomic(&self, term: TermId) -> bool {
        matches!(self.source[term].kind, Kind::Constant(_))
    }

    /// A literal is a copy, and so is what holds code once it has passed a memo point. Objects
    /// whose identity is tested may therefore have to be made in the residual.
    fn compare_objects(&mut self, site: Site, values: &[Value]) {
        let may_be_object = |value: &Value| value.is_dynamic() || !value.objects.is_empty();
        if !values.iter().all(may_be_object) {
            return;
        }
        let is_residual = values.iter().any(Value::is_dynamic);
        if is_residual && !std::mem::replace(&mut self.decisions.identity_matters, true) {
            self.restart();
        }
        let cause = self.cause(self.source[site.term].span, "its identity is tested", None);
        // Equal keys share a residual procedure, whether or not they are the same object.
        let is_certain = values.iter().all(|value| !value.data);
        for &id in values.iter().flat_map(|value| &value.objects) {
            if let Shape::Closure(Callable::Procedure(procedure)) = self.objects[id.index()].shape {
                self.decisions.compared.insert(procedure);
            }
            if is_residual || is_certain || !self.contents(&Value::object(id)).is_plain() {
                self.build_in_residual(id, cause);
            }
        }
    }
}

fn static_target(operator: Operator, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("`{}` changes a static value", operator.name))
        .note("static arguments and literals are constants of the residual program")
        .help("make the argument dynamic in `--bt`, or change a copy of it")
}
