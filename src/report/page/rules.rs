//! An index of the rules, and each as BNF, with its diagram and a smallest example.

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

use super::Places;
use super::notes::labelled;
use super::railroads::diagram;
use crate::grammar::{Notation, Piece, Style};
use crate::report::listing::{Listed, Listing};
use crate::syntax::pretty;

pub const WIDTH: usize = 48;
/// Fewer rules than this need no index.
const FEWEST_INDEXED: usize = 4;

/// `subject` tells the anchors of one grammar from another's.
pub fn anchor(subject: usize, index: usize) -> String {
    format!("rule-{subject}-{index}")
}

pub fn rules(notation: &Notation, subject: usize, places: &Places) -> Markup {
    let rules = notation.productions.iter().zip(notation.smallest_members());
    let extras = rules.map(|(rule, example)| {
        (
            example.map(|it| pretty(&it, WIDTH)),
            diagram(notation, rule, &|index| anchor(subject, index)),
        )
    });
    html! {
        p.hint {
            "Choose an alternative to see the form that builds it. "
            code { "C" } " is any constant, " code { "ID-x" } " any name made from the stem x, and "
            code { "..." } " repeats what is before it."
        }
        (cards(&notation.listing(WIDTH), extras, subject, places))
    }
}

/// `extras` has the smallest example and the diagram of each rule.
pub fn cards(
    rules: &[Listed],
    extras: impl Iterator<Item = (Option<String>, String)>,
    subject: usize,
    places: &Places,
) -> Markup {
    let (anchor, name) = (|index| anchor(subject, index), |index: usize| &rules[index].name);
    let indices: FxHashMap<_, _> = rules.iter().map(|rule| &rule.name).zip(0..).collect();
    let target =
        |piece: &Piece| indices.get(&piece.text).copied().filter(|_| piece.style == Style::Name);
    let mut users = vec![IndexSet::new(); rules.len()];
    for (user, rule) in rules.iter().enumerate() {
        (rule.alternatives.iter())
            .flat_map(|(pieces, _)| pieces)
            .filter_map(target)
            .filter(|&used| used != user)
            .for_each(|used| _ = users[used].insert(user));
    }
    let piece = |piece: &Piece| {
        html! {
            @match (target(piece), piece.style) {
                (Some(index), _) => a href={"#" (anchor(index))} { (piece.text) },
                (_, Style::Class) => span.class { (piece.text) },
                (_, Style::Mark) => span.mark { (piece.text) },
                _ => (piece.text),
            }
        }
    };
    let link = |index: usize| html! { a href={"#" (anchor(index))} { (name(index)) } " " };
    html! {
        @if rules.len() >= FEWEST_INDEXED {
            details.index.card open {
                summary { "Index of the " (rules.len()) " rules" }
                nav aria-label="Rules" { code.links { @for index in 0..rules.len() { (link(index)) } } }
            }
        }
        @for ((index, rule), (example, diagram)) in rules.iter().enumerate().zip(extras) {
            article.rule.card id=(anchor(index)) tabindex="-1" {
                div.bnf {
                    h3 { (name(index)) span.mark { " ::=" } }
                    ul {
                        @for (pieces, spans) in &rule.alternatives {
                            (places.choice(html! { code { @for each in pieces { (piece(each)) } } }, spans))
                        }
                    }
                    @if let Some(example) = example {
                        (labelled("smallest", html! { code { (example) } }))
                    }
                    @if !users[index].is_empty() {
                        (labelled("used by", html! { code.links { @for &user in &users[index] { (link(user)) } } }))
                    }
                }
                // The BNF beside it says the same, so a keyboard or a screen reader skips it.
                div.diagram.scrolls aria-hidden="true" tabindex="-1" { (PreEscaped(diagram)) }
            }
        }
    }
}
