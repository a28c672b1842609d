//! Producers: the alternatives of a right-hand side.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Site;
use super::kinds::{self, Kinds};
use super::ropes::Rope;
use crate::grammar::{is_name_separator, stems_of};
use crate::semantics::ProcedureId;
use crate::support::id;
use crate::syntax::{Atom, Symbol};
use crate::text::Chars;

id!(ProducerId);
id!(
    /// A nonterminal: a set that grows until the fixed point is reached.
    CellId
);

#[derive(Clone, Debug)]
pub enum Producer {
    Leaf(Leaf),
    Object(Object),
}

/// Values that are described by their content.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Leaf {
    Atom(Atom),
    /// Every value of one kind, buffers aside.
    Sort(Kinds),
    /// The symbols `ID-stem`. The notation has no mark for an empty stem, which is kept for the
    /// sake of `(symbol-append 't (string->symbol (number->string n)))`.
    Stem(Symbol),
    /// The strings that go on from `stem` with digits and separators, and end in a digit if they
    /// are `complete`.
    Text {
        stem: Symbol,
        complete: bool,
    },
    /// The symbols, or the strings, that end in a digit: generated names of unknown stem.
    Generated(Kinds),
    /// The strings whose content was never known. Changing one invalidates nothing.
    Buffer,
    /// An unknown character that is one of these.
    Chars(Chars),
}

/// Values that are described by where they come from.
#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub class: Class,
    /// The first of `fields` consecutive cells.
    pub first: CellId,
    pub fields: u32,
    /// Absent for static input and for constants.
    pub site: Option<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Pair(Lineage),
    /// Its one field holds its elements, as a list that nothing else shares.
    Vector(Lineage),
    Record(Symbol),
    Box,
    /// A string. No leaf describes it, and it may be equal to any other.
    Rope(Rope),
    /// Its fields are the variables that it closes over.
    Closure(ProcedureId),
    /// Its one field is the result of the activation to which it returns.
    Continuation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lineage {
    /// Made by the program. No other producer describes the same objects.
    Made,
    /// Made by copying this pair with the rest of its list.
    Copy(ProducerId),
    /// Every pair of the lists that one site copies.
    Summary,
    /// Static input. Any two such producers may describe the same object.
    Input,
    /// Those objects of this input producer that have passed some tests.
    View(ProducerId),
}

#[derive(Clone)]
pub struct Producers {
    entries: Vec<Entry>,
    leaves: FxHashMap<Leaf, ProducerId>,
    longest_text: usize,
}

#[derive(Clone)]
struct Entry {
    producer: Producer,
    kind: Kinds,
    wider: SmallVec<[ProducerId; 2]>,
}

