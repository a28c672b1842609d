//! Input that is filled in only as the generator inspects it.

use std::collections::VecDeque;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::builtins::record_types::type_name;
use crate::grammar::{Grammar, Rule, RuleId, Shape, Smallest, Sort};
use crate::semantics::Code;
use crate::standard::{Question, Type};
use crate::support::deeper;
use crate::syntax::{Atom, Datum, FileId, Number, Span, Symbol, read_all};

/// The most parts that an input may have.
pub const MOST_PARTS: usize = 400;
/// How many of the program's own numbers, characters and strings are tried.
const BORROWED: usize = 12;
/// How many forms of a vector are tried.
const VECTORS: usize = 8;

/// All that the arguments may be.
pub struct Space {
    /// The grammars that were given, side by side.
    pub grammar: Grammar,
    pub parameters: Vec<RuleId>,
    /// The alternatives of `<any>`, spelt out.
    anything: Vec<Shape>,
    /// The values to try for each sort.
    pub atoms: Vec<Atom>,
    blanks: Vec<Symbol>,
    indices: FxHashMap<Symbol, usize>,
}

impl Space {
    /// A parameter with no grammar is any datum.
    pub fn new(code: &Code, given: &[Option<&Grammar>]) -> Self {
        let mut grammar =
            Grammar { start: RuleId(0), rules: vec![Rule::of(&[Shape::Sort(Sort::Any)])] };
        let any = grammar.start;
        let mut parameters = Vec::new();
        for other in given {
            let shift = |rule: RuleId| RuleId(rule.0 + grammar.rules.len() as u32);
            parameters.push(other.map_or(any, |other| shift(other.start)));
            let mut rules = other.map_or(Vec::new(), |other| other.rules.clone());
            for alternative in rules.iter_mut().flat_map(|rule| &mut rule.alternatives) {
                alternative.shape = alternative.shape.map(shift);
            }
            grammar.rules.extend(rules);
        }
        let sorts =
            [Sort::Symbol, Sort::Number, Sort::String, Sort::Boolean, Sort::Char].map(Shape::Sort);
        let mut anything =
            [&sorts[..], &[Shape::Atom(Atom::Null), Shape::Pair(any, any), Shape::Vector(any)]]
                .concat();
        for own in &code.record_types {
            let name = Shape::Atom(Atom::Symbol(Symbol::new(type_name(own.tag))));
            let [name, end] =
                [name, Shape::Atom(Atom::Null)].map(|it| grammar.add(Rule::of(&[it])));
            let items = std::iter::once(name).chain(std::iter::repeat_n(any, own.size));
            let list =
                items.rfold(end, |rest, first| grammar.add(Rule::of(&[Shape::Pair(first, rest)])));
            anything.push(Shape::Record(list));
        }
        let blanks: Vec<_> = (0..MOST_PARTS.max(given.len()))
            .map(|index| Symbol::new(&format!("\0blank {index}\0")))
            .collect();
        let indices = blanks.iter().copied().zip(0..).collect();
        Self { grammar, parameters, anything, atoms: atoms(code), blanks, indices }
    }

    pub fn preferring(mut self, atoms: &[Atom]) -> Self {
        self.atoms.splice(..0, atoms.iter().cloned());
        self
    }

    fn blank(&self, rule: RuleId) -> Part {
        Part::Blank { shapes: self.shapes(rule).into(), excluded: Excluded::default() }
    }

    fn shapes(&self, rule: RuleId) -> Vec<Shape> {
        let spelt = |shape: &Shape| match shape {
            Shape::Sort(Sort::Any) => self.anything.clone(),
            Shape::Sort(Sort::Procedure | Sort::Opaque) => Vec::new(),
            _ => vec![shape.clone()],
        };
        self.grammar.shapes(rule).into_iter().flat_map(spelt).collect()
    }

