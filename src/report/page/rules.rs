//! Each rule as BNF, with its diagram and a smallest example.

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

use super::railroads::diagram;
use super::source::chooser;
use crate::grammar::{Notation, Piece, Style};
use crate::syntax::{Sources, pretty};

const WIDTH: usize = 48;

/// `subject` tells the anchors of one grammar from another's.
pub fn rules(notation: &Notation, subject: usize, sources: &Sources) -> Markup {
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
    html! {
        @for ((index, rule), example) in notation.productions.iter().enumerate().zip(notation.smallest_members()) {
            article.rule id=(anchor(index)) tabindex="-1" {
                div.bnf {
                    h3 { (name(index)) span.mark { " ::=" } }
                    ul {
                        @for (choice, pieces) in rule.choices.iter().zip(&choices[index]) {
                            li.choice {
                                code { @for each in pieces { (piece(each)) } }
                                (chooser(&choice.places, sources))
                            }
                        }
                    }
                    @if let Some(example) = example {
                        p.aside { span { "Smallest" } code { (pretty(&example, WIDTH)) } }
                    }
                    @if !users[index].is_empty() {
                        p.aside {
                            span { "Used by" }
                            code.links { @for &user in &users[index] { a href={"#" (anchor(user))} { (name(user)) } " " } }
                        }
                    }
                }
                // The BNF beside it says the same, so a keyboard or a screen reader skips it.
                div.diagram.scrolls aria-hidden="true" tabindex="-1" { (PreEscaped(diagram(notation, rule, &anchor))) }
            }
        }
    }
}
