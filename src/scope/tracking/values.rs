//! What is known of a value, with respect to the one name that is being followed.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::effort;
use crate::semantics::ProcedureId;
use crate::support::{deeper, id};
use crate::syntax::Atom;

id!(Value);
id!(
    /// The closures of one procedure that hold the name in the same way.
    ClassId
);

/// How a value may mention the name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Exposure {
    /// Not at all.
    Clean,
    /// Only in forms that bind or quote it. A part of such a form may be open.
    Closed,
    Open,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Any(Exposure),
    Atom(Atom),
    /// A symbol that is not the name.
    Symbol,
    Name,
    /// A form that defines the name for the body that it is in.
    Definition,
    Pair(Value, Value),
    /// Any number of pairs with such elements, and then the tail.
    List {
        element: Value,
        tail: Value,
    },
    /// The tag, and then the fields.
    Record(Vec<Value>),
    Closure(Closure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Closure {
    /// Without one, it is any closure that has this holder.
    pub class: Option<ClassId>,
    pub exposure: Exposure,
    /// If it is open, the captured variable that makes it so: its own, or that of a closure inside
    /// it. This tells a continuation that will bind the name from one that will only use it.
    pub holder: Option<(ProcedureId, usize)>,
}

/// A place in a value that is sure to hold the name. Only such a value can make a binder of it.
/// The least anchor of a value is the likeliest to be meant for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Anchor {
    /// The number of lists and records around it.
    pub depth: u8,
    /// The way to it from the outermost of those, a byte for each step.
    steps: u64,
    /// Whether it is in the `cdr` of the outermost list.
    is_later: bool,
}

/// Enough for a binding, in a list, among multiple values.
pub const DEEPEST_ANCHOR: u8 = 4;
/// How many levels of structure are kept in the elements of a list of unknown length.
const ELEMENT_DEPTH: u8 = 2;

pub const CLEAN: Value = Value(0);
pub const CLOSED: Value = Value(1);
pub const OPEN: Value = Value(2);
pub const NAME: Value = Value(3);
pub const SYMBOL: Value = Value(4);
pub const NULL: Value = Value(5);
pub const FALSE: Value = Value(6);
pub const TRUE: Value = Value(7);
pub const DEFINITION: Value = Value(8);

impl Exposure {
    pub fn any(self) -> Value {
        Value(self as u32)
    }
}

impl Anchor {
    fn inside(self, field: usize) -> Option<Self> {
        let step = 2 * field.min(100) as u64 + u64::from(self.is_later);
        let (depth, steps) = (self.depth + 1, self.steps << 8 | step);
        (depth <= DEEPEST_ANCHOR).then_some(Self { depth, steps, is_later: false })
    }

    fn later(self) -> Self {
        Self { is_later: true, ..self }
    }
}

/// A value read as a list.
pub struct Spine {
    /// Each element, and whether it is there just once rather than any number of times.
    pub items: Vec<(Value, bool)>,
    pub tail: Value,
}

/// Each value once.
pub struct Values {
    all: IndexMap<Shape, (Exposure, Option<Anchor>), FxBuildHasher>,
    joins: FxHashMap<(Value, Value), Value>,
}

impl Values {
    pub fn new() -> Self {
        let mut values = Self { all: IndexMap::default(), joins: FxHashMap::default() };
        let vague = [Exposure::Clean, Exposure::Closed, Exposure::Open].map(Shape::Any);
        let atoms = [Atom::Null, Atom::Boolean(false), Atom::Boolean(true)].map(Shape::Atom);
        let symbols = [Shape::Name, Shape::Symbol];
        for shape in vague.into_iter().chain(symbols).chain(atoms).chain([Shape::Definition]) {
            values.add(shape);
        }
        values
    }

