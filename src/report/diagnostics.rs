//! Errors and warnings, drawn as the Rust compiler draws them.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};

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
    let mut group = Group::with_title(level.primary_title(&diagnostic.message));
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
        group = with_marks(group, marks, sources);
    }
    let notes = diagnostic.notes.iter().map(|note| match note {
        Note::Fact(text) => Level::NOTE.message(text),
        Note::Help(text) => Level::HELP.message(text),
        Note::At(span, text) => Level::NOTE.no_name().message(match sources.position(*span) {
            Some(position) => format!("{position}: {text}"),
            None => text.clone(),
        }),
    });
    Renderer::styled().render(&[group.elements(notes)]) + "\n"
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

/// Adds the marks of one file.
fn with_marks<'a>(mut group: Group<'a>, marks: &[Mark<'a>], sources: &Sources) -> Group<'a> {
    let Mark { file, span, .. } = marks[0];
    if marks.len() == 1 && span == Span::whole(span.file) {
        return group.element(Origin::path(&file.name));
    }
    if marks.iter().all(|mark| mark.line.len() <= LONGEST_LINE) {
        let first = marks.iter().min_by_key(|mark| mark.number).unwrap_or(&marks[0]);
        let end = marks.iter().map(|mark| mark.line.end).max().unwrap_or_default();
        let shown = first.line.start..end;
        let annotations = marks.iter().map(|mark| mark.annotation(&shown, 0));
        let snippet = Snippet::source(&file.text[shown.clone()]).line_start(first.number);
        return group.element(snippet.path(&file.name).annotations(annotations));
    }
    if let Some(at) = sources.position(span) {
        group = group.element(Origin::path(&file.name).line(at.line).char_column(at.column));
    }
    group.elements(marks.iter().map(Mark::clipped))
}

impl<'a> Mark<'a> {
    /// For a snippet that holds the `shown` bytes of the file after `margin` bytes of its own.
    fn annotation(&self, shown: &Range<usize>, margin: usize) -> Annotation<'a> {
        let end = (self.span.end as usize).min(self.line.end).min(shown.end);
        let within = |offset: usize| offset - shown.start + margin;
        let annotation = self.kind.span(within(self.span.start as usize)..within(end));
        annotation.label(Some(self.text).filter(|text| !text.is_empty()))
    }

    fn clipped(&self) -> Snippet<'a, Annotation<'a>> {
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
