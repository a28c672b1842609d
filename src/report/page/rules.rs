//! An index of the rules, and each as BNF, with its diagram and a smallest example.

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

use super::Places;
use super::notes::labelled;
use super::railroads::diagram;
use crate::grammar::{Notation, Piece, Style};
use crate::syntax::pretty;

const WIDTH: usize = 48;
/// Fewer rules than this need no index.
const FEWEST_INDEXED: usize = 4;

/// `subject` tells the anchors of one grammar from another's.
pub fn rules(notation: &Notation, subject: usize, places: &Places) -> Markup {
    let anchor = |index: usize| format!("rule-{subject}-{index}");
    let name = |index: usize| notation.name_text(index.into());
    let indices: FxHashMap<_, _> =
        (0..notation.productions.len()).map(|index| (name(index), index)).collect();
    let target =
        |piece: &Piece| indices.get(&piece.text).copied().filter(|_| piece.style == Style::Name);
    let choices: Vec<Vec<_>> = (notation.productions.iter())
        .map(|rule| {
            rule.choices
                .iter()
                .map(|choice| notation.pattern_pieces(choice.pattern, WIDTH))
                .collect()
        })
        .collect();
    let mut users = vec![IndexSet::new(); choices.len()];
    for (user, pieces) in choices.iter().enumerate() {
        pieces
            .iter()
            .flatten()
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
        p.hint {
            "Choose an alternative to see the form that builds it. "
            code { "C" } " is any constant, " code { "ID-x" } " any name made from the stem x, and "
            code { "..." } " repeats what is before it."
        }
        @if choices.len() >= FEWEST_INDEXED {
            details.index.card open {
                summary { "Index of the " (choices.len()) " rules" }
                nav aria-label="Rules" { code.links { @for index in 0..choices.len() { (link(index)) } } }
            }
        }
        @for ((index, rule), example) in notation.productions.iter().enumerate().zip(notation.smallest_members()) {
            article.rule.card id=(anchor(index)) tabindex="-1" {
                div.bnf {
                    h3 { (name(index)) span.mark { " ::=" } }
                    ul {
                        @for (choice, pieces) in rule.choices.iter().zip(&choices[index]) {
                            (places.choice(html! { code { @for each in pieces { (piece(each)) } } }, &choice.places))
                        }
                    }
                    @if let Some(example) = example {
                        (labelled("smallest", html! { code { (pretty(&example, WIDTH)) } }))
                    }
                    @if !users[index].is_empty() {
                        (labelled("used by", html! { code.links { @for &user in &users[index] { (link(user)) } } }))
                    }
                }
                // The BNF beside it says the same, so a keyboard or a screen reader skips it.
                div.diagram.scrolls aria-hidden="true" tabindex="-1" { (PreEscaped(diagram(notation, rule, &anchor))) }
            }
        }
    }
}
