//! Closes a grammar of raw programs under the rewrites of `tidy-residual`.
//!
//! | Rewrite | So the grammar allows |
//! |---|---|
//! | A binding or a statement is dropped, or blocks are merged | In place of a block, its body inside any blocks |
//! | A variable is replaced by its value | In place of a variable, whatever is bound or passed |
//! | A call is inlined | In place of a call, the callee's body inside any blocks |
//! | An operand is bound before a call, to keep its order | As an operand, any of the callee's parameters |
//! | A value is unused | As a statement, whatever is bound or passed, and the operands of safe operators |
//! | An alternative is `(if #f #f)` | A `when` beside each `if`, if any is of that form |
//! | A parameter or a top-level form is dropped | Any number of them |
//!
//! Operators keep their operands, so the grammar gains no operator but `let`, `let*`, `begin` and `when`.

use rustc_hash::FxHashSet;

use super::Tidying;
use super::raw::{Form, Raw};
use super::views::{View, Views};
use crate::grammar::{Alternative, Grammar, RuleId, Shape, Sort, minimize};
use crate::support::deeper;
use crate::syntax::Symbol;

impl Tidying {
    pub fn closure(&self, raw: &Grammar) -> Grammar {
        let grammar = minimize(raw);
        let raw = Raw::new(&grammar);
        let mut closure = Closure {
            new: Views::new(&grammar),
            variables: raw.variable_stems(),
            raw,
            procedures: FxHashSet::default(),
            replaced: FxHashSet::default(),
            uses: Vec::new(),
            operators: FxHashSet::default(),
            conditionals: Vec::new(),
        };
        let mut start = closure.program();
        while let Some(view) = closure.new.next_unfilled() {
            closure.fill(view);
        }
        closure.add_whens();
        for (view, stem) in closure.uses {
            if closure.replaced.contains(&stem) {
                closure.new.include(view, View::Value);
            }
        }
        // Nothing can be said of what tidying makes of code that may be anything.
        if closure.raw.has_met_unknown() {
            start = closure.new.of(&[Shape::Sort(Sort::Any)]);
        }
        closure.new.finish(start, &self.safe)
    }
}

pub struct Closure<'a> {
    pub raw: Raw<'a>,
    pub new: Views,
    /// The stems of residual procedures, of all variables, and of those that may be replaced.
    pub procedures: FxHashSet<Symbol>,
    variables: FxHashSet<Symbol>,
    replaced: FxHashSet<Symbol>,
    /// Where each stem stands as an expression.
    uses: Vec<(View, Symbol)>,
    /// Those that have been added to the view for these operands.
    operators: FxHashSet<(RuleId, Shape)>,
    /// Where each `if` stands, with its operands.
    conditionals: Vec<(View, RuleId)>,
}

impl Closure<'_> {
    /// Notes variables that may be replaced by their values, or else be bound by a `let`.
    pub fn bind(&mut self, names: &[RuleId]) {
        self.replaced.extend(self.raw.stems(names));
        names.iter().for_each(|&name| self.new.add(View::Variable, Shape::Rule(name)));
    }

    fn add_whens(&mut self) {
        let has_two_parts =
            |&(_, parts): &(View, RuleId)| self.raw.may_end(&self.raw.select(&[parts], "dd"));
        if !self.conditionals.iter().any(has_two_parts) {
            return;
        }
        self.new.places.clear();
        for (view, parts) in std::mem::take(&mut self.conditionals) {
            if !self.raw.select(&[parts], "add").is_empty() {
                let test = self.new.expressions(&self.raw.select(&[parts], "a"));
                let last = self.new.expressions(&self.raw.select(&[parts], "ad"));
                let body = self.new.body(last);
                let shape = self.new.form("when", &[test], Some(body));
                self.new.add(view, shape);
            }
        }
    }

    fn fill(&mut self, view: View) {
        let (View::Expression(rule) | View::Operands(rule)) = view else { return };
        for Alternative { shape, places } in self.raw.code(rule) {
            self.new.places.clone_from(places);
            match (view, shape) {
                (View::Expression(_), _) => self.expression(view, shape),
                (_, &Shape::Pair(first, rest)) => {
                    let first = self.new.rule(View::Expression(first));
                    let rest = self.new.rule(View::Operands(rest));
                    self.new.add(view, Shape::Pair(first, rest));
                }
                _ => self.new.add(view, shape.clone()),
            }
        }
    }

    /// Adds to a view what becomes of a raw expression.
    pub fn expression(&mut self, view: View, shape: &Shape) {
        match *shape {
            Shape::Pair(head, rest) => {
                self.raw.forms(head, rest).into_iter().for_each(|it| self.form(view, it, rest));
            }
            Shape::Stem(stem) => {
                self.uses.push((view, stem));
                self.new.add(view, shape.clone());
            }
            _ => self.new.add(view, shape.clone()),
        }
    }

    fn form(&mut self, view: View, form: Form, rest: RuleId) {
        let shape = match form {
            Form::Quotation => self.new.form("quote", &[], Some(rest)),
            Form::Definition { .. } => return,
            Form::Block { names, values, statements, body } => {
                self.bind(&names);
                self.new.include_all(View::Value, &values);
                self.new.include_all(View::Statement, &statements);
                self.new.include_all(view, &body);
                return self.new.add_blocks(view);
            }
            Form::Lambda { formals, body } => {
                self.bind(&self.raw.elements(&formals));
                self.new.include_all(View::LambdaBody, &body);
                let (formals, last) = (self.new.union(&formals), self.new.expressions(&body));
                let body = self.new.body(last);
                self.new.form("lambda", &[formals], Some(body))
            }
            Form::Guard { name, handler, body } => {
                let handler = self.new.expressions(&handler);
                let clause = self.new.form("else", &[handler], None);
                let parts = [self.new.union(&name), self.new.of(&[clause])];
                let parts = [self.new.list(&parts, None), self.new.expressions(&body)];
                self.new.form("guard", &parts, None)
            }
            Form::Operation(name) => {
                if name.as_str() == "if" {
                    self.conditionals.push((view, rest));
                }
                let operands = self.new.rule(View::Operands(rest));
                self.new.form(name.as_str(), &[], Some(operands))
            }
            Form::Application(operator) => return self.application(view, operator, rest),
        };
        self.new.add(view, shape);
    }

    /// A stem may be that of a procedure and of a variable too.
    fn application(&mut self, view: View, operator: Shape, operands: RuleId) {
        let arguments = self.raw.elements(&[operands]);
        self.new.include_all(View::Value, &arguments);
        self.new.add_blocks(view);
        if let Shape::Stem(stem) = operator
            && self.procedures.contains(&stem)
        {
            self.new.include(view, View::Body(stem));
            self.new.include_all(View::Argument(stem), &arguments);
            let (name, argument) =
                (self.new.of(std::slice::from_ref(&operator)), View::Argument(stem));
            let call = Shape::Pair(name, self.new.many(argument, None));
            self.new.add(view, call);
            if !self.variables.contains(&stem) {
                return;
            }
        }
        self.new.include(view, View::LambdaBody);
        let own = View::Operator(operands);
        // An operator may be an application in turn, and so on round a cycle.
        if self.operators.insert((operands, operator.clone())) {
            deeper(|| self.expression(own, &operator));
        }
        let call = Shape::Pair(self.new.rule(own), self.new.rule(View::Operands(operands)));
        self.new.add(view, call);
    }
}
