//! Errors and warnings, drawn as the Rust compiler draws them.

use std::ops::Range;

use annotate_snippets::{
    Annotation, AnnotationKind, Element, Group, Level, Origin, Renderer, Snippet,
};

use crate::diagnostic::{Diagnostic, Note, Severity};
use crate::syntax::{SourceFile, Sources, Span};

/// Of a line longer than this, only the part around a label is shown.
const LONGEST_LINE: usize = 120;
/// The bytes of such a line that are shown before the label.
const LEAD: usize = 30;

/// The diagnostic with the source lines that it points at.
pub fn diagnostic(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let level =
        if diagnostic.severity == Severity::Warning { Level::WARNING } else { Level::ERROR };
    drawn(diagnostic, level, sources)
}

/// The same, where it explains an answer.
pub fn note(diagnostic: &Diagnostic, sources: &Sources) -> String {
    drawn(diagnostic, Level::NOTE, sources)
}

fn drawn<'a>(diagnostic: &'a Diagnostic, level: Level<'a>, sources: &'a Sources) -> String {
    let mut groups = vec![Group::with_title(level.clone().primary_title(&diagnostic.message))];
    let mut files: Vec<Vec<Mark>> = Vec::new();
    for (span, text) in &diagnostic.labels {
        let Some(file) = sources.get(span.file) else { continue };
        let kind = if files.is_empty() { AnnotationKind::Primary } else { AnnotationKind::Context };
        let (number, line) = file.line_at(span.start as usize);
        let mark = Mark { file, span: *span, text, kind, number, line };
        match files.iter_mut().find(|marks| marks[0].span.file == span.file) {
            Some(marks) => marks.push(mark),
            None => files.push(vec![mark]),
        }
    }
    for marks in &files {
        let (heading, clipped) = excerpts(marks, sources);
        extend_last(&mut groups, [heading]);
        // In the heading's group, a snippet without a path would be given an empty one.
        groups
            .extend(clipped.into_iter().map(|part| Group::with_level(level.clone()).element(part)));
    }
    let notes = notes_to_show(diagnostic).into_iter().map(|note| match note {
        Note::Fact(text) => Level::NOTE.message(text),
        Note::Help(text) => Level::HELP.message(text),
        Note::At(span, text) => Level::NOTE.no_name().message(match sources.position(*span) {
            Some(position) => format!("{position}: {text}"),
            None => text.clone(),
        }),
    });
    extend_last(&mut groups, notes);
    Renderer::styled().render(&groups) + "\n"
}

/// Places, then facts, then advice. A lone place that the label shows already is left out.
pub(super) fn notes_to_show(diagnostic: &Diagnostic) -> Vec<&Note> {
    let mut notes: Vec<_> = diagnostic.notes.iter().collect();
    notes.sort_by_key(|note| match note {
        Note::At(..) => 0,
        Note::Fact(_) => 1,
        Note::Help(_) => 2,
    });
    let labelled = diagnostic.labels.first().map(|(span, _)| span);
    if let [Note::At(span, _), rest @ ..] = &notes[..]
        && labelled == Some(span)
        && !matches!(rest, [Note::At(..), ..])
    {
        notes.remove(0);
    }
    notes
}

fn extend_last<'a>(groups: &mut Vec<Group<'a>>, more: impl IntoIterator<Item: Into<Element<'a>>>) {
    let last = groups.pop().map(|group| group.elements(more));
    groups.extend(last);
}

/// A label, with the line that it starts on. Forms are long, so only that line is underlined.
struct Mark<'a> {
    file: &'a SourceFile,
    span: Span,
    text: &'a str,
    kind: AnnotationKind,
    number: usize,
    line: Range<usize>,
}

type Excerpt<'a> = Snippet<'a, Annotation<'a>>;

/// The marks of one file as a single excerpt; or, if a line is long, a heading and an excerpt each.
fn excerpts<'a>(marks: &[Mark<'a>], sources: &Sources) -> (Element<'a>, Vec<Excerpt<'a>>) {
    let Mark { file, span, .. } = marks[0];
    if marks.len() == 1 && span == Span::whole(span.file) {
        return (Origin::path(&file.name).into(), Vec::new());
    }
    if marks.iter().all(|mark| mark.line.len() <= LONGEST_LINE) {
        let first = marks.iter().min_by_key(|mark| mark.number).unwrap_or(&marks[0]);
        let end = marks.iter().map(|mark| mark.line.end).max().unwrap_or_default();
        let shown = first.line.start..end;
        let annotations = marks.iter().map(|mark| mark.annotation(&shown, 0));
        let snippet = Snippet::source(&file.text[shown.clone()]).line_start(first.number);
        return (snippet.path(&file.name).annotations(annotations).into(), Vec::new());
    }
    let column = sources.position(span).map_or(1, |position| position.column);
    let heading = Origin::path(&file.name).line(marks[0].number).char_column(column);
    (heading.into(), marks.iter().map(Mark::clipped).collect())
}

impl<'a> Mark<'a> {
    /// For a snippet that holds the `shown` bytes of the file after `margin` bytes of its own.
    fn annotation(&self, shown: &Range<usize>, margin: usize) -> Annotation<'a> {
        let end = (self.span.end as usize).min(self.line.end).min(shown.end);
        let within = |offset: usize| offset - shown.start + margin;
        let annotation = self.kind.span(within(self.span.start as usize)..within(end));
        annotation.label(Some(self.text).filter(|text| !text.is_empty()))
    }

    fn clipped(&self) -> Excerpt<'a> {
        let (text, line) = (&self.file.text, &self.line);
        let start = (self.span.start as usize).saturating_sub(LEAD).max(line.start);
        let end = (start + 3 * LEAD).min(line.end);
        let shown = text.floor_char_boundary(start)..text.floor_char_boundary(end);
        let before = if shown.start > line.start { "..." } else { "" };
        let after = if shown.end < line.end { "..." } else { "" };
        Snippet::source(format!("{before}{}{after}", &text[shown.clone()]))
            .line_start(self.number)
            .annotation(self.annotation(&shown, before.len()))
    }
}
