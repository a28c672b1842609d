//! Closures in the two-level program. A static one is a structure of the values that it captures,
//! so that it can be a key at a memo point, and applying it is a choice among known procedures.

use super::Staging;
use super::lifts::{Purpose, Want};
use crate::cogen::binding_times::{Action, Case, Shape, Value, VariantId};
use crate::cogen::source::{Callable, TermId};
use crate::cogen::staged::{Form, Holding, Kind, Name, NodeId, Size};
use crate::ir::VariableId;
use crate::syntax::{Atom, Number, Span, Symbol};

impl Staging<'_> {
    pub(super) fn closure(&mut self, id: TermId, callable: Callable) -> NodeId {
        let (term, source) = (&self.source[id], self.source);
        match (&self.note(id).action, callable) {
            (Action::Build(fields), _) => {
                let tag = self.tag(callable, term.span);
                let children = [vec![tag], self.fields(id, fields)].concat();
                let node = self.support("make-structure", Size::Whole, children, term.span);
                if let Callable::Procedure(procedure) = callable {
                    self.staged.closures.insert(node, procedure);
                }
                node
            }
            (&Action::Lambda(callee), Callable::Procedure(procedure)) => {
                let (parameters, call) = self.forward(id, callee);
                let body = self.coerce(call, &self.bta.variants[callee.index()].result, Want::Code);
                let form = if source[procedure].has_rest { Form::Variadic } else { Form::Lambda };
                self.staged.add(Kind::Lambda(parameters, form), vec![body], true, term.span)
            }
            _ => self.staged.add(Kind::Name(self.name(callable)), vec![], true, term.span),
        }
    }

    /// The form that these residual lambdas are the parts of.
    pub(super) fn enclosing(&mut self, form: Form, lambdas: &[NodeId], span: Span) -> NodeId {
        let (mut variables, mut bodies) = (Vec::new(), Vec::new());
        for &lambda in lambdas {
            if let Kind::Lambda(parameters, _) = &self.staged[lambda].kind {
                variables.extend(parameters);
                bodies.extend(&self.staged[lambda].children);
            }
        }
        self.staged.add(Kind::Lambda(variables, form), bodies, true, span)
    }

    /// An operand that a library procedure calls at specialization time.
    pub(super) fn callback(
        &mut self,
        id: TermId,
        callable: Callable,
        callee: Option<VariantId>,
    ) -> NodeId {
        let span = self.source[id].span;
        let Some(callee) = callee else {
            return self.staged.add(
                Kind::Global(Name::Library(self.name(callable))),
                vec![],
                false,
                span,
            );
        };
        let (parameters, call) = self.forward(id, callee);
        let body = self.coerce(call, &Value::default(), Want::Static);
        self.staged.add(Kind::Callback(parameters), vec![body], false, span)
    }

    /// New parameters, and a call of a closure's procedure on what it captures and on them.
    fn forward(&mut self, id: TermId, callee: VariantId) -> (Vec<VariableId>, NodeId) {
        let (term, source) = (&self.source[id], self.source);
        let expected = &self.bta.variants[callee.index()].parameters;
        let captured = term.operands.iter().zip(expected);
        let mut arguments: Vec<_> =
            captured.map(|(&term, time)| self.term(term, Want::of(time))).collect();
        let mut parameters = Vec::new();
        for &own in source[self.bta.procedure(callee)].own_parameters() {
            let (parameter, time) =
                (self.staged.variable(source[own].name.as_str()), &expected[arguments.len()]);
            parameters.push(parameter);
            // A residual lambda is handed code, even where its body takes a mixed value.
            let own = &self.note(id).value;
            let given = if own.is_dynamic() { own } else { time };
            let local = self.local(parameter, given, term.span);
            arguments.push(self.coerce(local, given, Want::of(time)));
        }
        (parameters, self.unfold(callee, arguments, term.span))
    }

    pub(super) fn application(&mut self, id: TermId) -> NodeId {
        let (term, note) = (&self.source[id], self.note(id));
        let Action::Dispatch(cases) = &note.action else {
            let children = self.all_as_code(&term.operands);
            return self.staged.add(
                Kind::Residual(None, self.unknown_weight()),
                children,
                true,
                term.span,
            );
        };
        let (mut bindings, mut operands) = (Vec::new(), Vec::new());
        for &operand in &term.operands {
            let is_operator = operands.is_empty();
            let node =
                if is_operator { self.term(operand, Want::Static) } else { self.as_it_is(operand) };
            let variable = match self.staged[node].kind {
                Kind::Local(variable, _) => variable,
                _ => {
                    let name = if operands.is_empty() { "procedure" } else { "argument" };
                    let variable = self.staged.variable(name);
                    bindings.push((variable, node));
                    variable
                }
            };
            operands.push((variable, &self.note(operand).value));
        }
        let (procedure, value) = operands[0];
        let is_case = |shape| cases.iter().any(|case| shape == Shape::Closure(case.callable));
        let is_total = !value.data
            && !value.is_dynamic()
            && value.objects.iter().all(|id| is_case(self.bta.objects[id.index()].shape));
        let (want, span) = (Want::of(&note.value), term.span);
        let as_code = want == Want::Code;
        let (mut choice, others) = match cases.split_last().filter(|_| is_total) {
            Some((last, others)) => (self.case(last, &operands, want, span), others),
            None => (self.misapplication(as_code, span), &cases[..]),
        };
        for case in others.iter().rev() {
            let test = self.is_closure(procedure, case.callable, span);
            let children = vec![test, self.case(case, &operands, want, span), choice];
            choice = self.staged.add(Kind::If, children, as_code, span);
        }
        bindings.into_iter().rfold(choice, |body, (name, value)| self.bind(Some(name), value, body))
    }

    fn case(
        &mut self,
        case: &Case,
        operands: &[(VariableId, &Value)],
        want: Want,
        span: Span,
    ) -> NodeId {
        let callee = &self.bta.variants[case.callee.index()];
        let mut arguments = Vec::new();
        for (index, value) in case.captured.iter().enumerate() {
            let closure = Kind::Local(operands[0].0, Holding::Mixed);
            let closure = self.staged.add(closure, vec![], false, span);
            let tag = self.tag(case.callable, span);
            let field = self.field(closure, tag, index, span);
            let shape = Shape::Closure(case.callable);
            let field =
                self.opened(field, self.bta.reading(&operands[0].1.objects, shape, index).0);
            arguments.push((
                if value.is_code() && value.is_dynamic() {
                    self.lift(field, value, Purpose::Kept)
                } else {
                    field
                },
                value,
            ));
        }
        for &(variable, value) in &operands[1..] {
            arguments.push((self.local(variable, value, span), value));
        }
        let arguments = arguments.into_iter().zip(&callee.parameters);
        let arguments =
            arguments.map(|((node, value), time)| self.coerce(node, value, Want::of(time)));
        let arguments = arguments.collect();
        let call = self.unfold(case.callee, arguments, span);
        self.staged.applications.insert(call);
        self.coerce(call, &callee.result, want)
    }

    pub(super) fn field(
        &mut self,
        structure: NodeId,
        tag: NodeId,
        index: usize,
        span: Span,
    ) -> NodeId {
        let part = Size::Part(Symbol::new(&format!("{index},")));
        let index = self.atom(Atom::Number(Number::Small(index as i64)), span);
        self.support("structure-ref", part, vec![structure, tag, index], span)
    }

    fn misapplication(&mut self, as_code: bool, span: Span) -> NodeId {
        let text = "this is not a procedure of that many arguments";
        let parts = [Atom::Symbol(Symbol::new("apply")), Atom::String(text.into())];
        let parts = parts.map(|atom| self.atom(atom, span)).into();
        let error = self.support("error", Size::Unknown, parts, span);
        self.staged.nodes[error.index()].is_code = as_code;
        error
    }

    /// `procedure?` of a static value.
    pub(super) fn is_procedure(&mut self, operand: TermId, value: NodeId, span: Span) -> NodeId {
        let variable = self.staged.variable("value");
        let mut test = self.atom(Atom::Boolean(false), span);
        let objects = self.note(operand).value.objects.iter();
        for shape in objects.map(|id| self.bta.objects[id.index()].shape) {
            if let Shape::Closure(callable) = shape {
                let children = vec![self.is_closure(variable, callable, span), test];
                test = self.staged.add(Kind::Either, children, false, span);
            }
        }
        self.bind(Some(variable), value, test)
    }

    fn is_closure(&mut self, variable: VariableId, callable: Callable, span: Span) -> NodeId {
        let value = self.staged.add(Kind::Local(variable, Holding::Mixed), vec![], false, span);
        let children = vec![value, self.tag(callable, span)];
        self.support("structure?", Size::Unknown, children, span)
    }

    fn tag(&mut self, callable: Callable, span: Span) -> NodeId {
        if !self.tags.contains_key(&callable) {
            let name = self.name(callable);
            let numbered = (2..).map(|number| Symbol::new(&format!("{name}-{number}")));
            // The tags of records are in angle brackets.
            let is_free =
                |tag: &Symbol| !tag.as_str().ends_with('>') && self.taken_tags.insert(*tag);
            let tag = [name].into_iter().chain(numbered).find(is_free);
            self.tags.insert(callable, tag.unwrap_or(name));
        }
        self.atom(Atom::Symbol(self.tags[&callable]), span)
    }

    fn name(&self, callable: Callable) -> Symbol {
        match callable {
            Callable::Procedure(id) => self.source[id].name,
            Callable::Operator(id) => self.source[id].name,
        }
    }
}
