//! Finitely many atoms to stand for the infinitely many of a sort or stem.
//!
//! An atom that the larger grammar does not name matches no more rules than one of the same kind
//! that it does, so it is the better try at a counterexample.

use std::borrow::Cow;
use std::collections::{BTreeSet, VecDeque};
use std::ops::Bound;

use rustc_hash::FxHashSet;

use crate::grammar::{Alternative, CONSTANT_SORTS, Grammar, Rule, RuleId, Shape, Sort};
use crate::syntax::{Atom, Number, Symbol};

/// What the larger grammar tells apart.
#[derive(Default)]
pub struct Alphabet<'g> {
    literals: FxHashSet<&'g Atom>,
    /// Its symbols and its stems.
    names: BTreeSet<&'static str>,
}

impl<'g> Alphabet<'g> {
    pub fn new(larger: &'g Grammar) -> Self {
        let mut alphabet = Self::default();
        for alternative in larger.rules.iter().flat_map(|rule| &rule.alternatives) {
            if let Shape::Atom(atom) = &alternative.shape {
                alphabet.literals.insert(atom);
            }
            if let Shape::Atom(Atom::Symbol(name)) | Shape::Stem(name) = alternative.shape {
                alphabet.names.insert(name.as_str());
            }
        }
        alphabet
    }

    /// Atoms of `shape`, the most readable first. Each of its other atoms matches all the rules
    /// that one of these does.
    pub fn representatives(&self, shape: &Shape) -> Vec<Atom> {
        let integers = || self.unnamed((0..).map(|n| Atom::Number(Number::Small(n))));
        match *shape {
            Shape::Atom(ref atom) => vec![atom.clone()],
            Shape::Stem(stem) if stem.as_str().is_empty() => {
                let unused = words().find(|word| !self.is_prefix(word));
                Vec::from_iter(unused.map(|word| Atom::Symbol(Symbol::new(&(word + "-0")))))
            }
            Shape::Stem(stem) => self.numbered(stem),
            Shape::Sort(Sort::Boolean) => vec![Atom::Boolean(true), Atom::Boolean(false)],
            Shape::Sort(Sort::Integer) => integers(),
            Shape::Sort(Sort::Number) => {
                let halves = (0..).map(|n| Atom::Number(Number::Float(f64::from(n) + 0.5)));
                [integers(), self.unnamed(halves)].concat()
            }
            Shape::Sort(Sort::Symbol) => {
                self.unnamed(words().map(|word| Atom::Symbol(Symbol::new(&word))))
            }
            Shape::Sort(Sort::String) => self.unnamed(words().map(|w| Atom::String(w.into()))),
            Shape::Sort(Sort::Char) => {
                self.unnamed(('a'..=char::MAX).chain('\0'..'a').map(Atom::Char))
            }
            Shape::Sort(sort @ (Sort::Procedure | Sort::Opaque)) => vec![sort.example()],
            _ => Vec::new(),
        }
    }

    /// The first of `atoms` that is not named; if all are, all of them.
    fn unnamed(&self, atoms: impl Iterator<Item = Atom> + Clone) -> Vec<Atom> {
        let first = atoms.clone().find(|atom| !self.literals.contains(atom));
        first.map_or_else(|| atoms.collect(), |atom| vec![atom])
    }

    /// Whether a symbol or a stem starts with this text.
    fn is_prefix(&self, text: &str) -> bool {
        self.names.range::<str, _>(from(text)).next().is_some_and(|name| name.starts_with(text))
    }

    /// Longer stems and symbols can cover a stem between them (`x0 | ID-x0 | x1 | ...`), so this
    /// follows each suffix until no name starts with it.
    fn numbered(&self, stem: Symbol) -> Vec<Atom> {
        let (mut names, mut pending) = (Vec::new(), VecDeque::from([stem.to_string()]));
        while let Some(prefix) = pending.pop_front() {
            for next in "-0123456789_.".chars() {
                let name = format!("{prefix}{next}");
                let is_prefix = self.is_prefix(&name);
                if next.is_ascii_digit() {
                    names.push(Symbol::new(&name));
                } else if !is_prefix {
                    names.push(Symbol::new(&format!("{name}0")));
                }
                pending.extend(is_prefix.then_some(name));
            }
        }
        names.into_iter().map(Atom::Symbol).collect()
    }
}

fn from(name: &str) -> (Bound<&str>, Bound<&str>) {
    (Bound::Included(name), Bound::Unbounded)
}

/// `a` to `z`, `aa` to `zz`, and so on. None has a stem, since none ends in a digit.
fn words() -> impl Iterator<Item = String> + Clone {
    (1..).flat_map(|length| ('a'..='z').map(move |letter| letter.to_string().repeat(length)))
}

/// The same language without `<any>`, which becomes a rule that lists every kind of datum.
pub fn without_any(grammar: &Grammar) -> Cow<'_, Grammar> {
    let is_any = |alternative: &Alternative| alternative.shape == Shape::Sort(Sort::Any);
    if !grammar.rules.iter().flat_map(|rule| &rule.alternatives).any(is_any) {
        return Cow::Borrowed(grammar);
    }
    let mut grammar = grammar.clone();
    let any = RuleId::from(grammar.rules.len());
    for alternative in grammar.rules.iter_mut().flat_map(|rule| &mut rule.alternatives) {
        if is_any(alternative) {
            alternative.shape = Shape::Rule(any);
        }
    }
    let mut kinds = vec![Shape::Sort(Sort::Symbol), Shape::Atom(Atom::Null)];
    kinds.extend(CONSTANT_SORTS.map(Shape::Sort));
    kinds.extend([Sort::Procedure, Sort::Opaque].map(Shape::Sort));
    kinds.extend([Shape::Pair(any, any), Shape::Vector(any), Shape::Bytes(any)]);
    grammar.add(Rule::of(&kinds));
    Cow::Owned(grammar)
}
