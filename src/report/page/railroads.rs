//! A rule as a railroad diagram.

use railroad::{
    Choice, Comment, Diagram, Empty, Link, Node, NonTerminal, Optional, Repeat, Sequence,
    SimpleEnd, SimpleStart, Stack, Terminal,
};

use crate::grammar::{self, Notation, Pattern, PatternId, Production};
use crate::report::visible::visible;

/// A diagram is for a glance, so it leaves out what goes beyond these.
pub const MOST_ALTERNATIVES: usize = 40;
pub const MOST_BOXES: usize = 60;
pub const DEEPEST: usize = 12;
/// In pixels, after which a row goes on below.
const ROW: i64 = 440;

pub type Track = Box<dyn Node>;

/// `anchor` gives the id of a rule's element.
pub fn diagram(notation: &Notation, rule: &Production, anchor: &dyn Fn(usize) -> String) -> String {
    let track = |choice: &grammar::Choice| {
        let mut row = Row { notation, anchor, boxes: Vec::new(), text: String::new() };
        row.add(choice.pattern, 0);
        row.finish()
    };
    drawn(Box::new(Choice::new(at_most(MOST_ALTERNATIVES, &rule.choices, track))))
}

/// The tracks of the first parts, and a comment that counts any others.
pub fn at_most<T>(most: usize, parts: &[T], track: impl Fn(&T) -> Track) -> Vec<Track> {
    let mut tracks: Vec<_> = parts.iter().take(most).map(track).collect();
    if parts.len() > most {
        tracks.push(Box::new(Comment::new(format!("{} more", parts.len() - most))));
    }
    tracks
}

pub fn drawn(track: Track) -> String {
    let whole: Vec<Track> = vec![Box::new(SimpleStart), track, Box::new(SimpleEnd)];
    let mut diagram = Diagram::new(Sequence::new(whole));
    let width = diagram.width();
    diagram.attr("style".into()).or_insert(format!("--width: {width}px"));
    diagram.to_string()
}

pub fn link(name: String, anchor: &str) -> Track {
    let mut link = Link::new(NonTerminal::new(name), format!("#{anchor}"));
    link.attr("tabindex".into()).or_insert("-1".into());
    Box::new(link)
}

struct Row<'a> {
    notation: &'a Notation,
    anchor: &'a dyn Fn(usize) -> String,
    boxes: Vec<Track>,
    /// Literal text runs together in one box, as in `(let ((`.
    text: String,
}

impl Row<'_> {
    fn word(&mut self, word: &str) {
        if !self.text.is_empty() && !self.text.ends_with('(') && word != ")" {
            self.text.push(' ');
        }
        self.text.push_str(&visible(word));
    }

    fn flush(&mut self) {
        if !self.text.is_empty() {
            self.boxes.push(Box::new(Terminal::new(std::mem::take(&mut self.text))));
        }
    }

    fn push(&mut self, track: impl Node + 'static) {
        self.flush();
        self.boxes.push(Box::new(track));
    }

    fn add(&mut self, id: PatternId, depth: usize) {
        let notation = self.notation;
        let (opener, sequence) = match &notation[id] {
            _ if depth > DEEPEST => return self.word("…"),
            Pattern::List(sequence) => ("(", sequence),
            Pattern::Vector(sequence) => ("#(", sequence),
            Pattern::Record(sequence) => ("#s(", sequence),
            Pattern::Bytes(sequence) => ("#u8(", sequence),
            Pattern::Atom(_) => return self.word(&notation.pattern_text(id)),
            &Pattern::Production(rule) => {
                return self.push(link(notation.name_text(rule), &(self.anchor)(rule.index())));
            }
            _ => return self.push(NonTerminal::new(notation.pattern_text(id))),
        };
        self.word(opener);
        for item in &sequence.items {
            if self.boxes.len() > MOST_BOXES {
                self.word("…");
                break;
            } else if item.is_repeated {
                let mut inner = Row { boxes: Vec::new(), text: String::new(), ..*self };
                inner.add(item.pattern, depth + 1);
                self.push(Optional::new(Repeat::new(inner.finish(), Empty)));
            } else {
                self.add(item.pattern, depth + 1);
            }
        }
        if let Some(tail) = sequence.tail {
            self.word(".");
            self.add(tail, depth + 1);
        }
        self.word(")");
    }

    fn finish(mut self) -> Track {
        self.flush();
        in_rows(self.boxes)
    }
}

/// A sequence that goes on below when it gets too wide.
pub fn in_rows(boxes: Vec<Track>) -> Track {
    let (mut rows, mut row, mut width) = (Vec::new(), Vec::new(), 0);
    let count = boxes.len();
    for (index, track) in boxes.into_iter().enumerate() {
        // Closers stay with what they close.
        if width > 0 && width + track.width() > ROW && index + 1 < count {
            rows.push(Sequence::new(std::mem::take(&mut row)));
            width = 0;
        }
        width += track.width() + 10;
        row.push(track);
    }
    rows.push(Sequence::new(row));
    if rows.len() == 1 { Box::new(rows.remove(0)) } else { Box::new(Stack::new(rows)) }
}