impl Producers {
    pub fn new(longest_text: usize) -> Self {
        Self { entries: Vec::new(), leaves: FxHashMap::default(), longest_text }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn get(&self, id: ProducerId) -> &Producer {
        &self.entries[id.index()].producer
    }

    pub fn kind(&self, id: ProducerId) -> Kinds {
        self.entries[id.index()].kind
    }

    /// Every other producer that describes all that this one does.
    pub fn wider(&self, id: ProducerId) -> &[ProducerId] {
        &self.entries[id.index()].wider
    }

    pub fn object(&mut self, object: Object, wider: &[ProducerId]) -> ProducerId {
        let kind = match object.class {
            Class::Pair(_) => kinds::PAIR,
            Class::Vector(_) => kinds::VECTOR,
            Class::Closure(_) => kinds::PROCEDURE,
            Class::Rope(_) => kinds::STRING,
            Class::Record(_) | Class::Box | Class::Continuation => kinds::RECORD,
        };
        self.add(Entry { producer: Producer::Object(object), kind, wider: wider.into() })
    }

    pub fn leaf(&mut self, leaf: Leaf) -> ProducerId {
        if let Some(&id) = self.leaves.get(&leaf) {
            return id;
        }
        let kind = match &leaf {
            Leaf::Atom(atom) => kinds::kind_of(atom),
            Leaf::Sort(kind) | Leaf::Generated(kind) => *kind,
            Leaf::Stem(_) => kinds::SYMBOL,
            Leaf::Chars(_) => kinds::CHAR,
            Leaf::Text { .. } | Leaf::Buffer => kinds::STRING,
        };
        match leaf {
            Leaf::Sort(kinds::NULL) => return self.leaf(Leaf::Atom(Atom::Null)),
            Leaf::Sort(kinds::FALSE | kinds::TRUE) => {
                return self.leaf(Leaf::Atom(Atom::Boolean(kind == kinds::TRUE)));
            }
            Leaf::Atom(Atom::Bytes(_)) => return self.leaf(Leaf::Sort(kind)),
            // A record's tag must stay known. Only a long number makes a symbol costly.
            Leaf::Atom(Atom::Symbol(name))
                if stems_of(name.as_str()).count() <= u64::BITS as usize => {}
            _ if leaf.text().len() > self.longest_text => return self.leaf(Leaf::Sort(kind)),
            _ => {}
        }
        let wider = leaf.wider(kind).into_iter().map(|leaf| self.leaf(leaf)).collect();
        let id = self.add(Entry { producer: Producer::Leaf(leaf.clone()), kind, wider });
        self.leaves.insert(leaf, id);
        id
    }

    fn add(&mut self, entry: Entry) -> ProducerId {
        self.entries.push(entry);
        ProducerId::from(self.entries.len() - 1)
    }
}

impl Producer {
    /// Whether it may share values with another such producer of its kind, neither being wider.
    pub fn overlaps_others(&self) -> bool {
        match self {
            Self::Leaf(leaf) => matches!(leaf, Leaf::Text { .. } | Leaf::Generated(kinds::STRING)),
            Self::Object(object) => object.is_input(),
        }
    }
}

impl Object {
    pub fn is_input(&self) -> bool {
        let (Class::Pair(lineage) | Class::Vector(lineage)) = self.class else { return false };
        matches!(lineage, Lineage::Input | Lineage::View(_))
    }

    pub fn cells(&self) -> impl Iterator<Item = CellId> + use<> {
        (self.first.0..self.first.0 + self.fields).map(CellId)
    }

    pub fn field(&self, index: u32) -> Option<CellId> {
        (index < self.fields).then_some(CellId(self.first.0 + index))
    }
}

impl Leaf {
    /// The characters that it is known to begin with.
    fn text(&self) -> &str {
        match self {
            Self::Atom(Atom::String(text)) => text,
            Self::Atom(Atom::Symbol(name)) | Self::Stem(name) | Self::Text { stem: name, .. } => {
                name.as_str()
            }
            _ => "",
        }
    }

    fn wider(&self, kind: Kinds) -> Vec<Self> {
        if matches!(self, Self::Sort(_) | Self::Buffer | Self::Atom(Atom::Null | Atom::Boolean(_)))
        {
            return Vec::new();
        }
        if let Self::Generated(_) = self {
            return vec![Self::Sort(kind)];
        }
        let text = self.text();
        let ends_in_digit = match self {
            Self::Stem(_) => true,
            Self::Text { complete, .. } => *complete,
            _ => text.ends_with(|c: char| c.is_ascii_digit()),
        };
        let shortest = text.trim_end_matches(|c: char| c.is_ascii_digit() || is_name_separator(c));
        let mut wider = vec![Self::Sort(kind)];
        wider.extend(ends_in_digit.then_some(Self::Generated(kind)));
        for stem in (shortest.len()..=text.len()).map(|length| &text[..length]) {
            let is_numbered = ends_in_digit && stem.len() < text.len();
            if kind == kinds::STRING {
                let stem = Symbol::new(stem);
                wider.push(Self::Text { stem, complete: false });
                wider.extend(is_numbered.then_some(Self::Text { stem, complete: true }));
            } else if is_numbered && Self::stem(stem) == Self::Stem(Symbol::new(stem)) {
                wider.push(Self::Stem(Symbol::new(stem)));
            }
        }
        wider.retain(|other| other != self);
        wider
    }

    /// The symbols that go on from `prefix` with a number.
    pub fn stem(prefix: &str) -> Self {
        let stem = prefix.trim_end_matches(is_name_separator);
        let is_plain = |c: char| c.is_alphanumeric() || "!$%&*+-./:<=>?@^_~".contains(c);
        if !stem.chars().all(is_plain) {
            return Self::Generated(kinds::SYMBOL);
        }
        Self::Stem(Symbol::new(stem))
    }
}
