//! From the grammar of raw programs to one of all that Similix's post-processor makes of them.
//!
//! The post-processor unfolds calls, substitutes variables, folds constants and adds sugar, and
//! flattening `begin` and `and` is not a regular relation. So this grammar does not keep the shape
//! of control. Where the raw program has an expression, the finished one has any operation that
//! is reached from it through conditionals, bindings, calls and variables, inside any such forms.
//! It does keep which operators there are, how many operands each takes, and what those can be.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::Dialect;
use super::raw::{Definition, Form, Lengths, Raw};
use crate::expand;
use crate::grammar::{Alternative, Grammar, Hint, Role, Rule, RuleId, Shape, Sort, minimize};
use crate::syntax::{Atom, Span, Symbol};

/// The operators that are computed on literal numbers, by the sort of their result.
const FOLDED: [(&str, Sort); 3] = [
    ("+ - * / max min abs quotient remainder modulo", Sort::Number),
    ("= < > <= >= number? zero? positive? negative? odd? even?", Sort::Boolean),
    ("number->string", Sort::String),
];

pub fn finished(raw: &Grammar, dialect: &Dialect) -> Grammar {
    let grammar = minimize(raw);
    let raw = Raw::new(&grammar);
    let mut closure = Closure {
        raw: &raw,
        dialect,
        grammar: grammar.clone(),
        views: IndexSet::new(),
        rules: FxHashMap::default(),
        late: Vec::new(),
        calls: FxHashMap::default(),
        places: Vec::new(),
    };
    for stem in &dialect.stems {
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

/// A rewrite that applies only if one of these rules has a certain alternative.
#[derive(Clone)]
struct Late {
    view: View,
    operand: RuleId,
    trigger: Trigger,
    places: Vec<Span>,
}

#[derive(Clone)]
enum Trigger {
    /// The operand may be `#f`, which gives this form.
    False(Shape),
    /// The operand may be `'()` or a call of `list`, which gives this form.
    List(Shape),
    /// The operand may be a call with one of these lengths, which gives its operator.
    Call(Lengths),
}

struct Closure<'a> {
    raw: &'a Raw<'a>,
    dialect: &'a Dialect,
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
        let mut loads = self.raw.loads.clone();
        // A generating extension also loads the files of the program that it specializes.
        let mut shapes = self.raw.grammar.rules.iter().flat_map(|rule| &rule.alternatives);
        if shapes.any(|alternative| alternative.shape == word("_sim-initialize-magic!")) {
            let any = self.of(&[Shape::Sort(Sort::Any)]);
            loads.push(self.form("loadt", &[any], None));
        }
        let (load, goal) = (self.of(&loads), self.list(&[goal], None));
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

    /// Bindings and statements move, and unfolding a call makes new ones.
    fn add_bindings(&mut self, view: View) {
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

    fn expression(&mut self, view: View, form: Form) {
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
                if self.dialect.stems.contains(&stem) {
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
            if name.is_none() || names.split(' ').any(|folded| folded == text) {
                self.add(view, Shape::Sort(sort));
            }
        }
        let role = name.and_then(|name| self.dialect.roles.get(&name));
        // Similix's own constructors are not declared to us, and an unknown name may be any.
        let is_undeclared = name.is_none() || text.starts_with("_sim-");
        if is_undeclared || matches!(role, Some(expand::Role::Constructor(_))) {
            self.include_all(View::Field, &raw.items(operands));
            self.include_all(View::Statement, &raw.items(operands));
        }
        if is_undeclared || matches!(role, Some(expand::Role::Selector(..))) {
            self.include(view, View::Field);
        }
        if is_undeclared || matches!(role, Some(expand::Role::Predicate(_))) {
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

    fn later(&mut self, view: View, operands: &[RuleId], trigger: Trigger) {
        let operand = self.union(operands);
        self.late.push(Late { view, operand, trigger, places: self.places.clone() });
    }

    /// One rewrite can enable another, so this goes round until none applies.
    fn add_late_forms(&mut self) {
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for Late { view, operand, trigger, places } in self.late.clone() {
                let shapes = self.grammar.shapes(operand);
                let added: Vec<_> = match trigger {
                    Trigger::False(shape) => {
                        let no = Shape::Atom(Atom::Boolean(false));
                        shapes
                            .iter()
                            .any(|other| other.covers(&no))
                            .then_some(shape)
                            .into_iter()
                            .collect()
                    }
                    Trigger::List(shape) => shapes
                        .iter()
                        .any(|other| self.is_list(other))
                        .then_some(shape)
                        .into_iter()
                        .collect(),
                    Trigger::Call(lengths) => {
                        (shapes.iter().filter_map(|shape| self.calls.get(shape)))
                            .filter(|(_, others)| lengths & others != 0)
                            .map(|&(operator, _)| Shape::Rule(operator))
                            .collect()
                    }
                };
                let alternatives = &mut self.grammar.rules[self.rules[&view].index()].alternatives;
                for shape in added {
                    if alternatives.iter().all(|known| known.shape != shape) {
                        alternatives.push(Alternative { shape, places: places.clone() });
                        has_changed = true;
                    }
                }
            }
        }
    }

    fn is_list(&self, shape: &Shape) -> bool {
        let &Shape::Pair(head, rest) = shape else { return false };
        let has = |rule, wanted: Shape| {
            self.grammar[rule].alternatives.iter().any(|other| other.shape.covers(&wanted))
        };
        has(head, word("list"))
            || has(head, word("quote"))
                && self
                    .raw
                    .item(&[rest], 0)
                    .into_iter()
                    .any(|datum| has(datum, Shape::Atom(Atom::Null)))
    }
}

fn word(name: &str) -> Shape {
    Shape::Atom(Atom::Symbol(Symbol::new(name)))
}
