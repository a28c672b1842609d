//! `--never NAME`: no output has a list headed by the name, outside quoted data.

use rustc_hash::FxHashMap;

use super::Suspect;
use super::paths::{Beside, PathId, Paths};
use super::syntax::{Syntax, UNQUOTES};
use crate::grammar::{Alternative, Grammar, RuleId, Shape, Sort};
use crate::syntax::{Atom, Datum, Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    Head,
    Element,
    Rest,
    /// Under a `quasiquote`.
    Template,
}

/// Input has no place of its own, so it is blamed on each form that it is put in. Only a rule's
/// leaves are looked at again for each of those, or the search would be quadratic.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Task {
    Leaves { around: Option<Span> },
    Lists,
}

pub fn suspects(grammar: &Grammar, name: Symbol) -> Vec<Suspect> {
    let quotes = ["quote", "quasiquote"].map(Symbol::new);
    let (found, has_quotes) = Search::run(grammar, name, Some(quotes));
    if !found.is_empty() || !has_quotes {
        return found;
    }
    // `(quote x)` is not data where it is a binding, nor where `quote` is a variable.
    let (mut quoted, _) = Search::run(grammar, name, None);
    if !quoted.is_empty() {
        let syntax = Syntax::of(grammar);
        let Some(rebound) = quotes.into_iter().find(|&quote| syntax.may_rebind(quote)) else {
            return Vec::new();
        };
        for suspect in &mut quoted {
            suspect.is_breach = false;
            suspect.reason += &format!(", if the output's own `{rebound}` is meant");
        }
    }
    quoted
}

struct Search<'g> {
    name: Symbol,
    paths: Paths<'g, (Position, Task)>,
    /// The alternatives of each rule that may be the name, or hold it.
    leaves: FxHashMap<RuleId, Vec<&'g Alternative>>,
    /// The innermost form with a place, around the end of each way.
    builders: FxHashMap<PathId, Span>,
    /// `quote` and `quasiquote`, unless they are taken for any other names.
    quotes: Option<[Symbol; 2]>,
    has_quotes: bool,
}

fn word(name: Symbol) -> Shape {
    Shape::Atom(Atom::Symbol(name))
}

impl<'g> Search<'g> {
    /// Also tells whether it has passed over quoted data.
    fn run(
        grammar: &'g Grammar,
        name: Symbol,
        quotes: Option<[Symbol; 2]>,
    ) -> (Vec<Suspect>, bool) {
        let paths = Paths::new(grammar, (Position::Element, Task::Leaves { around: None }));
        let (leaves, builders) = Default::default();
        let mut search = Self { name, paths, leaves, builders, quotes, has_quotes: false };
        search.visit(Paths::<()>::START, grammar.start, Position::Element, None);
        let mut suspects = Vec::new();
        while let Some((path, rule, (position, task))) = search.paths.next() {
            match task {
                Task::Leaves { around } => suspects.extend(
                    (search.leaves[&rule].iter())
                        .filter_map(|leaf| search.suspect(path, leaf, position, around)),
                ),
                Task::Lists => (search.paths.alternatives(rule).into_iter())
                    .for_each(|alternative| search.enter(path, alternative, position)),
            }
        }
        (suspects, search.has_quotes)
    }

    fn visit(&mut self, path: PathId, rule: RuleId, position: Position, around: Option<Span>) {
        let leaves = self.leaves.entry(rule).or_insert_with(|| {
            let mut all = self.paths.alternatives(rule);
            all.retain(|alternative| alternative.shape.covers(&word(self.name)));
            all
        });
        if !leaves.is_empty() {
            self.paths.visit(path, rule, (position, Task::Leaves { around }));
        }
        self.builders.extend(around.map(|place| (path, place)));
        self.paths.visit(path, rule, (position, Task::Lists));
    }

    fn suspect(
        &self,
        path: PathId,
        leaf: &Alternative,
        position: Position,
        around: Option<Span>,
    ) -> Option<Suspect> {
        let (name, list) = (self.name, |item| Datum::list(vec![item], Span::NONE));
        let (symbol, is_name) = (Datum::symbol(name, Span::NONE), leaf.shape == word(name));
        let (part, reason, is_breach) = match (&leaf.shape, position) {
            (Shape::Sort(Sort::Any), _) => {
                let call = list(symbol);
                let part = if position == Position::Rest { list(call) } else { call };
                (part, "unknown input can stand here".into(), true)
            }
            (_, Position::Head) if is_name => {
                (symbol, format!("`{name}` is put at the head of a list here"), true)
            }
            (_, Position::Head) => {
                (symbol, format!("the head of this list is not known, and may be `{name}`"), true)
            }
            (_, Position::Element) if is_name => {
                let reason =
                    format!("`{name}` is written as a value here, which may then be called");
                (symbol, reason, false)
            }
            _ => return None,
        };
        let own = leaf.places.first().copied();
        let place = if position == Position::Head { around.or(own) } else { own.or(around) };
        let example = self.paths.around(path, part);
        Some(Suspect { reason, places: place.into_iter().collect(), example, is_breach })
    }

    fn enter(&mut self, path: PathId, alternative: &Alternative, position: Position) {
        let around = alternative.places.first().or(self.builders.get(&path)).copied();
        let (first, rest) = match alternative.shape {
            Shape::Pair(first, rest) => (first, rest),
            // A pass's records are its forms.
            Shape::Record(items) => {
                let path = self.paths.step(path, Beside::Record);
                return self.visit(path, items, position, around);
            }
            // As code it would be a constant, but a generator that returns one means its elements.
            Shape::Vector(items)
                if position == Position::Template || path == Paths::<()>::START =>
            {
                let inside = if position == Position::Template { position } else { Position::Rest };
                let path = self.paths.step(path, Beside::Vector);
                return self.visit(path, items, inside, around);
            }
            _ => return,
        };
        let inner = match position {
            Position::Rest => Position::Element,
            Position::Template => position,
            _ => Position::Head,
        };
        let into_first = self.paths.step(path, Beside::Rest(Shape::Rule(rest)));
        self.visit(into_first, first, inner, around);
        for (first, position) in self.after(first, position) {
            let into_rest = self.paths.step(path, Beside::First(first));
            self.visit(into_rest, rest, position, around);
        }
    }

    /// The positions that the rest of a pair can have, each with a first element that gives it.
    fn after(&mut self, first: RuleId, position: Position) -> Vec<(Shape, Position)> {
        let mut all = Vec::new();
        if let Position::Rest | Position::Template = position {
            all.push((Shape::Rule(first), position));
        }
        let heads =
            if position == Position::Rest { Vec::new() } else { self.paths.alternatives(first) };
        for head in heads.into_iter().map(|head| &head.shape) {
            match self.quotes.map(|quotes| quotes.map(word)) {
                _ if position == Position::Template => {
                    let unquotes = UNQUOTES.iter().map(|name| word(Symbol::new(name)));
                    all.extend(
                        unquotes.filter(|it| head.covers(it)).map(|it| (it, Position::Rest)),
                    );
                }
                Some([quote, quasiquote]) if *head == quote || *head == quasiquote => {
                    self.has_quotes = true;
                    all.extend((*head == quasiquote).then_some((quasiquote, Position::Template)));
                }
                _ => all.push((head.clone(), Position::Rest)),
            }
        }
        all
    }
}
