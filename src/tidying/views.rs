//! The rules of the closed grammar, each made when it is first asked for.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::raw::{Form, Raw};
use crate::effort;
use crate::grammar::{Alternative, Grammar, Hint, Role, Rule, RuleId, Shape, unite};
use crate::syntax::{Atom, Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum View {
    /// What becomes of the expressions of a raw rule.
    Expression(RuleId),
    /// What becomes of a raw list of expressions, and of what is applied to them.
    Operands(RuleId),
    Operator(RuleId),
    /// The variables that a `let` may bind.
    Variable,
    /// Whatever is bound to a variable or passed to a procedure.
    Value,
    /// Whatever may be a form in a body or a block.
    Statement,
    /// One rule for every `let`, `let*` and `begin` is wider than need be, but far shorter to read.
    Block,
    /// Any name in this raw list.
    Parameter(RuleId),
    /// Of the residual procedures with this stem.
    Body(Symbol),
    Argument(Symbol),
    LambdaBody,
    /// What may come before the goal, and after it.
    Declaration,
    Goal,
    Definition,
}

pub struct Views {
    /// The raw rules, for constants and declarations to refer to, and then the new ones.
    grammar: Grammar,
    rules: IndexMap<View, RuleId, FxBuildHasher>,
    filled: usize,
    block_places: Vec<Span>,
    /// Those of the raw alternative in hand.
    pub places: Vec<Span>,
}

impl Views {
    pub fn new(raw: &Grammar) -> Self {
        let (rules, filled, block_places, places) = Default::default();
        Self { grammar: raw.clone(), rules, filled, block_places, places }
    }

    pub fn next_unfilled(&mut self) -> Option<View> {
        let (&view, _) = self.rules.get_index(self.filled)?;
        self.filled += 1;
        Some(view)
    }

    pub fn finish(mut self, start: RuleId, safe: &FxHashSet<Symbol>) -> Grammar {
        self.include(View::Statement, View::Value);
        let clause = [self.rule(View::Variable), self.rule(View::Value)];
        let (clause, statement) = (self.list(&clause, None), self.rule(View::Statement));
        let more = self.repeated(clause, None);
        let (one, several) = (self.list(&[clause], None), self.list(&[clause], Some(more)));
        let body = self.body(statement);
        self.places = std::mem::take(&mut self.block_places);
        for (keyword, first) in [("let", one), ("let*", several), ("begin", statement)] {
            let shape = self.form(keyword, &[first], Some(body));
            self.add(View::Block, shape);
        }
        self.add_operands(statement, safe);
        self.grammar.rules[start.index()].hint = self.grammar[self.grammar.start].hint;
        Grammar { start, ..self.grammar }
    }

    /// What is left of a statement whose operator is safe: its operands.
    fn add_operands(&mut self, statement: RuleId, safe: &FxHashSet<Symbol>) {
        let (closed, mut rules, mut next) =
            (Raw::new(&self.grammar), IndexSet::<_, FxBuildHasher>::from_iter([statement]), 0);
        while let Some(&rule) = rules.get_index(next) {
            next += 1;
            for (head, rest) in closed.pairs(&[rule]) {
                let is_safe =
                    |form: &Form| matches!(form, Form::Operation(name) if safe.contains(name));
                if closed.forms(head, rest).iter().any(is_safe) {
                    rules.extend(closed.elements(&[rest]));
                }
            }
        }
        self.places.clear();
        rules.into_iter().skip(1).for_each(|rule| self.add(View::Statement, Shape::Rule(rule)));
    }

    pub fn rule(&mut self, view: View) -> RuleId {
        let name = |name| Some(Hint { role: Role::Result, name: Symbol::new(name) });
        let hint = match view {
            View::Expression(rule) => self.grammar[rule].hint,
            View::Variable => name("variable"),
            View::Value => name("argument"),
            View::Statement => name("expression"),
            View::Block => Some(Hint { role: Role::Given, name: Symbol::new("block") }),
            View::Declaration => name("declaration"),
            _ => None,
        };
        let add = || self.grammar.add(Rule { hint, alternatives: Vec::new() });
        *self.rules.entry(view).or_insert_with(add)
    }

    pub fn add(&mut self, view: View, shape: Shape) {
        effort::spend(1 + self.places.len());
        let (rule, places) = (self.rule(view), self.places.clone());
        self.grammar.rules[rule.index()].alternatives.push(Alternative { shape, places });
    }

    /// Lets a view be a block, which may end as the view does.
    pub fn add_blocks(&mut self, view: View) {
        self.include(view, View::Block);
        self.include(View::Statement, view);
        unite(&mut self.block_places, &self.places);
    }

    pub fn include(&mut self, view: View, other: View) {
        let (rule, other) = (self.rule(view), self.rule(other));
        let alternative = Alternative { shape: Shape::Rule(other), places: Vec::new() };
        self.grammar.rules[rule.index()].alternatives.push(alternative);
    }

    pub fn include_all(&mut self, view: View, expressions: &[RuleId]) {
        expressions.iter().for_each(|&rule| self.include(view, View::Expression(rule)));
    }

    pub fn of(&mut self, shapes: &[Shape]) -> RuleId {
        self.grammar.add(Rule::of(shapes))
    }

    pub fn union(&mut self, rules: &[RuleId]) -> RuleId {
        self.of(&rules.iter().copied().map(Shape::Rule).collect::<Vec<_>>())
    }

    /// What becomes of any of these raw expressions.
    pub fn expressions(&mut self, raw: &[RuleId]) -> RuleId {
        let rules: Vec<_> = raw.iter().map(|&rule| self.rule(View::Expression(rule))).collect();
        self.union(&rules)
    }

    /// The list of these items, and then of `tail` or of nothing.
    pub fn list(&mut self, items: &[RuleId], tail: Option<RuleId>) -> RuleId {
        let tail = tail.unwrap_or_else(|| self.of(&[Shape::Atom(Atom::Null)]));
        items.iter().rfold(tail, |rest, &item| self.of(&[Shape::Pair(item, rest)]))
    }

    /// Any number of `item`, and then `tail` or nothing.
    fn repeated(&mut self, item: RuleId, tail: Option<RuleId>) -> RuleId {
        let tail = self.list(&[], tail);
        let itself = RuleId::from(self.grammar.rules.len());
        self.of(&[Shape::Pair(item, itself), Shape::Rule(tail)])
    }

    pub fn many(&mut self, item: View, tail: Option<RuleId>) -> RuleId {
        let item = self.rule(item);
        self.repeated(item, tail)
    }

    pub fn form(&mut self, keyword: &str, items: &[RuleId], tail: Option<RuleId>) -> Shape {
        let keyword = self.of(&[Shape::Atom(Atom::Symbol(Symbol::new(keyword)))]);
        Shape::Pair(keyword, self.list(items, tail))
    }

    /// The forms of a body, into which `begin` is spliced.
    pub fn body(&mut self, last: RuleId) -> RuleId {
        let last = self.list(&[last], None);
        self.many(View::Statement, Some(last))
    }
}
