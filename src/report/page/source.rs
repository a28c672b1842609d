//! The pane with the user's files.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::places::{Anchor, anchor_id};
use crate::syntax::{FileId, Sources};

/// A line that wraps goes on at its own indentation, up to this.
const DEEPEST_INDENT: usize = 16;

/// It has the subjects, then every other file, and any other text that a link leads into.
pub fn pane(sources: &Sources, subjects: &[&str], anchors: &BTreeSet<Anchor>) -> Markup {
    let offsets = |file| anchors.range((file, 0)..=(file, u32::MAX)).map(|anchor| anchor.1);
    let mut files: Vec<_> = sources.iter().collect();
    files.sort_by_key(|(_, file)| !subjects.contains(&file.name.as_str()));
    html! {
        aside #source tabindex="0" aria-label="Source" {
            @for (id, file) in files {
                @if file.is_file() || offsets(id).next().is_some() {
                    section { h2 { (file.name) } (listing(id, &file.text, offsets(id))) }
                }
            }
        }
    }
}

/// The lines of a text, with an empty anchor at each of these rising offsets.
fn listing(file: FileId, text: &str, offsets: impl Iterator<Item = u32>) -> Markup {
    let (mut offsets, mut done) = (offsets.peekable(), 0);
    let line = |line: &str| {
        let end = done + line.len();
        let mut parts = Vec::new();
        while let Some(offset) = offsets.next_if(|&own| own as usize <= end) {
            let reached = text.floor_char_boundary(offset as usize);
            parts.push(html! { (text[done..reached]) span id=(anchor_id((file, offset))) {} });
            done = reached;
        }
        let rest = &text[done..end];
        done = end + 1;
        let indent = (line.len() - line.trim_start_matches(' ').len()).min(DEEPEST_INDENT);
        let style = (indent > 0).then(|| format!("--indent:{indent}ch"));
        html! { li style=[style] { @for part in parts { (part) } (rest) } }
    };
    html! { ol { @for line in text.split('\n').map(line) { (line) } } }
}
