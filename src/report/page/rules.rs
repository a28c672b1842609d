//! An index of the rules, and each as BNF, with its diagram and a smallest example.

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};
use rustc_hash::FxHashMap;

use super::Places;
use super::notes::{arguments, labelled, prose};
use super::railroads::diagram;
use crate::driver::Entry;
use crate::grammar::{Brief, Notation, Piece, Style};
use crate::report::grammar::{Inputs, NO_INPUT, count_of, heading_of};
use crate::report::listing::{Listed, Listing};
use crate::syntax::{Datum, pretty};

pub const WIDTH: usize = 48;
/// Fewer rules than this need no index.
const FEWEST_INDEXED: usize = 4;

/// `subject` tells the anchors of one grammar from another's.
pub fn anchor(subject: usize, index: usize) -> String {
    format!("rule-{subject}-{index}")
}

/// A grammar of data as `grammar` prints it, with what its options add.
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    pub notation: &'a Notation,
    pub brief: Option<&'a Brief>,
    pub inputs: Option<&'a Inputs>,
    /// Advice on getting a grammar that says more.
    pub hints: &'a [String],
}

/// What a rule's card shows besides its BNF.
pub struct Extras {
    pub smallest: Option<String>,
    pub diagram: String,
    /// What to put under each alternative, if anything.
    pub remarks: Vec<Markup>,
}

pub fn rules(printed: Printed, entry: Option<&Entry>, subject: usize, places: &Places) -> Markup {
    let Printed { notation, brief, inputs, hints } = printed;
    let remark = |input: &Option<Vec<Datum>>| match input {
        Some(input) => arguments("input", input, entry),
        None => html! { span.badge.unknown { (NO_INPUT) } },
    };
    let rules = notation.productions.iter().zip(notation.smallest_members()).enumerate();
    let extras = rules.map(|(index, (rule, smallest))| Extras {
        smallest: smallest.map(|it| pretty(&it, WIDTH)),
        diagram: diagram(notation, rule, &|index| anchor(subject, index)),
        remarks: inputs.iter().flat_map(|inputs| &inputs[index]).map(remark).collect(),
    });
    html! {
        @if let Some(brief) = brief { p { (heading_of(brief)) } }
        @if let Some(inputs) = inputs { p { (count_of(inputs)) } }
        @for hint in hints { (labelled("hint", html! { span { (prose(hint)) } })) }
        p.hint {
            "Choose an alternative to see the form that builds it. "
            code { "C" } " is any constant, " code { "ID-x" } " any name made from the stem x, and "
            code { "..." } " repeats what is before it."
        }
        (cards(&notation.listing(WIDTH), extras, subject, places))
    }
}

pub fn cards(
    rules: &[Listed],
    extras: impl Iterator<Item = Extras>,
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
        @for ((index, rule), Extras { smallest, diagram, remarks }) in rules.iter().enumerate().zip(extras) {
            article.rule.card id=(anchor(index)) tabindex="-1" {
                div.bnf {
                    h3 { (name(index)) span.mark { " ::=" } }
                    ul {
                        @for (position, (pieces, spans)) in rule.alternatives.iter().enumerate() {
                            (places.choice(html! { code { @for each in pieces { (piece(each)) } } }, spans))
                            @if let Some(remark) = remarks.get(position) { li.remark { (remark) } }
                        }
                    }
                    @if let Some(example) = smallest {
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