    pub fn add(&mut self, shape: Shape) -> Value {
        effort::spend(1);
        let most = |parts: &[Value]| self.most_exposed(parts.iter().copied());
        let later = |tail| self.anchor(tail).map(Anchor::later);
        let inside = |(field, &part): (usize, &Value)| self.anchor(part)?.inside(field);
        let facts = match shape {
            Shape::Any(exposure) | Shape::Closure(Closure { exposure, .. }) => (exposure, None),
            Shape::Atom(_) | Shape::Symbol => (Exposure::Clean, None),
            Shape::Definition | Shape::Name => {
                let steps = u64::from(shape == Shape::Name);
                (Exposure::Open, Some(Anchor { depth: 0, steps, is_later: false }))
            }
            Shape::Pair(first, rest) => {
                (most(&[first, rest]), inside((0, &first)).into_iter().chain(later(rest)).min())
            }
            Shape::List { element, tail } => (most(&[element, tail]), later(tail)),
            Shape::Record(ref fields) => (most(fields), (1..).zip(fields).filter_map(inside).min()),
        };
        self.all.insert_full(shape, facts).0.into()
    }

    pub fn shape(&self, value: Value) -> &Shape {
        self.all.get_index(value.index()).expect("a value of this table").0
    }

    pub fn exposure(&self, value: Value) -> Exposure {
        self.all[value.index()].0
    }

    pub fn most_exposed(&self, values: impl IntoIterator<Item = Value>) -> Exposure {
        values.into_iter().map(|value| self.exposure(value)).max().unwrap_or(Exposure::Clean)
    }

    pub fn is_open(&self, value: Value) -> bool {
        self.exposure(value) == Exposure::Open
    }

    pub fn anchor(&self, value: Value) -> Option<Anchor> {
        self.all[value.index()].1
    }

    /// The value with all forgotten but its exposure.
    pub fn flat(&self, value: Value) -> Value {
        self.exposure(value).any()
    }

    pub fn pair(&mut self, first: Value, rest: Value) -> Value {
        self.add(Shape::Pair(first, rest))
    }

    /// Any number of such elements, and then the tail.
    pub fn list(&mut self, element: Option<Value>, tail: Value) -> Value {
        let Some(element) = element else { return tail };
        let element = self.loose(element, ELEMENT_DEPTH);
        match *self.shape(tail) {
            Shape::List { element: other, tail } => {
                let both = self.join(element, other);
                self.list(Some(both), tail)
            }
            Shape::Any(Exposure::Closed | Exposure::Open) => {
                self.most_exposed([element, tail]).any()
            }
            _ if self.most_exposed([element, tail]) == Exposure::Clean => CLEAN,
            _ => self.add(Shape::List { element, tail }),
        }
    }

    /// The `car` and the `cdr`, unless it is no pair.
    pub fn parts(&mut self, value: Value) -> Option<[Value; 2]> {
        match *self.shape(value) {
            Shape::Any(Exposure::Clean) => Some([CLEAN; 2]),
            Shape::Any(_) | Shape::Definition => Some([OPEN; 2]),
            Shape::Pair(first, rest) => Some([first, rest]),
            Shape::List { element, tail } => Some(match self.parts(tail) {
                Some([first, rest]) => [self.join(element, first), self.join(value, rest)],
                None => [element, value],
            }),
            _ => None,
        }
    }

    pub fn spine(&self, mut tail: Value) -> Spine {
        let mut items = Vec::new();
        loop {
            let (item, rest) = match *self.shape(tail) {
                Shape::Pair(first, rest) => ((first, true), rest),
                Shape::List { element, tail } => ((element, false), tail),
                _ => break,
            };
            items.push(item);
            tail = rest;
        }
        effort::spend(items.len());
        Spine { items, tail }
    }

    /// Each element of a list, with those that a tail of unknown shape may add.
    pub fn items(&mut self, list: Value) -> Vec<(Value, bool)> {
        let Spine { mut items, tail } = self.spine(list);
        items.extend(self.parts(tail).map(|[first, _]| (first, false)));
        items
    }

    /// What any element can be, unless there is none.
    pub fn element(&mut self, list: Value) -> Option<Value> {
        let items = self.items(list);
        self.join_items(&items)
    }

    fn join_items(&mut self, items: &[(Value, bool)]) -> Option<Value> {
        items.iter().map(|item| item.0).reduce(|a, b| self.join(a, b))
    }

