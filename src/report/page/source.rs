//! The user's files, and the buttons that light up their lines.

use maud::{Markup, html};

use crate::syntax::{FileId, SourceFile, Sources, Span};

/// A long form is lit for this many lines, so that one alternative does not light a whole file.
const MOST_LINES: usize = 6;

/// What the command line supplied has a name in angle brackets, and is no source.
fn is_shown(file: &SourceFile) -> bool {
    file.name == "<stdin>" || !(file.name.starts_with('<') && file.name.ends_with('>'))
}

pub fn pane(sources: &Sources) -> Markup {
    let files = (0..).map_while(|index| Some((index, sources.get(FileId(index))?)));
    html! {
        aside #source tabindex="0" aria-label="Source" {
            @for (index, file) in files.filter(|(_, file)| is_shown(file)) {
                h2 { (file.name) }
                ol id={"file-" (index)} { @for line in file.text.lines() { li { (line) } } }
            }
        }
    }
}

/// A button for these places, if there are any.
pub fn chooser(places: &[Span], sources: &Sources) -> Markup {
    let lines = |span: &Span| {
        let file = sources.get(span.file).filter(|file| is_shown(file))?;
        let (first, last) =
            (file.line_at(span.start as usize).0, file.line_at(span.end as usize).0);
        Some((span.file.0, first, last.min(first + MOST_LINES - 1)))
    };
    let mut ranges: Vec<_> = places.iter().filter_map(lines).collect();
    ranges.dedup_by_key(|&mut (file, first, _)| (file, first));
    let data: Vec<_> =
        ranges.iter().map(|(file, first, last)| format!("{file}:{first}:{last}")).collect();
    html! {
        @if let Some((_, line, _)) = ranges.first() {
            button type="button" aria-pressed="false" data-lines=(data.join(" ")) {
                "line " (line) @if ranges.len() > 1 { " +" (ranges.len() - 1) }
            }
        }
    }
}
