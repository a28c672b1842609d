//! Links to places in the user's files. Each leads to an anchor in the source pane, and names a
//! second anchor where its form ends.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use indexmap::IndexSet;
use maud::{Markup, html};
use rustc_hash::FxHashMap;

use crate::syntax::{FileId, SourceFile, Sources, Span};

/// Of more places than this, all but the first few are folded away.
const MOST_IN_SIGHT: usize = 4;

/// An offset in a file, at which a linked form starts or ends.
pub type Anchor = (FileId, u32);

pub fn anchor_id((file, offset): Anchor) -> String {
    format!("at-{}-{offset}", file.0)
}

/// Makes the links of a page, and remembers the anchors that they need.
pub struct Places<'a> {
    sources: &'a Sources,
    /// What a link calls each file. The only one needs no name.
    names: Vec<Option<&'a str>>,
    linked: RefCell<BTreeSet<Anchor>>,
}

impl<'a> Places<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let last_part = |file: &'a SourceFile| Path::new(&file.name).file_name()?.to_str();
        let mut namesakes = FxHashMap::<_, usize>::default();
        sources.iter().for_each(|(_, file)| *namesakes.entry(last_part(file)).or_default() += 1);
        let is_single = sources.iter().filter(|(_, file)| file.is_file()).count() == 1;
        let names = sources.iter().map(|(_, file)| {
            let short = last_part(file).filter(|_| namesakes[&last_part(file)] == 1);
            (!is_single || !file.is_file()).then(|| short.unwrap_or(&file.name))
        });
        Self { sources, names: names.collect(), linked: RefCell::default() }
    }

    pub fn into_linked(self) -> BTreeSet<Anchor> {
        self.linked.into_inner()
    }

    /// A link to each of these that is in a file.
    pub fn links(&self, spans: &[Span]) -> Markup {
        let spans: IndexSet<_> = spans.iter().collect();
        let links: Vec<_> = spans.into_iter().filter_map(|&span| self.link(span)).collect();
        let in_sight = if links.len() > MOST_IN_SIGHT { MOST_IN_SIGHT - 1 } else { links.len() };
        let (first, others) = links.split_at(in_sight);
        html! {
            @if !links.is_empty() {
                div.places {
                    @for link in first { (link) " " }
                    @if !others.is_empty() {
                        details {
                            summary { (others.len()) " more" }
                            @for link in others { (link) " " }
                        }
                    }
                }
            }
        }
    }

    fn link(&self, span: Span) -> Option<Markup> {
        let position = self.sources.position(span)?;
        let (start, end) = ((span.file, span.start), (span.file, span.end));
        self.linked.borrow_mut().extend([start, end]);
        Some(html! {
            a.place href={"#" (anchor_id(start))} data-end=(anchor_id(end)) title=(position) {
                @if let Some(name) = self.names[span.file.index()] { (name) ":" }
                (position.line) ":" (position.column)
            }
        })
    }

    /// Something that is said of these places. The reader may choose it, to see them.
    pub fn choice(&self, text: Markup, spans: &[Span]) -> Markup {
        html! { li.choice { (text) (self.links(spans)) } }
    }
}