    /// The value without its anchors, and with no more than this depth of structure.
    pub fn loose(&mut self, value: Value, depth: u8) -> Value {
        match self.shape(value).clone() {
            Shape::Any(_) | Shape::Atom(_) | Shape::Symbol | Shape::Closure(..) => value,
            Shape::Name | Shape::Definition => OPEN,
            _ if depth == 0 || self.flat(value) == CLEAN => self.flat(value),
            Shape::Record(fields) => {
                let fields = fields.into_iter().map(|own| self.loose(own, depth - 1)).collect();
                self.add(Shape::Record(fields))
            }
            _ => {
                let Spine { items, tail } = self.spine(value);
                let items: Vec<_> =
                    items.into_iter().map(|(own, _)| (self.loose(own, depth - 1), false)).collect();
                let (element, tail) = (self.join_items(&items), self.loose(tail, 0));
                match (element.map(|own| self.loose(own, depth - 1)), tail) {
                    (Some(element), CLEAN | NULL) => self.add(Shape::List { element, tail }),
                    (Some(element), _) if self.flat(tail) == CLEAN => {
                        self.add(Shape::List { element, tail: CLEAN })
                    }
                    _ => self.flat(value),
                }
            }
        }
    }

    /// What holds of both. It has no more structure than `a`, but for lists of unknown length, so
    /// a chain of joins is short.
    pub fn join(&mut self, a: Value, b: Value) -> Value {
        if a == b {
            return a;
        }
        if let Some(&known) = self.joins.get(&(a, b)) {
            return known;
        }
        let joined = deeper(|| self.join_anew(a, b));
        *self.joins.entry((a, b)).or_insert(joined)
    }

    fn join_anew(&mut self, a: Value, b: Value) -> Value {
        let [side, other_side] = [a, b].map(|own| self.anchor(own).map(|anchor| anchor.is_later));
        let is_symbol =
            |shape: &Shape| matches!(shape, Shape::Symbol | Shape::Atom(Atom::Symbol(_)));
        let is_list = |shape: &Shape| matches!(shape, Shape::Pair(..) | Shape::List { .. });
        match (self.shape(a).clone(), self.shape(b).clone()) {
            (Shape::Pair(a, rest), Shape::Pair(b, other)) if side == other_side => {
                let (first, rest) = (self.join(a, b), self.join(rest, other));
                self.pair(first, rest)
            }
            (Shape::Record(a), Shape::Record(b)) if a.len() == b.len() => {
                let fields = a.into_iter().zip(b).map(|(a, b)| self.join(a, b)).collect();
                self.add(Shape::Record(fields))
            }
            (Shape::Closure(a), Shape::Closure(b))
                if a.holder.is_some() && a.holder == b.holder =>
            {
                self.add(Shape::Closure(Closure { class: None, ..a }))
            }
            (own, other) if is_symbol(&own) && is_symbol(&other) => SYMBOL,
            (own, other) if is_list(&own) || is_list(&other) => self.join_lists(a, b),
            _ => self.most_exposed([a, b]).any(),
        }
    }

    /// If each has an element that holds the name, so has the join, with what comes before that
    /// element and what comes after it kept apart.
    fn join_lists(&mut self, a: Value, b: Value) -> Value {
        let (a, b) = (self.spine(a), self.spine(b));
        let tail = self.join(a.tail, b.tail);
        let anchored = |spine: &Spine| {
            let anchors = spine.items.iter().enumerate();
            Some(anchors.filter_map(|(index, own)| Some((self.anchor(own.0)?, index))).min()?.1)
        };
        let Some((i, j)) = anchored(&a).zip(anchored(&b)) else {
            let element = self.join_items(&[a.items, b.items].concat());
            return self.list(element, tail);
        };
        let before = self.join_items(&[&a.items[..i], &b.items[..j]].concat());
        let after = self.join_items(&[&a.items[i + 1..], &b.items[j + 1..]].concat());
        let (middle, rest) = (self.join(a.items[i].0, b.items[j].0), self.list(after, tail));
        let rest = match self.anchor(middle) {
            Some(_) => self.pair(middle, rest),
            None => self.list(Some(middle), rest),
        };
        self.list(before, rest)
    }
}
