//! A grammar for Graphviz: a node for each rule, and an edge to each rule that it uses.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::listing::Listing;
use super::visible::visible;
use crate::grammar::Style;

const WIDTH: usize = 60;

pub fn dot(grammar: &impl Listing) -> String {
    let rules = grammar.listing(WIDTH);
    let indices: FxHashMap<_, _> = rules.iter().map(|rule| &rule.name).zip(0..).collect();
    let mut text = String::from("digraph grammar {\n  node [shape=box, fontname=\"monospace\"];\n");
    for (index, rule) in rules.iter().enumerate() {
        let (mut label, mut used) = (format!("{} ::=\n", rule.name), IndexSet::new());
        for (position, (pieces, _)) in rule.alternatives.iter().enumerate() {
            label += if position == 0 { "    " } else { "  | " };
            for piece in pieces {
                label += &piece.text.replace('\n', "\n    ");
                used.extend(indices.get(&piece.text).filter(|_| piece.style == Style::Name));
            }
            label.push('\n');
        }
        let start = if index == 0 { ", penwidth=2" } else { "" };
        let _ = writeln!(text, "  rule{index} [label=\"{}\"{start}];", escaped(&visible(&label)));
        text.extend(
            used.into_iter().map(|other: &usize| format!("  rule{index} -> rule{other};\n")),
        );
    }
    text + "}\n"
}

/// Graphviz gives a meaning to backslashes and to entities, as well as to the quote.
fn escaped(label: &str) -> String {
    label.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").replace('\n', "\\l")
}