    /// The rules of the elements, for each of the shortest lists that a rule matches.
    fn short_lists(&self, rule: RuleId) -> Vec<Vec<RuleId>> {
        let (mut lists, mut open) = (Vec::new(), VecDeque::from([(Vec::new(), rule)]));
        for _ in 0..MOST_PARTS {
            let Some((before, tail)) = open.pop_front() else { break };
            for shape in self.shapes(tail) {
                match shape {
                    Shape::Atom(Atom::Null) => lists.push(before.clone()),
                    Shape::Pair(first, rest) => {
                        open.push_back(([&before[..], &[first]].concat(), rest))
                    }
                    _ => {}
                }
            }
            if lists.len() >= VECTORS {
                break;
            }
        }
        lists
    }

    pub fn index(&self, blank: Symbol) -> Option<usize> {
        self.indices.get(&blank).copied()
    }
}

/// Small values of each sort, then those that the program mentions. Strings are also spelt with
/// its characters, since no test shows what is inside one.
fn atoms(code: &Code) -> Vec<Atom> {
    let own =
        code.constants.iter().filter(|datum| datum.span.is_known()).filter_map(Datum::as_atom);
    let borrowed = |sort: Sort| {
        let all: IndexSet<_> = own.clone().filter(|atom| sort.contains(atom)).cloned().collect();
        all.into_iter().take(BORROWED)
    };
    let mut atoms: IndexSet<_> = ["a", "b", "c"].map(|name| Atom::Symbol(Symbol::new(name))).into();
    atoms.extend([0, 1, 2, 3, -1].map(|number| Atom::Number(Number::Small(number))));
    atoms.extend(borrowed(Sort::Number).chain([true, false].map(Atom::Boolean)));
    atoms.extend([Atom::Char('a'), Atom::Char('1')].into_iter().chain(borrowed(Sort::Char)));
    let letters: Vec<_> = atoms
        .iter()
        .filter_map(|atom| if let Atom::Char(c) = *atom { Some(c) } else { None })
        .collect();
    let pairs =
        letters.iter().flat_map(|&a| letters.iter().map(move |&b| String::from_iter([a, b])));
    let texts = [String::new()].into_iter().chain(letters.iter().map(char::to_string)).chain(pairs);
    atoms.extend(texts.map(|text| Atom::String(text.into())).chain(borrowed(Sort::String)));
    // Then what gets past a comparison with one of its constants.
    for atom in borrowed(Sort::Integer).chain(borrowed(Sort::String)) {
        match atom {
            Atom::Number(Number::Small(n)) if (4..1 << 31).contains(&n.abs()) => {
                atoms.extend([n + 1, n - 1, n / 2].map(|n| Atom::Number(Number::Small(n))))
            }
            Atom::String(text) if text.chars().all(char::is_alphanumeric) && !text.is_empty() => {
                atoms.insert(Atom::Symbol(Symbol::new(&text)));
            }
            _ => {}
        }
    }
    let odd =
        read_all("4 8 16 0.5 \"aaaa\" \"aaaaaaaaaaaaaaaa\"", FileId::NONE).unwrap_or_default();
    atoms.extend(odd.iter().filter_map(Datum::as_atom).cloned());
    atoms.into_iter().collect()
}

/// A tree of parts, some of them still blank. The first parts are the arguments.
#[derive(Clone)]
pub struct Input<'s> {
    space: &'s Space,
    parts: Vec<Part>,
}

#[derive(Clone)]
enum Part {
    Blank {
        shapes: Rc<[Shape]>,
        excluded: Excluded,
    },
    Fixed(Datum),
    /// The index of its `car`. The next part is its `cdr`.
    Pair(usize),
    Vector(std::ops::Range<usize>),
    /// With its type's name.
    Record(Datum, std::ops::Range<usize>),
}

/// The atoms that a blank is known not to be.
type Excluded = im::HashSet<Atom>;

fn has_type(shape: &Shape, wanted: Type) -> bool {
    let sort = match wanted {
        Type::Any => return true,
        Type::Pair => return matches!(shape, Shape::Pair(..)),
        Type::List => return matches!(shape, Shape::Pair(..) | Shape::Atom(Atom::Null)),
        Type::Vector => return matches!(shape, Shape::Vector(_)),
        Type::Record => return matches!(shape, Shape::Record(_)),
        Type::Symbol => Sort::Symbol,
        Type::Number => Sort::Number,
        Type::String => Sort::String,
        Type::Char => Sort::Char,
        Type::Boolean => Sort::Boolean,
    };
    Shape::Sort(sort).covers(shape)
}

