//! What the domain adds for a grammar of text: strings by how they are built, and sets of
//! characters.

use rustc_hash::FxHashSet;

use super::kinds::{CHAR, INTEGER, NULL, NUMBER, STRING};
use super::store::Store;
use super::{Class, Leaf, Producer, ProducerId, Set, Values};
use crate::syntax::Atom;
use crate::text::Chars;

/// How a string is built from its first two fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rope {
    /// Two strings, one after the other.
    Append,
    /// A list of strings or characters.
    Join,
    /// A string, a character or a symbol, as it is spelt.
    Spelling,
    /// A value, and a mode of `%show`.
    Show,
    /// A number, and a radix.
    Numeral,
    /// A template, and a list of operands.
    Format,
    /// Any number of these characters.
    Repeat,
    /// What has been written to a port.
    Content,
}

/// A rope's third field. Once `string-set!` reaches it, this has each character that it can hold.
pub const CHANGED: u32 = 2;
/// The field of an output port that holds what has been written, or a boolean for the console.
pub const WRITTEN: u32 = 0;

impl Values {
    pub fn as_rope(&self, id: ProducerId) -> Option<Rope> {
        if let Class::Rope(rope) = self.as_object(id)?.class { Some(rope) } else { None }
    }

    /// The characters of a producer, unless it is one that the program names or is no character.
    pub fn as_class(&self, id: ProducerId) -> Option<Chars> {
        match self.producer(id) {
            Producer::Leaf(Leaf::Sort(CHAR)) => Some(Chars::all()),
            Producer::Leaf(Leaf::Chars(chars)) => Some(chars.clone()),
            _ => None,
        }
    }

    pub fn class(&mut self, chars: Chars) -> Set {
        match chars {
            _ if chars.is_empty() => Set::EMPTY,
            _ if chars == Chars::all() => self.sort(CHAR),
            _ => self.leaf(Leaf::Chars(chars)),
        }
    }

    /// All the characters of a set, known or not.
    pub fn chars(&self, set: Set) -> Chars {
        let ranges = self.peek(set).iter().flat_map(|&id| match self.as_atom(id) {
            Some(&Atom::Char(c)) => vec![(c, c)],
            _ => self.as_class(id).unwrap_or_default().ranges().to_vec(),
        });
        Chars::of_ranges(ranges)
    }

    /// The set without its characters that are not `allowed`. An unknown character stays a class
    /// even if one is left, so the grammar still shows that it may come from input.
    pub fn with_chars_in(&mut self, set: Set, allowed: &Chars) -> Set {
        let classes =
            self.members(set).iter().filter_map(|&id| self.as_class(id)).collect::<Vec<_>>();
        let class = classes.iter().fold(Chars::default(), |all, class| all.union(class));
        let narrowed = class.intersection(allowed);
        let is_changed = narrowed != class;
        let kept = self.filter(set, |values, id| match values.as_atom(id) {
            Some(&Atom::Char(c)) => allowed.contains(c),
            _ => !is_changed || values.kind(id) != CHAR,
        });
        let narrowed = if is_changed { self.class(narrowed) } else { Set::EMPTY };
        self.union(kept, narrowed)
    }

    /// [`Self::meet`], where both sets have characters. Those of `a` stay known or unknown.
    pub(super) fn meet_with_chars(&mut self, a: Set, b: Set) -> Set {
        let (own, allowed) = (self.select(a, CHAR), self.chars(b));
        let (chars, others) = (self.with_chars_in(own, &allowed), self.select(a, !CHAR));
        let others = self.meet(others, b);
        self.union(chars, others)
    }

    pub fn ropes(&mut self, set: Set) -> Set {
        let strings = self.select(set, STRING);
        self.filter(strings, |values, id| values.as_rope(id).is_some())
    }
}

impl Store {
    /// The characters that can be in these strings.
    pub fn alphabet(&mut self, strings: Set) -> Set {
        let (mut known, mut unknown) = (FxHashSet::default(), Chars::default());
        let (mut pending, mut seen) = (vec![strings], FxHashSet::default());
        let numerals = Chars::parse("[-+./#0-9a-zA-Z]").unwrap_or_default();
        while let Some(set) = pending.pop() {
            for &id in self.values.members(set).iter().filter(|&&id| seen.insert(id)) {
                let kind = self.values.kind(id);
                let class = match self.values.producer(id).clone() {
                    Producer::Object(object) => {
                        let fields = [0, 1, CHANGED].map(|index| self.field(id, index).0);
                        match self.parts(object.class, fields) {
                            Some(parts) => pending.extend(parts),
                            None => return self.values.sort(CHAR),
                        }
                        continue;
                    }
                    Producer::Leaf(Leaf::Atom(Atom::Char(c))) => Err(c.to_string()),
                    Producer::Leaf(Leaf::Atom(Atom::String(text))) => Err(text.to_string()),
                    Producer::Leaf(Leaf::Atom(Atom::Symbol(name))) => Err(name.as_str().into()),
                    Producer::Leaf(Leaf::Chars(chars)) => Ok(chars),
                    Producer::Leaf(Leaf::Stem(stem) | Leaf::Text { stem, .. }) => {
                        Ok(Chars::of_text(&format!("{}-_.0123456789", stem.as_str())))
                    }
                    _ if kind == NULL => continue,
                    _ if kind & NUMBER != 0 => Ok(numerals.clone()),
                    _ => return self.values.sort(CHAR),
                };
                match class {
                    Ok(class) => unknown = unknown.union(&class),
                    Err(text) => known.extend(text.chars()),
                }
            }
        }
        let mut known = Vec::from_iter(known);
        known.sort_unstable();
        let mut sets: Vec<_> = known.into_iter().map(|c| self.values.atom(Atom::Char(c))).collect();
        sets.push(self.values.class(unknown));
        self.values.union_all(sets)
    }

    /// The values whose characters are those of an object, if that is known.
    fn parts(&mut self, class: Class, [first, second, changed]: [Set; 3]) -> Option<Vec<Set>> {
        let parts = match class {
            Class::Rope(Rope::Numeral)
                if self.values.kinds(first) == INTEGER && second == self.values.integer(10) =>
            {
                vec![self.values.class(Chars::of_text("-0123456789"))]
            }
            Class::Pair(_) | Class::Rope(Rope::Append) => vec![first, second],
            Class::Rope(Rope::Join | Rope::Spelling | Rope::Repeat | Rope::Numeral) => vec![first],
            Class::Rope(Rope::Show)
                if second == self.values.integer(0)
                    && !self.values.may_be(first, !(STRING | CHAR | NUMBER)) =>
            {
                vec![first]
            }
            Class::Rope(Rope::Content) => vec![self.fields(first, WRITTEN).0],
            _ => return None,
        };
        Some([parts, vec![changed]].concat())
    }
}
