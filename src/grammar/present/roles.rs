//! What a rule stands for in the Scheme around it, wherever it is mentioned.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::grammar::{Item, Notation, Pattern, PatternId};
use crate::support::deeper;
use crate::syntax::Symbol;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Position {
    /// A whole alternative of another rule.
    Alternative,
    /// A part of a special form that is no expression, such as a `binding`.
    Part(&'static str),
    /// A place that a word describes, such as `test`.
    Place(&'static str),
    /// The start of a list of other things.
    Head,
    /// What this variable is bound to.
    Value(Symbol),
    /// What this parameter of a residual procedure is passed.
    Argument(Symbol),
    /// The body of this residual procedure.
    Body(Symbol),
    Operand(&'static str),
}

impl Position {
    pub fn name(self) -> Option<String> {
        Some(match self {
            Self::Alternative => return None,
            Self::Part(word) | Self::Place(word) => word.to_owned(),
            Self::Head => "callee".to_owned(),
            Self::Value(variable) => format!("{variable}-value"),
            Self::Argument(parameter) => format!("{parameter}-argument"),
            Self::Body(procedure) => format!("{procedure}-body"),
            Self::Operand(operator) => format!("{operator}-operand"),
        })
    }
}

/// The positions in which other rules mention a rule, the commonest first.
#[derive(Clone, Default)]
pub struct Roles(pub IndexMap<Position, Mentions, FxBuildHasher>);

#[derive(Clone, Copy)]
pub struct Mentions {
    pub count: usize,
    /// The production that has the first.
    pub owner: usize,
}

impl Roles {
    pub fn count(&self) -> usize {
        self.0.values().map(|mentions| mentions.count).sum()
    }

    /// An expression is no `<test>` for being tested in one place among many.
    pub fn main(&self) -> Option<Position> {
        let (&position, mentions) =
            self.0.iter().find(|(position, _)| position.name().is_some())?;
        (2 * mentions.count >= self.count()).then_some(position)
    }

    pub fn part(&self) -> Option<&'static str> {
        self.0
            .keys()
            .find_map(|key| if let Position::Part(part) = key { Some(*part) } else { None })
    }
}

pub fn roles(notation: &Notation) -> Vec<Roles> {
    let mut visitor = Visitor {
        notation,
        procedures: notation.patterns.iter().filter_map(|form| heading(notation, form)).collect(),
        owner: 0,
        roles: vec![Roles::default(); notation.productions.len()],
    };
    for (owner, production) in notation.productions.iter().enumerate() {
        // Rules are in the order of first mention, so a rule of bindings is known as one by now.
        let position = visitor.roles[owner].part().map_or(Position::Alternative, Position::Part);
        visitor.owner = owner;
        production.choices.iter().for_each(|choice| visitor.visit(choice.pattern, position));
    }
    for roles in &mut visitor.roles {
        roles.0.sort_by(|_, a, _, b| b.count.cmp(&a.count));
    }
    visitor.roles
}

/// The name and the parameters in `(define (ID-f ID-x) ...)`.
fn heading<'n>(notation: &'n Notation, form: &Pattern) -> Option<(Symbol, &'n [Item])> {
    notation.keyword(form).filter(|&keyword| keyword == "define")?;
    let heading = notation[form.sequence()?.items.get(1)?.pattern].sequence()?;
    let (name, parameters) = heading.items.split_first()?;
    Some((variable(notation, name)?, parameters))
}

fn variable(notation: &Notation, item: &Item) -> Option<Symbol> {
    match notation[item.pattern] {
        Pattern::Stem(stem) => Some(stem).filter(|stem| !stem.as_str().is_empty()),
        _ => notation.symbol(item.pattern).map(Symbol::new),
    }
}

struct Visitor<'n> {
    notation: &'n Notation,
    procedures: FxHashMap<Symbol, &'n [Item]>,
    owner: usize,
    roles: Vec<Roles>,
}

impl Visitor<'_> {
    fn visit(&mut self, id: PatternId, position: Position) {
        let pattern = &self.notation[id];
        if let Pattern::Production(production) = *pattern
            && production.index() != self.owner
        {
            let first = Mentions { count: 0, owner: self.owner };
            self.roles[production.index()].0.entry(position).or_insert(first).count += 1;
        }
        let Some(sequence) = pattern.sequence() else { return };
        for (index, item) in sequence.items.iter().enumerate() {
            let inner = self.position(pattern, &sequence.items, index, position);
            deeper(|| self.visit(item.pattern, inner));
        }
        sequence.tail.into_iter().for_each(|tail| self.visit(tail, Position::Place("rest")));
    }

    /// Of an element of a list, which itself stands in the position `outer`.
    fn position(&self, list: &Pattern, items: &[Item], index: usize, outer: Position) -> Position {
        let notation = self.notation;
        let name = variable(notation, &items[0]);
        match (outer, name) {
            (Position::Part("bindings"), _) => return Position::Part("binding"),
            (Position::Part("binding"), Some(name)) if index > 0 => return Position::Value(name),
            (Position::Part("binding"), None) if index > 0 => return Position::Place("value"),
            (Position::Part("parameters" | "heading"), _) => return Position::Place("parameter"),
            (Position::Part("clause"), _) if index == 0 => return Position::Place("test"),
            (Position::Part("clause"), _) => return Position::Place("branch"),
            _ => {}
        }
        let is_last = index + 1 == items.len() && !items[index].is_repeated;
        match (notation.keyword(list), index) {
            (Some("let" | "let*" | "letrec" | "letrec*"), 1) => Position::Part("bindings"),
            (Some("lambda"), 1) => Position::Part("parameters"),
            (Some("define"), 1) => Position::Part("heading"),
            (Some("define"), _) => heading(notation, list)
                .map_or(Position::Place("body"), |(name, _)| Position::Body(name)),
            (Some("let" | "let*" | "letrec" | "letrec*" | "lambda"), _) => Position::Place("body"),
            (Some("if" | "when" | "unless"), 1) => Position::Place("test"),
            (Some("if" | "when" | "unless"), _) => Position::Place("branch"),
            (Some("begin"), _) => Position::Place(if is_last { "result" } else { "effect" }),
            (Some("quote"), _) => Position::Part("datum"),
            (Some("cond"), _) | (Some("case"), 2..) => Position::Part("clause"),
            (Some(keyword), _) if keyword.starts_with(char::is_alphabetic) => {
                Position::Operand(keyword)
            }
            (Some(_), _) => Position::Place("operand"),
            _ if items[0].is_repeated => Position::Place("element"),
            _ if items.get(1).is_some_and(|it| it.pattern == items[0].pattern) => {
                Position::Place(if items[1].is_repeated { "element" } else { "operand" })
            }
            (_, 0) => Position::Head,
            _ => (name.and_then(|name| self.procedures.get(&name)?.get(index - 1)))
                .and_then(|parameter| variable(notation, parameter))
                .map_or(Position::Place("argument"), Position::Argument),
        }
    }
}