fn allows(shapes: &[Shape], excluded: &Excluded, atom: &Atom) -> bool {
    !excluded.contains(atom) && shapes.iter().any(|shape| shape.covers(&Shape::Atom(atom.clone())))
}

impl<'s> Input<'s> {
    pub fn is_blank(&self, symbol: Symbol) -> bool {
        self.space.indices.contains_key(&symbol)
    }

    pub fn answer(&self, blank: Symbol, question: &Question) -> Option<bool> {
        let Part::Blank { shapes, excluded } = self.parts.get(self.space.index(blank)?)? else {
            return None;
        };
        match question {
            &Question::Is(wanted) => {
                let count = shapes.iter().filter(|shape| has_type(shape, wanted)).count();
                (count == 0 || count == shapes.len()).then_some(count > 0)
            }
            Question::Equals(atom) => (!allows(shapes, excluded, atom)).then_some(false),
            Question::Needs(_) => None,
        }
    }

    pub fn new(space: &'s Space) -> Self {
        Self { space, parts: space.parameters.iter().map(|&rule| space.blank(rule)).collect() }
    }

    pub fn size(&self) -> usize {
        self.parts.len()
    }

    /// Whether no argument has been opened or fixed.
    pub fn is_untouched(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Blank { .. }))
    }

    /// How little is left open. A fixed part counts for more, since it rules out later answers.
    pub fn commitment(&self) -> usize {
        self.size() + 3 * self.parts.iter().filter(|part| matches!(part, Part::Fixed(_))).count()
    }

    /// The parts that have been fixed as integers, latest first, each with its value.
    pub fn integers(&self) -> impl Iterator<Item = (usize, i64)> {
        self.parts.iter().enumerate().rev().filter_map(|(index, part)| {
            let Part::Fixed(datum) = part else { return None };
            let &Atom::Number(Number::Small(value)) = datum.as_atom()? else { return None };
            Some((index, value))
        })
    }

    pub fn with_integer(&self, index: usize, value: i64) -> Self {
        let mut input = self.clone();
        input.parts[index] =
            Part::Fixed(Datum::atom(Atom::Number(Number::Small(value)), Span::NONE));
        input
    }

    /// An input for each answer to the question, or for each value that is worth trying.
    pub fn refinements(
        &self,
        blank: Symbol,
        question: &Question,
        smallest: &Smallest,
    ) -> Vec<Self> {
        let Some(index) = self.space.index(blank) else { return Vec::new() };
        let Some(Part::Blank { shapes, excluded }) = self.parts.get(index) else {
            return Vec::new();
        };
        let with = |part, more: &[RuleId]| {
            let mut input = self.clone();
            input.parts[index] = part;
            input.parts.extend(more.iter().map(|&rule| self.space.blank(rule)));
            input
        };
        let fixed = |atom: &Atom| with(Part::Fixed(Datum::atom(atom.clone(), Span::NONE)), &[]);
        let narrowed = |keep: &dyn Fn(&Shape) -> bool, excluded: Excluded| {
            let shapes: Rc<[_]> = shapes.iter().filter(|shape| keep(shape)).cloned().collect();
            (!shapes.is_empty()).then(|| with(Part::Blank { shapes, excluded }, &[]))
        };
        match question {
            &Question::Is(wanted) => [true, false]
                .iter()
                .filter_map(|&is| {
                    narrowed(&|shape| has_type(shape, wanted) == is, excluded.clone())
                })
                .collect(),
            Question::Equals(atom) => {
                let excluded = excluded.update(atom.clone());
                let other = narrowed(&|shape| *shape != Shape::Atom(atom.clone()), excluded);
                [fixed(atom)].into_iter().chain(other).collect()
            }
            &Question::Needs(wanted) => {
                let (mut inputs, next) = (Vec::new(), self.parts.len());
                let mut shapes: Vec<_> =
                    shapes.iter().filter(|shape| has_type(shape, wanted)).collect();
                shapes.sort_by_key(|shape| smallest.size(shape));
                // With no hint of what is wanted, a few values of each sort will do.
                let most = if wanted == Type::Any { 2 } else { usize::MAX };
                for shape in shapes {
                    match *shape {
                        Shape::Pair(first, rest) => {
                            inputs.push(with(Part::Pair(next), &[first, rest]))
                        }
                        Shape::Vector(items) => {
                            let lists = self.space.short_lists(items).into_iter().take(most);
                            inputs.extend(
                                lists.map(|rules| {
                                    with(Part::Vector(next..next + rules.len()), &rules)
                                }),
                            );
                        }
                        Shape::Record(items) => {
                            let lists = self.space.short_lists(items).into_iter().take(most);
                            inputs.extend(lists.filter_map(|rules| {
                                let (&name, fields) = rules.split_first()?;
                                let name = smallest.member(&Shape::Rule(name))?;
                                Some(with(Part::Record(name, next..next + fields.len()), fields))
                            }));
                        }
                        Shape::Sort(_) => {
                            let atoms = self.space.atoms.iter();
                            let allowed = atoms
                                .filter(|atom| allows(std::slice::from_ref(shape), excluded, atom));
                            inputs.extend(allowed.take(most).map(fixed));
                        }
                        _ => inputs.extend(
                            smallest.member(shape).map(|datum| with(Part::Fixed(datum), &[])),
                        ),
                    }
                }
                inputs.retain(|input| input.size() <= MOST_PARTS);
                inputs
            }
        }
    }

    pub fn with_blanks(&self) -> Vec<Datum> {
        self.arguments(&|index, _| Datum::symbol(self.space.blanks[index], Span::NONE))
    }

    /// The chosen blanks get `filler` if they can hold it, and the others something small.
    pub fn completed(
        &self,
        chosen: &[usize],
        filler: Option<&Datum>,
        smallest: &Smallest,
    ) -> Vec<Datum> {
        self.arguments(&|index, is_tail| {
            let Part::Blank { shapes, excluded } = &self.parts[index] else {
                return Datum::list(vec![], Span::NONE);
            };
            let any = self.space.grammar.start;
            let fits = |filler: &&Datum| match filler.as_atom() {
                Some(atom) => allows(shapes, excluded, atom),
                None => shapes.contains(&Shape::Pair(any, any)),
            };
            let ending = [Atom::Null].into_iter().filter(|_| is_tail);
            // Blanks that reach the output get different names, so that the output tells them apart.
            let skipped = chosen.iter().position(|&other| other == index).unwrap_or(0) % 3;
            let turn = self.space.atoms[skipped..].iter().chain(&self.space.atoms);
            let mut atoms = ending.chain(turn.cloned()).chain([Atom::Null]);
            let small = |shape: &&Shape| smallest.size(shape).unwrap_or(u64::MAX);
            (filler.filter(|_| chosen.contains(&index)).filter(fits).cloned())
                .or_else(|| {
                    Some(Datum::atom(
                        atoms.find(|atom| allows(shapes, excluded, atom))?,
                        Span::NONE,
                    ))
                })
                .or_else(|| smallest.member(shapes.iter().min_by_key(small)?))
                .unwrap_or_else(|| Datum::list(vec![], Span::NONE))
        })
    }

    fn arguments(&self, fill: &dyn Fn(usize, bool) -> Datum) -> Vec<Datum> {
        (0..self.space.parameters.len()).map(|index| self.datum(index, false, fill)).collect()
    }

    fn datum(&self, index: usize, is_tail: bool, fill: &dyn Fn(usize, bool) -> Datum) -> Datum {
        let part = |index, is_tail| deeper(|| self.datum(index, is_tail, fill));
        match &self.parts[index] {
            Part::Blank { .. } => fill(index, is_tail),
            Part::Fixed(datum) => datum.clone(),
            &Part::Pair(first) => {
                Datum::dotted(vec![part(first, false)], part(first + 1, true), Span::NONE)
            }
            Part::Record(name, fields) => {
                let fields = fields.clone().map(|field| part(field, false));
                Datum::record(&Datum::list(
                    [name.clone()].into_iter().chain(fields).collect(),
                    Span::NONE,
                ))
            }
            Part::Vector(items) => {
                Datum::vector(items.clone().map(|item| part(item, false)).collect(), Span::NONE)
            }
        }
    }
}
