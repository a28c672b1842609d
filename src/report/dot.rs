//! A grammar for Graphviz: a node for each rule, and an edge to each rule that it uses.

use std::fmt::Write;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::visible::visible;
use crate::grammar::{Notation, Style};

const WIDTH: usize = 60;

pub fn dot(notation: &Notation) -> String {
    let count = notation.productions.len();
    let indices: FxHashMap<_, _> =
        (0..count).map(|index| (notation.name_text(index.into()), index)).collect();
    let mut text = String::from("digraph grammar {\n  node [shape=box, fontname=\"monospace\"];\n");
    for (index, rule) in notation.productions.iter().enumerate() {
        let (mut label, mut used) =
            (format!("{} ::=\n", notation.name_text(index.into())), IndexSet::new());
        for (position, choice) in rule.choices.iter().enumerate() {
            label += if position == 0 { "    " } else { "  | " };
            for piece in notation.pattern_pieces(choice.pattern, WIDTH) {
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
