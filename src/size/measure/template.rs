//! A family of inputs, as the list of the entry's arguments with parts that grow with a number `n`.

use std::rc::Rc;

use crate::support::deeper;
use crate::syntax::{Atom, Datum, Kind, Number, Span, Symbol};

#[derive(Clone, PartialEq, Eq)]
pub enum Template {
    Fixed(Datum),
    Pair(Rc<Template>, Rc<Template>),
    /// A vector of the elements of this list.
    Vector(Rc<Template>),
    /// `n` copies of a context, each in the hole of the last, around a base. A context has one
    /// hole, and no other repetition.
    Repeated(Rc<Template>, Rc<Template>),
    Hole,
    /// The integer `n`, times this.
    Count(i64),
    /// This string `n` times.
    Stretched(Rc<str>),
    /// A name, with the number of the copy that it is in plus this.
    Numbered(Symbol, usize),
}

impl Template {
    pub fn of(datum: &Datum) -> Rc<Self> {
        let list = |items: &[Datum], tail| {
            items.iter().rfold(tail, |rest, item| Rc::new(Self::Pair(Self::of(item), rest)))
        };
        let null = || Rc::new(Self::Fixed(Datum::atom(Atom::Null, Span::NONE)));
        deeper(|| match &datum.kind {
            Kind::List(items) => list(items, null()),
            Kind::Dotted(items) => {
                list(&items[..items.len() - 1], Self::of(&items[items.len() - 1]))
            }
            Kind::Vector(items) => Rc::new(Self::Vector(list(items, null()))),
            _ => Rc::new(Self::Fixed(datum.clone())),
        })
    }

    /// The arguments of its `n`th member.
    pub fn member(&self, n: usize) -> Option<Vec<Datum>> {
        Some(self.instance(n, 0, &mut None)?.as_list()?.to_vec())
    }

    fn instance(&self, n: usize, copy: usize, hole: &mut Option<Datum>) -> Option<Datum> {
        let atom = |atom| Some(Datum::atom(atom, Span::NONE));
        match self {
            Self::Fixed(datum) => Some(datum.clone()),
            Self::Pair(..) => {
                let (mut items, mut rest) = (Vec::new(), self);
                while let Self::Pair(car, cdr) = rest {
                    items.push(car.instance(n, copy, hole)?);
                    rest = cdr;
                }
                Some(Datum::dotted(items, rest.instance(n, copy, hole)?, Span::NONE))
            }
            Self::Vector(list) => {
                Some(Datum::vector(list.instance(n, copy, hole)?.as_list()?.to_vec(), Span::NONE))
            }
            Self::Repeated(context, base) => (0..n)
                .try_rfold(base.instance(n, copy, hole)?, |inner, copy| {
                    context.instance(n, copy, &mut Some(inner))
                }),
            Self::Hole => hole.take(),
            Self::Count(times) => atom(Atom::Number(Number::Small(times * n as i64))),
            Self::Stretched(text) => atom(Atom::String(text.repeat(n).into())),
            Self::Numbered(stem, ahead) => {
                atom(Atom::Symbol(Symbol::new(&format!("{stem}{}", copy + ahead))))
            }
        }
    }

    fn children(&self) -> impl DoubleEndedIterator<Item = &Rc<Self>> {
        let children = match self {
            Self::Pair(a, b) | Self::Repeated(a, b) => [Some(a), Some(b)],
            Self::Vector(list) => [Some(list), None],
            _ => [None, None],
        };
        children.into_iter().flatten()
    }

    /// Itself and all that is in it, each before its own parts. A *position* is an index into this.
    pub fn parts(self: &Rc<Self>) -> Vec<Rc<Self>> {
        let (mut parts, mut pending) = (Vec::new(), vec![self]);
        while let Some(part) = pending.pop() {
            parts.push(part.clone());
            pending.extend(part.children().rev());
        }
        parts
    }

    /// A copy in which `change` has replaced some parts, which it is shown with their positions.
    pub fn changed(
        self: &Rc<Self>,
        change: &mut impl FnMut(usize, &Rc<Self>) -> Option<Rc<Self>>,
    ) -> Rc<Self> {
        self.changed_from(&mut 0, change)
    }

    fn changed_from(
        self: &Rc<Self>,
        position: &mut usize,
        change: &mut impl FnMut(usize, &Rc<Self>) -> Option<Rc<Self>>,
    ) -> Rc<Self> {
        if let Some(other) = change(*position, self) {
            *position += self.parts().len();
            return other;
        }
        *position += 1;
        let mut part = |own: &Rc<Self>| own.changed_from(position, change);
        Rc::new(match &**self {
            Self::Pair(car, cdr) => Self::Pair(part(car), part(cdr)),
            Self::Repeated(context, base) => Self::Repeated(part(context), part(base)),
            Self::Vector(list) => Self::Vector(part(list)),
            _ => return self.clone(),
        })
    }

    pub fn with(self: &Rc<Self>, position: usize, part: Rc<Self>) -> Rc<Self> {
        self.changed(&mut |own, _| (own == position).then(|| part.clone()))
    }

    /// Whether each hole is the only one of a context, and no context repeats anything.
    pub fn is_well_formed(self: &Rc<Self>) -> bool {
        let count = |template: &Rc<Self>| {
            let parts = template.parts();
            let holes = parts.iter().filter(|part| matches!(***part, Self::Hole)).count();
            (holes, parts.iter().filter(|part| matches!(***part, Self::Repeated(..))).count())
        };
        let is_sound = |part: &Rc<Self>| match &**part {
            Self::Repeated(context, _) => count(context) == (1, 0) && **context != Self::Hole,
            _ => true,
        };
        let (holes, repetitions) = count(self);
        holes == repetitions && self.parts().iter().all(is_sound)
    }
}

/// The size of an input: its pairs and atoms, with each integer's magnitude and string's length.
pub fn input_size(arguments: &[Datum]) -> u64 {
    let own = |part: &Datum| match &part.kind {
        Kind::Atom(Atom::Number(Number::Small(n))) => 1 + n.unsigned_abs(),
        Kind::Atom(Atom::String(text)) => 1 + text.chars().count() as u64,
        Kind::Dotted(items) => items.len() as u64 - 1,
        _ => part.children().len() as u64 + 1,
    };
    arguments.iter().flat_map(Datum::parts).map(own).fold(0, u64::saturating_add)
}
