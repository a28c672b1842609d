//! `--never NAME`: no output has a list headed by the name, outside quoted data.

use super::Suspect;
use super::paths::{Beside, Paths};
use super::syntax::UNQUOTES;
use crate::grammar::{Grammar, Shape, Sort};
use crate::syntax::{Atom, Datum, Span, Symbol};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Position {
    Head,
    Element,
    Rest,
    /// Under a `quasiquote`.
    Template,
}

pub fn suspects(grammar: &Grammar, name: Symbol) -> Vec<Suspect> {
    let word = |name| Shape::Atom(Atom::Symbol(name));
    let (wanted, quote) = (word(name), word(Symbol::new("quote")));
    let quasiquote = word(Symbol::new("quasiquote"));
    let symbol = Datum::symbol(name, Span::NONE);
    let call = Datum::list(vec![symbol.clone()], Span::NONE);
    let mut paths = Paths::new(grammar, (Position::Element, None));
    let mut suspects = Vec::new();
    // Input has no place of its own, so it is blamed on the form that it is put in.
    while let Some((path, rule, (position, around))) = paths.next() {
        for alternative in paths.alternatives(rule) {
            let own = alternative.places.first().copied();
            let found = match (&alternative.shape, position) {
                (Shape::Sort(Sort::Any), Position::Rest) => Some((
                    Datum::list(vec![call.clone()], Span::NONE),
                    "unknown input can stand here".into(),
                    true,
                )),
                (Shape::Sort(Sort::Any), _) => {
                    Some((call.clone(), "unknown input can stand here".into(), true))
                }
                (shape, Position::Head) if *shape == wanted => Some((
                    symbol.clone(),
                    format!("`{name}` is put at the head of a list here"),
                    true,
                )),
                (shape, Position::Head) if shape.covers(&wanted) => Some((
                    symbol.clone(),
                    format!("the head of this list is not known, and may be `{name}`"),
                    true,
                )),
                (shape, Position::Element) if *shape == wanted => Some((
                    symbol.clone(),
                    format!("`{name}` is written as a value here, which may then be called"),
                    false,
                )),
                _ => None,
            };
            if let Some((part, reason, is_breach)) = found {
                let places =
                    if position == Position::Head { around.or(own) } else { own.or(around) };
                let example = paths.around(path, part);
                suspects.push(Suspect {
                    reason,
                    places: places.into_iter().collect(),
                    example,
                    is_breach,
                });
            }
            let around = own.or(around);
            let (first, rest) = match alternative.shape {
                Shape::Pair(first, rest) => (first, rest),
                Shape::Vector(items) if position == Position::Template => {
                    let path = paths.step(path, Beside::Vector);
                    paths.visit(path, items, (position, around));
                    continue;
                }
                // As code it would be a constant, but a generator that returns one means its elements.
                Shape::Vector(items) if path == Paths::<()>::START => {
                    let path = paths.step(path, Beside::Vector);
                    paths.visit(path, items, (Position::Rest, around));
                    continue;
                }
                _ => continue,
            };
            let inner = match position {
                Position::Rest => Position::Element,
                Position::Template => position,
                _ => Position::Head,
            };
            let into_first = paths.step(path, Beside::Rest(Shape::Rule(rest)));
            paths.visit(into_first, first, (inner, around));
            let heads = paths.alternatives(first);
            let mut go_on = |first, position| {
                let into_rest = paths.step(path, Beside::First(first));
                paths.visit(into_rest, rest, (position, around));
            };
            if let Position::Rest | Position::Template = position {
                go_on(Shape::Rule(first), position);
            }
            for head in heads.into_iter().map(|head| &head.shape) {
                match position {
                    Position::Rest => break,
                    Position::Template => (UNQUOTES.iter().map(|name| word(Symbol::new(name))))
                        .filter(|unquote| head.covers(unquote))
                        .for_each(|unquote| go_on(unquote, Position::Rest)),
                    _ if *head == quote => {}
                    _ if *head == quasiquote => go_on(head.clone(), Position::Template),
                    _ => go_on(head.clone(), Position::Rest),
                }
            }
        }
    }
    suspects
}
