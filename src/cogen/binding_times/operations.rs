//! The binding times of operators.

use super::remedies::Loss;
use super::{Action, BindingTimes, CauseId, Shape, Site, Value};
use crate::cogen::source::{Class, Kind, Made, Operator, ProcedureId, TermId, Use};
use crate::diagnostic::Diagnostic;
use crate::syntax::Span;

/// A call of an operator.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    pub site: Site,
    pub operator: Operator,
    /// The library's procedure that does the operator's work step by step, if there is one.
    pub unfolding: Option<ProcedureId>,
    /// The binding times of the operands.
    pub values: &'a [Value],
}

impl BindingTimes<'_> {
    pub(super) fn operate(&mut self, operation: Operation) -> (Value, Action) {
        let Operation { site, operator, unfolding, values } = operation;
        let (name, term) = (operator.name, &self.source[site.term]);
        let dynamic = values.iter().find_map(|value| value.dynamic);
        // Pairs that may be changed are made one by one, so that each has a site.
        let is_stepwise = operator.class == Class::Pure(Made::Pairs) && self.is_stored(Made::Pairs);
        let answer = (self.in_store(operation))
            .or_else(|| is_stepwise.then(|| self.unfolded(operation))?)
            .or_else(|| self.at_specialization(site, operator, values))
            .or_else(|| self.unfolded(operation));
        if let Some(answer) = answer {
            return answer;
        }
        if let Some(&cause) = self.decisions.residual_sites.get(&site) {
            return self.leave_operator(operator, values, cause);
        }
        let inner = values.iter().find_map(|value| self.contents(value).code);
        let (text, because) = match (operator.class, self.mutator(operator)) {
            (Class::Abort, _) => return self.abort(site, values),
            (Class::Effect(changed), _) => {
                let is_changed = |position| match changed {
                    Some(Made::Records(_)) => position == 0,
                    _ => changed.is_some() && operator.signature.changes.has(position),
                };
                let mut targets = values
                    .iter()
                    .enumerate()
                    .filter(|&(position, _)| is_changed(position))
                    .peekable();
                // Changing an atom fails, and may be in a branch that is never taken.
                let is_constant = |target: &Value| {
                    !target.is_dynamic()
                        && target.may_be_object()
                        && (self.remedies.stored.is_empty() || target.objects.is_empty())
                };
                if targets.peek().is_some() && targets.all(|(_, target)| is_constant(target)) {
                    self.refusals.push(*static_target(operator, term.span));
                }
                let is_on_store =
                    operator.access.is_some() || self.source.unfolds_to_cells(unfolding);
                (
                    format!("`{name}` has an effect"),
                    values.first().filter(|_| is_on_store).and_then(|it| it.dynamic),
                )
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
        let cause = self.cause(term.span, text, because);
        let storage = self.storage(operation);
        let is_state =
            matches!(operator.class, Class::Effect(_)) || self.mutator(operator).is_some();
        if storage.is_some() || is_state && because.is_none_or(|_| dynamic != because) {
            self.causes[cause.index()].loss = Some(Loss::State(storage));
        }
        self.causes[cause.index()].operation = Some(site);
        self.leave_operator(operator, values, cause)
    }

    /// The answer, if the operator can run while specializing.
    fn at_specialization(
        &mut self,
        site: Site,
        operator: Operator,
        values: &[Value],
    ) -> Option<(Value, Action)> {
        let term = &self.source[site.term];
        if self.decisions.residual_sites.contains_key(&site) || self.mutator(operator).is_some() {
            return None;
        }
        let value = match operator.class {
            Class::Cons => return Some(self.construct(site, Shape::Pair, values)),
            Class::Construct(structure) => {
                return Some(self.construct(site, Shape::Structure(structure), values));
            }
            Class::List => return Some(self.list(site, values)),
            _ if values.iter().any(Value::is_dynamic) => return None,
            Class::Pure(_) if let Some(letters) = self.element_path(site, operator) => {
                let (value, action) = self.follow(site, letters, &values[0]);
                return matches!(action, Action::Static)
                    .then_some((value, Action::Element(letters)));
            }
            Class::Path(letters) => return Some(self.follow(site, letters, &values[0])),
            Class::Select(structure, index) => {
                self.select(&values[0], Shape::Structure(structure), index, site)
            }
            Class::Is(structure) if !structure.is_record => {
                // It looks at the head of whatever list it is given.
                let pairs = values[0].objects.iter().map(|id| &self.objects[id.index()]);
                let mut heads = pairs.filter(|object| object.shape == Shape::Pair);
                let is_known = heads.all(|pair| !pair.fields[0].is_dynamic() && !pair.has_slot());
                self.examined.include(&values[0]);
                is_known.then(Value::atom)?
            }
            Class::Test if self.confuses(operator, &values[0]) => return None,
            Class::Test | Class::Is(_) => Value::atom(),
            Class::Comparison if term.operands.iter().any(|&id| self.source.is_atom(id)) => {
                Value::atom()
            }
            Class::Comparison | Class::Pure(_) => return self.run(site, operator, values),
            Class::Dynamic | Class::Effect(_) | Class::Abort => return None,
        };
        Some((value, Action::Static))
    }

    /// The letters of the `c...r` that a `list-ref` with a small literal index is.
    fn element_path(&self, site: Site, operator: Operator) -> Option<&'static str> {
        let is_wanted = self.remedies.return_shapes() && operator.name.as_str() == "list-ref";
        let [_, index] = self.source[site.term].operands[..] else { return None };
        match &self.source[index].kind {
            Kind::Constant(index) if is_wanted && !operator.is_declared => {
                "addddddddddd".get(..=index.to_string().parse::<usize>().ok()?)
            }
            _ => None,
        }
    }

    fn follow(&mut self, site: Site, letters: &str, start: &Value) -> (Value, Action) {
        let mut value = start.clone();
        for (done, letter) in letters.bytes().rev().enumerate() {
            if let Some(cause) = value.dynamic {
                self.escape(&value, cause);
                let result = if value.is_mixed() { Value::code(cause) } else { value };
                return (result, Action::Split(done));
            }
            value = self.select(&value, Shape::Pair, usize::from(letter == b'd'), site);
        }
        (value, Action::Static)
    }

    pub(super) fn construct(
        &mut self,
        site: Site,
        shape: Shape,
        values: &[Value],
    ) -> (Value, Action) {
        let object = self.build(site, 0, shape, values);
        (Value::object(object), Action::Build(self.objects[object.index()].fields.clone()))
    }

    fn list(&mut self, site: Site, values: &[Value]) -> (Value, Action) {
        let (mut list, mut fields) = (Value::atom(), vec![Value::default(); values.len()]);
        for (index, value) in values.iter().enumerate().rev() {
            let pair = self.build(site, index, Shape::Pair, &[value.clone(), list]);
            fields[index] = self.objects[pair.index()].fields[0].clone();
            list = Value::object(pair);
        }
        (list, Action::Build(fields))
    }

    /// A field of whatever has this shape. A `defconstr` value and a list can pass for each other.
    pub(super) fn select(
        &mut self,
        value: &Value,
        shape: Shape,
        index: usize,
        site: Site,
    ) -> Value {
        let at = self.source[site.term].span;
        let is_list = |shape| match shape {
            Shape::Structure(structure) => !structure.is_record,
            _ => shape == Shape::Pair,
        };
        let mut fields: Vec<_> = value.compound.then(Value::data).into_iter().collect();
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
                self.examined.include(&Value::object(id));
                fields.push(Value::data());
            }
        }
        // With no field to read it fails, and any static value will do.
        if fields.is_empty() { Value::atom() } else { self.read(&fields, at) }
    }

    /// The program ends here, so a partly static list may be rebuilt for the message.
    fn abort(&mut self, site: Site, values: &[Value]) -> (Value, Action) {
        let cause = self.cause(self.source[site.term].span, "it is part of an error", None);
        let is_sketched = self.sketches_errors();
        for value in values.iter().filter(|_| !is_sketched) {
            if self.contents(value).structures
                || self.program.signal.is_some() && self.identity().is_compared_dynamically
            {
                self.lift_or_copy(
                    value,
                    if self.program.signal.is_some() { Use::Kept } else { Use::Read },
                    cause,
                );
            }
        }
        (Value::default(), Action::Residual)
    }

    /// Whether an error's message may leave out what exists only in the extension.
    pub fn sketches_errors(&self) -> bool {
        self.remedies.return_shapes() && self.program.signal.is_none()
    }

    /// A term that changes a kind of object that this operator makes, unless that kind is static.
    pub(super) fn mutator(&self, operator: Operator) -> Option<TermId> {
        let mut kinds = operator.kinds_made().into_iter().filter(|&kind| !self.is_stored(kind));
        kinds.find_map(|kind| self.mutated.get(&kind)).copied()
    }

    /// What the residual does with an operand of this operator.
    pub fn usage(&self, operator: Operator, position: usize) -> Use {
        operator.usage(position, self.program.signal.is_some())
    }

    /// Leaves an operator to the residual, so that its operands must be code.
    fn leave_operator(
        &mut self,
        operator: Operator,
        values: &[Value],
        cause: CauseId,
    ) -> (Value, Action) {
        for (position, value) in values.iter().enumerate() {
            self.lift_or_copy(value, self.usage(operator, position), cause);
        }
        (Value::code(cause), Action::Residual)
    }
}

fn static_target(operator: Operator, span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, format!("`{}` changes a static value", operator.name))
        .note("static arguments and literals are constants of the residual program")
        .help("make the argument dynamic in `--bt`, or change a copy of it")
}
