//! From the grammar of raw programs to one of all that Similix's post-processor makes of them.
//!
//! The post-processor unfolds calls, substitutes variables, folds constants and adds sugar, and
//! flattening `begin` and `and` is not a regular relation. So this grammar does not keep the shape
//! of control. Where the raw program has an expression, the finished one has any operation that
//! is reached from it through conditionals, bindings, calls and variables, inside any such forms.
//! It does keep which operators there are, how many operands each takes, and what those can be.

mod late;
mod rewrites;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Extension;
use super::raw::{Definition, Lengths, Raw};
use crate::grammar::{Alternative, Grammar, Hint, Role, Rule, RuleId, Shape, minimize};
use crate::syntax::{Atom, Span, Symbol};
use late::Late;

pub fn finished(raw: &Grammar, extension: &Extension) -> Grammar {
    let grammar = minimize(raw);
    let raw = Raw::new(&grammar);
    let mut closure = Closure {
        raw: &raw,
        extension,
        grammar: grammar.clone(),
        views: IndexSet::new(),
        rules: FxHashMap::default(),
        late: Vec::new(),
        calls: FxHashMap::default(),
        places: Vec::new(),
    };
    for stem in &extension.stems {
        closure.add(View::Variable, Shape::Stem(*stem));
    }
    let start = closure.program();
    let mut next = 0;
    while let Some(&view) = closure.views.get_index(next) {
        next += 1;
        closure.fill(view);
    }
    closure.add_late_forms();
    Grammar { start, ..closure.grammar }
}

/// A rule of the finished grammar.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum View {
    /// What becomes of the expressions of a raw rule.
    Expression(RuleId),
    /// What becomes of a raw list of expressions.
    Operands(RuleId),
    /// Whatever is put in a list.
    Element,
    Variable,
    /// Whatever a variable is bound to, and so can be replaced by.
    Bound,
    /// Whatever is evaluated only for its effects.
    Statement,
    /// The body of any lambda.
    Body,
    /// The operand of any constructor.
    Field,
}

struct Closure<'a> {
    raw: &'a Raw<'a>,
    extension: &'a Extension,
    /// The raw rules, for constants and parameter lists to refer to, and then the new ones.
    grammar: Grammar,
    views: IndexSet<View>,
    rules: FxHashMap<View, RuleId>,
    late: Vec<Late>,
    /// The calls of primitives and procedures, with their operators and lengths.
    calls: FxHashMap<Shape, (RuleId, Lengths)>,
    /// Those of the raw alternative in hand.
    places: Vec<Span>,
}

impl Closure<'_> {
    fn rule(&mut self, view: View) -> RuleId {
        let name = |name| Some(Hint { role: Role::Result, name: Symbol::new(name) });
        let hint = match view {
            View::Expression(rule) => self.grammar[rule].hint.or(name("expression")),
            View::Variable => name("variable"),
            View::Bound => name("bound"),
            View::Statement => name("statement"),
            _ => None,
        };
        self.views.insert(view);
        *self
            .rules
            .entry(view)
            .or_insert_with(|| self.grammar.add(Rule { hint, alternatives: Vec::new() }))
    }

    fn add(&mut self, view: View, shape: Shape) {
        let (rule, places) = (self.rule(view), self.places.clone());
        self.grammar.rules[rule.index()].alternatives.push(Alternative { shape, places });
    }

    fn include(&mut self, view: View, other: View) {
        let other = self.rule(other);
        self.add(view, Shape::Rule(other));
    }

    fn include_all(&mut self, view: View, expressions: &[RuleId]) {
        expressions.iter().for_each(|&rule| self.include(view, View::Expression(rule)));
    }

    fn of(&mut self, shapes: &[Shape]) -> RuleId {
        self.grammar.add(Rule::of(shapes))
    }

    fn union(&mut self, expressions: &[RuleId]) -> RuleId {
        let shapes: Vec<_> =
            expressions.iter().map(|&raw| Shape::Rule(self.rule(View::Expression(raw)))).collect();
        self.of(&shapes)
    }

    /// The list of these items, and then of `tail` or of nothing.
    fn list(&mut self, items: &[RuleId], tail: Option<RuleId>) -> RuleId {
        let tail = tail.unwrap_or_else(|| self.of(&[Shape::Atom(Atom::Null)]));
        items.iter().rfold(tail, |rest, &item| self.of(&[Shape::Pair(item, rest)]))
    }

    /// Any number of `item`, and then `tail` or nothing.
    fn many(&mut self, item: RuleId, tail: Option<RuleId>) -> RuleId {
        let tail = self.list(&[], tail);
        let itself = RuleId::from(self.grammar.rules.len());
        self.of(&[Shape::Pair(item, itself), Shape::Rule(tail)])
    }

    fn form(&mut self, keyword: &str, items: &[RuleId], tail: Option<RuleId>) -> Shape {
        Shape::Pair(self.of(&[word(keyword)]), self.list(items, tail))
    }

    /// The forms of a body, into which `begin` is spliced.
    fn body(&mut self, last: RuleId) -> RuleId {
        let (statement, last) = (self.rule(View::Statement), self.list(&[last], None));
        self.many(statement, Some(last))
    }

    /// The other procedures become internal definitions of the goal.
    fn program(&mut self) -> RuleId {
        let definitions = |this: &mut Self, all: &[Definition], inner: Option<RuleId>| {
            let mut alternatives = Vec::new();
            for Definition { header, body, places, .. } in all {
                let last = this.union(body);
                let body = this.body(last);
                let body = inner.map_or(body, |inner| this.many(inner, Some(body)));
                let shape = this.form("define", &[*header], Some(body));
                alternatives.push(Alternative { shape, places: places.clone() });
            }
            this.grammar.add(Rule { hint: None, alternatives })
        };
        let inner = definitions(self, &self.raw.procedures, None);
        let goal = definitions(self, &self.raw.goals, Some(inner));
        let (load, goal) = (self.of(&self.raw.loads), self.list(&[goal], None));
        let start = self.many(load, Some(goal));
        self.grammar.rules[start.index()].hint = self.grammar[self.grammar.start].hint;
        start
    }

    fn fill(&mut self, view: View) {
        let raw = self.raw;
        self.places.clear();
        match view {
            View::Expression(rule) => {
                self.add_bindings(view);
                for Alternative { shape, places } in &raw.grammar[rule].alternatives {
                    self.places.clone_from(places);
                    raw.forms(shape).into_iter().for_each(|form| self.expression(view, form));
                }
            }
            View::Operands(rule) => {
                for shape in raw.shapes(&[rule]) {
                    let shape = match *shape {
                        Shape::Pair(first, rest) => Shape::Pair(
                            self.rule(View::Expression(first)),
                            self.rule(View::Operands(rest)),
                        ),
                        _ => shape.clone(),
                    };
                    self.add(view, shape);
                }
            }
            View::Statement => self.include(view, View::Bound),
            View::Variable | View::Bound | View::Body | View::Field | View::Element => {}
        }
    }
}

fn word(name: &str) -> Shape {
    Shape::Atom(Atom::Symbol(Symbol::new(name)))
}
