//! What tidying makes of a program's top-level forms.

use super::closure::Closure;
use super::raw::Form;
use super::views::View;
use crate::grammar::{Alternative, RuleId, Shape};
use crate::support::is_among;

impl Closure<'_> {
    /// Imports and the goal always stay. Any other form may be dropped.
    pub fn program(&mut self) -> RuleId {
        let (header, goals, rests) = self.raw.program();
        let is_import = |form: &Form| matches!(form, Form::Operation(name) if is_among(name.as_str(), "import use-modules require"));
        let count =
            header.iter().take_while(|&&it| self.raw.forms_of(it).iter().all(is_import)).count();
        let (imports, declarations) = header.split_at(count);
        declarations.iter().for_each(|&it| self.new.add(View::Declaration, Shape::Rule(it)));

        let later = self.raw.elements(&rests);
        goals.iter().for_each(|&goal| self.definitions(View::Goal, goal));
        later.iter().for_each(|&form| self.definitions(View::Definition, form));
        // By now every procedure is known.
        for Alternative { shape, places } in
            later.iter().flat_map(|&it| self.raw.code(it)).collect::<Vec<_>>()
        {
            self.new.places.clone_from(places);
            self.expression(View::Definition, shape);
        }
        let (goal, rest) = (self.new.rule(View::Goal), self.new.many(View::Definition, None));
        let rest = self.new.list(&[goal], Some(rest));
        let rest = self.new.many(View::Declaration, Some(rest));
        self.new.list(imports, Some(rest))
    }

    fn definitions(&mut self, view: View, rule: RuleId) {
        for Alternative { shape, places } in self.raw.code(rule) {
            let &Shape::Pair(head, rest) = shape else { continue };
            self.new.places.clone_from(places);
            for form in self.raw.forms(head, rest) {
                if let Form::Definition { target, body } = form {
                    let value = self.new.expressions(&body);
                    let targets: Vec<_> = target.iter().flat_map(|&it| self.raw.code(it)).collect();
                    targets.iter().for_each(|target| self.definition(view, &target.shape, value));
                }
            }
        }
    }

    fn definition(&mut self, view: View, target: &Shape, value: RuleId) {
        let shape = if let &Shape::Pair(name, formals) = target {
            let formals =
                if view == View::Goal { formals } else { self.parameters(name, formals, value) };
            let (header, body) = (self.new.of(&[Shape::Pair(name, formals)]), self.new.body(value));
            self.new.form("define", &[header], Some(body))
        } else {
            let name = self.new.of(std::slice::from_ref(target));
            self.new.form("define", &[name, value], None)
        };
        self.new.add(view, shape);
    }

    /// Notes a procedure that may be inlined or lose parameters, and gives its new formals.
    fn parameters(&mut self, name: RuleId, formals: RuleId, body: RuleId) -> RuleId {
        for stem in self.raw.stems(&[name]) {
            self.procedures.insert(stem);
            self.new.add(View::Body(stem), Shape::Rule(body));
            self.new.include(View::Argument(stem), View::Parameter(formals));
        }
        let names = self.raw.elements(&[formals]);
        self.bind(&names);
        names.iter().for_each(|&it| self.new.add(View::Parameter(formals), Shape::Rule(it)));
        self.new.many(View::Parameter(formals), None)
    }
}
