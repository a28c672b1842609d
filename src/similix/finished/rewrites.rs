//! What the post-processor can make of each form of raw expression.

use super::late::Trigger;
use super::{Closure, View, word};
use crate::grammar::{RuleId, Shape, Sort};
use crate::similix::raw::{Form, Lengths};
use crate::support::is_among;
use crate::syntax::{Atom, Symbol};

/// The operators that are computed on literal numbers, by the sort of their result.
const FOLDED: [(&str, Sort); 3] = [
    ("+ - * / max min abs quotient remainder modulo", Sort::Number),
    ("= < > <= >= number? zero? positive? negative? odd? even?", Sort::Boolean),
    ("number->string", Sort::String),
];

impl Closure<'_> {
    /// Bindings and statements move, and unfolding a call makes new ones.
    pub(super) fn add_bindings(&mut self, view: View) {
        let [own, variable, bound, statement] =
            [view, View::Variable, View::Bound, View::Statement].map(|v| self.rule(v));
        let (binding, body) = (self.list(&[variable, bound], None), self.body(own));
        let more = self.many(binding, None);
        let (one, several) =
            (self.list(&[binding], None), self.list(&[binding, binding], Some(more)));
        for (keyword, first) in [("let", one), ("let*", several), ("begin", statement)] {
            let shape = self.form(keyword, &[first], Some(body));
            self.add(view, shape);
        }
    }

    pub(super) fn expression(&mut self, view: View, form: Form) {
        let raw = self.raw;
        match form {
            Form::Constant(shape) => self.add(view, shape),
            Form::Variable(shape) => {
                self.add(View::Variable, shape);
                self.include(view, View::Variable);
                self.include(view, View::Bound);
            }
            Form::If(parts) => self.conditional(view, parts),
            Form::Let { values, body } => {
                self.include_all(View::Bound, &values);
                self.include_all(view, &body);
            }
            Form::Begin([first, second]) => {
                self.include_all(View::Statement, &first);
                self.include_all(view, &second);
            }
            Form::Lambda { parameters, body } => self.lambda(view, &parameters, &body),
            Form::Operation { name, operands } => self.operation(view, name, operands),
            Form::Call { stem, operands } => {
                let operator = self.of(&[Shape::Stem(stem)]);
                self.include_all(View::Bound, &raw.items(operands));
                self.call(view, operator, operands);
                for definition in raw.procedures.iter().filter(|other| other.stems.contains(&stem))
                {
                    self.include_all(view, &definition.body);
                }
                // A variable can have the stem of a procedure.
                if self.extension.stems.contains(&stem) {
                    self.include(view, View::Body);
                }
            }
            Form::Application { operator, operands } => {
                self.include_all(View::Bound, &raw.items(operands));
                let [operator, operands] =
                    [View::Expression(operator), View::Operands(operands)].map(|v| self.rule(v));
                self.add(view, Shape::Pair(operator, operands));
                self.include(view, View::Body);
            }
        }
    }

    fn call(&mut self, view: View, operator: RuleId, operands: RuleId) {
        let shape = Shape::Pair(operator, self.rule(View::Operands(operands)));
        self.calls.insert(shape.clone(), (operator, self.raw.lengths(&[operands])));
        self.add(view, shape);
    }

    fn conditional(&mut self, view: View, parts: [Vec<RuleId>; 3]) {
        parts.iter().for_each(|part| self.include_all(view, part));
        let own = self.rule(view);
        let (more, body) = (self.many(own, None), self.body(own));
        let [test, otherwise] = [Shape::Rule(own), word("else")].map(|shape| self.of(&[shape]));
        let clauses = [self.list(&[test], None), self.list(&[test], Some(body))].map(Shape::Rule);
        let (clause, last) = (self.of(&clauses), self.list(&[otherwise], Some(body)));
        let last = self.list(&[last], None);
        let clauses = self.many(clause, Some(last));
        for shape in [
            self.form("if", &[own, own, own], None),
            self.form("and", &[own, own], Some(more)),
            self.form("or", &[own, own], None),
            self.form("cond", &[clause], Some(clauses)),
        ] {
            self.add(view, shape);
        }
        let negation = self.form("not", &[own], None);
        self.calls.insert(negation.clone(), (negation.rules().next().unwrap_or(own), 1 << 1));
        self.later(view, &parts[1], Trigger::False(negation));
    }

    fn lambda(&mut self, view: View, parameters: &[RuleId], body: &[RuleId]) {
        self.include_all(View::Body, body);
        // A lambda that only passes its parameters on becomes the operator's name.
        self.later(view, body, Trigger::Call(self.raw.lengths(parameters)));
        let parameters: Vec<_> = parameters.iter().map(|&rule| Shape::Rule(rule)).collect();
        let (parameters, last) = (self.of(&parameters), self.union(body));
        let forms = self.body(last);
        let shape = self.form("lambda", &[parameters], Some(forms));
        self.add(view, shape);
    }

    fn operation(&mut self, view: View, name: Option<Symbol>, operands: RuleId) {
        let (raw, text) = (self.raw, name.map_or("", Symbol::as_str));
        let operator =
            name.map_or(Shape::Sort(Sort::Symbol), |name| Shape::Atom(Atom::Symbol(name)));
        let operator = self.of(&[operator]);
        self.call(view, operator, operands);
        for (names, sort) in FOLDED {
            if name.is_none() || is_among(text, names) {
                self.add(view, Shape::Sort(sort));
            }
        }
        let role = name.and_then(|name| self.extension.roles.get(&name));
        // Similix's own constructors are not declared to us, and an unknown name may be any.
        let is_undeclared = name.is_none() || text.starts_with("_sim-");
        if is_undeclared || matches!(role, Some(crate::ir::Role::Constructor(_))) {
            self.include_all(View::Field, &raw.items(operands));
            self.include_all(View::Statement, &raw.items(operands));
        }
        if is_undeclared || matches!(role, Some(crate::ir::Role::Selector(..))) {
            self.include(view, View::Field);
        }
        if is_undeclared || matches!(role, Some(crate::ir::Role::Predicate(_))) {
            self.add(view, Shape::Sort(Sort::Boolean));
        }
        let [first, second] = [0, 1].map(|index| raw.item(&[operands], index));
        let element = self.rule(View::Element);
        match text {
            "list" => self.include_all(View::Element, &raw.items(operands)),
            "cons" => {
                self.include_all(View::Element, &first);
                let (first, elements) = (self.union(&first), self.many(element, None));
                let list = self.form("list", &[first], Some(elements));
                self.calls
                    .insert(list.clone(), (list.rules().next().unwrap_or(first), Lengths::MAX));
                self.later(view, &second, Trigger::List(list));
            }
            "_sim-build-primop" => {
                let (first, elements) = (self.union(&first), self.many(element, None));
                let shape = self.form("_sim-build-primop-l", &[first], Some(elements));
                self.add(view, shape);
            }
            "_sim-delta-reduce" | "_sim-cstr-reduce" | "_sim-sel-reduce" | "_sim-pred-reduce" => {
                let operand = self.union(&second);
                let lists = [self.many(element, None), self.list(&[operand], None)];
                let shape = Shape::Pair(
                    self.of(&[Shape::Sort(Sort::Symbol)]),
                    self.of(&lists.map(Shape::Rule)),
                );
                self.add(view, shape);
            }
            _ => {}
        }
    }
}
